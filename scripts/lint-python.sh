#!/usr/bin/env bash
# Lints and type-checks every Python file, without the packages that it imports.
# `npm run test:frameworks` checks the framework examples against theirs.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/python-tools.sh

ruff check --quiet .
ruff format --check --quiet .

# One folder at a time, since several hold an agent.py. Tests need no annotations.
git ls-files --cached --others --exclude-standard '*.py' ':!test' ':!dist' | xargs -n1 dirname | sort -u | while read -r folder; do
  MYPYPATH=types mypy --strict --ignore-missing-imports --allow-untyped-decorators --allow-subclassing-any --no-error-summary \
    --cache-dir "$cache/mypy" "$folder"/*.py
done
