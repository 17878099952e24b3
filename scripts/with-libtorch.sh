#!/usr/bin/env bash
# Runs a Go command with the settings that build unmodified gotch against a current libtorch.
# usage: with-libtorch.sh CACHE COMMAND...
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cache=$1
shift

compiler=${CXX:-$(type -P c++ g++ clang++ | head -n 1; true)}
if ! command -v "${compiler%% *}" >/dev/null; then
  echo "Training needs a C++20 compiler. Install g++ (Debian, Ubuntu: apt-get install g++)." >&2
  exit 1
fi
libtorch=$("$here/libtorch.sh" "$cache")

# The folder's name changes with its inputs, because Go's build cache sees paths and not headers.
glue=$cache/gotch-$(cat "$0" "$here/gotch_compat.h" "$libtorch/share/cmake/Torch/TorchConfigVersion.cmake" <(echo "$libtorch $compiler") | cksum | cut -d' ' -f1)
if [ ! -x "$glue/c++" ]; then
  mkdir -p "$glue/first" "$glue/last"
  cp "$here/gotch_compat.h" "$glue/"
  # gotch links ten CUDA libraries by name, and empty archives stand in for them. The real ones of
  # these eight would tie the helper to a GPU driver; libtorch loads what it needs by itself.
  for name in cuda cudart cublas cudnn caffe2_nvrtc nvrtc-builtins nvrtc nvToolsExt; do
    ar rc "$glue/first/lib$name.a"
  done
  # These two count only where libtorch is a CPU build.
  ar rc "$glue/last/libc10_cuda.a"
  ar rc "$glue/last/libtorch_cuda.a"
  # gotch's own flags come last, so only a wrapper can override them. Its C++ merely forwards calls.
  printf '#!/bin/sh\nexec %s "$@" -std=c++20 -O0 -g0 -w\n' "$compiler" >"$glue/c++"
  chmod +x "$glue/c++"
fi

export CGO_ENABLED=1 CXX="'$glue/c++'"
export CGO_CXXFLAGS="'-I$libtorch/include' '-I$libtorch/include/torch/csrc/api/include' -include '$glue/gotch_compat.h'"
# Without --no-as-needed the linker drops the CUDA libraries, which register themselves on loading.
export CGO_LDFLAGS="'-L$glue/first' '-L$libtorch/lib' '-L$glue/last' '-Wl,-rpath,$libtorch/lib' -Wl,--no-as-needed -Wl,--allow-shlib-undefined"
exec "$@"
