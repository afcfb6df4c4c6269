"""`potions cards`: card sets for Parks & Potions."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from potion_agents.reports.console import progress_bar, say
from potion_cli.commands.arguments import AGENT_KINDS, AsJson, Jobs, PlotFolder, Seed
from potion_cli.commands.reporting import reporting
from potion_envs.catalogue import option_names
from potion_envs.flags import GameFlags, given, with_flags
from potion_envs.util.checks import InputError
from potion_envs.util.extras import require
from potion_envs.util.files import write_atomically
from potion_envs.util.options import as_flags

_SETS = "A card file, standard, hard or generated:N"
_TABLE_OPTIONS = set(option_names("parks")) - {"cards"}
_TableFlags: Any = as_flags(
    {each: each.metadata["meaning"] for each in fields(GameFlags) if each.name in _TABLE_OPTIONS}
)
_TableFlags.__doc__ = "Game"  # the title of their panel in the help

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
    from potion_envs.parks.cards.file import cards_to_csv, is_workbook, load_cards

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
    from potion_cli.card_check import check_cards

    check_cards(file, games, seed)


@cards_command.command()
@with_flags
def balance(
    file: Annotated[str, typer.Argument(help=f"{_SETS}.")],
    agent: Annotated[str, typer.Option(help=f"Who plays every seat: {AGENT_KINDS}.")] = "heuristic",
    games: Annotated[int, typer.Option(help="Four times as many halve the intervals.")] = 20_000,
    seed: Seed = 0,
    jobs: Jobs = 1,
    out: PlotFolder = None,
    as_json: AsJson = False,
    *,
    flags: _TableFlags,
) -> None:
    """Measure what each card, each ability and going first are worth, and name the outliers."""
    from potion_agents.arena.storage.saving import claimed
    from potion_agents.studies.balance.measure import card_balance
    from potion_agents.studies.balance.report import Balance

    if out is not None:
        require("study", "matplotlib")
    with claimed(out), reporting(as_json, out, Balance.save) as report:
        with progress_bar("games") as bar:
            found = card_balance(
                file,
                agent,
                games=games,
                seed=seed,
                jobs=jobs,
                on_progress=bar,
                **given(flags),
            )
        report(found)
    if out is None and not as_json:
        say("For a plot, add --out DIR.")
