"""What the docs of version 0.1.0 show keeps working. The files in released/ are never edited."""

from __future__ import annotations

import subprocess
from pathlib import Path

from pictures import CLEAR, LIME, RED, WHITE, Picture
from programs import BIN, ProgramTest, svg

RELEASED = Path(__file__).parent / "released"


class Programs(ProgramTest):
    def answer(self, program: str, option: str) -> str:
        """After --version an option is parsed, and then nothing is done."""
        return self.start(program, "--version", option).communicate()[1].decode()

    def test_each_option_and_choice_is_accepted(self) -> None:
        lines = (RELEASED / "options.txt").read_text().splitlines()[1:]
        for program in ("skrender", "skdiff", "skserve"):
            if not (BIN / program).exists():
                continue
            self.assertIn("unknown option", self.answer(program, "--no-such-option"))
            for programs, options in (line.split(": ") for line in lines):
                for option in options.replace("=N", "=0").split() if program in programs else ():
                    with self.subTest(program=program, option=option):
                        self.assertRegex(self.answer(program, option), r"\A\Z|needs a value")

    def test_the_golden_suite_passes(self) -> None:
        out, _ = self.call("skdiff", "--suite", str(RELEASED / "suite"), "--tolerance", "0")
        self.assertEqual(out, b"3 alike\n")


class Examples(ProgramTest):
    def run_tool(self, *command: str | Path) -> None:
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}\n{done.stderr}")

    def draw(self, example: str, *arguments: str | Path) -> Picture:
        self.run_tool(f"build/examples/{example}", *arguments, f"{example}.png")
        return Picture(self.read(f"{example}.png"))

    def test_they_build_against_the_installed_package_and_draw(self) -> None:
        """The two that need an OpenCL device or a display are only built."""
        prefix, project = self.folder / "prefix", RELEASED / "examples"
        self.run_tool("cmake", "--install", BIN.parent, "--prefix", prefix)
        self.run_tool("cmake", "-S", project, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.run_tool("cmake", "--build", "build")

        square = self.write("in.svg", svg('<rect x="5" width="20" height="20" fill="red"/>'))
        self.assertEqual(self.draw("document", square).box_of(RED), (5, 0, 20, 20))

        card = self.draw("canvas")
        left, right, shadow = card.at(40, 120), card.at(440, 60), card.at(240, 212)
        self.assertTrue(left[2] > left[0] and right[0] > right[2], "the gradient")
        self.assertIn(shadow[3], range(55, 70))
        self.assertIn((card.box_of(WHITE) or (0, 0))[1], range(60, 75), "the top of the text")

        frames, yellow = self.draw("retained"), (255, 255, 0, 255)
        self.assertEqual([frames.at(x, 48) for x in (20, 112)], [RED, LIME])
        self.assertEqual([frames.at(x, 240) for x in (20, 52, 144)], [CLEAR, yellow, LIME])
