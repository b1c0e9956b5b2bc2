"""ETags, the cache of replies, equal requests in flight, CORS and request ids."""

import shutil
import socket

from pictures import BLUE, RED, Picture
from programs import svg
from service import ENDLESS, SQUARE, Reply, Service, ServiceTest, wait_for

TILE = "/v1/tiles/a/0/0/0.png"
BUSY = 'workers{state="busy"}'


def was_drawn(reply: Reply) -> bool:
    return "encode;dur=0.000" not in reply.headers["Server-Timing"]


class Caching(ServiceTest):
    def serve(self, *arguments: str, document: str = SQUARE) -> Service:
        self.write("maps/a.svg", document)
        return Service(self, "--tiles", "maps", *arguments)

    def test_a_cached_reply_needs_no_worker_and_no_room_in_the_queue(self) -> None:
        service = self.serve("--queue", "0", document=svg('<use href="#gone"/>'))
        first = service.get(TILE)
        with service.frozen():
            self.later(service.render)
            service.await_metric(BUSY, 1)
            self.assertEqual(service.get(f"{TILE}?size=99").status, 503)
            again = service.get(TILE)
            self.assertEqual(service.get(TILE, If_None_Match=first.headers["ETag"]).status, 304)
        self.assertEqual([r.headers["Skrender-Cache"] for r in (first, again)], ["miss", "hit"])
        self.assertEqual(again.body, first.body)
        for name in ("ETag", "Content-Type", "Cache-Control", "Skrender-Warnings"):
            self.assertEqual(again.headers[name], first.headers[name])

    def test_another_replica_answers_304_without_drawing(self) -> None:
        first = self.serve().get(TILE)
        shutil.copytree(self.folder / "maps", self.folder / "copy", copy_function=shutil.copy)
        other = Service(self, "--tiles", "copy", "--workers", "2")
        reply = other.get(TILE, If_None_Match=first.headers["ETag"])
        self.assertEqual((reply.status, reply.headers["ETag"]), (304, first.headers["ETag"]))
        self.assertEqual((was_drawn(first), was_drawn(reply)), (True, False))
        self.assertEqual(other.get(TILE).body, first.body)

    def test_every_input_changes_the_etag(self) -> None:
        document = svg('<image href="a.png"/><image href="b.png" x="9"/>')
        service = self.serve(document=document)
        paths = (TILE, f"{TILE}?size=99", "/v1/tiles/a/1/0/0.png", "/v1/tiles/a/0/0/0.jpg")
        tags = [service.get(path).headers["ETag"] for path in paths]
        self.write("one.css", "* { opacity: .5 }")
        for option in ("--background=red", "--stylesheet=one.css", "--skip-system-fonts"):
            tags.append(Service(self, "--tiles=maps", option).get(TILE).headers["ETag"])
        tags.append(Service(self, "--tiles=maps", SKSERVE_DPI="72").get(TILE).headers["ETag"])
        for color in ("red", "tan"):
            image = self.write("maps/a.png", self.command_output(SQUARE.replace("red", color)))
            tags.append(service.get(TILE).headers["ETag"])
        image.rename(image.with_name("b.png"))
        tags.append(service.get(TILE).headers["ETag"])
        self.assertEqual(len(set(tags)), 11, tags)

    def test_the_cache_keeps_what_was_used_last_within_its_budget(self) -> None:
        service = self.serve("--max-cache", "16K")
        service.get(f"{TILE}?size=16")
        for size in range(17, 90):
            service.get(f"{TILE}?size={size}")
            self.assertEqual(service.get(f"{TILE}?size=16").headers["Skrender-Cache"], "hit")
        self.assertTrue(12 << 10 < service.metric("cache_bytes") <= 16 << 10)
        self.assertEqual(service.get(f"{TILE}?size=89").headers["Skrender-Cache"], "hit")
        self.assertEqual(service.get(f"{TILE}?size=17").headers["Skrender-Cache"], "miss")

    def test_equal_requests_in_flight_are_drawn_once_though_the_first_client_leaves(self) -> None:
        service = self.serve("--max-cache", "0", "--queue", "0")
        request = f"GET {TILE} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".encode()
        clients = [service.socket() for _ in range(9)]
        with service.frozen():
            for client in clients:
                self.addCleanup(client.close)
                client.sendall(request)
                service.await_metric(BUSY, 1)
            clients.pop(0).close()
            with service.socket() as silent:  # the front checks for leavers many times meanwhile
                silent.settimeout(0.2)
                self.assertRaises(socket.timeout, silent.recv, 1)
        replies = [client.makefile("rb").read().partition(b"\r\n\r\n") for client in clients]
        for head, _, body in replies:
            self.assertIn(b"Skrender-Cache: collapsed", head)
            self.assertEqual(Picture(body).at(5, 5), RED)
        service.await_metric('cache_requests_total{result="miss"}', 1)

    def test_a_request_does_not_follow_a_conditional_one(self) -> None:
        service = self.serve("--max-cache", "0")
        tag = service.get(TILE).headers["ETag"]
        with service.frozen():
            conditional = self.later(lambda: service.get(TILE, If_None_Match=tag))
            service.await_metric(BUSY, 1)
            plain = self.later(service.get, TILE)
            service.await_metric("queued_requests", 1)
        self.assertEqual((conditional.result().status, plain.result().status), (304, 200))

    def test_a_drawing_that_all_clients_have_left_is_cancelled(self) -> None:
        service = self.serve("--timeout", "none", "--max-work", "none")
        head = b"POST /v1/render HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"

        def stops_by_itself() -> bool:
            """On a very busy machine the worker may be too late, and be replaced."""
            workers = service.workers()
            with service.socket() as client:
                client.sendall(head % len(ENDLESS) + ENDLESS.encode())
                service.await_metric(BUSY, 1)
            self.assertEqual(service.render().status, 200)
            return service.workers() == workers

        wait_for(stops_by_itself, "a worker to stop its drawing")
        left = [line for line in service.log("request") if line["status"] == 499]
        self.assertIn("the drawing was cancelled", left[-1]["detail"])

        with service.frozen(), service.socket() as client:
            client.sendall(head % len(SQUARE) + SQUARE.encode())
            service.await_metric(BUSY, 1)
            client.close()
            self.assertEqual(service.render().status, 200)
        self.assertIn("client that had left", service.log("worker_lost")[-1]["detail"])


