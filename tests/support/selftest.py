"""What the tests of `crashcam selftest` share, on Linux, under Wine and with the shipped folders."""
import json
import re
import struct

# A software renderer on a busy machine can take longer over one frame than a GPU may.
PATIENT = ["--timeout", "60s"]


def checks_of(result):
    assert result.stdout.startswith("{"), result
    return {check["name"]: check for check in json.loads(result.stdout)["checks"]}


def results_of(result):
    return {name: check["result"] for name, check in checks_of(result).items()}


def break_shaders(program):
    """Gives red too much weight in luma, in each shader that the file holds as text or as SPIR-V."""
    op_constant = struct.pack("<I", 4 << 16 | 43)
    data, in_text = re.subn(rb"0\.2126 \* \(r\)", b"0.4126 * (r)", program.read_bytes())
    data, in_spirv = re.subn(b"(%s.{8})%s" % (re.escape(op_constant), re.escape(struct.pack("<f", 0.2126))),
                             lambda found: found[1] + struct.pack("<f", 0.4126), data, flags=re.S)
    assert in_text and in_spirv
    program.write_bytes(data)
