"""Where names come from, which files are refused, and what a bad file costs."""
import random
import shutil
import socket
import subprocess

import pytest

from support.victims import (another_build, build_id, functions, own_frames, report_of, split_debug, stacks_of, victim,
                             with_section)

pytestmark = pytest.mark.sanitize
TOP = ["set_health", "parse_entity", "load_level"]


def test_stripped_game_has_offsets(tmp_path):
    report = stacks_of(split_debug(victim(), tmp_path / "victim", tmp_path / "elsewhere/victim.debug"), "segv")
    named = own_frames(stacks_of(victim(), "segv"))
    assert [frame["offset"] for frame in own_frames(report)] == [f["offset"] for f in named if not f.get("inlined")]
    assert report["title"] == f"SIGSEGV in victim+{named[0]['offset']}" and set(functions(report)) == {None}


@pytest.mark.parametrize("place", ["victim.debug", ".debug/victim.debug"])
def test_debug_link_is_followed_only_to_the_same_build(tmp_path, place):
    game = split_debug(victim(), tmp_path / "victim", tmp_path / place, link=True)
    assert functions(stacks_of(game, "segv"))[:3] == TOP
    shutil.copy(another_build(), tmp_path / place)
    assert set(functions(stacks_of(game, "segv"))) == {None}


def test_debug_file_is_found_by_build_id(tmp_path):
    name = build_id(victim())
    game = split_debug(victim(), tmp_path / "victim", tmp_path / f"debug/.build-id/{name[:2]}/{name[2:]}.debug")
    report = stacks_of("unshare", "--map-root-user", "--mount", "sh", "-c",
                       'mount --bind "$0" /usr/lib/debug && exec "$1" segv', tmp_path / "debug", game)
    assert functions(report)[:3] == TOP


def test_split_dwarf_is_read():
    assert functions(stacks_of(victim("-gsplit-dwarf"), "segv"))[:3] == TOP


@pytest.mark.parametrize("mode", ["live", "copy"])
def test_file_that_another_build_has_replaced_is_not_used(tmp_path, mode):
    """The game runs through the loader, so that /proc/PID/exe does not lead to it."""
    game, other = shutil.copy(victim(), tmp_path), shutil.copy(another_build(), tmp_path / "other")
    report = stacks_of("sh", "-c", '/lib64/ld-linux-x86-64.so.2 "$0" segv; mv "$1" "$0"', game, other, mode=mode)
    assert set(functions(report)) == {None}
    assert any("the file of victim is gone, of another build" in note for note in report["notes"])


def test_no_symbol_server_is_asked(tmp_path):
    game = split_debug(victim(), tmp_path / "victim", tmp_path / "elsewhere/victim.debug", link=True)
    with socket.create_server(("127.0.0.1", 0)) as server:
        stacks_of(game, "segv", env={"DEBUGINFOD_URLS": f"http://127.0.0.1:{server.getsockname()[1]}",
                                     "DEBUGINFOD_TIMEOUT": 1, "DEBUGINFOD_CACHE_PATH": tmp_path / "cache"})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_damaged_dwarf_costs_only_lines(tmp_path):
    game = with_section(victim(), tmp_path / "victim", ".debug_info", lambda content: b"\xfe" * len(content))
    report = stacks_of(game, "segv")
    assert functions(report)[:2] == TOP[1:] and own_frames(report)[0]["line"] is None
    assert report["notes"] == ["names are missing in victim: its debug information is damaged or incomplete"]


@pytest.mark.parametrize("section", [".debug_info", ".debug_abbrev", ".debug_line", ".eh_frame"])
def test_scribbled_section_never_costs_the_first_frame(tmp_path, section):
    def scribble(content):
        chance = random.Random(section)
        return bytes(chance.randrange(256) if chance.random() < 0.05 else byte for byte in content)

    report = stacks_of(with_section(victim(), tmp_path / "victim", section, scribble), "segv", limit_ms=5000)
    assert own_frames(report)[0]["offset"] == own_frames(stacks_of(victim(), "segv"))[0]["offset"]


def test_file_that_never_answers_costs_only_its_lines_and_never_the_clip(tmp_path, out):
    """libdw opens a file of split DWARF by itself, and a pipe in its place blocks it for ever."""
    source = shutil.copytree(victim("-gsplit-dwarf").parent, tmp_path / "kept")
    split, = victim("-gsplit-dwarf").parent.glob("*.dwo")
    split.unlink()
    subprocess.run(["mkfifo", split], check=True)
    try:
        report = report_of(out, source / "victim", "assert")
    finally:
        split.unlink()
        shutil.copy(source / split.name, split)
    assert report["title"] == "SIGABRT in check_invariant" and own_frames(report)[0]["line"] is None
    assert "abort" in [frame["function"] for frame in report["threads"][0]["frames"]]
    assert report["notes"][-1].startswith("names are missing in victim: its files took too long to read")
    assert report["clip"]["frames"] == 30


def test_with_no_time_at_all_the_fault_and_the_modules_remain():
    report = stacks_of(victim(), "segv", limit_ms=0)
    assert report["title"].startswith("SIGSEGV in victim+0x") and "too long" in report["notes"][-1]
    assert build_id(victim()) in [module["build_id"] for module in report["modules"]]


def test_without_libdw_the_first_frame_and_a_note_remain(tmp_path):
    shutil.copy("/usr/lib/x86_64-linux-gnu/libdl.so.2", tmp_path / "libdw.so.1")
    report = stacks_of(victim(), "segv", env={"LD_LIBRARY_PATH": tmp_path})
    assert len(own_frames(report)) == 1 and "libdw.so.1 cannot be opened" in report["notes"][0]
