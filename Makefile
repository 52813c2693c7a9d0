PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint speed

run: .venv/app-installed
	$(BIN)/python -m streamlit run app.py $(FLAGS)

test: .venv/tests-installed
	$(BIN)/python -m pytest

lint: .venv/tests-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

speed: .venv/tests-installed
	$(BIN)/python -m benchmarks.explorer

.venv/app-installed: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/tests-installed: tests/requirements.txt .venv/app-installed
	$(BIN)/python -m pip install --quiet -r tests/requirements.txt
	touch $@
