PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs

# The examples have faults on purpose, so findings do not fail the demo.
demo: .venv/installed
	$(BIN)/gpulint examples --fail-on never

test: .venv/installed-test
	$(BIN)/pytest -n 2

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python tools/generate_docs.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	touch $@

.venv/installed-test .venv/installed-lint: .venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check -e ".[$*]"
	touch $@
