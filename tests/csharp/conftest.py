"""Builds the test game from the binding's own files, for Mono and for .NET. scripts/check-csharp provides .NET."""
import pytest

from support.outside import succeed
from support.product import BUILD, ROOT, run

SOURCES = sorted([*ROOT.glob("integrations/csharp/Crashcam/*.cs"), *ROOT.glob("tests/csharp/*.cs")])


def build_for_mono(folder):
    succeed("mcs", "-unsafe", "-debug", "-warnaserror", f"-out:{folder}/Game.exe", *SOURCES)
    return ["mono", "--debug", folder / "Game.exe"]


def build_for_dotnet(folder):
    files = "".join(f'<Compile Include="{source}" />' for source in SOURCES)
    (folder / "Game.csproj").write_text(f"""<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup>
        <OutputType>Exe</OutputType> <TargetFramework>net10.0</TargetFramework> <ImplicitUsings>enable</ImplicitUsings>
        <AllowUnsafeBlocks>true</AllowUnsafeBlocks> <RunAnalyzers>false</RunAnalyzers>
      </PropertyGroup>
      <ItemGroup>{files}</ItemGroup>
    </Project>""")
    succeed("dotnet", "build", folder, "--source", folder, "--output", folder / "bin")
    return ["dotnet", folder / "bin/Game.dll"]


@pytest.fixture(scope="session", params=[
    pytest.param(build_for_mono, id="mono", marks=pytest.mark.xdist_group("mono")),
    pytest.param(build_for_dotnet, id="net", marks=pytest.mark.xdist_group("net"))])
def game(request, tmp_path_factory):
    return request.param(tmp_path_factory.mktemp("game"))


@pytest.fixture
def play(game, out, tmp_path):
    """Keywords are properties of Options."""
    def play(scene, before=(), env=None, **options):
        usual = {"LD_LIBRARY_PATH": BUILD / "lib", "LANG": "C.UTF-8", "MONO_DEBUG": "no-gdb-backtrace",
                 "LIBGL_ALWAYS_SOFTWARE": 1}
        settings = [f"{name}={value}" for name, value in options.items()]
        return run(*before, *game, scene, out, *settings, env={**usual, **(env or {})}, cwd=tmp_path)
    return play
