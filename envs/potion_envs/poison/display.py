"""Poison as it is shown to people. Every card is played openly."""

from potion_envs.drawing.display import Display
from potion_envs.poison.picture import picture
from potion_envs.poison.text import text
from potion_envs.poison.words import PALETTE, choices, deed, news, prompt, scoring

DISPLAY = Display(PALETTE, text, picture, prompt, choices, deed, news, scoring, lambda view: None)
