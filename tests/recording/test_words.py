"""A save with a person's words, and one that holds what followed."""
import pytest

from support.product import (CRASHCAM, Result, at, number, only_report, pixels_game, read_until, reports, run, said,
                             settled_reports, start, wait_for)


@pytest.mark.sanitize
def test_each_save_has_its_own_words(out):
    saves = ["words:Stuck in wall 7|I jumped.\nThen <b>nothing</b> \"moved\" \U0001f41b", "save:0",
             "words:Stuck in wall 12", "words:two\nlines\x1b[2J|", "words: |only a description",
             f"words:{'é' * 200}|{'é' * 3000}"]
    run(*pixels_game(out, "--frames", 6, "--end", "stop", *at(5, *saves)))
    found = {(report["title"], report["description"]): report for report in settled_reports(out)}
    first = found["Stuck in wall 7", "I jumped.\nThen <b>nothing</b> \"moved\" \U0001f41b"]
    assert set(found) - {(first["title"], first["description"])} == {
        ("Saved clip", None), ("Stuck in wall 12", None), ("two lines [2J", None),
        ("Saved clip", "only a description"), ("é" * 127, "é" * 2047)}
    assert first["reason"] == "manual"
    assert first["fingerprint"] == found["Stuck in wall 12", None]["fingerprint"]
    assert first["fingerprint"] != found["Saved clip", None]["fingerprint"]


def test_words_are_refused_or_kept_but_never_lost_in_a_flood(out):
    saves = [save for count in range(12) for save in (f"words:bug {count}", "save:0")] + ["save:0"] * 20
    game = run(*pixels_game(out, "--frames", 6, "--end", "stop", *at(5, *saves), after_ms=60000, keep_reports=99))
    results = [number(result) for result in said(game.stdout, "words")]
    assert set(results) == {Result.OK, Result.LIMIT}
    assert {report["title"] for report in settled_reports(out)} - {"Saved clip"} == {
        f"bug {count}" for count, result in enumerate(results) if result == Result.OK}


def test_save_command_takes_words(out, tmp_path):
    with start(*pixels_game(out, "--frames", 11, "--end", "stop", *at(11, "ready", f"await:{tmp_path}/go"))) as game:
        read_until(game, "awaiting")
        refused = run(CRASHCAM, "save", "--dir", out, "--title", "x" * 256)
        saved = run(CRASHCAM, "save", "--dir", out, "--title", "Door 3 opens inward", "--description=--see\nthe clip")
        (tmp_path / "go").touch()
    assert refused.returncode == 2 and "the most is 255 bytes" in refused.stderr
    report = only_report(out)
    assert (saved.returncode, report["title"], report["description"]) == (0, "Door 3 opens inward", "--see\nthe clip")


@pytest.mark.tsan
def test_after_adds_what_followed_to_the_whole_window(out):
    with start(*pixels_game(out, "--fps", 20, "--frames", 2000, *at(1, "ready"), *at(30, "mark:now", "save:0"),
                            window_ms=1000, keyframe_ms=100, after_ms=1000)) as game:
        report = wait_for(lambda: reports(out), "the report")[0]
        game.kill()
    settled_reports(out)
    assert report["after_ms"] == 1000 <= report["marks"][0]["before_ms"] + 1
    assert report.clip.numbers[0] < 20 and report.clip.numbers[-1] > 35


@pytest.mark.parametrize("end, others", [("segv", ["crash"]), ("stop", [])])
def test_after_ends_with_the_game(out, end, others):
    run(*pixels_game(out, "--frames", 30, "--end", end, *at(1, "ready"), *at(10, "words:early"), after_ms=60000))
    found = {report["reason"]: report for report in settled_reports(out)}
    assert sorted(found) == [*others, "manual"]
    found["manual"].clip.assert_ends_at(30)


def test_after_has_a_limit(out):
    game = run(*pixels_game(out, "--frames", 1, "--end", "stop", after_ms=60001))
    assert number(said(game.stdout, "start")[0]) == Result.OPTION_AFTER_MS
