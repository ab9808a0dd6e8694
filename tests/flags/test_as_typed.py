"""Paths and masks as people type them, and what the commands send to the terminal."""
import json
import shutil

import pytest

from support.product import CRASHCAM, ROOT, SMALL, only_report, pixels_game, run, wait_for

SAMPLES = ROOT / "tests/report/samples/format-1"
COMMANDS = "\x1b]0;title\x07\r\x7f\x9b2J"
pytestmark = pytest.mark.sanitize


@pytest.fixture
def home(tmp_path):
    (tmp_path / "my home").mkdir()
    return tmp_path / "my home"


def crashcam(home, *arguments):
    return run(CRASHCAM, *arguments, cwd=home.parent, env={"HOME": home})


def test_every_path_of_run_may_start_with_a_tilde(home):
    (home / "game.log").write_text("the log")
    (home / "tell").write_text(f'#!/bin/sh\ntouch "{home}/told"\n')
    (home / "tell").chmod(0o755)
    crashcam(home, "run", *SMALL, "--dir=~/x", "--snapshot", "~/live/now.mp4", "--attach=~/game.log",
             "--on-report=~/tell", "--", *pixels_game(home / "unused"), "--frames", 10, "--at", "1:ready")
    assert (only_report(home / "x").folder / "files/game.log").read_text() == "the log"
    wait_for((home / "told").exists, "--on-report")
    assert (home / "live/now.mp4").exists() and list(home.parent.iterdir()) == [home]


@pytest.mark.parametrize("command", ["list", "open", "recover"])
def test_the_other_commands_take_a_tilde_too(home, command):
    assert crashcam(home, command, "--dir=~").stderr.endswith(f" in {home}\n")
    (home / "x").mkdir()
    assert crashcam(home, command, "--dir=~/x").stderr.endswith(f" in {home}/x\n")


def test_symbolize_takes_a_tilde_in_a_reports_name(home):
    assert f"{home}/x" in crashcam(home, "symbolize", "--symbols", home, "~/x").stderr


def test_save_takes_a_tilde(home):
    assert f" in {home}/x: " in crashcam(home, "save", "--dir=~/x").stderr


def test_a_tilde_that_cannot_be_expanded_is_a_usage_error(home):
    result = run(CRASHCAM, "list", "--dir=~/x", env={"HOME": ""})
    assert result.returncode == 2 and "HOME is not set" in result.stderr
    for arguments in (["list", "--dir=~ann/x"], ["open", "~ann/x"]):
        result = crashcam(home, *arguments)
        assert result.returncode == 2 and "another user's home" in result.stderr
    for plain in ("~ann/x", "./~/x", "x~"):
        (home.parent / plain).mkdir(parents=True)
        assert crashcam(home, "list", "--dir", plain).stderr == f"crashcam: no reports in {plain}\n"


@pytest.mark.parametrize("mask", ["1,1,1,1", "1,0,0.5,0.5", "0,100%,100%,10%"])
def test_a_mask_off_the_picture_is_a_usage_error(home, mask):
    result = crashcam(home, "run", "--mask", mask, "--", "true")
    assert result.returncode == 125 and "off the picture" in result.stderr


def test_a_mask_may_have_three_decimals_and_overhang(home):
    assert crashcam(home, "run", "--mask", "0.900,0.000,1.000,1.000", "--", "true").returncode == 0


def test_no_control_character_reaches_the_terminal(home):
    out = shutil.copytree(SAMPLES, home / COMMANDS)
    path, = out.glob("reports/*/report.json")
    fields = {**json.loads(path.read_text()), "program": COMMANDS, "signal": COMMANDS, "problem": COMMANDS}
    path.write_text(json.dumps(fields))
    for arguments in (["list", "--dir", out], ["list", "--json", "--dir", out], ["recover", "--dir", out],
                      ["open", COMMANDS], [COMMANDS], ["list", f"--{COMMANDS}"], ["run", "--fps", COMMANDS, "true"],
                      ["run", "--", COMMANDS]):
        result = crashcam(home, *arguments)
        printed = result.stdout + result.stderr
        assert "title" in printed and printed.replace("\n", "").isprintable(), arguments
    assert json.loads(crashcam(home, "list", "--json", "--dir", out).stdout)[0]["program"] == COMMANDS
