"""What a worker can do, tried from inside one by probe.c, and that every route works confined."""

from __future__ import annotations

import errno
import fcntl
import os
import shutil
import socket
from pathlib import Path

from pictures import BLUE, RED, Picture
from programs import BIN, svg
from service import SQUARE, Service, ServiceTest

PROBE = BIN.parent / "tests/libserve_probe.so"
READING = {"read elsewhere", "read through a link", "read from a thread", "list elsewhere"}
# A PoCL worker may make these calls, for its cache and the linker. Only Landlock says where.
BY_PATH = {
    *("run a program", "become a program", "write an asset", "truncate an asset", "create a file"),
    *("write the user's cache", "make a folder", "rename", "remove"),
}
PICTURE = svg(
    '<image href="red.png" width="20" height="20"/><text x="22" y="15" data-card="a">é</text>'
)


class Confinement(ServiceTest):
    def probe(self, *arguments: str) -> tuple[Service, dict[str, int]]:
        """Starts a service, and returns the errno of each attempt in its worker."""
        for name in ("secret", "assets/file", "assets/old", "assets/doomed", "cache/skrender/a"):
            self.write(name, "contents")
        self.write("assets/script", "#!/bin/sh\n").chmod(0o755)
        self.write("assets/no-format", "words").chmod(0o755)
        self.write("assets/red.png", self.command_output(SQUARE, "region=0,0,20,20"))
        self.write("maps/a.svg", PICTURE)
        (self.folder / "assets/shortcut").symlink_to("../secret")
        with self.write("inherited", "").open("wb") as file:  # a worker has its own low numbers
            inherited = os.fdopen(fcntl.fcntl(file, fcntl.F_DUPFD, 100), "wb")
        tcp = socket.create_server(("127.0.0.1", 0))
        unix = socket.create_server(str(self.folder / "socket"), family=socket.AF_UNIX)
        for opened in (inherited, tcp, unix):
            self.addCleanup(opened.close)
        service = Service(
            self,
            *("--assets", "assets", "--tiles", "maps", "--cards", "maps", *arguments),
            inherit=[inherited.fileno()],
            LD_PRELOAD=str(PROBE),
            PROBE_FOLDER=str(self.folder),
            PROBE_PORT=str(tcp.getsockname()[1]),
            PROBE_DESCRIPTOR=str(inherited.fileno()),
            XDG_CACHE_HOME=str(self.folder / "cache"),
        )
        (errors,) = service.log("probe")
        del errors["event"]
        self.assertEqual(errors.pop("read an asset"), 0)
        self.assertEqual(errors.pop("write to an inherited file"), errno.EBADF)
        return service, errors

    def check_confined(self, device: str, needs_landlock: set[str]) -> None:
        service, errors = self.probe("--device", device, "--threads=2", "--timeout=none")
        said = service.log("ready")[0]["confinement"]
        if "Landlock" not in said:
            self.assertIn("Landlock is not available", service.log("warning")[0]["detail"])
            errors = {name: errors[name] for name in errors.keys() - needs_landlock}
        self.assertGreaterEqual(len(errors), 8)
        for attempt, error in errors.items():
            self.assertIn(error, (errno.EPERM, errno.EACCES), attempt)
        threads = list(Path(f"/proc/{service.workers()[0]}/task").glob("*/status"))
        self.assertGreater(len(threads), 0)
        for thread in threads:
            self.assertIn("Seccomp:\t2", thread.read_text())

        self.assertEqual(service.get("/v1/tiles").json(), {"documents": ["a"]})
        tile = service.get("/v1/tiles/a/0/0/0.png?size=40")
        self.assertEqual(Picture(tile.body).at(5, 5), RED)
        self.assertEqual(Picture(service.get("/v1/cards/a.png?a=b").body).at(5, 5), RED)
        found = service.ask("POST", "/v1/element?point=5,5", PICTURE)
        self.assertEqual(found.json()["element"]["name"], "image")
        latin = f'<?xml version="1.0" encoding="ISO-8859-2"?>{PICTURE}'.encode("iso-8859-2")
        self.assertEqual(service.render(latin).body, service.render(PICTURE).body)
        blurred = '<filter id="f"><feGaussianBlur stdDeviation="1"/></filter><rect width="40" '
        blurred = svg(blurred + 'height="20" fill="blue" filter="url(#f)"/>')
        self.assertEqual(Picture(service.render(blurred, "width=600").body).at(300, 150), BLUE)
        described = service.get("/openapi.json").json()["paths"]["/v1/render"]["post"]
        (formats,) = (p["schema"]["enum"] for p in described["parameters"] if p["name"] == "format")
        for name in formats:
            reply = service.render(PICTURE, f"format={name}")
            self.assertEqual((reply.status, reply.headers["Skrender-Warning-Count"]), (200, "0"))

    def test_without_confinement_every_attempt_succeeds(self) -> None:
        service, errors = self.probe("--no-confinement")
        self.assertEqual(errors, dict.fromkeys(errors, 0))
        self.assertLessEqual(READING | BY_PATH, set(errors))
        self.assertEqual(service.log("ready")[0]["confinement"], "none")

    def test_a_native_worker(self) -> None:
        self.check_confined("native", READING)

    def test_a_pocl_worker_which_compiles_and_links_its_kernels(self) -> None:
        if b"Portable Computing Language" not in self.call("skrender", "--list-devices")[0]:
            self.skipTest("PoCL is not installed")
        self.check_confined("cpu", READING | BY_PATH)
        self.assertTrue([name for name in self.files("cache") if name.endswith(".so")])

    def test_a_worker_does_not_learn_the_token(self) -> None:
        service = Service(self, "--token", "s3cret-one", SKSERVE_TOKEN="s3cret-two")
        for name in ("cmdline", "environ"):
            self.assertNotIn(b"s3cret", Path(f"/proc/{service.workers()[0]}/{name}").read_bytes())
        self.assertEqual(service.render(Authorization="Bearer s3cret-one").status, 200)


