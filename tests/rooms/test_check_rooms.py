"""scripts/check-rooms on a small tree that keeps its table, and on that tree with one rule broken."""
import pytest

from support.product import ROOT, run

TABLE = """# Architecture

## Rooms

| Layer | Room | Job | May also include |
|---|---|---|---|
| 0 | `os` | Not `channel` | |
| 1 | `channel` | | |
| 2 | `sink` | | `channel` |
| 2 | `report` | | `channel/settings.h` |

## Another table

| 3 | `nothing` | | |
"""
TREE = {
    "docs/architecture.md": TABLE,
    "include/crashcam.h": "",
    "tests/helper.h": "",
    "src/os/os.h": '#include "crashcam.h"\n#include <stdio.h>\n',
    "src/channel/layout.h": "",
    "src/channel/seal.h": "",
    "src/channel/settings.h": "",
    "src/channel/channel.h": '#include "channel/layout.h"\n#define SIZE(c) c->shared->size\n',
    "src/sink/sink.h": '#include "channel/channel.h"\n/* Not c->shared, nor\n#include "report/report.h" */\n',
    "src/report/report.h": '#include "channel/settings.h"\n#include "os/os.h"\n#include "embedded/page.h"\n',
}


def check(root, changes):
    for name, text in {**TREE, **changes}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return run(ROOT / "scripts/check-rooms", root)


def test_tree_that_keeps_its_table_passes(tmp_path):
    result = check(tmp_path, {})
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("room, line, fault", [
    ("sink", '#include "report/report.h"', "sink may not include report/report.h"),
    ("sink", "#  include <report/report.h>", "sink may not include report/report.h"),
    ("sink/deep", '#include "../../report/report.h"', "sink may not include report/report.h"),
    ("sink", '#include "../../tests/helper.h"', "sink may not include ../tests/helper.h"),
    ("os", '#include "channel/channel.h"', "os may not include channel/channel.h"),
    ("report", '#include "channel/channel.h"', "report may not include channel/channel.h"),
    ("sink", '#include "channel/layout.h"', "only channel may include channel/layout.h"),
    ("sink", '#include "channel/seal.h"', "only channel may include channel/seal.h"),
    ("sink", 'use("/*", c->shared->size); /* */', "only channel may reach into the shared memory"),
])
def test_line_that_breaks_a_rule_is_named(tmp_path, room, line, fault):
    result = check(tmp_path, {f"src/{room}/bad.c": f"/* Two\n * lines. */\n{line}\n"})
    assert result.returncode == 1 and result.stderr.startswith(f"src/{room}/bad.c:3: {fault}")
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize("row, fault", [
    ("| 1 | `channel` | | `sink` |", "channel may include sink, which is not in a lower layer"),
    ("| 2 | `channel` | | |", "sink may include channel, which is not in a lower layer"),
    ("| 1 | `channel` | | `os/gone.h` |", "os/gone.h, which is not a room or a file of one"),
    ("", "src/channel has no row"),
    ("| 1 | `channel` | | |\n| 1 | `gone` | | |", "src/gone does not exist"),
])
def test_table_that_allows_a_circle_or_is_out_of_date_is_refused(tmp_path, row, fault):
    result = check(tmp_path, {"docs/architecture.md": TABLE.replace("| 1 | `channel` | | |", row)})
    assert result.returncode == 1 and fault in result.stderr
