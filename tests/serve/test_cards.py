"""GET /v1/cards/NAME.png, and signed URLs."""

from __future__ import annotations

import hashlib
import hmac
import itertools
import os
import random
import time
from html import escape
from urllib.parse import quote, urlencode

from pictures import BLUE, CLEAR, RED, Picture
from programs import SOURCE, svg
from service import MOTION, SQUARE, Reply, Service, ServiceTest

KEY = "a-key-that-is-long-enough"
PAGE = 'width="300" height="80" font-size="16"'
LINE = '<text x="20" y="30" data-card="title">{}</text>'


class CardTest(ServiceTest):
    def serve(self, body: str = LINE.format("Title"), *arguments: str, **variables: str) -> None:
        self.write("cards/a.svg", svg(body, PAGE))
        self.service = Service(self, "--cards", "cards", *arguments, **variables)

    def card(self, **fields: str) -> Reply:
        return self.service.get(f"/v1/cards/a.png?{urlencode(fields)}")

    def assert_shows(self, reply: Reply, document: str, query: str = "") -> None:
        self.assertEqual(reply.status, 200, reply.body[:300])
        drawn, posted = Picture(reply.body), Picture(self.service.render(document, query).body)
        self.assertEqual(drawn.size, posted.size)
        pixels = itertools.product(*map(range, drawn.size))
        self.assertEqual([at for at in pixels if drawn.at(*at) != posted.at(*at)][:5], [])


