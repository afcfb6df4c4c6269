PYTHON ?= python3
# Where torch's CPU build comes from, on Linux without an NVIDIA card. Leave it empty to use PyPI's.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'

.PHONY: install train check test test-long lint docs wheel bench interop interop-web notebooks

install: .venv/installed-dev

.venv/created:
	@$(PYTHON) $(NEW_ENOUGH) || { echo "Potion Zoo needs Python 3.11 or later, and $(PYTHON) is" \
	  "older or missing. Name another: make PYTHON=python3.12 $(MAKECMDGOALS)" >&2; exit 1; }
	@$(BIN)/python $(NEW_ENOUGH) 2>/dev/null && $(BIN)/python -m pip --version >/dev/null 2>&1 \
	  || $(PYTHON) -m venv --clear .venv || { rm -rf .venv; exit 1; }
	@touch $@

# PyPI's build for Linux brings several gigabytes of CUDA.
.venv/torch-chosen: constraints.txt | .venv/created
	@if [ -n "$(TORCH_INDEX)" ] && [ "$$(uname)" = Linux ] && ! nvidia-smi -L >/dev/null 2>&1; then \
	  $(PIP) --no-deps --retries 0 --timeout 15 --index-url $(TORCH_INDEX) torch 2>/dev/null \
	  || echo "torch's CPU build is out of reach, so it comes from PyPI, with CUDA."; fi
	@touch $@

.venv/installed-train .venv/installed-dev: .venv/installed-%: pyproject.toml .venv/torch-chosen
	$(PIP) --editable ".[$*]"
	@touch $@

train: .venv/installed-train
	$(BIN)/potions train poison --workers 0

check: lint
	$(BIN)/python -m tests.warm_up
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadgroup -m "not slow and not long"

test: lint
	$(BIN)/python -m tests.warm_up
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadgroup -m "not long"

test-long: install
	$(BIN)/python -m tests.warm_up
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadgroup -m long

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs . site

wheel: install
	$(BIN)/python -m tests.installed

bench: install
	$(PIP) --editable ".[bench]"
	$(BIN)/python -m benchmarks

notebooks: install
	$(BIN)/python -m tests.test_notebooks

JS_TOOLS := webpack@5.114.4 webpack-cli@5.1.4 vite@6.4.6 esbuild@0.28.2 vue@3.5.48 onnxruntime-web@1.31.1

interop-web: install
	npm install --prefix .venv-js --ignore-scripts --no-audit --no-fund $(JS_TOOLS)
	$(BIN)/pytest --quiet tests/web/interop.py

interop: export OMP_NUM_THREADS = 1
interop: interop-web
	$(PYTHON) -m venv .venv-interop
	.venv-interop/bin/python -m pip install --quiet --requirement examples/requirements.txt --editable ".[web]"
	.venv-interop/bin/python examples/generated_client.py
	.venv-interop/bin/python examples/torchrl_self_play.py
	.venv-interop/bin/python examples/rllib_self_play.py
