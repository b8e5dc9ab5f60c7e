PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
APT_INSTALL := [ "$$(id -u)" = 0 ] && [ -f /etc/debian_version ] && apt-get update -qq && apt-get install -y -qq

.PHONY: site reproduce test test-long test-firefox test-paper test-windows lint benchmark

# Fresh results need neither torch nor transformers, so those are installed only when a result is stale.
site: .venv/can-build
	@if $(BIN)/python build.py status | grep -Eq '^[^ ]+ +stale'; then $(MAKE) .venv/has-measure; fi
	$(BIN)/python build.py

# In `make reproduce order length`, the further words name measurements, and are no targets of their own.
ifeq ($(firstword $(MAKECMDGOALS)),reproduce)
NAMES := $(wordlist 2,$(words $(MAKECMDGOALS)),$(MAKECMDGOALS))
.PHONY: $(NAMES)
$(NAMES): ; @:
endif
reproduce: .venv/has-measure
	$(BIN)/python build.py reproduce $(NAMES)

test: bytecode chromium-shell
	$(BIN)/pytest -q -n auto --dist worksteal -m 'not long'

test-long: bytecode strace
	$(BIN)/pytest -q -n auto --dist worksteal -m long

test-firefox: .venv/has-firefox firefox
	$(BIN)/pytest -q tests/firefox

test-paper: .venv/has-test chromium pdflatex
	$(BIN)/pytest -q tests/paper

test-windows: .venv/has-test
	$(BIN)/python tests/windows/set_up.py
	$(BIN)/pytest -q tests/windows

lint: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/has-test chromium
	$(BIN)/python tests/benchmarks $(ONLY) $(if $(CORPUS),--corpus $(CORPUS))

# An environment whose Python is too old, or gone, is made again.
ifneq ($(shell $(BIN)/python $(IS_RECENT) 2>/dev/null && echo usable),usable)
.PHONY: .venv/pyvenv.cfg
endif
.venv/pyvenv.cfg:
	@$(PYTHON) $(IS_RECENT) \
	|| { echo "$(PYTHON) is not Python 3.11 or newer; name one that is: make PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/can-build: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/pip install -q --no-compile -e '.[stills]'
	touch $@

.venv/has-%: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/pip install -q $(TORCH) -e '.[stills,$*]'
	touch $@

# Where Python may not write bytecode, each test would otherwise compile the package.
.PHONY: bytecode
bytecode: .venv/has-test
	$(BIN)/python -m compileall -q build

# The system's own browser if there is one or we may install it; otherwise Playwright's.
.PHONY: chromium
chromium: .venv/has-test
	@[ -n "$$CHROMIUM" ] || command -v chromium >/dev/null || command -v google-chrome >/dev/null \
	|| { $(APT_INSTALL) chromium; } \
	|| $(BIN)/playwright install chromium

# The tests pass without it, but take longer.
.PHONY: chromium-shell
chromium-shell: chromium
	@[ -n "$$CHROMIUM" ] || command -v chromium-headless-shell >/dev/null \
	|| { $(APT_INSTALL) chromium-headless-shell; } || true

.PHONY: strace
strace:
	@command -v strace >/dev/null \
	|| { $(APT_INSTALL) strace; } \
	|| { echo "the tests need strace: install it" >&2; exit 1; }

.PHONY: pdflatex
pdflatex:
	@{ command -v pdflatex && kpsewhich booktabs.sty; } >/dev/null \
	|| { $(APT_INSTALL) --no-install-recommends texlive-latex-recommended; } \
	|| { echo "these tests need pdflatex with booktabs: install TeX Live" >&2; exit 1; }

.PHONY: firefox
firefox:
	@[ -n "$$FIREFOX" ] || command -v firefox-esr >/dev/null || command -v firefox >/dev/null \
	|| { $(APT_INSTALL) firefox-esr; } \
	|| { echo "install Firefox, or set FIREFOX to its path" >&2; exit 1; }
