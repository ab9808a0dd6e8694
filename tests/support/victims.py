"""Builds tests/stacks/victim.c, and gets its stacks from us and from gdb."""
import functools
import json
import re
import subprocess
import tempfile
from pathlib import Path

from support.product import ROOT, Report, environment, program

SOURCES = ROOT / "tests/stacks"
CRASH_LINE = 1 + (SOURCES / "victim.c").read_text().partition("the line that crashes")[0].count("\n")
BITS_32 = ("-m32", "-idirafter/usr/include/x86_64-linux-gnu")
_built = tempfile.TemporaryDirectory(prefix="crashcam-victims-")


@functools.cache
def victim(*flags, compiler="gcc", cxx=False):
    """Optimised, with no frame pointers. Built once for each set of arguments, so change only a copy."""
    path = Path(tempfile.mkdtemp(dir=_built.name)) / "victim"
    more = [SOURCES / "victim_cxx.cpp", "-lstdc++"] if cxx else []
    subprocess.run([compiler, "-O2", "-g", "-fomit-frame-pointer", "-D_GNU_SOURCE", "-Wl,--build-id", f"-I{ROOT}/src",
                    *flags, SOURCES / "victim.c", *more, "-pthread", "-o", path], check=True)
    return path


def stacks_of(*command, mode="live", limit_ms=60000, env=None):
    """What stacks_tool prints. The limit is long, so that a busy machine loses no names."""
    done = subprocess.run([program("stacks_tool"), mode, str(limit_ms), *command], stdout=subprocess.PIPE, check=True,
                          timeout=120, env=environment(env))
    return json.loads(done.stdout)


def report_of(out, *command):
    """A real report of it, with 30 made-up frames as its clip."""
    done = subprocess.run([program("stacks_tool"), "live", "0", *command], stdout=subprocess.PIPE, check=True,
                          text=True, timeout=120, env=environment({"STACKS_REPORT_IN": out}))
    return Report(Path(done.stdout.rstrip("\n")))


def own_frames(report, thread=0):
    return [frame for frame in report["threads"][thread]["frames"] if frame["module"] == "victim"]


def functions(report, thread=0):
    return [frame["function"] for frame in own_frames(report, thread)]


def gdb_frames(*command, passing=()):
    """The frames at the first signal that is not in `passing`."""
    steps = ["set backtrace past-main", *(f"handle {name} nostop" for name in passing), "run",
             f"source {SOURCES}/gdb_frames.py"]
    output = subprocess.run(["gdb", "-nx", "-batch", "-iex=set debuginfod enabled off",
                             "-iex=set debug-file-directory /nonexistent", *(f"-ex={step}" for step in steps),
                             "--args", *command], capture_output=True, text=True, check=True, timeout=120).stdout
    return json.loads(output.partition("FRAMES")[2])


def assert_agrees_with_gdb(report, command, **options):
    """Every frame by its place in a page, which is the same in each run, and the program's own by name and line."""
    ours, theirs = report["threads"][0]["frames"], gdb_frames(*command, **options)
    assert [int(frame["address"], 16) % 4096 for frame in ours] == [frame["pc"] % 4096 for frame in theirs]
    for our, their in zip(ours, theirs):
        if our["module"] == "victim":
            assert (our["file"], our["line"]) == (their["file"], their["line"])
            assert re.split(r"[<(]", their["function"].replace("(anonymous", ""))[0].split("::")[-1] in our["function"]


def build_id(path):
    notes = subprocess.run(["readelf", "-n", path], capture_output=True, text=True, check=True).stdout
    return notes.partition("Build ID: ")[2].split()[0]


def split_debug(source, stripped, debug, link=False):
    """Makes a stripped copy of a program, and its debug file."""
    debug.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["objcopy", "--only-keep-debug", source, debug], check=True)
    subprocess.run(["objcopy", "--strip-all", *([f"--add-gnu-debuglink={debug}"] if link else []), source, stripped],
                   check=True)
    return stripped


def another_build():
    """The same code at the same addresses, so its names would fit if they were used."""
    return victim("-Wl,--build-id=0x" + "ab" * 20)


def with_section(source, copy, name, change):
    content = copy.with_name("section")
    subprocess.run(["objcopy", f"--dump-section={name}={content}", source, copy], check=True)
    content.write_bytes(change(content.read_bytes()))
    subprocess.run(["objcopy", f"--update-section={name}={content}", source, copy], check=True)
    return copy
