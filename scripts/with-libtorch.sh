#!/usr/bin/env bash
# Runs a Go command with the settings that build unmodified gotch against a current libtorch.
# usage: with-libtorch.sh CACHE COMMAND...
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cache=$(realpath -ms "$1")
shift

compiler=${CXX:-$(type -P c++ g++ clang++ | head -n 1; true)}
if ! command -v "${compiler%% *}" >/dev/null; then
  echo "Training needs a C++20 compiler. Install g++ (Debian, Ubuntu: apt-get install g++)." >&2
  exit 1
fi
libtorch=$(CGO_ENABLED=0 go run shiwake/trainer/libtorch/locate "$cache")

# The folder's name changes with its inputs, because Go's build cache sees paths and not headers.
glue=$cache/gotch-$(cat "$0" "$here/gotch_compat.h" "$libtorch/share/cmake/Torch/TorchConfigVersion.cmake" <(echo "$libtorch $compiler") | cksum | cut -d' ' -f1)
if [ ! -x "$glue/c++" ]; then
  mkdir -p "$glue"
  cp "$here/gotch_compat.h" "$glue/"
  # gotch links ten CUDA libraries by name, and empty archives stand in for them. So one helper runs
  # with and without CUDA: libtorch.so loads whatever its own build needs.
  for name in cuda cudart cublas cudnn caffe2_nvrtc nvrtc-builtins nvrtc nvToolsExt c10_cuda torch_cuda; do
    ar rc "$glue/lib$name.a"
  done
  # gotch's own flags come last, so only a wrapper can override them. Its C++ merely forwards calls.
  printf '#!/bin/sh\nexec %s "$@" -std=c++20 -O0 -g0 -w\n' "$compiler" >"$glue/c++"
  chmod +x "$glue/c++"
fi

export CGO_ENABLED=1 CXX="'$glue/c++'"
export CGO_CXXFLAGS="'-I$libtorch/include' '-I$libtorch/include/torch/csrc/api/include' -include '$glue/gotch_compat.h'"
# Without --no-as-needed the linker drops libtorch.so. With -z now, a libtorch that lacks a symbol fails at the start.
export CGO_LDFLAGS="'-L$glue' '-L$libtorch/lib' -Wl,--no-as-needed -Wl,--allow-shlib-undefined -Wl,-z,now"
# Tests and `go run` keep libtorch's path. A build with -ldflags of its own, as the helper's is, does not.
GOFLAGS="$(go env GOFLAGS) '-ldflags=-r \"$libtorch/lib\"'"
export GOFLAGS LIBTORCH=$libtorch
exec "$@"
