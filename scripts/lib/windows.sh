# shellcheck shell=bash
# Sourced from the top of the checkout: what scripts/build-windows and scripts/check-windows share.

# shellcheck source=scripts/lib/deps.sh
source scripts/lib/deps.sh

windows_tools=x86_64-w64-mingw32-
windows_build=${CRASHCAM_WINDOWS_BUILD:-$PWD/build/windows}

windows_build_dependencies() {
    deps_target=windows-$deps_ffmpeg_suite
    deps_begin
    deps_step deps_cjson $windows_tools
    deps_step deps_openh264 $windows_tools OS=mingw_nt ARCH=x86_64
    deps_step deps_libvpl $windows_tools
    deps_finish_with_ffmpeg --target-os=mingw32 --arch=x86_64 --cross-prefix=$windows_tools --enable-w32threads \
        --extra-ldflags="-static -static-libgcc -Wl,--gc-sections" --enable-d3d11va \
        --enable-mediafoundation --enable-encoder=h264_mf --enable-libvpl --enable-encoder=h264_qsv
    deps_step deps_tre $windows_tools
    deps_end
}

# Arguments: more options for CMake.
windows_build_crashcam() {
    cmake -S . -B "$windows_build" -G Ninja --log-level=WARNING --toolchain cmake/toolchains/mingw-w64.cmake \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE=-O2 -DCRASHCAM_WINDOWS_PREFIX="$deps_prefix" \
        "${deps_cmake_flags[@]}" "$@"
    cmake --build "$windows_build" --parallel "$deps_jobs"
    cp -u "$deps_prefix"/bin/*.dll "$windows_build/bin"
}

# Prints the manifest of a lavapipe that is new enough for Wine's Direct3D 12. With Debian 12's own, every texture
# reads as black, so there the one from the backports is unpacked into the cache; it is not installed.
windows_lavapipe() {
    if dpkg --compare-versions "$(dpkg-query -W -f '${Version}' mesa-vulkan-drivers)" ge 24; then
        ls /usr/share/vulkan/icd.d/lvp_icd*.json
        return
    fi
    deps_target=lavapipe
    deps_begin
    deps_step unpack_lavapipe
    deps_end
    echo "$deps_prefix/lavapipe.json"
}

unpack_lavapipe() {
    local suite
    suite=$(deps_codename)-backports
    deps_archives | sed -n "s/^\(.*\) $(deps_codename) main$/deb \1 $suite main/p" | deps_use_sources
    deps_apt download "mesa-vulkan-drivers/$suite"
    dpkg-deb -x ./*.deb .
    cp usr/lib/*/libvulkan_lvp.so "$deps_prefix/lib"
    sed "s|\"[^\"]*libvulkan_lvp.so|\"$deps_prefix/lib/libvulkan_lvp.so|" usr/share/vulkan/icd.d/lvp_icd*.json \
        >"$deps_prefix/lavapipe.json"
}
