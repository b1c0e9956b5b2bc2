"""Edits, hit tests, moments and pixels."""

import copy
import gc
import pickle

import numpy as np
import pytest
from drawings import BLUE, CLEAR, GREEN, RED, SLIDING, TWO_SQUARES, svg
from PIL import Image

import skrender
from skrender import ArgumentError, Document, Pixels


@pytest.fixture
def document():
    return Document(TWO_SQUARES)


def test_size_and_jupyter(document):
    assert (document.width, document.height, document.duration) == (40, 20, 0)
    assert document._repr_png_() == skrender.render(TWO_SQUARES)
    assert Pixels(Document(svg("", 90000, 45))._repr_png_()).width == 2048


def test_an_edit_gives_the_picture_of_the_edited_text(document):
    document.render()
    document.set_attribute("left", "width", 15.5)
    document.set_style("right", "fill", "green")
    edited = TWO_SQUARES.replace('"left" width="10"', '"left" width="15.5"').replace(
        "blue", "green"
    )
    assert document.render(width=512) == skrender.render(edited, width=512)
    assert skrender.render(document.to_svg()) == skrender.render(edited)


def test_reading_and_removing_values(document):
    right = document.find("right")
    right.set_style("--accent", "red")
    right.add_class("b")
    right.remove_class("a")
    right.set_attribute("x", None)
    assert (right.get_style("--accent"), right.get_style("fill")) == ("red", None)
    assert (right.has_class("a"), right.has_class("b")) == (False, True)
    assert document.get_attribute(right, "x") is None
    assert document.pixels()[5, 5] == BLUE


def test_a_bad_edit_changes_nothing(document):
    before = document.to_svg()
    with pytest.raises(ArgumentError, match="wide"):
        document.set_attribute("left", "width", "wide")
    with pytest.raises(ArgumentError, match="no element has the id 'middle'"):
        document.set_attribute("middle", "x", 1)
    with pytest.raises(skrender.ParseError):
        document.root.insert("<g>")
    with pytest.raises(ArgumentError, match="another document"):
        document.set_attribute(Document(TWO_SQUARES).find("left"), "x", 1)
    assert document.to_svg() == before


def test_text_stays_text():
    document = Document(svg('<text id="t" y="15"/>'))
    document.set_text("t", "<rect/> & é")
    assert Document(document.to_svg()).find("t").text == "<rect/> & é"
    assert document.select("rect") == []


def test_the_tree(document):
    left, group = document.root.children
    assert (left.tag, left.line, group.line) == ("rect", 1, 2)
    assert document.select("g > .a")[0].parent == group
    assert document.root.parent is None and document.find("none") is None
    added = document.root.insert('<rect width="40" height="20" fill="green"/>', before=group)
    assert document.root.children == [left, added, group]
    assert (document.pixels()[5, 5], document.pixels()[5, 25]) == (GREEN, BLUE)
    added.remove()
    assert document.pixels()[5, 5] == RED
    with pytest.raises(ArgumentError):
        added.set_attribute("x", 1)


def test_hit_tests_and_boxes(document):
    assert document.element_at(25, 5).id == "right"
    assert document.element_at(15, 5) is None
    assert [each.id for each in document.elements_in(5, 5, 20, 1)] == ["right", "left"]
    document.set_attribute("right", "stroke", "black")
    assert document.find("right").bounds() == (20, 0, 10, 10)
    assert document.find("right").bounds(painted=True) == (19.5, -0.5, 11, 11)


def test_a_batch_is_all_or_nothing(document):
    with pytest.raises(ArgumentError, match="batch"), document.batch():
        document.find("left").remove()
        document.render()
    assert document.pixels()[5, 5] == RED
    with document.batch():
        document.find("left").remove()
        with pytest.raises(ArgumentError, match="already"), document.batch():
            pass
        document.set_attribute("right", "y", 10)
    assert (document.pixels()[5, 5], document.pixels()[15, 25]) == (CLEAR, BLUE)


def test_moments():
    document = Document(SLIDING)
    assert (document.duration, document.time) == (1, None)
    assert document.pixels(time=0.5)[5, 20] == RED
    document.render(format="gif")
    assert document.element_at(5, 5).id == "box"
    document.time = 0.5
    assert document.element_at(5, 5) is None
    assert document.element_at(20, 5).id == "box"


def test_frames():
    frames = list(Document(SLIDING).frames(fps=5, zoom=2))
    assert [int(np.asarray(frame)[0, :, 3].argmax()) for frame in frames] == [0, 12, 24, 36, 48]
    assert len(list(Document(TWO_SQUARES).frames())) == 1
    with pytest.raises(skrender.LimitError):
        Document(SLIDING).frames(max_frames=3)


@pytest.mark.parametrize("options", [{}, {"trim": True}, {"rotate": 90}, {"padding": 3}], ids=str)
def test_numpy_and_pillow_see_the_pixels(document, options, tmp_path):
    document.render(tmp_path / "out.png", **options)
    with Image.open(tmp_path / "out.png") as image:
        expected = np.asarray(image.convert("RGBA"))
    pixels = document.pixels(**options)
    assert np.array_equal(pixels, expected)
    assert np.array_equal(Image.fromarray(pixels), expected)
    assert bytes(pixels) == expected.tobytes() == pickle.loads(pickle.dumps(pixels)).tobytes()


def test_an_array_shares_the_pixels_and_keeps_them():
    pixels = Document(TWO_SQUARES).pixels()
    array = np.asarray(pixels)
    assert np.shares_memory(array, np.asarray(pixels)) and not array.flags.writeable
    del pixels
    gc.collect()
    Document(svg("")).pixels()
    assert tuple(array[5, 5]) == RED


def test_pixels_from_arrays_and_images():
    rgb = np.arange(2 * 3 * 3, dtype=np.uint8).reshape(2, 3, 3)
    assert Pixels(rgb)[1, 2] == (15, 16, 17, 255)
    assert Pixels(rgb[::-1, :, 0])[0, 1] == (12, 12, 12, 255)
    assert Pixels(rgb[:, :, :2])[1, 2] == (15, 15, 15, 16)
    assert Pixels(Image.new("RGB", (2, 2), "blue").convert("P"))[1, 1] == BLUE
    for wrong in (rgb / 255, rgb.ravel(), Image.new("I", (2, 2))):
        with pytest.raises(ArgumentError):
            Pixels(wrong)


def test_compare(document):
    before = document.pixels()
    assert skrender.compare(before, document.render())
    document.set_attribute("left", "width", 12)
    found = skrender.compare(before, document.pixels())
    assert (bool(found), found.different, found.box) == (False, 20, (10, 0, 2, 10))
    assert found.difference.size == (40, 20)
    assert skrender.compare(before, document.pixels(), ignore=[found.box])
    assert skrender.compare(before, document.pixels(), allowed_pixels=20)


def test_a_copy_would_share_its_edits_and_is_refused(document):
    with pytest.raises(TypeError, match="to_svg"):
        copy.copy(document)
