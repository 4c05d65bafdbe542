PYTHON ?= python3
BIN := .venv/bin

# `make bench DATA=folder` adds the public tables that docs/speed.md names.
WITH_DATA := $(if $(DATA),--data "$(DATA)")

.PHONY: run test lint bench screenshots

run: .venv/.run
	$(BIN)/streamlit run app.py

test: .venv/.dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A missed target fails its own benchmark, and the others still run.
bench: .venv/.dev
	-$(BIN)/python -m benchmarks.reading
	-$(BIN)/python -m benchmarks.sweep
	-$(BIN)/python -m benchmarks.samplers $(WITH_DATA)
	-$(BIN)/python -m benchmarks.models $(WITH_DATA)
	-$(BIN)/python -m benchmarks.forest
	-$(BIN)/python -m benchmarks.compare $(WITH_DATA)
	-$(BIN)/python -m benchmarks.verdicts
	-$(BIN)/python -m benchmarks.commands $(WITH_DATA)
	-$(BIN)/python -m benchmarks.browser
	-$(BIN)/python -m benchmarks.load

screenshots: .venv/.dev
	$(BIN)/python -m docs.screenshots

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e ".[dev]"
	@touch $@ .venv/.run
