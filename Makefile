PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile

.PHONY: demo test test-all lint constraints

demo: .venv/.product
	$(BIN)/spanloop demo

test: .venv/.dev
	$(PYTEST) -m "not servers"

# Also the tests that start servers or a browser, then the campaign's tests again on PostgreSQL.
test-all: test .venv/.all
	.ci/install-label-studio .venv-label-studio
	.ci/with-postgres $(PYTEST) -m "not servers"
	$(PYTEST) -m servers

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

constraints: .venv/.all
	head -n 1 constraints.txt > constraints.new
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' >> constraints.new
	mv constraints.new constraints.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch $@ .venv/.product

.venv/.all: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev,postgres,ray]'
	@touch $@
