"""skdiff, on pairs and on suites."""

from __future__ import annotations

from xml.etree import ElementTree

from pictures import RED, Picture
from programs import ProgramTest, svg


def bar(width: float, color: str = "#408000") -> str:
    return svg(f'<rect width="{width}" height="20" fill="{color}"/>')


class Pairs(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.svg", bar(10))
        self.call("skrender", "a.svg", "a.png")

    def test_the_options_decide_what_is_alike(self) -> None:
        for document, failing, passing in (
            (bar(10, "#448000"), "-t 3", "-t 4"),
            (bar(10.4), "", "--allow-antialiasing"),
            (bar(11), "--allow-antialiasing --allow-pixels 19", "--allow-pixels 20"),
            (bar(11), "--allow-pixels 1 --allow-pixels 1%", "--allow-pixels 20 --allow-pixels 1%"),
            (bar(11), "--allow-pixels 2.4%", "--allow-pixels 2.5%"),
        ):
            self.write("b.svg", document)
            out, _ = self.call("skdiff", "a.png", "b.svg", *failing.split(), status=1)
            self.assertIn(b"different: 20", out)
            self.assertIn(b"alike: ", self.call("skdiff", "a.png", "b.svg", *passing.split())[0])

    def test_contents_tell_the_kind_of_a_file(self) -> None:
        self.write("picture", self.read("a.png"))
        self.write("drawing", self.read("a.svg"))
        self.assertEqual(self.call("skdiff", "drawing", "picture")[0], b"alike: identical\n")

    def test_the_name_chooses_the_format_of_the_difference(self) -> None:
        self.call("skdiff", "a.png", "a.svg", "-o", "difference.webp")
        self.assertEqual(self.read("difference.webp")[8:12], b"WEBP")

    def test_a_report_replaces_nothing_else_of_the_run(self) -> None:
        self.write("new/b.svg", bar(1))
        for line in (
            "a.png a.svg --html r --junit ./r",
            "a.png a.svg --html - --junit -",
            "--suite new --html new/b.png",
            "--suite new --update --html new/b.png",
        ):
            self.assertIn("output", self.call("skdiff", *line.split(), status=2)[1])
        self.assertEqual(self.files(), ["a.png", "a.svg", "new/b.svg"])

    def test_sizes_must_match(self) -> None:
        self.call("skrender", "a.svg", "big.png", "-z", "2")
        out, _ = self.call("skdiff", "big.png", "a.svg", status=1)
        self.assertIn(b"the size is 40 x 20, and should be 80 x 40", out)
        self.call("skdiff", "big.png", "a.svg", "-z", "2")
        self.call("skdiff", "a.svg", "big.png", "--match-size")

    def test_the_picture_of_the_difference(self) -> None:
        self.write("b.svg", bar(13))
        self.call("skdiff", "a.png", "b.svg", "-o", "difference.png", status=1)
        self.assertEqual(Picture(self.read("difference.png")).box_of(RED), (10, 0, 3, 20))
        out, _ = self.call("skdiff", "a.png", "b.svg", "-o", "-", status=1)
        self.assertEqual(out, self.read("difference.png"))

    def test_errors_are_not_differences(self) -> None:
        self.write("cut.png", self.read("a.png")[:80])
        self.write("bad.svg", "<svg")
        for line, words in {
            "a.png": "two pictures",
            "a.png lost.png": "lost.png",
            "cut.png a.png": "cut.png: broken PNG",
            "a.png bad.svg": "bad.svg:1:",
            "a.png a.svg -o a.png": "also an input",
            "a.png a.svg --junit /dev/full": "No space",
            "a.png a.svg --update": "--suite",
            "--suite lost": "lost",
            "--suite one --suite two": "--suite was given more than once",
            "a.png a.svg --allow-pixels 1 --allow-pixels 2": "at most one number",
            "a.png a.png --region 0,0,5,5": "--region applies only to SVG",
            "a.png a.png -w 9": "--width applies only to SVG",
            "a.png a.png -b white": "--background applies only to SVG",
            "a.png a.png --match-size": "--match-size applies only to SVG",
        }.items():
            self.assertIn(words, self.call("skdiff", *line.split(), status=2)[1], line)


class Suites(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("suite/a.svg", bar(10))
        self.write("suite/deep/b.svg", bar(20))

    def suite(self, *options: str, status: int = 0) -> str:
        return self.call("skdiff", "--suite", "suite", *options, status=status)[0].decode()

    def test_the_life_of_a_golden(self) -> None:
        self.assertIn("0 alike, 2 missing", self.suite(status=1))
        self.assertEqual(self.files("suite"), ["a.svg", "deep/b.svg"])
        self.assertIn("0 alike, 2 updated", self.suite("--update"))
        self.assertEqual(self.suite(), "2 alike\n")

        golden = self.read("suite/a.png")
        self.write("suite/a.svg", bar(10, "#418000"))
        self.write("suite/deep/b.svg", bar(21))
        self.assertIn("different: deep/b.svg: 20 of 800 pixels", self.suite(status=1))
        self.assertIn("1 alike, 1 updated", self.suite("--update"))
        self.assertEqual(self.read("suite/a.png"), golden)
        self.assertEqual(self.suite("--quiet"), "")

    def test_goldens_in_another_folder(self) -> None:
        self.suite("--goldens", "goldens", "--update")
        self.assertEqual(self.files("goldens"), ["a.png", "deep/b.png"])
        self.suite("--goldens", "goldens")

    def test_updating_mends_a_broken_golden_and_spares_that_of_a_broken_drawing(self) -> None:
        self.suite("--update")
        goldens = self.read("suite/a.png"), self.read("suite/deep/b.png")
        self.write("suite/a.png", "version https://git-lfs.github.com/spec/v1")
        self.suite(status=2)
        self.write("suite/deep/b.svg", "<svg")
        self.assertIn("1 updated, 1 error", self.suite("--update", status=2))
        self.assertEqual((self.read("suite/a.png"), self.read("suite/deep/b.png")), goldens)

    def test_a_suite_that_could_not_fail_or_pass_is_an_error(self) -> None:
        self.write("empty/notes.txt", "")
        self.assertIn("no SVG", self.call("skdiff", "--suite", "empty", status=2)[1])
        self.write("suite/a.svgz", bar(5))
        self.assertIn("share", self.call("skdiff", "--suite", "suite", "--update", status=2)[1])

    def test_junit(self) -> None:
        self.suite("--update")
        self.write("suite/deep/b.svg", bar(21))
        self.write("suite/<é> & \"'\x01\udcff.svg", bar(1))
        self.write("suite/z.svg", "<svg")
        self.suite("--junit", "reports/junit.xml", status=2)
        (suite,) = ElementTree.fromstring(self.read("reports/junit.xml"))
        self.assertEqual(
            [suite.get(key) for key in ("tests", "failures", "errors")], ["4", "2", "1"]
        )
        self.assertEqual(
            {case.get("name"): [(p.tag, p.get("type")) for p in case] for case in suite},
            {
                "<é> & \"'\\x01\\xff.svg": [("failure", "missing")],
                "a.svg": [],
                "deep/b.svg": [("failure", "different")],
                "z.svg": [("error", "error")],
            },
        )
