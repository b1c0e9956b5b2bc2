"""skdiff's HTML report and its review page, in Chromium."""

from __future__ import annotations

import http.client
import json
import signal
from urllib.parse import urlsplit

from browser import Browser
from pictures import BLUE, LIME, RED, Color, Picture
from png_writer import png_of
from programs import ProgramTest, svg

CHANGED = "<img src=x onerror=alert(1)>\"'&amp;%41#?.svg"
BROKEN = "<script>alert(2)<!--.svg"
SUITE = "<b>suite"
MARKUP_ID = "</script><i>"
MAGENTA = (255, 0, 255, 255)


def filled(color: str, more: str = "") -> str:
    box_id = MARKUP_ID.replace("<", "&lt;")
    return svg(f'<rect id="{box_id}" width="40" height="20" fill="{color}"/>{more}')


def count_of(color: Color) -> str:
    """JavaScript that counts the pixels of this colour in the first pane."""
    return f"""(shown => {{
      const copy = new OffscreenCanvas(shown.width, shown.height).getContext('2d');
      copy.drawImage(shown, 0, 0);
      const {{ data }} = copy.getImageData(0, 0, shown.width, shown.height);
      const pixels = new Uint32Array(data.buffer);
      return pixels.filter(pixel => pixel == {int.from_bytes(bytes(color), "little")}).length;
    }})(document.querySelector('canvas'))"""


class PageTest(ProgramTest):
    def open(self, url: str) -> None:
        self.browser = Browser(self)
        self.browser.open(url)
        self.settle()

    def wait_until(self, condition: str) -> None:
        self.browser.evaluate(
            f"new Promise(done => {{ const look = () => {condition} ? done()"
            " : setTimeout(look, 10); look() })"
        )

    def settle(self) -> None:
        self.wait_until("document.querySelector('#panes').ariaBusy != 'true'")

    def press(self, *keys: str) -> None:
        for key in keys:
            self.browser.send("Input.dispatchKeyEvent", type="keyDown", key=key)
        self.settle()

    def texts(self, selector: str) -> list[str]:
        every = f"[...document.querySelectorAll('{selector}')].filter(e => e.checkVisibility())"
        return list(self.browser.evaluate(f"{every}.map(element => element.textContent)"))

    def color_in(self, pane: int, across: float = 0.5) -> Color:
        x, y = self.browser.point_in(f"figure:nth-child({pane}) canvas", across)
        y += self.browser.evaluate("scrollY")
        spot = {"x": x, "y": y, "width": 2, "height": 2, "scale": 1}
        return Picture(self.browser.screenshot(clip=spot)).at(0, 0)

    def make_suite(self) -> None:
        for name in ("same.svg", CHANGED, "gone.svg"):
            self.write(f"{SUITE}/{name}", filled("lime"))
        self.call("skdiff", "--suite", SUITE, "--update")
        (self.folder / SUITE / "gone.svg").unlink()
        self.write(f"{SUITE}/{CHANGED}", filled("blue", '<image href="&lt;u>lost.png"/>'))
        self.write(f"{SUITE}/new.svg", filled("red"))


