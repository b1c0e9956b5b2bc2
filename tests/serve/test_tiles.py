"""GET /v1/tiles/NAME/Z/X/Y.png."""

import gzip
import itertools

from pictures import BLUE, CLEAR, RED, Picture
from programs import svg
from service import SQUARE, Reply, Service, ServiceTest

SCENE = svg(
    '<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="blue"/>'
    '</linearGradient><filter id="f"><feGaussianBlur stdDeviation="3"/></filter>'
    '<rect width="100" height="100" fill="white"/><circle cx="47" cy="52" r="41" fill="url(#g)"/>'
    '<path d="M3 9Q90 5 71 97" fill="none" stroke="green" stroke-dasharray="7 3"/>'
    '<rect x="15" y="40" width="45" height="17" fill="gold" filter="url(#f)"/>',
    'viewBox="0 0 100 100"',
)


def was_parsed(reply: Reply) -> bool:
    return "parse;dur=0.000" not in reply.headers["Server-Timing"]


class Tiles(ServiceTest):
    def serve(self, *arguments: str, **documents: str) -> Service:
        for name, document in documents.items():
            self.write(f"maps/{name}.svg", document)
        return Service(self, "--tiles", "maps", *arguments)

    def test_tiles_join_into_the_whole_picture(self) -> None:
        service = self.serve(scene=SCENE)
        whole = Picture(self.command_output(SCENE, "width=200"))
        for x, y in itertools.product(range(4), repeat=2):
            tile = Picture(service.get(f"/v1/tiles/scene/2/{x}/{y}.png?size=50").body)
            worst = max(
                abs(a - b)
                for i, j in itertools.product(range(50), repeat=2)
                for a, b in zip(tile.at(i, j), whole.at(50 * x + i, 50 * y + j))
            )
            self.assertLessEqual(worst, 1, (x, y))

    def test_nothing_shows_off_the_page(self) -> None:
        service = self.serve(wide=svg('<rect width="99" height="99" fill="red"/>'))
        top = Picture(service.get("/v1/tiles/wide/0/0/0.png").body)
        self.assertEqual((top.size, top.box_of(RED)), ((256, 256), (0, 0, 256, 128)))
        below = Picture(service.get("/v1/tiles/wide/1/1/1.png?size=16&background=blue").body)
        self.assertEqual(below.box_of(BLUE), (0, 0, 16, 16))
        self.assertIsNone(below.box_of(RED))

    def test_an_edge_stays_in_place_at_the_deepest_zoom(self) -> None:
        service = self.serve(square=SQUARE)
        last_inside = 2**23 - 1
        for x, color in ((last_inside, RED), (last_inside + 1, CLEAR)):
            tile = Picture(service.get(f"/v1/tiles/square/24/{x}/77.png?size=16").body)
            self.assertEqual({tile.at(i, 8) for i in range(16)}, {color})

    def test_the_etag_follows_the_file(self) -> None:
        service = self.serve(a=SQUARE)
        path = "/v1/tiles/a/0/0/0.png"
        first = service.get(path)
        tag = first.headers["ETag"]
        self.assertEqual(first.headers["Cache-Control"], "public, max-age=60")
        again = service.get(path, If_None_Match=f'"other", W/{tag}')
        self.assertEqual((again.status, again.body, again.headers["ETag"]), (304, b"", tag))
        head = service.ask("HEAD", path)
        self.assertEqual((head.body, head.headers["Content-Length"]), (b"", str(len(first.body))))
        self.assertEqual(service.get(f"{path}?size=512", If_None_Match=tag).status, 200)
        self.write("maps/a.svg", SQUARE.replace("red", "blue"))
        self.assertEqual(Picture(service.get(path, If_None_Match=tag).body).at(1, 1), BLUE)
        (self.folder / "maps/a.svg").unlink()
        self.assert_problem(service.get(path), 404, 'no document named "a"')

    def test_tiles_follow_every_file_that_the_document_loads(self) -> None:
        def shown(name: str) -> tuple[int, ...]:
            return Picture(service.get(f"/v1/tiles/{name}/0/0/0.png?size=40").body).at(5, 5)

        red, blue = (self.command_output(SQUARE.replace("red", c)) for c in ("red", "blue"))
        part = svg('<rect id="r" width="20" height="20" fill="{}"/>').format
        service = self.serve(
            "--max-cache=0",
            image=svg('<image href="parts/a.png"/>'),
            sheet=svg('<style>@import "a.css";</style><rect width="20" height="20"/>'),
            use=svg('<use href="parts/b.svg#r"/>'),
        )
        for name, file, first, second in (
            ("image", "parts/a.png", red, blue),
            ("sheet", "a.css", b"rect { fill: #f00 }", b"rect { fill: #00f }"),
            ("use", "parts/b.svg", part("red").encode(), part("blue").encode()),
        ):
            missing = shown(name)
            self.write(f"maps/{file}", first)
            self.assertEqual(shown(name), RED, name)
            self.assertFalse(was_parsed(service.get(f"/v1/tiles/{name}/0/0/0.png")))
            self.write(f"maps/{file}", second)
            self.assertEqual(shown(name), BLUE, name)
            (self.folder / "maps" / file).unlink()
            self.assertEqual(shown(name), missing, name)

        link = self.folder / "maps/parts/a.png"
        targets = {RED: self.write("maps/red.png", red), BLUE: self.write("maps/blue.png", blue)}
        for color, target in targets.items():
            link.unlink(missing_ok=True)
            link.symlink_to(target)
            self.assertEqual(shown("image"), color)

    def test_tiles_follow_the_style_sheet_of_the_service(self) -> None:
        sheet = self.write("sheet.css", "rect { fill: red }")
        service = self.serve("--stylesheet", "sheet.css", a=svg('<rect width="20" height="20"/>'))
        path = "/v1/tiles/a/0/0/0.png"
        self.assertEqual(Picture(service.get(path).body).at(5, 5), RED)
        sheet.unlink()
        self.assert_problem(service.get(path), 500, "style sheet cannot be read")
        self.write("sheet.css", "rect { fill: blue }")
        self.assertEqual(Picture(service.get(path).body).at(5, 5), BLUE)

    def test_the_documents_used_last_are_kept_with_their_warnings(self) -> None:
        document = svg('<use href="#gone"/>')
        options = ("--tile-documents=2", "--max-cache=0")
        service = self.serve(*options, a=document, b=document, c=document)
        replies = [service.get(f"/v1/tiles/{name}/0/0/0.png") for name in "abacab"]
        self.assertEqual(list(map(was_parsed, replies)), [True, True, False, True, False, True])
        self.assertEqual({reply.headers["Skrender-Warning-Count"] for reply in replies}, {"1"})

    def test_kept_documents_make_way_when_memory_is_short(self) -> None:
        large = svg("".join(f'<path d="M{i} 0h1v1z"/>' for i in range(9000)))
        names = [f"d{i}" for i in range(16)]
        service = self.serve("--max-memory=24M", "--max-cache=0", **dict.fromkeys(names, large))
        replies = [service.get(f"/v1/tiles/{name}/0/0/0.png") for name in [*names, names[0]]]
        self.assertEqual({reply.status for reply in replies}, {200})
        self.assertTrue(was_parsed(replies[-1]))

    def test_names_and_formats(self) -> None:
        self.write('maps/Zoë\'s "map".svgz', gzip.compress(SQUARE.encode()))
        self.write("maps/notes.txt", "")
        self.write("maps/folder.svg/inner.svg", SQUARE)
        service = self.serve(**{".hidden": SQUARE, "a": SQUARE})
        self.assertEqual(service.get("/v1/tiles").json(), {"documents": ['Zoë\'s "map"', "a"]})
        for ending, media_type in (("png", "png"), ("jpg", "jpeg"), ("webp", "webp")):
            reply = service.get(f"/v1/tiles/Zo%C3%AB's%20%22map%22/0/0/0.{ending}")
            self.assertEqual(reply.headers["Content-Type"], f"image/{media_type}")
            self.assertIn({"png": b"PNG", "jpg": b"JFIF", "webp": b"WEBP"}[ending], reply.body[:12])

    def test_what_is_refused(self) -> None:
        self.write("outside.svg", SQUARE)
        service = self.serve(**{".hidden": SQUARE, "a": SQUARE, "broken": "<svg"})
        for rest, status, cause in (
            ("../outside/0/0/0.png", 404, "a tile is at"),
            ("..%2Foutside/0/0/0.png", 404, "a tile is at"),
            (".hidden/0/0/0.png", 404, "no document"),
            ("/0/0/0.png", 404, "no document"),
            ("x" * 5000 + "/0/0/0.png", 404, "no document"),
            ("a/1/2/0.png", 404, "from 0 to 1"),
            ("a/25/0/0.png", 404, "deepest zoom"),
            ("a/0/0/-1.png", 404, "a tile is at"),
            ("a/0/0/4294967296.png", 404, "a tile is at"),
            ("a/0/0/0.gif", 404, "a tile is at"),
            ("a/0/0/0.png?width=9", 400, "unknown option width"),
            ("a/0/0/0.png?size=4096", 400, "16 to 2048"),
            ("broken/0/0/0.png", 422, "."),
        ):
            with self.subTest(rest[:40]):
                self.assert_problem(service.get(f"/v1/tiles/{rest}"), status, cause)
        self.assert_problem(Service(self).get("/v1/tiles/a/0/0/0.png"), 404, "without --tiles")
