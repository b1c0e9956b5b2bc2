#!/usr/bin/env python3
"""Times skdiff, odiff and pixelmatch on 200 pairs of screenshots, of which 20 differ. Needs Pillow.

In the first set, a page that has not changed has the same file, as it does when one program takes
both screenshots. In the second, every new file was encoded again, so all must be decoded.
"""

from __future__ import annotations

import itertools
import os
import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image
from tools import open_chromium, open_page, parse_arguments, run_peer, run_skdiff

PAIRS, PAGES, CHANGED_EVERY = 200, 20, 10
WORDS = [
    "order",
    "invoice",
    "shipped",
    "pending",
    "customer",
    "north",
    "total",
    "refund",
    "weekly",
    "account",
    "review",
]
STYLE = """body { margin: 0; font: 14px sans-serif; background: #f4f5f7 }
header { padding: 20px; color: white; font-size: 22px }
main { display: grid; grid-template-columns: repeat(4, 1fr); gap: 20px; padding: 20px }
section { background: white; padding: 16px; border-radius: 8px; box-shadow: 0 2px 6px #0003 }
td { border-top: 1px solid #ddd; padding: 5px 9px }"""


def dashboard(seed: int) -> str:
    chance = random.Random(seed)

    def card() -> str:
        line = " ".join(f"{x},{chance.randint(10, 110)}" for x in range(0, 420, 14))
        chart = f'<polyline points="{line}" fill="none" stroke="hsl({seed * 40} 70% 40%)"/>'
        rows = "".join(
            f"<tr><td>{' '.join(chance.sample(WORDS, 3))}<td>{chance.randint(100, 99999):,}"
            for _ in range(5)
        )
        return (
            f'<section><svg width="410" height="120">{chart}</svg><table>{rows}</table></section>'
        )

    banner = f"background: linear-gradient(90deg, hsl({seed * 40} 60% 30%), #345)"
    cards = "".join(card() for _ in range(12))
    return f'<style>{STYLE}</style><header style="{banner}">Page {seed}</header><main>{cards}'


def make_pairs(work: Path) -> None:
    """So many pages are taken, each before and after an edit, and copied to make up the number."""
    folders = {name: work / name for name in ("same/old", "same/new", "encoded/old", "encoded/new")}
    for folder in folders.values():
        folder.mkdir(parents=True)
    with open_chromium() as browser:
        for page in range(PAGES):
            (work / "page.html").write_text(dashboard(page))
            open_page(browser, work / "page.html", 1920, 1080)
            (work / f"{page}.png").write_bytes(browser.screenshot())
            browser.evaluate(f"document.querySelectorAll('td')[{2 * page}].textContent = 'edited'")
            (work / f"{page}-edited.png").write_bytes(browser.screenshot())
            for name in (page, f"{page}-edited"):
                Image.open(work / f"{name}.png").save(work / f"{name}-encoded.png")
    for number in range(PAIRS):
        old = number * PAGES // PAIRS
        new = old if number % CHANGED_EVERY else f"{old}-edited"
        for folder, name in zip(folders.values(), (old, new, old, f"{new}-encoded")):
            shutil.copy(work / f"{name}.png", folder / f"{number}.png")


def run_odiff_commands(npm: Path, pairs: Path) -> set[str]:
    """The native program, once for each pair, on all cores, with no picture of the difference."""
    (program,) = npm.glob("node_modules/@odiff/*/odiff")

    def differs(name: str) -> bool:
        command = [program, pairs / "old" / name, pairs / "new" / name, "--enable-asm"]
        return subprocess.run(command, capture_output=True).returncode != 0

    names = [path.name for path in (pairs / "new").iterdir()]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return set(itertools.compress(names, pool.map(differs, names)))


def main() -> None:
    arguments = parse_arguments(__doc__)
    if not arguments.work.exists():
        make_pairs(arguments.work)
    tools = {"skdiff": lambda pairs: run_skdiff(arguments.bin, pairs)}
    if arguments.npm:
        tools["odiff server"] = lambda pairs: run_peer(arguments.npm, "odiff", pairs)
        tools["odiff"] = lambda pairs: run_odiff_commands(arguments.npm, pairs)
        tools["pixelmatch"] = lambda pairs: run_peer(arguments.npm, "pixelmatch", pairs)
    changed = {f"{number}.png" for number in range(0, PAIRS, CHANGED_EVERY)}
    for kind in ("same", "encoded"):
        for tool, run in tools.items():
            before = os.times()
            assert run(arguments.work / kind) == changed, tool
            *_, user, system, wall = (now - then for now, then in zip(os.times(), before))
            figures = f"{wall:6.2f} s, {user + system:6.2f} s of processor time"
            print(f"{kind:8} {tool:13} {figures}", flush=True)


if __name__ == "__main__":
    main()
