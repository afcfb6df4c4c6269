"""The `potions` command. Each command has a module, and imports what is heavy when it runs."""

import typer

from potion_cli.cards import cards_app
from potion_cli.eval import eval_command
from potion_cli.export import export_command
from potion_cli.play import play_command
from potion_cli.replay import replay_command
from potion_cli.tournament import tournament_command
from potion_cli.train import train_command

app = typer.Typer(
    name="potions",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def potions() -> None:
    """Train, measure and play agents for Poison and Parks & Potions."""


app.command("train")(train_command)
app.command("eval")(eval_command)
app.command("tournament")(tournament_command)
app.command("play")(play_command)
app.command("replay")(replay_command)
app.command("export")(export_command)
app.add_typer(cards_app, name="cards")


def main() -> None:
    app()
