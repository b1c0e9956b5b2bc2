"""POST /v1/render, and the routes that describe the service."""

import gzip
import json
import re

from pictures import CLEAR, RED, Picture
from programs import SOURCE, svg
from service import MOVING, SANITIZED, SQUARE, Body, Service, ServiceTest, exchange, wait_for

DRAWING = svg(
    '<circle id="dot" cx="12" cy="10" r="7" fill="teal" stroke="gold"/>'
    '<text x="20" y="15">Hi</text>'
)


class Pictures(ServiceTest):
    def test_the_bytes_are_the_commands(self) -> None:
        service = Service(self)
        for query, media_type in {
            "": "png",
            "width=300": "png",
            "zoom=2.5&background=navy": "png",
            "width=90&height=700&fit=contain": "png",
            "region=5,2,20,10&height=64&antialias=none": "png",
            "export-id=dot&rotate=90&trim": "png",
            "width=3cm&dpi=300&compression=best": "png",
            "debug-view=heat&width=200": "png",
            "format=jpeg&quality=40": "jpeg",
            "format=webp&scale=3": "webp",
            "colors=4&padding=3": "png",
            "format=ico": "vnd.microsoft.icon",
            "format=ico&sizes=24,256": "vnd.microsoft.icon",
            "format=ico&height=64": "vnd.microsoft.icon",
        }.items():
            with self.subTest(query):
                reply = service.render(DRAWING, query)
                self.assertEqual(reply.headers["Content-Type"], f"image/{media_type}")
                self.assertEqual(reply.body, self.command_output(DRAWING, query))
        showcase = (SOURCE / "assets/showcase.svg").read_bytes()
        self.assertEqual(
            service.render(showcase, "width=200").body, self.command_output(showcase, "width=200")
        )

    def test_animations_are_the_commands(self) -> None:
        service = Service(self, "--max-frames=60")
        self.assertEqual(service.render(MOVING).headers["Skrender-Duration"], "0.5")
        self.assertNotIn("Skrender-Duration", service.render().headers)
        bodies = set()
        for query, media_type in {
            "time=0.25": "image/png",
            "fps=10": "image/png",
            "format=apng&time=100ms&duration=0.2&loop=2": "image/apng",
            "format=gif&colors=8": "image/gif",
            "format=gif&time=0.25": "image/gif",
            "format=webp&fps=12": "image/webp",
            "format=rgba&fps=4&width=8": "application/octet-stream",
        }.items():
            with self.subTest(query):
                reply = service.render(MOVING, query)
                self.assertEqual(reply.headers["Content-Type"], media_type)
                self.assertEqual(reply.body, self.command_output(MOVING, query))
                bodies.add(reply.body)
        self.assertEqual(len(bodies), 7)
        self.assert_problem(service.render(MOVING, "fps=999"), 413, "--max-frames")
        self.assert_problem(service.render(MOVING, "max-frames=999"), 400, "unknown option")
        self.assert_problem(service.render(MOVING, "format=pdf&fps=9"), 400, "of an animation")

    def test_a_pdf_is_the_commands_but_for_its_date(self) -> None:
        fonts = "skip-system-fonts&use-fonts-dir=/usr/share/fonts/truetype/dejavu"
        for options in ("timeout=30", fonts):
            service = Service(self, *(f"--{pair}" for pair in options.split("&")))
            reply = service.render(DRAWING, "format=pdf&width=5cm")
            self.assertEqual(reply.headers["Content-Type"], "application/pdf")
            written = self.command_output(DRAWING, f"format=pdf&width=5cm&{options}")
            self.assertEqual(
                *(re.sub(rb"/CreationDate .*", b"", pdf) for pdf in (reply.body, written))
            )
            self.assertIn(b"DejaVu", reply.body)

    def test_a_body_may_be_gzipped_chunked_large_or_of_any_type(self) -> None:
        service = Service(self)
        plain = service.render().body
        self.assertEqual((Picture(plain).at(5, 5), Picture(plain).at(30, 5)), (RED, CLEAR))
        zipped = gzip.compress(SQUARE.encode())
        for reply in (
            service.render(zipped),
            service.render(zipped, Content_Encoding="gzip"),
            service.render(iter([SQUARE[:9].encode(), SQUARE[9:].encode()])),
            service.render(SQUARE + " " * (3 << 20), Expect="100-continue"),
            service.render(Content_Type="application/x-www-form-urlencoded"),
        ):
            self.assertEqual(reply.body, plain)

    def test_options_and_variables_set_defaults_that_a_request_changes_only_for_itself(
        self,
    ) -> None:
        service = Service(self, "--width", "80", SKSERVE_BACKGROUND="red", SKSERVE_WIDTH="7")
        self.assertEqual(Picture(service.render(query="width=10").body).size, (10, 5))
        self.assertEqual(Picture(service.render(query="b=%2300f").body).at(70, 5), (0, 0, 255, 255))
        picture = Picture(service.render().body)
        self.assertEqual((picture.size, picture.at(70, 5)), ((80, 40), RED))

    def test_a_raised_limit_on_depth_gets_the_stack_that_it_needs(self) -> None:
        # ThreadSanitizer follows at most 65,536 nested calls, and a level takes four.
        levels = 10000 if SANITIZED else 20000
        deep = svg("<g>" * levels + SQUARE + "</g>" * levels)
        reply = Service(self, "--max-depth", "30000").render(deep)
        self.assertEqual(Picture(reply.body).at(5, 5), RED)
        self.assertEqual(reply.body, self.command_output(deep, "max-depth=30000"))

    def test_a_posted_document_reads_no_file(self) -> None:
        service = Service(self, "--allow-dir", ".", "--resources-dir", ".")
        secret = self.write("secret.png", service.render().body)
        for name in (secret.name, secret, secret.as_uri()):
            document = svg(f'<image href="{name}" width="40" height="20"/>')
            reply = service.render(document)
            self.assertIsNone(Picture(reply.body).box_of(RED))
            self.assertEqual(reply.headers["Skrender-Warning-Count"], "1")
        document = svg(f'<image href="{secret.name}" width="40" height="20"/>')
        self.assertEqual(Picture(self.command_output(document)).at(5, 5), RED)

    def test_a_posted_document_fetches_nothing(self) -> None:
        self.write("maps/a.svg", SQUARE)
        other = Service(self, "--tiles", "maps")
        url = f"{other.url}/v1/tiles/a/0/0/0.png"
        document = svg(f'<style>@import "{url}";</style><image href="{url}" width="9" height="9"/>')
        self.assertIsNone(Picture(Service(self).render(document).body).box_of(RED))
        other.stop()
        self.assertEqual(other.log("request"), [])


