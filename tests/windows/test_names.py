"""Names, build ids and minidumps under Wine, judged by LLVM, lldb and sentry-cli."""
import itertools
import json
import os
import re
import shutil
import socket

import pytest

from support import product, victim, wine

pytestmark = pytest.mark.windows


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Two builds with a PDB, whose code is the same."""
    folder = tmp_path_factory.mktemp("builds")
    return victim.build_with_pdb(folder / "this"), victim.build_with_pdb(folder / "other", "-DANOTHER_BUILD")


def shipped(program, folder):
    """A copy whose debug file is not on the machine."""
    folder.mkdir()
    if program == victim.PROGRAM:
        victim.output("x86_64-w64-mingw32-strip", "-o", folder / program.name, program)
    else:
        (folder / program.name).write_bytes(program.read_bytes().replace(b"/this/game.pdb", b"/gone/game.pdb"))
    return folder / program.name


def assert_llvm_agrees(report, program):
    compared = 0
    for thread in report["threads"]:
        for offset, group in itertools.groupby(victim.own_frames(thread, program.name), lambda frame: frame["offset"]):
            frames = list(group)
            exact = frames[0] is thread["frames"][0]
            if frames[0]["file"] == "victim.c":
                names, lines = zip(*victim.places_by_llvm(program, int(offset, 16) - (not exact)))
                assert tuple(frame["function"] for frame in frames) == names
                # Wine's DbgHelp does not read from DWARF on which line a function was inlined.
                known = 1 if program == victim.PROGRAM else len(frames)
                assert tuple(frame["line"] for frame in frames[:known]) == lines[:known]
                compared += len(frames)
    assert compared >= 8


def symbolize(out, folder):
    result = wine.run(wine.CRASHCAM, "symbolize", "--dir", wine.spelt(out), "--symbols", wine.spelt(folder))
    assert result.returncode == 0, result.stderr
    return product.only_report(out)


def test_a_pdb_beside_the_game_names_it_and_its_ids_are_sentrys(built, out, tmp_path):
    program = shipped(built[0], tmp_path / "game")
    shutil.copy(built[0].with_suffix(".pdb"), program.parent)
    report = victim.crash(out, "thread write", "run", program=program)
    assert_llvm_agrees(report, built[0])
    module = report["modules"][0]
    assert (module["name"], module["debug_file"]) == ("game.exe", "game.pdb")
    for path in program, program.with_suffix(".pdb"):
        (variant,) = json.loads(victim.output("node", product.ROOT / "tests/node_modules/.bin/sentry-cli",
                                              "debug-files", "check", "--json", path))["variants"]
        assert variant["debug_id"] == module["build_id"]
        assert path != program or variant["code_id"].lower() == module["code_id"]


def test_a_wrong_pdb_is_never_used_and_no_server_is_asked(built, out, tmp_path):
    program = shipped(built[0], tmp_path / "game")
    shutil.copy(built[1].with_suffix(".pdb"), program.parent)
    with socket.create_server(("127.0.0.1", 0)) as server:
        paths = f"srv*http://127.0.0.1:{server.getsockname()[1]};{wine.spelt(built[0].parent)}"
        report = victim.crash(out, "thread write", "run", program=program, env={"_NT_SYMBOL_PATH": paths})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert victim.functions(report["threads"][0], "game.exe") == [None] * 4
    assert symbolize(out, built[1].parent)["threads"] == report["threads"]

    symbols = tmp_path / "symbols/of a release"
    symbols.mkdir(parents=True)
    whole = built[0].with_suffix(".pdb").read_bytes()
    (symbols / "any name").write_bytes(whole)
    (symbols / "cut short.pdb").write_bytes(whole[:5000])
    named = symbolize(out, symbols.parent)
    assert named["title"].endswith(" in set_health") and named["fingerprint"] != report["fingerprint"]
    assert_llvm_agrees(named, built[0])


def test_a_stripped_game_is_named_later_from_its_debug_file(out, tmp_path):
    report = victim.crash(out, "thread write", "run", program=shipped(victim.PROGRAM, tmp_path / "game"))
    assert re.search(r" in windows_victim.exe\+0x\w+$", report["title"])
    victim.output("x86_64-w64-mingw32-objcopy", "--only-keep-debug", victim.PROGRAM, tmp_path / "game/any name")
    named = symbolize(out, tmp_path / "game")
    assert_llvm_agrees(named, victim.PROGRAM)
    assert all(all(victim.functions(thread)) for thread in named["threads"])


def test_a_damaged_pdb_costs_only_names(built, out, tmp_path):
    program = shipped(built[0], tmp_path / "game")
    pdb = built[0].with_suffix(".pdb")
    streams = victim.output("llvm-pdbutil", "dump", "--streams", "--stream-blocks", pdb)
    blocks = re.search(r'Module ".*victim.*\n\s*Blocks: \[(.*)\]', streams)[1]
    damaged = bytearray(pdb.read_bytes())
    for block in map(int, blocks.split(",")):
        damaged[block * 4096 + 4:(block + 1) * 4096] = b"\xf3" * 4092
    program.with_suffix(".pdb").write_bytes(damaged)
    report = victim.crash(out, "start present thread write", "library", program=program)
    frames = victim.own_frames(report["threads"][0], "game.exe")
    assert report["clip"] and [frame["line"] for frame in frames] == [None] * 4


@pytest.mark.parametrize("way, words", [("run", "filter exit:2 thread write"), ("library", "minidump start abort")])
def test_lldb_finds_our_frames_in_the_minidump(way, words, out):
    report = victim.crash(out, words, way, flags=["--minidump"])
    said = victim.output("lldb", "--batch", victim.PROGRAM, "--core", report.folder / report["minidump"], "-O",
                         f"settings set target.exec-search-paths {os.environ['WINEPREFIX']}/drive_c/windows/system32",
                         "-o", "thread list", "-o", "bt")
    assert f"Exception 0x{wine.ACCESS_VIOLATION if way == 'run' else 0x40000015:x}" in said
    listed = {int(tid, 16) for tid in re.findall(r"tid = (0x\w+)", said)}
    assert listed == {thread["id"] for thread in report["threads"]}
    # lldb makes up an address for the frame into which another is inlined.
    trace = re.sub(r"(\[inlined\].*\n).*\n", r"\1", said.split("(lldb) bt")[1])
    theirs = [int(address, 16) for address in re.findall(r"frame #\d+: (0x\w+)", trace)]
    ours = [int(frame["address"], 16) for frame in report["threads"][0]["frames"] if not frame.get("inlined")]
    assert len(ours) >= 6 and theirs == ours
