"""The public headers need nothing of GNU C, so that MSVC can use the DLL."""

import shutil
import subprocess
import unittest

from programs import SOURCE

INCLUDE = SOURCE / "pipeline/include"


@unittest.skipUnless(shutil.which("clang"), "it needs clang")
class Headers(unittest.TestCase):
    def test_clang_as_msvc_finds_no_extension(self):
        names = [path.name for path in INCLUDE.glob("skrender/*.h") if path.name != "opencl.h"]
        self.assertIn("document.h", names)
        text = "".join(f"#include <skrender/{name}>\n" for name in names)
        command = ["clang", "--target=x86_64-pc-windows-msvc", "-ffreestanding", f"-I{INCLUDE}"]
        # clang would take these even here, and MSVC does not.
        command += ["-Wall", "-Wpedantic", "-Werror", "-D__attribute__(x)=#x", "-D__typeof__(x)=#x"]
        for language in (["-xc", "-std=c11"], ["-xc++", "-std=c++14"]):
            done = subprocess.run(
                [*command, *language, "-fsyntax-only", "-"],
                input=text,
                text=True,
                capture_output=True,
            )
            self.assertEqual((done.returncode, done.stderr), (0, ""))
