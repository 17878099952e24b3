#!/usr/bin/env bash
# Prints the path of a Chromium: the one that CHROMIUM names, else one on PATH, else one that it
# installs, from Debian's packages as root and by Playwright's download otherwise.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() { echo "$*" >&2; exit 1; }

answer_if_usable() {
  local path
  if path=$(command -v "$1") && "$path" --version >/dev/null 2>&1; then
    echo "$path"
    exit 0
  fi
}

if [ -n "${CHROMIUM:-}" ]; then
  answer_if_usable "$CHROMIUM"
  fail "CHROMIUM=$CHROMIUM does not start. Name a Chromium or Chrome program, or unset CHROMIUM."
fi

for name in chromium chromium-browser google-chrome google-chrome-stable; do
  answer_if_usable "$name"
done

downloaded=$(node -p 'require("playwright-core").chromium.executablePath()' 2>/dev/null || true)
answer_if_usable "$downloaded"

echo "Installing Chromium for the browser tests." >&2
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  # Without a Japanese font the page's text is drawn as boxes.
  { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-noto-cjk; } >&2 || true
  answer_if_usable chromium
fi
if node_modules/.bin/playwright-core install --no-shell chromium >&2; then
  answer_if_usable "$downloaded"
fi
fail "No Chromium was found or could be installed. Install one (Debian: sudo apt-get install chromium), or set CHROMIUM to its path."
