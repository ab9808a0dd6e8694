"""The game of scripts/demo, built as a user's own would be."""
import subprocess

from support.product import ROOT

# As its PULSE_SERVER, so that nobody hears the tests.
NO_SOUND_SERVER = "unix:/dev/null"


def build(path, *flags):
    examples = ROOT / "examples"
    subprocess.run(["cc", *flags, f"-I{examples}/bricks", *examples.glob("demo/*.c"), examples / "bricks/bricks.c",
                    "-lGL", "-lX11", "-lpulse-simple", "-lm", "-o", path], check=True)
    return path
