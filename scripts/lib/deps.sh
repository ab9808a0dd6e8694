# shellcheck shell=bash
# Sourced: builds the recorder's dependencies from Debian's source packages, for any target.
#
# Set `deps_target` (a name for the cache, such as windows or linux) and call deps_begin. Then run each recipe
# through deps_step, which skips what the cache already holds. Everything is installed under $deps_prefix, with
# its licence and the version of its source in $deps_prefix/licenses.

deps_cache=${CRASHCAM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/crashcam}
deps_jobs=${CRASHCAM_JOBS:-$(nproc)}
deps_scripts=$(realpath "$(dirname "${BASH_SOURCE[0]}")")

# Debian 13, which has FFmpeg 7.1. The Media Foundation encoder of 5.1 ignores the peak bitrate, and can crash.
deps_ffmpeg_suite=trixie

# No GPL part, and only what the recorder calls. A target adds its threads, its hardware encoders and its linkage.
deps_ffmpeg_flags=(
    --disable-everything --disable-autodetect --disable-debug --disable-doc --disable-network --disable-programs
    --disable-avdevice --disable-avfilter --disable-avformat --disable-postproc --disable-swscale
    --pkg-config=pkg-config --pkg-config-flags=--static
    --enable-libopenh264 --enable-encoder=libopenh264 --enable-encoder=aac --enable-bsf=h264_metadata
    --enable-decoder=h264 --enable-encoder=mjpeg
)

# For CMake, or a build tree would keep the libraries that it found under an earlier prefix.
# shellcheck disable=SC2034 # the scripts that source this use it
deps_cmake_flags=('-U__pkg_config_checked_*' '-Upkgcfg_lib_*')

deps_begin() {
    deps_prefix=$deps_cache/${deps_target:?}
    deps_history=
    mkdir -p "$deps_prefix"/{include,lib/pkgconfig,licenses,steps}
    exec {deps_lock}>"$deps_prefix/lock"
    flock "$deps_lock"
}

deps_end() {
    exec {deps_lock}>&-
}

# ---- Fetching, with apt lists of our own: no root is needed, and the machine's lists stay as they are ----

deps_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$deps_prefix/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$deps_prefix/apt/lists" -o Dir::Cache="$deps_prefix/apt" \
        -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3 "$@"
}

# Prints "address suite component" for each of the distribution's archives that this machine installs from.
# With an argument, for that release of Debian in place of the machine's own.
deps_archives() {
    local own
    own=$(deps_codename)
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' |
        grep -E "/debian[a-z-]*/ $own(-security)? main$" | sed "s/ $own/ ${1:-$own}/" | sort -u
}

