PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed$(if $(EXTRAS),-$(EXTRAS))
COMMA := ,
# The tests' data goes into memory if there is room, as each commit of an index waits for a disk.
GALPI_TEST_FOLDER ?= $(shell df -Pk /dev/shm 2>/dev/null | awk 'NR == 2 && $$4 > 2000000 {print $$6}')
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
