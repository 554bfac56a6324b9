PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test quick-tests test-all lint browser bench reports

demo: .venv/product
	@$(BIN)/hive-solve puzzles/q01.yaml

# Side by side, since installing and type-checking each leave a core idle.
test:
	@$(MAKE) -j2 --no-print-directory quick-tests lint

quick-tests: .venv/dev browser
	$(BIN)/pytest -q -n auto --dist loadfile -m "not slow"

test-all: lint browser
	$(BIN)/mypy --platform win32
	$(BIN)/mypy --platform darwin
	$(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# The pages are tested in Chromium and Firefox, and the example engine on Node. Where they cannot be
# installed, those tests are skipped.
browser:
	@missing=$$(command -v chromium >/dev/null || echo chromium; command -v node >/dev/null || echo nodejs; \
		command -v firefox-esr >/dev/null || command -v firefox >/dev/null || echo firefox-esr); \
	if [ -n "$$missing" ]; then \
		if [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
			apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $$missing >/dev/null; \
		else echo "Not installed, so their tests are skipped:" $$missing; fi; \
	fi

bench: .venv/bench
	for script in bench/*.py; do $(BIN)/python $$script || exit; done

reports: .venv/product
	for script in reports/build/*.py; do $(BIN)/python $$script || exit; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	@$(BIN)/python -m compileall -q model solver
	@touch $@

.venv/dev .venv/bench: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --disable-pip-version-check -e ".[$(@F)]"
	@$(BIN)/python -m compileall -q model solver
	@touch $@ .venv/product
