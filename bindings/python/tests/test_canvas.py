"""A canvas draws what the same SVG does."""

import contextlib

import pytest
from drawings import BLUE, CLEAR, RED, TWO_SQUARES, svg

import skrender
from skrender import Canvas, Document, LinearGradient, RadialGradient, Shape

STOPS = [(0, "red"), (1, (0, 0, 255))]
SVG_STOPS = '<stop stop-color="red"/><stop offset="1" stop-color="blue"/>'


def assert_draws(canvas, content):
    expected = Document(svg(content)).pixels(zoom=4)
    assert any(expected.tobytes())
    found = skrender.compare(expected, canvas.pixels(zoom=4), allow_antialiasing=True)
    assert found, found


@pytest.fixture
def canvas():
    return Canvas(40, 20)


def test_shapes(canvas):
    canvas.fill(Shape().rect(1, 1, 12, 8, radius=3).circle(7, 5, 2), "teal", "evenodd")
    canvas.fill(Shape().move_to(20, 2).quad_to(30, 0, 38, 9).cubic_to(30, 20, 25, 5, 20, 9).close())
    canvas.stroke("M3 15H37", "#f008", 3, cap="round", dashes=[4, 6], dash_offset=1)
    assert_draws(
        canvas,
        '<mask id="m"><path d="M0 0h40v20H0z" fill="#fff"/>'
        '<circle cx="7" cy="5" r="2"/></mask>'
        '<rect x="1" y="1" width="12" height="8" rx="3" fill="teal" mask="url(#m)"/>'
        '<path d="M20 2Q30 0 38 9C30 20 25 5 20 9z"/><path d="M3 15H37" stroke="#f008" '
        'stroke-width="3" stroke-linecap="round" stroke-dasharray="4 6" stroke-dashoffset="1"/>',
    )


def test_gradients(canvas):
    canvas.fill(Shape().rect(0, 0, 20, 20), LinearGradient((0, 0), (8, 0), STOPS, "reflect"))
    canvas.fill(Shape().rect(20, 0, 20, 20), RadialGradient((30, 8), 9, STOPS))
    assert_draws(
        canvas,
        '<linearGradient id="a" gradientUnits="userSpaceOnUse" x2="8" spreadMethod="reflect">'
        f'{SVG_STOPS}</linearGradient><rect width="20" height="20" fill="url(#a)"/>'
        '<radialGradient id="b" gradientUnits="userSpaceOnUse" cx="30" cy="8" r="9">'
        f'{SVG_STOPS}</radialGradient><rect x="20" width="20" height="20" fill="url(#b)"/>',
    )


def test_groups(canvas):
    canvas.fill("M0 0h40v9H0z", "gold")
    with canvas.group(opacity=0.5, blend="difference"):
        canvas.translate(20, 2)
        canvas.rotate(30)
        canvas.scale(2, 1)
        canvas.clip("M0 0h5v9H0z")
        canvas.fill("M-3 -3h15v15H-3z", "blue")
    canvas.fill("M0 12h5v5H0z")
    assert_draws(
        canvas,
        '<path d="M0 0h40v9H0z" fill="gold"/><path d="M0 0h5v9H0z" fill="blue" opacity=".5" '
        'style="mix-blend-mode: difference" transform="translate(20 2) rotate(30) scale(2 1)"/>'
        '<path d="M0 12h5v5H0z"/>',
    )


def test_text(canvas):
    canvas.text("Wg", 20, 14, "red", family="DejaVu Sans", size=14, weight=700, align="center")
    assert_draws(
        canvas,
        '<text x="20" y="14" fill="red" font-family="DejaVu Sans" font-size="14" '
        'font-weight="bold" text-anchor="middle">Wg</text>',
    )
    metrics = canvas.measure_text("abcd", family="DejaVu Sans Mono", size=2048)
    assert metrics.width == pytest.approx(4 * 1233)  # the font's advance, in its own units


def test_documents_and_images(canvas):
    document = Document(TWO_SQUARES)
    canvas.draw(document, 0, 0, width=20)
    canvas.draw(document.render(), 20, 10, height=10)
    document.root.children[0].remove()
    del document
    pixels = canvas.pixels()
    assert [pixels[2, 2], pixels[2, 12], pixels[12, 22], pixels[12, 2]] == [RED, BLUE, RED, CLEAR]


def test_it_goes_on_after_a_picture_and_after_an_error(tmp_path):
    canvas = Canvas(40, 20, background="blue")
    with canvas.group(blend="multiply"):
        canvas.translate(10, 0)
        assert canvas.pixels()[5, 15] == BLUE
    canvas.translate(10, 0)
    with pytest.raises(skrender.ParseError):
        canvas.fill("M0 0 nonsense")
    canvas.fill(Shape().rect(0, 0, 10, 10), "red")
    canvas.render(tmp_path / "out.png", zoom=2)
    assert skrender.Pixels(tmp_path / "out.png")[10, 30] == RED


def test_a_canvas_that_is_too_large_or_too_deep_is_refused(canvas):
    with contextlib.ExitStack() as groups, pytest.raises(skrender.LimitError):
        for _ in range(5000):
            groups.enter_context(canvas.group(opacity=0.9))
            canvas.fill("M0 0h5v5z")
        canvas.pixels()
    with pytest.raises(skrender.LimitError):
        Canvas(1e12, 1e12).pixels()
