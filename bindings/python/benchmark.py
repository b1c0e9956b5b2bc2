#!/usr/bin/env python3
"""Times skrender beside CairoSVG in one warm process, from bytes to a PNG.

Both use the system's fonts. With --fonts, both see only those in that folder.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import os
import statistics
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable
from pathlib import Path
from xml.sax.saxutils import escape

import skrender

Timer = Callable[[Callable[[], object]], float]


def best_ms(function: Callable[[], object], repeats: int, clock: Callable[[], float]) -> float:
    return min(timeit.repeat(function, timer=clock, number=1, repeat=repeats)) * 1000


def race(files: list[Path], width: int, measure: Timer, fonts: Path | None) -> None:
    svg2png = importlib.import_module("cairosvg").svg2png  # only now, with its fonts chosen
    ours = functools.partial(
        skrender.render, width=width, use_fonts_dir=fonts, skip_system_fonts=bool(fonts)
    )
    rows = []
    print(f"{'ms':40} {'skrender':>9} {'CairoSVG':>9} {'ratio':>7}")
    for file in files:
        data = file.read_bytes()
        own = measure(functools.partial(ours, data))
        try:
            peer = measure(functools.partial(svg2png, data, output_width=width))
        except Exception as error:
            print(f"{file.name:40} {own:9.2f}  CairoSVG fails: {type(error).__name__}")
            continue
        rows.append((own, peer, peer / own))
        print(f"{file.name:40} {own:9.2f} {peer:9.2f} {peer / own:7.1f}")
    medians = (statistics.median(column) for column in zip(*rows))
    print("{:40} {:9.2f} {:9.2f} {:7.1f}".format(f"median of {len(rows)}", *medians))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the SVG files")
    parser.add_argument("--fonts", type=Path)
    parser.add_argument("--width", type=int, default=1024)
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    parser.add_argument("--cpu", action="store_true", help="count processor time, of all threads")
    given = parser.parse_args()
    clock = time.process_time if given.cpu else time.perf_counter
    measure = functools.partial(best_ms, repeats=given.repeats, clock=clock)
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        if given.fonts:
            config = Path(scratch, "fonts.conf")
            folders = f"<dir>{escape(str(given.fonts.resolve()))}</dir>"
            config.write_text(f"<fontconfig>{folders}<cachedir>{scratch}</cachedir></fontconfig>")
            os.environ["FONTCONFIG_FILE"] = str(config)
        files = sorted([*given.folder.rglob("*.svg"), *given.folder.rglob("*.svgz")])
        race(files, given.width, measure, given.fonts)
    empty = functools.partial(skrender.render, '<svg width="1" height="1"/>')
    print(f"A call with nothing to draw takes {best_ms(empty, 1000, clock):.3f} ms.")


if __name__ == "__main__":
    main()
