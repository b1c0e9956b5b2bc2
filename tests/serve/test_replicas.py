"""Two replicas behind a real HAProxy, with the config that is shipped."""

from __future__ import annotations

import os
import shutil
import signal
import socket
import subprocess
import threading
import unittest

from programs import SOURCE
from service import SQUARE, Client, Service, ServiceTest, wait_for

HAPROXY = shutil.which("haproxy", path=f"{os.environ['PATH']}:/usr/sbin") or ""
SERVED = 'requests_total{route="render",status="200"}'
MAX_REQUESTS = 20000  # for each client; the test ends them long before


@unittest.skipUnless(HAPROXY, "HAProxy is not installed")
class Replicas(ServiceTest):
    def balance(self, one: Service, two: Service) -> Client:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            variables = {
                "SKSERVE_FRONT": f"fd@{listener.fileno()}",
                "SKSERVE_ONE": f"127.0.0.1:{one.port}",
                "SKSERVE_TWO": f"127.0.0.1:{two.port}",
            }
            command = [HAPROXY, "-q", "-db", "-f", str(SOURCE / "packaging/haproxy.cfg")]
            proxy = subprocess.Popen(command, env=variables, pass_fds=[listener.fileno()])
            self.addCleanup(proxy.wait)
            self.addCleanup(proxy.kill)
            return Client(listener.getsockname()[1])

    def check_stop(self, how: signal.Signals, body: str, *arguments: str) -> None:
        one, two = Service(self, "--quiet", *arguments), Service(self, "--quiet")
        front = self.balance(one, two)
        right = two.render().body
        enough = threading.Event()
        self.addCleanup(enough.set)

        def send() -> list[int]:
            wrong = []
            for _ in range(MAX_REQUESTS):
                reply = front.render(body)
                if reply.body != right:
                    wrong.append(reply.status)
                if enough.is_set():
                    break
            return wrong

        clients = [self.later(send) for _ in range(6)]
        wait_for(lambda: one.metric(SERVED) > 30, "the first replica to serve")
        one.process.send_signal(how)
        self.assertEqual(one.process.wait(), 0 if how == signal.SIGTERM else -how)
        before = two.metric(SERVED)
        wait_for(lambda: two.metric(SERVED) > before + 60, "the second replica to take over")
        enough.set()
        self.assertEqual([client.result() for client in clients], [[]] * 6)

    def test_the_name_of_the_proxy_reaches_the_replicas(self) -> None:
        front = self.balance(*(Service(self, "--allow-host", "draw.test") for _ in range(2)))
        self.assertEqual(front.render(Host="draw.test", Origin="http://draw.test").status, 200)
        self.assertEqual(front.render(Host="other.test").status, 403)

    def test_stopping_one_loses_no_request(self) -> None:
        self.check_stop(signal.SIGTERM, SQUARE)

    def test_killing_one_loses_no_request(self) -> None:
        self.check_stop(signal.SIGKILL, SQUARE)

    def test_a_drain_delay_saves_requests_that_are_too_large_to_repeat(self) -> None:
        self.check_stop(signal.SIGTERM, SQUARE.ljust(400_000), "--drain-delay", "2")
