#!/usr/bin/env python3
"""Measures how the time to load an HTML label grows with its number of boxes and with their depth.

It prints a table in Markdown. Each figure is the least `parse_ms` of several runs of skrender,
which covers parsing, styling, layout and recording.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

RUNS = 5
CHAINS = 20  # nested boxes come in this many chains, so that the shallow case can be timed
ITEM = "<i>ab</i>"
STYLE = """
i { display: block; padding: 1px; background: #9cf }
.floats > * { float: left; padding: 1px }
.floats > :nth-child(7n) { height: 30px }
.grid { display: grid; grid-template-columns: repeat(4, auto) 1fr; grid-auto-flow: dense }
.grid > :nth-child(3n) { grid-column: span 2 }
.flex { display: flex; flex-wrap: wrap }
.flex > * { flex: 1 1 30px }
"""

# For each kind of layout: what opens and closes a container, and ten boxes for it.
KINDS = {
    "floats": ('<div class="floats">', "</div>", ITEM * 10),
    "grid": ('<div class="grid">', "</div>", ITEM * 10),
    "flex": ('<div class="flex">', "</div>", ITEM * 10),
    "table": ("<table>", "</table>", "<tr>" + "<td>ab</td>" * 10 + "</tr>"),
}


def wide(kind: str, boxes: int) -> str:
    start, end, ten = KINDS[kind]
    return start + ten * (boxes // 10) + end


def deep(kind: str, depth: int) -> str:
    start, end, _ = KINDS[kind]
    if kind == "table":
        start, end = start + "<tr><td>ab</td><td>", "</td></tr>" + end
    else:
        start += ITEM
    return (start * depth + end * depth) * CHAINS


def load_time(skrender: Path, body: str, folder: Path) -> float:
    path = folder / "label.svg"
    path.write_text(
        f'<svg width="400" height="300"><style>{STYLE}</style>'
        f'<foreignObject width="400" height="300">{body}</foreignObject></svg>'
    )
    command = [str(skrender), str(path), "-o", str(folder / "label.png"), "--stats"]
    runs = [
        subprocess.run(command, capture_output=True, text=True, check=True) for _ in range(RUNS)
    ]
    return min(float(json.loads(run.stdout + run.stderr)["parse_ms"]) for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skrender", type=Path, help="the program to measure")
    skrender = parser.parse_args().skrender
    print("| Layout | 1,000 boxes | 10,000 boxes | Ratio | 10 deep | 100 deep | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory(prefix="skrender-growth-") as scratch:
        for kind in KINDS:
            row = f"| {kind} |"
            for make, size in ((wide, 1000), (deep, 10)):
                small = load_time(skrender, make(kind, size), Path(scratch))
                large = load_time(skrender, make(kind, 10 * size), Path(scratch))
                row += f" {small:.1f} ms | {large:.1f} ms | {large / small:.1f} |"
            print(row, flush=True)


if __name__ == "__main__":
    main()
