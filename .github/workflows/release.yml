# For a tag vVERSION: builds every package, tries each binary on its own system, then publishes.
# Started by hand on a branch, it stops before publishing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions: {}

concurrency:
  group: release

defaults:
  run:
    shell: bash

jobs:
  build:
    name: Build
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: cargo xtask dist
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: dist
          path: dist

  try:
    name: Try it on ${{ matrix.runner }}
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          name: dist
          path: dist
      - uses: ./ # zizmor: ignore[self-repository] actionlint knows no other way to write it
        with:
          args: examples/skills
          archives: dist
      - name: Pin a skill from git, restore it and verify it
        run: |
          mkdir "$RUNNER_TEMP/project" && cd "$RUNNER_TEMP/project"
          git init --quiet source
          skillpin new source/notes
          git -C source add --all
          git -C source -c user.name=test -c user.email=test@localhost commit --quiet --message notes
          skillpin add "$(node --print 'url.pathToFileURL("source").href')" --host codex
          rm -r .agents
          skillpin install
          skillpin verify

  publish:
    name: Publish
    needs: try
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write # to create the release
      id-token: write # for trusted publishing, so that no token is stored
    steps:
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          name: dist
          path: dist
      - uses: actions/setup-node@6044e13b5dc448c55e2357c09f80417699197238 # v6.2.0
        with:
          node-version: 24
          package-manager-cache: false
      - name: GitHub
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
      - name: npm, with the binaries before the package that depends on them
        run: |
          for package in ./dist/skillpin-cli-*.tgz "./dist/skillpin-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish "$package" --access public --provenance=false
          done
      - name: PyPI
        run: pipx run uv==0.14.0 publish --trusted-publishing always dist/*.whl
