#!/usr/bin/env bash
# Prints the licences of Go and of every module that the given programs link.
# go-licenses follows the imports, and fails on a licence that it does not know or that forbids this.
# usage: licences.sh GO_LICENSES 'OS/ARCH PACKAGE...'...
set -euo pipefail
go_licenses=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
goroot=$(go env GOROOT)

mkdir -p "$work/all/Go"
cp "$goroot/LICENSE" "$goroot/PATENTS" "$work/all/Go"
for programs; do
  read -r platform packages <<<"$programs"
  tags=
  [ "$platform" != js/wasm ] || tags=engine,mecab
  # shellcheck disable=SC2086 # a list of packages
  if ! GOROOT=$goroot GOOS=${platform%/*} GOARCH=${platform#*/} CGO_ENABLED=1 GOFLAGS="$(go env GOFLAGS) -tags=$tags" \
    "$go_licenses" save --ignore shiwake --force --save_path "$work/some" $packages 2>"$work/log"; then
    cat "$work/log" >&2
    exit 1
  fi
  [ ! -d "$work/some" ] || cp -R --no-preserve=mode --remove-destination "$work/some/." "$work/all"
done
# gonum keeps the licences of the code that it took in apart from its own.
if [ -d "$work/all/gonum.org" ]; then
  cp -R --no-preserve=mode "$(go list -f '{{.Module.Dir}}' gonum.org/v1/gonum/mat)/THIRD_PARTY_LICENSES" "$work/all/gonum.org"
fi

printf '\nThis software includes the following. "Go" is its runtime and standard library, and wasm_exec.js.\n'
cd "$work/all"
find . -type f | LC_ALL=C sort | while read -r file; do
  printf '\n\n======== %s ========\n\n' "${file#./}"
  cat "$file"
done
