#!/usr/bin/env python3
"""Scores skdiff --aa, odiff and pixelmatch on pairs whose right answer is known. Needs Pillow."""

from __future__ import annotations

import itertools
import os
import string
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

from PIL import Image, ImageChops, ImageStat
from tools import open_chromium, open_page, parse_arguments, run_peer, run_skdiff

FONTS = ("DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono", "Inter")
CHARACTERS = string.ascii_letters + string.digits + string.punctuation
LOOKALIKES = 3  # each character is replaced by so many others, the nearest in pixels
WIDTH, HEIGHT, COLUMNS = 96, 32, 40  # the drawings are cells of one sheet
RENDERERS = {"skrender": (0, 0), "Chromium": (1, 1), "across": (1, 0)}  # of old and new

Pair = tuple[str, str, str, str]  # the kind, a key of RENDERERS, and two drawings


def label(text: str, font: str, x: float = 5, y: float = 20, dark: bool = False) -> str:
    paper = f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#223"/>' if dark else ""
    style = f'font-family="{font}" font-size="11" fill="{"#eee" if dark else "black"}"'
    return f'{paper}<text x="{x}" y="{y}" {style}>{escape(text)}</text>'


def labels(character: str, font: str) -> list[str]:
    """In the second, a change moves all that follows it."""
    return [label(f"Total 1{character}368", font), label(f"{character}otal 1,368", font, x=5.4)]


def shapes(color: str = "black") -> list[str]:
    courses = ("M9 9.5H80", "M9 9H80", "M9.3 4V28", "M9 5L80 26", "M9 26Q40 -9 80 20")
    return [
        f'<path d="{course}" fill="none" stroke="{color}" stroke-width="{width}"/>'
        for course, width in itertools.product(courses, (0.5, 1))
    ]


def figures() -> list[str]:
    return [
        *shapes(),
        *(label(text, font) for text in ("Total 1,368", "ocean view", "86") for font in FONTS),
        '<circle cx="40" cy="16" r="11.3" fill="gold" stroke="navy" stroke-width="2"/>',
        '<rect x="10.4" y="5.2" width="50" height="20" rx="5" fill="teal"/>',
        '<path d="M10 27L30 4L50 24L70 6L85 27Z" fill="crimson" opacity=".6"/>',
    ]


def same_pages() -> Iterator[Pair]:
    for font, character in itertools.product(FONTS, CHARACTERS):
        text = f"Total 1{character}368"
        for kind, drawings in {
            "whole": [*labels(character, font), label(text, font, dark=True)],
            "fraction": [label(text, font, y=20.3)],
            "half": [label(text, font, y=20.5)],
        }.items():
            yield from ((f"same-text-{kind}", "across", drawing, drawing) for drawing in drawings)
    yield from (("same-shapes", "across", drawing, drawing) for drawing in figures())


def changed_shapes() -> Iterator[Pair]:
    for renderers in RENDERERS:
        for figure, step in itertools.product(figures(), ("1 1", "-1 1", "1 -1", "-1 -1")):
            yield "shift", renderers, figure, f'<g transform="translate({step})">{figure}</g>'
        for figure, step in itertools.product(figures()[4:], ("1 0", "-1 0")):
            yield "shift", renderers, figure, f'<g transform="translate({step})">{figure}</g>'
        for figure, step in itertools.product(figures()[6:], ("0 1", "0 -1")):
            yield "shift", renderers, figure, f'<g transform="translate({step})">{figure}</g>'
        for color in ("#b00", "#400", "#004", "#777"):
            for before, after in zip(shapes(), shapes(color)):
                yield "hairline", renderers, before, after


def changed_characters(cells: dict[str, list[Image.Image]]) -> Iterator[Pair]:
    def distance(a: str, b: str) -> float:
        return sum(ImageStat.Stat(ImageChops.difference(cells[a][0], cells[b][0])).sum2)

    for font in FONTS:
        drawn = {character: labels(character, font) for character in CHARACTERS}
        for character, own in drawn.items():
            others = [drawings for other, drawings in drawn.items() if other != character]
            nearest = sorted(others, key=lambda drawings: distance(own[0], drawings[0]))  # noqa: B023
            for drawings, renderers in itertools.product(nearest[:LOOKALIKES], RENDERERS):
                yield from (("character", renderers, *pair) for pair in zip(own, drawings))


