"""Many mixed requests, good and bad: each reply is checked, and memory stays level.

SKR_SOAK_REQUESTS sets their number.
"""

from __future__ import annotations

import contextlib
import gzip
import os
import random
import re
from pathlib import Path

from programs import svg
from service import MOVING, SANITIZED, SQUARE, Service, ServiceTest, exchange

REQUESTS = int(os.environ.get("SKR_SOAK_REQUESTS", "400" if SANITIZED else "3000"))
CLIENTS = 4
# The method, path and body, and the status and body of the right reply.
Case = tuple[str, str, "bytes | None", int, "bytes | None"]


def drawing(seed: int) -> str:
    pick = random.Random(seed).randrange
    shapes = "".join(
        f'<path d="M{pick(99)} {pick(99)}Q{pick(99)} {pick(99)} {pick(99)} {pick(99)}z" '
        f'fill="#{pick(4096):03x}" stroke="url(#g)" opacity=".{pick(3, 9)}"/>'
        for _ in range(pick(1, 60))
    )
    return svg(
        '<linearGradient id="g"><stop/><stop offset="1" stop-color="red"/></linearGradient>'
        f'<filter id="f"><feDropShadow/></filter>{shapes}<use href="#gone"/>'
        f'<text y="50" font-size="{pick(8, 40)}" filter="url(#f)" data-card="title">'
        f"Page {seed}</text>",
        'width="100" height="100"',
    )


def resident_kib(service: Service) -> int:
    texts = (
        Path(f"/proc/{pid}/status").read_text() for pid in [service.process.pid, *service.workers()]
    )
    return sum(int(re.findall(r"VmRSS:\s*(\d+)", text)[0]) for text in texts)


class Soak(ServiceTest):
    def cases(self, service: Service) -> list[Case]:
        cases: list[Case] = []
        queries = ("", "width=150", "format=jpeg", "format=webp&zoom=.5", "rotate=90&b=white")
        for seed, query in enumerate(queries * 2):
            document = drawing(seed).encode()
            right = self.command_output(document, query.replace("b=", "background="))
            body = gzip.compress(document) if seed % 3 == 0 else document
            cases.append(("POST", f"/v1/render?{query}", body, 200, right))
            cases.append(("POST", "/v1/render", body[: 40 + 50 * seed], 422, None))
        for name in "abc":
            path = f"/v1/tiles/{name}/0/0/0.png?size=100"
            cases.append(("GET", path, None, 200, self.command_output(drawing(ord(name)))))
        for query in ("format=gif", "format=ico", "time=0.1"):
            right = self.command_output(MOVING, query)
            cases.append(("POST", f"/v1/render?{query}", MOVING.encode(), 200, right))
        cases.append(("POST", "/v1/render?format=pdf", drawing(1).encode(), 200, None))
        for number in range(40):  # more than the cache of replies holds
            path = f"/v1/cards/{'aab'[number % 3]}.png?title={'Card+' * (number % 9)}{number}"
            cases.append(("GET", path, None, 200, service.get(path).body))
        return [
            *cases,
            ("GET", "/v1/cards/a.png?title=%01", None, 400, None),
            ("GET", "/v1/cards/a.png?colour=red", None, 400, None),
            ("GET", "/v1/cards", None, 200, b'{"documents":["a","b","c"]}\n'),
            ("POST", "/v1/element?point=30,5", SQUARE.encode(), 200, b'{"element":null}\n'),
            ("POST", "/v1/render?width=-1", SQUARE.encode(), 400, None),
            ("POST", "/v1/render?width=99999", SQUARE.encode(), 413, None),
            ("POST", "/v1/render?strict", drawing(0).encode(), 422, None),
            ("POST", "/v1/render", svg("<g>" * 2000 + "</g>" * 2000).encode(), 413, None),
            ("POST", "/v1/render", bytes(70000), 413, None),
            ("GET", "/v1/tiles/gone/0/0/0.png", None, 404, None),
            ("GET", "/metrics", None, 200, None),
            ("GET", "/openapi.json", None, 200, service.get("/openapi.json").body),
        ]

    def send(self, service: Service, cases: list[Case], count: int, seed: int) -> None:
        chooser = random.Random(seed)
        with contextlib.closing(service.connect()) as connection:
            for method, path, body, status, right in chooser.choices(cases, k=count):
                reply = exchange(connection, method, path, body)
                self.assertEqual(reply.status, status, path)
                if right:
                    self.assertEqual(reply.body, right, path)
                elif status != 200:
                    self.assertEqual(reply.json()["status"], status)
                if chooser.random() < 0.1:
                    connection.close()

    def run_clients(self, service: Service, cases: list[Case], count: int) -> None:
        each = count // CLIENTS
        for client in [
            self.later(self.send, service, cases, each, count + i) for i in range(CLIENTS)
        ]:
            client.result()

    def test_no_reply_is_wrong_and_memory_stays_level(self) -> None:
        for name in "abc":
            self.write(f"maps/{name}.svg", drawing(ord(name)))
        options = "--workers=2 --tiles=maps --cards=maps --tile-documents=4 --max-body=64K"
        service = Service(self, *options.split(), "--max-cache=200K")
        cases = self.cases(service)
        self.run_clients(service, cases, min(REQUESTS // 2, 2000))
        warm = resident_kib(service)
        self.run_clients(service, cases, REQUESTS)
        after = resident_kib(service)
        print(f"{REQUESTS} requests: from {warm} KiB to {after} KiB")
        self.assertEqual(service.log("worker_lost"), [])
        for result in ("hit", "miss"):
            self.assertGreater(service.metric(f'cache_requests_total{{result="{result}"}}'), 40)
        if not SANITIZED:
            self.assertLess(after, warm * 1.05)
