"""Keywords mean what the command's options do, and give its bytes."""

import re
import subprocess
from pathlib import Path

import pytest
from drawings import SLIDING

import skrender

FONT = next(Path("/usr/share/fonts").rglob("DejaVuSerif.ttf"))

# Each option below changes how this looks.
SAMPLE = """<svg xmlns="http://www.w3.org/2000/svg" width="1.25in" height="80">
<style>@media (prefers-color-scheme: dark) { circle { fill: navy } }</style>
<circle id="dot" cx="30.3" cy="30" r="20" fill="teal" fill-opacity=".7"/>
<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="gold"/></linearGradient>
<path d="M55 5h40v20.5z" fill="url(#g)"/><path d="M55 5l40 20.5h-40z"/>
<rect x="100" y="30" width="50%" height="9" systemLanguage="de"/>
<rect x="-9" width="12" height="5"/>
<text x="10" y="70">Fig <tspan font-family="monospace">é</tspan></text>
</svg>"""

CASES = [
    {"width": 200},
    {"height": "2cm"},
    {"width": 50.5, "height": 90},
    {"width": 50, "height": 90, "fit": "cover"},
    {"width": 50, "height": 90, "keep_aspect_ratio": True},
    {"zoom": 1.5},
    {"scale": 4, "width": 300},
    {"x_zoom": 2, "y_zoom": 0.5},
    {"dpi": 150},
    {"dpi": 72, "resolution": 300},
    {"resolution": 200, "width": "1in"},
    {"resolution": 200, "zoom": 0.7},
    {"padding": "10%"},
    {"padding": "3mm", "width": 100},
    {"page_width": 200, "page_height": "1.5in", "left": -5, "top": "9pt"},
    {"export_id": "#dot"},
    {"area": "drawing"},
    {"region": (10, 10, 30, 20)},
    {"trim": True},
    {"rotate": 270},
    {"background": "rgb(0 128 128 / 50%)"},
    {"antialias": "seamless"},
    {"shape_rendering": "crispEdges"},
    {"text_rendering": "optimizeSpeed"},
    {"font_size": 9},
    {"languages": "de"},
    {"color_scheme": "dark"},
    {"debug_view": "tiles"},
    {"format": "jpeg", "quality": 40},
    {"format": "webp"},
    {"format": "ico"},
    {"format": "ico", "sizes": (16, 64)},
    {"format": "rgba"},
    {"compression": "best"},
    {"colors": 4},
    {"font_family": "DejaVu Sans Mono"},
    {"monospace_family": "DejaVu Serif"},
    {"use_font_file": FONT, "skip_system_fonts": True},
]


def command(source, options):
    arguments = []
    for name, value in options.items():
        text = ",".join(map(str, value)) if isinstance(value, tuple) else value
        arguments.append("--" + name.replace("_", "-") + ("" if value is True else f"={text}"))
    return subprocess.run(
        ["skrender", "-", "-o", "-", *arguments], input=source.encode(), capture_output=True
    )


def bytes_of_command(source, options):
    done = command(source, options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def through_document(source, options):
    loading = {k: v for k, v in options.items() if k in skrender.DocumentOptions.__annotations__}
    drawing = {k: v for k, v in options.items() if k not in loading}
    return skrender.Document(source, **loading).render(**drawing)


@pytest.mark.parametrize("options", CASES, ids=str)
def test_stills(options):
    expected = bytes_of_command(SAMPLE, options)
    assert skrender.render(SAMPLE, **options) == expected
    assert through_document(SAMPLE, options) == expected
    assert skrender.render(SAMPLE) != expected


@pytest.mark.parametrize(
    "options",
    [
        {"time": 0.5},
        {"format": "gif"},
        {"format": "gif", "time": 0.5},
        {"format": "apng", "loop": 2},
        {"fps": 5},
        {"format": "webp", "fps": 4, "duration": 0.5, "time": 0.25},
        {"format": "rgba", "fps": 3},
    ],
    ids=str,
)
def test_animations(options):
    expected = bytes_of_command(SLIDING, options)
    assert skrender.render(SLIDING, **options) == expected
    assert through_document(SLIDING, options) == expected


def test_pdf(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1000000")
    options = {"format": "pdf", "width": "5.55cm"}
    done = command(SAMPLE, options)
    if done.returncode:  # a build without Cairo
        with pytest.raises(skrender.UnsupportedError, match="PDF"):
            skrender.render(SAMPLE, **options)
    else:
        assert skrender.render(SAMPLE, **options) == done.stdout
        assert through_document(SAMPLE, options) == done.stdout


def test_viewport_and_stylesheet(tmp_path):
    source = SAMPLE.replace('width="1.25in"', 'width="50%"')
    sheet = tmp_path / "extra.css"
    sheet.write_text("\ufeffcircle { fill: red }\r\n", encoding="utf-8")
    options = {"viewport": (300, 100), "stylesheet": sheet}
    expected = bytes_of_command(source, options)
    assert skrender.render(source, **options) == expected
    assert skrender.render(source, viewport=(300, 100), css="circle { fill: red }") == expected
    assert skrender.render(source, viewport=(300, 100)) != expected


def test_each_keyword_is_an_option_of_the_command():
    manual = subprocess.run(["skrender", "--help"], capture_output=True, text=True).stdout
    options = {name.replace("-", "_") for name in re.findall(r"--([a-z-]+)", manual)}
    assert set(skrender.RenderOptions.__annotations__) - options <= {"css", "scale"}


def test_the_version_is_the_commands():
    printed = subprocess.run(["skrender", "--version"], capture_output=True, text=True).stdout
    assert skrender.__version__ in printed.split()
