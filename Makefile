PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test lint notebooks bench

lab: .venv/installed  ## open JupyterLab on the first lesson
	$(BIN)/fr-teach lab notebooks

test: .venv/installed  ## pytest, and every notebook under nbval
	$(BIN)/python -m pytest --nbval --numprocesses auto --maxprocesses 4 --dist loadscope

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

notebooks: .venv/installed  ## rerun lessons and save their outputs; ONLY=notebooks/03*.ipynb for one
	$(BIN)/python scripts/refresh_notebooks.py $(or $(ONLY),notebooks/*.ipynb)

bench: .venv/installed  ## about 20 minutes on an idle machine; the sliders need chromium and chromedriver
	$(BIN)/python -m pip install --quiet --editable '.[bench]'
	for name in solvers everything_else bounds sliders memory; do $(BIN)/python benchmarks/$$name.py || exit; done

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "fr_teach needs Python 3.11 or newer. Name one like this: make lab PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable '.[test,lint]'
	touch $@
