"""What the singleton, the log, the sound and the input add to a report, and what happens when nothing can start."""
import shutil
from pathlib import Path

import pytest

from support.godot import assert_quiet, clips_by_title, loudest_hertz
from support.product import only_report, read_until, reports, said, settled_reports, wait_for
from support.sentry_server import SentryServer

pytestmark = pytest.mark.godot

SCRIPT = (Path(__file__).parent / "game/main.gd").read_text().splitlines()


def line_of(comment):
    return next(number for number, line in enumerate(SCRIPT, 1) if line.endswith(f"# {comment}"))


def marks(report):
    return [(mark["category"], mark["text"]) for mark in report["marks"]]


def test_save_holds_the_words_tags_marks_log_and_files(game):
    played = game.play("context")
    found = clips_by_title(game.out)
    assert set(found) == {"Stuck in a wall", "Saved clip"}
    report = found["Stuck in a wall"]
    assert said(played.output, "clip") == [str(report.clip.path)]
    assert len(said(played.output, "id")[0]) == 32
    assert (report["description"], report["program"], report["release"]) == ("I jumped.\nTwice.", "Test game", "1.2.3")
    assert set(report["tags"]) == {"godot", "renderer", "level"} and report["tags"]["level"] == "höhle"
    assert [path.read_text() for path in report.folder.rglob("save.txt")] == ["a saved game"]
    assert set(marks(report)) >= {("loot", "opened 箱"), ("long", "é" * 220), ("stdout", "one"), ("stdout", "two"),
                                  ("stderr", "three"), ("stdout", "six")}
    for category, text in [("warning", "four"), ("error", "five")]:
        assert any(kind == category and line.startswith("main.gd:") and line.endswith(text)
                   for kind, line in marks(report))
    assert "Crashcam.set_tag failed" in played.errors and "add_mask needs a Control" in played.errors


def test_log_and_sound_can_be_left_out(game):
    game.set({"crashcam/recording/log": "false", "crashcam/recording/sound": "false"})
    game.play("context")
    report = clips_by_title(game.out)["Stuck in a wall"]
    assert {category for category, _ in marks(report)} == {"loot", "long"}
    assert len(report.clip.streams) == 1


@pytest.mark.parametrize("settings, titles", [
    ({}, ["Script error in fail"]),
    ({"crashcam/reports/pushed_errors": "true"}, ["Error in errors", "Script error in fail"]),
    ({"crashcam/reports/script_errors": "false"}, [])])
def test_script_error_gives_one_report_for_each_place(game, settings, titles):
    game.set(settings)
    game.play("errors")
    assert sorted(report["title"] for report in settled_reports(game.out)) == titles
    stacks = {"Script error in fail": [("fail", line_of("fails")), ("go_wrong", line_of("calls"))],
              "Error in errors": [("errors", line_of("pushes"))]}
    for title, report in clips_by_title(game.out).items():
        frames = report["threads"][0]["frames"][:len(stacks[title])]
        assert [(frame["function"], frame["line"]) for frame in frames] == stacks[title]
        assert frames[0]["file"] == "main.gd" and report.clip.packets
        assert ("health" if "Script" in title else "out of arrows") in report["exception"]["message"]


def test_master_bus_is_heard_and_recorded_across_a_new_layout(game):
    played = game.play("sound")
    assert_quiet(played)
    assert [float(peak) > -12 for peak in said(played.output, "peak")] == [True, True], "the game's own sound"
    found = clips_by_title(game.out)
    for hertz in (440, 880):
        assert loudest_hertz(found[str(hertz)].clip) == pytest.approx(hertz, rel=0.03)


def test_input_names_actions_and_never_what_is_typed(game):
    game.set({"crashcam/recording/input": "true", "display/window/stretch/mode": '"canvas_items"'})
    assert_quiet(game.play("input"))
    events = only_report(game.out)["input"]
    pressed = [(event["kind"], event["name"]) for event in events if event.get("down") and event["kind"] != "typing"]
    assert [kind for kind, _ in pressed] == ["key", "action", "key", "key", "button"], events
    assert [name for _, name in pressed[:4]] == ["W", "jump", "Escape", "F3"] and "right" in pressed[4][1].lower()
    click = next(event for event in events if event["kind"] == "button")
    assert (click["x"], click["y"]) == pytest.approx((0.25, 0.75), abs=0.01)
    assert any(event["kind"] == "typing" for event in events)


def test_game_that_draws_nothing_is_not_hung(game):
    game.set({"crashcam/reports/hang_ms.editor": 3000})
    before, after = said(game.play("idle").output, "reports")
    assert before == after


def test_crash_with_no_screen_still_has_its_stack(game):
    game.play("crash_at_once", "--headless", "--disable-crash-handler", renderer=None, status=-4)
    report = only_report(game.out)
    assert report["clip"] is None and report["threads"][0]["frames"][0]["module"] == "godot"


def test_upload_waits_for_consent(game):
    with SentryServer() as sentry:
        game.set({"crashcam/sentry/dsn.editor": f'"{sentry.dsn}"', "crashcam/sentry/wait_for_consent": "true"})
        with game.start(*game.command("consent"), stdin=-1) as process:
            read_until(process, "asking")
            assert not sentry.requests
            print(file=process.stdin, flush=True)
            wait_for(lambda: sentry.requests, "an upload", timeout=120)
            print(file=process.stdin, flush=True)
        assert b"allowed" in b"".join(request.body for request in sentry.requests)


def test_run_from_the_editor_uploads_nothing_by_default(game):
    game.set({"crashcam/sentry/dsn": '"not a DSN, so no recording could start with it"'})
    assert said(game.play("state").output, "recording") == ["true"]


@pytest.mark.parametrize("settings, words", [
    ({"crashcam/recording/fps": 500}, "fps"), ({"crashcam/recording/width": -2}, "width"),
    ({"crashcam/sentry/dsn.editor": '"nonsense"'}, "DSN"), ({}, "crashcam-recorder/bin/crashcam")])
def test_failed_start_is_explained_and_the_game_runs_on(game, settings, words):
    game.set(settings)
    if not settings:
        shutil.rmtree(game.folder / "addons/crashcam/linux/crashcam-recorder")
    played = game.play("state", "--headless", renderer=None)
    assert said(played.output, "recording") == ["false"]
    assert "the game is not being recorded" in played.errors and words in played.errors


def test_switched_off_it_says_and_leaves_nothing(game):
    game.set({"crashcam/recording/enabled.linux": "false"})
    played = game.play("state", "--headless", renderer=None)
    assert_quiet(played)
    assert said(played.output, "recording") == ["false"] and not game.out.exists() and not reports(game.out)
