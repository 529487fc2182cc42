#!/usr/bin/env bash
# Builds a release archive for this platform: the program, the browser page, shell completions, man
# pages and docs. It needs what scripts/web.sh needs.
# Usage: scripts/release.sh [OUTPUT_FOLDER]. Prints the archive's path.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${CARGO_TARGET_DIR:-target}
output=${1:-$target/dist}
cargo build --release --locked
page=$(scripts/web.sh)
program=$target/release/loreport
[[ ! -f $program.exe ]] || program+=.exe

version=$("$program" --version | cut -d' ' -f2)
name=loreport-$version-$(rustc -vV | sed -n 's/^host: //p')
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

mkdir -p "$stage/$name"/{completions,man} "$output"
cp -R "$program" "$page" README.md CHANGELOG.md LICENSE docs fixtures "$stage/$name"
"$program" manual "$stage/$name/man"
for pair in bash:loreport.bash zsh:_loreport fish:loreport.fish powershell:_loreport.ps1; do
  "$program" completions "${pair%:*}" -o "$stage/$name/completions/${pair#*:}"
done
tar -czf "$output/$name.tar.gz" -C "$stage" "$name"
echo "$output/$name.tar.gz"
