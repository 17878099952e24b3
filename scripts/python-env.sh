#!/usr/bin/env bash
# Makes a Python environment that holds the given packages.
# usage: python-env.sh FOLDER PIP_ARGUMENT...
set -euo pipefail
folder=$1
shift

if ! "$folder/bin/python" -m pip --version >/dev/null 2>&1 && ! python3 -m venv --clear "$folder" >/dev/null 2>&1; then
  conda=$(type -P micromamba mamba conda | head -n 1; true)
  if [ -z "$conda" ]; then
    echo "This step needs Python. Install python3-venv, micromamba or conda." >&2
    exit 1
  fi
  rm -rf "$folder"
  "$conda" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge python=3.12 pip
fi
"$folder/bin/python" -m pip install --quiet "$@"
