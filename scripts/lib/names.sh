# shellcheck shell=bash
# Sourced after deps.sh: recipes for what the Linux folder needs to unwind stacks and to name their frames.
# The recorder opens both libraries by these names, and otherwise falls back to the system's.

names_libraries=(libdw-crashcam.so.1 libdemangle-crashcam.so.1)

# libdw and libelf as one library that a player can replace, as the LGPL asks, with zlib inside for compressed DWARF.
# elfutils' programs are under the GPL and are not built, nor is its client for symbol servers.
names_libdw() {
    local part
    cp /usr/share/doc/zlib1g-dev/copyright "${deps_prefix:?}/licenses/zlib.txt"
    deps_enter_source elfutils
    ./configure CFLAGS="-O2 -fPIC -Wno-error" --disable-nls --disable-debuginfod \
        --disable-libdebuginfod --disable-demangler --disable-symbol-versioning --without-bzlib --without-lzma --without-zstd
    for part in lib libcpu backends libebl libdwelf libdwfl; do
        make -j"${deps_jobs:?}" -C $part "$(sed -n 's/^noinst_LIBRARIES = \([^ ]*\).*/\1/p' $part/Makefile.am)"
    done
    make -j"$deps_jobs" -C libelf libelf.a
    make -j"$deps_jobs" -C libdw libdw.a
    echo '{ global: elf_*; gelf_*; dwarf_*; dwelf_*; dwfl_*; local: *; };' >exports
    gcc -shared -s -o "$deps_prefix/lib/libdw-crashcam.so.1" -Wl,-soname,libdw-crashcam.so.1,--version-script=exports \
        -Wl,-z,defs,--whole-archive libdw/libdw.a libelf/libelf.a -Wl,--no-whole-archive lib/libeu.a -l:libz.a -ldl -pthread
    # The LGPL 3 is written as a set of permissions on top of the GPL 3, so it comes with both texts.
    cat COPYING-LGPLV3 COPYING >"$deps_prefix/licenses/elfutils.txt"
}

# LLVM's __cxa_demangle (the package libc++abi-dev), with nothing else exported.
names_demangler() {
    local archive
    archive=$(find /usr/lib/llvm-*/lib -maxdepth 1 -name libc++abi.a | sort -V | tail -n 1)
    echo '{ global: __cxa_demangle; local: *; };' >exports
    gcc -shared -s -static-libgcc -o "$deps_prefix/lib/libdemangle-crashcam.so.1" \
        -Wl,-soname,libdemangle-crashcam.so.1,--version-script=exports,-z,defs,--gc-sections,-u,__cxa_demangle "$archive" -pthread
    cat "/usr/share/doc/$(dpkg-query -S "$archive" | cut -d : -f 1)/copyright" /usr/share/common-licenses/Apache-2.0 \
        >"$deps_prefix/licenses/libc++abi.txt"
}

# Under a cache of their own, so that a change to FFmpeg's recipe does not rebuild them, nor theirs FFmpeg.
# Arguments: the folder for the libraries, and the folder of notices_write.
names_add_to_folder() (
    # shellcheck disable=SC2034 # deps.sh reads both
    deps_target=linux-names deps_ffmpeg_flags=()
    deps_begin
    deps_step names_libdw
    deps_step names_demangler
    (cd "$deps_prefix/lib" && install -m644 "${names_libraries[@]}" "$1")
    cp "$deps_prefix"/licenses/*.txt "$2"
    cat >>"$2/README.txt" <<END

libdw-crashcam is libdw and libelf from elfutils, under the LGPL 3 or later, with zlib inside. libdemangle-crashcam is
the demangler of LLVM's libc++abi, under the Apache licence 2.0 with LLVM's exceptions. Only the recorder loads them,
and you may replace them. The first was built, unchanged, by crashcam's scripts/lib/names.sh from these source
packages, which whoever passes it on must offer too:

$(cat "$deps_prefix"/licenses/*.version)
END
)
