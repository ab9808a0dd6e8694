"""A managed game's ends, on Mono and .NET: each gives one report or none, with its true cause."""
import pytest

from support.product import CRASHCAM, ROOT, only_report, said, settled_reports

pytestmark = pytest.mark.csharp
NULL_KEY = "System.NullReferenceException in Scenes.Door.Open"


def functions(report):
    return [frame["function"] for frame in report["threads"][0]["frames"]]


def test_unhandled_exception_gives_one_report_with_its_stack_though_the_recording_was_dropped(play, out):
    result = play("Contract")
    report = only_report(out)
    assert result.returncode != 0 and "NullReferenceException" in result.stderr
    assert (report["reason"], report["title"], report["program"]) == ("crash", NULL_KEY, "Game")
    assert report["threads"][0]["crashed"] and functions(report) == ["Scenes.Door.Open", "Scenes.Contract", "Game.Main"]
    call = report["threads"][0]["frames"][1]
    assert "// the fatal call" in (ROOT / "tests/csharp" / call["file"]).read_text().splitlines()[call["line"] - 1]
    assert [(mark["category"], mark["text"]) for mark in report["marks"]] == [("loot", "opened the chest")]
    assert report.clip.numbers[-1] == 8 and report.clip.last_frame.shows_secret


@pytest.mark.parametrize("scene, stacks", [("InsideUsing", False), ("InsideUsing", True), ("InsideAsyncUsing", False)])
def test_using_block_does_not_lose_the_crash(play, out, scene, stacks):
    play(scene, Stacks=stacks)
    report = only_report(out)
    assert (report["reason"], report["title"], report.clip.numbers[-1]) == ("crash", NULL_KEY, 8)


def test_exception_after_the_using_block_gives_no_report(play, out):
    assert "NullReferenceException" in play("AfterUsing").stderr and settled_reports(out) == []


def test_footage_that_waited_for_an_exception_goes_when_none_comes(play, out):
    assert play("KilledLongAfterUsing").returncode == -9 and settled_reports(out) == []


def test_linked_game_under_run_gives_one_report(play, out):
    play("InsideUsing", before=[CRASHCAM, "run", "--dir", out, "--size", "320x180", "--"])
    assert (only_report(out)["title"], only_report(out).clip.numbers[-1]) == (NULL_KEY, 8)


def test_exception_on_a_thread_names_it_and_its_cause(play, out):
    play("OnAThread")
    report = only_report(out)
    assert (report["title"], report["threads"][0]["name"]) == ("System.FormatException in Scenes.OnAThread", "loader")
    assert report["exception"]["message"] == "dör 🚪 ---> System.Collections.Generic.KeyNotFoundException: no key"


def test_title_passes_over_the_runtimes_wrapper_and_its_frames(play, out):
    play("InATask")
    report = only_report(out)
    assert report["title"] == "System.Collections.Generic.KeyNotFoundException in Scenes.Load"
    assert functions(report)[0].startswith("System.") and functions(report)[-2:] == ["Scenes.InATask", "Game.Main"]


def test_exception_with_no_stack_and_a_message_that_throws_is_still_reported(play, out):
    assert play("WithABrokenMessage").returncode == 0
    assert (only_report(out)["reason"], only_report(out)["title"]) == (
        "crash", "Scenes.Rude in Scenes.WithABrokenMessage")


@pytest.mark.parametrize("stacks", [False, True])
def test_caught_null_reference_and_a_plain_end_give_no_report(play, out, stacks):
    result = play("Caught", Stacks=stacks)
    assert (result.returncode, said(result.stdout, "start"), len(said(result.stdout, "caught"))) == (0, ["Ok"], 20)
    assert settled_reports(out) == []


def test_survived_exception_is_reported_once(play, out):
    result = play("Reported")
    managed, script = settled_reports(out)
    assert said(result.stdout, "saved") == [f"Ok {managed.clip.path}", "Ok none"]
    assert [(report["reason"], report["title"]) for report in (managed, script)] == [
        ("manual", NULL_KEY), ("manual", "KeyError in open_door")]


def test_fault_in_native_code_is_the_cause(play, game, out):
    # Mono leaves its handler and removes ours before it aborts, which only the hook of `run` outlasts.
    play("InNativeCode", Stacks=True, before=[CRASHCAM, "run", "--dir", out, "--"] if game[0] == "mono" else [])
    report = only_report(out)
    assert (report["reason"], report["signal"]) == ("crash", "SIGSEGV") and int(report["fault"]["address"], 16) < 4096
    assert "libc.so.6" in [frame["module"] for frame in report["threads"][0]["frames"]]


def test_game_reports_its_own_crash(play, out):
    result = play("ByItsOwnReport")
    report = only_report(out)
    assert (report["reason"], report["signal"]) == ("crash", "SIGFPE")
    assert said(result.stdout, "saved") + said(result.stdout, "id") == [str(report.clip.path), report["id"]]


def test_exit_with_a_bad_status_is_reported(play, out):
    assert play("WithAStatus").returncode == 3
    assert only_report(out)["reason"] == "exit"


def test_game_may_keep_its_exceptions_to_itself(play, out):
    play("OnAThread", ReportUnhandledExceptions=False)
    assert only_report(out)["exception"] is None
