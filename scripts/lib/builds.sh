# shellcheck shell=bash
# Sourced from the top of the checkout: builds that several checks share.

builds_jobs=${CRASHCAM_JOBS:-$(nproc)}

# Builds these targets in the tree $1, and shows only what is wrong.
builds_make() {
    cmake --build "$1" --parallel "$builds_jobs" --target "${@:2}" | { grep -v '^\[' || true; }
}

# The libraries, the command and its hooks, in the tree of scripts/test, which may have built them already.
builds_product() {
    cmake -S . -B build/test -G Ninja -DCRASHCAM_TESTS=ON -DCRASHCAM_WERROR=ON --log-level=WARNING >/dev/null
    builds_make build/test crashcam crashcam_static crashcam_command crashcam_gl_hook crashcam_input_hook crashcam_layer
}

# Builds the library in the tree $1 with the toolchain $2, and runs its unit tests.
builds_test_library() {
    # These need a graphics driver, and none is installed for another processor.
    local without='(^|_)(gl|vulkan)(_|$)' tests
    cmake -S . -B "$1" -G Ninja --log-level=WARNING --no-warn-unused-cli --toolchain "cmake/toolchains/$2.cmake" \
        -DCRASHCAM_RECORDER=OFF -DCRASHCAM_TESTS=ON -DCRASHCAM_WERROR=ON >/dev/null
    mapfile -t tests < <(ctest --test-dir "$1" -N -E "$without" | sed -n 's/^ *Test *#[0-9]*: //p')
    builds_make "$1" crashcam crashcam_static "${tests[@]}"
    ctest --test-dir "$1" -E "$without" --parallel "$builds_jobs" --no-tests=error --output-on-failure
}
