PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
PYTEST := $(BIN)/pytest -q --numprocesses 2

.PHONY: demo test check lint lint-sql lint-meanwhile sql pytest check-install check-containers lock

demo: $(READY)  ## A sandbox and four months of a small town
	$(BIN)/osmleads demo

test: $(READY)  ## Everything that CI runs. The linters work while the tests wait for their servers.
	$(MAKE) --jobs 2 --keep-going pytest lint-meanwhile

lint-meanwhile:
	nice -n 19 $(MAKE) lint lint-sql

check: lint  ## The inner loop
	$(PYTEST) -m quick

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

sql: lint-sql  ## The SQL linters, dbt's unit and data tests on a small town, and dbt-bouncer
	$(BIN)/pytest -q tests/dbt_project

lint-sql: $(READY)
	$(BIN)/python scripts/check_sql.py
	$(BIN)/python scripts/check_statements.py

pytest: $(READY)
	$(PYTEST) --durations 25

check-install: $(READY)  ## The demo from a wheel and from a git URL, each in a clean environment; then the images
	$(BIN)/python scripts/check_install.py
	$(MAKE) check-containers

check-containers: $(READY)  ## Needs Debian's buildah and debootstrap, and they need root
	$(if $(filter 0,$(shell id -u)),,sudo) $(BIN)/python -B -m scripts.containers.check

lock:  ## Pin the dependencies again; needs uv
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate -q -o requirements.lock

$(READY): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14) and "osmleads needs Python 3.11 to 3.13: make PYTHON=python3.11")'
	@echo "Installing the pinned dependencies into .venv (about two minutes)"
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --no-compile --requirement requirements.lock
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation --editable .
	touch $@
