"""What every hook must get right. A test file subclasses HookCases, with a `game` fixture that gives an unlinked
Game which takes the flags of games/failed_start.h."""
import re

from support import product
from support.picture_cases import finish

STOPPED = "the game's crashcam_start failed, so its masks are unknown"


class HookCases:
    def test_a_failed_start_stops_the_hook_that_is_recording(self, game, out):
        with game.start(out, "--fps", 30, "--frames", 20, "--crowded-start", 10) as process:
            assert STOPPED in process.communicate(timeout=90)[1]
        assert 5 <= product.only_report(out).clip.numbers[-1] < 10

    def test_a_failed_start_stops_a_hook_that_comes_later(self, game, out):
        with game.start(out, "--frames", 10, "--bad-start", 0) as process:
            finish(process)
        report = product.only_report(out)
        assert report["clip"] is None and STOPPED in report["problem"]

    def test_a_hook_that_cannot_join_says_why(self, game, out):
        with game.start(out, "--frames", 3, "--crowded-start", 0) as process:
            assert re.search("the .* cannot record: past a limit", process.communicate(timeout=90)[1])
