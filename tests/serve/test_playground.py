"""The playground, in Chromium."""

from __future__ import annotations

import gzip
import os
import signal

from pictures import BLUE, RED, Picture
from playground import MARKUP, PlaygroundTest
from programs import svg
from service import SQUARE, wait_for

HALVES = svg(
    '<path d="M0 0h1v2H0" fill="red"/><path d="M1 0h1v2H1" fill="blue"/>', 'viewBox="0 0 2 2"'
)


class Editor(PlaygroundTest):
    def test_editing(self) -> None:
        self.open()
        self.await_text("#summary", "640 × 400")
        self.await_text("#timings", "rasters")
        self.type_into("#source", SQUARE)
        self.await_text("#summary", "40 × 20")
        self.assertEqual(self.color_at("#picture", 0.25), RED)
        self.type_into("[name=width]", "400")
        self.await_text("#summary", "400 × 200")
        self.await_text("#slowest", "The slowest step is")
        self.assertEqual(self.box_of("#legend-heat")["height"], 0)
        self.choose("[name=debug-view]", "heat")
        wait_for(lambda: self.color_at("#picture", 0.25) != RED, "the heat map")
        self.await_request("debug-view=heat")
        self.assertIn("1,000", self.read_from("#legend-heat", "innerText"))
        self.assertGreater(self.box_of("#legend-heat")["height"], 0)
        self.assertEqual(self.page.complaints(), [])
        origins = {url.removeprefix("blob:").split("/")[2] for url in self.page.requests()}
        self.assertEqual(origins, {f"127.0.0.1:{self.service.port}"})

    def test_the_preview_zooms_pans_and_fits(self) -> None:
        self.open()
        self.type_into("#source", SQUARE)
        self.await_text("#summary", "40 × 20")
        fitted = self.box_of("#picture")
        for _ in range(3):
            self.page.click("#editor .zoom-in")
        zoomed = self.box_of("#picture")
        self.assertEqual(zoomed["width"], 320)
        x, y = self.page.point_in("#preview")
        self.drag((x, y), (x + 50, y))
        self.assertEqual(self.box_of("#picture")["x"], zoomed["x"] + 50)
        self.type_into("#source", SQUARE.replace("red", "blue"))
        wait_for(lambda: self.color_at("#picture", 0.25) == BLUE, "the new picture")
        self.assertEqual(self.box_of("#picture")["width"], 320)
        self.page.click("#editor .fit")
        self.assertEqual(self.box_of("#picture"), fitted)

    def test_a_click_finds_the_element_in_the_text(self) -> None:
        self.open()
        wanted = '<path d="M1 0h1v2H1" fill="blue"/>'
        self.type_into("#source", HALVES.replace("><", "><!-- <path/> --><", 1))
        self.type_into("[name=width]", "100")
        self.await_text("#summary", "100 × 100")
        self.page.click("#editor .zoom-in")
        self.page.click("#picture", 0.6)
        self.await_text("#found", "<path> in line 1")
        self.assertEqual(self.page.evaluate("getSelection().toString()"), wanted)

    def test_the_timeline_seeks_and_plays(self) -> None:
        self.open()
        self.await_text("#summary", "640")
        self.assertEqual(self.box_of("#timeline")["height"], 0)
        change = '<set attributeName="fill" to="blue" begin="2s" dur="2s"/>'
        self.type_into("#source", svg(f'<rect width="40" height="20" fill="red">{change}</rect>'))
        self.await_text("#moment", "4.00 s")
        self.page.click("#time", 0.75)
        wait_for(lambda: self.color_at("#picture", 0.5) == BLUE, "the later moment")
        self.page.click("#play")
        wait_for(lambda: self.color_at("#picture", 0.5) == RED, "the animation to come round")
        self.choose("[name=format]", "animated webp")
        saved = self.save("picture.webp")
        wait_for(saved.exists, "the download")
        self.assertEqual(saved.read_bytes().count(b"ANMF"), 3)  # red, blue, and red again
        self.page.click("#rest")
        self.assertEqual(self.read_from("#play", "textContent"), "Play")
        self.assertEqual(self.page.complaints(), [])

    def test_nothing_that_is_dropped_loses_the_text_and_nor_does_a_reload(self) -> None:
        self.open()
        self.type_into("#source", SQUARE)
        self.type_into("[name=width]", "400")
        self.await_text("#summary", "400 × 200")
        self.drag(self.page.point_in("#picture"), self.page.point_in("#source"))
        for name, content in (("a.png", self.service.render().body), ("a.txt", "Notes"), ("b", "")):
            self.drop(self.write(name, content))
            self.await_text("#messages", f"{name} was not opened")
        self.assertEqual(self.read_from("#source", "value"), SQUARE)

        self.drop(self.write("halves.svg", HALVES))
        self.await_text("#summary", "400 × 400")
        self.page.evaluate("window.isOld = true")
        self.page.reload()
        self.assertIsNone(self.page.evaluate("window.isOld"))
        self.await_text("#summary", "400 × 400")
        self.assertEqual(self.read_from("#source", "value"), HALVES)
        self.page.click("#go-back")
        self.await_text("#summary", "400 × 200")
        self.assertEqual(self.read_from("#source", "value"), SQUARE)

    def test_a_file_is_opened_anew_and_saved_as_it_is_now(self) -> None:
        self.open()
        chooser = self.page.send("Runtime.evaluate", expression="document.querySelector('#file')")
        for content, size in ((HALVES, "2 × 2"), (SQUARE, "40 × 20")):
            files = [str(self.write("My logo.svg", content))]
            self.page.send(
                "DOM.setFileInputFiles", files=files, objectId=chooser["result"]["objectId"]
            )
            self.await_text("#summary", size)
        with self.service.frozen():
            self.type_into("#source", SQUARE.replace("red", "blue"))
            saved = self.save("My logo.png")
            self.await_text("#save", "Saving")
            self.assertGreater(self.box_of("#working")["width"], 0)
        wait_for(saved.exists, "the download")
        self.assertEqual(Picture(saved.read_bytes()).at(5, 5), BLUE)

    def test_pasted_letters_stay_whatever_the_text_declares(self) -> None:
        self.open()
        text = svg('<text y="15">Grüße</text>', 'width="90" height="20"')
        self.type_into("#source", f'<?xml version="1.0" encoding="ISO-8859-1"?>{text}')
        saved = self.save("picture.png")
        wait_for(saved.exists, "the download")
        self.assertEqual(saved.read_bytes(), self.service.render(text).body)

    def test_an_error_on_a_dark_phone(self) -> None:
        self.open()
        phone = {"width": 380, "height": 640, "deviceScaleFactor": 1, "mobile": True}
        self.page.send("Emulation.setDeviceMetricsOverride", **phone)
        dark = [{"name": "prefers-color-scheme", "value": "dark"}]
        self.page.send("Emulation.setEmulatedMedia", features=dark)
        self.type_into("#source", svg("\n<g>\n<!--😀--></a>"))
        self.await_text("#messages", "line 3:11The SVG has a mistake")
        box = self.box_of("#messages")
        self.assertTrue(0 <= box["top"] < box["bottom"] <= phone["height"], box)
        self.page.click("#messages button")
        rest = "value.slice(document.activeElement.selectionStart)"
        self.assertEqual(self.read_from("#source", rest), "a></svg>")
        self.type_into("#source", " ")
        self.await_text("#messages", "There is nothing to draw")

        self.type_into("#source", SQUARE.replace("red", "black"))
        self.await_text("#summary", "40 × 20")
        self.page.point_in("#preview")
        scrolled = self.page.evaluate("scrollY")
        x, y = self.page.point_in("#picture", 0.75)
        clip = {"x": x, "y": y + scrolled, "width": 1, "height": 1, "scale": 1}
        self.assertGreater(min(Picture(self.page.screenshot(clip=clip)).at(0, 0)), 180)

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
            self.drop(self.write(name, content))
            self.await_text(selector, expected)
            made = self.page.evaluate("document.querySelectorAll('svg, use, [onerror]').length")
            self.assertEqual(made, 0)
        self.assertEqual(self.page.complaints(), [])


