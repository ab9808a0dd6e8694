"""`crashcam run` around real launchers. The game is the OpenGL one, which here knows nothing of crashcam."""
import os
import pty
import shlex
import shutil
import signal
import subprocess
import time

import pytest

from support import demo
from support.product import (BUILD, CRASHCAM, at, is_running, only_report, pixels_game, program, read_until,
                             reports, run, said, settled_reports, start, wait_for)


def game(*script):
    return shlex.join(str(word) for word in (program("gl_game"), "--size", "320x180", "--frames", 20, *script))


@pytest.fixture
def launch(out, display):
    """Starts a shell script under `crashcam run`."""
    def start_script(script, *flags, command=CRASHCAM, **options):
        return start(command, "run", "--dir", out, "--size", "320x180", *flags, "--", "sh", "-c", script,
                     env={**display, "LIBGL_ALWAYS_SOFTWARE": "1", "CRASHCAM_RECORDER": ""}, **options)
    return start_script


def finish(process, **options):
    with process:
        stdout, stderr = process.communicate(timeout=50, **options)
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def test_grandchild_crash_is_reported_promptly_while_a_sibling_sleeps_on(launch, out):
    result = finish(launch(f"sleep 600 >/dev/null 2>&1 & echo sibling $!; (sleep 0.5; exec {game()}) & exit 0"))
    sibling = int(said(result.stdout, "sibling")[0])
    try:
        report = only_report(out)
        assert (result.returncode, report["signal"], report["program"]) == (139, "SIGSEGV", "gl_game")
        report.clip.assert_ends_at(20)
        assert is_running(sibling)
    finally:
        os.kill(sibling, signal.SIGKILL)


def test_sibling_does_not_hold_up_a_clean_end(launch, out):
    result = finish(launch(f"sleep 600 >/dev/null 2>&1 & echo sibling $!; {game('--end', 'stop')}"))
    os.kill(int(said(result.stdout, "sibling")[0]), signal.SIGKILL)
    assert (result.returncode, result.stderr, settled_reports(out)) == (0, "", [])


def test_script_that_hides_the_crash_does_not_give_status_0(launch, out):
    result = finish(launch(f"{game()} 2>/dev/null; exit 0"))
    assert result.returncode in (139, 1) and only_report(out)["reason"] == "crash"


def test_launcher_with_a_window_hands_over_to_its_game(launch, out):
    result = finish(launch(f"{game('--size', '640x480', '--end', 'stop')}; {game('--frames', 40)} &"))
    report = only_report(out)
    assert result.returncode == 139 and report.clip.numbers.count(1) == 2
    assert report.clip.numbers[-1] >= 36 and report.clip.last_frame.box == (0, 0, 320, 180)


def test_largest_of_several_presenting_processes_is_followed(launch, out):
    small = game("--size", "200x200", "--frames", 100, "--end", "stop")
    result = finish(launch(f"{small} & {game('--size', '640x360', '--frames', 60)}; wait"))
    crash = only_report(out)
    frames = list(crash.clip.frames())
    first = next(i for i, frame in enumerate(frames) if frame.box[2] == 320)
    assert result.returncode != 0 and all(frame.box[2] == 320 for frame in frames[first:]) and frames[-1].number >= 56


def test_launcher_that_starts_its_crashed_game_again_gets_a_report_for_each(launch, out):
    finish(launch(f"{game()}; {game('--frames', 30, '--end', 'abort')}"))
    first, second = settled_reports(out)
    assert first["id"] != second["id"] and first["reason"] == second["reason"] == "crash"
    first.clip.assert_ends_at(20)
    second.clip.assert_ends_at(30)


def linked(*script):
    return shlex.join(str(word) for word in pixels_game("unused", *script))


def test_game_started_again_at_once_has_its_own_id_report_and_privacy(launch, out):
    result = finish(launch(f"{linked('--frames', 20, *at(20, 'pause:1'))}; {linked('--frames', 9, '--end', 'abort')}"))
    first, second = settled_reports(out)
    assert [first["id"], second["id"]] == said(result.stdout, "id") and first["id"] != second["id"]
    second.clip.assert_ends_at(9)


