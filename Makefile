# Each target sets up .venv first, if it has to. PYTHON may name any Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
LAB := $(BIN)/jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root)

.PHONY: lab homework test test-browser lint bench book record

lab: $(READY)
	$(LAB) notebooks

homework: $(READY)
	$(BIN)/pgmlib start homework
	$(LAB) homework/homework.ipynb

test: $(READY)
	$(BIN)/python -m pytest

test-browser: $(READY)
	$(BIN)/python -m pytest -m browser tests/browser

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(READY)
	$(BIN)/python -m pip install --quiet -c requirements.txt -e ".[rivals]"
	$(BIN)/python -m benchmarks

book: $(READY)
	$(BIN)/pgmlib book book

record: $(READY)
	$(BIN)/python -m tools.figures
	$(BIN)/python -m tools.record notebooks/*.ipynb

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "pgmlib needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@
