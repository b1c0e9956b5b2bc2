"""The installed tree and the Debian package, used from outside the checkout."""

from __future__ import annotations

import re
import textwrap
from pathlib import Path

from consumer import BUILD, EXAMPLES, ConsumerTest, need
from programs import SOURCE

STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")


class Installed(ConsumerTest):
    def setUp(self) -> None:
        """The tree is moved after it is installed, so nothing in it may know its prefix."""
        super().setUp()
        self.run_tool("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.prefix = (self.folder / "first").rename(self.folder / "prefix")
        self.libraries = next(self.prefix.rglob("libskrender.so")).parent
        self.headers = sorted((self.prefix / "include/skrender").iterdir())

    def flags(self, *questions: str) -> list[str]:
        folder = str(self.libraries / "pkgconfig")
        return self.run_tool("pkg-config", *questions, "skrender", PKG_CONFIG_PATH=folder).split()

    def defined(self, *arguments: str | Path) -> set[str]:
        listing = self.run_tool("nm", "--defined-only", "--extern-only", *arguments)
        return set(re.findall(r"^\w+ \w (\S+)$", listing, re.MULTILINE))

    def test_exactly_what_the_headers_declare_is_exported(self) -> None:
        text = "".join(header.read_text() for header in self.headers)
        declared = set(re.findall(r"^SKR_API[^(;]*\b(skr_\w+)\(", text, re.MULTILINE))
        self.assertIn("skr_context_create", declared)
        shared = self.libraries / "libskrender.so"
        self.assertEqual(self.defined("--dynamic", shared), declared)
        self.assertIn("soname: [libskrender.so.1]", self.run_tool("readelf", "--dynamic", shared))
        linked = self.defined(self.libraries / "libskrender.a")
        self.assertEqual({name for name in linked if not name.startswith("skr_")}, set())

    def test_each_header_stands_alone_in_c_and_cpp_with_its_init_macros(self) -> None:
        need("c++")
        units = []
        for header in self.headers:
            macros = re.findall(r"#define (SKR_(\w+)_INIT)\b", header.read_text())
            uses = "".join(f"skr_{name.lower()} {name} = {macro};\n" for macro, name in macros)
            units.append(
                self.write(f"{header.stem}.c", f"#include <skrender/{header.name}>\n{uses}")
            )
        for compiler in (["cc", "-std=c11"], ["c++", "-std=c++11", "-x", "c++"]):
            self.run_tool(*compiler, *STRICT, *self.flags("--cflags"), "-fsyntax-only", *units)

    def test_pkg_config_from_c_and_cpp_and_statically(self) -> None:
        need("c++")
        source = EXAMPLES / "document.c"
        for compiler in (["cc"], ["c++", "-x", "c++"]):
            self.run_tool(*compiler, source, "-o", "shared", *self.flags("--cflags", "--libs"))
            self.assert_draws("./shared", LD_LIBRARY_PATH=str(self.libraries))
        for shared in self.libraries.glob("libskrender.so*"):
            shared.unlink()
        self.run_tool("cc", source, "-o", "static", *self.flags("--cflags", "--libs", "--static"))
        self.assert_draws("./static")

    def test_find_package(self) -> None:
        project = self.prefix / "share/doc/skrender/examples"
        with (project / "CMakeLists.txt").open("a") as lists:
            lists.write(
                "find_package(skrender REQUIRED COMPONENTS static)\n"
                "add_executable(static document.c)\n"
                "target_link_libraries(static PRIVATE skrender::static)\n"
            )
        self.run_tool("cmake", "-S", project, "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.run_tool("cmake", "--build", "build", "--target", "example_document", "static")
        self.assert_draws("build/examples/document")
        self.assert_draws("build/examples/static")

    def test_the_code_in_the_docs_compiles(self) -> None:
        """A block is compiled here, unless it is quoted from an example that the build compiles."""
        examples = "".join(path.read_text() for path in EXAMPLES.glob("*.c"))
        pages = [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]
        blocks = [b for p in pages for b in re.findall(r"(?ms)^```c\n(.*?)^```", p.read_text())]
        self.assertGreater(len(blocks), 4)
        for block in blocks:
            if textwrap.indent(block, "  ") not in examples:
                with self.subTest(block):
                    unit = self.write("block.c", block)
                    flags = self.flags("--cflags", "--libs")
                    self.run_tool(
                        "cc", "-std=c11", *STRICT, "-shared", "-fPIC", "-Wl,-z,defs", unit, *flags
                    )

    def test_the_table_of_limits_is_the_commands(self) -> None:
        page = (self.prefix / "share/doc/skrender/SECURITY.md").read_text().replace(",", "")
        told = " ".join(self.run_tool(self.prefix / "bin/skrender", "--help").split())
        limits = re.findall(r"(--max-[\w-]+) N Maximum .*?The default is (\w+)", told)
        self.assertIn(("--max-depth", "1024"), limits)
        self.assertEqual(re.findall(r"(?m)^\| `(--max-[\w-]+)` \| (\w+) \|", page), limits)

    def test_each_program_has_its_manual_and_completion(self) -> None:
        programs = sorted((self.prefix / "bin").iterdir())
        self.assertLessEqual({"skrender", "skdiff"}, {program.name for program in programs})
        for program in programs:
            for place, question in (
                ("man/man1/{}.1", "--manual"),
                ("bash-completion/completions/{}", "--completion=bash"),
                ("zsh/vendor-completions/_{}", "--completion=zsh"),
                ("fish/vendor_completions.d/{}.fish", "--completion=fish"),
            ):
                installed = self.prefix / "share" / place.format(program.name)
                self.assertEqual(installed.read_text(), self.run_tool(program, question))


class Unit(ConsumerTest):
    def test_systemd_accepts_the_unit_under_any_prefix(self) -> None:
        need("systemd-analyze", str(BUILD / "bin/skserve"))
        self.run_tool("cmake", "--install", BUILD, "--prefix", self.folder)
        self.run_tool("systemd-analyze", "verify", "lib/systemd/system/skserve.service")


class Debian(ConsumerTest):
    def test_the_package_draws_and_depends_on_each_library_that_it_loads(self) -> None:
        need("dpkg-deb", "dpkg-shlibdeps", "file")
        self.run_tool("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".")
        (package,) = self.folder.glob("skrender_*.deb")
        self.run_tool("dpkg-deb", "--extract", package, "root")
        self.assert_draws("root/usr/bin/skrender")
        for unit in self.folder.glob("root/usr/lib/systemd/system/skserve.service"):
            self.assertIn("\nExecStart=/usr/bin/skserve\n", unit.read_text())
        named = re.split(r"[\s,]+", self.run_tool("dpkg-deb", "--field", package, "Depends"))
        sonames = set(re.findall(rb"lib[\w-]+\.so\.\d+", self.read("root/usr/bin/skrender")))
        sonames.remove(b"libOpenCL.so.1")  # may be absent
        self.assertIn(b"libharfbuzz.so.0", sonames)
        for soname in sonames:
            owners = self.run_tool("dpkg-query", "--search", f"*/{soname.decode()}")
            self.assertTrue(set(re.findall(r"(?m)^[^:]+", owners)) & set(named), owners)
