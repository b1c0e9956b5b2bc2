"""Print resolution, padding, sets of sizes, icons and palettes."""

from __future__ import annotations

import struct

from pictures import CLEAR, LIME, RED, Picture, chunks
from programs import ProgramTest, svg

FULL = svg('<rect x="-9" y="-9" width="99" height="99" fill="lime"/>')  # it overflows its page


class SizeTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("in.svg", FULL)

    def draw(self, line: str) -> Picture:
        return Picture(self.call("skrender", "in.svg", *line.split())[0])

    def sizes(self, under: str) -> dict[str, tuple[int, int]]:
        return {name: Picture(self.read(f"{under}/{name}")).size for name in self.files(under)}


class Print(SizeTest):
    def test_the_whole_drawing_is_scaled_and_the_resolution_recorded(self) -> None:
        shapes = '<rect width="48" height="24" fill="lime"/><rect x="72pt" width="1in" height="48"'
        self.write("in.svg", svg(shapes + ' fill="red"/>', 'width="2in" height="96"'))
        file, _ = self.call("skrender", "in.svg", "--resolution", "300")
        picture = Picture(file)
        self.assertEqual(picture.size, (600, 300))
        self.assertEqual(picture.box_of(LIME), (0, 0, 150, 75))
        self.assertEqual(picture.box_of(RED), (300, 0, 300, 150))
        self.assertEqual(dict(chunks(file))[b"pHYs"], struct.pack(">IIB", 11811, 11811, 1))

    def test_it_combines_with_a_width_or_a_zoom(self) -> None:
        self.assertEqual(self.draw("--resolution 254 -w 10cm").size, (1000, 500))
        self.assertEqual(self.draw("--resolution 192 -z 3").size, (240, 120))


class Padding(SizeTest):
    def test_it_lies_within_a_given_size_and_around_any_other(self) -> None:
        for line, size, box in (
            ("--padding 5", (50, 30), (5, 5, 40, 20)),
            ("--padding 10%", (48, 28), (4, 4, 40, 20)),
            ("--padding 10% -w 100", (100, 60), (10, 10, 80, 40)),
            ("--padding 4 -w 48 -h 48 --fit contain", (48, 48), (4, 14, 40, 20)),
            ("--padding 4 -w 48 -h 48 --fit cover", (48, 48), (4, 4, 40, 40)),
            ("--padding 2 --trim --page-width 90", (44, 24), (2, 2, 40, 20)),
            ("--padding 2 --scales 3", (132, 72), (6, 6, 120, 60)),
        ):
            picture = self.draw(line)
            self.assertEqual((picture.size, picture.box_of(LIME)), (size, box), line)

    def test_too_much_is_an_error(self) -> None:
        said = self.call("skrender", "in.svg", "-w", "10", "--padding", "5", status=1)[1]
        self.assertIn("leaves no room", said)


class Sets(SizeTest):
    def test_each_size_and_scale_gets_a_file(self) -> None:
        (self.folder / "a").mkdir()
        self.call("skrender", "in.svg", "-oa/x.png", "--sizes", "16, 24x8,16", "--scales", "1,@2x")
        expected = {
            "x-16.png": (16, 16),
            "x-16@2x.png": (32, 32),
            "x-24x8.png": (24, 8),
            "x-24x8@2x.png": (48, 16),
        }
        self.assertEqual(self.sizes("a"), expected)
        self.assertEqual(Picture(self.read("a/x-16.png")).box_of(LIME), (0, 4, 16, 8))

    def test_a_scale_multiplies_the_rounded_size(self) -> None:
        self.write("in.svg", svg("", 'width="10.4" height="5.6"'))
        self.call("skrender", "in.svg", "--out-dir", "a", "--scales", "1,3")
        self.assertEqual(self.sizes("a"), {"in.png": (10, 6), "in@3x.png": (30, 18)})

    def test_the_name_may_place_the_size(self) -> None:
        self.write("more/b.svg", FULL)
        self.call("skrender", "in.svg", "-o", "a/{size}x{size}/app.png", "--sizes", "8,9")
        self.assertEqual(self.sizes("a"), {"8x8/app.png": (8, 8), "9x9/app.png": (9, 9)})
        self.call("skrender", "in.svg", "more", "--out-dir", "b/{size}", "--sizes", "8,9")
        self.assertEqual(self.files("b"), ["8/b.png", "8/in.png", "9/b.png", "9/in.png"])
        self.assertFalse((self.folder / "b/{size}").exists())

    def test_no_member_of_a_set_replaces_a_file_that_is_used(self) -> None:
        old = self.write("x@2x.png", self.call("skrender", "in.svg")[0]).read_bytes()
        self.write("x.svg", svg('<image href="x@2x.png"/>'))
        for line in ("x.svg -o x.png", "x.svg in.svg --out-dir ."):
            said = self.call("skrender", *line.split(), "--scales", "1,2", status=1)[1]
            self.assertIn("would be replaced", said)
            self.assertEqual(self.read("x@2x.png"), old)

    def test_wrong_use_is_explained(self) -> None:
        for line, words in {
            "--sizes 16,,x": "such as 16,32",
            "--sizes 0": "such as 16,32",
            "--sizes 16.5": "such as 16,32",
            "--scales 0": "such as 1,2,3",
            "--sizes 16,32": "several files",
            "--sizes 16 -w 5 -o a.png": "contradicts",
            "--sizes 257 -o a.ico": "at most 256",
            "--scales 2 -o a.ico": "takes --sizes",
            "--sizes 16 -o a.pdf": "holds vectors",
            "--colors 16 -o a.jpg": "for PNG",
            "--padding -1": "a length or a percentage",
        }.items():
            self.assertIn(words, self.call("skrender", "in.svg", *line.split(), status=2)[1], line)
        self.assertEqual(self.files(), ["in.svg"])


