.DEFAULT_GOAL := help
.PHONY: help setup lab teach run test audit browser-test test-newest refresh bench site
.PHONY: test-wheels test-colab test-wine

PYTHON ?= python3

# A conda environment that you activated is used as it is. Otherwise the pinned packages go into
# .venv. That goes for conda's base too, which a shell may activate unasked. Only it has condabin/.
CONDA_BASE := $(filter base,$(CONDA_DEFAULT_ENV))$(shell [ -d "$$CONDA_PREFIX/condabin" ] && echo base)
ifneq ($(if $(CONDA_BASE),,$(CONDA_PREFIX)),)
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

teach: slides/.made ## the same, after making the decks in slides/
	$(call install,teach)
	@echo "The decks are in slides/. To present, open one in a browser."
	$(PY) -m trainwell.course start

slides/.made: $(wildcard notebooks/*.ipynb helpers/trainwell/course/slides/*.py helpers/trainwell/course/slides/page/*)
	$(call install,teach)
	$(PY) -m trainwell.course slides --out slides
	@touch $@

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

test-wheels: setup ## check that the pins have wheels for Windows, both Macs and Linux
	$(call install,platforms)
	PY=$(PY) bash tests/platforms/wheels.sh

test-colab: setup ## the wheel, on the versions that Colab has (needs micromamba)
	$(call install,platforms)
	PY=$(PY) bash tests/platforms/colab.sh

test-wine: setup ## the wheel, on Windows's Python under Wine (needs micromamba and wine)
	$(call install,platforms)
	PY=$(PY) bash tests/platforms/wine.sh

site: ## build the website into build/site (SOLUTIONS=no leaves those out)
	$(call install,teach)
	$(PY) docs/site/build.py --solutions $(or $(SOLUTIONS),yes)

refresh: setup ## re-execute the stored notebooks (ONLY="03 04" picks some)
	$(PY) -m trainwell.course.refresh $(ONLY)

bench: setup ## time the course beside scikit-learn (ONLY="sweeps sliders" picks sections)
	$(call install,bench)
	$(PY) tests/benchmarks/bench.py $(ONLY)
