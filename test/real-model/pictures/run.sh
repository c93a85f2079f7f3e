#!/bin/sh
# Gates a real model on questions about pictures. Needs Python 3.11 or later.
# The first run installs PyTorch and downloads the model. Set VISION_PYTHON to a Python that has requirements.txt already.
set -eu

here=test/real-model/pictures
if [ -z "${VISION_PYTHON:-}" ]; then
  folder=${XDG_CACHE_HOME:-$HOME/.cache}/agent-gate/vision
  [ -x "$folder/bin/pip" ] || python3 -m venv "$folder"
  "$folder/bin/pip" install --quiet --disable-pip-version-check --requirement "$here/requirements.txt"
  export VISION_PYTHON="$folder/bin/python"
fi

exec node_modules/.bin/vitest run --config "$here/vitest.config.ts" "$@"