class Templates(CardTest):
    def test_each_card_is_the_document_posted_whole_whatever_came_before(self) -> None:
        template = (SOURCE / "assets/cards/post.svg").read_text()
        self.write("cards/a.svg", template)
        self.service = Service(self, "--cards=cards", "--max-cache=0")
        chooser = random.Random(1)
        words = ("Grüße", "a+b&c", "<b>x</b>", "שלום", "Wwwwwwwwwwwwwwww", "of", "]]>", "&amp;")
        for turn in range(14):
            given = {
                name: " ".join(chooser.choices(words, k=chooser.choice((0, 1, 5, 15, 60))))
                for name in ("title", "author")
                if chooser.random() < 0.75
            }
            document = template
            for name, old in (("title", "Your title goes here"), ("author", "the author")):
                document = document.replace(old, escape(given.get(name, old)))
            width = "300" if turn % 5 else "240"
            self.assert_shows(self.card(**given, width=width), document, f"width={width}")

    def test_only_fields_and_the_options_of_cards_can_be_given(self) -> None:
        self.serve(LINE.format("Title") + '<text y="60" id="fixed" data-card="width">Wide</text>')
        self.assertEqual(Picture(self.card(width="9", height="40", v="2").body).size, (150, 40))
        for query, status, cause in (
            ("a.png?titel=x", 400, "did you mean title"),
            ("a.png?fixed=x", 400, "unknown option fixed"),
            ("a.png?export-id=fixed", 400, "unknown option"),
            ("a.png?title=x&title=y", 400, "title was given more than once"),
            ("a.png?title=%FF", 400, "^title: .*UTF-8"),
            ("a.png?title=%01", 400, "^title: "),
            ("a.png?title=%00", 400, "zero byte"),
            ("a.png?" + "&".join(f"p{i}" for i in range(200)), 400, "at most 128"),
            ("a.png?height=99999", 413, "--max-side"),
            ("a.tiff", 404, "a card is at"),
            ("a", 404, "a card is at"),
            ("..%2Fcards%2Fa.png", 404, "no document"),
            ("gone.png", 404, "no document"),
        ):
            with self.subTest(query[:30]):
                self.assert_problem(self.service.get(f"/v1/cards/{query}"), status, cause)
        shown = LINE.format("Title") + '<text y="60">Wide</text>'
        self.assert_shows(self.card(), svg(shown, PAGE))
        self.assertEqual(self.service.get("/v1/cards").json(), {"documents": ["a"]})
        self.assert_problem(Service(self).get("/v1/cards/a.png"), 404, "without --cards")

    def test_other_formats(self) -> None:
        self.serve(LINE.format("Title"), "--max-cache=0")
        posted = svg(LINE.format("Hi"), PAGE)
        for extension in ("jpg", "webp", "ico"):
            reply = self.service.get(f"/v1/cards/a.{extension}?title=Hi")
            self.assertEqual(reply.body, self.service.render(posted, f"format={extension}").body)
        pdfs = [self.service.get(f"/v1/cards/a.pdf?title={title}").body for title in "ABA"]
        self.assertEqual((pdfs[0] == pdfs[1], pdfs[0] == pdfs[2]), (False, True))
        self.assertIn(b"/ToUnicode", pdfs[0])

    def test_an_animated_template(self) -> None:
        body = f'<rect y="50" width="20" height="20">{MOTION}</rect>{LINE}'
        body += '<image><set attributeName="href" to="late.png" begin=".2s"/></image>'
        self.write("assets/late.png", self.command_output(SQUARE))
        self.serve(body.format("Title"), "--assets=assets")
        posted = svg(body.format("Hi"), PAGE)
        gif = self.service.get("/v1/cards/a.gif?title=Hi")
        self.assertEqual(gif.body, self.service.render(posted, "format=gif").body)
        self.assert_shows(self.card(title="Hi", time="0.1"), posted, "time=0.1")
        self.assert_shows(self.card(title="Hi"), posted)

    def test_a_file_that_only_a_later_moment_reads_counts_in_the_etag(self) -> None:
        self.serve('<image><set attributeName="href" to="late.png" begin="1s" dur="1s"/></image>')
        tag = '"none"'
        for name, color in (("red", RED), ("blue", BLUE)):
            self.write("cards/late.png", self.command_output(SQUARE.replace("red", name)))
            reply = self.service.get("/v1/cards/a.png?time=1.5", If_None_Match=tag)
            self.assertEqual((reply.status, Picture(reply.body).at(5, 5)), (200, color))
            tag = reply.headers["ETag"]

    def test_long_text_stays_on_the_page_without_a_box(self) -> None:
        self.serve()
        picture = Picture(self.card(title="very long " * 50).body)
        inked = [(x, y) for x in range(300) for y in range(80) if picture.at(x, y) != CLEAR]
        self.assertIn(max(x for x, _ in inked), range(240, 286))
        self.assertLess(max(y for _, y in inked), 36)

    def test_templates_as_drawing_programs_write_them(self) -> None:
        lines = '\n <tspan x="20" y="30" fill="red">{}</tspan>\n <tspan x="20" y="50">{}</tspan>\n'
        html = '<div xmlns="http://www.w3.org/1999/xhtml" data-card="title"><b>{}</b></div>'
        self.serve()
        for body in (
            f'<text data-card="title">{lines}</text>',
            f'<g data-card="title"><title>Heading</title><text>{lines}</text></g>',
            f'<foreignObject width="60" height="80">{html}</foreignObject>',
            LINE + LINE.replace('y="30"', 'y="60"').format("{0}"),
        ):
            template = body.replace("{}", "{0}", 1).replace("{}", "{1}")
            self.write("cards/a.svg", svg(template.format("One", "Two"), PAGE))
            for fields, texts in (
                ({"title": "A new one"}, ("A new one", "")),
                ({}, ("One", "Two")),
            ):
                self.assert_shows(self.card(**fields), svg(template.format(*texts), PAGE))

    def test_markup_in_a_placeholder_is_dropped_from_the_first_card_on(self) -> None:
        self.serve(LINE.format('A <tspan fill="red">b</tspan>'), "--max-cache=0")
        for fields, text in (({}, "A b"), ({"title": "C"}, "C"), ({}, "A b")):
            self.assert_shows(self.card(**fields), svg(LINE.format(text), PAGE))

    def test_lines_that_keep_their_spaces_give_way_to_a_wrapped_value(self) -> None:
        text = '<text xml:space="preserve" data-card="title" data-card-box="90 60">{}</text>'
        line = '<tspan x="20" y="{}">{}</tspan>'.format
        self.serve(text.format(line(20, "One ") + line(40, "Two")))
        title = "A title on three lines"
        self.assert_shows(self.card(title=title), svg(text.format(line(20, title)), PAGE))

    def test_a_faulty_template_names_its_line(self) -> None:
        self.serve()
        for body, cause in (
            ('<style data-card="title">a {}</style>', "<style>"),
            ('<image data-card="logo"/>', "<image>"),
            ('<text data-card="my title">a</text>', "no name for a field"),
            ('<text data-card="sig">a</text>', "no name for a field"),
            ('<text data-card="a"><tspan data-card="b">a</tspan></text>', "within another"),
        ):
            self.write("cards/a.svg", svg(f"\n\n{body}"))
            self.assert_problem(self.card(), 422, cause)
            self.assertEqual(self.card().json()["line"], 3)

    def test_a_card_follows_its_template_and_assets_and_is_cached(self) -> None:
        self.write("assets/logo.png", self.command_output(SQUARE))
        body = '<image href="logo.png" y="40"/>' + LINE.format("Title")
        self.serve(body, "--assets=assets")
        first = self.card(title="Hi", width="300")
        self.assertEqual(Picture(first.body).at(5, 45), RED)
        self.assertEqual(first.headers["Cache-Control"], "public, max-age=3600")
        again = self.service.get("/v1/cards/a.png?width=300&title=%48i")
        self.assertEqual((again.headers["Skrender-Cache"], again.body), ("hit", first.body))
        self.assertNotEqual(
            self.card(title="Ho", width="300").headers["ETag"], first.headers["ETag"]
        )
        self.write("assets/logo.png", self.command_output(SQUARE.replace("red", "blue")))
        self.assert_shows(
            self.card(title="Hi", width="300"), svg(body.replace("Title", "Hi"), PAGE)
        )


