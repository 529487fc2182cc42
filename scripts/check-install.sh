#!/usr/bin/env bash
# Installs the last commit in each supported way, and runs the main job outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# All four ways use one build folder and the quickest profile, so the dependencies are compiled once.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$checkout/target}

cp -R fixtures/chummer/v1 fixtures/chummer/v2 "$scratch"

runs_the_main_job() {
  local status=0
  (cd "$scratch" && "$1" diff v1/mentors.xml v2/mentors.xml -o report.txt) || status=$?
  [[ $status == 1 ]]
  grep -q 'added mentor "Kingfisher"' "$scratch/report.txt"
  rm "$scratch/report.txt"
  echo "works: ${1#"$scratch"/}"
}

cargo install --quiet --locked --debug --path . --root "$scratch/from-path"
runs_the_main_job "$scratch/from-path/bin/loreport"

tar -xzf "$(PROFILE=dev scripts/release.sh "$scratch")" -C "$scratch"
archive=$(echo "$scratch"/loreport-*/)
test -s "${archive}loreport.html"
test -s "${archive}man/loreport.1"
test -s "${archive}completions/loreport.bash"
runs_the_main_job "${archive}loreport"

cargo install --quiet --locked --debug --git "file://$checkout" loreport-cli --root "$scratch/from-git"
runs_the_main_job "$scratch/from-git/bin/loreport"

# Packages go through a registry in the build folder, whose entries cargo caches by version. A new
# folder keeps an earlier build of the same version out, and the link lets the dependencies in.
mkdir "$scratch/package"
ln -s "$(realpath "$CARGO_TARGET_DIR/debug")" "$scratch/package/debug"
CARGO_TARGET_DIR=$scratch/package CARGO_PROFILE_DEV_DEBUG=false \
  cargo package --quiet --workspace --exclude loreport-web --exclude loreport-python --locked
runs_the_main_job "$scratch/package/debug/loreport"
