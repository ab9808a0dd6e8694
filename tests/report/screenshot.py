"""What scripts/screenshot runs. Its argument is a report's clip."""
import subprocess
import sys
import tempfile
from pathlib import Path

from support.browser import Browser
from support.product import ROOT

# A palette of its own makes the picture much smaller.
SHRINK = "split[a][b];[a]palettegen=reserve_transparent=0[palette];[b][palette]paletteuse=dither=none"


def main():
    folder, picture = Path(sys.argv[1]).parent, ROOT / "docs/report-page.png"
    with tempfile.TemporaryDirectory() as scratch:
        raw = Path(scratch, "raw.png")
        with Browser() as browser:
            browser.open(folder / "report.html", width=1180, height=820, scheme="dark")
            browser.wait_until("video.readyState >= 2 && !video.seeking")
            height = browser.evaluate("Math.round(side.getBoundingClientRect().bottom) + 11")
            browser.call("screenshot", {"path": str(raw), "clip": {"x": 0, "y": 0, "width": 1180, "height": height}})
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", raw, "-filter_complex", SHRINK, "-compression_level", "9",
                        picture], check=True)
    print(picture)


if __name__ == "__main__":
    main()
