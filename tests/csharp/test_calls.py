"""The binding's calls on Mono and .NET, judged by the reports and clips that they lead to."""
import numpy as np
import pytest

from support.product import only_report, said, settled_reports
from support.sentry_server import SentryServer

pytestmark = pytest.mark.csharp


def output(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return lambda name: said(result.stdout, name)


def test_save_holds_the_words_and_context_and_nothing_private(play, out):
    says = output(play("Saves", Release="caves@2", Environment="test", User="ann", Program="Caves"))
    report = only_report(out)
    assert says("saved") == [f"Ok {report.clip.path}"] and says("stats") == ["Recording 11 1 libx264 0.1.0"]
    assert (report["title"], report["description"]) == ("The door is stuck", "I pushed.\nThen I pulled.")
    assert [report[name] for name in ("release", "environment", "user", "program", "tags")] == [
        "caves@2", "test", "ann", "Caves", {"kept": "yes"}]
    assert [(mark["category"], mark["text"]) for mark in report["marks"]] == [
        ("löot", "鍵 \ufffd 🚪"), ("long", "é" * 220)]
    assert (report.folder / "files/sävë.txt").read_text() == "slot 1"
    assert report.clip.numbers[0] > 3 and report.clip.numbers[-1] == 11
    assert not any(frame.shows_secret for frame in report.clip.frames())


def test_each_form_of_picture_is_recorded_and_a_mask_count_past_the_array_hides_all(play, out):
    assert output(play("Pictures"))("refused") == ["ErrorMasks"] * 4
    frames = list(only_report(out).clip.frames())
    shown = [frame for frame in frames if frame.luma.max() > 20]
    assert {(frame.number - 1) // 4 for frame in shown} == {0, 1, 2} and frames[-1] not in shown
    for frame in shown:
        assert frame.shows_secret == (frame.number <= 8) and np.abs(frame.rgb(1 / 16, 0.3) - (255, 0, 0)).max() < 30


def test_sound_keeps_its_pitch_and_its_channel(play, out):
    assert output(play("Sound"))("refused") == []
    left, right = only_report(out).clip.sound.T
    assert np.abs(np.fft.rfft(left)).argmax() * 48000 / len(left) == pytest.approx(1000, abs=20)
    assert np.abs(left).max() > 0.4 > 0.05 > np.abs(right).max()


def test_input_is_on_the_timeline_and_an_unlisted_key_is_only_typing(play, out):
    assert output(play("Input"))("results") == ["Ok"]
    events = {event["kind"]: event for event in reversed(only_report(out)["input"])}
    assert set(events) == {"key", "pointer", "button", "wheel", "pad_button", "pad_axis", "action", "typing"}
    assert (events["key"]["name"], events["action"]["name"]) == ("F5", "jümp")
    assert (events["button"]["x"], events["button"]["y"], events["pad_axis"]["value"]) == (0.25, 0.75, -1)


def test_opengl_is_captured_and_masked(play, out):
    says = output(play("OpenGl"))
    clip = only_report(out).clip
    assert (says("created"), says("refused"), clip.numbers[-1]) == (["Ok"], [], 8)
    assert not any(frame.shows_secret for frame in clip.frames())


def test_capture_that_cannot_be_made_does_nothing(play):
    result = play("NoDevice")
    assert output(result)("created") == ["ErrorGraphics ErrorArgument ErrorLibrary ErrorLibrary"]
    assert output(result)("captured") == ["Off Off Off Off 0 0"] and "this system has no D3D11Capture" in result.stderr


def test_bad_arguments_are_refused_and_said_once(play):
    result = play("BadArguments")
    assert output(result)("results") == [" ".join(["ErrorArgument"] * 10)]
    assert output(result)("others") == ["ErrorPictureSize ErrorMasks Ok ErrorLimit"]
    assert result.stderr.count("a picture was left out") == result.stderr.count("sound was left out") == 1


@pytest.mark.parametrize("how, start, message", [
    ({}, "Ok", ""),
    ({"env": {"CRASHCAM_DISABLE": 1}}, "Off", ""),
    ({"env": {"LD_LIBRARY_PATH": ""}}, "ErrorLibrary", "crashcam: not recording: the native library cannot be loaded"),
    ({"RecorderPath": "missing"}, "ErrorRecorderNotFound", "crashcam: cannot run the recorder missing"),
    ({"Window": -1}, "ErrorOptionWindowMs", "crashcam: window_ms"),
    ({"MaxClipBytes": -1}, "ErrorOptionMaxClipBytes", "crashcam: max_clip_bytes")])
def test_game_runs_on_after_any_start_and_after_the_end(play, how, start, message):
    result = play("EveryCall", **how)
    says = output(result)
    assert says("start") == [start] and says("results") == ["Ok" if start == "Ok" else "Off", "Off"]
    assert says("rest") == ["False" + " Off" * 6] and says("described") != [""]
    assert result.stderr.startswith(message) and bool(result.stderr) == bool(message)


def test_frame_allocates_nothing(play):
    assert output(play("Garbage"))("bytes") == ["0 True True"]


def test_collections_neither_break_the_log_nor_wait_for_the_librarys_thread(play, out):
    says = output(play("Collections"))
    assert sum("libx264" in line for line in says("log")) == 2 and says("saved") == ["Ok"]
    assert None not in only_report(out).clip.numbers


def test_dispose_may_overlap_calls_on_other_threads(play, out):
    assert output(play("DisposedWhileInUse"))("start") == ["Ok"] * 3
    assert settled_reports(out) == []


def test_held_reports_are_listed_then_sent_or_deleted(play, out):
    with SentryServer() as sentry:
        says = output(play("Consent", SentryDsn=sentry.dsn, HoldUploads=True))
    assert says("report") == ["Held manual True True True"] * 2
    assert (says("answers"), says("closed")) == (["Ok Unknown Ok"], ["Off"])
    assert only_report(out)["title"] == "first"
    assert sum("replay_video" in request.types for request in sentry.requests) == 1
