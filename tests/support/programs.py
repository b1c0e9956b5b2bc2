"""Runs the built programs, each test in an empty folder of its own."""

from __future__ import annotations

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

BIN = Path(os.environ["SKR_BIN_DIR"]).resolve()
SOURCE = Path(__file__).resolve().parents[2]
PATIENCE = 120  # seconds; a test that takes them has hung


def svg(body: str, attributes: str = 'width="40" height="20"') -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{body}</svg>'


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="skrender-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def files(self, under: str = ".") -> list[str]:
        root = self.folder / under
        return sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())

    def start(self, program: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:  # noqa: ANN401
        """Starts a program, with Popen's options. It is killed if it outlives the test."""
        streams: dict[str, Any] = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        }
        child = subprocess.Popen([BIN / program, *arguments], cwd=self.folder, **streams | options)
        self.addCleanup(child.__exit__, None, None, None)
        self.addCleanup(child.kill)
        return child

    def finish(
        self, child: subprocess.Popen[bytes], status: int = 0, feed: bytes | None = None
    ) -> tuple[bytes, str]:
        """Checks the exit status, and returns standard output and standard error."""
        out, said = child.communicate(feed, PATIENCE)
        errors = (said or b"").decode()
        self.assertEqual(child.returncode, status, f"{child.args!r}: {errors}")
        self.assertNotRegex(errors, "Sanitizer|runtime error")  # these exit with 1, as we do
        return out, errors

    def call(self, program: str, *arguments: str, status: int = 0) -> tuple[bytes, str]:
        return self.finish(self.start(program, *arguments), status)
