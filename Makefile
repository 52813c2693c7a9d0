PYTHON ?= python3
# jaxgsa needs Python 3.12 or newer.
BENCH_PYTHON ?= python3.12
BIN := .venv/bin

.PHONY: run test lint speed engine tables classroom bench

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

engine tables classroom: .venv/tests-installed
	$(BIN)/python -m benchmarks.$@

bench: .venv-bench/installed
	.venv-bench/bin/python -W ignore -m benchmarks.peers

.venv-bench/installed: benchmarks/requirements.txt requirements.txt
	$(BENCH_PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet -r benchmarks/requirements.txt
	touch $@

.venv/app-installed: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/tests-installed: tests/requirements.txt .venv/app-installed
	$(BIN)/python -m pip install --quiet -r tests/requirements.txt
	touch $@
