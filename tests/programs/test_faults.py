"""Limits, and faults of input and output. The old output stays whole and nothing else is left."""

from __future__ import annotations

import base64
import os
import pty
import resource
import select
import signal
import struct
import subprocess
import time
import zlib
from pathlib import Path

from pictures import Picture
from programs import PATIENCE, ProgramTest, svg

RINGS = svg(
    "".join(f'<circle cx="20" cy="10" r="{r / 4}"/>' for r in range(1, 80)),
    'viewBox="0 0 40 20" fill="none" stroke="teal" stroke-width="0.1"',
)
# Takes many seconds, and writes from its first band on.
ENDLESS = "in.svg -o out.png -w 60000 -h 60000 --max-pixels none -j 2 --compression fast"


def black_png(side: int) -> str:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    head = chunk(b"IHDR" + struct.pack(">IIB4x", side, side, 1))
    rows = chunk(b"IDAT" + zlib.compress(bytes((side // 8 + 1) * side)))
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + head + rows + chunk(b"IEND")).decode()


class Faults(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("in.svg", RINGS)
        self.write("out.png", b"old")

    def assert_nothing_lost(self) -> None:
        self.assertEqual(self.files(), ["in.svg", "out.png"])
        self.assertEqual(self.read("out.png"), b"old")

    def test_each_limit_is_named_and_can_be_raised(self) -> None:
        uses = '<g id="a"><path d="M0 0h1v1"/></g>' + '<use href="#a"/>' * 9
        entities = '<!DOCTYPE svg [<!ENTITY a "text text"><!ENTITY b "&a;&a;&a;&a;">]>'
        dashes = '<path d="M0 5h40" stroke="red" stroke-dasharray="1"/>'
        for option, low, document in (
            ("--max-input", "50", RINGS),
            ("--max-elements", "5", RINGS),
            ("--max-instances", "15", svg(uses)),
            ("--max-depth", "3", svg("<g>" * 5 + "</g>" * 5)),
            ("--max-entities", "1", entities + svg("")),
            ("--max-entity-text", "20", entities + svg("<desc>&b;&b;</desc>")),
            ("--max-side", "39", RINGS),
            ("--max-pixels", "799", RINGS),
            ("--max-dashes", "5", svg(dashes)),
            ("--max-memory", "20K", RINGS),
            ("--max-work", "1K", RINGS),
        ):
            self.write("in.svg", document)
            _, said = self.call("skrender", "in.svg", "-o", "out.png", option, low, status=1)
            self.assertIn(f"{option} raises it", said)
            self.assert_nothing_lost()
            self.assertEqual(
                Picture(self.call("skrender", "in.svg", option, "1G")[0]).size, (40, 20)
            )

    def test_costly_files_are_refused_with_no_options(self) -> None:
        def repeated(shape: str, tens: int) -> str:
            uses = "".join(
                f'<g id="{i + 1}">' + f'<use href="#{i}"/>' * 10 + "</g>" for i in range(tens)
            )
            return f'<defs><g id="0">{shape}</g>{uses}</defs><use href="#{tens}"/>'

        blur = '<filter id="f"><feGaussianBlur stdDeviation="30"/></filter>'
        page = '<rect width="999" height="999" fill="#f008"'
        flat = black_png(16000)
        for body in (
            "".join(f'<image width="9" height="9" href="data:{i};base64,{flat}"/>' for i in "abc"),
            repeated('<path d="M0 0L999 998" stroke="#0008" stroke-width="9"/>', 6),
            repeated(page + ' style="mix-blend-mode:hue"/>', 4),
            blur + repeated('<g filter="url(#f)">' * 100 + page + "/>" + "</g>" * 100, 1),
        ):
            self.write("in.svg", svg(body, 'width="999" height="999"'))
            _, said = self.call("skrender", "in.svg", "-o", "out.png", status=1)
            self.assertRegex(said, "--max-(work|memory) raises it")
            self.assert_nothing_lost()

    def test_the_limit_on_work_grows_with_the_area(self) -> None:
        blur = '<filter id="f"><feGaussianBlur stdDeviation="0.02"/></filter>'
        self.write(
            "in.svg",
            svg(blur + '<rect width="40" height="40" filter="url(#f)"/>', 'viewBox="0 0 40 40"'),
        )
        self.call("skrender", "in.svg", "-w", "1024", "--max-work", "4M", status=1)
        for side in ("1024", "4096"):
            self.call("skrender", "in.svg", "-w", side, "--max-work", "50M")

    def test_endless_input_meets_the_limit(self) -> None:
        with open("/dev/zero", "rb") as zeros:
            child = self.start("skrender", "-", "--max-input", "1M", stdin=zeros)
            self.assertIn("--max-input", self.finish(child, 1)[1])

    def test_the_timeout_ends_the_drawing(self) -> None:
        _, said = self.call("skrender", *ENDLESS.split(), "--timeout", "100ms", status=1)
        self.assertIn("in.svg: over the limit of 100 ms (--timeout", said)
        self.assert_nothing_lost()

    def test_the_timeout_ends_a_wait_for_input(self) -> None:
        child = self.start("skrender", "-o", "out.png", "--timeout", "0.1", stdin=subprocess.PIPE)
        child.wait(PATIENCE)
        self.assertIn("--timeout", self.finish(child, 1)[1])
        self.assert_nothing_lost()

    def test_a_disk_that_fills(self) -> None:
        def shrink_disk() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        for codec in ("png", "jpeg", "webp"):
            line = f"in.svg -o out.png -w 400 -f {codec}".split()
            _, said = self.finish(self.start("skrender", *line, preexec_fn=shrink_disk), 1)
            self.assertIn("cannot write out.png: File too large", said)
            self.assert_nothing_lost()

    def test_a_small_stack(self) -> None:
        def shrink_stack() -> None:
            resource.setrlimit(resource.RLIMIT_STACK, (256 << 10, 256 << 10))

        self.write("in.svg", svg('<g opacity=".9">' * 1000 + '<circle r="5"/>' + "</g>" * 1000))
        out, _ = self.finish(self.start("skrender", "in.svg", preexec_fn=shrink_stack))
        self.assertEqual(Picture(out).size, (40, 20))

    def test_a_full_standard_output(self) -> None:
        self.write("in.svg", svg('<rect id="a" width="1" height="1"/>'))
        for line in ("in.svg", "in.svg --query-all", "--help"):
            with open("/dev/full", "wb") as full:
                _, said = self.finish(self.start("skrender", *line.split(), stdout=full), 1)
            self.assertIn("cannot write standard output: No space left on device", said)

    def test_a_closed_pipe(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        child = self.start("skrender", "in.svg", stdout=writer)
        os.close(writer)
        self.assertIn("Broken pipe", self.finish(child, 1)[1])

    def wait_until_writing(self, child: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + PATIENCE
        while child.poll() is None and time.monotonic() < deadline:
            for link in Path(f"/proc/{child.pid}/fd").iterdir():
                try:
                    name = os.readlink(link)
                    output = name.startswith(str(self.folder)) and "in.svg" not in name
                    if output and link.stat().st_size:
                        return
                except FileNotFoundError:  # closed since it was listed
                    continue
            time.sleep(0.005)
        self.fail("skrender never wrote")

    def test_an_interrupt_while_writing(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            child = self.start(
                "skrender",
                *ENDLESS.split(),
                preexec_fn=lambda n=number: signal.signal(n, signal.SIG_DFL),
            )
            self.wait_until_writing(child)
            child.send_signal(number)
            self.assertEqual(self.finish(child, -number)[1], "")
            self.assert_nothing_lost()

    def test_a_second_interrupt_ends_it_at_once(self) -> None:
        child = self.start("skrender", *ENDLESS.split())
        self.wait_until_writing(child)
        for number in (signal.SIGSTOP, signal.SIGHUP, signal.SIGTERM, signal.SIGCONT):
            child.send_signal(number)  # both arrive before it can wind up
        self.assertIn(child.wait(PATIENCE), (-signal.SIGHUP, -signal.SIGTERM))
        self.assert_nothing_lost()

    def test_a_terminal_gets_a_progress_bar_and_no_picture(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.assertIn("-o", self.finish(self.start("skrender", "in.svg", stdout=terminal), 2)[1])
        self.start(
            "skrender", *ENDLESS.split(), stderr=terminal, env=os.environ | {"TERM": "xterm"}
        )
        self.assertTrue(select.select([screen], [], [], PATIENCE)[0])
        self.assertRegex(os.read(screen, 100), rb"^\r\[[#.]+\] +\d+%")
