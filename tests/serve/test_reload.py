"""SIGHUP, and what the log says about fonts."""

import shutil
import signal

from programs import svg
from service import Service, ServiceTest, wait_for

FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
TEXT = svg('<text y="15">Hi</text>')
TILE = "/v1/tiles/a/0/0/0.png"


class Reloading(ServiceTest):
    def reload(self, service: Service, event: str = "reloaded") -> dict:
        before = len(service.log(event))
        service.process.send_signal(signal.SIGHUP)
        return wait_for(lambda: service.log(event)[before:], event)[0]

    def test_new_fonts_reach_cached_pictures_and_their_etags(self) -> None:
        self.write("maps/a.svg", TEXT)
        (self.folder / "fonts").mkdir()
        service = Service(self, "--tiles=maps", "--use-fonts-dir=fonts", "--skip-system-fonts")
        self.assertIn("NO FONTS", wait_for(lambda: service.log("warning"), "it")[0]["detail"])
        blank = service.get(TILE)
        shutil.copy(FONT, self.folder / "fonts")
        self.assertEqual(self.reload(service)["fonts"], 1)
        lettered = service.get(TILE, If_None_Match=blank.headers["ETag"])
        self.assertEqual(lettered.status, 200)
        self.assertNotEqual(lettered.body, blank.body)
        self.reload(service)
        self.assertEqual(service.get(TILE).headers["ETag"], lettered.headers["ETag"])
        self.assertEqual(sum("NO FONTS" in line["detail"] for line in service.log("warning")), 1)

    def test_a_request_in_hand_is_finished_by_its_old_worker(self) -> None:
        service = Service(self)
        with service.frozen() as (old,):
            held = self.later(service.render)
            service.await_metric('workers{state="busy"}', 1)
            self.reload(service)
            self.assertEqual(service.render().status, 200)
        self.assertEqual(held.result().status, 200)
        wait_for(lambda: old not in service.workers(), "the old worker to end")
        self.assertEqual((len(service.workers()), service.log("worker_lost")), (1, []))

    def test_no_request_fails_during_many_reloads(self) -> None:
        service = Service(self, "--workers=2")
        for _ in range(20):
            service.process.send_signal(signal.SIGHUP)
            self.assertEqual((service.render().status, service.get("/readyz").status), (200, 200))
        wait_for(lambda: service.log("reloaded") and len(service.workers()) == 2, "the last")

    def test_after_a_reload_that_fails_the_old_workers_go_on(self) -> None:
        font = shutil.copy(FONT, self.folder / "a.ttf")
        service = Service(self, "--use-font-file=a.ttf", "--skip-system-fonts")
        before = service.render(TEXT).body
        font.unlink()
        self.assertIn("a.ttf", self.reload(service, "reload_failed")["detail"])
        self.assertEqual(service.render(TEXT).body, before)
        shutil.copy(FONT, font)
        self.reload(service)
        self.assertEqual(service.render(TEXT).body, before)
