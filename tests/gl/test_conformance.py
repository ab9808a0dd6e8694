"""The conformance suite on each kind of context, source and path."""
import pytest

from support.product import program, run, said

GL_2_1 = {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_EXTENSION_OVERRIDE": "-GL_ARB_sync -GL_ARB_map_buffer_range"}
NO_COMPUTE = {"MESA_EXTENSION_OVERRIDE": "-GL_ARB_compute_shader"}
GL_3_3 = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_EXTENSION_OVERRIDE": "-GL_EXT_texture_sRGB_decode"}
ES_2 = {"MESA_GLES_VERSION_OVERRIDE": "2.0"}
ES_3 = {"MESA_GLES_VERSION_OVERRIDE": "3.0",
        "MESA_EXTENSION_OVERRIDE": "-GL_EXT_texture_sRGB_decode -GL_EXT_buffer_storage"}


@pytest.mark.parametrize("arguments, limits, version", [
    pytest.param("core33 texture gpu full", {}, "(Core Profile)", marks=pytest.mark.sanitize),
    pytest.param("gl21 framebuffer cpu", {}, "(Compatibility Profile)", marks=pytest.mark.sanitize),
    ("core33 framebuffer gpu full", NO_COMPUTE, "4.2 (Core Profile)"),
    ("core33 framebuffer gpu", GL_3_3, "3.3 (Core Profile)"),
    ("es30 texture gpu", {"MESA_EXTENSION_OVERRIDE": "-GL_EXT_texture_sRGB_decode"}, "ES 3.2"),
    ("gl21 framebuffer gpu", {}, "(Compatibility Profile)"),
    ("gl21 texture gpu", GL_2_1, "2.1 Mesa"),
    ("es30 framebuffer gpu", ES_3, "ES 3.0"),
    ("es30 texture cpu", {}, "ES 3."),
    ("es20 framebuffer gpu", ES_2, "ES 2.0"),
])
def test_conforms(mesa, arguments, limits, version):
    result = run(program("conformance_gl"), *arguments.split(), env={**mesa, **limits}, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    assert version in said(result.stdout, "version")[0]