class Report(PageTest):
    def check_that_names_stay_text(self) -> None:
        self.assertEqual(self.texts("h1"), [SUITE])
        self.assertEqual(self.texts("#list span"), [BROKEN, CHANGED, "new.svg", "gone.png"])
        self.assertEqual(self.texts("h2"), [BROKEN])
        self.press("j")
        self.assertEqual(self.texts("h2"), [CHANGED])
        self.assertIn("<u>lost.png", self.texts("#warnings li")[0])
        self.assertEqual(self.texts("#regions code"), [f"rect#{MARKUP_ID} (line 1)"])
        self.assertIn("--accept '<img src=x", self.texts("#command code")[0])
        self.assertEqual(self.browser.evaluate("document.querySelector('img, b, i, u')"), None)

    def drag(self, start: float, end: float) -> None:
        for kind, across in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            x, y = self.browser.point_in("canvas", across)
            self.browser.send(
                "Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1
            )

    def check_the_views(self) -> None:
        self.assertEqual([self.color_in(1), self.color_in(2)], [LIME, BLUE])
        self.browser.click("button[data-view=slider]")
        spots = (0.3, 0.45, 0.6)
        self.assertEqual([self.color_in(1, at) for at in spots], [LIME, LIME, BLUE])
        self.drag(0.5, 0.35)
        self.assertEqual([self.color_in(1, at) for at in spots], [LIME, BLUE, BLUE])
        self.press("4")
        self.assertEqual(self.color_in(1), RED)
        self.press("3")
        for color in (LIME, BLUE, LIME):
            self.wait_until(f"{count_of(color)} > 1000")

    def check_the_filters(self) -> None:
        self.browser.click("#filters .error")
        self.browser.click("#filters .alike")
        self.assertEqual(self.texts("#list span"), [CHANGED, "new.svg", "gone.png", "same.svg"])
        self.press("/")
        self.browser.send("Input.insertText", text="NEW")
        self.assertEqual(self.texts("#list span, h2"), ["new.svg", "new.svg"])

    def test_the_report(self) -> None:
        self.make_suite()
        self.write(f"{SUITE}/{BROKEN}", "<svg")
        self.call("skdiff", "--suite", SUITE, "--html", "report.html", "--out-dir", "out", status=2)
        url = (self.folder / "report.html").as_uri()
        self.open(url)
        self.check_that_names_stay_text()
        self.check_the_views()
        self.check_the_filters()
        self.assertEqual([r for r in self.browser.requests() if not r.startswith("data:")], [url])

        (self.folder / "out").rename(self.folder / "moved")
        self.browser.open((self.folder / "moved/index.html").as_uri())
        self.check_that_names_stay_text()
        self.assertEqual([self.color_in(1), self.color_in(2)], [LIME, BLUE])
        self.assertEqual(self.browser.complaints(), [])

    def test_one_pixel_among_a_thousand_failures_is_found_on_a_phone(self) -> None:
        page = 'width="1920" height="1080"'
        paper = '<rect width="100%" height="100%" fill="lime"/>'
        self.write("old/page.svg", svg(paper, page))
        dot = '<rect x="1500" y="900" width="1" height="1" fill="blue"/>'
        self.write("new/page.svg", svg(paper + dot, page))
        for number in range(999):
            self.write(f"old/{number}{'long' * 20}.png", png_of([[RED]]))
            self.write(f"new/{number}{'long' * 20}.png", png_of([[BLUE]]))
        self.call("skdiff", "old", "new", "--html", "report.html", status=1)
        self.browser = Browser(self)
        phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
        self.browser.send("Emulation.setDeviceMetricsOverride", **phone)
        self.browser.open((self.folder / "report.html").as_uri() + "#page.svg")
        self.settle()
        self.assertEqual(self.texts("#position"), ["1000 of 1000"])
        self.assertGreater(self.browser.evaluate(count_of(MAGENTA)), 20)
        self.browser.click("#next-region")
        self.assertEqual([self.color_in(1), self.color_in(2)], [LIME, BLUE])
        self.assertEqual(self.color_in(2, 0.7), LIME)
        self.press("k")
        self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)
        self.assertEqual(self.browser.complaints(), [])

    def test_other_sizes_are_shown_aligned(self) -> None:
        rows = [[(0, 0, 25 * y, 255)] * 9 for y in range(9)]
        self.write("a.png", png_of(rows))
        self.write("b.png", png_of([[RED] * 9] * 6 + rows))
        self.call("skdiff", "a.png", "b.png", "--html", "report.html", status=1)
        self.open((self.folder / "report.html").as_uri())
        self.assertEqual([self.color_in(1), self.color_in(2)], [rows[1][0]] * 2)


