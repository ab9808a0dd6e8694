"""What reaches the clip, on each renderer."""
import numpy as np
import pytest

from support.godot import assert_quiet, black_share, clips_by_title, has_magenta, rgb

pytestmark = pytest.mark.godot

SEPARATE_THREAD = {"rendering/driver/threads/thread_model": 2}
# The engine says these with that setting even in an empty project.
ITS_COMPLAINTS = ("separate rendering thread", "(finalize)", "ObjectDB instances leaked")
both = pytest.mark.parametrize("renderer", ["gl_compatibility", "forward_plus"])


@pytest.mark.parametrize("renderer, settings", [
    ("gl_compatibility", {}), ("forward_plus", {}), ("gl_compatibility", SEPARATE_THREAD), ("mobile", SEPARATE_THREAD)])
def test_picture_and_mask_stay_true_through_resizes_and_hdr(game, renderer, settings):
    game.set({"display/window/stretch/mode": '"canvas_items"', **settings})
    assert_quiet(game.play("picture", renderer=renderer), *(ITS_COMPLAINTS if settings else ()))
    found = clips_by_title(game.out)
    assert len(found) == 4
    for title, report in found.items():
        assert report["tags"]["renderer"] == renderer and "llvmpipe" in report["gpu"]
        frame = report.clip.last_frame
        for x, y, colour in [(80, 45, (200, 40, 40)), (240, 45, (40, 200, 40)), (80, 135, (40, 40, 200)),
                             (200, 110, (128, 128, 128)), (260, 147, (0, 0, 0)), (310, 172, (128, 128, 128))]:
            assert np.abs(rgb(frame, x, y) - colour).max() < 12, (title, x, y)
    assert not any(map(has_magenta, report.clip.frames()))


@both
def test_masks_follow_their_controls_on_every_frame(game, renderer):
    assert_quiet(game.play("masks", renderer=renderer))
    found = clips_by_title(game.out)
    assert not any(map(has_magenta, found["on a texture"].clip.frames()))
    nested = found["nested"].clip.last_frame
    for x, y in [(72, 45), (245, 65), (45, 140)]:
        assert rgb(nested, x, y).max() < 12
    assert rgb(nested, 270, 150)[1] > 200, "a mask that was removed"
    assert black_share(nested) < 0.15 and black_share(found["a crowd"].clip.last_frame) < 0.25
    assert black_share(found["on a texture"].clip.last_frame) == 1


def test_mask_covers_a_node_between_physics_ticks(game):
    game.set({"physics/common/physics_interpolation": "true", "physics/common/physics_ticks_per_second": 5})
    game.play("interpolated")
    frames = list(clips_by_title(game.out)["interpolated"].clip.frames())
    assert not any(map(has_magenta, frames))
    assert sum(0 < black_share(frame) < 0.2 for frame in frames) >= 5, "it is all black only until the second tick"


@both
def test_nothing_paused_or_discarded_is_kept_though_it_was_on_its_way(game, renderer):
    game.set({"crashcam/recording/fps": 120})
    assert_quiet(game.play("pause_and_discard", renderer=renderer))
    found = clips_by_title(game.out)
    for title in ("paused", "discarded"):
        assert not any(map(has_magenta, found[title].clip.frames())), title
