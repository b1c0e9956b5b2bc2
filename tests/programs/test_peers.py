"""Command lines for resvg and rsvg-convert, with only the name changed. Skipped without them."""

from __future__ import annotations

import shlex
import shutil
import subprocess

from programs import BIN, ProgramTest, svg

SCENE = svg(
    '<rect id="card" x="10" y="10" width="60" height="40" rx="8" fill="teal"/>'
    '<g id="badge"><circle cx="85" cy="40" r="18" fill="gold" stroke="navy" stroke-width="4"/></g>'
    '<path class="tick" d="M20 30l12 12 26-24" fill="none" stroke="white" stroke-width="5"/>'
    '<switch><rect systemLanguage="de" x="20" y="56" width="30" height="10" fill="red"/>'
    '<rect x="50" y="56" width="30" height="10" fill="blue"/></switch>',
    'width="120" height="80"',
)
CARD = svg(
    '<circle cx="4" cy="3" r="2.5" fill="tomato"/>', 'width="2in" height="1.5in" viewBox="0 0 8 6"'
)
FRAME = svg('<image href="dot.png" width="40" height="20"/>')

RESVG = """
in.svg out.png
-w 300 in.svg out.png
in.svg out.png --height 200 --background '#eef'
-w 300 -h 300 in.svg out.png
--zoom 2.5 --languages de in.svg out.png
-z 2 -w 60 --quiet in.svg out.png
--dpi 200 card.svg out.png
--export-id card -z 2 in.svg out.png
--export-id badge in.svg out.png
--export-id card --export-area-page in.svg out.png
--export-area-drawing -w 240 in.svg out.png
--export-area-page --export-area-drawing in.svg out.png
--export-area-page --export-area-drawing --export-id card in.svg out.png
--use-fonts-dir nowhere in.svg out.png
--resources-dir parts frame.svg out.png
--stylesheet sheet.css --shape-rendering geometricPrecision in.svg out.png
- -c < in.svg > out.png
"""
RSVG_CONVERT = """
in.svg > out.png
-w 300 -o out.png in.svg
-h 200 -b '#eef' --format png in.svg -o out.png
--width=300 --height=300 in.svg --output=out.png
-w 300 -h 300 --keep-aspect-ratio in.svg -o out.png
-z 2.5 -l de in.svg -o out.png
-x 2 -y 3 --background-color=white in.svg -o out.png
-z 4 -w 240 -h 240 -a in.svg -o out.png
-d 200 -p 200 card.svg -o out.png
--dpi-x 150 --dpi-y 150 -w 4in -f png card.svg -o out.png
-i badge -w 100 in.svg -o out.png
--page-width 200 --page-height 150 --left 30 --top 20 in.svg -o out.png
--left 30 --top 20 in.svg -o out.png
-u -s sheet.css --keep-image-data in.svg -o out.png
< in.svg > out.png
file://$PWD/in.svg > out.png
"""


class Peers(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        for name, text in {"in.svg": SCENE, "card.svg": CARD, "frame.svg": FRAME}.items():
            self.write(name, text)
        self.write("sheet.css", ".tick { stroke: black }")
        self.write("parts/dot.png", self.call("skrender", "card.svg", "-w", "40", "-h", "20")[0])

    def shell(self, program: str, line: str) -> bytes:
        if not shutil.which(program):
            self.skipTest(f"{program} is not installed")
        command = f"{shlex.quote(program)} {line}"
        return subprocess.run(
            command, shell=True, cwd=self.folder, check=True, stdout=subprocess.PIPE
        ).stdout

    def compare(self, peer: str, lines: str) -> None:
        for line in lines.strip().splitlines():
            self.shell(peer, line.replace("out.png", "theirs.png"))
            self.shell(str(BIN / "skrender"), line)
            verdict = self.start(
                "skdiff", "theirs.png", "out.png", "--aa", "--allow-pixels", "0.1%"
            )
            self.assertIn(b"alike", verdict.communicate()[0], line)

    def test_resvg(self) -> None:
        self.compare("resvg", RESVG)
        line = "--query-all in.svg"
        self.assertEqual(self.shell(str(BIN / "skrender"), line), self.shell("resvg", line))

    def test_rsvg_convert(self) -> None:
        self.compare("rsvg-convert", RSVG_CONVERT)