class Elements(ServiceTest):
    def test_the_element_at_a_pixel(self) -> None:
        service = Service(self)
        shapes = '<rect width="20" height="20"/>\n<g><rect/></g>'
        shapes += '<rect id="é" x="9" width="9" height="9"/>'
        for query, element in (
            ("point=15,5", {"name": "rect", "id": "é", "line": 2, "occurrence": 2}),
            ("point=15,5&width=400", {"name": "rect", "line": 1, "occurrence": 1}),
            ("point=30,5", None),
            ("point=15,5&region=0,0,9,9", None),
        ):
            reply = service.ask("POST", f"/v1/element?{query}", svg(shapes))
            self.assertEqual(reply.json(), {"element": element}, query)
        for query, cause in (
            ("", "missing"),
            ("point=1", "two"),
            ("point=1,1&rotate=90", "rotate"),
        ):
            self.assert_problem(service.ask("POST", f"/v1/element?{query}", SQUARE), 400, cause)


class Headers(ServiceTest):
    def test_warnings_are_json_whatever_they_quote(self) -> None:
        service = Service(self)
        reply = service.render(svg("\n\n<use href='#a&#13;&#10;Evil: \"é😀\\'/>"))
        (warning,) = json.loads(reply.headers["Skrender-Warnings"])
        self.assertEqual(warning["line"], 3)
        self.assertIn('"é😀\\', warning["message"])
        self.assertNotIn("Evil", reply.headers)
        self.assertNotIn("Skrender-Warnings", service.render().headers)

    def test_many_warnings_are_counted_and_cut_short(self) -> None:
        uses = "".join(f'<use href="#{"x" * 80}{i}"/>\n' for i in range(40))
        headers = Service(self).render(svg(uses)).headers
        self.assertEqual(headers["Skrender-Warning-Count"], "40")
        self.assertLess(len(headers["Skrender-Warnings"]), 2100)
        self.assertIn(len(json.loads(headers["Skrender-Warnings"])), range(5, 40))

    def test_each_stage_is_timed(self) -> None:
        header = Service(self).render(DRAWING, "width=400").headers["Server-Timing"]
        times = {name: float(ms) for name, ms in re.findall(r"(\w+);dur=([\d.]+)", header)}
        self.assertLessEqual({"queue", "place", "sort", "filter", "readback"}, set(times))
        for stage in ("parse", "rasters", "render", "encode"):
            self.assertTrue(0 < times[stage] < times["total"], header)


