#!/bin/sh
# Repeats the LangGraph tests against the real server, which is too large to be a dependency.
# Needs Linux with unshare and ip: the server runs where it can reach nothing but loopback.
set -eu

LANGGRAPH_FOLDER=$(mktemp -d)
export LANGGRAPH_FOLDER
trap 'rm -rf "$LANGGRAPH_FOLDER"' EXIT

here=test/frameworks/langgraph
cp "$here/server.mjs" "$here/graphs.mjs" test/targets/protocols/servers/shop.mjs "$LANGGRAPH_FOLDER"
npm install --prefix "$LANGGRAPH_FOLDER" --ignore-scripts --no-audit --no-fund \
  @langchain/langgraph-api@1.7.0 @langchain/langgraph@1.7.5 @langchain/core@1.5.1 zod@4.6.7

# Anyone but root needs a user namespace in which to make the network one.
[ "$(id -u)" = 0 ] && namespaces=-n || namespaces=-rn
unshare "$namespaces" sh -c "ip link set lo up && node_modules/.bin/vitest run --config $here/vitest.config.ts"
