"""What the two measurements share: Chromium's screenshots, and running the three tools."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "support"))
from browser import Browser  # noqa: E402


def parse_arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("work", type=Path, help="a folder for the pictures; they are made once")
    parser.add_argument("--npm", type=Path, help="where odiff-bin, pixelmatch and pngjs are")
    parser.add_argument("--bin", type=Path, default=HERE.parents[2] / "build/bin")
    return parser.parse_args()


@contextmanager
def open_chromium() -> Iterator[Browser]:
    owner = unittest.TestCase()  # a Browser lives as long as a test
    try:
        yield Browser(owner)
    finally:
        owner.doCleanups()


def open_page(browser: Browser, page: Path, width: int, height: int) -> None:
    window = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.send("Emulation.setDeviceMetricsOverride", **window)
    browser.open(page.resolve().as_uri())


def run_skdiff(programs: Path, pairs: Path, *options: str) -> set[str]:
    """Returns the names that differ between the folders old and new of `pairs`."""
    command = [programs / "skdiff", pairs / "old", pairs / "new", "--json=-", *options]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    assert not report["counts"]["error"]
    return {case["name"] for case in report["cases"] if case["outcome"] != "alike"}


def run_peer(npm: Path, tool: str, pairs: Path, **options: object) -> set[str]:
    """Likewise. `tool` is odiff or pixelmatch, and `options` are its own."""
    command = ["node", HERE / "peer.js", npm.resolve(), tool, pairs, json.dumps(options)]
    return set(json.loads(subprocess.check_output(command)))
