#!/usr/bin/env bash
# Builds the browser page as target/web/loreport.html, and prints that path.
# Usage: scripts/web.sh [--dev]. With --dev the engine builds faster, and is slow and large.
# Needs Node.js 20.19 or later, and `rustup target add wasm32-unknown-unknown`.
set -euo pipefail
cd "$(dirname "$0")/.."

profile=web folder=web
[[ ${1:-} != --dev ]] || profile=dev folder=debug

# WASM_RUST may name the folder of another Rust installation, if that is the one with the target.
PATH=${WASM_RUST:+$WASM_RUST/bin:}$PATH \
  cargo build --locked --package loreport-web --target wasm32-unknown-unknown \
  --profile "$profile" --target-dir target/web/build
cargo run --quiet --locked --manifest-path crates/web/bindgen/Cargo.toml \
  --target-dir target/web/bindgen -- \
  "target/web/build/wasm32-unknown-unknown/$folder/loreport_web.wasm" target/web/bindings
# The tests load the bindings in Node.js, which must be told what kind of script they are.
echo '{ "type": "module" }' >target/web/bindings/package.json

(
  cd crates/web/page
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
  npm run --silent build
) >&2
echo target/web/loreport.html
