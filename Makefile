BIN := .venv/bin

.PHONY: demo test quick lint docs messages bench

demo: .venv/.product
	$(BIN)/scorecard demo

test: .venv/.tools
	$(BIN)/python -m compileall -q typer_app  # the tests start the command many times
	$(BIN)/pytest -q -n auto --dist loadfile

quick: .venv/.tools
	$(BIN)/pytest -q -n auto --dist loadfile -m "not slow"

docs: .venv/.product
	for page in commands results views; do $(BIN)/python docs/make_$$page.py > docs/$$page.md; done

messages: .venv/.product
	$(BIN)/python -m typer_app.locales.update

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.product
	$(BIN)/pip install --quiet -e '.[bench]'
	$(BIN)/python benchmarks/targets.py
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/site.py
	$(BIN)/python benchmarks/site.py --conversations
	$(BIN)/python benchmarks/bake_off.py

.venv/.product: pyproject.toml
	python3 -m venv .venv
	$(BIN)/pip install --quiet -e .
	touch $@

.venv/.tools: .venv/.product
	$(BIN)/pip install --quiet -e '.[test,lint]'
	touch $@
