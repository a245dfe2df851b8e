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
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: darwin-arm64, runner: macos-15 }
          - { target: darwin-x64, runner: macos-15-intel }
          - { target: windows-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - name: The tag names the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: ./compile.sh --release ${{ matrix.target }}
      - run: scripts/release/smoke.sh release
      - run: scripts/release/smoke.sh release --cli-only
      - name: install.ps1 works in Windows PowerShell 5.1
        if: runner.os == 'Windows'
        shell: powershell
        run: |
          .\release\install.ps1 release --cli claude-code
          if ($LASTEXITCODE -ne 0) { exit 1 }
          & "$env:USERPROFILE\.tidemark\bin\tidemark.exe" test-hooks
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: release/tidemark-*
          compression-level: 0
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: release
          merge-multiple: true
      - run: sha256sum tidemark-* > SHA256SUMS
        working-directory: release
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes release/* install.sh install.ps1
        env:
          GH_TOKEN: ${{ github.token }}
