"""Another project takes skrender by FetchContent, as docs/library.md shows."""

import os
import re
import shutil

from consumer import EXAMPLES, ConsumerTest, need
from programs import SOURCE

NEEDED = ("apps", "cmake", "kernels", "packaging", "pipeline", "platforms")


class Subproject(ConsumerTest):
    def test_fetch_content(self) -> None:
        need("git")
        # A new repository, so that changes which are not committed yet are tested too.
        origin = self.folder / "origin"
        for name in NEEDED:
            shutil.copytree(SOURCE / name, origin / name)
        shutil.copy(SOURCE / "CMakeLists.txt", origin)
        for words in ("init -b main", "add .", "-c user.name=test -c user.email= commit -m all"):
            self.run_tool("git", "-C", origin, *words.split(), GIT_CONFIG_GLOBAL=os.devnull)

        guide = (SOURCE / "docs/library.md").read_text()
        (lists,) = re.findall(r"```cmake\n([^`]*FetchContent[^`]*)```", guide)
        self.write("app/CMakeLists.txt", lists)
        shutil.copy(EXAMPLES / "document.c", self.folder / "app/main.c")
        quickly = ("-DCMAKE_C_FLAGS=-O0", "-DSKR_NATIVE_CONFIGS=vector")
        self.run_tool("cmake", "-S", "app", "-B", "build", f"-DURL={origin.as_uri()}", *quickly)
        self.run_tool("cmake", "--build", "build", "--parallel", "2")
        self.assert_draws("build/app")

        # It leaves the other project's settings and installation alone.
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", self.read("build/CMakeCache.txt").decode())
        self.run_tool("cmake", "--install", "build", "--prefix", self.folder / "prefix")
        self.assertEqual(self.files("prefix"), [])
