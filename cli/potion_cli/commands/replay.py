"""`potions replay`"""

from pathlib import Path
from typing import Annotated

import typer

from potion_cli.commands.arguments import RecordFile


def replay_command(
    record: RecordFile,
    html: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write one page with a slider, instead of stepping here."
        ),
    ] = None,
    seat: Annotated[
        int | None,
        typer.Option(
            help="See only what this seat saw. By default Poison follows the mover, "
            "and Parks & Potions keeps to your seat, or seat 0."
        ),
    ] = None,
) -> None:
    """Step through a saved game, or turn it into a web page."""
    from potion_cli.table.replay import check_page_path, replay_of, replay_page
    from potion_cli.table.terminal import prepare_input, replay_in_terminal, show
    from potion_envs.records import load_record
    from potion_envs.util.files import write_atomically

    prepare_input()
    replay = replay_of(load_record(record), seat)
    if html is None:
        replay_in_terminal(replay)
        return
    check_page_path(html, record)
    write_atomically(html, replay_page(replay))
    show(f"Wrote {html}")
