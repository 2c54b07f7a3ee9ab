.DEFAULT_GOAL := help
.PHONY: help setup lab run test audit refresh bench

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

# Install the extras $(1), unless this checkout and these requirements are installed already.
define install
@wanted="$$(pwd; cksum pyproject.toml constraints.txt)"; stamp="$(ENV)/.trainwell-$(1)"; \
if [ "$$(cat "$$stamp" 2>/dev/null)" != "$$wanted" ]; then \
	echo "Installing into $(ENV). The first time takes a minute or two."; \
	$(CREATE) && $(PY) -m pip install --quiet $(PINS) -e ".[$(1)]" && \
	$(PY) -c "import trainwell; trainwell.check_environment()" && echo "$$wanted" > "$$stamp"; \
fi
endef

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-13s %s\n", $$1, $$2}' Makefile

setup: ## build the environment, and nothing else
	$(call install,dev)

lab: setup ## copy the course to workspace/ and open it in JupyterLab
	$(PY) -m trainwell.course start

run: setup ## run every lesson headless, into runs/
	$(PY) -m trainwell.course run

test: setup ## ruff, mypy, the unit tests, and nbval on every notebook
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy
	$(PYTEST) --dist loadscope --nbval --nbval-current-env

audit: setup ## rerun the lessons on five other seeds, and plant faults for nbval to catch
	$(PYTEST) -m audit tests

refresh: setup ## re-execute the stored notebooks (ONLY="03 04" picks some)
	$(PY) -m trainwell.course.refresh $(ONLY)

bench: setup ## time the course beside scikit-learn (ONLY="sweeps sliders" picks sections)
	$(PY) tests/benchmarks/bench.py $(ONLY)
