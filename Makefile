PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The release that the published figures were measured with. `make TORCH=torch` takes the newest.
TORCH ?= torch==2.13.0

.PHONY: install demo test lint

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet "$(TORCH)" --editable ".[dev]"
	touch $@

# Offline the fetch fails, and the demo goes on without its hand clips.
demo: install
	-$(BIN)/wmbench hands fetch
	$(BIN)/wmbench demo

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
