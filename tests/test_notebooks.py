"""The notebooks run, and their committed outputs are whole and clean.

`python -m tests.test_notebooks [NOTEBOOK...]` runs them in place, at the full budget.
"""

import os
import re
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from traitlets.config import Config

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).parents[1] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
MAX_BYTES = 400_000
# A local path, an object's address, or a progress bar's redrawing.
NOISE = re.compile(r"(?<![\w.<)/])/\w+/\w|\bat 0x[0-9a-f]+|\r")

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def executed(path, budget):
    client = NotebookClient(
        read(path),
        record_timing=False,
        coalesce_streams=True,
        startup_timeout=300,
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),
        resources={"metadata": {"path": FOLDER}},
    )
    return client.execute(env={**os.environ, "POTION_NOTEBOOK_BUDGET": budget})


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def kinds_of_output(notebook):
    return [
        [(output.output_type, sorted(output.get("data", {}))) for output in cell.outputs]
        for cell in code_cells(notebook)
    ]


def assert_clean(notebook):
    for output in outputs(notebook):
        assert output.output_type != "error", output
        assert output.get("name") != "stderr", output.text
        text = output.get("text") or output.data["text/plain"]
        assert not NOISE.search(text), text


def test_the_notebooks_are_found():
    assert [path.name[:2] for path in NOTEBOOKS] == [f"0{number}" for number in range(1, 8)]


@pytest.mark.long
@each_notebook
def test_a_notebook_runs_on_a_small_budget(path):
    notebook = executed(path, "small")
    assert_clean(notebook)
    assert kinds_of_output(notebook) == kinds_of_output(read(path))


@each_notebook
def test_a_notebook_is_committed_after_one_whole_run(path):
    notebook = read(path)
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1))
    assert any("image/png" in output.get("data", {}) for output in outputs(notebook))
    assert_clean(notebook)
    assert path.stat().st_size <= MAX_BYTES


@each_notebook
def test_a_notebooks_links_lead_somewhere(path):
    prose = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    for link in re.findall(r"\]\(([^)#]+)", prose):
        assert (FOLDER / link).exists(), link


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or NOTEBOOKS):
        print(path.name, flush=True)
        notebook = executed(path, "full")
        assert_clean(notebook)
        nbformat.write(notebook, path)