class Review(PageTest):
    def setUp(self) -> None:
        super().setUp()
        self.make_suite()
        self.golden = f"{SUITE}/{CHANGED.removesuffix('.svg')}.png"
        self.old = self.read(self.golden)
        self.child = self.start("skdiff", "--suite", SUITE, "--review", "-q", "--json", "out.json")
        self.url = self.child.stdout.readline().decode().rpartition(" ")[2].strip()
        if not self.url and b"built without" in self.child.stderr.read():
            self.skipTest("skdiff was built without --review")

    def ask(self, method: str, path: str, **headers: str) -> tuple[int, bytes]:
        address = urlsplit(self.url)
        connection = http.client.HTTPConnection(address.netloc)
        self.addCleanup(connection.close)
        connection.request(method, path if path[:1] == "/" else address.path + path, None, headers)
        reply = connection.getresponse()
        return reply.status, reply.read()

    def post(self, path: str) -> tuple[int, bytes]:
        return self.ask("POST", path, Origin=f"http://{urlsplit(self.url).netloc}")

    def wait_for_states(self, *states: str) -> None:
        listed = "[...document.querySelectorAll('#list button')].map(row => row.className).join()"
        self.wait_until(f"{listed} == '{','.join(states)}'")

    def test_accepting_and_rejecting_in_the_page(self) -> None:
        self.write(f"{SUITE}/{CHANGED}", filled("red"))  # what was shown is what is accepted
        self.open(self.url)
        self.assertEqual(self.texts("#list span"), [CHANGED, "new.svg", "gone.png"])
        self.assertEqual([self.color_in(1), self.color_in(2)], [LIME, BLUE])
        self.browser.click("#accept")
        self.wait_for_states("accepted", "missing", "obsolete")
        self.assertEqual(Picture(self.read(self.golden)).at(0, 0), BLUE)
        self.press("r")
        self.wait_for_states("accepted", "rejected", "obsolete")
        self.press("a")
        self.wait_for_states("accepted", "rejected", "accepted")
        self.browser.open(self.url)
        self.wait_for_states("accepted", "rejected", "accepted")
        self.browser.click("#finish")
        self.finish(self.child, status=1)
        outcomes = [case["outcome"] for case in json.loads(self.read("out.json"))["cases"]]
        self.assertEqual(outcomes, ["updated", "missing", "alike", "pruned"])
        pictures = [name for name in self.files() if name.endswith(".png")]
        self.assertEqual(pictures, [self.golden, f"{SUITE}/same.png"])
        self.assertEqual(self.browser.complaints(), [])

    def test_accepting_all_listed_spares_what_is_filtered_out(self) -> None:
        self.open(self.url)
        self.browser.click("#filters .obsolete")
        self.browser.evaluate("confirm = () => true")
        self.browser.click("#accept-listed")
        self.wait_for_states("accepted", "accepted")
        self.assertLessEqual({f"{SUITE}/gone.png", f"{SUITE}/new.png"}, set(self.files()))

    def test_rejecting_takes_back_an_accept(self) -> None:
        before = {name: self.read(name) for name in self.files()}
        for verb in ("accept", "accept", "reject"):
            self.assertEqual([self.post(f"{verb}/{n}")[0] for n in (0, 1, 3)], [200] * 3)
            after = {name: self.read(name) for name in self.files()}
            self.assertEqual(after == before, verb == "reject")
        self.child.send_signal(signal.SIGINT)
        self.finish(self.child, -signal.SIGINT)

    def test_accepting_all_gives_what_an_update_would(self) -> None:
        for number in (0, 1):
            self.post(f"accept/{number}")
        self.post("finish")
        self.finish(self.child)
        self.call("skdiff", "--suite", SUITE, "--goldens", "fresh", "--update")
        self.assertEqual(self.read("fresh/new.png"), self.read(f"{SUITE}/new.png"))

    def test_a_golden_that_has_changed_meanwhile_is_kept(self) -> None:
        self.write(self.golden, "from a colleague")
        status, said = self.post("accept/0")
        self.assertEqual((status, self.read(self.golden)), (409, b"from a colleague"))
        self.assertIn(b"has changed since it was compared", said)

    def test_only_the_page_can_use_it(self) -> None:
        address = urlsplit(self.url)
        own = f"http://{address.netloc}"
        self.assertEqual(address.hostname, "127.0.0.1")
        for method, path, headers, status in (
            ("GET", "/", {}, 403),
            ("GET", "", {"Host": "site.example"}, 403),
            ("POST", f"/{'0' * 32}/accept/0", {"Origin": own}, 403),
            ("POST", "accept/0", {}, 403),
            ("POST", "accept/0", {"Origin": "http://site.example"}, 403),
            ("POST", "accept/0", {"Origin": "http://site.example", "Host": "site.example"}, 403),
            ("POST", "finish", {"Origin": f"{own}0"}, 403),
            ("GET", "accept/0", {"Origin": own}, 404),
            ("POST", "accept/99", {"Origin": own}, 404),
            ("POST", "accept/2", {"Origin": own}, 409),
        ):
            self.assertEqual(self.ask(method, path, **headers)[0], status, (path, headers))
        self.assertEqual(self.read(self.golden), self.old)
