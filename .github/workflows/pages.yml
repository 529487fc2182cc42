name: Publish the page

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal -t wasm32-unknown-unknown && rustup default 1.95
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: scripts/web.sh
      - run: npm --prefix crates/web/page run lint
      - run: install -D -m 644 target/web/loreport.html site/index.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v4