class Problems(ServiceTest):
    def test_a_form_is_told_apart_from_a_document(self) -> None:
        service, form = Service(self), "multipart/form-data; boundary=x"
        self.assert_problem(service.render("--x\r\n", Content_Type=form), 422, "not a form")
        self.assertEqual(service.render(Content_Type=form).status, 200)

    def test_a_bad_request_names_its_cause_and_keeps_the_connection(self) -> None:
        service = Service(self, "--max-body", "1M", "--max-elements", "5", "--max-reply", "2K")
        connection = service.connect()
        self.addCleanup(connection.close)
        connection.connect()
        first_socket = connection.sock
        cases: tuple[tuple[str, Body, int, str], ...] = (
            ("/v1/render?widht=5", SQUARE, 400, "unknown option widht; did you mean width"),
            ("/v1/render?width=wide", SQUARE, 400, 'width takes .*, not "wide"'),
            ("/v1/render?width=1%002", SQUARE, 400, "zero byte"),
            ("/v1/render?region=0,0,1,1&area=page", SQUARE, 400, "both say"),
            ("/v1/render?allow-dir=.", SQUARE, 400, "unknown option"),
            ("/v1/render?max-elements=9", SQUARE, 400, "unknown option"),
            ("/v1/render?format=ico&width=300", SQUARE, 400, "at most 256"),
            ("/v1/render?format=ico&sizes=16,", SQUARE, 400, "such as 16,32,48"),
            ("/v1/render?sizes=16", SQUARE, 400, "for the format ico"),
            ("/v1/render?format=jpeg&colors=4", SQUARE, 400, "still PNG"),
            ("/v1/render?format=tiff", SQUARE, 400, "one of png"),
            ("/v1/render", "", 400, "empty"),
            ("/v1/render", "<html/>", 422, "svg"),
            ("/v1/render?export-id=gone", SQUARE, 422, "gone"),
            ("/v1/render?strict", svg('<use href="#gone"/>'), 422, "gone"),
            ("/v1/render?width=70000", SQUARE, 413, "--max-side"),
            ("/v1/render", svg("<g/>" * 9), 413, "--max-elements"),
            ("/v1/render?width=999", DRAWING, 413, "--max-reply"),
            ("/v1/render", " " * (8 << 20), 413, "--max-body"),
            ("/v1/render", iter([b" " * 65536] * 17), 413, "--max-body"),
            ("/v1/nothing", SQUARE, 404, "no such route"),
            ("/healthz", SQUARE, 405, "GET"),
        )
        for path, body, status, cause in cases:
            with self.subTest(cause):
                self.assert_problem(exchange(connection, "POST", path, body), status, cause)
                self.assertEqual(exchange(connection, "POST", "/v1/render", SQUARE).status, 200)
        self.assertIs(connection.sock, first_socket)
        self.assertEqual(service.get("/v1/render").headers["Allow"], "POST")
        service.await_metric("buffered_bytes", 0)

    def test_a_malformed_document_has_its_position(self) -> None:
        problem = Service(self).render(svg("\n<g>\n  </a>")).json()
        self.assertEqual((problem["status"], problem["line"], problem["column"]), (422, 3, 5))

    def test_a_body_over_64_mib_is_refused_before_it_is_sent(self) -> None:
        reply = Service(self).render(None, Content_Length=str(2**26 + 1), Expect="100-continue")
        self.assert_problem(reply, 413, str(2**26))


class Description(ServiceTest):
    def test_health_metrics_and_log(self) -> None:
        service = Service(self)
        self.assertEqual([service.get(path).status for path in ("/healthz", "/readyz")], [200, 200])
        size = len(service.render().body)
        service.render("<")
        service.get("/%22%0a%ff%1b")
        for series, value in {
            'requests_total{route="render",status="200"}': 1,
            'requests_total{route="render",status="422"}': 1,
            'requests_total{route="none",status="404"}': 1,
            'request_duration_seconds_bucket{route="render",le="+Inf"}': 2,
            "received_bytes_total": len(SQUARE) + 1,
            'workers{state="idle"}': 1,
        }.items():
            service.await_metric(series, value)
        lines = wait_for(lambda: service.log("request"), "the log")[2:5]
        self.assertEqual([line["status"] for line in lines], [200, 422, 404])
        self.assertEqual((lines[0]["bytes_in"], lines[0]["bytes_out"]), (len(SQUARE), size))
        self.assertEqual(lines[2]["path"], '/"\n\ufffd\x1b')

    def test_every_choice_in_openapi_is_taken(self) -> None:
        service = Service(self)
        described = service.get("/openapi.json").json()
        self.assertNotIn("@", json.dumps(described))
        parameters = described["paths"]["/v1/render"]["post"]["parameters"]
        self.assertLessEqual({"width", "fit", "format", "region"}, {p["name"] for p in parameters})
        for parameter in parameters:
            for choice in parameter["schema"].get("enum", []):
                query = f"{parameter['name']}={choice}"
                self.assertEqual(service.render(query=query).status, 200, query)
