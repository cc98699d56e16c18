name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old glibc, so that the results run on old systems.
          - name: linux-x86_64
            runner: ubuntu-24.04
            container: quay.io/pypa/manylinux_2_28_x86_64
          - name: linux-aarch64
            runner: ubuntu-24.04-arm
            container: quay.io/pypa/manylinux_2_28_aarch64
          - name: macos-aarch64
            runner: macos-15
          - name: macos-x86_64
            runner: macos-15-intel
          # Linked statically, so that nobody has to install the Visual C++ runtime.
          - name: windows-x86_64
            runner: windows-2025
            rustflags: -C target-feature=+crt-static
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      RUSTFLAGS: ${{ matrix.rustflags }}
      NAME: awale-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@1.95.0
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: ${{ matrix.container }}
        run: echo /opt/python/cp312-cp312/bin >>"$GITHUB_PATH"

      - name: Build the commands
        run: |
          cargo install --locked --path . --root "$NAME" --no-track
          cp README.md LICENSE-* "$NAME"
          "$NAME/bin/awale" train smoke
          "$NAME/bin/awale-eval" runs/smoke random --games 2
      - name: Build the wheel
        run: |
          python -m pip install maturin
          maturin build --release --locked --out dist
      - name: Try the wheel without Rust
        run: python experiments/first_agent.py dist/*.whl
      - name: Test the Python package
        run: |
          python -m pip install dist/*.whl gymnasium pettingzoo pytest
          python -m pytest crates/awale-py/tests/test_{gymnasium,pettingzoo,training,vec_env}.py

      - if: runner.os == 'Windows'
        run: 7z a "dist/$NAME.zip" "$NAME"
      - if: runner.os != 'Windows'
        run: tar -czf "dist/$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum awale* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
