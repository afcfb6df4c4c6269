"""`potions review`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from potion_agents.reports.console import progress_bar, say
from potion_cli.commands.arguments import AsJson, RecordFile


def review_command(
    record: RecordFile,
    seat: Annotated[
        int | None, typer.Option(help="Whose moves. By default yours, or else every seat's.")
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the replay, with the mistakes marked."),
    ] = None,
    agent: Annotated[
        str, typer.Option(help="Who judges: master, master:BUDGET or master:RUN.")
    ] = "master",
    seed: Annotated[int, typer.Option(help="The same seed gives the same review.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Find the costliest moves of a saved game, each judged from what its seat knew."""
    from potion_agents.studies.review import review
    from potion_cli.table.mistakes import review_page, show_review
    from potion_cli.table.replay import check_page_path
    from potion_envs.records import load_record
    from potion_envs.util.files import write_atomically

    loaded = load_record(record)
    if html is not None:
        check_page_path(html, record)
    with progress_bar("Weighing the moves") as bar:
        found = review(loaded, seat, agent=agent, seed=seed, on_progress=bar)
    if as_json:
        mistakes = [asdict(each) for each in found.mistakes]
        print(json.dumps(asdict(found) | {"mistakes": mistakes}, indent=2), flush=True)
    else:
        show_review(loaded, found)
    if html is not None:
        write_atomically(html, review_page(loaded, found))
        say(f"Wrote {html}")
