PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-all test-lowest lint

demo: .venv/installed ## Infer an English-French dictionary from the bundled data
	@$(BIN)/python scripts/demo.py

test: .venv/installed-dev ## The quick tests
	$(BIN)/pytest --numprocesses 2 -m 'not slow'

test-all: .venv/installed-dev ## Those, and the slow ones
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-lowest: ## The quick tests, with the lowest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear build/lowest
	$(PYTHON) scripts/lowest_versions.py > build/lowest/constraints.txt
	build/lowest/bin/pip install --quiet --disable-pip-version-check -c build/lowest/constraints.txt --editable '.[test]'
	build/lowest/bin/pytest --numprocesses 2 -m 'not slow'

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

.venv/installed-encoder: .venv/installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check torch==2.13.0 'transformers[serving]' pillow --editable '.[encoder]'
	@touch $@
