"""Drives a headless Chromium through its DevTools pipe, so that tests need no driver."""

from __future__ import annotations

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
import unittest
from typing import Any

Message = dict[str, Any]
PATIENCE = 60  # seconds
FLAGS = (
    "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --disable-sync "
    "--disable-background-networking --disable-component-update --window-size=1200,900"
)


class Browser:
    """One tab, which is closed with the test. Without Chromium the test is skipped."""

    def __init__(self, test: unittest.TestCase) -> None:
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        if not program:
            raise unittest.SkipTest("Chromium is not installed")
        profile = tempfile.mkdtemp(prefix="skrender-chromium-")
        test.addCleanup(shutil.rmtree, profile, ignore_errors=True)
        flags = [*FLAGS.split(), f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        test.addCleanup(self.close)
        self.events: list[Message] = []
        self.unread = b""
        self.session: Message = {}
        self.sent = 0
        tab = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.send(f"{domain}.enable")

    def close(self) -> None:
        with self.process:
            self.process.terminate()

    def receive(self) -> Message:
        assert self.process.stdout
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium is silent"
            more = self.process.stdout.read(1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message: Message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def send(self, method: str, **params: object) -> Message:
        assert self.process.stdin
        self.sent += 1
        command = {"id": self.sent, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.sent:
            pass
        assert "error" not in reply, reply
        return dict(reply["result"])

    def open(self, url: str) -> None:
        self.send("Page.navigate", url=url)
        self.evaluate(
            "new Promise(done => document.readyState == 'complete' ? done()"
            " : addEventListener('load', () => setTimeout(done)))"
        )

    def reload(self) -> None:
        """Waits for an event, since a page that is being replaced cannot answer."""
        seen = len(self.events)
        self.send("Page.reload")
        while all(event["method"] != "Page.loadEventFired" for event in self.events[seen:]):
            self.receive()

    def evaluate(self, expression: str) -> Any:  # noqa: ANN401
        reply = self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def point_in(self, selector: str, across: float = 0.5) -> tuple[float, float]:
        """A point halfway down an element, which is scrolled into view."""
        box = self.evaluate(
            f"{{ const element = document.querySelector({json.dumps(selector)});"
            " element.scrollIntoView({block: 'nearest'});"
            " element.getBoundingClientRect().toJSON() }"
        )
        assert box["width"], f"{selector} is not shown"
        return box["x"] + box["width"] * across, box["y"] + box["height"] / 2

    def click(self, selector: str, across: float = 0.5) -> None:
        x, y = self.point_in(selector, across)
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def screenshot(self, **options: object) -> bytes:
        return base64.b64decode(self.send("Page.captureScreenshot", **options)["data"])

    def requests(self) -> list[str]:
        asked = (e for e in self.events if e["method"] == "Network.requestWillBeSent")
        return [event["params"]["request"]["url"] for event in asked]

    def complaints(self) -> list[Message]:
        """Exceptions, dialogs, and what the browser itself has logged."""
        kinds = ("Runtime.exceptionThrown", "Page.javascriptDialogOpening", "Log.entryAdded")
        return [event for event in self.events if event["method"] in kinds]
