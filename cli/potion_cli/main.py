"""The `potions` command. A command's module is imported only when that command is named."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

# The module commands/NAME.py holds `NAME_command`: a function, or a Typer of further commands.
COMMANDS = {
    "train": "Train an agent with PPO.",
    "compare": "Compare runs or scorecards, with intervals.",
    "eval": "Measure one agent among others.",
    "tournament": "Rank any number of agents.",
    "benchmark": "Score an agent on a fixed suite of tasks.",
    "exploitability": "Find exactly what a best response gains against an agent.",
    "play": "Play against agents, in the terminal or the browser.",
    "replay": "Step through a saved game, or turn it into a web page.",
    "review": "Find the costliest moves of a saved game.",
    "serve": "Serve agents' moves over HTTP, for apps in any language.",
    "export": "Take opponents out of Python, as ONNX or WebAssembly.",
    "cards": "Write, check and balance card files.",
}


class _FriendlyCommand(TyperCommand):
    """Every command turns bad input into a message, and says when a game is being compiled."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        from potion_envs.flags import GameFlags

        *_, given = self.make_parser(ctx).parse_args(list(args))
        for flag in given:
            if hasattr(GameFlags, str(flag.name)) and not flag.multiple and given.count(flag) > 1:
                ctx.fail(f"{flag.opts[0]} is given twice, and a game has only one.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        from potion_agents.reports.console import compile_notice, friendly

        with friendly(), compile_notice():
            return super().invoke(ctx)


class _Commands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        if name not in COMMANDS:
            raise KeyError(name)
        found = getattr(import_module(f"potion_cli.commands.{name}"), f"{name}_command")
        if not isinstance(found, typer.Typer):
            function, found = found, typer.Typer(add_completion=False)
            found.command()(function)
        for each in found.registered_commands:
            each.cls = _FriendlyCommand
        command = typer.main.get_command(found)
        command.name = name
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class _LazyGroup(TyperGroup):
    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        self.commands = _Commands()  # type: ignore[assignment]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        summaries = [TyperCommand(name, help=summary) for name, summary in COMMANDS.items()]
        listing = TyperGroup(name=self.name, commands=summaries, params=self.params, help=self.help)
        listing.format_help(ctx, formatter)


app = typer.Typer(
    name="potions",
    cls=_LazyGroup,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from potion_envs import __version__

        print(f"potions {__version__}")
        raise typer.Exit


@app.callback()
def potions(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Train, measure and play agents for tabletop games."""


def main() -> None:
    app()
