PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-all lint

demo: .venv/installed ## Infer an English-French dictionary from the bundled data
	@mkdir -p demo
	$(BIN)/tiad-rdf infer --from en --to fr -o demo/en-fr.tsv -o demo/en-fr.ttl
	@echo
	@grep -E '^(bench|house|spring)[[:space:]]' demo/en-fr.tsv
	@echo
	@echo "The whole dictionary is in demo/en-fr.tsv (TIAD's format) and demo/en-fr.ttl (OntoLex)."

test: .venv/installed-dev
	$(BIN)/pytest -m 'not slow'

test-all: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("tiad-rdf needs Python 3.11 or newer. Run: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[web]'
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/installed
