.DEFAULT_GOAL := help
.PHONY: help setup lab teach run test audit browser-test test-newest refresh bench site

PYTHON ?= python3

# An active conda environment is used as it is. Otherwise the pinned packages go into .venv.
ifdef CONDA_PREFIX
ENV := $(CONDA_PREFIX)
CREATE := true
PINS :=
else
ENV := .venv
CREATE := $(PYTHON) -m venv .venv
PINS := -c constraints.txt
endif
PY := "$(ENV)/bin/python"
PYTEST := $(PY) -m pytest -q -n auto
NBVAL := --dist loadscope --nbval --nbval-current-env

# Install the extras $(1), unless this checkout and these requirements are installed already.
define install
@wanted="$$(pwd; cksum pyproject.toml constraints.txt)"; stamp="$(ENV)/.trainwell-$(1)"; \
if [ "$$(cat "$$stamp" 2>/dev/null)" != "$$wanted" ]; then \
	echo "Installing into $(ENV). The first time takes a minute or two."; \
	$(CREATE) && $(PY) -m pip install --quiet $(PINS) -e ".$(if $(1),[$(1)])" && \
	$(PY) -c "import trainwell; trainwell.check_environment()" && echo "$$wanted" > "$$stamp"; \
fi
endef

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-13s %s\n", $$1, $$2}' Makefile

setup: ## build the environment for changing the course
	$(call install,dev)

lab: ## copy the course to workspace/ and open it in JupyterLab
	$(call install,)
	$(PY) -m trainwell.course start

teach: ## the same, with slides
	$(call install,teach)
	$(PY) -m trainwell.course start

run: ## run every lesson headless, into runs/
	$(call install,)
	$(PY) -m trainwell.course run

test: setup ## ruff, mypy, the unit tests, and nbval on every notebook
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy
	$(PYTEST) $(NBVAL)

audit: setup ## slow checks: five other seeds, planted faults, an installed wheel
	$(PYTEST) -m audit tests

browser-test: setup site ## JupyterLab, the slides and the website, in headless Chromium
	$(call install,browser)
	@[ -n "$$CHROMIUM" ] || command -v chromium google-chrome || $(PY) -m playwright install chromium
	$(PYTEST) tests/browser

# Unpinned, in an environment of its own. The lessons' kernels get deprecations as errors too.
test-newest: ## the tests on the newest releases, with deprecations as errors
	$(PYTHON) -m venv --clear build/newest
	build/newest/bin/python -m pip install --quiet -e ".[dev]"
	build/newest/bin/python -c "import trainwell; trainwell.check_environment()"
	PYTHONSTARTUP="$(CURDIR)/tests/strict_kernel.py" build/newest/bin/python -m pytest -q -n auto $(NBVAL)

site: ## build the website into build/site
	$(call install,teach)
	$(PY) docs/site/build.py

refresh: setup ## re-execute the stored notebooks (ONLY="03 04" picks some)
	$(PY) -m trainwell.course.refresh $(ONLY)

bench: setup ## time the course beside scikit-learn (ONLY="sweeps sliders" picks sections)
	$(call install,bench)
	$(PY) tests/benchmarks/bench.py $(ONLY)
