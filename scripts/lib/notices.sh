# shellcheck shell=bash
# Sourced after deps.sh: the licence notices of a folder that ships with its own FFmpeg.

# Argument: the folder to write them into.
notices_write() {
    mkdir -p "$1"
    cp LICENSE "$1/crashcam.txt"
    cp "${deps_prefix:?}"/licenses/*.txt "$1"
    cat >"$1/README.txt" <<END
The crashcam library, its hooks and the recorder are under the MIT licence. The recorder contains cJSON, and on
Windows TRE.

The avcodec, avutil and swresample libraries are FFmpeg, under the LGPL 2.1 or later, with OpenH264 inside, and on
Windows Intel's libvpl. Only the recorder loads them, and you may replace them. They were built, unchanged, from these
source packages of Debian:

$(cat "$deps_prefix"/licenses/*.version)

FFmpeg's JPEG encoder is based in part on the work of the Independent JPEG Group.

On Linux, FFmpeg is linked with crashcam's scripts/lib/libva_loader.c, which opens the machine's libva at run time.

FFmpeg was configured with:

$(cat "$deps_prefix/licenses/ffmpeg.flags")

Whoever passes those libraries on must offer that source too. These licences grant no rights to H.264 or AAC patents.
END
}
