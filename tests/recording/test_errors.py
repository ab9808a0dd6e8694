"""Whatever is wrong is named, and a linked game runs on."""
import json
import shutil

import pytest

from support.product import (CRASHCAM, Result, State, at, number, only_report, pixels_game, program, run, said,
                             settled_reports)


@pytest.mark.parametrize("field, value", [
    ("window_ms", 999), ("window_ms", 600001), ("fps", 121), ("width", 641), ("height", 126), ("bitrate_kbps", 99),
    ("keyframe_ms", 10001), ("encoder", "hardwear"), ("max_clip_bytes", 1000), ("hang_ms", 5), ("snapshot_ms", 5),
    ("keep_reports", 10001), ("sentry_mode", 7), ("sentry_dsn", "not a DSN"), ("release", "x" * 201),
    ("environment", "x" * 65), ("snapshot_path", "/dev/null/now.mp4")])
def test_bad_option_is_named_and_the_game_runs_on(out, field, value):
    game = run(*pixels_game(out, "--frames", 3, "--end", "stop", *at(2, "mark:x", "save", "stats"), **{field: value}))
    assert game.returncode == 0
    assert field in said(game.stdout, "start")[0] and said(game.stdout, "log")
    assert number(said(game.stdout, "state")[0]) == State.OFF


def test_unwritable_directory_is_named(tmp_path):
    (tmp_path / "file").touch()
    for directory in (tmp_path / "file/out", tmp_path / "file", "/proc/crashcam", "/sys"):
        game = run(*pixels_game(directory, "--frames", 3, "--end", "stop"))
        assert game.returncode == 0 and "directory" in said(game.stdout, "start")[0]
        assert str(directory) in said(game.stdout, "log")[0]
        result = run(CRASHCAM, "run", "--dir", directory, "--", "true")
        assert result.returncode == 125 and str(directory) in result.stderr


def test_missing_recorder_is_named(out, tmp_path):
    command = pixels_game(out, "--frames", 3, "--end", "stop")
    wrong = run(*command, env={"CRASHCAM_RECORDER": tmp_path / "nowhere"})
    absent = run(*command, env={"CRASHCAM_RECORDER": "", "PATH": tmp_path})
    for game in (wrong, absent):
        assert game.returncode == 0 and "recorder" in said(game.stdout, "start")[0]
    assert "nowhere, from CRASHCAM_RECORDER: No such file" in said(wrong.stdout, "log")[0]
    assert "cannot find the recorder" in said(absent.stdout, "log")[0]


@pytest.mark.parametrize("place", ["beside the game", "on PATH", "in recorder_path"])
def test_recorder_is_found(out, tmp_path, place):
    command = pixels_game(out, "--frames", 5, **({"recorder_path": CRASHCAM} if place == "in recorder_path" else {}))
    if place == "beside the game":
        command[0] = shutil.copy(program("pixels_game"), tmp_path)
        (tmp_path / "crashcam").symlink_to(CRASHCAM)
    run(*command, env={"CRASHCAM_RECORDER": "", "PATH": CRASHCAM.parent if place == "on PATH" else "/nowhere"})
    assert only_report(out).clip.numbers[0] == 1


def test_recorder_that_cannot_run_is_given_up_and_named(out):
    game = run(*pixels_game(out, "--frames", 2, "--end", "stop", *at(1, "save", "stats"), recorder_path="/bin/false"))
    assert game.returncode == 0 and number(said(game.stdout, "state")[0]) == State.FAILED
    assert "/bin/false ends as soon as it starts" in said(game.stdout, "last_error")[0]


def test_environment_switch_records_nothing(out):
    off = {"CRASHCAM_DISABLE": "1"}
    game = run(*pixels_game(out, "--frames", 3), env=off)
    assert said(game.stdout, "start") == [f"{Result.OFF:d} nothing is being recorded"]
    assert run(CRASHCAM, "run", "--dir", out, "--", *pixels_game(out, "--frames", 3), env=off).returncode == 139
    assert not out.exists()


def test_game_that_cannot_be_run_is_named(out, tmp_path):
    (tmp_path / "data").touch()
    for game, status, cause in [("no-such-game", 127, "No such file"), (tmp_path / "data", 126, "Permission denied")]:
        result = run(CRASHCAM, "run", "--dir", out, "--", game)
        assert result.returncode == status and f"cannot run {game}: {cause}" in result.stderr
    assert settled_reports(out) == []


@pytest.mark.parametrize("flags, message", [
    ("--window 15m", "--window 15m is too long: the most is 10m"),
    ("--window 0.5", "--window 0.5 is too short: the least is 1s"),
    ("--fps=fast", "--fps fast is not a whole number"),
    ("--size 1281x720", "--size 1281x720 does not fit"),
    ("--bitrate 2000000", "--bitrate 2000000 is too high: the most is 50M"),
    ("--mask 100,200,300,40", "--mask 100,200,300,40 is not X,Y,W,H in fractions"),
    ("--mask 0,0,nan,1", "is not X,Y,W,H"),
    ("--encoder libx265", "libx265"),
    ("--tag build", "--tag build is not KEY=VALUE"),
    ("--on-report /nowhere", "cannot run /nowhere"),
    ("--windwo 5", "run has no option --windwo"),
    ("--hang", "--hang needs a value"),
    ("--log=yes", "--log takes no value")])
def test_bad_flag_is_named_before_the_game_starts(tmp_path, flags, message):
    result = run(CRASHCAM, "run", *flags.split(), "--", "touch", "started", cwd=tmp_path)
    assert result.returncode == 125 and message in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_encoder_outside_the_table_is_tried_by_name_and_gives_way(out):
    """This one takes only RGB."""
    run(*pixels_game(out, "--frames", 10, encoder="libx264rgb"))
    report = only_report(out)
    assert "libx264rgb failed: cannot open" in report["notes"][0] and report.clip.numbers[0] == 1


def test_help_version_and_usage_errors():
    assert run(CRASHCAM, "--version").stdout.startswith("crashcam 0.")
    for command in ("run", "save", "list", "open", "symbolize", "recover", "upload", "doctor"):
        assert f"  {command} " in run(CRASHCAM, "--help").stdout
        helped = run(CRASHCAM, command, "--help")
        assert helped.returncode == 0 and helped.stdout.startswith(f"Usage: crashcam {command} ")
        assert run(CRASHCAM, command, "--nonsense").returncode == (125 if command == "run" else 2)
    assert [run(CRASHCAM, *words).returncode for words in ([], ["./game"], ["run"])] == [2, 2, 125]


def test_doctor_says_what_works_and_why_the_rest_does_not():
    findings = json.loads(run(CRASHCAM, "doctor", "--json").stdout)
    assert {hook["name"]: hook["works"] for hook in findings["hooks"]} == {"opengl": True, "vulkan": True}
    assert findings["encoder"] == next(row["name"] for row in findings["encoders"] if row["works"])
    assert all(row["detail"] for row in findings["encoders"]) and len(findings["encoders"]) >= 8
    text = run(CRASHCAM, "doctor")
    assert text.stderr == "" and f"encoded with {findings['encoder']}" in text.stdout
