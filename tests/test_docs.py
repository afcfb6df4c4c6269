"""The README and the docs: their examples run, and their links lead somewhere."""

import re
import shlex
from importlib import import_module, metadata
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

import potion_envs
from potion_cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
TUTORIALS = sorted((ROOT / "docs/tutorials").glob("*.md"))  # test_tutorials.py runs these


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with("python"))
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), namespace)


@pytest.mark.parametrize("page", pages_with("sh"))
def test_the_shell_examples_use_real_flags_and_targets(page):
    """These train for minutes or wait for a person, so they are parsed and not run."""
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        if line.startswith("make "):
            assert line.split()[1] in targets
        elif line.startswith(("potions ", ".venv/bin/potions ")):
            command, words = typer.main.get_command(app), shlex.split(line, comments=True)[1:]
            while hasattr(command, "commands"):
                command = command.commands[words.pop(0)]
            command.make_context("potions", words)


@pytest.mark.parametrize("page", PAGES + TUTORIALS, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text()):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_page_of_public_names_lists_all_that_is_exported_and_no_more():
    listed = {}
    for section in (ROOT / "docs/api.md").read_text().split("\n## ")[1:]:
        names = sorted(re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE))
        listed |= dict.fromkeys(section.partition("\n")[0].split(", "), names)
    exported = {}
    for file in ROOT.glob("*/potion_*/**/*.py"):
        if re.search(r"^(.*, )?__all__ =", file.read_text(), re.MULTILINE):
            parts = file.relative_to(ROOT).with_suffix("").parts[1:]
            module = import_module(".".join(parts).removesuffix(".__init__"))
            assert all(hasattr(module, name) for name in module.__all__)
            exported[module.__name__] = sorted(module.__all__)
    assert listed == exported


def test_the_version_is_the_same_everywhere():
    version = potion_envs.__version__
    assert metadata.version("potion-zoo") == version
    assert CliRunner().invoke(app, ["--version"]).output == f"potions {version}\n"
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text()