class Assets(ServiceTest):
    def test_posted_documents_read_the_assets_and_nothing_else(self) -> None:
        red = self.command_output(SQUARE)
        self.write("assets/logos/a b.png", red)
        secret = self.write("maps/secret.png", red)
        (self.folder / "assets/link.png").symlink_to(secret)
        options = ("--assets=assets", "--tiles=maps", "--allow-dir=maps", "--no-confinement")
        service = Service(self, *options)
        for name in ("logos/a%20b.png", "../maps/secret.png", secret, "link.png"):
            picture = Picture(service.render(svg(f'<image href="{name}"/>')).body)
            self.assertEqual(picture.at(5, 5) == RED, name == "logos/a%20b.png", name)

    def test_a_served_document_looks_in_its_own_folder_first(self) -> None:
        red, blue = (self.command_output(SQUARE.replace("red", c)) for c in ("red", "blue"))
        self.write("maps/a.svg", svg('<image href="a%20b.png?v=1"/>'))
        self.write("maps/b.svg", svg('<image href="link.png"/>'))
        self.write("assets/a b.png", red)
        (self.folder / "assets/link.png").symlink_to(self.write("assets-old/secret.png", red))
        service = Service(self, "--assets=assets", "--tiles=maps", "--no-confinement")
        self.assertEqual(Picture(service.get(TILE).body).at(5, 5), RED)
        self.assertIsNone(Picture(service.get("/v1/tiles/b/0/0/0.png").body).box_of(RED))
        for name, content, color in (("assets", blue, BLUE), ("maps", red, RED)):
            self.write(f"{name}/a b.png", content)
            self.assertEqual(Picture(service.get(TILE).body).at(5, 5), color)


class Headers(ServiceTest):
    def test_named_origins_may_read_replies(self) -> None:
        origins = "https://a.test, https://*.b.test"
        for token in ((), ("--token", "t")):
            service = Service(self, "--allow-origin", origins, *token)
            for origin in ("https://a.test", "https://www.b.test"):
                asked = service.ask("OPTIONS", "/v1/render", Origin=origin)
                self.assertEqual(asked.status, 204)
                self.assertEqual(asked.headers["Access-Control-Allow-Methods"], "POST")
                self.assertIn("Authorization", asked.headers["Access-Control-Allow-Headers"])
                drawn = service.render(Origin=origin, Authorization="Bearer t")
                refused = service.render("<", Origin=origin)
                self.assertEqual((drawn.status, refused.status), (200, 401 if token else 422))
                for reply in (asked, drawn, refused):
                    self.assertEqual(reply.headers["Access-Control-Allow-Origin"], origin)
            for origin in ("http://a.test", "https://a.test.c.test", "https://ab.test", "null"):
                reply = service.render(Origin=origin, Authorization="Bearer t")
                self.assertEqual(reply.status, 200 if token else 403)
                self.assertNotIn("Access-Control-Allow-Origin", reply.headers)
                self.assertEqual(reply.headers["Vary"], "Origin")

    def test_the_request_id_is_in_the_reply_and_the_log(self) -> None:
        service = Service(self)
        given = ("proxy-1", "", '"quoted" <b>', "x" * 129)
        ids = [service.get("/gone", X_Request_Id=text).headers["X-Request-Id"] for text in given]
        self.assertEqual((ids[0], len(set(ids))), ("proxy-1", 4))
        for made in ids[1:]:
            self.assertRegex(made, "^[0-9a-f]{16}$")
        wait_for(lambda: len(service.log("request")) == 4, "the log")
        self.assertEqual([line["id"] for line in service.log("request")], ids)