def draw(drawings: list[str], work: Path, programs: Path) -> dict[str, list[Image.Image]]:
    """Each drawing by skrender and by Chromium."""
    places = [(n % COLUMNS * WIDTH, n // COLUMNS * HEIGHT) for n in range(len(drawings))]
    size = COLUMNS * WIDTH, places[-1][1] + HEIGHT
    body = "".join(f'<g transform="translate{at}">{d}</g>' for at, d in zip(places, drawings))
    sheet = work / "sheet.svg"
    sheet.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}">'
        f'<rect width="100%" height="100%" fill="white"/>{body}</svg>'
    )
    subprocess.run([programs / "skrender", sheet, work / "skrender.png"], check=True)
    with open_chromium() as browser:
        open_page(browser, sheet, *size)
        (work / "chromium.png").write_bytes(browser.screenshot())
    sheets = [Image.open(work / name).convert("RGB") for name in ("skrender.png", "chromium.png")]
    return {
        drawing: [whole.crop((x, y, x + WIDTH, y + HEIGHT)) for whole in sheets]
        for drawing, (x, y) in zip(drawings, places)
    }


def every_change() -> Iterator[Pair]:
    for font, characters in itertools.product(FONTS, itertools.combinations(CHARACTERS, 2)):
        for pair in zip(*(labels(character, font) for character in characters)):
            yield "character", "skrender", *pair


def save_pairs(pairs: list[Pair], cells: dict[str, list[Image.Image]], folder: Path) -> None:
    """A picture that is in many pairs is saved once, and linked."""
    for side in ("old", "new"):
        (folder / side).mkdir(parents=True)
    saved: dict[tuple[str, int], Path] = {}
    for number, (kind, renderers, *drawings) in enumerate(pairs):
        for side, drawing, renderer in zip(("old", "new"), drawings, RENDERERS[renderers]):
            path = folder / side / f"{kind}, {renderers}.{number}.png"
            if saved.setdefault((drawing, renderer), path) == path:
                cells[drawing][renderer].save(path, compress_level=1)
            else:
                os.link(saved[drawing, renderer], path)
    (folder / "pairs.txt").write_text("".join(f"{n} {pair}\n" for n, pair in enumerate(pairs)))


def make_pairs(work: Path, programs: Path) -> None:
    work.mkdir(parents=True)
    pairs = [*same_pages(), *changed_shapes()]
    cells = draw(list(dict.fromkeys(d for pair in pairs for d in pair[2:])), work, programs)
    save_pairs([*pairs, *changed_characters(cells)], cells, work / "hard")
    save_pairs(list(every_change()), cells, work / "every")


def score(pairs: Path, programs: Path, npm: Path | None) -> None:
    different = {"skdiff": run_skdiff(programs, pairs, "--aa")}
    if npm:
        different["odiff"] = run_peer(npm, "odiff", pairs, antialiasing=True)
        different["pixelmatch"] = run_peer(npm, "pixelmatch", pairs)
    names = [path.name for path in (pairs / "new").iterdir()]
    print(f"{f'right answers, {pairs.name}':30}{'of':>8}", *(f"{tool:>11}" for tool in different))
    for kind, count in sorted(Counter(name.partition(".")[0] for name in names).items()):
        flagged = [
            sum(name.startswith(f"{kind}.") for name in found) for found in different.values()
        ]
        right = [count - number if kind.startswith("same") else number for number in flagged]
        print(f"{kind:30}{count:8}", *(f"{number:11}" for number in right), flush=True)


def main() -> None:
    arguments = parse_arguments(__doc__)
    if not arguments.work.exists():
        make_pairs(arguments.work, arguments.bin)
    score(arguments.work / "hard", arguments.bin, arguments.npm)
    score(arguments.work / "every", arguments.bin, npm=None)


if __name__ == "__main__":
    main()
