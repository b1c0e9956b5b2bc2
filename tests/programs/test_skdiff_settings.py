"""What skdiff leaves out, its settings file, moments, and the elements that it names."""

from __future__ import annotations

import json
from typing import Any

from pictures import BLUE, CLEAR, LIME, RED, WHITE, Picture
from png_writer import png_of
from programs import ProgramTest, svg

BLACK = (0, 0, 0, 255)
LAYOUTS = ("", "-z 2", "--rotate 90", "--rotate 180 --trim", "--rotate 270 --trim -b white -w 120")


def drawing(clock: str = "red", bar: str = "navy") -> str:
    return svg(
        f'\n<rect id="clock" x="4" y="3" width="6" height="4" fill="{clock}"/>'
        f'\n<g id="chart" pointer-events="none">'
        f'\n<rect x="28" y="12" width="8" height="6" fill="{bar}"/></g>'
    )


class SuiteTest(ProgramTest):
    def cases(self, *options: str, status: int = 0) -> dict[str, Any]:
        out, _ = self.call("skdiff", "--suite", "suite", "--json", "-", *options, status=status)
        return {case["name"]: case for case in json.loads(out)["cases"]}

    def failures(self, *options: str, status: int = 1) -> list[str]:
        cases = self.cases(*options, status=status)
        return [name for name, case in cases.items() if case["outcome"] != "alike"]


