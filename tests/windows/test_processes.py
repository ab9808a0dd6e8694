"""Deaths, launchers, jobs and recovery under Wine."""
import os
import signal
from pathlib import Path

import pytest

from support import product, wine
from support.clip import Clip
from support.picture_cases import assert_faithful, finish

pytestmark = pytest.mark.windows


def run_game(out, *command, flags=()):
    return wine.run(wine.CRASHCAM, "run", "--dir", wine.spelt(out), *product.SMALL, *flags, "--", *command)


@pytest.mark.parametrize("linked, flags, reason, name, code", [
    (True, ["--fast-fail", 21, "--frames", 99], "crash", "STATUS_STACK_BUFFER_OVERRUN", 0xC0000409),
    (True, ["--end", "kill"], "crash", None, 0xDEAD),
    (True, ["--end", "abort"], "crash", None, 3),
    (True, ["--end", "exit:3"], "exit", None, 3),
    (False, ["--end", "kill"], "crash", None, 0xDEAD),
    (False, ["--end", "exit:3"], "exit", None, 3),
], ids=["fast-fail", "terminate", "abort", "exit", "unlinked-terminate", "unlinked-exit"])
def test_each_death_is_named_and_keeps_its_last_frame(linked, flags, reason, name, code, out):
    with wine.Game("d3d11_game", linked=linked).start(out, "--frames", 20, *flags) as process:
        finish(process)
    report = product.only_report(out)
    assert (report["reason"], report["signal"], report["exit_code"]) == (reason, name, code)
    assert_faithful(report, 20)


def test_a_game_that_dies_before_its_recorder_is_up_is_still_named(out):
    wine.run(wine.program("pixels_game"), "--dir", wine.spelt(out), "--frames", 1)
    report = product.only_report(out)
    assert (report["signal"], report.clip.numbers) == ("EXCEPTION_ACCESS_VIOLATION", [1])


def test_an_exception_filter_gets_the_finished_clip(out):
    stdout, report = wine.Game("d3d12_game", "--filter", linked=True).crash(out, "--frames", 30)
    result, size, path = product.said(stdout, "filter")[0].split(" ", 2)
    assert (result, int(size)) == ("0", report["clip"]["bytes"]) and wine.host_path(path) == report.clip.path
    assert report["signal"] == "EXCEPTION_ACCESS_VIOLATION" and [report["id"]] == product.said(stdout, "id")
    assert_faithful(report, 30)


def test_the_recorder_outlives_the_games_job(out):
    _, report = wine.Game("pixels_game", linked=True, launchers=["job"]).crash(out, "--frames", 30)
    assert_faithful(report, 30)


def test_a_launcher_that_exits_leads_to_its_grandchild(out):
    game = wine.Game("d3d12_game", launchers=["leave", "narrow", "suspended"])
    game.crashcam = ["wine", wine.program("windows_launcher"), "suspended", wine.spelt(wine.CRASHCAM)]
    stdout, report = game.crash(out, "--frames", 30)
    assert report["program"] == "d3d12_game.exe" and int(product.said(stdout, "status")[-1]) == wine.ACCESS_VIOLATION
    assert_faithful(report, 30)


def test_a_batch_file_is_followed_and_a_sleeping_sibling_is_not_waited_for(out, tmp_path):
    script, go_on = tmp_path / "play the game.bat", tmp_path / "go-on"
    sibling = f"{wine.spelt(wine.program('pixels_game'))} --at 1:await:{wine.spelt(go_on)} --end stop --frames 1"
    script.write_text(f"@{wine.spelt(wine.program('windows_launcher'))} leave {sibling}\r\n"
                      f"@{wine.spelt(wine.program('d3d11_game'))} --frames %1\r\n@exit 0\r\n")
    try:
        with product.start("wine", wine.CRASHCAM, "run", "--dir", wine.spelt(out), *product.SMALL, "--",
                           wine.spelt(script), 30, env=wine.environment()) as process:
            assert process.wait(timeout=60) == wine.ACCESS_VIOLATION & 0xff
    finally:
        go_on.touch()
    assert_faithful(product.only_report(out), 30)


def test_a_launcher_that_drops_the_channel_is_named(out):
    game = wine.Game("d3d11_game", launchers=["forgetful"])
    result = run_game(out, *game.command, "--frames", 20, "--at", "20:sleep:2000", "--end", "stop",
                      flags=["--capture", "hook"])
    assert result.returncode == 0 and "no frames seen: d3d11_game.exe runs without the hook" in result.stderr


def test_a_linked_game_finds_its_masked_run_through_its_ancestors(out, tmp_path):
    game = wine.Game("pixels_game", launchers=["forgetful", "narrow"])
    run_game(out, *game.command, "--dir", wine.spelt(tmp_path / "own"), "--frames", 20, flags=["--mask", "0,0,1,1"])
    assert product.only_report(out).clip.last_frame.luma.max() < 30 and not (tmp_path / "own").exists()


