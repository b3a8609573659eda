# A tag such as v0.1.0 leaves a draft release with the files of `make dist`, for every platform.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: 1.96.0

jobs:
  command:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Check that the tag names the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: npm ci --ignore-scripts
      - run: node --import tsx packaging/main.ts command
      - if: runner.os == 'Linux'
        run: node --import tsx packaging/main.ts image
      - name: Plan an example with the archive's command
        run: |
          mkdir unpacked && tar -xzf dist/*.tar.gz -C unpacked --strip-components=1
          unpacked/podplan plan -f examples/manifests/lose-primary
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  release:
    needs: command
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --component clippy,rustfmt --target wasm32-unknown-unknown
      - name: Put conda on PATH, with which make installs its tools
        run: echo "$CONDA/condabin" >>"$GITHUB_PATH"
      - run: make package page tools-helm
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: node --import tsx packaging/main.ts portable listing
        env:
          DOWNLOAD_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
