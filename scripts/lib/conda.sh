# shellcheck shell=bash
# Programs that Debian lacks, from conda-forge. Source this file, then:
#
#   bin=$(conda_tool zig=0.15.2)
#
# installs the package once, outside the checkout, and prints the folder that holds its programs.

conda_tool() {
  local package=$1
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/crashcam/conda/${package/=/-}
  mkdir -p "${prefix%/*}" || return
  (
    # Two checkouts may ask at once.
    flock 9 || exit
    [[ -e $prefix/installed ]] && exit
    if ! command -v micromamba > /dev/null; then
      echo "$package comes from conda-forge: install micromamba and put it on PATH" >&2
      exit 1
    fi
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package" >&2 &&
      touch "$prefix/installed"
  ) 9> "$prefix.lock" && echo "$prefix/bin"
}
