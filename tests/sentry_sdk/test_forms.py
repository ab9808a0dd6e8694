"""crashcam_sentry.h with the old form of sentry-native's crash hook and the new, each as a stub."""
import pytest

from support.outside import succeed
from support.product import BUILD, ROOT, only_report, run

HERE = ROOT / "tests/sentry_sdk"
FORMS = {"0.16": [], "0.17": ["-DSTUB_HINTS", "-DCRASHCAM_SENTRY_HINTS=1"],
         "numbered": ["-DSTUB_HINTS", "-DSENTRY_SDK_VERSION_MAJOR=0", "-DSENTRY_SDK_VERSION_MINOR=17"]}


def compiler(language, *flags):
    return ["cc", "-Wall", "-Wextra", "-Wundef", "-Werror", f"-I{ROOT}/include", f"-I{HERE}/stub", *flags,
            "-x", language, HERE / "hook_game.c", "-x", "none"]


@pytest.mark.parametrize("form, language", [("0.16", "c"), ("0.16", "c++"), ("0.17", "c"), ("0.17", "c++"),
                                            ("numbered", "c")])
def test_hook_chains_the_games_own_and_attaches_the_clip_unless_that_drops_the_event(tmp_path, out, form, language):
    game = tmp_path / "game"
    succeed(*compiler(language, *FORMS[form]), f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lcrashcam", "-o", game)
    kept = run(game, out, "keep").stdout.splitlines()
    report = only_report(out)
    to_the_hint = [] if form == "0.16" else ["added"]
    assert kept == ["chained", f"file {report.clip.path}", "type video/mp4", *to_the_hint, "event 1"]
    assert report["signal"] == "SIGBUS"
    assert run(game, tmp_path / "dropped", "drop").stdout.splitlines() == ["chained", "event 0"]


def test_error_with_the_wrong_form_names_the_macro():
    result = run(*compiler("c", "-DSTUB_HINTS", "-fsyntax-only"))
    assert result.returncode != 0 and "Set CRASHCAM_SENTRY_HINTS=1" in result.stderr
