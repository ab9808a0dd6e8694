# shellcheck shell=bash
# Sourced: builds the recorder's dependencies from the distribution's own source packages, for any target.
#
# Set `deps_target` (a name for the cache, such as windows or linux) and call deps_begin. Then run each recipe
# through deps_step, which skips what the cache already holds. Everything is installed under $deps_prefix, with
# its licence and the version of its source in $deps_prefix/licenses.

deps_cache=${CRASHCAM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/crashcam}
deps_jobs=${CRASHCAM_JOBS:-$(nproc)}

# No GPL part, and only what the recorder calls. A target adds its threads, its hardware encoders and its linkage.
deps_ffmpeg_flags=(
    --disable-everything --disable-autodetect --disable-debug --disable-doc --disable-network --disable-programs
    --disable-avdevice --disable-avfilter --disable-avformat --disable-postproc --disable-swscale
    --pkg-config=pkg-config --pkg-config-flags=--static
    --enable-libopenh264 --enable-encoder=libopenh264 --enable-encoder=aac --enable-bsf=h264_metadata
    --enable-decoder=h264 --enable-encoder=mjpeg
)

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
deps_archives() {
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' |
        grep -E "/(debian|ubuntu)[a-z-]*/ $(deps_codename)(-updates|-security)? (main|universe)$" | sort -u
}

deps_codename() {
    sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# Makes the lines on standard input the only sources of deps_apt.
deps_use_sources() {
    mkdir -p "$deps_prefix/apt/lists/partial"
    cat >"$deps_prefix/apt/sources.list"
    if [[ ! -s $deps_prefix/apt/sources.list ]]; then
        echo "apt's sources name no Debian or Ubuntu archive for $(deps_codename)" >&2
        return 1
    fi
    deps_apt -o APT::Get::List-Cleanup=false update
}

# Unpacks the source package $1, with the distribution's patches, into ./$1 and enters it.
deps_enter_source() {
    local kept=$deps_prefix/sources/$1
    if [[ ! -d $kept ]]; then
        deps_archives | sed 's/^/deb-src /' | deps_use_sources
        mkdir -p "$kept.partial"
        (cd "$kept.partial" && deps_apt source --download-only --only-source "$1")
        mv "$kept.partial" "$kept"
    fi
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

# NVENC needs only headers (the package libffmpeg-nvenc-dev); FFmpeg opens the driver at run time.
deps_nvenc() {
    cp -r /usr/include/ffnvcodec "$deps_prefix/include"
    deps_write_pkg_config ffnvcodec "$(pkg-config --modversion ffnvcodec)" ""
    install -m644 /usr/share/doc/libffmpeg-nvenc-dev/copyright "$deps_prefix/licenses/nv-codec-headers.txt"
}

# Arguments: the target's own flags for configure.
deps_ffmpeg() {
    deps_enter_source ffmpeg
    PKG_CONFIG_LIBDIR=$deps_prefix/lib/pkgconfig ./configure --prefix="$deps_prefix" "${deps_ffmpeg_flags[@]}" "$@"
    make -j"$deps_jobs" install-libs install-headers
    install -m644 COPYING.LGPLv2.1 "$deps_prefix/licenses/ffmpeg.txt"
    echo "${deps_ffmpeg_flags[*]} $*" >"$deps_prefix/licenses/ffmpeg.flags"
}
