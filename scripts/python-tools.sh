# Sourced by other scripts. Puts pinned Python tools on PATH, and sets `cache` to a folder outside the checkout.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/agent-gate
[ -x "$cache/tools/bin/pip" ] || python3 -m venv "$cache/tools"
"$cache/tools/bin/pip" install --quiet --disable-pip-version-check mypy==2.5.0 ruff==0.17.8
PATH=$cache/tools/bin:$PATH
export RUFF_CACHE_DIR=$cache/ruff
