"""The `potions` command. Each command has a module, and imports what is heavy when it runs."""

import typer

from potion_cli.eval import eval_command
from potion_cli.tournament import tournament_command

app = typer.Typer(
    name="potions",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def potions() -> None:
    """Train, measure and play agents for Poison and Parks & Potions."""


app.command("eval")(eval_command)
app.command("tournament")(tournament_command)


def main() -> None:
    app()
