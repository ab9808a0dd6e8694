"""Patterns in --attach, and who may read a copy."""
import os
import stat

import pytest

from support.product import CRASHCAM, SMALL, only_report, pixels_game, run

pytestmark = pytest.mark.sanitize


def attached(out, *paths, game=()):
    flags = [word for path in paths for word in ("--attach", path)]
    run(CRASHCAM, "run", "--dir", out, *SMALL, *flags, "--", *pixels_game("unused", "--frames", 1, *game))
    report = only_report(out)
    return report, report["attachments"]


def test_pattern_is_matched_at_the_cut(out, tmp_path):
    for name in ".hidden-1.log", "game-1.log1", "other.txt", "game-[1].txt", "what?", "whatx":
        (tmp_path / name).write_text(name)
    (tmp_path / "game-0.log").mkdir()
    (tmp_path / "game-2.log").symlink_to("other.txt")
    report, files = attached(out, f"{tmp_path}/*-?.log", f"{tmp_path}/none/*.log", f"{tmp_path}/game-[1].*",
                             f"{tmp_path}/what?", game=["--journal", tmp_path / "game-é.log"])
    assert [(file["name"], file["problem"]) for file in files] == [
        ("game-é.log", None), ("*.log", "no file matches it"), ("game-[1].txt", None), ("what?", None)]
    assert (report.folder / files[0]["file"]).read_text() == (tmp_path / "game-é.log").read_text() != ""


def test_newest_matches_are_kept_and_crowd_out_no_other_file(out, tmp_path):
    for day in range(40):
        (tmp_path / f"{day * 7 % 40}.log").write_text(str(day))
        os.utime(tmp_path / f"{day * 7 % 40}.log", (0, 1e9 + day))
    for name in "a.ini", "b.ini", "save":
        (tmp_path / name).write_text(name)
    report, files = attached(out, f"{tmp_path}/*.log", f"{tmp_path}/?.ini", tmp_path / "save")
    contents = [(report.folder / file["file"]).read_text() for file in files]
    assert contents == [*map(str, range(39, 26, -1)), "b.ini", "a.ini", "save"]
    assert "27 older files match too" in files[12]["problem"]


def test_copy_is_as_readable_as_its_original_and_no_more(out, tmp_path):
    cases = {"open": (0o755, 0o666, 0o644), "program": (0o755, 0o755, 0o644), "group": (0o755, 0o640, 0o640),
             "secret": (0o755, 0o400, 0o600), "all-but-group": (0o755, 0o604, 0o600),
             "private-folder": (0o700, 0o644, 0o600), "group-folder": (0o750, 0o644, 0o640)}
    for name, (folder_mode, mode, _) in cases.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / name).write_text(name)
        (tmp_path / name / name).chmod(mode)
        (tmp_path / name).chmod(folder_mode)
    (tmp_path / "link").symlink_to(tmp_path / "private-folder/private-folder")
    report, files = attached(out, *(tmp_path / name / name for name in cases), tmp_path / "link")
    assert {file["name"]: stat.S_IMODE((report.folder / file["file"]).stat().st_mode) for file in files} == {
        **{name: expected for name, (_, _, expected) in cases.items()}, "link": 0o600}
