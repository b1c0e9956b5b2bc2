"""Sources, outputs, errors and warnings."""

import gzip
import io
import math
import os
import pickle
import shutil
import warnings
from pathlib import Path

import pytest
from drawings import BLUE, CLEAR, ENDLESS, RED, SLIDING, TWO_SQUARES, svg
from PIL import Image

import skrender
from skrender import Pixels, render

FONTS = Path("/usr/share/fonts")


def test_the_picture():
    image = Image.open(io.BytesIO(render(TWO_SQUARES, width=80))).convert("RGBA")
    assert image.size == (80, 40)
    assert [image.getpixel((x, 5)) for x in (5, 30, 50)] == [RED, CLEAR, BLUE]


def test_all_kinds_of_source(tmp_path):
    data = TWO_SQUARES.encode()
    file = tmp_path / os.fsdecode(b"d\xc3\xa9j\xe0 vu.svg")
    file.write_bytes(data)
    sources = [data, bytearray(data), memoryview(data), gzip.compress(data), file]
    sources += [io.BytesIO(data), io.StringIO(TWO_SQUARES), TWO_SQUARES.encode("utf-16")]
    assert {render(source) for source in sources} == {render(TWO_SQUARES)}


@pytest.mark.parametrize("prologue", ["", "\ufeff", "\r\n"])
@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16", "Shift_JIS"])
def test_a_str_is_decoded_already(prologue, encoding):
    declaration = f'{prologue}<?xml version="1.0" encoding="{encoding}"?>'
    document = skrender.Document(declaration + svg('<text id="t">Größe</text>'))
    assert document.find("t").text == "Größe"


def test_a_str_never_names_a_file(tmp_path):
    (tmp_path / "private.svg").write_text(TWO_SQUARES)
    with pytest.raises(skrender.ParseError, match="pathlib.Path"):
        render(str(tmp_path / "private.svg"))
    with pytest.raises(FileNotFoundError):
        render(tmp_path / "missing.svg")


@pytest.mark.parametrize(
    ("name", "kind"), [("a.png", "PNG"), ("a.JPG", "JPEG"), ("a.webp", "WEBP"), ("a", "PNG")]
)
def test_the_extension_chooses_the_format(tmp_path, name, kind):
    assert render(TWO_SQUARES, str(tmp_path / name)) is None
    with open(tmp_path / f"open-{name}", "wb") as file:
        render(TWO_SQUARES, file)
    with Image.open(tmp_path / name) as image:
        assert image.format == kind
    assert (tmp_path / name).read_bytes() == (tmp_path / f"open-{name}").read_bytes()


def test_a_raw_file_gets_all_bytes():
    class Trickle(io.RawIOBase):
        taken = b""

        def write(self, data):
            self.taken += data[:7]
            return len(data[:7])

    file = Trickle()
    render(TWO_SQUARES, file)
    assert file.taken == render(TWO_SQUARES)


def test_a_failure_leaves_the_old_file(tmp_path):
    output = tmp_path / "out.png"
    output.write_bytes(b"old")
    with pytest.raises(skrender.LimitError):
        render(TWO_SQUARES, output, width=100, max_side=50)
    with pytest.raises(skrender.ArgumentError, match="extension"):
        render(TWO_SQUARES, tmp_path / "out.tiff")
    with pytest.raises(OSError, match="nowhere"):
        render(TWO_SQUARES, tmp_path / "nowhere" / "out.png")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_an_output_replaces_no_input(tmp_path):
    source, photo = tmp_path / "a.svg", tmp_path / "photo.png"
    source.write_text(svg('<image href="photo.png" width="9" height="9"/>'))
    render(TWO_SQUARES, photo)
    before = source.read_bytes(), photo.read_bytes()
    for output in (source, photo):
        with pytest.raises(skrender.ArgumentError, match="would replace"):
            render(source, output, format="png")
        with pytest.raises(skrender.ArgumentError, match="would replace"):
            skrender.Document(source).render(output, format="png")
    assert (source.read_bytes(), photo.read_bytes()) == before


