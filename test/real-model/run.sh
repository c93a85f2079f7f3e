#!/bin/sh
# Runs the gate against a real model. Needs llama.cpp's llama-server on the PATH, and Python 3.11 or later.
# The first run downloads the model and converts it. Set MODEL_FILE to serve a GGUF file of your own instead.
set -eu

here=test/real-model
command -v llama-server >/dev/null || {
  echo 'llama-server is not on the PATH. Install llama.cpp, which Homebrew and conda-forge both have.' >&2
  exit 1
}

if [ -z "${MODEL_FILE:-}" ]; then
  cache=${XDG_CACHE_HOME:-$HOME/.cache}/agent-gate/model
  export MODEL_FILE="$cache/SmolLM2-360M-Instruct-Q8_0.gguf"
  if [ ! -f "$MODEL_FILE" ]; then
    python3 -m venv "$cache/python"
    "$cache/python/bin/pip" install --quiet --requirement "$here/requirements.txt"
    HF_HUB_DISABLE_TELEMETRY=1 "$cache/python/bin/python" "$here/convert.py" HuggingFaceTB/SmolLM2-360M-Instruct "$MODEL_FILE.part"
    mv "$MODEL_FILE.part" "$MODEL_FILE"
  fi
fi

exec node_modules/.bin/vitest run --config "$here/vitest.config.ts" "$@"
