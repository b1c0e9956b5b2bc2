"""Where skrender's options put the drawing."""

from __future__ import annotations

from pictures import BLUE, LIME, RED, WHITE, Color, Picture, chunks
from programs import ProgramTest, svg

# A page of 40 x 20, with a square on it and a bar that runs off its right side.
DRAWING = svg(
    '<g id="group" transform="translate(2 2)">'
    '<rect id="square" x="4" y="4" width="8" height="8" fill="lime" stroke="red" stroke-width="4"/>'
    '</g><rect id="bar" x="30" y="10" width="30" height="4" fill="blue"/>'
)
Box = tuple[int, int, int, int]


class Geometry(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("in.svg", DRAWING)

    def draw(self, options: str) -> Picture:
        return Picture(self.call("skrender", "in.svg", *options.split())[0])

    def check(self, color: Color, cases: dict[str, tuple[tuple[int, int], Box | None]]) -> None:
        for options, expected in cases.items():
            picture = self.draw(options)
            self.assertEqual((picture.size, picture.box_of(color)), expected, options)

    def test_sizes(self) -> None:
        self.check(
            LIME,
            {
                "": ((40, 20), (8, 8, 4, 4)),
                "-w 80": ((80, 40), (16, 16, 8, 8)),
                "-h 10": ((20, 10), (4, 4, 2, 2)),
                "-w 1in --dpi 80": ((80, 40), (16, 16, 8, 8)),
                "-z 1.5": ((60, 30), (12, 12, 6, 6)),
                "-x 2": ((80, 20), (16, 8, 8, 4)),
                "-z 2 -y 3": ((80, 60), (16, 24, 8, 12)),
                "-z 2 -w 400": ((80, 40), (16, 16, 8, 8)),
                "-z 9 -w 80 -a": ((80, 40), (16, 16, 8, 8)),
                "-c -z 2 -w 120": ((120, 60), (24, 24, 12, 12)),
            },
        )

    def test_the_other_side_is_rounded_to_nearest(self) -> None:
        self.write("in.svg", svg("", 'width="30" height="10"'))
        sizes = [self.draw(f"-w {width}").size for width in (1, 100, 101)]
        self.assertEqual(sizes, [(1, 1), (100, 33), (101, 34)])

    def test_fits(self) -> None:
        self.check(
            LIME,
            {
                "-w 80 -h 80": ((80, 80), (16, 32, 8, 16)),
                "-w 80 -h 80 -c": ((80, 40), (16, 16, 8, 8)),
                "-w 80 -h 80 -a": ((80, 40), (16, 16, 8, 8)),
                "-w 80 -h 80 -c --fit fill": ((80, 80), (16, 32, 8, 16)),
                "-w 80 -h 80 --fit contain": ((80, 80), (16, 36, 8, 8)),
                "-w 60 -h 40 --fit cover": ((60, 40), (6, 16, 8, 8)),
            },
        )

    def test_what_is_off_the_page_stays_out_of_the_margins(self) -> None:
        self.check(
            BLUE,
            {
                "-w 80 -h 20 --fit contain": ((80, 20), (50, 10, 10, 4)),
                "--page-width 70 --page-height 30 --left 5 --top 3": ((70, 30), (35, 13, 10, 4)),
            },
        )
        self.assertEqual(self.draw("-w 80 -h 20 --fit contain -b white").at(70, 11), WHITE)

    def test_parts(self) -> None:
        self.check(
            BLUE,
            {
                "--region 25,8,40,8": ((40, 8), (5, 2, 30, 4)),
                "--region 25,8,10,8 -w 20": ((20, 16), (10, 4, 10, 8)),
                "-i #bar -z 2": ((60, 8), (0, 0, 60, 8)),
                "--export-id bar --export-area-page": ((40, 20), (30, 10, 10, 4)),
                "--export-id square": ((12, 12), None),
                "--export-id square --export-area-page": ((40, 20), None),
                "--area drawing": ((56, 12), (26, 6, 30, 4)),
                "--export-area-drawing -w 80": ((72, 24), (52, 12, 20, 8)),
                "--trim -b white": ((36, 12), (26, 6, 10, 4)),
            },
        )
        self.assertEqual(self.draw("-i square").box_of(RED), (0, 0, 12, 12))

    def test_turns(self) -> None:
        self.check(
            BLUE,
            {
                "--rotate 90": ((20, 40), (6, 30, 4, 10)),
                "--rotate 180": ((40, 20), (0, 6, 10, 4)),
                "--rotate -90": ((20, 40), (10, 0, 4, 10)),
                "--rotate 90 --trim": ((12, 36), (2, 26, 4, 10)),
            },
        )

    def test_an_empty_drawing_keeps_its_page(self) -> None:
        self.write("in.svg", svg(""))
        for options in ("--trim", "--export-area-drawing"):
            self.assertEqual(self.draw(options).size, (40, 20))
        self.call("skrender", "in.svg", "--area", "drawing", status=1)

    def test_the_resolution_sizes_physical_units_and_is_recorded(self) -> None:
        self.write("in.svg", svg("", 'width="10mm" height="1in"'))
        file, _ = self.call("skrender", "in.svg", "--dpi", "254")
        self.assertEqual(Picture(file).size, (100, 254))
        self.assertEqual(dict(chunks(file))[b"pHYs"], (10000).to_bytes(4, "big") * 2 + b"\1")

    def test_query_all(self) -> None:
        out, _ = self.call("skrender", "--query-all", "in.svg")
        self.assertEqual(out, b"group,4,4,12,12\nsquare,6,6,8,8\nbar,30,10,30,4\n")

    def test_debug_views_differ_from_the_picture_and_each_other(self) -> None:
        views = {self.draw(f"-z 4 --debug-view {view}").lines for view in ("none", "heat", "tiles")}
        self.assertEqual(len(views), 3)
