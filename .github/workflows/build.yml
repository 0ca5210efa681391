name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    name: Test on Linux
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - uses: ./.github/actions/linux-tools
      - run: npm run build
      - name: Download Electron, for the window's tests
        run: node node_modules/electron/install.js
      - run: xvfb-run --auto-servernum npm test
      - run: xvfb-run --auto-servernum npm run test:long

  install:
    name: Install with npm on Node ${{ matrix.node }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v5
        with:
          # npm cannot install from a shallow clone.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - uses: ./.github/actions/linux-tools
      - run: npm run test:real -- install.test

  package:
    name: Package for ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: linux
            runner: ubuntu-24.04
            app: /opt/Croft/croft-desktop
            screen: xvfb-run --auto-servernum
          - system: macos
            runner: macos-15
            app: dist/mac-arm64/Croft.app/Contents/MacOS/Croft
          - system: windows
            runner: windows-2025
            app: dist/win-unpacked/Croft.exe
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - if: runner.os == 'Linux'
        uses: ./.github/actions/linux-tools
      - name: Package
        run: npm run package -- "--config.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Install the .deb
        if: runner.os == 'Linux'
        run: sudo apt-get install --yes ./dist/croft-*.deb
      - name: Launch the packaged app
        run: ${{ matrix.screen }} npm run test:real -- packaged-app
        env:
          CROFT_PACKAGED: ${{ matrix.app }}
      - name: Report the sizes
        run: du -sm dist/croft-* | awk '{ print "-", $2, $1, "MiB" }' >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: croft-${{ matrix.system }}
          path: |
            dist/croft-*
            !dist/*.blockmap
          if-no-files-found: error
          compression-level: 0
