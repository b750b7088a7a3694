# A tag such as v2.0.0 makes a draft release: six binaries, the npm tarball, install.sh and their checksums.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  binary:
    strategy:
      fail-fast: false
      matrix:
        # Each is built on its own kind of machine, so that it can be run there.
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: macos-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: macos-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: windows-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { platform: windows-arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - name: Install musl, for a static binary
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"
      - name: Link the C runtime in, so that no DLL must be installed
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >>"$GITHUB_ENV"
      - name: Build
        run: |
          rustup target add "$TARGET"
          npm run build:binary -- --target "$TARGET"
      - name: Check that it runs, and has the tag's version
        run: |
          test "$(dist/axe version)" = "axe version ${GITHUB_REF_NAME#v}"
          dist/axe agents init smoke --agents-dir "$RUNNER_TEMP"
          dist/axe run smoke --agents-dir "$RUNNER_TEMP" --prompt hello --dry-run
      - name: Archive
        working-directory: dist
        run: |
          cp ../LICENSE .
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "axe-$PLATFORM.zip" axe.exe LICENSE THIRD-PARTY-NOTICES.txt
          else
            tar -czf "axe-$PLATFORM.tar.gz" axe LICENSE THIRD-PARTY-NOTICES.txt
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/axe-${{ matrix.platform }}.*
          if-no-files-found: error

  publish:
    needs: [ci, binary]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/download-artifact@v5
        with:
          path: release
          merge-multiple: true
      - name: Add the npm tarball, the install script and the checksums
        run: |
          npm pack --pack-destination release
          url="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          sed "s|^RELEASE_URL=$|RELEASE_URL=$url|" install.sh >release/install.sh
          cd release
          sha256sum -- * >../SHA256SUMS
          mv ../SHA256SUMS .
      - name: Make the draft
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" release/* --draft --verify-tag --generate-notes
