"""`potions cards`: card sets for Parks & Potions."""

from collections import Counter
from contextlib import nullcontext
from copy import copy
from dataclasses import fields, make_dataclass
from functools import partial
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING, Annotated, Any

import typer

from potion_agents.reports.console import compile_notice, friendly, print_table, progress_bar, say
from potion_cli.commands.arguments import AGENT_KINDS, AsJson, Jobs, Seed
from potion_cli.commands.reporting import if_stopped, show
from potion_envs.catalogue import option_names
from potion_envs.flags import GameFlags, given, with_flags
from potion_envs.util.checks import InputError

if TYPE_CHECKING:
    from potion_agents.studies.balance.report import Balance
    from potion_envs.parks.cards import CardSet

_SETS = "A card file, standard, hard or generated:N"
# The game's options, but for the cards.
_TableFlags: Any = make_dataclass(
    "TableFlags",
    [
        (each.name, each.type, copy(each))
        for each in fields(GameFlags)
        if each.name in option_names("parks") and each.name != "cards"
    ],
    namespace={"__doc__": "Game"},
)

cards_command = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    help="Write, check and balance Parks & Potions card files.",
)


@cards_command.command()
def export(
    file: Annotated[Path, typer.Argument(help="A new CSV file to write.")] = Path("cards.csv"),
    cards: Annotated[str, typer.Option(help=f"{_SETS}.")] = "standard",
) -> None:
    """Write a card file to start your own set from."""
    with friendly():
        from potion_envs.parks.cards.file import cards_to_csv, is_workbook, load_cards
        from potion_envs.util.files import write_atomically

        if is_workbook(file):
            raise InputError(
                f"an export is CSV, which any spreadsheet opens: name it {file.with_suffix('.csv')}"
            )
        if file.exists():
            raise InputError(f"{file} already exists: choose another name")
        write_atomically(file, cards_to_csv(load_cards(cards)))
        say(f"Wrote {file}")


@cards_command.command()
def check(
    file: Annotated[str, typer.Argument(help=f"{_SETS}.")],
    games: Annotated[int, typer.Option(help="Games for each figure.")] = 300,
    seed: Seed = 0,
) -> None:
    """Summarise a card set, and show what the scripted baselines score on it."""
    with friendly(), compile_notice():
        card_set = _load_and_describe(file)
        _print_summary(file, card_set)
        _print_warnings(card_set)
        _print_baselines(card_set, games, seed)


@cards_command.command()
@with_flags
def balance(
    file: Annotated[str, typer.Argument(help=f"{_SETS}.")],
    agent: Annotated[str, typer.Option(help=f"Who plays every seat: {AGENT_KINDS}.")] = "heuristic",
    games: Annotated[int, typer.Option(help="Four times as many halve the intervals.")] = 20_000,
    seed: Seed = 0,
    jobs: Jobs = 1,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for the JSON and a plot.")
    ] = None,
    as_json: AsJson = False,
    *,
    flags: _TableFlags,
) -> None:
    """Measure what each card, each ability and going first are worth, and name the outliers."""
    with friendly(), compile_notice():
        from potion_agents.arena.storage.saving import claimed
        from potion_agents.studies.balance.measure import card_balance
        from potion_envs.util.extras import require

        if out is not None:
            require("study", "matplotlib")
        report = partial(_report_balance, as_json=as_json, out=out)
        with nullcontext() if out is None else claimed(out):
            with if_stopped(report), progress_bar("games") as bar:
                found = card_balance(
                    file,
                    agent,
                    games=games,
                    seed=seed,
                    jobs=jobs,
                    isolate=True,
                    on_progress=bar,
                    **given(flags),
                )
            report(found)


def _report_balance(found: "Balance", as_json: bool, out: Path | None) -> None:
    # Neither a closed pipe nor a full disk may lose the other copy.
    try:
        show(found, as_json)
    finally:
        if out is not None:
            say(f"Saved in {found.save(out)}")
        elif not as_json:
            say("For a plot, add --out DIR.")


def _load_and_describe(file: str) -> "CardSet":
    from potion_envs.parks.cards.file import load_cards, read_card_file
    from potion_envs.parks.cards.named import is_name

    if is_name(file):
        return load_cards(file)
    card_set, form, ignored, comments = read_card_file(file)
    print(f"Read as: {form}\nIgnored columns: {', '.join(ignored) or 'none'}")
    print(f"Commented out: {', '.join(comments) or 'none'}\n")
    return card_set


def _print_warnings(card_set: "CardSet") -> None:
    from potion_envs.parks.state import LIMIT, REMEDY_POINTS

    if dear := ", ".join(card.name for card in card_set.cards if len(card.potions) > LIMIT):
        print(f"An inventory holds {LIMIT} potions, so only Resourceful can pay for {dear}\n")
    if not any(card.biome is None and card.points == REMEDY_POINTS for card in card_set.cards):
        print(
            f"Co-op has no {REMEDY_POINTS}-point experiment to rescue with, "
            "so the first CRITICAL animal loses the game\n"
        )


def _print_summary(name: str, card_set: "CardSet") -> None:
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


def _print_baselines(card_set: "CardSet", games: int, seed: int) -> None:
    from potion_agents import evaluate
    from potion_agents.reports.console import plus_minus, with_interval
    from potion_agents.scripted.baselines import BASELINES
    from potion_envs.parks.cards.as_json import cards_to_json
    from potion_envs.parks.state import SLOTS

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
