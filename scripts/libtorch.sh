#!/usr/bin/env bash
# Prints the folder of a libtorch (with include/ and lib/): the one that LIBTORCH names, else one
# that is already installed, else a CPU build fetched into the cache.
# usage: libtorch.sh CACHE
set -euo pipefail
cache=$1
oldest=2.11
current=2.14

fail() { echo "$*" >&2; exit 1; }

usable() {
  local version
  [ -f "$1/lib/libtorch_cpu.so" ] && [ -f "$1/include/torch/csrc/api/include/torch/torch.h" ] || return 1
  version=$(sed -n 's/^set(PACKAGE_VERSION "\([0-9.]*\).*/\1/p' "$1/share/cmake/Torch/TorchConfigVersion.cmake" 2>/dev/null)
  printf '%s\n' "$oldest" "$version" | sort -CV
}

answer_if_usable() {
  if [ -n "$1" ] && usable "$1"; then
    (cd "$1" && pwd)
    exit 0
  fi
}

pytorch_folder() {
  python3 -c 'import importlib.util as u; print(u.find_spec("torch").submodule_search_locations[0])' 2>/dev/null || true
}

fetch_with_pip() {
  local install=(python3 -m pip install --quiet --target "$1" "torch==$current.*")
  # Only PyTorch's own index has the CPU wheel. The default index's wheel is larger, and runs on a CPU too.
  "${install[@]}" --no-deps --retries 0 --index-url "${TORCH_CPU_INDEX:-https://download.pytorch.org/whl/cpu}" || "${install[@]}"
}

if [ -n "${LIBTORCH:-}" ]; then
  answer_if_usable "$LIBTORCH"
  fail "LIBTORCH=$LIBTORCH is not a libtorch $oldest or later. Name the folder that holds its include/, lib/ and share/, or unset LIBTORCH."
fi

fetched=$cache/libtorch-$current
answer_if_usable "${CONDA_PREFIX:-}"
answer_if_usable "$(pytorch_folder)"
answer_if_usable /usr/local/libtorch
answer_if_usable /opt/libtorch

if [ ! -f "$fetched/complete" ]; then
  echo "Fetching libtorch $current into $fetched" >&2
  rm -rf "$fetched"
  mkdir -p "$cache"
  if conda=$(type -P micromamba mamba conda | head -n 1; true) && [ -n "$conda" ]; then
    [ "$(uname -m)" = x86_64 ] && build='cpu_mkl*' || build='cpu*'
    "$conda" create --yes --quiet --prefix "$fetched" --override-channels --channel conda-forge "libtorch=$current.*=$build" >&2
  elif python3 -m pip --version >/dev/null 2>&1; then
    fetch_with_pip "$fetched" >&2
  else
    fail "Training needs libtorch. Install micromamba, conda or pip so that it can be fetched, or set LIBTORCH to its folder."
  fi
  touch "$fetched/complete"
fi
answer_if_usable "$fetched"
answer_if_usable "$fetched/torch"
fail "$fetched holds no usable libtorch. Delete it and run make again, or set LIBTORCH."
