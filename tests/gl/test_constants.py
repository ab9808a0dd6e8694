"""The generated file that lets the OpenGL capture build with no GL header."""
from support.product import ROOT, run


def test_the_constants_are_the_registrys():
    done = run(ROOT / "scripts/generate-gl", "--check")
    assert done.returncode == 0, done.stderr
