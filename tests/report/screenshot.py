"""What scripts/screenshot runs."""
import subprocess
import sys
import tempfile
from pathlib import Path

from support.browser import Browser
from support.product import BUILD, ROOT, only_report, run

# A palette of its own makes the picture much smaller.
SHRINK = "split[a][b];[a]palettegen=reserve_transparent=0[palette];[b][palette]paletteuse=dither=none"


def main():
    game, picture = BUILD / "bin/example_pixels", ROOT / "docs/report-page.png"
    if not game.exists():
        sys.exit(f"screenshot: {game} is not built: run scripts/test first")
    with tempfile.TemporaryDirectory() as scratch:
        out, raw = Path(scratch, "out"), Path(scratch, "raw.png")
        run(game, out)
        with Browser() as browser:
            browser.open(only_report(out).folder / "report.html", width=1180, height=820, scheme="dark")
            browser.wait_until("video.readyState >= 2 && !video.seeking")
            height = browser.evaluate("Math.round(side.getBoundingClientRect().bottom) + 11")
            browser.call("screenshot", {"path": str(raw), "clip": {"x": 0, "y": 0, "width": 1180, "height": height}})
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", raw, "-filter_complex", SHRINK, "-compression_level", "9",
                        picture], check=True)
    print(picture)


if __name__ == "__main__":
    main()
