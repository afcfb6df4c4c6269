"""Draws the pictures of the README and the games' pages. Run: python docs/images/draw_games.py"""

from pathlib import Path

import numpy as np
from PIL import Image

from potion_agents import load_agent
from potion_envs import parks_v0, poison_v0
from potion_envs.drawing.rendering import rasterise

HEIGHT, GAP = 640, 12


def after(env, moves):
    """The table as the seat on turn sees it, so many moves into a game of greedy agents."""
    env.reset(seed=0)
    agent = load_agent("greedy", env.game.name)
    for _ in range(moves):
        env.step(env.moves.index(agent.choose(env.view(env.agent_selection))))
    image = Image.fromarray(rasterise(env.picture(env.agent_selection)))
    return image.resize((image.width * HEIGHT // image.height, HEIGHT), Image.Resampling.LANCZOS)


def save(pixels, name):
    # A palette of 256 colours keeps the file small.
    small = Image.fromarray(np.asarray(pixels)).quantize(
        method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE
    )
    small.save(Path(__file__).with_name(name), optimize=True)


def main():
    poison, parks = after(poison_v0.env(players=5), 69), after(parks_v0.env(players=3), 93)
    save(poison, "poison.png")
    save(parks, "parks.png")
    save(np.hstack([poison, np.full((HEIGHT, GAP, 3), 255, np.uint8), parks]), "games.png")


if __name__ == "__main__":
    main()
