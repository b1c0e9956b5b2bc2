"""Drives the playground in Chromium, as a user would."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from browser import Browser
from pictures import Picture
from service import Service, ServiceTest, wait_for

MARKUP = "<img src=x onerror=alert(1)>"


class PlaygroundTest(ServiceTest):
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

    def read_from(self, selector: str, member: str) -> Any:  # noqa: ANN401
        return self.page.evaluate(f"document.querySelector({json.dumps(selector)}).{member}")

    def box_of(self, selector: str) -> dict[str, float]:
        return self.read_from(selector, "getBoundingClientRect().toJSON()")

    def choose(self, selector: str, value: str) -> None:
        self.read_from(selector, f"value = {json.dumps(value)}")
        self.read_from(selector, "dispatchEvent(new Event('input', {bubbles: true}))")

    def drop(self, file: Path) -> None:
        x, y = self.page.point_in("#editor .pane")
        data = {"items": [], "files": [str(file)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.page.send("Input.dispatchDragEvent", type=kind, x=x, y=y, data=data)

    def drag(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
        steps = ("mousePressed", start), ("mouseMoved", middle), ("mouseMoved", end)
        for kind, (x, y) in (*steps, ("mouseReleased", end)):
            self.page.send(
                "Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1
            )

    def save(self, name: str) -> Path:
        """Presses the button, and returns where the file is expected."""
        self.page.send("Page.setDownloadBehavior", behavior="allow", downloadPath=str(self.folder))
        self.page.click("#save")
        return self.folder / name
