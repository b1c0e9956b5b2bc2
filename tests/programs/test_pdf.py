"""PDF output, as qpdf, Poppler and MuPDF read it."""

from __future__ import annotations

import base64
import os
import re
import subprocess
from itertools import product
from pathlib import Path

from pictures import Picture
from programs import BIN, SOURCE, ProgramTest, svg

PAGE = 'width="80" height="60"'
ZOOM = 8
FONTS = Path("/usr/share/fonts/truetype/dejavu")
IMAGES = SOURCE / "tests/goldens/images/files"
DISC = '<circle cx="40" cy="30" r="24" fill="teal" {}/>'.format
FULL = '<rect width="80" height="60" fill="{}"/>'.format
STOPS = '<stop stop-color="red"/><stop offset="1" stop-color="blue" stop-opacity=".4"/>'


def masked(content: str, attributes: str = "") -> str:
    return f'<mask id="m" {attributes}>{content}</mask>' + DISC('mask="url(#m)"')


def image(name: str, attributes: str = 'width="80" height="60"') -> str:
    data = base64.b64encode((IMAGES / name).read_bytes()).decode()
    return f'<image href="data:;base64,{data}" {attributes}/>'


VECTORS = {
    "curves": '<path d="M5 5Q70 0 60 30A25 14 30 1 1 9 40C0 9 40 60 5 5" fill-rule="evenodd"/>',
    "dashes": '<path d="M9 9H70V50" fill="none" stroke="red" stroke-width="6" transform="skewX(9)"'
    ' stroke-dasharray="14 9 4" stroke-dashoffset="-5" stroke-linecap="round"/>',
    "square dot": '<path d="M40 30z" stroke="red" stroke-width="30" stroke-linecap="square"/>',
    "far shape": '<path d="M-9e8 -9e8L9e8 9e8H-9e8z" fill="navy"/>',
    "reflected": f'<linearGradient id="g" x2=".4" spreadMethod="reflect">{STOPS}</linearGradient>'
    + FULL("url(#g)"),
    "focal": f'<radialGradient id="g" fx=".3">{STOPS}</radialGradient>' + FULL("url(#g)"),
    "hard first stop": f'<linearGradient id="g" x1=".5" x2=".75"><stop stop-color="lime"/>{STOPS}'
    "</linearGradient>" + FULL("url(#g)"),
    "linear light": '<linearGradient id="g" color-interpolation="linearRGB"><stop/>'
    '<stop offset="1" stop-color="white"/></linearGradient>' + FULL("url(#g)"),
    "pattern": '<pattern id="p" width="20" height="20" patternUnits="userSpaceOnUse">'
    '<circle cx="10" cy="10" r="7"/></pattern><rect width="80" height="60" fill="url(#p)"'
    ' fill-opacity=".5"/>',
    "viewport": '<svg width="40" height="30">' + DISC("") + "</svg>",
    "clip of two": '<clipPath id="c"><rect width="50" height="20"/><path d="M30 0v60h20V0"/>'
    "</clipPath>" + DISC('clip-path="url(#c)"'),
    "opacity": '<g opacity=".5">' + DISC("") + '<rect width="40" height="30" fill="red"/></g>',
    "blend": FULL("gold") + DISC('style="mix-blend-mode:difference"'),
    "isolation": FULL("gold")
    + '<g style="isolation:isolate">'
    + DISC('style="mix-blend-mode:difference"')
    + "</g>",
    "alpha mask": masked('<rect width="40" height="60" opacity=".6"/>', 'style="mask-type:alpha"'),
    "gradient mask": '<linearGradient id="g"><stop/><stop offset="1" stop-color="white"/>'
    "</linearGradient>" + masked(FULL("url(#g)")),
    "mask with a hole": masked(FULL("white") + '<circle cx="40" cy="30" r="12"/>'),
}
PIXELS = {
    "blur": DISC('filter="blur(3px)"'),
    "blended blur": FULL("gold") + DISC('filter="blur(3px)" style="mix-blend-mode:multiply"'),
    "grey over white in a mask": masked(
        FULL("white") + '<rect width="40" height="60" fill="#555"/>'
    ),
    "deep groups": '<mask id="m"><rect width="48" height="60" fill="white"/></mask>'
    + '<g mask="url(#m)">' * 50
    + DISC("")
    + "</g>" * 50,
    "plus": FULL("#620") + DISC('style="mix-blend-mode:plus-lighter"'),
    "clipped miter": '<path d="M20 55L40 20 60 55" fill="none" stroke="red" stroke-width="16"'
    ' stroke-linejoin="miter-clip" stroke-miterlimit="1.2"/>',
    "image with alpha": FULL("gold") + image("transparent.gif", 'x="9" y="9"'),
    "image twice": image("baseline.jpg", 'x="2"') + image("baseline.jpg", 'x="40" y="20"'),
    "turned JPEG": image("orientation-6.jpg", 'x="9"'),
    "JPEG with a profile": image("profile.jpg", 'x="9"'),
}


