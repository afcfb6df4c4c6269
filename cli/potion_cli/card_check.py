"""What `potions cards check` says of a card set."""

from collections import Counter
from functools import partial
from statistics import mean

from potion_agents import evaluate
from potion_agents.reports.console import plus_minus, print_table, with_interval
from potion_agents.scripted.baselines import BASELINES
from potion_envs.parks.cards import CardSet
from potion_envs.parks.cards.as_json import cards_to_json
from potion_envs.parks.cards.file import load_cards, read_card_file
from potion_envs.parks.cards.named import is_name
from potion_envs.parks.state import LIMIT, REMEDY_POINTS, SLOTS


def check_cards(file: str, games: int, seed: int) -> None:
    card_set = _load_and_describe(file)
    _print_summary(file, card_set)
    _print_warnings(card_set)
    _print_baselines(card_set, games, seed)


def _load_and_describe(file: str) -> CardSet:
    if is_name(file):
        return load_cards(file)
    card_set, form, ignored, comments = read_card_file(file)
    print(f"Read as: {form}\nIgnored columns: {', '.join(ignored) or 'none'}")
    print(f"Commented out: {', '.join(comments) or 'none'}\n")
    return card_set


def _print_warnings(card_set: CardSet) -> None:
    if dear := ", ".join(card.name for card in card_set.cards if len(card.potions) > LIMIT):
        print(f"An inventory holds {LIMIT} potions, so only Resourceful can pay for {dear}\n")
    if not any(card.biome is None and card.points == REMEDY_POINTS for card in card_set.cards):
        print(
            f"Co-op has no {REMEDY_POINTS}-point experiment to rescue with, "
            "so the first CRITICAL animal loses the game\n"
        )


def _print_summary(name: str, card_set: CardSet) -> None:
    rows = []
    for biome in (*card_set.biomes, None):
        cards = [card for card in card_set.cards if card.biome == biome]
        if cards:
            points, cost = mean(c.points for c in cards), mean(len(c.potions) for c in cards)
            counts = [str(len(cards)), str(sum(card.extract for card in cards))]
            rows.append([biome or "experiments", *counts, f"{points:.1f}", f"{cost:.1f}"])
    headings = ["group", "cards", "extracts", "mean points", "mean cost"]
    print_table(f"{name}: {len(card_set.cards)} cards", headings, rows)
    faces = Counter(face for die in card_set.dice for face in die)
    print("Dice faces:", ", ".join(f"{count} {face}" for face, count in faces.items()), end="\n\n")


def _print_baselines(card_set: CardSet, games: int, seed: int) -> None:
    cards = cards_to_json(card_set)
    team = min(3, sum(card.biome is not None for card in card_set.cards) // SLOTS)
    rows = []
    for agent in BASELINES:
        play = partial(evaluate, agent, "parks", agent, games=games, seed=seed, cards=cards)
        solo, wins = play(mode="solo"), "too few animals"
        if team > 1:
            coop = play(mode="coop", players=team)
            wins = with_interval(coop.win_rate, coop.win_rate_ci, ".0%")
        rows.append([agent, plus_minus(solo.score, solo.score_ci, ".1f"), wins])
    headings = ["agent", "solo score", f"co-op wins with {max(2, team)}"]
    print_table(f"The baselines over {games:,} games, with 95% intervals", headings, rows)
