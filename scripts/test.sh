#!/usr/bin/env bash
# Every check, the quickest first. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

# The checks load the Django settings, and must never reach the user's own data.
unset DATABASE_URL
ARADUS_HOME=$(mktemp -d /tmp/aradus-test.XXXXXX)
export ARADUS_HOME PATH="$PWD/.venv/bin:$PATH"
trap 'rm -rf "$ARADUS_HOME"' EXIT

set -x
ruff check
ruff format --check
mypy
lint-imports
aradus makemigrations --check --dry-run
pytest "$@"
