"""The public structs can grow without breaking a game that was built with today's headers."""
import re

import pytest

from support.product import ROOT, run

# crashcam_sentry.h needs the SDK's header, and passes no struct to the library.
HEADERS = sorted(path for path in (ROOT / "include").glob("*.h") if not re.search("sentry|disabled", path.name))


@pytest.mark.parametrize("target", ["x86_64-linux-gnu", "x86_64-windows-gnu", "i686-windows-gnu", "arm-linux-gnueabi"])
def test_no_struct_ends_in_padding_that_a_later_field_would_fall_into(tmp_path, target):
    structs = re.findall(r"^typedef struct (\w+) \{", "".join(header.read_text() for header in HEADERS), re.M)
    lines = [f'#include "{header}"' for header in HEADERS]
    lines += ["typedef struct control { _Alignas(8) char only; } control;"]
    lines += [f"char size_of_{name}[sizeof({name})];" for name in [*structs, "control"]]
    (tmp_path / "all.c").write_text("\n".join([*lines, ""]))
    done = run("clang", f"--target={target}", "-ffreestanding", "-fsyntax-only", "-Wpadded", tmp_path / "all.c")
    assert done.returncode == 0, done.stderr
    assert re.findall(r"padding size of '(?:struct )?(\w+)'", done.stderr) == ["control"]
