PYTHON ?= python3
# jaxgsa needs Python 3.12 or newer.
BENCH_PYTHON ?= python3.12
BIN := .venv/bin
SHORT_TESTS := $(wildcard tests/pages/test_*.py) tests/pages/lessons/test_first_pages.py tests/studies \
	tests/test_docs.py tests/test_analysis.py tests/files tests/browser/test_explorer.py

.PHONY: run test test-oldest lint speed copulas engine honesty tables fitted classroom bench

# Without compiled modules, each process that the tests start would compile SciPy and pandas again.
unexport PYTHONDONTWRITEBYTECODE

run: .venv/app-installed
	$(BIN)/python -m shapley_core $(FLAGS)

test: .venv/tests-installed
	$(BIN)/python -m pytest

# A short part of the tests, on the oldest versions that requirements.txt allows.
test-oldest: .venv/tests-installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-oldest
	$(BIN)/uv pip install --quiet --python .venv-oldest --resolution lowest-direct -r requirements.txt
	$(BIN)/uv pip freeze --quiet --python .venv-oldest > .venv-oldest/pinned.txt
	$(BIN)/uv pip install --quiet --python .venv-oldest -c .venv-oldest/pinned.txt pytest-xdist hypothesis playwright openpyxl anywidget
	.venv-oldest/bin/python -m pytest $(SHORT_TESTS)

lint: .venv/tests-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

speed: .venv/tests-installed
	$(BIN)/python -m benchmarks.explorer

copulas engine honesty tables fitted classroom: .venv/tests-installed
	$(BIN)/python -m benchmarks.$@

bench: .venv-bench/installed
	.venv-bench/bin/python -W ignore -m benchmarks.peers
	.venv-bench/bin/python -W ignore -m benchmarks.peer_emulators

.venv-bench/installed: benchmarks/requirements.txt requirements.txt
	$(BENCH_PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet -r benchmarks/requirements.txt
	touch $@

.venv/app-installed: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

# uv takes seconds where pip takes a minute.
.venv/tests-installed: tests/requirements.txt requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python .venv -r tests/requirements.txt
	touch $@ .venv/app-installed
