"""skdiff --allow-antialiasing, on pairs whose right answer is known."""

from __future__ import annotations

import base64
import itertools
import random
import shutil
import subprocess
from xml.sax.saxutils import escape

from browser import Browser
from png_writer import png_of
from programs import ProgramTest, svg

FAMILIES = ("DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono")
WIDTH, HEIGHT = 200, 90
# Each character is compared with every other one in its group.
LOOKALIKES = ("0123456789", "8BS5", "0ODQ", "Il1|!", ",.;:", "ceoa", "bhnu", "([{")


def page(body: str) -> str:
    paper = '<rect width="100%" height="100%" fill="white"/>'
    return svg(paper + body, f'width="{WIDTH}" height="{HEIGHT}"')


def label(text: str, family: str = FAMILIES[0], x: float = 5, y: float = 15) -> str:
    font = f'font-family="{family}" font-size="11"'
    return f'<text x="{x}" y="{y}" {font}>{escape(text)}</text>'


def chart(total: str = "Total 1,368", line: str = "black", shift: int = 0) -> str:
    return page(
        label(total)
        + label("Second quarter", FAMILIES[1], 90.3, 15)
        + f'<path d="M5 22.5H195" stroke="{line}"/>'
        + f'<rect x="{10.4 + shift}" y="35.2" width="30" height="45" rx="5" fill="teal"/>'
        + '<circle cx="80" cy="57" r="20.3" fill="gold" stroke="navy" stroke-width="2"/>'
        + '<path d="M115 80Q140 20 160 60T195 35" fill="none" stroke="crimson" stroke-width="1.5"/>'
    )


class Antialiasing(ProgramTest):
    def assert_all_differ(self, pairs: list[tuple[str, str]]) -> None:
        for number, (before, after) in enumerate(pairs):
            self.write(f"before/{number}.svg", before)
            self.write(f"after/{number}.svg", after)
        self.call("skrender", "before", "--out-dir", "after")
        said = self.call("skdiff", "--suite", "after", "--aa", status=1)[0].decode()
        passed = [pair for n, pair in enumerate(pairs) if f"different: {n}.svg" not in said]
        self.assertEqual(passed, [])

    def test_one_changed_character_fails(self) -> None:
        self.assert_all_differ(
            [
                (page(label(f"Total 1{a}368", family, x)), page(label(f"Total 1{b}368", family, x)))
                for family, x, group in itertools.product(FAMILIES, (5, 5.4), LOOKALIKES)
                for a, b in itertools.combinations(group, 2)
            ]
        )

    def test_a_character_that_moves_its_whole_line_fails_among_other_content(self) -> None:
        self.assert_all_differ(
            [
                (chart(f"{a}otal 1,368"), chart(f"{b}otal 1,368"))
                for group in LOOKALIKES
                for a, b in itertools.combinations(group, 2)
            ]
        )

    def test_a_character_that_moves_a_lone_label_by_part_of_a_pixel_fails(self) -> None:
        self.assert_all_differ(
            [
                (page(label(f"{a}otal 1,368", x=x)), page(label(f"{b}otal 1,368", x=x)))
                for x, group in itertools.product((5, 5.4), LOOKALIKES)
                for a, b in itertools.combinations(group, 2)
            ]
        )

    def test_a_shift_of_one_pixel_fails(self) -> None:
        shapes = (
            label("Total 1,368"),
            '<circle cx="40" cy="40" r="20.3"/>',
            '<path d="M9 9.3H60V60" fill="none" stroke="gray" stroke-width=".5"/>',
            '<path d="M9 9L90 50" stroke="black" stroke-width=".7"/>',
            '<path d="M9 5L80 26" stroke="black"/>',
            '<rect x="9" y="9" width="50" height="50" filter="blur(3px)"/>',
        )
        self.assert_all_differ(
            [
                (page(shape), page(f'<g transform="translate({step})">{shape}</g>'))
                for shape, step in itertools.product(shapes, ("1 0", "0 1", "-1 -1"))
            ]
        )

    def test_a_recoloured_hairline_fails(self) -> None:
        line = '<path d="{}" stroke="{}"/>'.format
        courses = ("M9 9.5H90", "M9 9H90", "M9 9L90 50")
        self.assert_all_differ(
            [
                (page(line(course, "black")), page(line(course, color)))
                for course, color in itertools.product(courses, ("#b00", "#400", "#004", "#777"))
            ]
        )

    def check_peer(self) -> None:
        """Expects the peer's picture of chart() in peer.png."""
        out, _ = self.call("skdiff", "peer.png", "chart.svg", "--aa")
        self.assertIn(b"forgiven", out)
        for changed in (chart("Total 1,388"), chart(line="#b00"), chart(shift=1)):
            self.write("changed.svg", changed)
            self.call("skdiff", "peer.png", "changed.svg", "--aa", status=1)

    def draw_in_chromium(self, drawing: str) -> None:
        browser = Browser(self)
        browser.open(self.write("chart.svg", drawing).as_uri())
        box = {"x": 0, "y": 0, "width": WIDTH, "height": HEIGHT, "scale": 1}
        self.write("peer.png", browser.screenshot(clip=box))

    def test_chromium_passes_until_the_page_changes(self) -> None:
        self.draw_in_chromium(chart())
        self.check_peer()

    def test_chromium_passes_with_text_on_any_baseline_beside_a_photograph(self) -> None:
        noise = random.Random(1)
        photo = png_of([[tuple(noise.randbytes(3)) for _ in range(50)] for _ in range(80)])
        url = f"data:image/png;base64,{base64.b64encode(photo).decode()}"

        def labels(down: int) -> str:
            places = zip(FAMILIES * 2, (15.5, 30.5, 45.5, 60.3, 75))
            texts = "".join(label("Total 1,368", family, 5, y + down) for family, y in places)
            return page(f'{texts}<image x="140" width="50" height="80" href="{url}"/>')

        self.draw_in_chromium(labels(0))
        self.call("skdiff", "peer.png", "chart.svg", "--aa")
        for down in (-1, 1):
            self.write("moved.svg", labels(down))
            self.call("skdiff", "peer.png", "moved.svg", "--aa", status=1)

    def test_resvg_passes_until_the_page_changes(self) -> None:
        if not shutil.which("resvg"):
            self.skipTest("resvg is not installed")
        self.write("chart.svg", chart())
        subprocess.run(["resvg", "chart.svg", "peer.png"], cwd=self.folder, check=True)
        self.check_peer()
