# Publishes the playground and embed.js. In the repository's settings, Pages must have "GitHub Actions" as its source.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      # With micromamba, `make` installs Rust's wasm target, Trunk and wasm-opt by itself.
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: |
            .tools
            ~/.cargo/registry
            target
          key: site-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'tools/setup.sh') }}
      - run: make site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
