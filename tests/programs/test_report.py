"""skdiff's HTML report, in Chromium."""

from __future__ import annotations

from browser import Browser
from pictures import BLUE, LIME, RED, Color, Picture
from programs import ProgramTest, svg

CHANGED = "<img src=x onerror=alert(1)>\"'&amp;.svg"
BROKEN = "<script>alert(2)<!--.svg"
SUITE = "<b>suite"


def filled(color: str) -> str:
    return svg(f'<rect width="40" height="20" fill="{color}"/>')


class Report(ProgramTest):
    def color_in(self, selector: str, across: float) -> Color:
        x, y = self.browser.point_in(selector, across)
        spot = {"x": x, "y": y, "width": 2, "height": 2, "scale": 1}
        return Picture(self.browser.screenshot(clip=spot)).at(0, 0)

    def texts(self, selector: str) -> list[str]:
        every = f"[...document.querySelectorAll('{selector}')]"
        return list(self.browser.evaluate(f"{every}.map(element => element.textContent)"))

    def check_that_names_stay_text(self) -> None:
        self.assertEqual(self.texts("h1"), [SUITE])
        self.assertEqual(self.texts("h2"), [BROKEN, CHANGED, "new.svg", "same.svg"])
        self.assertEqual(self.texts("#tally"), ["1 alike, 1 different, 1 missing, 1 error"])
        self.assertEqual(self.texts("figcaption"), ["expected", "actual", "difference", "actual"])
        self.assertEqual(self.browser.evaluate("document.images.length"), 4)

    def check_the_views(self) -> None:
        self.assertEqual(self.color_in(".expected img", 0.5), LIME)
        self.assertEqual(self.color_in(".actual img", 0.5), BLUE)
        self.browser.click("button[data-view=slider]")
        spots = (0.1, 0.4, 0.6)
        self.assertEqual([self.color_in(".actual img", at) for at in spots], [LIME, LIME, BLUE])
        self.browser.click("input", 0.25)
        self.assertEqual([self.color_in(".actual img", at) for at in spots], [LIME, BLUE, BLUE])
        self.browser.click("button[data-view=difference]")
        self.assertEqual(self.color_in(".difference img", 0.5), RED)

    def test_the_report(self) -> None:
        self.write(f"{SUITE}/same.svg", filled("lime"))
        self.write(f"{SUITE}/{CHANGED}", filled("lime"))
        self.call("skdiff", "--suite", SUITE, "--update")
        self.write(f"{SUITE}/{CHANGED}", filled("blue"))
        self.write(f"{SUITE}/{BROKEN}", "<svg")
        self.write(f"{SUITE}/new.svg", filled("red"))
        self.call("skdiff", "--suite", SUITE, "--html", "report.html", status=2)

        self.browser = Browser(self)
        url = (self.folder / "report.html").as_uri()
        self.browser.open(url)
        self.check_that_names_stay_text()
        self.check_the_views()
        self.assertEqual([r for r in self.browser.requests() if not r.startswith("data:")], [url])
        self.assertEqual(self.browser.complaints(), [])
