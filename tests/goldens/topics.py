"""The folders of cases, and the fonts and options that each is drawn with."""

from __future__ import annotations

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

GOLDENS = Path(__file__).resolve().parent
FONTS = Path("/usr/share/fonts")


@dataclass(frozen=True)
class FontPackage:
    """A Debian package, at the upstream version that the goldens show."""

    name: str
    version: str
    files: tuple[str, ...] = ()  # under FONTS; the only ones that a case can find by family

    def is_installed(self) -> bool:
        if not shutil.which("dpkg-query"):
            return False
        query = ["dpkg-query", "-W", "-f", "${db:Status-Status} ${Version}", self.name]
        answer = subprocess.run(query, capture_output=True, text=True).stdout
        return answer.startswith(f"installed {self.version}-")


DEJAVU = FontPackage(
    "fonts-dejavu-core",
    "2.37",
    tuple(
        f"truetype/dejavu/DejaVu{family}{weight}.ttf"
        for family in ("Sans", "Serif", "SansMono")
        for weight in ("", "-Bold")
    ),
)
DEJAVU_WEB = FontPackage("fonts-dejavu-web", "2.37")  # read only through @font-face
INTER = FontPackage("fonts-inter-variable", "4.0~beta7+ds", ("truetype/inter-vf/Inter.var.ttf",))
JAPANESE = FontPackage("fonts-ipafont-gothic", "00303", ("opentype/ipafont-gothic/ipag.ttf",))
DEVANAGARI = FontPackage(
    "fonts-lohit-deva", "2.95.4", ("truetype/lohit-devanagari/Lohit-Devanagari.ttf",)
)
EMOJI = FontPackage("fonts-noto-color-emoji", "2.042", ("truetype/noto/NotoColorEmoji.ttf",))


@dataclass(frozen=True)
class Topic:
    fonts: tuple[FontPackage, ...] = ()
    options: tuple[str, ...] = ()
    may_warn: bool = False  # elsewhere a warning fails the case, which also catches typing errors
    through_fontconfig: bool = False  # the fonts are the system's, not added by an option

    def font_files(self) -> list[Path]:
        return [FONTS / file for package in self.fonts for file in package.files]

    def font_options(self) -> list[str]:
        added = [f"--use-font-file={file}" for file in self.font_files()]
        return [] if self.through_fontconfig else ["--skip-system-fonts", *added]


# A folder that is not listed here has no fonts and no options.
TOPICS = {
    "boxes": Topic((DEJAVU,)),
    "differences": Topic((DEJAVU,)),
    "faults": Topic((DEJAVU,), may_warn=True),
    "files": Topic((DEJAVU,)),
    "fonts": Topic((DEJAVU, DEJAVU_WEB, INTER, EMOJI), (f"--allow-dir={FONTS}",)),
    "labels": Topic((DEJAVU,)),
    "options": Topic(
        (DEJAVU,),
        (
            "--color-scheme=dark",
            "--languages=de",
            "--viewport=240x120",
            f"--stylesheet={GOLDENS / 'options/user.css'}",
            "--font-size=24",
            "--font-family=DejaVu Serif",
            "--serif-family=DejaVu Sans Mono",
            "--sans-serif-family=DejaVu Serif",
            "--monospace-family=DejaVu Sans",
            "--cursive-family=DejaVu Sans Mono",
            "--fantasy-family=DejaVu Sans",
        ),
    ),
    "scripts": Topic((DEJAVU, JAPANESE, DEVANAGARI)),
    "system-fonts": Topic((DEJAVU, JAPANESE, DEVANAGARI, EMOJI), through_fontconfig=True),
    "text": Topic((DEJAVU,)),
}


def all_topics() -> dict[str, Topic]:
    names = sorted({case.parent.name for case in GOLDENS.glob("*/*.svg")})
    return {name: TOPICS.get(name, Topic()) for name in names}


def write_fontconfig(files: list[Path], folder: Path) -> Path:
    """Returns a FONTCONFIG_FILE, in `folder`, for a system that has only these fonts, unhinted."""
    links = folder / "fonts"
    links.mkdir()
    for file in files:
        (links / file.name).symlink_to(file)
    config = folder / "fonts.conf"
    config.write_text(
        f"<fontconfig><dir>{escape(str(links))}</dir>"
        f"<cachedir>{escape(str(folder / 'cache'))}</cachedir>"
        '<match target="font"><edit name="hinting"><bool>false</bool></edit></match></fontconfig>'
    )
    return config
