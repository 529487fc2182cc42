name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # An old system, so that the program runs on the newer ones too.
          - { name: linux, os: ubuntu-22.04 }
          - { name: macos, os: macos-latest }
          # Built on Linux, as the program that is tried under Wine is.
          - { name: windows, os: ubuntu-latest, flags: --windows }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal -t wasm32-unknown-unknown && rustup default 1.95
      - if: matrix.name == 'windows'
        run: |
          rustup target add x86_64-pc-windows-gnu
          sudo apt-get update
          sudo apt-get install -y gcc-mingw-w64-x86-64
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: scripts/release.sh ${{ matrix.flags }} dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/*

  attach:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
      - run: gh release upload "$GITHUB_REF_NAME" dist/* --clobber
