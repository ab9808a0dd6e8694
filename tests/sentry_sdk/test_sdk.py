"""crashcam_sentry.h against the real sentry-native. scripts/check-sentry-sdk runs it."""
from pathlib import Path

import pytest

from support.clip import Clip
from support.outbox import states
from support.product import only_report, program, run, wait_for
from support.sentry_server import SentryServer

pytestmark = pytest.mark.sentry_sdk


@pytest.fixture
def sentry():
    with SentryServer() as server:
        yield server


@pytest.fixture
def play(sentry, out, tmp_path):
    """Crashes the game, then starts it again, which is when the SDK sends its event."""
    def crash_and_restart(*flags):
        game = [program("sdk_game"), "--out", out, "--database", tmp_path / "database", "--dsn", sentry.dsn, *flags]
        assert run(*game, "--frames", 40, "--at", "1:ready", "--end", "abort").returncode != 0
        report = only_report(out)
        wait_for(lambda: states(out) != ["queued"], "the recorder to send")
        assert run(*game, "--frames", 0).returncode == 0
        return report
    return crash_and_restart


def items_by_type(sentry, folder):
    items = [item for envelope in sentry.parsed(folder) for item in envelope["items"]]
    assert len({item["header"]["type"] for item in items}) == len(items)
    return {item["header"]["type"]: item for item in items}


@pytest.mark.parametrize("flags", [[], ["--consent", "give"]])
def test_one_event_from_the_sdk_links_to_our_replay(play, sentry, tmp_path, flags):
    report = play(*flags)
    items = items_by_type(sentry, tmp_path)
    event, replay = items["event"]["event"], items["replay_video"]
    assert event["sdk"]["name"] == "sentry.native" and "attachment" not in items
    assert event["contexts"]["replay"]["replay_id"] == replay["event"]["replay_id"] == report["id"]
    assert replay["event"]["release"] == "caves@2"
    Clip(replay["file"]).assert_ends_at(40)


def test_hook_attaches_the_clip_to_the_sdks_event_and_chains_the_games_own(play, sentry, tmp_path):
    report = play("--hook", "keep")
    items = items_by_type(sentry, tmp_path)
    assert items["event"]["event"]["logger"] == "the game's own hook" and report["signal"] == "SIGABRT"
    assert items["attachment"]["header"]["content_type"] == "video/mp4"
    assert Path(items["attachment"]["file"]).read_bytes() == Path(items["replay_video"]["file"]).read_bytes()
    Clip(items["attachment"]["file"]).assert_ends_at(40)


@pytest.mark.parametrize("flags", [["--consent", "none"], ["--consent", "revoke"], ["--hook", "drop"]])
def test_replay_is_held_when_the_sdk_sends_nothing(play, sentry, out, flags):
    play(*flags)
    assert states(out) == ["held"] and not any("replay_video" in request.types for request in sentry.requests)
