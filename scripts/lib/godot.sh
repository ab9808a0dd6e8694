# shellcheck shell=bash
# Sourced after deps.sh: Godot 4 for the tests, which Debian has only in its unstable suite.

# Prints the folder that holds the editor, `godot`, and the export templates, `godot-template-*`.
godot_tools() {
    # shellcheck disable=SC2034 # deps.sh reads both
    deps_target=godot deps_ffmpeg_flags=()
    deps_begin
    deps_step godot_unpack
    deps_end
    echo "${deps_prefix:?}/bin"
}

# Nothing is installed. The programs are pointed at their own C library and loader, so that they start by themselves
# as an exported game does, and pass nothing on to the recorder. The graphics drivers stay the machine's own.
godot_unpack() {
    local root=$deps_prefix/root packages package libraries
    deps_archives | sed -n "s/^\(.*\) $(deps_codename) main$/deb \1 unstable main/p" | deps_use_sources
    mapfile -t packages < <(deps_apt -o Dir::State::status=/dev/null install --simulate --no-install-recommends \
        godot godot-template-debug godot-template-release | awk '$1 == "Inst" && $2 !~ /llvm|z3|gallium/ { print $2 }')
    deps_apt -o Dir::State::status=/dev/null download "${packages[@]}"
    rm -rf "$root"
    for package in ./*.deb; do
        dpkg-deb -x "$package" "$root"
    done
    libraries=$root/usr/lib/$(gcc -print-multiarch)
    mkdir -p "$deps_prefix/bin"
    mv "$root"/usr/bin/godot* "$deps_prefix/bin"
    patchelf --set-interpreter "$(ls "$libraries"/ld-linux*)" --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" \
        "$deps_prefix"/bin/*
    # Its own search path names the machine's folder, and would hide the one above.
    patchelf --remove-rpath "$libraries/libpulse.so.0"
}
