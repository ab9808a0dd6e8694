"""The heart of it, in a form that runs natively on Linux, Windows and macOS: a linked game, with no window."""
import pytest

from support.product import at, only_report, pixels_game, run, said, settled_reports


@pytest.mark.parametrize("death", ["segv", "abort", "kill"])
def test_dead_game_leaves_its_clip(out, death):
    run(*pixels_game(out, "--fps", 20, "--frames", 20, "--end", death, *at(1, "ready")))
    report = only_report(out)
    assert report["reason"] == "crash" and report.clip.last_frame.colour_error <= 4
    report.clip.assert_ends_at(20, fps=20)


def test_save_is_all_that_a_clean_run_leaves(out):
    game = run(*pixels_game(out, "--fps", 20, "--frames", 10, "--end", "save", *at(1, "ready")))
    [report] = settled_reports(out)
    assert report["reason"] == "manual" and said(game.stdout, "save")[0].endswith(f"{report.folder.name}/clip.mp4")
