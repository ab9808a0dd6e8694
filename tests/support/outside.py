"""Builds games outside our build, as a user does, and judges what they record."""
import signal

from support.product import ROOT, only_report, run, said

PUBLIC_GAME = ROOT / "tests/compat/public_game.c"
OVER_THE_SECRET = "0.75,0.75,0.25,0.25"
ADD_SUBDIRECTORY = f'add_subdirectory("{ROOT}" engine/crashcam)'


def succeed(*command, **options):
    """Returns all that the command said."""
    result = run(*command, timeout=600, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def compile_game(path, include, lib, link, *flags):
    """`link` is static or shared. LD_LIBRARY_PATH can give a shared game another library."""
    library = {"static": [lib / "libcrashcam.a", "-pthread", "-ldl", "-lm"],
               "shared": [f"-L{lib}", "-lcrashcam", f"-Wl,--enable-new-dtags,-rpath,{lib}"]}[link]
    succeed("cc", *flags, f"-I{include}", PUBLIC_GAME, *library, "-o", path)
    return path


def write_project(folder, before, link, after="", source=PUBLIC_GAME):
    """A game's CMakeLists.txt, with these lines before and after those that make its target, `game`."""
    folder.mkdir(exist_ok=True)
    (folder / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.21)
project(game C)
{before}
add_executable(game "{source}")
target_link_libraries(game PRIVATE {link})
{after}
""")
    return folder


def build_and_install(folder, *flags):
    """Returns what the build said. The installation, which has since been moved, is in `folder`/installed."""
    succeed("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", *flags)
    output = succeed("cmake", "--build", folder / "build")
    succeed("cmake", "--install", folder / "build", "--prefix", folder / "first")
    (folder / "first").rename(folder / "installed")
    return output


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def assert_has_the_game(report, stdout, hidden):
    """The clip ends on the game's last frame, and its sound, mark and tag came too."""
    clip = report.clip
    assert None not in clip.numbers and [str(clip.numbers[-1])] == said(stdout, "last")
    assert {frame.shows_secret for frame in clip.frames()} == {not hidden}
    assert [stream["codec_name"] for stream in clip.streams] == ["h264", "aac"]
    assert report["tags"] == {"level": "caves"} and [mark["text"] for mark in report["marks"]] == ["opened the chest"]


def assert_crash_is_recorded(game, out, *words, launcher=(), env=None):
    """Plays public_game.c. `launcher` is a command that starts it."""
    result = run(*launcher, game, out, *words, env=env)
    assert result.returncode in (-signal.SIGABRT, 128 + signal.SIGABRT), result.stdout + result.stderr
    report = only_report(out)
    assert report["reason"] == "crash"
    assert_has_the_game(report, result.stdout, hidden="mask" in words or "--mask" in launcher)
    return result


def assert_records_in_an_empty_environment(game, out):
    assert_crash_is_recorded(game, out, launcher=["env", "-i"])


def assert_run_masks(command, game, out, env=None):
    launcher = [command, "run", "--dir", out, "--size", "320x180", "--mask", OVER_THE_SECRET, "--"]
    result = assert_crash_is_recorded(game, out, launcher=launcher, env=env)
    assert only_report(out)["signal"] == "SIGABRT"
    return result