def signed(path: str, **parameters: str) -> str:
    """The recipe in docs/service.md."""
    parts = [path, *(part for pair in sorted(parameters.items()) for part in pair)]
    sig = hmac.new(KEY.encode(), "\0".join(parts).encode(), hashlib.sha256).hexdigest()
    return f"{quote(path)}?{urlencode({**parameters, 'sig': sig})}"


class Signatures(CardTest):
    def test_a_signature_opens_one_card_and_nothing_else(self) -> None:
        self.serve(LINE.format("Title"), "--token=t", SKSERVE_SIGNING_KEY=KEY)
        url = signed("/v1/cards/a.png", width="90", title="A & ü")
        reply = self.service.get(url)
        self.assertEqual((reply.status, reply.headers["Cache-Control"][:6]), (200, "public"))
        path, _, query = url.partition("?")
        respelled = "&".join(reversed(query.replace("+", "%20").split("&")))
        self.assertEqual(self.service.get(f"{path}?{respelled}").body, reply.body)
        for changed in (
            url.replace("A+", "B+"),
            url.replace(".png", ".jpg"),
            url.replace("width=90&", ""),
            f"{url}&height=9",
            url[:-1],
        ):
            self.assert_problem(self.service.get(changed), 403, "signature does not match")
        unsigned = url.partition("&sig")[0]
        for other in (unsigned, signed("/v1/cards"), signed("/v1/tiles/a/0/0/0.png")):
            self.assertEqual(self.service.get(other).status, 401, other)
        private = self.service.get(unsigned, Authorization="Bearer t")
        self.assertEqual(
            (private.body, private.headers["Cache-Control"][:7]), (reply.body, "private")
        )
        for name in ("cmdline", "environ"):
            with open(f"/proc/{self.service.workers()[0]}/{name}", "rb") as file:
                self.assertNotIn(KEY.encode(), file.read())

    def test_expiry_and_a_key_without_a_token(self) -> None:
        self.write("key", f"{KEY}\r\n")
        self.serve(LINE.format("Title"), "--signing-key-file=key", "--card-max-age=999999")
        self.assert_problem(self.card(), 403, "needs its signature")
        now = int(time.time())
        fresh = self.service.get(signed("/v1/cards/a.png", expires=str(now + 5000)))
        self.assertIn(int(fresh.headers["Cache-Control"].split("=")[1]), range(4000, 5001))
        for expires, status, cause in ((now - 1, 403, "expired"), (now * 1000, 400, "seconds")):
            url = signed("/v1/cards/a.png", expires=str(expires))
            self.assert_problem(self.service.get(url), status, cause)

    def test_the_option_sign(self) -> None:
        def sign(url: str, key: str = KEY, status: int = 0) -> tuple[bytes, str]:
            variables = os.environ | {"SKSERVE_SIGNING_KEY": key}
            return self.finish(self.start("skserve", "--sign", url, env=variables), status)

        self.serve(LINE.format("Title"), "--signing-key", KEY)
        for url in ("/v1/cards/a.png", "/v1/cards/%61.png?title=ü x+100%25=%26&&v"):
            printed = sign(f"https://a.test{url}")[0].decode().strip()
            self.assertEqual(self.service.get(printed.removeprefix("https://a.test")).status, 200)
        self.assertIn("URL of a card", sign("/v1/render", status=2)[1])
        self.assertIn("at least 16", sign("/v1/cards/a.png", "short", 2)[1])
        self.assertIn("SKSERVE_SIGNING_KEY is empty", sign("/v1/cards/a.png", "", 2)[1])
