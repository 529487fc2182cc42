#!/usr/bin/env bash
# Builds the wheel into target/wheels, installs it in a new environment, and tests it there.
# Needs Python and maturin. Any arguments go to maturin, as in --release.
set -euo pipefail
cd "$(dirname "$0")/.."

rm -rf target/wheels target/wheel-test
maturin build --locked --manifest-path crates/python/Cargo.toml --out target/wheels "$@"
python3 -m venv target/wheel-test
target/wheel-test/bin/pip install --quiet --no-index target/wheels/*.whl
target/wheel-test/bin/python -m unittest discover --start-directory crates/python/tests
