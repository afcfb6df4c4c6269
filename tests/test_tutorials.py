"""The tutorials and the README's first commands, followed step by step with smaller budgets."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from potion_agents import load_results
from potion_cli.main import app
from tests.cli.test_web_browser import browser, page  # noqa: F401 (fixtures)
from tests.web.folders import served

pytestmark = pytest.mark.long

ROOT = Path(__file__).parents[1]
# A later flag overrides an earlier one.
SMALLER = {
    "train": "--steps 8192 --batch-games 64 --evaluations 2 --eval-games 8",
    "eval": "--games 8",
    "tournament": "--games 80",
    "benchmark": "--share 0.005",
}
BLOCK = re.compile(r"(?:as `([^`]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def potions(line):
    _, command, *words = shlex.split(line, comments=True)
    done = CliRunner().invoke(app, [command, *words, *SMALLER.get(command, "").split()])
    assert done.exit_code == 0, done.output
    return done.stdout


def follow(tutorial):
    """Save each file, and run the rest. It returns what the last `potions` command printed."""
    printed = ""
    text = (ROOT / "docs/tutorials" / tutorial).read_text()
    for file, language, block in BLOCK.findall(text):
        if file:
            Path(file).write_text(block)
        elif language == "python":
            exec(block, {})
        elif block.startswith("potions "):
            printed = potions(block)
    return printed


def test_training_gives_a_curve_and_an_agent(capsys):
    assert "champion" in follow("train.md")
    assert Path("runs/first/curve.png").read_bytes().startswith(b"\x89PNG")
    assert capsys.readouterr().out.splitlines()[-1].startswith("8192 ")


def test_the_second_bot_is_the_better_one():
    assert "partial" in follow("bot.md")
    ranked = [line.agent for line in load_results("cup").leaderboard]
    assert ranked.index("careful.py") < ranked.index("low.py")


def test_a_person_plays_the_page_to_the_end(page):  # noqa: F811
    follow("web.md")
    with served(Path("public").absolute()) as address:
        page.goto(address)
        buttons = page.locator("#moves button")
        buttons.first.click()
        while buttons.count():
            buttons.first.dispatch_event("click")
        expect(page.locator("#table")).to_contain_text("Final scores")


def test_the_readmes_commands_run_in_a_clone():
    shutil.copytree(ROOT / "examples", "examples")
    lines = re.findall(r"^potions (?:train|tournament) .*", (ROOT / "README.md").read_text(), re.M)
    *_, leaderboard = map(potions, lines)
    assert "examples/my_bot.py" in leaderboard and "runs/poison-1" in leaderboard