class Ignoring(SuiteTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.svg", drawing())
        self.call("skrender", "a.svg", "a.png")
        self.write("clock.svg", drawing(clock="lime"))
        self.write("both.svg", drawing(clock="lime", bar="teal"))

    def check_only_the_clock_is_ignored(self, *options: str) -> None:
        self.assertIn(b"pixels ignored", self.call("skdiff", "a.png", "clock.svg", *options)[0])
        self.call("skdiff", "a.png", "both.svg", *options, status=1)

    def test_a_rectangle(self) -> None:
        self.check_only_the_clock_is_ignored("--ignore", "4,3,3,4", "--ignore", "7,3,3,4")
        out, _ = self.call("skdiff", "a.png", "clock.svg", "--ignore", "4,3,5,4", status=1)
        self.assertIn(b"4 of 780 pixels differ", out)

    def test_an_element_in_every_layout(self) -> None:
        for layout in LAYOUTS:
            self.call("skrender", "a.svg", "a.png", *layout.split())
            self.check_only_the_clock_is_ignored("--ignore-id", "#clock", *layout.split())

    def test_an_id_that_names_nothing_is_pointed_out(self) -> None:
        said = self.call("skdiff", "a.png", "clock.svg", "--ignore-id", "clok", status=1)[1]
        self.assertIn('ignored id "clok"', said)

    def write_mask(self, paint: tuple[int, ...], paper: tuple[int, ...], height: int = 20) -> None:
        rows = [[paint if x < 10 and y < 7 else paper for x in range(40)] for y in range(height)]
        self.write("mask.png", png_of(rows))

    def test_a_mask(self) -> None:
        for paint, paper in ((BLACK, CLEAR), (WHITE, BLACK), (RED, BLACK)):
            self.write_mask(paint, paper)
            self.check_only_the_clock_is_ignored("--mask", "mask.png")

    def test_a_mask_that_is_unclear_is_an_error(self) -> None:
        for mask, words in (((BLACK, WHITE), "mostly light"), ((RED, CLEAR, 9), "is 40 x 9")):
            self.write_mask(*mask)
            said = self.call("skdiff", "a.png", "both.svg", "--mask", "mask.png", status=2)[1]
            self.assertIn(words, said)

    def test_the_perceptual_measure(self) -> None:
        self.write("lime.png", png_of([[LIME, (128, 128, 128, 255)]]))
        self.write("unseen.png", png_of([[(20, 255, 0, 255), (128, 128, 128, 255)]]))
        self.write("seen.png", png_of([[LIME, (148, 128, 128, 255)]]))
        self.call("skdiff", "lime.png", "unseen.png", status=1)
        self.call("skdiff", "lime.png", "unseen.png", "--delta-e", "1")
        self.call("skdiff", "lime.png", "seen.png", "--delta-e", "1", status=1)


class Elements(SuiteTest):
    def test_they_are_named_in_every_layout(self) -> None:
        for layout in LAYOUTS:
            self.write("suite/a.svg", drawing())
            self.cases("--update", *layout.split())
            self.write("suite/a.svg", drawing(clock="lime", bar="teal"))
            regions = self.cases(*layout.split(), status=1)["a.svg"]["comparison"]["regions"]
            self.assertCountEqual(
                [region["elements"] for region in regions],
                [
                    [{"tag": "rect", "id": "clock", "ancestor_id": None, "line": 2}],
                    [{"tag": "rect", "id": None, "ancestor_id": "chart", "line": 4}],
                ],
            )

    def test_the_terminal_names_them_and_the_report_keeps_warnings(self) -> None:
        self.write("suite/a.svg", drawing())
        self.cases("--update")
        self.write("suite/a.svg", drawing(bar="teal").replace("<g", '<image href="lost.png"/><g'))
        out, said = self.call("skdiff", "--suite", "suite", "--ignore-id", "clock", status=1)
        self.assertIn(b"; over rect in #chart (line 4)\n", out)
        (warning,) = self.cases("--quiet", status=1)["a.svg"]["warnings"]
        self.assertIn("lost.png", warning)
        self.assertEqual(said, f"skdiff: {warning}\n")


class SettingsFile(SuiteTest):
    def setUp(self) -> None:
        super().setUp()
        for name in ("a.svg", "charts/b.svg", "charts/c.svg"):
            self.write(f"suite/{name}", drawing())
        self.cases("--update")
        for name in ("a.svg", "charts/b.svg", "charts/c.svg"):
            self.write(f"suite/{name}", drawing(clock="#f50000"))

    def settings(self, *lines: str) -> None:
        self.write("suite/skdiff.conf", "\n".join(["version = 1", *lines]))

    def test_later_sections_and_the_command_line_override(self) -> None:
        self.settings("tolerance = 10", "[charts/*]", "t = 0", "[*/c.svg]", "allow-pixels = 24")
        self.assertEqual(self.failures(), ["charts/b.svg"])
        self.assertEqual(self.failures("--tolerance", "9"), ["a.svg", "charts/b.svg"])
        self.assertEqual(self.failures("--allow-pixels", "1%"), ["charts/b.svg", "charts/c.svg"])
        self.settings("allow-pixels = 50%", "[a.svg]", "allow-pixels = 1")
        self.assertEqual(self.failures(), ["a.svg"])

    def test_what_is_ignored_adds_up(self) -> None:
        self.settings("ignore = 4,3,2,4", "[a.svg]", "ignore = 6,3,2,4")
        self.assertEqual(self.failures("--ignore", "8,3,2,4"), ["charts/b.svg", "charts/c.svg"])

    def test_drawing_options_and_paths(self) -> None:
        self.write("suite/look.css", "#clock { fill: blue !important }")
        self.settings("goldens = ../kept", "stylesheet = look.css", "[a.svg]", "width = 80")
        self.cases("--update")
        pictures = [Picture(self.read(f"kept/{name}.png")) for name in ("a", "charts/b")]
        self.assertEqual([p.box_of(BLUE) for p in pictures], [(8, 6, 12, 8), (4, 3, 6, 4)])

    def test_a_file_as_editors_save_it(self) -> None:
        lines = ["# ours", "version=1", "", " [ charts/* ] ", "\tignore-id  = #clock ", "aa"]
        for start, end in (("", "\n"), ("\ufeff", "\r\n"), ("", "\r")):
            self.write("suite/skdiff.conf", start + end.join(lines) + end)
            self.assertEqual(self.failures(), ["a.svg"])

    def test_mistakes_are_named(self) -> None:
        for text, words in {
            "tolerance = 3": ':1: the first setting must be "version = 1"',
            "": "lacks the line",
            "version = 2": "reads version 1",
            "version = 1\r\ntolerence = 3": ":2: unknown option tolerence; did you mean tolerance",
            "version = 1\nt = 3 # why": ":2: t takes a whole number",
            "version = 1\nt = 3\ntolerance = 4": ":3: tolerance was given more than once",
            "version = 1\n[a.svg": ":2: a section's heading",
            "version = 1\nallow-dir = /": "only on the command line",
            "version = 1\n[a.svg]\nskip-system-fonts": "before the first section",
            "version = 1\nmoments = 1 soon": "moments takes a list of times",
            "version = 1\n[a.svg]\nfit = fill\na": "for a.svg, --fit fill contradicts",
            "version = 1".encode("utf-16"): "UTF-16",
        }.items():
            self.write("suite/skdiff.conf", text)
            self.assertIn(words, self.call("skdiff", "--suite", "suite", status=2)[1])
        self.settings("t = 99", "[chart/*]", "t = 0")
        self.assertIn(":3: warning: no case matches", self.call("skdiff", "--suite", "suite")[1])

    def test_two_folders_take_it_from_the_expected_one(self) -> None:
        self.write("old/a.png", png_of([[RED, LIME]]))
        self.write("new/a.png", png_of([[BLUE, LIME]]))
        self.write("old/masks/a.png", png_of([[BLACK, CLEAR]]))
        self.write("old/skdiff.conf", "version = 1\n[a.png]\nmask = masks/a.png")
        self.assertEqual(self.call("skdiff", "old", "new", "--prune")[0], b"1 alike\n")


class Moments(SuiteTest):
    def animation(self, seconds: int) -> None:
        move = f'<animate attributeName="x" to="20" dur="{seconds}s" fill="freeze"/>'
        self.write("suite/a.svg", svg(f'<rect width="4" height="4" fill="red">{move}</rect>'))

    def test_each_has_a_golden_of_its_own(self) -> None:
        self.animation(2)
        self.write("suite/skdiff.conf", "version = 1\n[a.svg]\nmoments = 0, 500ms 1.0, rest")
        self.cases("--update")
        names = ("a@0", "a@0.5", "a@1", "a")
        boxes = [Picture(self.read(f"suite/{name}.png")).box_of(RED) for name in names]
        self.assertEqual(boxes, [(x, 0, 4, 4) for x in (0, 5, 10, 20)])

        self.animation(1)
        self.assertEqual(self.failures(), ["a.svg@0.5", "a.svg@1"])
        self.cases("--accept", "a.svg@1", status=1)
        self.assertEqual(self.failures(), ["a.svg@0.5"])
        self.write("suite/skdiff.conf", "version = 1\nmoments = 0 1 rest")
        self.assertEqual(self.cases()["a@0.5.png"]["outcome"], "obsolete")
