"""Runs tests/windows/victim.c under Wine, and asks outside tools about it."""
import json
import subprocess

from support import product, wine

PROGRAM = wine.program("windows_victim")
SOURCE = product.ROOT / "tests/windows/victim.c"


def start(out, words, way, program=PROGRAM, flags=(), env=None, **options):
    """In the way "library", the word "start" starts a recording with stacks. Under "run" it is left out, and under
    "joined" it joins that of `run`, so that the game can present."""
    words = [part for word in words.split()
             for part in ([word] if word != "start" else [word, wine.spelt(out)] * (way != "run"))]
    run = [wine.CRASHCAM, "run", "--dir", wine.spelt(out), "--size", "128x128", *flags, "--"] * (way != "library")
    return product.start("wine", *run, wine.spelt(program), *words, env={**wine.environment(), **(env or {})},
                         **options)


def play(out, words, way, **options):
    with start(out, words, way, **options) as process:
        stdout, stderr = process.communicate(timeout=120)
    assert ": failed: " not in stderr, stderr
    return process.returncode, stdout


def crash(out, words, way, **options):
    play(out, words, way, **options)
    report = product.only_report(out)
    assert report["reason"] == "crash", report.json
    return report


def own_frames(thread, module=PROGRAM.name):
    return [frame for frame in thread["frames"] if frame["module"] == module]


def functions(thread, module=PROGRAM.name):
    return [frame["function"] for frame in own_frames(thread, module)]


def line_of(comment):
    return next(number for number, line in enumerate(SOURCE.read_text().splitlines(), 1) if f"/* {comment} */" in line)


def output(*command):
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True).stdout


def places_by_llvm(program, offset):
    """[(function, line)] at an offset, innermost first."""
    (answer,) = json.loads(output("llvm-symbolizer", "--output-style=JSON", "--relative-address", "--inlines",
                                  f"--obj={program}", hex(offset)))
    return [(place["FunctionName"], place["Line"]) for place in answer["Symbol"]]


def build_with_pdb(folder, *options):
    """As a studio's build would be: game.exe has no names, and game.pdb has them."""
    folder.mkdir(parents=True)
    libgcc = output("x86_64-w64-mingw32-gcc", "-print-libgcc-file-name").rsplit("/", 1)[0]
    output("clang", "--target=x86_64-w64-windows-gnu", "-fuse-ld=lld", "-O2", "-g", "-gcodeview", *options,
           "-fno-optimize-sibling-calls", "-I", product.ROOT / "include", "-L", libgcc, SOURCE,
           "-Dthrow_uncaught=abort", "-Dthrow_and_catch=abort", "-o", folder / "game.exe", "-s",
           f"-Wl,--pdb={folder / 'game.pdb'}")
    return folder / "game.exe"
