"""Where `crashcam run` puts its hook among the user's own preloads."""
import pytest

from support.product import BUILD, CRASHCAM, run

HOOK = str(BUILD / "lib/crashcam/libcrashcam_gl_hook.so")


@pytest.mark.parametrize("users, games", [
    ("", [HOOK]),
    (":/steam/overlay.so", [HOOK, "/steam/overlay.so"]),
    ("/none/libasan.so.8", ["/none/libasan.so.8", HOOK]),
    ("/none/libclang_rt.asan.so /none/libubsan.so:hud.so",
     ["/none/libclang_rt.asan.so /none/libubsan.so", HOOK, "hud.so"]),
    ("/libasan.d/hud.so", [HOOK, "/libasan.d/hud.so"])])
def test_hook_goes_before_overlays_and_after_sanitizers(out, users, games):
    result = run(CRASHCAM, "run", "--dir", out, "--", "printenv", "LD_PRELOAD", env={"LD_PRELOAD": users})
    assert result.stdout.strip().split(":") == games
