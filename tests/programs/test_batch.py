"""skrender --out-dir."""

from __future__ import annotations

import gzip
import os
import subprocess

from pictures import BLUE, Picture
from programs import PATIENCE, ProgramTest, svg


def sized(width: int) -> str:
    return svg('<circle r="5" fill="red"/>', f'width="{width}" height="9"')


class Batch(ProgramTest):
    def widths(self, under: str = "out") -> dict[str, int]:
        return {name: Picture(self.read(f"{under}/{name}")).size[0] for name in self.files(under)}

    def test_folders_keep_their_shape(self) -> None:
        self.write("in/a.svg", sized(1))
        self.write("in/sub dir/É.b.SVG", sized(2))
        self.write("in/c.svgz", gzip.compress(sized(3).encode()))
        self.write("in/notes.txt", "no picture")
        self.write("in/._a.svg", "hidden")
        self.write("elsewhere/d.xml", sized(4))
        (self.folder / "in/loop").symlink_to(".")
        (self.folder / "in/loop.svg").symlink_to(".")
        os.mkfifo(self.folder / "in/pipe.svg")
        self.call("skrender", "in/", "elsewhere/d.xml", "--out-dir", "out", "-z", "2")
        expected = {"a.png": 2, "sub dir/É.b.png": 4, "c.png": 6, "d.xml.png": 8}
        self.assertEqual(self.widths(), expected)

    def test_each_picture_is_as_if_drawn_alone(self) -> None:
        for width in range(1, 61):
            self.write(f"in/{width}.svg", sized(width))
        self.call("skrender", "in", "--out-dir", "out", "-j", "4")
        self.assertEqual(self.widths(), {f"{width}.png": width for width in range(1, 61)})
        for width in (1, 33, 60):
            alone, _ = self.call("skrender", f"in/{width}.svg")
            self.assertEqual(self.read(f"out/{width}.png"), alone)

    def test_the_format_names_the_files(self) -> None:
        self.write("a.svg", sized(5))
        self.call("skrender", "a.svg", "--out-dir", "new/out", "--format", "jpeg")
        self.assertTrue(self.read("new/out/a.jpg").startswith(b"\xff\xd8"))

    def test_the_rest_go_on_after_a_bad_file(self) -> None:
        self.write("in/a.svg", "<svg")
        self.write("in/b.svg", sized(99999))
        self.write("in/c.svg", sized(3))
        _, said = self.call("skrender", "lost.svg", "in", "--out-dir", "out", "-j", "1", status=1)
        for words in ("lost.svg", "in/a.svg:1:", "in/b.svg: a picture", "3 of 4 files failed"):
            self.assertIn(words, said)
        self.assertEqual(self.widths(), {"c.png": 3})

    def test_two_inputs_never_share_an_output(self) -> None:
        self.write("one/a.svg", sized(1))
        self.write("two/a.svg", sized(2))
        self.write("two/b.svg", sized(3))
        for _ in range(2):  # the second time, the outputs exist
            _, said = self.call("skrender", "one", "two", "--out-dir", "out", status=1)
            self.assertIn(
                "two/a.svg: not drawn, because out/a.png is also the output of one/", said
            )
            self.assertEqual(self.widths(), {"a.png": 1, "b.png": 3})
        self.assertEqual(self.call("skrender", "one", "one/a.svg", "--out-dir", "out")[1], "")

    def test_an_input_is_never_overwritten(self) -> None:
        self.write("a.svg", sized(1))
        self.write("a.png", sized(2))
        _, said = self.call("skrender", "a.svg", "a.png", "--out-dir", ".", status=1)
        self.assertIn("is the input a.png", said)
        self.assertEqual(self.read("a.png"), sized(2).encode())

    def test_a_subfolder_that_cannot_be_made_fails_only_its_files(self) -> None:
        self.write("in/a/x.svg", sized(1))
        self.write("in/b.svg", sized(2))
        self.write("out/a", "in the way")
        self.assertIn("1 of 2", self.call("skrender", "in", "--out-dir", "out", status=1)[1])
        self.assertEqual(self.files("out"), ["a", "b.png"])

    def test_a_style_sheet_from_a_pipe_reaches_every_file(self) -> None:
        for name in range(40):
            self.write(f"in/{name}.svg", sized(2))
        child = self.start("skrender", "in", "--out-dir=out", "-j4", "-s-", stdin=subprocess.PIPE)
        self.finish(child, feed=b"circle { fill: blue }")
        self.assertEqual(
            {Picture(self.read(f"out/{n}")).at(0, 0) for n in self.files("out")}, {BLUE}
        )

    def test_earlier_files_do_not_count_against_the_memory_limit(self) -> None:
        shapes = "".join(f'<path d="M{i % 40} 0l1.{i} 9 1 1z"/>' for i in range(20000))
        for name in "abc":
            self.write(f"in/{name}.svg", svg(shapes))
        for megabytes in range(1, 64):
            options = ("-j1", f"--max-memory={megabytes}M")
            if self.start("skrender", "in/a.svg", "a.png", *options).wait(PATIENCE) == 0:
                break
        self.call("skrender", "in", "--out-dir=out", *options)

    def test_what_stops_every_file_is_said_once(self) -> None:
        for name in "abc":
            self.write(f"in/{name}.svg", sized(1))
        self.write("empty/notes.txt", "")
        for line, words in {
            "empty --out-dir out": "no SVG file",
            "in --out-dir in/a.svg": "in/a.svg",
            "in --out-dir out --config lost": "lost",
        }.items():
            (said,) = self.call("skrender", *line.split(), status=1)[1].splitlines()
            self.assertIn(words, said)
