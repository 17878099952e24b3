#!/usr/bin/env bash
# Prints the path of QEMU's user-mode emulator for an architecture, installing it if need be.
# usage: qemu.sh ARCHITECTURE CACHE
set -euo pipefail
name=qemu-$1
package=qemu-execve-$1 # the name in conda-forge, of the program too
prefix=$2/$name

answer_if_present() {
  if { type -P "$name" "$name-static" "$prefix/bin/$package" || true; } | grep -m 1 .; then
    exit 0
  fi
}

answer_if_present
echo "Installing $name to test the kernels of other processors." >&2
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends qemu-user; } >&2 || true
  answer_if_present
fi
"$(dirname "$0")/../../scripts/conda-create.sh" "$prefix" "$package" || true
answer_if_present
echo "$name is missing. Install it (Debian, Ubuntu: sudo apt-get install qemu-user)." >&2
exit 1
