# Each target sets up what it needs and skips what is done. See docs/install.md.
.PHONY: install run test test-odoo bench lock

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

bench:
	@bash scripts/setup.sh dev
	@bash scripts/odoo.sh
	@.venv/bin/python -m benchmarks $(ARGS)

lock:
	$(COMPILE) -o requirements.lock $(ARGS)
	$(COMPILE) --extra dev -c requirements.lock --no-annotate -o requirements-dev.lock $(ARGS)
