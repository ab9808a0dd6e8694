# shellcheck shell=bash
# Sourced from the top of the checkout: what the tests under Wine need besides Wine.

# shellcheck source=scripts/lib/deps.sh
source scripts/lib/deps.sh

# Prints a folder with DXVK in dxvk/, Khronos' Vulkan loader in vulkan/ and its headers in include/. Wine's own
# loader knows no layers. Both are Debian 13's: 12 has no DXVK 2.
wine_extras() {
    deps_target=wine-extras
    deps_begin
    deps_step wine_unpack_dxvk
    deps_step wine_build_vulkan_loader
    deps_end
    echo "$deps_prefix"
}

# Arguments: deb, deb-src or both.
wine_use_debian_13() {
    local kind
    for kind; do
        deps_archives | sed -n "s/^\(.*\) $(deps_codename) main$/$kind \1 trixie main/p"
    done | deps_use_sources
}

wine_unpack_dxvk() {
    wine_use_debian_13 deb
    deps_apt download dxvk-wine64/trixie
    dpkg-deb -x ./*.deb .
    local name
    for name in d3d11 dxgi; do
        install -D "usr/lib/dxvk/wine64/$name.dll.so" "$deps_prefix/dxvk/$name.dll"
    done
}

wine_build_vulkan_loader() {
    wine_use_debian_13 deb deb-src
    deps_apt download libvulkan-dev/trixie
    dpkg-deb -x ./*.deb .
    cp -r usr/include/{vulkan,vk_video} "$deps_prefix/include"
    deps_apt source --download-only --only-source vulkan-loader
    dpkg-source --no-check -x ./*.dsc loader
    mkdir loader/loader/generated
    /usr/bin/python3 loader/scripts/generate_source.py usr/share/vulkan/registry --incremental
    cmake -S loader -B built -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 -DUSE_MASM=OFF \
        -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_RC_COMPILER=x86_64-w64-mingw32-windres \
        -DVulkanHeaders_DIR="$PWD/usr/share/cmake/VulkanHeaders"
    cmake --build built --parallel "$deps_jobs"
    install -D built/loader/vulkan-1.dll "$deps_prefix/vulkan/vulkan-1.dll"
}
