#!/usr/bin/env python3
"""Draws cases with an independent renderer, and says how far each golden is from its picture.

The renderer is Chromium, unless the case has a comment that starts with "Peer: resvg",
"Peer: rsvg-convert" or "Peer: none". The figures only say where to look: judge by the reports.
"""

from __future__ import annotations

import argparse
import os
import re
import struct
import subprocess
import sys
import tempfile
import threading
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from topics import FONTS, GOLDENS, TOPICS, write_fontconfig

sys.path.append(str(GOLDENS.parent / "support"))
from browser import Browser

TOLERANCE = 8  # levels of 255; renderers round gradients and filters differently

# Brings animations to where skrender draws them. An endless SMIL animation is back at its first
# frame after an hour, if its duration divides an hour. Glyphs are not moved to whole pixels.
SETTLE = """{
  const root = document.documentElement;
  root.pauseAnimations?.();
  root.setCurrentTime?.(3600);
  for (const animation of document.getAnimations()) {
    const ends = animation.effect.getComputedTiming().endTime < Infinity;
    if (ends && animation.playState != 'paused') animation.finish();
    else { animation.pause(); animation.currentTime = 0; }
  }
  root.style?.setProperty('text-rendering', 'geometricPrecision');
  document.fonts.ready.then(() => new Promise(done => setTimeout(done, 50)));
}"""


class CaseHandler(SimpleHTTPRequestHandler):
    """Serves the cases and the fonts. From a file: URL, Chromium refuses `use` of another file."""

    def translate_path(self, path: str) -> str:
        self.directory = str(FONTS if path.startswith(f"{FONTS}/") else GOLDENS)
        return super().translate_path(path.removeprefix(str(FONTS)))

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serve_cases() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), CaseHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def open_chromium() -> Iterator[Browser]:
    owner = unittest.TestCase()  # a Browser lives as long as a test
    try:
        browser = Browser(owner)
        clear = {"r": 0, "g": 0, "b": 0, "a": 0}
        browser.send("Emulation.setDefaultBackgroundColorOverride", color=clear)
        families = dict.fromkeys(("standard", "sansSerif", "cursive", "fantasy"), "DejaVu Sans")
        families |= {"serif": "DejaVu Serif", "fixed": "DejaVu Sans Mono"}
        browser.send("Page.setFontFamilies", fontFamilies=families)
        yield browser
    finally:
        owner.doCleanups()


def draw_in_chromium(browser: Browser, site: str, case: Path) -> bytes:
    width, height = struct.unpack(">II", case.with_suffix(".png").read_bytes()[16:24])
    window = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.send("Emulation.setDeviceMetricsOverride", **window)
    browser.open(f"{site}/{case.relative_to(GOLDENS)}")
    browser.evaluate(SETTLE)
    return browser.screenshot()


def peer_of(case: Path) -> str:
    if case.suffix == ".svgz":
        return "resvg"  # a browser leaves inflating to the server
    text = case.read_bytes().replace(b"\0", b"")  # which leaves the ASCII of UTF-16 and UTF-32
    named = re.search(rb"<!-- Peer: (resvg|rsvg-convert|none)\b", text)
    return named[1].decode() if named else "chromium"


def compare(skdiff: Path, case: Path, picture: Path) -> str:
    command = [str(skdiff), str(picture), str(case.with_suffix(".png")), "--allow-antialiasing"]
    command += [f"--tolerance={TOLERANCE}", f"--html={picture.with_suffix('.html')}"]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.strip()


def check_cases(cases: list[Path], skdiff: Path, out: Path) -> None:
    with serve_cases() as site, open_chromium() as browser:
        for case in cases:
            name, peer = case.relative_to(GOLDENS), peer_of(case)
            if peer == "none":
                print(f"{name}: no peer draws it; compare it with its comments")
                continue
            picture = out / name.with_suffix(".png")
            picture.parent.mkdir(parents=True, exist_ok=True)
            if peer == "chromium":
                picture.write_bytes(draw_in_chromium(browser, site, case))
            else:
                output = str(picture) if peer == "resvg" else f"--output={picture}"
                subprocess.run([peer, case, output], check=True)
            print(f"{name} beside {peer}: {compare(skdiff, case, picture)}", flush=True)


def main() -> None:
    build = GOLDENS.parents[1] / "build"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", type=Path, help="SVG files in the topics' folders")
    parser.add_argument("--bin", type=Path, default=build / "bin", help="where the programs are")
    parser.add_argument(
        "--out", type=Path, default=build / "peers", help="a folder for the pictures and reports"
    )
    arguments = parser.parse_args()
    fonts = sorted({file for topic in TOPICS.values() for file in topic.font_files()})
    with tempfile.TemporaryDirectory(prefix="skrender-goldens-") as scratch:
        os.environ["FONTCONFIG_FILE"] = str(write_fontconfig(fonts, Path(scratch)))
        cases = [case.resolve() for case in arguments.cases]
        check_cases(cases, arguments.bin / "skdiff", arguments.out)


if __name__ == "__main__":
    main()
