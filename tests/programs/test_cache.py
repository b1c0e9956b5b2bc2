"""The cache of OpenCL programs, when it is contended, damaged, read-only or noexec."""

from __future__ import annotations

import os
import subprocess

from pictures import LIME, Picture
from programs import BIN, PATIENCE, ProgramTest, svg


class Cache(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        if b" cpu " not in self.call("skrender", "--list-devices")[0]:
            self.skipTest("there is no OpenCL driver for the CPU")
        self.write("in.svg", svg('<rect width="20" height="20" fill="lime"/>'))

    def draw(self, device: str, **variables: str) -> subprocess.Popen[bytes]:
        return self.start("skrender", "in.svg", "--device", device, env=os.environ | variables)

    def assert_drawn(self, child: subprocess.Popen[bytes]) -> None:
        self.assertEqual(Picture(self.finish(child)[0]).box_of(LIME), (0, 0, 20, 20))

    def test_two_processes_fill_it_and_damage_is_mended(self) -> None:
        # PoCL keeps its usual cache, which spares it compiling everything again.
        usual = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        places = {
            "XDG_CACHE_HOME": str(self.folder / "cache"),
            "POCL_CACHE_DIR": os.environ.get("POCL_CACHE_DIR", f"{usual}/pocl/kcache"),
        }
        self.assert_drawn(self.draw("cpu"))
        for child in [self.draw("cpu", **places) for _ in range(2)]:
            self.assert_drawn(child)
        names = self.files("cache")
        self.assertEqual({os.path.splitext(name)[1] for name in names}, {".bin", ".verdict"})
        damaged = {name: self.read(f"cache/{name}")[:-100] + b"\xff" * 50 for name in names}
        for name, content in damaged.items():
            self.write(f"cache/{name}", content)
        self.assert_drawn(self.draw("cpu", **places))
        self.assertEqual(self.files("cache"), names)
        for name, content in damaged.items():
            self.assertNotEqual(self.read(f"cache/{name}"), content)

    def test_a_home_that_cannot_be_written(self) -> None:
        home = {"HOME": "/proc/none", "XDG_CACHE_HOME": "/proc/none"}  # not even by root
        home["TMPDIR"] = str(self.folder)
        self.assert_drawn(self.draw("auto", **home))
        self.assertEqual(os.listdir(self.folder), ["in.svg"])
        variables = {k: v for k, v in os.environ.items() if k != "POCL_CACHE_DIR"} | home
        self.assertIn(
            b" cpu ", self.finish(self.start("skrender", "--list-devices", env=variables))[0]
        )

        # A folder that others may write to is not trusted.
        (self.folder / f"skrender-cache-{os.geteuid()}").chmod(0o777)
        child = self.start("skrender", "in.svg", "--device", "cpu", env=variables)
        self.assertIn("POCL_CACHE_DIR", self.finish(child, 1)[1])

    def test_a_cache_from_which_no_code_may_run(self) -> None:
        def draw(**variables: str) -> subprocess.CompletedProcess[bytes]:
            script = 'mount -t tmpfs -o noexec none cache && exec "$@"'
            command = ["unshare", "-rm", "sh", "-c", script, "sh", str(BIN / "skrender"), "in.svg"]
            return subprocess.run(
                [*command, "--device", variables.pop("device", "cpu")],
                cwd=self.folder,
                env={k: v for k, v in os.environ.items() if k != "POCL_CACHE_DIR"} | variables,
                capture_output=True,
                timeout=3 * PATIENCE,
                check=False,
            )

        cache = str(self.write("cache/hidden", "").parent)
        if draw(device="native").returncode:
            self.skipTest("no file system can be mounted here")
        moved = draw(XDG_CACHE_HOME=cache, TMPDIR=str(self.folder))
        self.assertEqual(Picture(moved.stdout).box_of(LIME), (0, 0, 20, 20))

        # With nowhere else to go, the answer is a message and not the driver's abort().
        for places in ({"XDG_CACHE_HOME": cache, "TMPDIR": cache}, {"POCL_CACHE_DIR": cache}):
            refused = draw(**places)
            self.assertEqual(refused.returncode, 1)
            self.assertIn(b"noexec", refused.stderr)
