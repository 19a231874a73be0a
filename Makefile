# Each target sets up .venv for itself. docs/hosting.md has the ways to install without make.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
TESTED_TORCH := 2.13.0
CPU_INDEX := https://download.pytorch.org/whl/cpu

.PHONY: demo run test pytest test-long lint bench starter

demo: $(VENV)/.product
	TOUCHLINE_OFFLINE=1 $(BIN)/touchline ask "!predict vs Everton" --out out

run: $(VENV)/.product
	$(BIN)/touchline run

# The linters use one core, so they run beside the tests.
test: $(VENV)/.dev
	$(MAKE) -j 2 --no-print-directory lint pytest

# tests/conftest.py makes the groups, and puts them in order.
pytest: $(VENV)/.dev
	$(BIN)/pytest -q -n 2 --dist loadgroup --no-loadscope-reorder -m "not long"

# Whole seasons of real data through the real bot. They need ../shared.
test-long: $(VENV)/.dev
	$(BIN)/pytest -q -n 2 -m long

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# For just some of it: make bench PARTS="forecasts load"
bench: $(VENV)/.dev $(VENV)/.peers
	$(BIN)/python -m benchmarks $(PARTS)

starter: $(VENV)/.peers
	$(BIN)/touchline sync
	$(BIN)/touchline train --backtest --starter

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

# On Linux plain torch brings gigabytes of CUDA, so take the CPU build: from pip's own indexes if
# they have it, or else from PyTorch's. Its dependencies come later, with ours, because pip before
# 23.3 rejects the way in which PyTorch's index spells them.
$(VENV)/.torch: | $(BIN)/pip
ifeq ($(shell uname -s),Linux)
	$(BIN)/pip install -q --no-deps "torch==$(TESTED_TORCH)+cpu" 2>/dev/null || \
		$(BIN)/pip install -q --no-deps "torch>=$(TESTED_TORCH),<3" --index-url $(CPU_INDEX)
endif
	touch $@

$(VENV)/.product: pyproject.toml $(VENV)/.torch
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/.dev $(VENV)/.peers: $(VENV)/.%: pyproject.toml $(VENV)/.torch
	$(BIN)/pip install -q -e ".[$*]"
	touch $@ $(VENV)/.product
