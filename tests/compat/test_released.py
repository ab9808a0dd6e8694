"""The last release and this build, each with the other. scripts/check-compat builds the release."""
import json
import os
import signal
from pathlib import Path

import pytest

from support.outbox import states, upload
from support.outside import assert_crash_is_recorded, assert_has_the_game, assert_run_masks, compile_game, succeed
from support.product import (BUILD, CRASHCAM, ROOT, is_running, only_report, read_until, reports, rings, run, said,
                             start, wait_for)
from support.sentry_server import Answer, SentryServer

pytestmark = pytest.mark.compat


@pytest.fixture(scope="module")
def released():
    assert "CRASHCAM_RELEASED" in os.environ, "run these tests through scripts/check-compat"
    return Path(os.environ["CRASHCAM_RELEASED"])


@pytest.fixture
def old_recorder(released):
    return {"CRASHCAM_RECORDER": released / "bin/crashcam"}


@pytest.fixture
def old_static_game(released, tmp_path):
    return compile_game(tmp_path / "game", released / "include", released / "lib", "static")


@pytest.fixture(params=["static", "shared", "shared, with the new library"])
def old_game(request, released, tmp_path):
    """The program and its environment."""
    link, _, swapped = request.param.partition(", ")
    game = compile_game(tmp_path / "game", released / "include", released / "lib", link)
    env = {"LD_LIBRARY_PATH": BUILD / "lib" if swapped else ""}
    if link == "shared":
        assert f"=> {BUILD if swapped else released}/lib/libcrashcam.so.0" in succeed("ldd", game, env=env)
    return game, env


@pytest.fixture(params=["static", "shared"])
def new_game(request, tmp_path):
    return compile_game(tmp_path / "game", ROOT / "include", BUILD / "lib", request.param)


@pytest.mark.parametrize("words", [[], ["mask"]])
def test_old_game_is_recorded_by_the_new_recorder(old_game, out, words):
    game, env = old_game
    result = assert_crash_is_recorded(game, out, *words, env=env)
    assert said(result.stdout, "warning") == []


def test_old_game_obeys_the_mask_of_the_new_run(old_game, out):
    game, env = old_game
    assert said(assert_run_masks(CRASHCAM, game, out, env).stdout, "warning") == []


def assert_warned_once(result):
    warning, = said(result.stdout, "warning")
    assert "older version" in warning


@pytest.mark.parametrize("words", [[], ["mask"]])
def test_new_game_is_recorded_by_the_old_recorder_and_says_so(new_game, old_recorder, out, words):
    assert_warned_once(assert_crash_is_recorded(new_game, out, *words, env=old_recorder))


def test_new_game_obeys_the_mask_of_the_old_run_and_says_that_it_is_old(new_game, released, out):
    assert_warned_once(assert_run_masks(released / "bin/crashcam", new_game, out))


def test_old_ring_is_recovered_and_listed_beside_an_old_report(old_static_game, old_recorder, out):
    with start(old_static_game, out, "stay", env=old_recorder) as game:
        recorder, last = int(read_until(game, "recorder")), read_until(game, "last")
        read_until(game, "saved")
        # Stopped first, or it would start another recorder.
        game.send_signal(signal.SIGSTOP)
        os.waitpid(game.pid, os.WUNTRACED)
        os.kill(recorder, signal.SIGKILL)
        wait_for(lambda: not is_running(recorder), "the recorder to die")
        game.kill()
    assert len(rings(out)) == 1
    succeed(CRASHCAM, "recover", "--dir", out)
    listed = json.loads(run(CRASHCAM, "list", "--json", "--dir", out).stdout)
    assert sorted(entry["reason"] for entry in listed) == ["manual", "recovered"] and not rings(out)
    for report in reports(out):
        assert_has_the_game(report, f"last {last}", hidden=False)


def assert_delivered(sentry, report):
    event, replay = sentry.accepted
    assert event.event["contexts"]["replay"]["replay_id"] == report["id"] and replay.types == ["replay_video"]
    assert event.attachments["clip.mp4"] == report.clip.path.read_bytes()


def test_old_queued_report_is_sent_once(old_static_game, old_recorder, out):
    with SentryServer(up=False) as sentry:
        recorder, = said(run(old_static_game, out, "dsn", sentry.dsn, env=old_recorder).stdout, "recorder")
        wait_for(lambda: not is_running(recorder), "the old recorder to give up")
        assert states(out) == ["queued"]
        sentry.come_up()
        assert [upload(out).returncode for _ in range(2)] == [0, 0] and states(out) == ["sent"]
        assert_delivered(sentry, only_report(out))


def test_old_held_report_is_sent_only_when_named(old_static_game, old_recorder, out):
    with SentryServer() as sentry:
        run(old_static_game, out, "hold", "dsn", sentry.dsn, env=old_recorder)
        report = only_report(out)
        upload(out)
        assert states(out) == ["held"] and not sentry.requests
        assert upload(out, report["id"]).returncode == 0
        assert_delivered(sentry, report)


def test_old_rate_limit_is_obeyed(old_static_game, old_recorder, out):
    with SentryServer() as sentry:
        sentry.script.append(Answer(200, {"X-Sentry-Rate-Limits": "3600:replay:key"}))
        recorder, = said(run(old_static_game, out, "dsn", sentry.dsn, env=old_recorder).stdout, "recorder")
        wait_for(lambda: not is_running(recorder), "the old recorder to finish")
        assert "the replay waits" in upload(out).stderr
        assert sentry.log == [("event", 200)] and states(out) == ["queued"]
