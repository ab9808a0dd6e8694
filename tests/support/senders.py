"""Runs a game whose recorder sends to Sentry."""
from support.product import CRASHCAM, SMALL, SMALL_LINKED, is_running, program, run, said, wait_for

FRAMES = 30


def game(out, *flags, frames=FRAMES):
    return [program("pixels_game"), "--dir", out, *SMALL_LINKED, "--frames", frames, "--at", "1:ready", *flags]


def under_run(out, flags, *game_flags, **options):
    return run(CRASHCAM, "run", "--dir", out, *SMALL, *flags, "--", *game(out, *game_flags), **options)


def wait_for_recorder(stdout):
    """After this nothing more can be sent, so a test may assert that nothing was."""
    wait_for(lambda: not is_running(said(stdout, "recorder")[0]), "the recorder to end")


def linked(out, dsn, *flags, **options):
    result = run(*game(out, *(["--set", f"sentry_dsn={dsn}"] if dsn else []), *flags, **options))
    wait_for_recorder(result.stdout)
    return result
