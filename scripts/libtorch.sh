#!/usr/bin/env bash
# Prints the folder of a libtorch (with include/ and lib/): the one that LIBTORCH names, else one
# that is already installed, else one fetched into the cache. With an NVIDIA GPU, a CUDA build comes first.
# usage: libtorch.sh CACHE
set -euo pipefail
cache=$1
oldest=2.11
current=2.14
needed=libtorch_cpu.so

fail() { echo "$*" >&2; exit 1; }

usable() {
  local version
  [ -f "$1/lib/$needed" ] && [ -f "$1/include/torch/csrc/api/include/torch/torch.h" ] || return 1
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

# The default index's wheel is the CUDA build. It runs on a processor too.
install_wheel() { python3 -m pip install --quiet --target "$1" "${@:2}" "torch==$current.*"; }

fetch_for_cpu() {
  local build='cpu*'
  [ "$(uname -m)" != x86_64 ] || build='cpu_mkl*'
  "$(dirname "$0")/conda-create.sh" "$1" "libtorch=$current.*=$build" ||
    install_wheel "$1" --no-deps --retries 0 --index-url "${TORCH_CPU_INDEX:-https://download.pytorch.org/whl/cpu}" ||
    install_wheel "$1"
}

# usage: find_or_fetch FOLDER FETCHER
find_or_fetch() {
  local folder
  for folder in "${CONDA_PREFIX:-}" "$(pytorch_folder)" /usr/local/libtorch /opt/libtorch; do
    answer_if_usable "$folder"
  done
  if [ ! -f "$1/complete" ]; then
    echo "Fetching libtorch $current into $1" >&2
    rm -rf "$1"
    mkdir -p "$cache"
    "$2" "$1" >&2 || return 0
    touch "$1/complete"
  fi
  answer_if_usable "$1"
  answer_if_usable "$1/torch"
}

if [ -n "${LIBTORCH:-}" ]; then
  answer_if_usable "$LIBTORCH"
  fail "LIBTORCH=$LIBTORCH is not a libtorch $oldest or later. Name the folder that holds its include/, lib/ and share/, or unset LIBTORCH."
fi

if [ "${CUDA_VISIBLE_DEVICES-all}" != "" ] && nvidia-smi --list-gpus >/dev/null 2>&1; then
  needed=libtorch_cuda.so find_or_fetch "$cache/libtorch-$current-cuda" install_wheel
  echo "No CUDA build of libtorch could be had (fetching it needs pip), so training will use the processor." >&2
fi
find_or_fetch "$cache/libtorch-$current" fetch_for_cpu
fail "Training needs libtorch, and $cache/libtorch-$current holds none. Install micromamba, conda or pip so that it can be fetched, or set LIBTORCH to its folder."
