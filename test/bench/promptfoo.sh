#!/bin/sh
# Compares verdicts with promptfoo itself, which is too large to be a dependency and needs Node 22.22 or later.
# Needs Linux with unshare and ip: promptfoo calls out on every start, so it runs where it can reach nothing but loopback.
set -eu

version=0.126.0
folder=${XDG_CACHE_HOME:-$HOME/.cache}/agent-gate/promptfoo-$version
[ -d "$folder/node_modules/promptfoo" ] ||
  npm install --prefix "$folder" --engine-strict --ignore-scripts --omit=optional --no-audit --no-fund "promptfoo@$version"

# Anyone but root needs a user namespace in which to make the network one.
[ "$(id -u)" = 0 ] && namespaces=-n || namespaces=-rn
unshare "$namespaces" sh -c 'ip link set lo up && exec "$@"' sh node_modules/.bin/tsx test/bench/promptfoo.ts "$folder"
