#!/usr/bin/env bash
# Checks the documented workflows with actionlint, and runs the README's and each platform's under act.
# act contacts a public address on every start, so all of it happens in a network namespace that has only loopback.
set -euo pipefail
cd "$(dirname "$0")/.."

for tool in act actionlint ip node unshare; do
  command -v "$tool" > /dev/null || { echo "$tool must be on PATH." >&2; exit 2; }
done
[[ $(node --version) == v24.* ]] || { echo 'Node 24 must be first on PATH: act runs the Action with it.' >&2; exit 2; }

isolate=(unshare --net)
[[ $EUID == 0 ]] || isolate+=(--map-root-user)
exec "${isolate[@]}" bash -ec 'ip link set lo up; exec node node_modules/vitest/vitest.mjs run --config scripts/act.config.ts'