class PdfTest(ProgramTest):
    def tool(self, *command: str) -> str:
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode(errors="replace")

    def convert(self, body: str, *options: str) -> None:
        self.write("in.svg", svg(body, PAGE))
        self.call("skrender", "in.svg", "-o", "out.pdf", *options)
        self.tool("qpdf", "--check", "out.pdf")

    def images(self) -> list[list[str]]:
        return [row.split() for row in self.tool("pdfimages", "-list", "out.pdf").splitlines()[2:]]

    def words(self) -> list[str]:
        return self.tool("pdftotext", "out.pdf", "-").split()

    def assert_looks_like_the_png(self, *options: str) -> None:
        """Readers snap to their pixels, so MuPDF draws large, and blocks' means are compared."""
        ours = Picture(self.call("skrender", "in.svg", "-b", "white", *options)[0])
        self.tool("mutool", "draw", "-r", str(96 * ZOOM), "-o", "read.ppm", "out.pdf")
        _, size, _, theirs = self.read("read.ppm").split(b"\n", 3)
        width, height = ours.size
        self.assertEqual(size, b"%d %d" % (width * ZOOM, height * ZOOM))
        for top, left, channel in product(range(0, height, 4), range(0, width, 4), range(3)):
            mean = sum(ours.at(left + i % 4, top + i // 4)[channel] for i in range(16)) / 16
            first = (top * width * ZOOM + left) * ZOOM * 3 + channel
            rows = range(first, first + 4 * ZOOM * width * ZOOM * 3, width * ZOOM * 3)
            total = sum(sum(theirs[row : row + 4 * ZOOM * 3 : 3]) for row in rows)
            self.assertLess(abs(mean - total / (4 * ZOOM) ** 2), 16, (left, top))


class Drawing(PdfTest):
    def test_what_pdf_can_express_stays_a_vector(self) -> None:
        for name, body in VECTORS.items():
            with self.subTest(name):
                self.convert(body)
                self.assertEqual(self.images(), [])
                self.assert_looks_like_the_png()

    def test_the_rest_becomes_images(self) -> None:
        for name, body in PIXELS.items():
            with self.subTest(name):
                self.convert(body)
                self.assertNotEqual(self.images(), [])
                self.assert_looks_like_the_png()

    def test_the_resolution_of_a_filter_is_as_stated(self) -> None:
        for options, ppi in (("-z 10", "300"), ("--resolution 150", "150")):
            self.convert(PIXELS["blur"], *options.split())
            self.assertEqual(self.images()[0][12:14], [ppi, ppi])

    def test_transparent_pixels_take_the_colour_beside_them(self) -> None:
        self.convert(DISC('filter="opacity(.9)"'), "--resolution", "96")
        self.tool("pdfimages", "-png", "out.pdf", "part")
        colors, alphas = (Picture(self.read(f"part-00{n}.png")) for n in "01")
        x = next(x for x in range(alphas.size[0]) if alphas.at(x, 10)[0])
        self.assertGreater(x, 2)
        self.assertGreater(colors.at(x - 2, 10)[1], 100)

    def test_a_jpeg_goes_in_as_it_is_but_for_its_metadata(self) -> None:
        original = (IMAGES / "orientation-6.jpg").read_bytes()
        self.assertIn(b"Exif", original)
        self.convert(image("orientation-6.jpg"))
        self.assertIn(original[original.index(b"\xff\xda") :], self.read("out.pdf"))
        self.assertNotIn(b"Exif", self.read("out.pdf"))


class Text(PdfTest):
    LABEL = '<text x="4" y="30" font-family="DejaVu Sans" font-size="12" {}>{}</text>'.format

    def test_it_is_text_in_a_subset_of_its_font(self) -> None:
        self.convert(self.LABEL("", "fine caf\u00e9 \u03a9"))
        self.assertEqual(self.words(), ["fine", "caf\u00e9", "\u03a9"])
        self.assertRegex(self.tool("pdffonts", "out.pdf"), r"[A-Z]{6}\+DejaVuSans .* yes yes yes")
        self.assertLess(len(self.read("out.pdf")), 20_000)
        self.assert_looks_like_the_png()

    def test_a_web_font_becomes_a_font_of_outlines(self) -> None:
        self.write("web.ttf", (FONTS / "DejaVuSerif.ttf").read_bytes())
        face = "<style>@font-face { font-family: web; src: url(web.ttf) }</style>"
        self.convert(face + self.LABEL('style="font-family:web"', "two words"))
        self.assertEqual(self.words(), ["two", "words"])
        self.assertIn("Type 3", self.tool("pdffonts", "out.pdf"))
        self.assert_looks_like_the_png()

    def test_it_is_found_once_whatever_its_paint(self) -> None:
        gradient = f'<linearGradient id="g">{STOPS}</linearGradient>'
        for paint in (
            'fill="url(#g)"',
            'fill="none" stroke="red"',
            'stroke="gold" stroke-width="3" paint-order="stroke"',
            'filter="drop-shadow(1px 1px 1px red)"',
        ):
            with self.subTest(paint):
                self.convert(gradient + self.LABEL(paint, "two words"))
                self.assertEqual(self.words(), ["two", "words"])
                self.assert_looks_like_the_png()

    def test_hebrew_is_read_in_its_order(self) -> None:
        words = ["\u05e9\u05dc\u05d5\u05dd", "\u05e2\u05d5\u05dc\u05dd"]
        self.convert(self.LABEL("", " ".join(words)))
        self.assertEqual([word.strip("\u202b\u202c") for word in self.words()], words)
        self.assert_looks_like_the_png()

    def test_what_is_blurred_cannot_be_copied(self) -> None:
        self.convert(self.LABEL('filter="blur(4px)"', "secret"))
        self.assertEqual(self.words(), [])

    def test_a_noncharacter_does_no_harm(self) -> None:
        self.convert(self.LABEL("", "one &#xFDD0; two"), "-q")
        self.assertEqual(self.words(), ["one", "\ufffd", "two"])


class Links(PdfTest):
    def objects(self) -> str:
        return re.sub(r"\s+", " ", self.tool("qpdf", "--qdf", "out.pdf", "-"))

    def test_they_cover_their_content(self) -> None:
        self.convert(
            """<a href="https://example.com/it's \\(caf\u00e9)" transform="translate(8)">"""
            '<rect width="16" height="20" fill="none"/></a>'
            '<text y="50">a <a href="mailto:a@example.com">b</a></text>'
        )
        urls = re.findall(r"Annotation +(\S+)", self.tool("pdfinfo", "-url", "out.pdf"))
        self.assertEqual(
            urls, ["https://example.com/it%27s%20%5C(caf%C3%A9)", "mailto:a@example.com"]
        )
        self.assertIn("/Rect [ 6 30 18 45 ]", self.objects())

    def test_one_may_lead_within_the_page(self) -> None:
        square = '<rect x="{}" y="{}" width="8" height="8"/>'.format
        self.convert(f'<a href="#end">{square(0, 0)}</a><g id="end">{square(40, 20)}</g>')
        self.assertRegex(self.objects(), r"/Dest \[ \d+ 0 R /XYZ 30 30 0 \]")

    def test_scripts_and_local_files_are_left_out(self) -> None:
        for url in ("javascript:alert(1)", "file:///etc/passwd", "../run.bat"):
            self.convert(f'<a href="{url}">{DISC("")}</a>')
            self.assertNotIn("/Annots", self.objects())


class Pages(PdfTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.svg", svg('<text y="15">first</text>', 'width="100.5" height="50"'))
        self.write("b.svg", svg('<text y="15">second</text>', 'width="2in" height="1in"'))

    def sizes(self, line: str) -> list[str]:
        self.write("out.pdf", self.call("skrender", "-f", "pdf", *line.split())[0])
        self.tool("qpdf", "--check", "out.pdf")
        return re.findall(r"size: +(.*) pts", self.tool("pdfinfo", "-l", "9", "out.pdf"))

    def test_their_sizes_are_those_of_rsvg_convert(self) -> None:
        for line, sizes in {
            "a.svg b.svg": ["75.375 x 37.5", "144 x 72"],
            "a.svg -w 10cm": ["283.465 x 141.027"],
            "a.svg -d 300 -p 300": ["24.12 x 12"],
            "b.svg -d 300 -p 300": ["144 x 72"],
            "b.svg --resolution 300": ["144 x 72"],
            "a.svg -a -w 100 -h 100": ["75 x 37.3135"],
            "a.svg b.svg --page-width 210mm --page-height 297mm": ["595.276 x 841.89"] * 2,
        }.items():
            self.assertEqual(self.sizes(line), sizes, line)
        self.assertEqual(self.words(), ["first", "second"])

    def test_no_page_loses_its_last_fraction_of_a_point(self) -> None:
        self.write("thin.svg", svg('<rect x="4" width="1" height="4"/>', 'width="5" height="4"'))
        self.sizes("thin.svg b.svg thin.svg")
        for page in "13":
            self.tool("mutool", "draw", "-r", "960", "-o", "read.png", "out.pdf", page)
            self.assertEqual(Picture(self.read("read.png")).at(47, 20), (0, 0, 0, 255))

    def test_the_other_options_apply(self) -> None:
        for line in (
            "--rotate 90",
            "--trim --padding 4",
            "--region 0,0,40,32 --page-width 64 --page-height 48 --left 8 --top 4",
        ):
            self.convert(DISC("") + '<rect x="16" y="6" width="20" height="9"/>', *line.split())
            self.assert_looks_like_the_png(*line.split())

    def test_source_date_epoch_makes_it_reproducible(self) -> None:
        def run(epoch: str, status: int = 0) -> tuple[bytes, str]:
            variables = os.environ | {"SOURCE_DATE_EPOCH": epoch}
            return self.finish(self.start("skrender", "-fpdf1.4", "a.svg", env=variables), status)

        first = run("86400")[0]
        self.assertEqual(run("86400")[0], first)
        self.assertTrue(first.startswith(b"%PDF-1.4"))
        self.assertIn(b"19700102000000Z", first)
        self.assertIn("SOURCE_DATE_EPOCH", run("yesterday", status=2)[1])

    def test_a_page_that_fails_leaves_the_old_file(self) -> None:
        self.write("out.pdf", "old")
        self.write("bad.svg", "<svg")
        for line, words in {
            "a.svg bad.svg": "bad.svg",
            "a.svg -z 1e5": "too large for PDF",
            "a.svg --max-memory 100K": "--max-memory",
        }.items():
            self.assertIn(words, self.call("skrender", *line.split(), "-oout.pdf", status=1)[1])
            self.assertEqual(self.read("out.pdf"), b"old")

    def test_no_input_is_taken_for_the_output(self) -> None:
        second = self.write("plain", self.read("b.svg")).read_bytes()
        self.assertEqual(len(self.sizes("a.svg plain")), 2)
        _, said = self.call("skrender", "-fpdf", "a.svg", "plain", "-oplain", status=2)
        self.assertIn("also an input", said)
        self.assertEqual(self.read("plain"), second)

    def test_a_batch_and_resvgs_form_make_one_of_each_input(self) -> None:
        self.call("skrender", "a.svg", "b.svg", "--out-dir", "all", "-f", "pdf")
        self.call("skrender", "b.svg", "all/c.pdf")
        texts = [self.tool("pdftotext", f"all/{name}", "-").split() for name in self.files("all")]
        self.assertEqual(texts, [["first"], ["second"], ["second"]])

    def test_it_serves_under_the_name_of_rsvg_convert(self) -> None:
        """With the arguments that pandoc gives."""
        (self.folder / "rsvg-convert").symlink_to(BIN / "skrender")
        line = "./rsvg-convert -f pdf -a --dpi-x 96 --dpi-y 96 -o out.pdf b.svg"
        self.tool(*line.split())
        self.assertEqual(self.words(), ["second"])
