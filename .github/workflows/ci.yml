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
        script: [test, check-compat, check-x86, check-windows, check-arm, check-packages, check-godot]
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
      - if: matrix.script == 'check-windows'
        uses: actions/upload-artifact@v4
        with:
          name: cross-built
          retention-days: 1
          path: |
            build/windows/bin
            build/windows/tests/bin/*d3d1*.exe

  # The build that we ship, on Microsoft's shader compiler, Direct3D and DXGI. WARP is their software renderer.
  warp:
    needs: linux
    if: ${{ !cancelled() }}
    runs-on: windows-2022
    timeout-minutes: 20
    env:
      CRASHCAM_TEST_WARP: 1
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: cross-built
      - name: Compile the shaders and draw with them
        run: |
          cp bin/* tests/bin
          for test in conformance_d3d11 conformance_d3d12 d3d11_promises d3d12_promises; do
            "tests/bin/$test.exe"
          done
      - name: Hook a game and crash it
        run: |
          for api in d3d11 d3d12; do
            bin/crashcam.exe run --dir "$api" --capture hook -- "tests/bin/${api}_game.exe" --frames 40 || true
            ls "$api"/reports/*/clip.mp4
          done
      - run: bin/crashcam.exe selftest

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
          # Without a build type, vcpkg offers its debug libraries first.
          cmake -S . -B build/test -DCRASHCAM_TESTS=ON -DCMAKE_BUILD_TYPE=Release \
            --toolchain "$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake"
          cmake --build build/test --config RelWithDebInfo --parallel
      - name: Need no debug library, which players lack
        shell: bash
        run: |
          test -s build/test/bin/crashcam.exe
          if grep -il ucrtbased.dll build/test/bin/*.{exe,dll}; then exit 1; fi
          if grep '^pkgcfg_lib_.*/debug/lib/' build/test/CMakeCache.txt; then exit 1; fi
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