class Icons(SizeTest):
    def pictures(self, name: str) -> list[Picture]:
        file = self.read(name)
        reserved, kind, count = struct.unpack_from("<3H", file)
        self.assertEqual((reserved, kind), (0, 1))
        found = []
        for width, height, bits, size, offset in struct.iter_unpack(
            "<2B4xH2I", file[6 : 6 + 16 * count]
        ):
            found.append(Picture(file[offset : offset + size]))
            self.assertEqual(found[-1].size, (width or 256, height or 256))
            self.assertEqual((bits, found[-1].channels), (32, 4))
        return found

    def test_each_size_is_a_square_picture(self) -> None:
        for line, sides in {"": [16, 32, 48], "--sizes 20,256": [20, 256], "-w 64": [64]}.items():
            self.call("skrender", "in.svg", "-o", "out.ico", *line.split())
            pictures = self.pictures("out.ico")
            self.assertEqual([picture.size for picture in pictures], [(n, n) for n in sides])
            for picture, side in zip(pictures, sides):
                self.assertEqual((picture.at(0, 0), picture.at(0, side // 2)), (CLEAR, LIME))

    def test_a_batch_makes_one_of_each_input(self) -> None:
        self.call("skrender", ".", "--out-dir", "icons", "-f", "ico", "-b", "white")
        self.assertEqual(len(self.pictures("icons/in.ico")), 3)


class Colors(SizeTest):
    def test_a_gradient_is_dithered_to_a_palette(self) -> None:
        stops = '<stop stop-color="red"/><stop offset="1" stop-color="blue"/>'
        shape = '<rect width="40" height="10" fill="url(#g)"/>'
        self.write("in.svg", svg(f'<linearGradient id="g">{stops}</linearGradient>{shape}'))
        exact, reduced = self.draw("-z 8"), self.draw("-z 8 --colors 8")
        self.assertEqual((len(reduced.palette), reduced.at(9, 99)), (8, CLEAR))
        for x in range(40, 280, 9):
            error = sum(exact.at(x, y)[0] - reduced.at(x, y)[0] for y in range(80)) / 80
            self.assertLess(abs(error), 9, x)


class Peers(SizeTest):
    def test_a_file_url_is_an_input(self) -> None:
        url = self.write("caf\u00e9 100%.svg", FULL).as_uri()
        for given in (url, url.replace("//", "//localhost", 1)):
            self.assertEqual(Picture(self.call("skrender", given)[0]).size, (40, 20))
        said = self.call("skrender", "file://elsewhere/in.svg", status=2)[1]
        self.assertIn("not the URL of a file on this machine", said)

    def test_a_missing_font_folder_is_a_warning(self) -> None:
        line = ["skrender", "in.svg", "--use-fonts-dir", "nowhere"]
        self.assertRegex(self.call(*line)[1], "warning: .*nowhere")
        self.assertEqual(self.call(*line, "--quiet")[1], "")
        self.assertIn("nowhere", self.call(*line, "--strict", status=1)[1])
