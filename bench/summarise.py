#!/usr/bin/python3
"""Turns the benchmarks' JSON lines into a Markdown table, and into a chart of the rows that have a target."""
import argparse
import html
import json
import math
from dataclasses import dataclass
from pathlib import Path

LABEL_WIDTH, PLOT_WIDTH, ROW_HEIGHT, TOP = 710, 260, 20, 34
LEAST_RATIO, MOST_RATIO = 1 / 32, 8


@dataclass
class Row:
    what: str
    peer_name: str
    ours: str
    peer: str
    ratio: float | None
    target: float | None  # the most that the ratio may be
    least: float | None  # the least that it, or the lead, may be
    lead: float | None  # in place of a ratio: ours less the peer's

    @property
    def missed(self) -> bool:
        result = self.lead if self.ratio is None else self.ratio
        return result is not None and (bool(self.target and result > self.target) or
                                       self.least is not None and result < self.least)


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def cell(side: dict[str, float], unit: str) -> str:
    spread = f" ({figure(side['p99'])})" if "p99" in side else ""
    return f"{figure(side['median'])}{spread} {unit}".rstrip()


def read_row(line: str) -> Row:
    row = json.loads(line)
    return Row(row["row"], row["peer_name"], cell(row["ours"], row["unit"]), cell(row["peer"], row["unit"]),
               row.get("ratio"), row.get("target"), row.get("least"), row.get("lead"))


def table(rows: list[Row]) -> str:
    lines = ["| Work | Median (p99) | Beside | Median (p99) | Ratio | Target |", "|---|--:|---|--:|--:|--:|"]
    for row in rows:
        ratio = f"{row.ratio:.2f}" if row.ratio is not None else "" if row.lead is None else f"{row.lead:+.2f} dB"
        ratio = f"**{ratio}**" if row.missed else ratio
        target = f"{row.target:.2f}" if row.target else "" if row.least is None else f"≥ {row.least:.2f}"
        lines.append(f"| {row.what} | {row.ours} | {row.peer_name} | {row.peer} | {ratio} | {target} |")
    return "\n".join(lines)


def x_of(ratio: float) -> float:
    share = math.log(min(max(ratio, LEAST_RATIO), MOST_RATIO) / LEAST_RATIO) / math.log(MOST_RATIO / LEAST_RATIO)
    return round(LABEL_WIDTH + PLOT_WIDTH * share, 1)


def chart(rows: list[Row]) -> str:
    """A bar from 1, the peer, to each ratio; a tick at each target."""
    marks = [(row, row.ratio, row.target) for row in rows if row.ratio and row.target]
    height = TOP + ROW_HEIGHT * len(marks) + 8
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{LABEL_WIDTH + PLOT_WIDTH + 20}" height="{height}" '
             'font-family="sans-serif" font-size="12">', '<rect width="100%" height="100%" fill="#fff"/>',
             '<text x="8" y="18" font-weight="bold">Our cost as a share of the peer\'s. '
             'Left is cheaper; a tick is the target.</text>']
    for label, at in (("1/16", 1 / 16), ("1/4", 1 / 4), ("1", 1), ("4", 4)):
        parts += [f'<text x="{x_of(at)}" y="18" text-anchor="middle">{label}</text>',
                  f'<path d="M{x_of(at)} 24V{height}" stroke="#ccc"/>']
    for index, (row, ratio, target) in enumerate(marks):
        y = TOP + index * ROW_HEIGHT
        left, right = sorted((x_of(1), x_of(ratio)))
        parts += [f'<text x="8" y="{y + 11}">{html.escape(row.what)} / {html.escape(row.peer_name)}</text>',
                  f'<rect x="{left}" y="{y}" width="{max(right - left, 1):.1f}" height="13" '
                  f'fill="{"#d55e00" if row.missed else "#0072b2"}"/>',
                  f'<path d="M{x_of(target)} {y - 2}v17" stroke="#000" stroke-width="2"/>']
    return "\n".join([*parts, "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chart", type=Path, help="write the chart to this SVG file")
    parser.add_argument("results", type=Path, nargs="+")
    arguments = parser.parse_args()
    rows = [read_row(line) for path in arguments.results for line in path.read_text().splitlines()]
    print(table(rows))
    if arguments.chart:
        arguments.chart.write_text(chart(rows))


if __name__ == "__main__":
    main()
