"""Runs the CI jobs of docs/ci.md, with a game that has a different bug in each level."""
import re
from xml.etree import ElementTree

import pytest
import yaml

from support.product import CRASHCAM, ROOT, program, reports, run

GITHUB, GITLAB = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.S))
GAME = f"""#!/bin/sh
game="{program("pixels_game")} --dir unused --frames 10 --at 1:ready"
case $2 in
forest) exec $game ;;
caves) exec $game --at "5:say:ERROR: no tile $$" --end stop ;;
tower) exec $game --at "5:say:ERROR: no tile 7$$" --end stop ;;
esac
"""


@pytest.mark.parametrize("play, sum_up", [
    [step["run"] for step in GITHUB["jobs"]["night"]["steps"] if step.get("name") in ("Play", "Sum up")],
    GITLAB["night"]["script"] + GITLAB["night"]["after_script"]], ids=["github", "gitlab"])
def test_the_job_finds_each_bug_once(tmp_path, play, sum_up):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/crashcam").symlink_to(CRASHCAM.parents[1])  # laid out as dist/linux is
    (tmp_path / "build").mkdir()
    (tmp_path / "build/game").write_text(GAME)
    (tmp_path / "build/game").chmod(0o755)
    env = {"GITHUB_SHA": "c0ffee", "CI_COMMIT_SHA": "c0ffee", "GITHUB_STEP_SUMMARY": tmp_path / "step.md"}
    assert [run("bash", "-ec", step, cwd=tmp_path, env=env).returncode for step in (play, sum_up)] == [1, 0]
    made = reports(tmp_path / "night")
    assert [(report["reason"], report["tags"]["level"], report["release"]) for report in made] == [
        ("crash", "forest", "c0ffee"), ("log", "caves", "c0ffee"), ("log", "tower", "c0ffee")]
    assert "3 reports in 2 groups" in (tmp_path / "night/index.html").read_text()
    if "--junit" in sum_up:
        found = ElementTree.parse(tmp_path / GITLAB["night"]["artifacts"]["reports"]["junit"]).iter("testcase")
        assert [case.get("name")[:7] for case in found] == ["ERROR: ", "SIGSEGV"]
    else:
        assert re.findall(r"^\| (\d) \| (.{7})", (tmp_path / "step.md").read_text(), re.M) == [
            ("2", "ERROR: "), ("1", "SIGSEGV")]
