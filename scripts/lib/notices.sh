# shellcheck shell=bash
# Sourced after deps.sh: the licence notices of a folder that ships with its own FFmpeg.

# Argument: the folder to write them into.
notices_write() {
    mkdir -p "$1"
    cp LICENSE "$1/crashcam.txt"
    cp "${deps_prefix:?}"/licenses/*.txt "$1"
    cat >"$1/README.txt" <<END
The crashcam library, its hooks and the recorder are under the MIT licence. The recorder contains cJSON.

The avcodec, avutil and swresample libraries are FFmpeg, under the LGPL 2.1 or later, with OpenH264 inside. Only the
recorder loads them, and you may replace them. They were built, unchanged, from these source packages of
$(sed -n 's/^PRETTY_NAME="\(.*\)"/\1/p' /etc/os-release):

$(cat "$deps_prefix"/licenses/*.version)

FFmpeg's JPEG encoder is based in part on the work of the Independent JPEG Group.

FFmpeg was configured with:

$(cat "$deps_prefix/licenses/ffmpeg.flags")

Whoever passes those libraries on must offer that source too. These licences grant no rights to H.264 or AAC patents.
END
}
