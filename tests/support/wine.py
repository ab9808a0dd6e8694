"""Runs the Windows build under Wine. scripts/check-windows gives the prefix, the screen and the drivers."""
import os
from pathlib import Path

from support import picture_cases, product

CRASHCAM = product.BUILD / "bin/crashcam.exe"
ACCESS_VIOLATION = 0xC0000005


def spelt(path):
    """As a Windows program would be given it."""
    return "Z:" + str(path).replace("/", "\\")


def host_path(text):
    assert text.startswith("Z:/"), text
    return Path(text[2:])


def program(name):
    return product.program(name + ".exe")


def environment(recorder=CRASHCAM):
    assert "WINEPREFIX" in os.environ, "run these tests through scripts/check-windows"
    return {"CRASHCAM_RECORDER": spelt(recorder) if recorder else ""}


def run(*command, **options):
    return product.run("wine", *command, **{"env": environment(), **options})


class Game(picture_cases.Game):
    """`launchers` are the manners of tests/windows/launcher.c through which it is started, outermost first."""

    def __init__(self, name, *flags, linked=False, launchers=()):
        chain = [word for manner in launchers for word in (spelt(program("windows_launcher")), manner)]
        command = ["wine"] * linked + [*chain, spelt(program(name)), *flags]
        super().__init__(command, linked, environment(), ["wine", CRASHCAM])

    def path(self, path):
        return spelt(path)
