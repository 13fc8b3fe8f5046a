# Each target sets up what it needs in .venv. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-gpu

demo: .venv/installed
	$(BIN)/spacy-mwe annotate assets/example.txt

test: .venv/test-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

test-gpu: .venv/test-tools
	$(BIN)/pytest -m gpu

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e .
	touch $@

# spaCy's English pipeline is not on PyPI: take conda-forge's if micromamba is here, else spaCy's.
.venv/test-tools: .venv/installed
	$(BIN)/pip install --quiet -c constraints.txt -e ".[test]"
	if command -v micromamba >/dev/null; then \
		micromamba create --quiet --yes --prefix "$(CURDIR)/.venv/models" --channel conda-forge \
			--no-deps spacy-model-en_core_web_sm && \
		echo "$(CURDIR)/.venv/models" > \
			"$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')/models.pth"; \
	else \
		$(BIN)/python -m spacy download en_core_web_sm; \
	fi
	$(BIN)/python -c "import en_core_web_sm"
	touch $@
