"""The playground, in Chromium."""

from __future__ import annotations

import gzip
import json

from browser import Browser
from pictures import BLUE, RED, Picture
from programs import svg
from service import SQUARE, Service, ServiceTest, wait_for

MARKUP = "<img src=x onerror=alert(1)>"


class Playground(ServiceTest):
    def open(self, *arguments: str) -> None:
        self.service = Service(self, *arguments)
        self.page = Browser(self)
        self.page.open(self.service.url)

    def await_text(self, selector: str, text: str) -> None:
        script = f"document.querySelector({json.dumps(selector)}).textContent"
        wait_for(lambda: text in self.page.evaluate(script), f"{text!r} in {selector}")

    def type_into(self, selector: str, text: str) -> None:
        self.page.click(selector)
        self.page.evaluate("document.activeElement.select()")
        self.page.send("Input.insertText", text=text)

    def color_at(self, selector: str, across: float) -> tuple[int, ...]:
        x, y = self.page.point_in(selector, across)
        clip = {"x": x, "y": y, "width": 1, "height": 1, "scale": 1}
        return Picture(self.page.screenshot(clip=clip)).at(0, 0)

    def await_request(self, part: str) -> None:
        def asked() -> bool:
            self.page.evaluate("0")  # takes in the events so far
            return any(part in url for url in self.page.requests())

        wait_for(asked, f"a request for {part}")

    def test_editing(self) -> None:
        self.open()
        self.await_text("#summary", "640 × 400")
        self.await_text("#timings", "rasters")
        self.type_into("#source", SQUARE)
        self.await_text("#summary", "40 × 20")
        self.assertEqual(self.color_at("#picture", 0.25), RED)
        self.type_into("[name=width]", "400")
        self.await_text("#summary", "400 × 200")
        self.page.evaluate("document.querySelector('[name=debug-view]').focus()")
        self.page.send("Input.dispatchKeyEvent", type="keyDown", text="h")
        wait_for(lambda: self.color_at("#picture", 0.25) != RED, "the heat map")
        self.await_request("debug-view=heat")
        self.assertEqual(self.page.complaints(), [])
        origins = {url.removeprefix("blob:").split("/")[2] for url in self.page.requests()}
        self.assertEqual(origins, {f"127.0.0.1:{self.service.port}"})

        self.type_into("#source", svg("\n<g>\n</a>"))
        self.await_text("#messages", "line 3:3")
        self.page.click("#messages button")
        self.assertEqual(self.page.evaluate("getSelection().toString()"), "</a></svg>")

    def test_dropped_files_stay_text(self) -> None:
        self.open()
        self.await_text("#summary", "640")
        quoted = MARKUP.replace("<", "&lt;")
        hostile = svg(f'<script>alert(2)</script><use href="#{quoted}"/>')
        zipped = gzip.compress(svg("", 'width="7" height="9"').encode())
        for name, content, selector, expected in (
            ("a.svg", hostile.encode(), "#messages", MARKUP),
            (f"{MARKUP}.svgz", zipped, "#summary", "7 × 9"),
        ):
            x, y = self.page.point_in("#source")
            data = {"items": [], "files": [str(self.write(name, content))], "dragOperationsMask": 1}
            for kind in ("dragEnter", "dragOver", "drop"):
                self.page.send("Input.dispatchDragEvent", type=kind, x=x, y=y, data=data)
            self.await_text(selector, expected)
            made = self.page.evaluate("document.querySelectorAll('svg, use, [onerror]').length")
            self.assertEqual(made, 0)
        self.assertEqual(self.page.complaints(), [])

    def test_the_map_with_a_token(self) -> None:
        halves = '<path d="M0 0h1v2H0" fill="red"/><path d="M1 0h1v2H1" fill="blue"/>'
        self.write(f"maps/{MARKUP}.svg", svg(halves, 'viewBox="0 0 2 2"'))
        self.open("--tiles", "maps", "--token", "s3cret")
        self.await_text("#messages", "Bearer")
        self.type_into("#token", "s3cret")
        self.page.click("#show-map")
        self.await_text("#documents", MARKUP)
        wait_for(lambda: self.color_at("#tiles", 0.45) == RED, "the left half")
        wait_for(lambda: self.color_at("#tiles", 0.55) == BLUE, "the right half")

        x, y = self.page.point_in("#tiles")
        mouse = "Input.dispatchMouseEvent"
        self.page.send(mouse, type="mouseWheel", x=x, y=y, deltaX=0, deltaY=-120)
        self.await_text("#map-status", "Zoom 3")
        self.await_request("/3/4/")
        for kind, dx in (("mousePressed", 0), ("mouseMoved", 300), ("mouseReleased", 300)):
            self.page.send(mouse, type=kind, x=x + dx, y=y, button="left", clickCount=1)
        wait_for(lambda: self.color_at("#tiles", 0.7) == RED, "the map to move")
        self.await_request("/3/0/")
