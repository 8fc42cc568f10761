PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed$(if $(EXTRAS),-$(EXTRAS))
COMMA := ,
# Holds the tests' data folders. On a disk, each commit of a search index would wait for it.
GALPI_TEST_FOLDER ?= $(wildcard /dev/shm)
SYSTEM := tests/system tests/browser tests/test_packaging.py

# Without bytecode, each command that a test runs would compile Galpi anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-system lint benchmark scale messages

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev$(if $(EXTRAS),$(COMMA)$(EXTRAS))]'
	touch $@

demo: install
	$(BIN)/galpi serve --demo

# Each core has a process of its own, so the libraries' threads would only spin.
test: install
	GALPI_TEST_FOLDER=$(GALPI_TEST_FOLDER) OMP_NUM_THREADS=1 \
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
