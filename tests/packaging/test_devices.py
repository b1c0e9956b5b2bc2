"""The examples that need an OpenCL device or a display."""

from __future__ import annotations

import os
import struct
import subprocess
import time
from collections.abc import Mapping

from consumer import BUILD, SQUARE, ConsumerTest, need
from pictures import BLUE, CLEAR, RED, WHITE, Color, Picture
from programs import PATIENCE, svg


class Devices(ConsumerTest):
    def example(self, name: str) -> str:
        if not (BUILD / "examples" / name).exists():
            self.skipTest(f"the example {name} was not built")
        return f"../examples/{name}"

    def test_opencl(self) -> None:
        if not {b"cpu", b"gpu"} & set(self.call("skrender", "--list-devices")[0].split()):
            self.skipTest("there is no OpenCL device")
        self.call(self.example("opencl"), str(self.write("in.svg", SQUARE)), "out.png")
        picture = Picture(self.read("out.png"))
        row = [picture.at(x, 255) for x in (63, 64, 319, 320)]
        self.assertEqual([*row, picture.at(64, 256)], [CLEAR, RED, RED, CLEAR, CLEAR])

    def start_display(self) -> str:
        """A screen of the viewer's size, whose pixels are in an XWD file."""
        command = "Xvfb -displayfd 1 -screen 0 960x640x24 -fbdir . -nolisten tcp -noreset"
        server = subprocess.Popen(command.split(), cwd=self.folder, stdout=subprocess.PIPE)
        self.addCleanup(server.__exit__, None, None, None)
        self.addCleanup(server.terminate)
        assert server.stdout
        return f":{int(server.stdout.readline())}"

    def shown(self, x: int, y: int) -> Color:
        dump = self.read("Xvfb_screen0")
        header = struct.unpack(">20I", dump[:80])
        at = header[0] + 12 * header[19] + y * header[12] + 4 * x
        return (*reversed(dump[at : at + 3]), 255)

    def await_row(self, colors: Mapping[int, Color]) -> None:
        deadline = time.monotonic() + PATIENCE
        while (seen := {x: self.shown(x, 320) for x in colors}) != colors:
            self.assertLess(time.monotonic(), deadline, seen)
            time.sleep(0.02)

    def test_the_viewer_pans_and_zooms(self) -> None:
        need("Xvfb", "xdotool")
        halves = '<path d="M0 0h1v2H0" fill="red"/><path d="M1 0h1v2H1" fill="blue"/>'
        document = self.write("in.svg", svg(halves, 'viewBox="0 0 2 2"'))
        display = self.start_display()
        variables = {
            "DISPLAY": display,
            "SDL_VIDEODRIVER": "x11",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
            "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
        }
        viewer = self.start(self.example("viewer"), str(document), env=os.environ | variables)
        lit, yellow = (
            (0, 255, 255, 255),
            (255, 255, 0, 255),
        )  # the shape under the mouse is inverted
        fitted = {159: WHITE, 160: lit, 479: lit, 480: BLUE}
        for actions, row in (
            ("mousemove 400 300", fitted),
            (
                "mousemove 401 300 mousemove 400 300 mousedown 1 mousemove 500 300 mouseup 1",
                {259: WHITE, 260: lit, 579: lit, 580: BLUE},
            ),
            ("click 4", {199: WHITE, 200: lit, 599: lit, 600: BLUE}),
            ("key 0", {159: WHITE, 160: RED, 479: RED, 480: yellow}),
            ("mousemove 400 300", fitted),
        ):
            self.run_tool("xdotool", *actions.split(), DISPLAY=display)
            self.await_row(row)
        self.run_tool("xdotool", "key", "q", DISPLAY=display)
        self.finish(viewer)
