PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: install train test lint wheel bench interop notebooks

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable ".[dev]"
	touch $@

train: install
	$(BIN)/potions train poison

test: lint
	$(BIN)/python -m tests.warm_up
	$(BIN)/pytest --quiet --numprocesses 2

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: install
	$(BIN)/python -m tests.installed

bench: install
	$(PIP) --editable ".[bench]"
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.training_speed
	$(BIN)/python -m benchmarks.latency
	$(BIN)/python -m benchmarks.start_up

notebooks: install
	$(BIN)/python -m tests.test_notebooks

interop: export OMP_NUM_THREADS = 1
interop:
	$(PYTHON) -m venv .venv-interop
	.venv-interop/bin/python -m pip install --quiet --requirement examples/requirements.txt --editable .
	.venv-interop/bin/python examples/torchrl_self_play.py
	.venv-interop/bin/python examples/rllib_self_play.py