class Map(PlaygroundTest):
    def test_panning_zooming_and_fitting_with_a_token(self) -> None:
        self.write(f"maps/{MARKUP}.svg", HALVES)
        self.open("--tiles", "maps", "--token", "s3cret")
        self.await_text("#messages", "needs its token")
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
        self.drag((x, y), (x + 300, y))
        wait_for(lambda: self.color_at("#tiles", 0.7) == RED, "the map to move")
        self.await_request("/3/0/")
        self.page.click("#map .fit")
        self.await_text("#map-status", "Zoom 2")
        wait_for(lambda: self.color_at("#tiles", 0.55) == BLUE, "the whole")

        for kind, reach in (("touchStart", 30), ("touchMove", 100), ("touchMove", 240)):
            fingers = [{"x": x + side * reach, "y": y, "id": side + 1} for side in (-1, 1)]
            self.page.send("Input.dispatchTouchEvent", type=kind, touchPoints=fingers)
        self.page.send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.await_text("#map-status", "Zoom 5")

    def test_a_tile_that_failed_is_asked_for_again(self) -> None:
        self.write("maps/a.svg", "<svg")
        self.open("--tiles", "maps", "--workers", "2")
        self.page.click("#show-map")
        self.await_text("#map-status", "The SVG has a mistake")
        wait_for(lambda: self.read_from("#tiles", "ariaBusy") == "false", "all tiles to fail")
        self.write("maps/a.svg", HALVES)
        self.page.click("#retry")
        wait_for(lambda: self.color_at("#tiles", 0.45) == RED, "the mended document")

        wait_for(lambda: self.read_from("#tiles", "ariaBusy") == "false", "all tiles")
        with self.service.frozen() as workers:
            self.page.click("#zoom-in")
            self.service.await_metric('workers{state="busy"}', 2)
            os.kill(workers[0], signal.SIGKILL)
        self.service.await_metric('requests_total{route="tile",status="500"}', 1)
        all_there = "[...document.querySelectorAll('#tiles img')].every((img) => img.naturalWidth)"
        wait_for(lambda: self.page.evaluate(all_there), "the page to ask again by itself")