def test_another_process_that_lives_on_does_not_double_the_report(launch, out, tmp_path):
    helper = linked("--set", "passive=1", *at(1, f"await:{tmp_path}/go", "exit:0"))
    with launch(f"{helper} & exec {linked('--frames', 30)}") as command:
        wait_for(lambda: reports(out), "the report")
        time.sleep(0.5)
        (tmp_path / "go").touch()
    assert (command.returncode, only_report(out)["signal"]) == (139, "SIGSEGV")


def test_daemon_that_dies_after_a_clean_game_is_no_crash(launch, out):
    result = finish(launch(f"{game('--end', 'stop')}; sh -c 'sleep 0.5; kill -SEGV $$' & exit 0"))
    assert (result.returncode, settled_reports(out)) == (0, [])


def test_process_that_outlives_run_can_still_print_under_log(launch):
    assert finish(launch("(sleep 1; echo still here) & exit 3", "--log")).stdout == "still here\n"


def test_hook_never_takes_over_from_a_game_that_has_stopped_recording(launch, out):
    finish(launch(game("--dir", "unused", "--secret", "--frames", 60, *at(20, "leave"))))
    frames = list(only_report(out).clip.frames())
    assert frames[-1].number < 20 and not any(frame.shows_secret for frame in frames)


def test_steam_style_command_reaches_a_game_in_a_container(launch, out):
    """%command% becomes a chain of wrappers, the last of which enters a user namespace."""
    result = finish(launch(f"exec env SteamAppId=1 nice setsid --wait unshare --user --map-root-user {game()}"))
    assert result.returncode != 0, result.stderr
    only_report(out).clip.assert_ends_at(20)


def test_game_built_with_address_sanitizer_is_recorded(launch, out, tmp_path):
    game = demo.build(tmp_path / "bricks", "-fsanitize=address")
    with launch(f"PULSE_SERVER={demo.NO_SOUND_SERVER} exec {game}", "--save-on-exit") as command:
        assert "a brick broke" in command.stderr.readline()
        command.terminate()
    assert len(only_report(out).clip.numbers) > 3


def test_hooks_work_from_a_folder_whose_name_ld_preload_cannot_spell(launch, out, tmp_path):
    home = tmp_path / "My Games: Игры"
    shutil.copytree(BUILD / "lib/crashcam", home / "lib/crashcam")
    (home / "bin").mkdir()
    result = finish(launch(game(), command=shutil.copy(CRASHCAM, home / "bin")))
    assert "ld.so" not in result.stderr
    only_report(out).clip.assert_ends_at(20)


@pytest.mark.parametrize("script, reason", [
    (f"LD_PRELOAD= {game('--frames', 60)}", "gl_game was started without our LD_PRELOAD"),
    (f"env -i DISPLAY=$DISPLAY {game('--frames', 60)}", "gl_game was started with a cleared environment"),
    ("sleep 0.3; kill -SEGV $$", "draw with neither OpenGL nor Vulkan")])
def test_game_that_never_presents_is_told_with_the_likely_reason(launch, out, script, reason):
    result = finish(launch(script, "--capture", "hook"))
    report = only_report(out)
    assert report["clip"] is None and result.returncode == 139
    assert all("no frames seen" in text and reason in text for text in (result.stderr, report["problem"]))


@pytest.mark.parametrize("bits, reason", [(32, "32-bit program"), (64, "linked statically")])
def test_game_that_no_hook_can_enter_is_told_as_such(launch, tmp_path, bits, reason):
    (tmp_path / "old.c").write_text("void _start(void) { for (;;) {} }")
    subprocess.run(["cc", f"-m{bits}", "-nostdlib", "-static", "-o", "old", "old.c"], cwd=tmp_path, check=True)
    result = finish(launch(f"timeout 1 {tmp_path}/old; exit 0"))
    assert result.returncode == 0 and f"no frames seen: old is {'a ' * (bits == 32)}{reason}" in result.stderr


