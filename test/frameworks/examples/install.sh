#!/usr/bin/env bash
# Installs each framework example's packages, and those that only its tests need, in a cache folder. Prints that folder.
set -euo pipefail
cd "$(dirname "$0")/../../.."
. scripts/python-tools.sh
pip install --quiet --disable-pip-version-check uv==0.13.15
frameworks=$cache/frameworks

for name in adk langgraph openai-agents pydantic-ai; do
  uv venv --quiet --allow-existing "$frameworks/$name"
  for list in "examples/$name/requirements.txt" "test/frameworks/examples/$name/requirements.txt"; do
    [ ! -f "$list" ] || cat "$list"
  done | uv pip install --quiet --python "$frameworks/$name" --requirements -
done

mkdir -p "$frameworks/mastra"
if ! node --eval 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' && [ ! -x "$frameworks/mastra/bin/node" ]; then
  command -v micromamba >/dev/null || { echo 'Mastra needs Node 22. Use that, or install micromamba to fetch it.' >&2; exit 1; }
  rm -r "$frameworks/mastra"
  micromamba create --quiet --yes --prefix "$frameworks/mastra" --channel conda-forge nodejs=22 >&2
fi
cp examples/mastra/package.json "$frameworks/mastra"
PATH=$frameworks/mastra/bin:$PATH npm install --prefix "$frameworks/mastra" --silent --ignore-scripts --no-audit --no-fund >&2

# The AI SDK needs Node 22 as well.
mkdir -p "$frameworks/ai-sdk"
ln -sfn ../mastra/bin "$frameworks/ai-sdk/bin"
cp test/frameworks/examples/ai-sdk/package.json "$frameworks/ai-sdk"
PATH=$frameworks/ai-sdk/bin:$PATH npm install --prefix "$frameworks/ai-sdk" --silent --ignore-scripts --no-audit --no-fund >&2

echo "$frameworks"
