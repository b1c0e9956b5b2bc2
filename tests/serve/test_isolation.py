"""Workers that die, hang or grow; too many requests; slow clients; stopping."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import unittest
from concurrent.futures import as_completed
from pathlib import Path

from programs import PATIENCE, svg
from service import ENDLESS, SANITIZED, SQUARE, Service, ServiceTest, exchange, wait_for

BUSY, IDLE = 'workers{state="busy"}', 'workers{state="idle"}'
HEAD = b"POST /v1/render HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"


class Workers(ServiceTest):
    def test_a_killed_worker_fails_only_its_own_request(self) -> None:
        service = Service(self, "--workers", "2")
        with service.frozen() as workers:
            replies = [self.later(service.render) for _ in range(6)]
            service.await_metric("queued_requests", 4)
            os.kill(workers[0], signal.SIGKILL)
        failed = [reply.result() for reply in replies if reply.result().status != 200]
        self.assertEqual(len(failed), 1)
        self.assert_problem(failed[0], 500, "the worker died")
        service.await_metric(IDLE, 2)
        self.assertEqual(set(service.workers()) & set(workers), {workers[1]})
        self.assertEqual(service.metric('workers_lost_total{cause="crash"}'), 1)
        self.assertIn("signal 9", service.log("worker_ended")[0]["detail"])

    def test_an_idle_worker_is_replaced_and_no_request_fails(self) -> None:
        service = Service(self)
        os.kill(service.workers()[0], signal.SIGTERM)
        wait_for(lambda: service.log("worker_lost"), "the loss")
        self.assertEqual(service.render().status, 200)

    def test_a_long_drawing_runs_out_of_time(self) -> None:
        service = Service(self, "--timeout", "200ms")
        self.assert_problem(service.render(ENDLESS), 504, "--timeout")
        service.await_metric(IDLE, 1)

    def test_a_worker_that_hangs_is_replaced(self) -> None:
        service = Service(self, "--timeout", "200ms")
        with service.frozen() as workers:
            self.assert_problem(service.render(), 504, "the worker was over the limit of 0.2 s")
        service.await_metric(IDLE, 1)
        self.assertNotIn(workers[0], service.workers())

    @unittest.skipIf(SANITIZED, "a sanitizer's own memory would count")
    def test_memory_is_limited_by_the_library_and_then_by_the_front(self) -> None:
        greedy = "width=16000&height=16000&rotate=90"
        service = Service(self, "--worker-memory", "64M")
        self.assert_problem(service.render(query=greedy), 413, "--max-memory")
        self.assertEqual(service.log("worker_lost"), [])
        service = Service(self, "--worker-memory", "64M", "--max-memory", "8G")
        self.assert_problem(service.render(query=greedy), 413, "--worker-memory")
        self.assertEqual(service.render().status, 200)

    def test_workers_that_cannot_start_make_it_unready_until_they_can(self) -> None:
        sheet = self.write("sheet.css", "")
        service = Service(self, "--stylesheet", "sheet.css")
        sheet.unlink()
        os.kill(service.workers()[0], signal.SIGKILL)
        self.assertIn(
            "sheet.css", wait_for(lambda: service.log("worker_failed"), "it")[0]["detail"]
        )
        self.assert_problem(service.get("/readyz"), 503, "no worker")
        self.assertEqual(service.get("/healthz").status, 200)
        sheet.touch()
        self.assertEqual(service.render().status, 200)

    def test_workers_do_not_outlive_the_front(self) -> None:
        service = Service(self)
        self.later(service.render, ENDLESS)
        service.await_metric(BUSY, 1)
        (worker,) = service.workers()
        service.process.kill()
        service.process.wait()

        def has_ended() -> bool:
            with contextlib.suppress(OSError):
                return ") Z " in Path(f"/proc/{worker}/stat").read_text()
            return True

        wait_for(has_ended, "the worker to end")


class Overload(ServiceTest):
    def test_ten_times_too_many_get_503_at_once_and_it_recovers(self) -> None:
        service = Service(self, "--queue", "3")
        with service.frozen():
            replies = as_completed([self.later(service.render) for _ in range(40)], PATIENCE)
            for _ in range(36):
                refusal = next(replies).result()
                self.assert_problem(refusal, 503, "the queue is full")
                self.assertEqual(refusal.headers["Retry-After"], "1")
            self.assertEqual(service.get("/readyz").status, 200)
        self.assertEqual([reply.result().status for reply in replies], [200] * 4)
        self.assertEqual(service.render().status, 200)

    def test_the_bodies_in_hand_are_bounded(self) -> None:
        service = Service(self, "--max-body", "1M", "--max-buffered", "1500K")
        large = SQUARE.ljust(1 << 20)
        with service.frozen():
            first = self.later(service.render, large)
            service.await_metric(BUSY, 1)
            self.assert_problem(service.render(large), 503, "too many bytes")
            self.assert_problem(service.render(iter([large.encode()])), 503, "too many bytes")
        self.assertEqual((first.result().status, service.render(large).status), (200, 200))

    def test_a_queued_request_is_dropped_when_its_client_has_left(self) -> None:
        service = Service(self)
        with service.frozen():
            self.later(service.render)
            service.await_metric(BUSY, 1)
            with service.socket() as client:
                client.sendall(HEAD % len(ENDLESS) + ENDLESS.encode())
                service.await_metric("queued_requests", 1)
                self.assertEqual(select.select([client], [], [], 0.1)[0], [])
            service.await_metric('requests_total{route="render",status="499"}', 1)


class SlowClients(ServiceTest):
    def test_silence_and_dripping_are_both_cut_off(self) -> None:
        service = Service(self, "--client-timeout", "400ms")
        for opening, drip in ((b"", b""), (b"GET / HTTP/1.1\r\nA: ", b"a"), (HEAD % 9999, b" ")):
            with service.socket() as client, contextlib.suppress(ConnectionError):
                client.sendall(opening)
                for _ in range(1000):
                    if select.select([client], [], [], 0.02)[0]:
                        break
                    client.sendall(drip)
                else:
                    self.fail("the connection stayed open")
                self.assertEqual(client.recv(1), b"")
        wait_for(lambda: [line for line in service.log("request") if line["status"] == 408], "408")

    def test_a_reply_that_is_not_taken_is_dropped(self) -> None:
        service = Service(self, "--client-timeout", "400ms")
        noise = svg(
            '<filter id="f"><feTurbulence baseFrequency=".7"/></filter>'
            '<rect width="100%" height="100%" filter="url(#f)"/>',
            'width="1700" height="1700"',
        )
        with service.socket() as client:
            client.sendall(HEAD % len(noise) + noise.encode())
            (line,) = wait_for(lambda: service.log("request"), "the end of the request")
        self.assertEqual((line["status"], line["detail"]), (200, "the client left or was too slow"))
        self.assertEqual(service.metric("buffered_bytes"), 0)

    def test_waiting_for_a_worker_is_not_the_clients_time(self) -> None:
        service = Service(self, "--client-timeout", "400ms")
        with service.frozen():
            reply = self.later(service.render, svg(""))
            service.await_metric(BUSY, 1)
            for _ in range(3):  # each outlasts the limit
                with service.socket() as silent:
                    self.assertEqual(silent.recv(1), b"")
        self.assertEqual(reply.result().status, 200)


class Stopping(ServiceTest):
    def test_sigterm_finishes_the_requests_in_hand(self) -> None:
        service = Service(self)
        with service.frozen(), service.socket() as idle, service.socket() as uploading:
            uploading.sendall(HEAD % len(SQUARE) + SQUARE[:5].encode())
            replies = [self.later(service.render) for _ in range(3)]
            service.await_metric("queued_requests", 2)
            service.process.terminate()
            self.assertEqual(idle.recv(1), b"")
            self.assertRaises(ConnectionRefusedError, service.socket)
            uploading.sendall(SQUARE[5:].encode())
            os.kill(service.workers()[0], signal.SIGCONT)
            self.assertIn(b" 200 ", uploading.recv(20))
        for reply in replies:
            self.assertEqual(reply.result().status, 200)
            self.assertEqual(reply.result().headers["Connection"], "close")
        self.assertEqual(service.process.wait(PATIENCE), 0)

    def test_during_the_drain_delay_it_serves_until_a_second_signal(self) -> None:
        service = Service(self, "--drain-delay", "10m")
        service.process.terminate()
        wait_for(lambda: service.log("stopping"), "the signal")
        self.assert_problem(service.get("/readyz"), 503, "stopping")
        with contextlib.closing(service.connect()) as connection:
            self.assertEqual(exchange(connection, "POST", "/v1/render", SQUARE).status, 200)
        cut_short = self.later(service.render, ENDLESS)
        wait_for(lambda: service.metric(BUSY), "the drawing")
        service.process.send_signal(signal.SIGINT)
        self.assertEqual(service.process.wait(PATIENCE), 1)
        self.assert_problem(cut_short.result(), 503, "stopped")