@pytest.mark.parametrize("flags", [[], ["--log"]])
def test_input_output_and_status_pass_through(launch, out, flags):
    result = finish(launch("cat; echo error >&2; exit 7", *flags, stdin=subprocess.PIPE), input="typed\n")
    assert (result.returncode, result.stdout, result.stderr.splitlines()[0]) == (7, "typed\n", "error")
    report = only_report(out)
    assert (report["reason"], report["exit_code"], report["program"]) == ("exit", 7, "sh")


def test_last_words_without_a_line_end_reach_the_report(launch, out):
    finish(launch(r"printf '\033[1;31mfatal\033[0m: no floor' >&2; kill -ABRT $$", "--log"))
    assert [(mark["category"], mark["text"]) for mark in only_report(out)["marks"]] == [("stderr", "fatal: no floor")]


def test_game_keeps_its_terminal_under_log(launch, out):
    ours, theirs = pty.openpty()
    finish(launch("test -t 1 && echo a terminal; exit 1", "--log", stdout=theirs))
    assert os.read(ours, 100) == b"a terminal\r\n"
    assert [mark["text"] for mark in only_report(out)["marks"]] == ["a terminal"]


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("save_on_exit", [False, True])
def test_signal_is_passed_on_and_is_no_crash(out, name, save_on_exit):
    flags = ["--size", "640x360", *["--save-on-exit"] * save_on_exit]
    with start(CRASHCAM, "run", "--dir", out, *flags, "--",
               *pixels_game("unused", "--frames", 6000, *at(10, "say:running"))) as command:
        read_until(command, "running")
        command.send_signal(signal.Signals[name])
    assert command.returncode == 128 + signal.Signals[name]
    assert [(report["reason"], report["signal"]) for report in settled_reports(out)] == [("exit", name)] * save_on_exit


def test_signal_reaches_the_game_behind_a_script(launch, out):
    with launch(f"{game('--frames', 6000, *at(10, 'say:running'))}; echo never") as command:
        read_until(command, "running")
        command.terminate()
    assert (command.returncode, settled_reports(out)) == (143, [])


def test_save_on_exit_keeps_a_good_run_with_its_tags(launch, out):
    result = finish(launch(game("--end", "stop"), "--save-on-exit", "--tag", "build=1=2", "--fragmented"))
    report = only_report(out)
    assert (result.returncode, report["reason"], report["exit_code"]) == (0, "exit", 0)
    assert report["tags"] == {"build": "1=2"}
    report.clip.assert_ends_at(20)


def test_recording_outlives_run_itself(launch, out, tmp_path):
    with launch(f"exec {game(*at(10, f'await:{tmp_path}/go'))} 2>/dev/null") as command:
        read_until(command, "awaiting")
        command.kill()
        time.sleep(0.2)
        (tmp_path / "go").touch()
        wait_for(lambda: list(out.glob("reports/[!.]*")), "the report")
    only_report(out).clip.assert_ends_at(20)


def test_game_can_still_print_under_log_once_run_is_killed(launch, out, tmp_path):
    with launch(f"exec {game(*at(10, f'await:{tmp_path}/go', 'say:still here'))}", "--log") as command:
        read_until(command, "awaiting")
        command.kill()
        command.wait()
        (tmp_path / "go").touch()
        assert "still here" in command.stdout.read() + command.stderr.read()
    only_report(out).clip.assert_ends_at(20)


def test_flags_win_over_the_options_of_a_game_that_joins(out, tmp_path):
    run(CRASHCAM, "run", "--dir", out, "--size=256X144", "--window=1.5m", "--bitrate", "2M", "--",
        *pixels_game(tmp_path / "its own", "--frames", 10))
    assert (only_report(out).clip.width, (tmp_path / "its own").exists()) == (256, False)
