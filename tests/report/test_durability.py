"""The order of syncs, which is what decides whether a report outlives a power cut."""
import re
from collections import namedtuple

from support.product import SMALL_LINKED, only_report, program, run

Call = namedtuple("Call", "start end name paths")


def read_calls(traces):
    lines = re.findall(r"^(\S+) (\w+)\((.*)\) += 0 <(\S+)>$", "".join(path.read_text() for path in traces), re.M)
    return [Call(float(start), float(start) + float(took), name, re.findall(r'[<"](/[^>"]*)', arguments))
            for start, name, arguments, took in lines]


def test_a_report_is_synced_before_it_appears_and_appears_for_good_before_its_ring_goes(out, tmp_path):
    (tmp_path / "game.log").write_text("the log")
    run("strace", "-ff", "-y", "-ttt", "-T", "-o", tmp_path / "trace", "-e", "trace=/sync$|^rename|^unlink",
        program("pixels_game"), "--dir", out, *SMALL_LINKED, "--frames", 5, "--at", "1:ready",
        "--at", f"1:attach:{tmp_path}/game.log")
    folder = only_report(out).folder
    calls = read_calls(tmp_path.glob("trace.*"))
    rename, = (call for call in calls if "rename" in call.name and call.paths[-1] == str(folder))
    unlink, = (call for call in calls if "unlink" in call.name and call.paths[-1].endswith(".ring"))

    def synced(start, end):
        return {call.paths[0] for call in calls if "sync" in call.name and start <= call.start and call.end <= end}

    draft = rename.paths[-2]
    contents = {f"{draft}/{path.relative_to(folder)}" for path in folder.rglob("*")}
    assert len(contents) == 6 and contents | {draft} <= synced(0, rename.start)
    assert {str(out / "reports"), str(out)} <= synced(rename.end, unlink.start)
