#!/usr/bin/env bash
# Builds a release archive: the program, the browser page, shell completions, man pages and docs.
# Usage: scripts/release.sh [--windows] [OUTPUT_FOLDER]. Prints the archive's path.
# It needs what scripts/web.sh needs, and with --windows what scripts/windows-cargo.sh needs.
# PROFILE=dev packs an unoptimised program, which is quicker to build.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${CARGO_TARGET_DIR:-target}
profile=${PROFILE:-release}
if [[ ${1:-} == --windows ]]; then
  shift
  system=x86_64-pc-windows-gnu
  scripts/windows-cargo.sh build --profile "$profile" --locked
  program=$target/$system/${profile/#dev/debug}/loreport
  # That program cannot run here, so one for this system writes the completions.
  run() { cargo run --quiet --locked -- "$@"; }
else
  system=$(rustc -vV | sed -n 's/^host: //p')
  cargo build --profile "$profile" --locked
  program=$target/${profile/#dev/debug}/loreport
  run() { "$program" "$@"; }
fi
[[ $system != *windows* ]] || program+=.exe
page=$(scripts/web.sh)

name=loreport-$(run --version | cut -d' ' -f2)-$system
output=${1:-$target/dist}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

mkdir -p "$stage/$name"/{completions,man} "$output"
cp -R "$program" "$page" README.md CHANGELOG.md LICENSE docs fixtures "$stage/$name"
run manual "$stage/$name/man"
for pair in bash:loreport.bash zsh:_loreport fish:loreport.fish powershell:_loreport.ps1; do
  run completions "${pair%:*}" -o "$stage/$name/completions/${pair#*:}"
done

if [[ $system == *windows* ]]; then
  archive=$output/$name.zip
  python3 -m zipfile --create "$archive" "$stage/$name"
else
  archive=$output/$name.tar.gz
  tar -czf "$archive" -C "$stage" "$name"
fi
echo "$archive"
