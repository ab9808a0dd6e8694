"""The generated files that let the Vulkan capture build with nothing but a C compiler."""
import re
import struct

import pytest

from support.product import ROOT, run

CAPTURE = ROOT / "src/capture/vulkan"


def succeed(*command):
    done = run(*command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def spirv(tmp_path):
    words = re.findall(r"\b0x[0-9a-f]+\b", (CAPTURE / "convert_spirv.h").read_text())
    path = tmp_path / "convert.spv"
    path.write_bytes(b"".join(struct.pack("<I", int(word, 16)) for word in words))
    return path


def test_spirv_was_made_from_the_present_shader():
    succeed(ROOT / "scripts/generate-vulkan", "--check")


def test_spirv_is_valid_vulkan_1_0_and_translates_to_metal(spirv):
    succeed("spirv-val", "--target-env", "vulkan1.0", spirv)
    assert "kernel void" in succeed("spirv-cross", "--msl", spirv)


def test_our_declarations_give_the_same_code_as_the_real_headers(tmp_path):
    """Any wrong value, member or parameter that we use would change an instruction."""
    real = tmp_path / "real.h"
    real.write_text("#define VK_USE_PLATFORM_XLIB_KHR\n#define VK_USE_PLATFORM_XCB_KHR\n"
                    "#include <vulkan/vulkan.h>\n#include <vulkan/vk_layer.h>\n"
                    "typedef void *HINSTANCE, *HWND, *HANDLE, *HMONITOR, *LPCWSTR, *SECURITY_ATTRIBUTES;\n"
                    "typedef uint32_t DWORD;\n#include <vulkan/vulkan_win32.h>\n")
    sources = [*CAPTURE.glob("*.c"), *(ROOT / "src/hooks/vulkan").glob("*.c"), ROOT / "src/selftest/vulkan.c"]
    assert len(sources) > 10
    for source in sources:
        objects = []
        for extra in ([], ["-include", real]):
            succeed("gcc", "-std=c11", "-D_GNU_SOURCE", "-O1", "-Werror", "-I", ROOT / "include", "-I", ROOT / "src",
                    *extra, "-c", source, "-o", tmp_path / "unit.o")
            objects.append((tmp_path / "unit.o").read_bytes())
        assert objects[0] == objects[1], source.name
