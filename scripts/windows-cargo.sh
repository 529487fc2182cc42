#!/usr/bin/env bash
# Runs a cargo command for Windows on Linux. Usage: scripts/windows-cargo.sh COMMAND [ARGUMENT...]
# Needs gcc-mingw-w64-x86-64, and `rustup target add x86_64-pc-windows-gnu`.
set -euo pipefail

flags=(--target x86_64-pc-windows-gnu)
# Or else WINDOWS_RUST may name a Rust installation with rust-src, from which `std` is built.
if [[ ${WINDOWS_RUST:-} ]]; then
  export PATH=$WINDOWS_RUST/bin:$PATH RUSTC_BOOTSTRAP=1
  flags+=("-Zbuild-std=std,panic_unwind")
fi
exec cargo "$1" "${flags[@]}" "${@:2}"
