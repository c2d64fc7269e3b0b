PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile
# Playwright 1.66 sends a command that Firefox ESR 153 does not know, so an earlier one drives it.
FIREFOX_DRIVER := playwright==1.62.0

.PHONY: demo test test-all test-firefox lint constraints

demo: .venv/.product
	$(BIN)/spanloop demo

test: .venv/.dev
	$(PYTEST) -m "not servers"

# Also the tests that start servers or a browser, then the campaign's tests again on PostgreSQL.
test-all: test .venv/.all .venv-axe/.installed
	.ci/install-label-studio .venv-label-studio
	.ci/with-postgres $(PYTEST) -m "not servers"
	$(PYTEST) -m servers
	$(MAKE) test-firefox

test-firefox: .venv/.dev .venv-axe/.installed .venv-firefox/.installed
	SPANLOOP_BROWSER=firefox PYTHONPATH=.venv-firefox $(PYTEST) tests/page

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

.venv-axe/.installed: .ci/install-axe
	.ci/install-axe .venv-axe
	@touch $@

.venv-firefox/.installed: Makefile | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --upgrade --target .venv-firefox $(FIREFOX_DRIVER)
	@touch $@