deps_codename() {
    sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# Makes the lines on standard input the only sources of deps_apt.
deps_use_sources() {
    mkdir -p "$deps_prefix/apt/lists/partial"
    cat >"$deps_prefix/apt/sources.list"
    if [[ ! -s $deps_prefix/apt/sources.list ]]; then
        echo "apt's sources name no Debian archive for $(deps_codename): build in Debian 12, or a container of it" >&2
        return 1
    fi
    deps_apt -o APT::Get::List-Cleanup=false update
}

# Prints the folder that holds the source package $1 of the release $2. Further arguments go to `apt-get source`.
deps_download_source() {
    local kept=$deps_prefix/sources/$2/$1
    if [[ ! -d $kept ]]; then
        deps_archives "$2" | sed 's/^/deb-src /' | deps_use_sources >&2 &&
            mkdir -p "$kept.partial" &&
            (cd "$kept.partial" && deps_apt source --download-only --only-source "${@:3}" "$1" >&2) &&
            mv "$kept.partial" "$kept" || return
    fi
    echo "$kept"
}

# Unpacks the source package $1, with Debian's patches, into ./$1 and enters it. $2 is a release, if not the machine's.
deps_enter_source() {
    local kept
    kept=$(deps_download_source "$1" "${2:-$(deps_codename)}")
    dpkg-source --no-check --no-copy -x "$kept"/*.dsc "$1"
    cd "$1" || return
    echo "$1 $(sed -n '0,/^Version: /s/^Version: //p' "$kept"/*.dsc)" >"$deps_prefix/licenses/$1.version"
}

# ---- Building ----

# Runs the function $1 with the other arguments in a scratch folder, unless the cache holds the result of this very
# recipe, and of those before it. Its output is shown only if it fails.
deps_step() {
    deps_history=$({ echo "$deps_history" "$@" "${deps_ffmpeg_flags[@]}" && declare -f "$1"; } | sha256sum)
    local stamp=$deps_prefix/steps/$1 scratch=$deps_prefix/scratch status
    [[ -f $stamp && $(<"$stamp") == "$deps_history" ]] && return
    echo "building ${1#deps_} for $deps_target" >&2
    rm -rf "$stamp" "$scratch"
    mkdir "$scratch"
    # In the background, because `set -e` has no effect in a command whose status is being tested.
    (set -e && cd "$scratch" && "$@") >"$stamp.log" 2>&1 &
    wait $! && status=0 || status=$?
    if ((status != 0)); then
        tail -n 40 "$stamp.log" >&2
        echo "${1#deps_} failed; its log is $stamp.log and its files are in $scratch" >&2
        return "$status"
    fi
    rm -rf "$scratch"
    echo "$deps_history" >"$stamp"
}

# Arguments: name, version, linker flags, compiler flags.
deps_write_pkg_config() {
    printf 'Name: %s\nDescription: %s\nVersion: %s\nLibs: -L%s %s\nCflags: -I%s %s\n' \
        "$1" "$1" "$2" "$deps_prefix/lib" "$3" "$deps_prefix/include" "${4:-}" >"$deps_prefix/lib/pkgconfig/$1.pc"
}

# A static library with the encoder alone. Arguments: the prefix of the tools (may be empty), then make's variables.
deps_openh264() {
    local tools=$1 parts=(libencoder.a libprocessing.a libcommon.a)
    shift
    deps_enter_source openh264
    make -j"$deps_jobs" CC="${tools}gcc" CXX="${tools}g++" AR="${tools}ar" DEBUGSYMBOLS=False "$@" "${parts[@]}"
    { echo "create libopenh264.a" && printf 'addlib %s\n' "${parts[@]}" && echo save; } | "${tools}ar" -M
    install -m644 libopenh264.a "$deps_prefix/lib"
    install -m644 -Dt "$deps_prefix/include/wels" codec/api/*/codec*.h
    deps_write_pkg_config openh264 "$(sed -n 's/^FULL_VERSION *:= *//p' Makefile)" "-lopenh264 -lstdc++ -lm"
    install -m644 LICENSE "$deps_prefix/licenses/openh264.txt"
}

# A static library. Arguments: the prefix of the tools (may be empty).
deps_cjson() {
    deps_enter_source cjson
    "${1}gcc" -O2 -fPIC -ffunction-sections -DCJSON_HIDE_SYMBOLS -c cJSON.c
    "${1}ar" rcs libcjson.a cJSON.o
    install -m644 libcjson.a "$deps_prefix/lib"
    install -m644 -Dt "$deps_prefix/include/cjson" cJSON.h
    deps_write_pkg_config libcjson "$(sed -n 's/^LIBVERSION *= *//p' Makefile)" "-lcjson -lm" \
        "-I$deps_prefix/include/cjson -DCJSON_HIDE_SYMBOLS"
    install -m644 LICENSE "$deps_prefix/licenses/cjson.txt"
}

# Regular expressions, which Windows' C library lacks: a static library that matches bytes, as the C locale does.
# Argument: the prefix of the tools.
deps_tre() {
    deps_enter_source tre
    printf '#define %s\n' 'HAVE_SYS_TYPES_H 1' 'TRE_REGEX_T_FIELD value' 'TRE_VERSION ""' >lib/tre-config.h
    "${1}gcc" -O2 -ffunction-sections -DNDEBUG -Ilib -c lib/reg*.c \
        lib/tre-{ast,compile,match-backtrack,match-parallel,mem,parse,stack}.c
    "${1}ar" rcs libtre.a ./*.o
    install -m644 libtre.a "$deps_prefix/lib"
    install -m644 -Dt "$deps_prefix/include/tre" lib/{regex,tre,tre-config}.h
    deps_write_pkg_config tre "$(dpkg-parsechangelog -SVersion)" -ltre
    install -m644 LICENSE "$deps_prefix/licenses/tre.txt"
}

# NVENC needs only headers, of FFmpeg's own age; FFmpeg opens the driver at run time.
deps_nvenc() {
    deps_archives "$deps_ffmpeg_suite" | sed 's/^/deb /' | deps_use_sources
    deps_apt download "libffmpeg-nvenc-dev/$deps_ffmpeg_suite"
    dpkg-deb -x ./*.deb .
    cp -r usr/include/ffnvcodec "$deps_prefix/include"
    deps_write_pkg_config ffnvcodec "$(find usr -name ffnvcodec.pc -exec sed -n 's/^Version: //p' {} +)" ""
    install -m644 usr/share/doc/libffmpeg-nvenc-dev/copyright "$deps_prefix/licenses/nv-codec-headers.txt"
}

# VA-API, from the headers of the package libva-dev. Argument: the checksum of the loader, which a change rebuilds.
deps_libva() {
    gcc -O2 -fPIC -Wall -Werror -c "$deps_scripts/libva_loader.c"
    ar rcs "$deps_prefix/lib/libva_loader.a" libva_loader.o
    deps_write_pkg_config libva "$(pkg-config --modversion libva)" "-lva_loader -ldl -pthread"
    deps_write_pkg_config libva-drm "$(pkg-config --modversion libva)" "-lva_loader -ldl -pthread"
    # Not the package's own notice, which also covers Debian's packaging.
    sed '/\*\//q' /usr/include/va/va.h >"$deps_prefix/licenses/libva.txt"
}

# Quick Sync on Windows: Intel's dispatcher, a static library that finds the driver at run time. It is Debian 12's
# release as Intel published it. Argument: the prefix of the tools.
deps_libvpl() {
    local kept
    kept=$(deps_download_source onevpl bookworm --tar-only)
    tar -xf "$kept"/*.orig.tar.* --strip-components=1
    cmake -B built -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER="${1}gcc" -DCMAKE_CXX_COMPILER="${1}g++" \
        -DCMAKE_RC_COMPILER="${1}windres" -DCMAKE_BUILD_TYPE=MinSizeRel -DBUILD_SHARED_LIBS=OFF -DBUILD_DISPATCHER_ONLY=ON
    cmake --build built --parallel "$deps_jobs" --target VPL
    install -m644 built/libvpl.a "$deps_prefix/lib"
    install -m644 -Dt "$deps_prefix/include/vpl" api/vpl/*.h
    deps_write_pkg_config vpl "$(awk '/^#define MFX_VERSION_M(AJ|IN)OR/ { print $3 + 0 }' api/vpl/mfxdefs.h | paste -sd .)" \
        "-lvpl -lstdc++ -lole32 -lgdi32 -luuid" "-I$deps_prefix/include/vpl"
    install -m644 LICENSE "$deps_prefix/licenses/libvpl.txt"
    echo "onevpl $(<version.txt)" >"$deps_prefix/licenses/onevpl.version"
}

# AMF needs only headers, which Debian lacks. Arguments: their folder and their checksum, or nothing.
deps_amf() {
    rm -rf "$deps_prefix/include/AMF" "$deps_prefix/licenses/amf.txt"
    (($#)) || return 0
    cp -rL "$1" "$deps_prefix/include/AMF"
    sed -n '/^\/\//!{/[^[:space:]]/q};p' "$1/core/Version.h" >"$deps_prefix/licenses/amf.txt"
}

# Arguments: the target's own flags for configure.
deps_ffmpeg() {
    deps_enter_source ffmpeg "$deps_ffmpeg_suite"
    PKG_CONFIG_LIBDIR=$deps_prefix/lib/pkgconfig CPATH=$deps_prefix/include \
        ./configure --prefix="$deps_prefix" "${deps_ffmpeg_flags[@]}" "$@"
    # configure leaves out, with no more than a warning, an encoder whose needs it does not find.
    local encoder
    for encoder in $(printf '%s\n' "${deps_ffmpeg_flags[@]}" "$@" | sed -n 's/^--enable-encoder=//p'); do
        grep "CONFIG_${encoder^^}_ENCODER 1" config_components.h
    done
    CPATH=$deps_prefix/include make -j"$deps_jobs" install-libs install-headers
    install -m644 COPYING.LGPLv2.1 "$deps_prefix/licenses/ffmpeg.txt"
    echo "${deps_ffmpeg_flags[*]} $*" >"$deps_prefix/licenses/ffmpeg.flags"
}

# The last steps of a target: FFmpeg with NVENC, and with AMF if its headers are there. It stays in shared libraries,
# which a player can replace, as the LGPL asks. Their names carry a suffix, so that they cannot be mistaken for a
# game's own FFmpeg in the same folder. Arguments: the target's own flags for configure.
deps_finish_with_ffmpeg() {
    local amf=${CRASHCAM_AMF_HEADERS:-/usr/include/AMF} library
    deps_step deps_nvenc
    if [[ -f $amf/core/Version.h ]]; then
        deps_step deps_amf "$(realpath "$amf")" "$(sha256sum <"$amf/core/Version.h")"
        set -- "$@" --enable-amf --enable-encoder=h264_amf
    elif [[ -n ${CRASHCAM_AMF_HEADERS:-} ]]; then
        echo "CRASHCAM_AMF_HEADERS must name the folder that holds AMF's core/Version.h, and $amf does not" >&2
        return 1
    else
        deps_step deps_amf
    fi
    deps_step deps_ffmpeg --enable-shared --disable-static --build-suffix=-crashcam \
        --enable-ffnvcodec --enable-nvenc --enable-encoder=h264_nvenc "$@"
    for library in libavcodec libavutil libswresample; do
        ln -sf $library-crashcam.pc "$deps_prefix/lib/pkgconfig/$library.pc"
    done
}
