# Each target sets up .venv for itself. The README gives the same steps as plain pip commands.
PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0
CPU_INDEX := https://download.pytorch.org/whl/cpu

.PHONY: demo run test lint bench starter

demo: .venv/.product
	TOUCHLINE_OFFLINE=1 $(BIN)/touchline ask "!predict vs Everton" --out out

run: .venv/.product
	$(BIN)/touchline run

test: lint
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.peers
	$(BIN)/python -m benchmarks

starter: .venv/.peers
	$(BIN)/touchline sync
	$(BIN)/touchline train --backtest --starter

# On Linux plain torch brings gigabytes of CUDA, so ask for the CPU build by name.
.venv/.torch:
	$(PYTHON) -m venv .venv
ifeq ($(shell uname -s),Linux)
	$(BIN)/pip install -q "$(TORCH)+cpu" || $(BIN)/pip install -q "$(TORCH)" --index-url $(CPU_INDEX)
endif
	touch $@

.venv/.product: pyproject.toml .venv/.torch
	$(BIN)/pip install -q -e .
	touch $@

.venv/.dev .venv/.peers: .venv/.%: pyproject.toml .venv/.torch
	$(BIN)/pip install -q -e ".[$*]"
	touch $@ .venv/.product
