#!/usr/bin/env python3
"""Times animations. It is no test, and CI does not run it.

benchmark.py SKRENDER chromium IN.svg...  numbered PNGs, beside Chromium seeking and taking shots
benchmark.py SKRENDER markers IN.svg...   20 markers that move over a scene, beside a full frame
"""

import gzip
import json
import random
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from browser import Browser

FPS, FRAMES, BROWSER_FRAMES = 30, 300, 20
SEEK = """{{ const root = document.documentElement;
  root.pauseAnimations();
  root.setCurrentTime({time});
  for (const a of document.getAnimations()) {{ a.pause(); a.currentTime = 1000 * {time}; }} }}"""


def best_ms(*command):
    """The least wall time of three runs."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run([str(part) for part in command], check=True)
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


def chromium_ms(path, width, scratch):
    """For each frame, without the browser's start and the loading."""
    owner = unittest.TestCase()
    try:
        browser = Browser(owner)
        browser.open(path.resolve().as_uri())
        height = browser.evaluate(f"""{{ const root = document.documentElement;
          const box = root.viewBox.baseVal, height = Math.round({width} * box.height / box.width);
          root.style = `width: {width}px; height: ${{height}}px`; height }}""")
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        browser.send("Emulation.setDeviceMetricsOverride", **metrics)
        browser.screenshot()
        start = time.perf_counter()
        for index in range(BROWSER_FRAMES):
            browser.evaluate(SEEK.format(time=index / FPS))
            (scratch / f"chromium{index}.png").write_bytes(browser.screenshot())
        return 1000 * (time.perf_counter() - start) / BROWSER_FRAMES
    finally:
        owner.doCleanups()


def beside_chromium(skrender, path, scratch):
    span = ("--fps", FPS, "--duration", FRAMES / FPS)
    ours = best_ms(skrender, "-q", path, "-w", 1280, *span, "-o", scratch / "f%04d.png") / FRAMES
    theirs = chromium_ms(path, 1280, scratch)
    return f"{ours:.2f} ms a frame; Chromium {theirs:.0f} ms; {theirs / ours:.0f} times the rate"


def with_markers(skrender, path, scratch):
    data = path.read_bytes()
    text = (gzip.decompress(data) if path.suffix == ".svgz" else data).decode()
    place = random.Random(1).randrange
    markers = "".join(
        '<circle r="4" fill="#d00" stroke="#fff"><animateMotion dur="10s" '
        f'path="M{place(1000)} {place(1000)}L{place(1000)} {place(1000)}"/></circle>'
        for _ in range(20)
    )
    scene = scratch / "markers.svg"
    scene.write_text(text[: text.rindex("</svg>")] + markers + "</svg>")
    command = (skrender, scene, "-w", "1920", "-o", "/dev/null")
    one, many = (
        best_ms(*command, "-f", "rgba", "--fps", FPS, "--duration", count / FPS)
        for count in (1, FRAMES)
    )
    stats = subprocess.run([*command, "--repeat", "20", "--stats"], capture_output=True, check=True)
    further, full = (many - one) / (FRAMES - 1), json.loads(stats.stderr)["frame_ms"]
    return f"{further:.2f} ms a further frame; a full frame {full:.1f} ms; 1/{full / further:.0f}"


def main():
    kinds = {"chromium": beside_chromium, "markers": with_markers}
    if len(sys.argv) < 4 or sys.argv[2] not in kinds:
        sys.exit(__doc__)
    for path in map(Path, sys.argv[3:]):
        with tempfile.TemporaryDirectory() as scratch:
            result = kinds[sys.argv[2]](sys.argv[1], path, Path(scratch))
        print(f"{path.name}: {result}", flush=True)


if __name__ == "__main__":
    main()
