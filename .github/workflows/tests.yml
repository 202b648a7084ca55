name: Tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # The tests, the linters, the manual and the sanitizers.
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # .ci/run installs Debian's packages. Ubuntu has Chromium only as a snap.
    container: python:3.13-bookworm
    env:
      STREAMHTML_DATA: /tmp/data
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: make test-data
      - run: .ci/run

  quick:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.10" }
          - { os: ubuntu-24.04-arm, python: "3.14" }
          - { os: macos-latest, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: make test-quick

  # lxml's wheels for Windows have another libxml2, so most tests would have nothing to compare with.
  windows:
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install .
      - run: python tools/smoke_test.py
