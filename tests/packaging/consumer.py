"""What a user of the library does, outside the checkout."""

from __future__ import annotations

import os
import shutil
import subprocess
import unittest
from pathlib import Path

from pictures import RED, Picture
from programs import BIN, SOURCE, ProgramTest, svg

BUILD = BIN.parent
EXAMPLES = SOURCE / "apps/examples"
SQUARE = svg('<rect x="5" width="20" height="20" fill="red"/>')


def need(*programs: str) -> None:
    for program in programs:
        if not shutil.which(program):
            raise unittest.SkipTest(f"{program} is not installed")


class ConsumerTest(ProgramTest):
    def run_tool(self, *command: str | Path, **variables: str) -> str:
        done = subprocess.run(
            command, cwd=self.folder, env=os.environ | variables, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}\n{done.stderr}")
        return done.stdout

    def assert_draws(self, program: str | Path, **variables: str) -> None:
        """The program takes IN.svg and OUT.png."""
        self.run_tool(program, self.write("in.svg", SQUARE), "out.png", **variables)
        self.assertEqual(Picture(self.read("out.png")).box_of(RED), (5, 0, 20, 20))
        (self.folder / "out.png").unlink()
