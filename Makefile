PYTHON ?= python3
BIN := .venv/bin

.PHONY: install run test test-firefox lint

install: .venv/installed

# Pass options with ARGS, as in: make run ARGS="--port 8080"
run: .venv/installed
	@exec $(BIN)/python manage.py serve $(ARGS)

test: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/python -m tests.browser.install
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

# Later releases of Playwright send a command that Firefox ESR does not know, so this takes one of its own.
test-firefox: .venv/installed-dev
	test -d .venv/for-firefox || $(BIN)/python -m pip install --quiet --target .venv/for-firefox playwright==1.60.0
	PYTHONPATH=.venv/for-firefox $(BIN)/python -m pytest --firefox tests/browser/test_editor_*.py $(ARGS)

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .
	npx tsc

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt | $(BIN)/python
	@echo "Installing requirements into .venv; this takes a minute the first time."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
