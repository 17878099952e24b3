#!/usr/bin/env bash
# Installs an archive's folder under $DESTDIR$PREFIX.
# usage: install.sh FOLDER
set -euo pipefail
umask 022
# Neither make nor every shell expands the tilde in PREFIX=~/.local.
root=${DESTDIR:-}${PREFIX/#\~/"$HOME"}
programs=$root/lib/shiwake
manual=$root/share/doc/shiwake

mkdir -p "$root/bin" "$programs" "$manual"
install "$1/trainer" "$1/trainer-torch" "$programs"
ln -sfT ../lib/shiwake/trainer "$root/bin/trainer"
find "$1" -mindepth 1 -maxdepth 1 -not -name 'trainer*' -exec cp -R --no-preserve=mode -t "$manual" {} +
echo "Installed $root/bin/trainer"
