"""The font index follows every change of the system's fonts, and never changes a picture."""

from __future__ import annotations

import os
import shutil
import time
from pathlib import Path

from programs import ProgramTest, svg

FONTS = {"Sans": "DejaVuSans.ttf", "Serif": "DejaVuSerif.ttf", "Mono": "DejaVuSansMono.ttf"}
SETTLING = 0.05  # seconds; an index is not saved while its inputs are newer than a clock's tick


def alias(family: str) -> str:
    return (
        '<fontconfig><alias binding="same"><family>House</family>'
        f"<prefer><family>{family}</family></prefer></alias></fontconfig>"
    )


class FontIndex(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        listed = self.call("skrender", "--list-fonts")[0].decode().splitlines()
        paths = [line.partition(": ")[0] for line in listed]
        self.installed = {Path(path).name: path for path in paths}
        if not set(FONTS.values()) <= set(self.installed):
            self.skipTest("the DejaVu fonts are not installed")
        self.install("Sans", "fonts")
        self.install("Serif", "fonts")
        self.write("etc/conf.d/10-nothing.conf", "<fontconfig/>")
        self.configure(f"<dir>{self.folder}/fonts</dir>")
        (self.folder / "cache").mkdir()
        self.variables = {
            "FONTCONFIG_PATH": str(self.folder / "etc"),
            "HOME": str(self.folder / "home"),
            "XDG_CACHE_HOME": str(self.folder / "cache"),
            "XDG_DATA_DIRS": str(self.folder / "share"),
        }
        self.write("in.svg", svg('<text y="15" font-family="House">Ag</text>'))

    def install(self, font: str, folder: str) -> None:
        (self.folder / folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(self.installed[FONTS[font]], self.folder / folder)

    def configure(self, more: str) -> None:
        self.write(
            "etc/fonts.conf",
            f'<fontconfig>{more}<dir prefix="xdg">fonts</dir>'
            f"<cachedir>{self.folder}/fontconfig-cache</cachedir>"
            '<include ignore_missing="yes">conf.d</include>'
            '<include ignore_missing="yes">local.conf</include>'
            '<include ignore_missing="yes">~/.fonts.conf</include>'
            '<include ignore_missing="yes" prefix="xdg">fontconfig/fonts.conf</include>'
            "</fontconfig>",
        )

    def run_with(self, *arguments: str, **more: str) -> tuple[bytes, str]:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("XDG", "FONTCONFIG"))}
        child = self.start("skrender", *arguments, env=inherited | self.variables | more)
        return self.finish(child)

    def indexes(self) -> list[Path]:
        return list(self.folder.glob("cache/skrender/fonts-*.index"))

    def starts_fontconfig(self) -> bool:
        return (
            b"Loading config file" in self.run_with("in.svg", "-o", "out.png", FC_DEBUG="1024")[0]
        )

    def settle(self) -> None:
        """Draws until the index serves. The first run only fills fontconfig's own cache."""
        for _ in range(100):
            time.sleep(SETTLING)
            if not self.starts_fontconfig():
                return
        self.fail("fontconfig is always started")

    def assert_drawn_in(self, family: str) -> None:
        """Checks the next picture, and the one from the index that is then saved."""
        self.write("named.svg", svg(f'<text y="15" font-family="{family}">Ag</text>'))
        files = [f"--use-font-file={self.installed[name]}" for name in FONTS.values()]
        expected = self.run_with("named.svg", "--skip-system-fonts", *files)[0]
        self.assertEqual(self.run_with("in.svg")[0], expected)
        self.settle()
        self.assertEqual(self.run_with("in.svg")[0], expected)

    def test_files_that_appear_change_or_go_are_noticed(self) -> None:
        self.assert_drawn_in("DejaVu Sans")
        for name in (
            "etc/conf.d/20-house.conf",
            "etc/local.conf",
            "home/.fonts.conf",
            "home/.config/fontconfig/fonts.conf",
        ):
            with self.subTest(name):
                path = self.write(name, alias("DejaVu Serif"))
                self.assert_drawn_in("DejaVu Serif")
                dates = path.stat()
                path.write_text(alias("DejaVu Sans") + " ")  # of the same size and date
                os.utime(path, ns=(dates.st_atime_ns, dates.st_mtime_ns))
                self.assert_drawn_in("DejaVu Sans")
                path.write_text(alias("DejaVu Serif"))
                self.assert_drawn_in("DejaVu Serif")
                path.unlink()
                self.assert_drawn_in("DejaVu Sans")

    def test_fonts_that_are_installed_or_removed_are_noticed(self) -> None:
        self.write("etc/local.conf", alias("DejaVu Sans Mono"))
        (self.folder / "fonts/deep/deeper").mkdir(parents=True)
        for folder in ("fonts/deep/deeper", "home/.local/share/fonts"):
            with self.subTest(folder):
                self.assert_drawn_in("DejaVu Sans")
                self.install("Mono", folder)
                self.assert_drawn_in("DejaVu Sans Mono")
                (self.folder / folder / FONTS["Mono"]).unlink()

    def test_another_environment_gets_its_own_answers(self) -> None:
        self.write("other/fontconfig/fonts.conf", alias("DejaVu Serif"))
        self.assert_drawn_in("DejaVu Sans")
        self.variables["XDG_CONFIG_HOME"] = str(self.folder / "other")
        self.assert_drawn_in("DejaVu Serif")

    def test_new_names_and_fallback_fonts_are_added(self) -> None:
        self.write("etc/local.conf", alias("DejaVu Serif"))
        self.assert_drawn_in("DejaVu Serif")
        # Only the sans-serif face has the snowman.
        self.write("in.svg", svg('<text y="15" font-family="Other, House" lang="fi">A☃</text>'))
        self.assertTrue(self.starts_fontconfig())
        self.assertFalse(self.starts_fontconfig())
        picture, said = self.run_with("in.svg")
        self.assertEqual(said, "")
        self.indexes()[0].unlink()
        self.assertEqual(self.run_with("in.svg")[0], picture)

    def test_a_damaged_index_is_made_anew(self) -> None:
        self.settle()
        (index,) = self.indexes()
        whole = index.read_bytes()
        for damaged in (b"", whole[:-16], whole[: len(whole) // 2] + bytes(len(whole) // 2)):
            index.write_bytes(damaged)
            self.assert_drawn_in("DejaVu Sans")
            self.assertEqual(index.read_bytes(), whole)

    def test_a_folder_in_the_working_directory_is_never_saved(self) -> None:
        self.configure('<dir prefix="cwd">fonts</dir>')
        for _ in range(3):
            time.sleep(SETTLING)
            self.assertTrue(self.starts_fontconfig())
        self.assertEqual(self.indexes(), [])
