# Each target sets up what it needs and skips what is done. See docs/install.md.
.PHONY: install run test test-odoo fuzz bench soak lock

COMPILE = bash scripts/setup.sh uv pip compile pyproject.toml --quiet \
	--universal --generate-hashes --python-version 3.11 --no-header

install:
	@bash scripts/setup.sh run

run: install
	@exec .venv/bin/aradus serve --demo=first-start $(ARGS)

test:
	@bash scripts/setup.sh dev
	@bash scripts/test.sh $(ARGS)

test-odoo:
	@bash scripts/setup.sh dev
	@bash scripts/odoo.sh
	@.venv/bin/pytest -m odoo tests/erp $(ARGS)

fuzz:
	@bash scripts/setup.sh dev
	@FUZZ_SCALE=$${FUZZ_SCALE:-30} FUZZ_SEED=$${FUZZ_SEED:-1} .venv/bin/pytest -n auto --dist=loadgroup \
		tests/fuzz tests/console/test_every_address.py $(ARGS)

bench:
	@bash scripts/setup.sh dev
	@bash scripts/odoo.sh
	@.venv/bin/python -m benchmarks $(ARGS)

soak:
	@bash scripts/setup.sh dev
	@.venv/bin/python -m tests.soak $(ARGS)

lock:
	$(COMPILE) -o requirements.lock $(ARGS)
	$(COMPILE) --extra dev -c requirements.lock --no-annotate -o requirements-dev.lock $(ARGS)