def test_markup_reads_files_only_where_it_is_allowed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    render(svg('<rect width="40" height="20" fill="red"/>'), "red.png")
    relative, absolute = (
        svg(f'<image href="{path}" width="40" height="20"/>')
        for path in ("red.png", tmp_path / "red.png")
    )
    for source, options in [
        (relative, {}),
        (absolute, {}),
        (relative, {"resources_dir": ".", "no_files": True}),
    ]:
        with pytest.warns(skrender.RenderWarning, match="red.png"):
            assert Pixels(render(source, **options))[5, 5] == CLEAR
    assert Pixels(render(relative, resources_dir="."))[5, 5] == RED
    assert Pixels(render(absolute, allow_dir=[tmp_path]))[5, 5] == RED


def test_fonts_as_bytes_and_a_font_file_that_changes(tmp_path):
    source = svg('<text y="15">Abc</text>')
    serif, mono = (next(FONTS.rglob(f"DejaVu{name}.ttf")) for name in ("Serif", "SansMono"))

    def draw(font):
        return render(source, use_font_file=font, skip_system_fonts=True)

    assert draw(serif.read_bytes()) == draw(serif) != draw(mono)
    for font in (serif, mono):
        os.replace(shutil.copy(font, tmp_path / "new"), tmp_path / "font.ttf")
        assert draw(tmp_path / "font.ttf") == draw(font)


def test_an_error_has_its_place(tmp_path):
    text = "<svg xmlns='http://www.w3.org/2000/svg'>\n  <g></h></svg>"
    file = tmp_path / "broken.svg"
    file.write_text(text)
    with pytest.raises(skrender.ParseError) as caught:
        render(file)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.source, error.line, error.column) == (str(file), 2, 8)
    assert str(error).startswith(f"{file}, line 2, column 8: ")


def test_a_warning_points_at_the_caller_every_time():
    source = svg('\n<image href="gone&#10;&#x9b;.png" width="9" height="9"/>')
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        for _ in range(2):
            render(source)
    assert [(each.filename, each.message.line) for each in caught] == [(__file__, 2)] * 2
    assert "gone" in str(caught[0].message) and str(caught[0].message).isprintable()
    with pytest.raises(skrender.ParseError, match="gone"):
        render(source, strict=True)


def test_strict_does_not_depend_on_earlier_calls():
    source = svg('<text y="15">a&#x10FFFD;</text>')
    with pytest.warns(skrender.RenderWarning):
        render(source)
    with pytest.raises(skrender.ParseError):
        render(source, strict=True)


def test_limits_and_timeouts_end_with_their_call():
    with pytest.raises(skrender.LimitError, match=r"2 elements \(max_elements raises it\)$"):
        render(TWO_SQUARES, max_elements=2)
    with pytest.raises(skrender.LimitError, match="output is larger than max_memory"):
        render(SLIDING, format="rgba", fps=1000, width=400, max_memory="64M")
    with pytest.raises(TimeoutError, match=r"ms \(timeout raises it\)$"):
        render(ENDLESS, width=16000, unlimited=True, timeout=0.01)
    assert render(TWO_SQUARES, unlimited=True) == render(TWO_SQUARES, max_input="1K")
    assert render(TWO_SQUARES, max_work=math.inf, width=None) == render(TWO_SQUARES)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"output_width": 5}, TypeError, "did you mean"),
        ({"width": 0}, ValueError, "width must be a positive length"),
        ({"width": "5 furlongs"}, ValueError, "width"),
        ({"zoom": math.nan}, ValueError, "zoom"),
        ({"trim": "no"}, TypeError, "True or False"),
        ({"fit": "stretch"}, ValueError, "'contain'"),
        ({"background": "blurple"}, ValueError, "CSS colour"),
        ({"background": (1, 0.5, 0)}, ValueError, "whole"),
        ({"export_id": "nothing"}, ValueError, "nothing"),
        ({"format": "jpeg", "fps": 5}, ValueError, "cannot be animated"),
        ({"format": "jpeg", "colors": 5}, ValueError, "colors"),
        ({"sizes": [16]}, ValueError, "icons"),
        ({"region": (0, 0, 5, 5), "area": "page"}, ValueError, "only one"),
        ({"use_font_file": "no such font.ttf"}, FileNotFoundError, "no such font"),
        ({"device": "abacus"}, skrender.Error, "abacus"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        render(TWO_SQUARES, **options)
