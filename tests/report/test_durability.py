"""The order of syncs, which is what decides whether a report outlives a power cut."""
import re

from support.product import SMALL_LINKED, only_report, program, run


def test_a_report_is_synced_before_it_appears_and_appears_for_good_before_its_ring_goes(out, tmp_path):
    (tmp_path / "game.log").write_text("the log")
    # With -z each call is one line, written when it has succeeded.
    run("strace", "-f", "-y", "-z", "-o", tmp_path / "calls", "-e", "trace=/sync$|^rename|^unlink",
        program("pixels_game"), "--dir", out, *SMALL_LINKED, "--frames", 5, "--at", "1:ready",
        "--at", f"1:attach:{tmp_path}/game.log")
    report = only_report(out)
    calls = (tmp_path / "calls").read_text()
    renamed = re.search(rf'rename.*"([^"]+)", .*"{re.escape(str(report.folder))}"', calls)
    deleted = re.search(r'unlink.*\.ring"', calls)

    def synced(start, end):
        return set(re.findall(r"sync\(\d+<(.*)>\)", calls[start:end]))

    contents = {f"{renamed[1]}/{path.relative_to(report.folder)}" for path in report.folder.rglob("*")}
    assert len(contents) == 5 and contents | {renamed[1]} <= synced(0, renamed.start())
    assert {str(out / "reports"), str(out)} <= synced(renamed.end(), deleted.start())