class ReplacedFiles(ServiceTest):
    """Landlock's rules hold on to the old files, and yet the service follows the names."""

    def color(self, service: Service, name: str = "a") -> tuple[int, ...]:
        reply = service.get(f"/v1/tiles/{name}/0/0/0.png?size=40")
        self.assertEqual(reply.status, 200, reply.body)
        return Picture(reply.body).at(5, 5)

    def test_a_deployment_replaces_the_folder(self) -> None:
        self.write("maps/a.svg", SQUARE)
        service = Service(self, "--tiles", "maps", "--workers", "2")
        self.assertEqual(self.color(service), RED)
        shutil.rmtree(self.folder / "maps")
        self.assert_problem(service.get("/v1/tiles/a/0/0/0.png"), 404, "no document")
        self.write("maps/a.svg", SQUARE.replace("red", "blue"))
        colors = [self.later(self.color, service) for _ in range(6)]
        self.assertEqual({color.result() for color in colors}, {BLUE})

    def test_documents_and_fonts_may_be_links(self) -> None:
        red = self.write("elsewhere/red.svg", SQUARE)
        blue = self.write("elsewhere/blue.svg", SQUARE.replace("red", "blue"))
        for folder in ("maps", "fonts"):
            (self.folder / folder).mkdir()
        (self.folder / "maps/a.svg").symlink_to(red)
        fonts = Path("/usr/share/fonts/truetype/dejavu")
        for name in ("DejaVuSans.ttf", "DejaVuSerif.ttf"):
            os.symlink(shutil.copy(fonts / name, red.parent), self.folder / "fonts" / name)
        options = "use-fonts-dir=fonts&skip-system-fonts"
        service = Service(self, "--tiles=maps", *(f"--{pair}" for pair in options.split("&")))
        self.assertEqual(self.color(service), RED)
        self.assertEqual(service.log("reloading"), [])
        for family in ("DejaVu Sans", "DejaVu Serif"):
            text = svg(f'<text y="15" font-family="{family}">Hi</text>')
            self.assertEqual(service.render(text).body, self.command_output(text, options))
        (self.folder / "maps/b.svg").symlink_to(blue)
        self.assertEqual(self.color(service, "b"), BLUE)
