# What the manual's commands mean under samples.test.js. ROOT is the checkout, and OWN a scratch folder.
set -eEuo pipefail
trap 'echo "failed: $BASH_COMMAND"' ERR
trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT

export WRANGLER_SEND_METRICS=false WRANGLER_SEND_ERROR_REPORTS=false WRANGLER_HIDE_BANNER=true CLOUDFLARE_CF_FETCH_ENABLED=false
export XDG_CONFIG_HOME=$OWN/config
unset MAKEFLAGS SHIWAKE_API_KEY

not_run() { echo "not run, since $1: ${*:2}" >>"$OWN/not-run"; }

# A server goes to the background, on a free port of loopback.
start_server() {
  : >"$OWN/server"
  "$@" >>"$OWN/server" 2>&1 &
  until port=$(grep -oPm1 'http://127\.0\.0\.1:\K\d+' "$OWN/server"); do
    kill -0 $! || { cat "$OWN/server"; return 1; }
    sleep 0.05
  done
}

# Whatever host it names, a request goes to the latest server.
curl() { command curl --connect-to "::127.0.0.1:${port:?start a server first}" --noproxy '*' --fail-with-body --no-progress-meter "$@"; }

check_trainer() { "$ROOT/bin/trainer" "$@" --help >/dev/null; }

trainer() {
  case ${1-} in
  serve) start_server "$ROOT/bin/trainer" "$@" --addr 127.0.0.1:0 ;;
  train)
    [[ " $* " != *" --encoder "* ]] || not_run "it would download an encoder (a tiny one stands in)" trainer "$@"
    "$ROOT/bin/trainer" "$@" --encoder "$ROOT/trainer/testdata/encoders/bert" --epochs 1 --device cpu
    ;;
  *) "$ROOT/bin/trainer" "$@" ;;
  esac
}

bin/trainer() { trainer "$@"; }

check_make() { command make -C "$ROOT" --dry-run "$@" >/dev/null; }

make() {
  not_run "it is slow or includes this test (checked with --dry-run)" make "$@"
  check_make "$@"
}

# For the commands that developers run in the checkout: the files that they name must exist.
check_paths() {
  not_run "it is a benchmark, a generator or another test (its paths exist)" "$@"
  for word; do
    [[ ! $word =~ ^(\./)?(bench|frontend|release|scripts|shared|trainer|wasm|weights)/ ]] || test -e "$ROOT/${word%...}"
  done
}

go() { check_paths go "$@"; }
pip() { check_paths pip "$@"; }
python() { check_paths python "$@"; }

npm() {
  test "$1" = install
  if [[ $# == 1 ]]; then
    not_run "it needs the registry (the checkout's wrangler, of the same version, stands in)" npm "$@"
    grep -qF "$(grep -o '"wrangler": "[^"]*"' "$ROOT/package.json")" package.json
  else
    # The package is the one just built, wherever the page has it lie.
    command npm install --prefix . --offline --no-audit --no-fund --install-links "$ROOT/dist/js"
  fi
}

npx() {
  test "$1" = wrangler
  local wrangler=$ROOT/node_modules/.bin/wrangler
  case $2 in
  dev) start_server "$wrangler" "${@:2}" --ip 127.0.0.1 --port 0 --inspector-port 0 ;;
  deploy)
    not_run "it needs a Cloudflare account (checked with --dry-run)" npx "$@"
    "$wrangler" "${@:2}" --dry-run
    ;;
  *)
    not_run "it needs a Cloudflare account (wrangler has the command)" npx "$@"
    "$wrangler" "${@:2}" --help | grep "^wrangler $2"
    ;;
  esac
}
