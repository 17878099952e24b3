#!/usr/bin/env bash
# Makes a Python environment that holds the given packages.
# usage: python-env.sh FOLDER PIP_ARGUMENT...
set -euo pipefail
folder=$1
shift

if ! "$folder/bin/python" -m pip --version >/dev/null 2>&1 && ! python3 -m venv --clear "$folder" >/dev/null 2>&1; then
  if ! "$(dirname "$0")/conda-create.sh" "$folder" python=3.12 pip; then
    echo "This step needs Python. Install python3-venv, micromamba or conda." >&2
    exit 1
  fi
fi
"$folder/bin/python" -m pip install --quiet "$@"
