name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    # The linters' findings and the software renderers differ from release to release; these are the ones we test.
    container:
      image: debian:12
      # For the tests that trace a game, or start one in a user namespace.
      options: --init --cap-add SYS_PTRACE --security-opt seccomp=unconfined --security-opt apparmor=unconfined --shm-size 1g
    strategy:
      fail-fast: false
      matrix:
        script: [test, check-compat, check-x86, check-windows, check-arm, check-packages]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          # check-compat builds the last release from the history.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/cache@v4
        with:
          path: ~/.cache/crashcam
          key: ${{ matrix.script }}-${{ hashFiles('scripts/lib/*', 'scripts/package', 'scripts/check-compat') }}
      - run: scripts/${{ matrix.script }}

  windows:
    runs-on: windows-2022
    timeout-minutes: 90
    env:
      VCPKG_DEFAULT_BINARY_CACHE: ${{ github.workspace }}/build/vcpkg-cache
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: build/vcpkg-cache
          key: vcpkg-${{ hashFiles('vcpkg.json') }}
      - name: Build with MSVC
        shell: bash
        run: |
          mkdir -p build/vcpkg-cache
          cmake -S . -B build/test -DCRASHCAM_TESTS=ON --toolchain "$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake"
          cmake --build build/test --config RelWithDebInfo --parallel
      - run: ctest --test-dir build/test --build-config RelWithDebInfo --output-on-failure --no-tests=error
      - run: choco install --no-progress ffmpeg
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - name: Crash a game and decode its clip
        shell: bash
        run: python -m pip install numpy pytest && python -m pytest tests/native

  macos:
    runs-on: macos-14
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: brew install cjson ffmpeg ninja pkgconf
      - run: cmake -S . -B build/test -G Ninja -DCRASHCAM_TESTS=ON && cmake --build build/test
      - run: ctest --test-dir build/test --output-on-failure --no-tests=error
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - name: Crash a game and decode its clip
        run: python -m pip install numpy pytest && python -m pytest tests/native
