PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed$(if $(EXTRAS),-$(EXTRAS))
COMMA := ,
SYSTEM := tests/system tests/browser tests/test_packaging.py

.PHONY: install demo test test-system lint benchmark scale messages

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev$(if $(EXTRAS),$(COMMA)$(EXTRAS))]'
	touch $@

demo: install
	$(BIN)/galpi serve --demo

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(addprefix --ignore=,$(SYSTEM))

test-system: install
	$(BIN)/pytest $(SYSTEM)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: install
	$(BIN)/python -m tests.benchmarks $(ONLY)

scale: install
	$(BIN)/python -m tests.benchmarks.scale $(SIZES) $(if $(KEEP),--keep $(KEEP)) $(if $(PAGES),--pages)

messages: install
	$(BIN)/python -m tests.messages
