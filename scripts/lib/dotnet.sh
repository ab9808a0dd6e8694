# shellcheck shell=bash
# Sourced from the top of the checkout: puts the .NET SDK on PATH, set to reach no network and to leave no server
# running. Needs micromamba on PATH.

# shellcheck source=scripts/lib/conda.sh
source scripts/lib/conda.sh

dotnet_bin=$(conda_tool dotnet-sdk=10.0.401)
export DOTNET_ROOT=${dotnet_bin%/bin}/lib/dotnet
export PATH=$DOTNET_ROOT:$PATH DOTNET_CLI_HOME=$PWD/build/csharp/home
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_ADD_GLOBAL_TOOLS_TO_PATH=false
export DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=true NUGET_CERT_REVOCATION_MODE=offline
export DOTNET_CLI_USE_MSBUILD_SERVER=0 MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_LTTNG=0 DOTNET_EnableDiagnostics=0
