#!/usr/bin/env bash
# Type-checks the framework examples and gates their real servers. Arguments go to Vitest.
# Needs Linux with unshare and ip: the servers run where they can reach nothing but loopback.
set -euo pipefail
cd "$(dirname "$0")/../../.."
here=test/frameworks/examples
. scripts/python-tools.sh
FRAMEWORKS=$(bash $here/install.sh)
export FRAMEWORKS

for name in adk langgraph openai-agents pydantic-ai; do
  mypy --strict --python-executable "$FRAMEWORKS/$name/bin/python" --cache-dir "$FRAMEWORKS/$name/mypy" "examples/$name"
done
cp examples/mastra/src/mastra/index.ts "$FRAMEWORKS/mastra"
npx tsc --ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --types node "$FRAMEWORKS/mastra/index.ts"

# Anyone but root needs a user namespace in which to make the network one.
[ "$(id -u)" = 0 ] && namespaces=-n || namespaces=-rn
unshare "$namespaces" sh -c 'ip link set lo up && exec "$@"' sh npx vitest run --config $here/vitest.config.ts "$@"
