#!/usr/bin/env bash
# Makes a fresh conda-forge environment. Fails quietly where there is no micromamba, mamba or conda.
# usage: conda-create.sh FOLDER PACKAGE...
set -eu
conda=$(type -P micromamba mamba conda | grep -m 1 .)
folder=$1
shift
rm -rf "$folder"
exec "$conda" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
