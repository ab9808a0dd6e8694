#!/usr/bin/env bash
# Builds Bench.cs and runs it on Mono and on .NET. Usage: bench/csharp/run.sh BUILD_TREE
set -euo pipefail
tree=$(realpath "${1:?usage: bench/csharp/run.sh BUILD_TREE}")
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/lib/dotnet.sh
source scripts/lib/dotnet.sh

here=$tree/bench/csharp
mcs -unsafe -optimize -out:"$here/Bench.exe" bench/csharp/Bench.cs integrations/csharp/Crashcam/*.cs
dotnet build bench/csharp --configuration Release --source bench/csharp --artifacts-path "$here" --verbosity quiet >&2
export LD_LIBRARY_PATH=$tree/lib CRASHCAM_RECORDER=$tree/bin/crashcam
mono "$here/Bench.exe" Mono "$here/out"
dotnet "$here/bin/Bench/release/Bench.dll" .NET "$here/out"