def test_output_to_one_file_keeps_its_order(out, tmp_path):
    script, lines = tmp_path / "talk.bat", [f"{number}th" for number in range(40)]
    script.write_text("".join(f"@echo {line}{'>&2' * (number % 2)}\r\n" for number, line in enumerate(lines))
                      + "@exit 3\r\n")
    outer = tmp_path / "outer.bat"
    outer.write_text(f'@"{wine.spelt(wine.CRASHCAM)}" run --dir "{wine.spelt(out)}" --log -- "{wine.spelt(script)}" '
                     f'>"{wine.spelt(tmp_path / "both")}" 2>&1\r\n')
    wine.run("cmd", "/c", wine.spelt(outer))
    assert (tmp_path / "both").read_text().split()[:40] == lines
    assert {mark["category"] for mark in product.only_report(out)["marks"]} == {"stdout"}


def test_output_passes_through_and_reaches_the_report(out):
    said = 'a "quoted" \\ слово\\'
    result = run_game(out, wine.spelt(wine.program("d3d11_game")), "--frames", 9, "--at", f"5:say:{said}",
                      flags=["--log"])
    assert result.stdout == said + "\n"
    assert [mark["text"] for mark in product.only_report(out)["marks"]].count(said) == 1


def test_what_cannot_run_has_the_statuses_of_env(out, tmp_path):
    (tmp_path / "text.exe").write_text("no program")
    missing = run_game(out, "no-such-game")
    assert missing.returncode == 127 and "no-such-game" in missing.stderr
    assert run_game(out, wine.spelt(tmp_path / "text.exe")).returncode == 126
    assert not product.reports(out) and not product.rings(out)


def test_a_hang_is_reported_and_recording_goes_on(out, tmp_path):
    go_on = tmp_path / "go-on"
    flags = ["--frames", 40, "--at", f"20:await:{wine.spelt(go_on)}", "--end", "stop"]
    with wine.Game("d3d11_game").start(out, *flags, hang_ms=3000) as process:
        try:
            product.wait_for(lambda: product.reports(out), "the hang report")
        finally:
            go_on.touch()
        finish(process)
    report = product.only_report(out)
    assert report["reason"] == "hang" and process.returncode == 0
    assert_faithful(report, 19)


def holders_of(path):
    """The host's ids of the Windows programs that have this file open."""
    found = set()
    for descriptor in Path("/proc").glob("[0-9]*/fd/*"):
        try:
            if descriptor.readlink() == path and b"crashcam.exe" in (descriptor.parents[1] / "cmdline").read_bytes():
                found.add(int(descriptor.parts[2]))
        except OSError:
            continue
    return found


def test_footage_is_recovered_when_game_and_recorder_die_together(out, tmp_path):
    game = wine.Game("d3d11_game", linked=True)
    snapshot = tmp_path / "snapshot.mp4"
    with game.start(out, "--at", "40:await:never", snapshot_path=wine.spelt(snapshot), snapshot_ms=100) as process:
        try:
            identity = product.read_until(process, "id")
            product.read_until(process, "awaiting")
            # A snapshot that reaches the end shows that the ring does.
            product.wait_for(lambda: snapshot.exists() and copy_of(snapshot).numbers[-1] >= 35, "the snapshot")
            (recorder,) = holders_of(product.rings(out)[0])
            os.kill(recorder, signal.SIGSTOP)
        finally:
            process.kill()
        os.kill(recorder, signal.SIGKILL)
    product.wait_for(lambda: game.command_on("recover", out) or product.reports(out), "the ring's lock to be free")
    report = product.only_report(out)
    assert (report["reason"], report["id"]) == ("recovered", identity)
    assert_faithful(report, 39)


def copy_of(snapshot):
    copy = snapshot.with_name("copy.mp4")
    copy.write_bytes(snapshot.read_bytes())
    return Clip(copy)


def test_a_snapshot_is_whole_whenever_it_is_read(out, tmp_path):
    snapshot, ends = tmp_path / "snapshot.mp4", []
    game = wine.Game("d3d12_game", linked=True)
    with game.start(out, "--frames", 60000, snapshot_path=wine.spelt(snapshot), snapshot_ms=100) as process:
        try:
            product.wait_for(snapshot.exists, "the first snapshot", timeout=60)
            product.wait_for(lambda: ends.append(copy_of(snapshot).numbers[-1]) or len(set(ends)) == 3, "newer ones")
        finally:
            process.kill()
    assert ends == sorted(ends)
    # Wine gives a process that the host has killed the exit code 0.
    assert product.only_report(out)["reason"] == "crash"
