#!/usr/bin/env bash
# Runs frames.gd on both renderers, with the stopwatch's copy of the extension, and prints the rows.
# Usage: bench/godot/run.sh BUILD_TREE, on a screen of at least 1280x720.
set -euo pipefail
tree=$(realpath "${1:?usage: bench/godot/run.sh BUILD_TREE}")
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/lib/deps.sh
source scripts/lib/deps.sh
# shellcheck source=scripts/lib/godot.sh
source scripts/lib/godot.sh

scripts/setup godot
godot=$(godot_tools)/godot
cmake --build "$tree" --target bench_godot crashcam_command >/dev/null
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
install -D "$tree/lib/libbench_godot.so" "$project/linux/libcrashcam_godot.so"
install -D -t "$project/linux/crashcam-recorder/bin" "$tree/bin/crashcam"
cp bench/godot/frames.gd integrations/godot/crashcam.gdextension "$project"
touch "$project/project.godot"
install -D <(echo res://crashcam.gdextension) "$project/.godot/extension_list.cfg"
play() {
    XDG_DATA_HOME=$project/home "$godot" --path "$project" --rendering-method "$1" --resolution 1280x720 \
        --audio-driver Dummy --disable-vsync --script frames.gd | grep '^{'
}
for renderer in gl_compatibility forward_plus; do
    play $renderer
    BENCH_MASK=', following a mask' play $renderer
done
