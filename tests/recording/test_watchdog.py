"""An encoder is blamed only for its own faults."""
import ctypes
import signal
from pathlib import Path

import pytest

from support.product import CRASHCAM, at, pixels_game, program, read_until, settled_reports, start


@pytest.mark.parametrize("thread, blamed", [("crashcam-cut", False), ("crashcam-ring", False), ("crashcam", False),
                                            ("crashcam-encode", True)])
def test_fault_of_another_thread_does_not_ban_the_encoder(out, tmp_path, thread, blamed):
    wrapper = tmp_path / "recorder"
    wrapper.write_text(f'#!/bin/sh\nSTAND_IN_h264_nvenc=slow:40 LD_PRELOAD="{program("libencoder_stand_in.so")}" '
                       f'exec "{CRASHCAM}" "$@"\n')
    wrapper.chmod(0o755)
    script = [*at(1, "ready"), *at(30, "say:playing"), *at(40, f"await:{tmp_path}/go", "save")]
    with start(*pixels_game(out, "--frames", 50, *script), env={"CRASHCAM_RECORDER": wrapper}) as game:
        recorder = int(read_until(game, "recorder"))
        read_until(game, "playing")
        [task] = [task for task in Path(f"/proc/{recorder}/task").iterdir()
                  if (task / "comm").read_text() == f"{thread}\n"]
        assert ctypes.CDLL(None).tgkill(recorder, int(task.name), signal.SIGSEGV) == 0
        (tmp_path / "go").touch()
    saved, report = settled_reports(out)
    assert report["clip"]["encoder"] == ("libx264" if blamed else "h264_nvenc")
    assert any("h264_nvenc crashed" in note for note in report["notes"]) == blamed
