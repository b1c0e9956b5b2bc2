"""No output replaces a file that the run reads."""

from __future__ import annotations

from pictures import BLUE, RED, Picture
from programs import ProgramTest, svg

SQUARE = '<rect width="20" height="20" fill="{}"/>'.format
SHOWS_LOGO = '<image href="./log%6f.png"/>'
RUNS = (("skrender", "in --out-dir in", 1), ("skdiff", "--suite in --update", 2))


class Outputs(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("in/logo.svg", svg(SQUARE("blue")))
        self.photo = self.call("skrender", str(self.write("photo.svg", svg(SQUARE("red")))))[0]
        self.write("in/logo.png", self.photo)

    def assert_spared(self, program: str, line: str, status: int, cause: str) -> None:
        self.assertIn(cause, self.call(program, *line.split(), status=status)[1], line)
        self.assertEqual(self.read("in/logo.png"), self.photo, line)

    def test_a_file_that_its_own_document_uses(self) -> None:
        self.write("in/other.svg", svg(""))
        self.write("in/logo.svg", svg(SHOWS_LOGO))
        for run in (*RUNS, ("skrender", "in/logo.svg in/logo.png", 1)):
            self.assert_spared(*run, "in/logo.svg: not drawn, because it uses in/logo.png")

    def test_a_file_that_an_earlier_or_later_document_uses(self) -> None:
        for page in ("in/a", "in/z"):
            document = self.write(f"{page}.svg", svg(SHOWS_LOGO))
            for program, line, status in RUNS:
                for threads in ("-j1", "-j4"):
                    cause = f"in/logo.svg: not drawn, because {page}.svg uses in/logo.png"
                    self.assert_spared(program, f"{line} {threads}", status, cause)
                    self.assertEqual(Picture(self.read(f"{page}.png")).at(5, 5), RED)
                    (self.folder / f"{page}.png").unlink()
            document.unlink()

    def test_every_way_to_use_a_file(self) -> None:
        (self.folder / "in/link.png").symlink_to("logo.png")
        self.write("in/a.css", "rect { mask-image: url(logo.png) }")
        filtered = '<circle r="9" filter="url(#f)"/>'
        for body, options in (
            ('<image href="link.png"/>', ""),
            ('<filter id="f"><feImage href="logo.png"/></filter>' + filtered, ""),
            ('<style>@import "a.css";</style>' + SQUARE("red"), ""),
            (SQUARE("red"), "-s in/a.css"),
            ('<use href="#lost"/>' + SHOWS_LOGO, "--strict"),
        ):
            self.write("in/page.svg", svg(body))
            for program, line, status in RUNS:
                self.assert_spared(program, f"{line} {options}", status, "in/page.svg uses")

    def test_a_document_in_another_folder(self) -> None:
        self.write("pages/page.svg", svg('<image href="../in/logo.png"/>'))
        for option in ("--allow-dir in", "--allow-dir .", "--resources-dir in"):
            self.assert_spared("skrender", f"in pages --out-dir in {option}", 1, "page.svg uses")

    def test_a_file_that_nothing_uses_is_replaced(self) -> None:
        self.write("in/other.png", self.photo)
        self.write("in/page.svg", svg('<image href="other.png"/>'))
        for program, line, _ in RUNS:
            self.write("in/logo.png", self.photo)
            self.call(program, *line.split())
            self.assertEqual(Picture(self.read("in/logo.png")).at(5, 5), BLUE)

    def test_no_picture_depends_on_which_output_came_first(self) -> None:
        for page in ("in/a.svg", "in/z.svg"):
            self.write(page, svg(SHOWS_LOGO))
        for program, line, status in RUNS:
            (self.folder / "in/logo.png").unlink()
            _, said = self.call(program, *line.split(), "-j1", status=status)
            self.assertEqual(said.count("uses in/logo.png, which is an output of this run"), 2)
            self.assertEqual(self.files("in"), ["a.svg", "logo.png", "logo.svg", "z.svg"])

    def test_reports(self) -> None:
        self.write("in/page.svg", svg(SHOWS_LOGO))
        for line in (
            "photo.svg in/page.svg -o",
            "in/page.svg photo.svg --html",
            "lost.png in/page.svg --junit",
            "--suite in --goldens goldens --html",
        ):
            self.call("skdiff", *line.split(), "in/logo.png", status=2)
            self.assertEqual(self.read("in/logo.png"), self.photo, line)

    def test_files_that_options_name(self) -> None:
        self.write("in/other.svg", svg(""))
        for option in ("--stylesheet", "--use-font-file", "--config"):
            for program, line, status in (*RUNS, ("skrender", "in/logo.svg in/logo.png", 2)):
                self.assert_spared(program, f"{line} {option} in/logo.png", status, "also an input")

    def test_fonts_in_a_folder(self) -> None:
        self.write("fonts/a.TTF", "font")
        for program, line in (("skrender", "-o"), ("skdiff", "photo.svg --html")):
            options = ("--use-fonts-dir", "fonts", "photo.svg", *line.split(), "fonts/a.TTF")
            self.assertIn("replace a font", self.call(program, *options, status=2)[1])
        self.assertEqual(self.read("fonts/a.TTF"), b"font")

    def test_the_results_of_a_benchmark(self) -> None:
        self.write("in/page.svg", svg(SHOWS_LOGO))
        line = "frames in/page.svg -w 40 --repeat 1 --json in/logo.png"
        self.assert_spared("skbench", line, 1, "is an input")
