# Each target sets up .venv first, if it has to. PYTHON may name any Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --prefer-binary
# A student gets the package alone, from wheels, so no compiler is needed. The tools that test and print it
# come at their pinned versions.
STUDENT := .venv/.student
TOOLS := .venv/.tools
# JupyterLab's terminal would be a login shell, which can lose the PATH on which `pgmlib` is found.
LAB := $(BIN)/jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root) \
	--ServerApp.terminado_settings='{"shell_command": ["'"$${SHELL:-sh}"'"]}'

.PHONY: lab homework test test-browser lint bench book record

lab homework: export PATH := $(CURDIR)/$(BIN):$(PATH)

# The whole clone is served, because the notebooks link to solutions/ and book/.
lab: $(STUDENT)
	$(LAB) --LabApp.default_url=/lab/tree/notebooks

homework: $(STUDENT)
	$(BIN)/pgmlib start homework
	$(LAB) homework/homework.ipynb

test: $(TOOLS)
	$(BIN)/python -m pytest

test-browser: $(TOOLS)
	$(BIN)/python -m pytest -m browser tests/browser

lint: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(TOOLS)
	$(INSTALL) -c requirements.txt -e ".[rivals]"
	$(BIN)/python -m benchmarks

book: $(STUDENT)
	$(INSTALL) -c requirements.txt -e ".[book]"
	$(BIN)/pgmlib book book

record: $(TOOLS)
	$(BIN)/python -m tools.figures
	$(BIN)/python -m tools.record notebooks/*.ipynb

$(STUDENT): pyproject.toml | $(BIN)/pip
	@echo "Installing pgmlib in .venv. The first time, this takes a few minutes."
	$(INSTALL) --only-binary=:all: -e .
	touch $@

$(TOOLS): requirements.txt pyproject.toml | $(BIN)/pip
	$(INSTALL) -r requirements.txt -e .
	touch $(STUDENT) $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "pgmlib needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv
