"""Starts real servers on loopback, and talks to them with the standard library's HTTP client."""

from __future__ import annotations

import contextlib
import http.client
import json
import os
import signal
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, Union

from programs import PATIENCE, ProgramTest, svg

T = TypeVar("T")
Body = Union[str, bytes, Iterable[bytes], None]
SANITIZED = "SKR_SANITIZED" in os.environ
SQUARE = svg('<rect width="20" height="20" fill="red"/>')
MOTION = '<animate attributeName="x" from="0" to="20" dur=".5s" repeatCount="indefinite"/>'
MOVING = svg(f'<rect width="20" height="20" fill="red">{MOTION}</rect>')
# Minutes of work, in little memory.
ENDLESS = svg(
    '<filter id="f"><feTurbulence baseFrequency=".01" numOctaves="8"/></filter>'
    '<rect width="100%" height="100%" filter="url(#f)"/>' * 40,
    'width="8000" height="30000"',
)


def wait_for(condition: Callable[[], T | None], what: str) -> T:
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.005)
    return result


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:  # noqa: ANN401
        return json.loads(self.body)


def exchange(
    connection: http.client.HTTPConnection,
    method: str,
    path: str,
    body: Body = None,
    headers: dict[str, str] | None = None,
) -> Reply:
    connection.request(
        method, path, body.encode() if isinstance(body, str) else body, headers or {}
    )
    response = connection.getresponse()
    return Reply(response.status, response.headers, response.read())


class Client:
    def __init__(self, port: int) -> None:
        self.port = port

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def socket(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE)

    def ask(self, method: str, path: str, body: Body = None, **headers: str) -> Reply:
        spelled = {name.replace("_", "-"): value for name, value in headers.items()}
        with contextlib.closing(self.connect()) as connection:
            return exchange(connection, method, path, body, spelled)

    def get(self, path: str, **headers: str) -> Reply:
        return self.ask("GET", path, None, **headers)

    def render(self, body: Body = SQUARE, query: str = "", **headers: str) -> Reply:
        return self.ask("POST", f"/v1/render?{query}", body, **headers)


class Service(Client):
    """One worker, unless the arguments say otherwise. It must stop cleanly when the test ends."""

    def __init__(
        self, test: ServiceTest, *arguments: str, inherit: Iterable[int] = (), **variables: str
    ) -> None:
        self.test = test
        self.log_path = test.folder / f"{id(self)}.log"
        with self.log_path.open("wb") as log:
            self.process = test.start(
                "skserve",
                *arguments,
                stderr=log,
                pass_fds=inherit,
                env=os.environ | {"SKSERVE_PORT": "0", "SKSERVE_WORKERS": "1"} | variables,
            )
        test.addCleanup(self.stop)
        self.url: str = wait_for(self.ready, "the service")[0]["url"]
        super().__init__(int(self.url.rpartition(":")[2]))

    def ready(self) -> list[dict[str, Any]]:
        assert self.process.poll() is None, self.log_path.read_text()
        return self.log("ready")

    def stop(self) -> None:
        if self.process.returncode is None:
            self.process.terminate()
            self.test.assertEqual(self.process.wait(PATIENCE), 0, self.log_path.read_text()[-4000:])
            self.log("stopped")

    def log(self, event: str) -> list[dict[str, Any]]:
        """Every line must be JSON in ASCII, so a sanitizer's report fails here."""
        text = self.log_path.read_text("ascii")
        lines = text.split("\n")[:-1]
        assert all(line.startswith("{") for line in lines), text[-4000:]
        return [entry for entry in map(json.loads, lines) if entry["event"] == event]

    def metric(self, series: str) -> float:
        lines = self.get("/metrics").body.decode().splitlines()
        values = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return float(values.get(f"skserve_{series}", 0))

    def await_metric(self, series: str, value: float) -> None:
        wait_for(lambda: self.metric(series) == value, f"{series} to be {value}")

    def workers(self) -> list[int]:
        found = []
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                if int(stat.read_text().rpartition(")")[2].split()[1]) == self.process.pid:
                    found.append(int(stat.parent.name))
        return sorted(found)

    @contextlib.contextmanager
    def frozen(self) -> Iterator[list[int]]:
        """Holds the workers still, so that requests stay in hand for as long as a test needs."""
        workers = self.workers()
        for pid in workers:
            os.kill(pid, signal.SIGSTOP)
        try:
            yield workers
        finally:
            for pid in set(workers) & set(self.workers()):
                with contextlib.suppress(ProcessLookupError):  # the test has killed it
                    os.kill(pid, signal.SIGCONT)


class ServiceTest(ProgramTest):
    def later(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        thread = ThreadPoolExecutor(1)
        self.addCleanup(thread.shutdown, wait=False)
        return thread.submit(function, *arguments)

    def assert_problem(self, reply: Reply, status: int, cause: str) -> None:
        self.assertEqual(reply.status, status, reply.body[:300])
        self.assertEqual(reply.headers["Content-Type"], "application/problem+json")
        self.assertEqual(reply.json()["status"], status)
        self.assertRegex(reply.json()["detail"], cause)

    def command_output(self, document: str | bytes, query: str = "") -> bytes:
        """What skrender writes for the same document and options."""
        self.write("command.svg", document)
        options = [f"--{pair}" for pair in query.split("&") if pair]
        return self.call("skrender", "command.svg", "-o", "-", "--device", "native", *options)[0]
