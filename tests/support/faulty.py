"""Plays tests/fault's game in each of the two ways in, and without crashcam."""
from dataclasses import dataclass
from pathlib import Path

from support.product import CRASHCAM, program, run, settled_reports, start

FRAMES = 10


def status_of(process):
    """As a shell gives it."""
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def functions(report, thread=0):
    return [frame["function"] for frame in report["threads"][thread]["frames"]]


def thread_named(report, name):
    return [thread["name"] for thread in report["threads"]].index(name)


@dataclass
class Way:
    """"run" installs the handler after the start, where only the hook can see it, and "library" before."""
    name: str
    out: Path

    def command(self, end, *script, handler="", hang_ms=0, frames=FRAMES, flags=(), before=()):
        game = [*before, program("faulty_game"), "--size", "320x180", "--frames", frames, "--end", end, *script]
        if self.name == "run":
            hang = ["--hang", f"{hang_ms}ms"] if hang_ms else []
            handle = ["--at", f"1:handle:{handler}"] if handler else []
            return [CRASHCAM, "run", "--dir", self.out, "--size", "320x180", *hang, *flags, "--", *game, *handle,
                    "--dir", self.out]
        options = ["width=320", "height=180", "stacks=1", f"hang_ms={hang_ms}", *flags]
        linked = ["--dir", self.out, *(word for option in options for word in ("--set", option))]
        # Until the recorder is ready there may be no ring, by which a test could tell that it has yet to finish.
        linked += ["--at", "1:ready"]
        return ["env", f"EARLY_HANDLER={handler}", *game, *(linked if self.name == "library" else [])]

    def start(self, *arguments, **options):
        return start(*self.command(*arguments, **options))

    def play(self, *arguments, **options):
        """The finished process, and the reports."""
        done = run(*self.command(*arguments, **options))
        return done, settled_reports(self.out)


def under_run(out, *command, flags=(), **options):
    """The same for any other program."""
    done = run(CRASHCAM, "run", "--dir", out, "--size", "320x180", *flags, "--", *command, **options)
    return done, settled_reports(out)
