"""How the end of a body is found, and how the body may be encoded."""

import contextlib
import re
import zlib

from service import SQUARE, Service, ServiceTest

SIZE = len(SQUARE)
CHUNKED = f"{SIZE:x}\r\n{SQUARE}\r\n0\r\n\r\n"
HOST = "Host: localhost"


class Framing(ServiceTest):
    def statuses(self, service: Service, version: str, headers: list[str], body: str) -> list[int]:
        """Sends a second request behind the first, and reads until the connection is closed."""
        lines = [f"POST /v1/render HTTP/{version}", *headers, "", body]
        second = f"GET /healthz HTTP/1.1\r\n{HOST}\r\nConnection: close\r\n\r\n"
        received = b""
        with service.socket() as client, contextlib.suppress(ConnectionResetError):
            client.sendall(("\r\n".join(lines) + second).encode())
            while more := client.recv(1 << 16):
                received += more
        return [int(status) for status in re.findall(rb"HTTP/1\.1 (\d{3}) ", received)]

    def test_clear_framing_keeps_the_connection(self) -> None:
        service = Service(self)
        for headers, body in (
            ([f"Content-Length: {SIZE}"], SQUARE),
            ([f"Content-Length: {SIZE}"] * 2, SQUARE),
            (["Transfer-Encoding: Chunked"], CHUNKED),
        ):
            self.assertEqual(self.statuses(service, "1.1", [HOST, *headers], body), [200, 200])
        self.assertEqual(self.statuses(service, "1.0", [f"Content-Length: {SIZE}"], SQUARE), [200])

    def test_ambiguous_framing_is_refused_and_closes_the_connection(self) -> None:
        service = Service(self)
        length, chunked = f"Content-Length: {SIZE}", "Transfer-Encoding: chunked"
        for version, headers, body in (
            ("1.1", [HOST, length, "content-length: 5"], SQUARE),
            ("1.1", [HOST, length, chunked], CHUNKED),
            ("1.1", [HOST, chunked, length], CHUNKED),
            ("1.1", [HOST, chunked, chunked], CHUNKED),
            ("1.1", [HOST, "Transfer-Encoding: gzip, chunked"], CHUNKED),
            ("1.1", [HOST, "Transfer-Encoding: identity"], SQUARE),
            ("1.1", [HOST, length, "Transfer-Encoding : chunked"], SQUARE),
            ("1.0", [HOST, "Connection: keep-alive", chunked], CHUNKED),
            ("1.1", [HOST, "Host: a.test", length], SQUARE),
            ("1.1", [length], SQUARE),
        ):
            self.assertEqual(self.statuses(service, version, headers, body), [400], headers)

    def test_an_unknown_content_encoding_is_unsupported(self) -> None:
        service = Service(self)
        for coding in ("br", "deflate", "gzip, gzip"):
            reply = service.render(zlib.compress(SQUARE.encode()), Content_Encoding=coding)
            self.assert_problem(reply, 415, "Content-Encoding")
            self.assertEqual(reply.headers["Accept-Encoding"], "gzip")
        self.assertEqual(service.render(Content_Encoding="Identity").status, 200)

    def test_a_parameter_cannot_have_two_values(self) -> None:
        self.assert_problem(Service(self).render(query="width=9&w=8"), 400, "more than once")
