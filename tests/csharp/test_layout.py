"""Holds the binding to the public headers, as clang reads them: every function, struct and constant."""
import functools
import json
import re
import subprocess

import pytest

from support.outside import succeed
from support.product import ROOT, said

pytestmark = pytest.mark.csharp
HEADERS = sorted(path for path in (ROOT / "include").glob("*.h") if not re.search("sentry|disabled", path.name))
INCLUDES = "".join(f'#include "{header}"\n' for header in HEADERS)
TEXT = "".join(header.read_text() for header in HEADERS)

# Each C# type, and what its members' names start with in C.
PREFIXES = {"Result": [""], "Limits": [""], "LogLevel": ["LOG"], "SentryMode": ["SENTRY"], "SendMode": ["SEND"],
            "PixelFormat": ["FORMAT"], "PixelColorSpace": ["COLORSPACE"], "WindowKind": ["WINDOW"],
            "AudioFormat": ["AUDIO"], "RecordingState": ["STATE"], "ReportState": ["REPORT"],
            "Conversion": ["GLCONVERT", "VULKANCONVERT"], "InputKind": ["INPUT"], "PressState": [""],
            "InputKey": ["KEY"], "InputModifiers": ["WITH"], "InputButton": ["BUTTON"], "PadButton": ["PAD"],
            "PadAxis": ["AXIS"]}
ONLY_IN_CSHARP = {("Result", "ErrorLibrary"), ("InputModifiers", "None")}
ONLY_IN_C = {"IDSIZE", "RESULTMAXENUM", "VERSIONMAJOR", "VERSIONMINOR", "VERSIONPATCH"}
KINDS = {"uint32_t": "int32", "int32_t": "int32", "crashcam_result": "int32", "uint64_t": "int64", "int64_t": "int64",
         "bool": "int8", "_Bool": "int8", "size_t": "size", "float": "float", "void": "void",
         # 64 bits on every system, though they are pointers on this one.
         "crashcam_vk_image": "int64", "crashcam_vk_fence": "int64"}


def plain(name):
    """What a C name and its C# name have in common."""
    name = re.sub("^(crashcam_|CRASHCAM_|Native)|_", "", name).upper()
    return "RECT" if name == "MASKRECT" else name


@functools.cache
def declarations(kind):
    tree = subprocess.run(["clang", "-Xclang", "-ast-dump=json", "-fsyntax-only", "-x", "c", "-"], input=INCLUDES,
                          check=True, capture_output=True, text=True).stdout
    return [node for node in json.loads(tree)["inner"]
            if node["kind"] == kind and (kind == "EnumDecl" or node.get("name", "").startswith("crashcam_"))]


def members(node, kind):
    return [inner for inner in node.get("inner", []) if inner["kind"] == kind]


def structs():
    return {node["name"]: members(node, "FieldDecl") for node in declarations("RecordDecl") if node.get("inner")}


def kind_in_c(spelling):
    spelling = spelling.removeprefix("const ").strip()
    if array := re.fullmatch(r"char ?\[(\d+)\]", spelling):
        return f"char{array[1]}"
    if spelling.removesuffix(" *") in structs():
        return "pointer:" + plain(spelling.removesuffix(" *"))
    callbacks = [node["name"] for node in declarations("TypedefDecl") if "(*)" in node["type"]["qualType"]]
    return "pointer" if spelling.endswith("*") or spelling in callbacks else KINDS[spelling]


def kind_in_csharp(kind):
    target = plain(kind.partition(":")[2])
    return f"pointer:{target}" if target in map(plain, structs()) else kind.partition(":")[0]


def evaluate(folder, expressions):
    """What the C compiler makes of each."""
    lines = "".join(f'printf("%lld\\n", (long long)({expression}));\n' for expression in expressions)
    (folder / "values.c").write_text(f"{INCLUDES}#include <stdio.h>\nint main(void) {{\n{lines}}}\n")
    succeed("cc", folder / "values.c", "-o", folder / "values")
    return dict(zip(expressions, map(int, succeed(folder / "values").split()), strict=True))


@pytest.fixture
def described(play):
    result = play("Layout")
    assert result.returncode == 0, result.stderr
    return lambda what: [line.split() for line in said(result.stdout, what)]


def test_every_function_has_its_counterpart_and_the_binding_calls_it(described):
    in_c = {node["name"]: [kind_in_c(node["type"]["qualType"].split("(")[0]),
                           *(kind_in_c(each["type"]["qualType"]) for each in members(node, "ParmVarDecl"))]
            for node in declarations("FunctionDecl")}
    assert len(in_c) > 50
    assert {name: list(map(kind_in_csharp, kinds)) for name, *kinds in described("function")} == in_c
    sources = "".join(path.read_text() for path in ROOT.glob("integrations/csharp/Crashcam/*.cs"))
    assert set(re.findall(r"Native\.(crashcam_\w+)", sources)) == set(in_c)


def test_every_struct_has_the_layout_of_the_header(described, tmp_path):
    fields = [(name, field, f"offsetof({name}, {field['name']})") for name, own in structs().items() for field in own]
    values = evaluate(tmp_path, [f"sizeof({name})" for name in structs()] + [offset for _, _, offset in fields])
    assert len(fields) > 150
    assert {plain(name): int(size) for name, size in described("struct")} == {
        plain(name): values[f"sizeof({name})"] for name in structs()}
    assert {(plain(name), plain(field)): (int(offset), kind_in_csharp(kind))
            for name, field, offset, kind in described("field")} == {
        (plain(name), plain(field["name"])): (values[offset], kind_in_c(field["type"]["qualType"]))
        for name, field, offset in fields}


def test_every_constant_has_the_value_of_the_header(described, tmp_path):
    names = [member["name"] for node in declarations("EnumDecl") for member in members(node, "EnumConstantDecl")]
    names += re.findall(r"^#define (CRASHCAM_\w+) +(?:\d|\(-|UINT)", TEXT, re.M)
    in_c = {plain(name): value % 2**32 for name, value in evaluate(tmp_path, names).items()}
    in_csharp = {prefix + name.upper(): int(value) % 2**32 for owner, name, value in described("constant")
                 for prefix in PREFIXES.get(owner, []) if (owner, name) not in ONLY_IN_CSHARP}
    assert in_csharp == {name: value for name, value in in_c.items() if name not in ONLY_IN_C}
