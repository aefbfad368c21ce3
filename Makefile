# uv builds every environment, on the Python that .python-version names. Without one on the PATH, make installs it.
UV := $(or $(shell command -v uv),.uv/bin/uv)
LABEL_STUDIO := backend/emolabel_backend/demo/label-studio
MAKEFLAGS += --jobs 3
# Some images set this. Every process would then compile its thousands of modules anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo install test test-label-studio test-backend test-rest lint environments requirements

demo: .venv/installed .label-studio/installed
	.venv/bin/emolabel demo

install: | $(UV)
	$(UV) tool install --reinstall-package emolabel --python $$(cat .python-version) .

# Three parts side by side, as each spends much of its time waiting for a server or a browser.
IN_LABEL_STUDIO := $(addprefix tests/end_to_end/,screens studies test_connecting.py)
IN_BACKEND := $(patsubst %,tests/end_to_end/studies/test_%.py,\
	adaptive browser column_setup crowd guest_page guests hosted restoring)
# These only even out the parts' times.
RANKERS := $(addprefix tests/models/,budget encoders evaluation rankers)
test: environments
	$(MAKE) --no-print-directory --output-sync test-label-studio test-backend test-rest

test-label-studio:
	.venv/bin/pytest $(IN_LABEL_STUDIO) $(addprefix --ignore ,$(IN_BACKEND))

test-backend:
	.venv/bin/pytest $(IN_BACKEND) $(RANKERS)

test-rest:
	.venv/bin/pytest $(addprefix --ignore ,$(IN_LABEL_STUDIO) $(RANKERS))

lint: .venv/installed-dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

environments: .venv/installed-dev .label-studio/installed .plugin-host/installed .oracles/installed

# Any Python will do for this. Inside the clone, pyenv's python3 fails unless it has the one in .python-version.
.uv/bin/uv:
	cd / && python3 -m venv --clear "$(CURDIR)/.uv"
	.uv/bin/pip install --quiet uv

.venv/installed: .python-version pyproject.toml requirements.txt | $(UV)
	$(UV) venv --quiet --clear .venv
	$(UV) pip install --quiet --python .venv -r requirements.txt -e .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(UV) pip install --quiet --python .venv -r requirements-dev.txt
	touch $@

# Label Studio and label-studio-ml each get an environment of their own, as their pins conflict with ours.
.label-studio/installed: .python-version $(LABEL_STUDIO)-pins.txt | $(UV)
	$(UV) venv --quiet --clear .label-studio
	$(UV) pip install --quiet --python .label-studio --no-deps -r $(LABEL_STUDIO)-pins.txt
	touch $@

.plugin-host/installed: .python-version pyproject.toml backend/overrides.txt | $(UV)
	$(UV) venv --quiet --clear .plugin-host
	$(UV) pip install --quiet --python .plugin-host -e '.[plugin]' --overrides backend/overrides.txt
	touch $@

# What tests check our output with. It needs an older NumPy, and brings pyarrow, under which pandas works otherwise.
.oracles/installed: .python-version pyproject.toml | $(UV)
	$(UV) venv --quiet --clear .oracles
	$(UV) pip install --quiet --python .oracles --group oracles
	touch $@

# Pin every dependency anew, at its latest release.
COMPILE = $(UV) pip compile --quiet --universal --no-header --no-annotate
requirements: | $(UV)
	$(COMPILE) pyproject.toml --upgrade -o requirements.txt
	$(COMPILE) pyproject.toml --extra dev --constraint requirements.txt | grep -vxFf requirements.txt > requirements-dev.txt
	$(COMPILE) $(LABEL_STUDIO)-overrides.txt --overrides $(LABEL_STUDIO)-overrides.txt --upgrade -o $(LABEL_STUDIO)-pins.txt
