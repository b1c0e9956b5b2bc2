"""Every argument of every public call gets every wrong value. That may raise, and never crashes."""

import inspect
import math
from collections.abc import Iterator

import numpy as np
import pytest
from drawings import SLIDING, TWO_SQUARES

import skrender
from skrender import Canvas, Document, Pixels, Shape

pytestmark = pytest.mark.filterwarnings("ignore::skrender.RenderWarning")

WRONG = [
    *(None, True, -1, 0, 1e-300, 2**32 + 1, 10**400, 1e299, -1e39, math.nan, math.inf, 1j),
    *("", "\0", "\ud800", "<", "x" * 5000, b"", b"\xff<", object(), Document),
    *((), (1,), (math.nan,) * 4, (1e299,) * 4, [None, None], {"a": 1}),
    *(np.zeros((0, 0, 4), np.uint8), np.zeros((3, 0), np.uint8), np.zeros(())),
]
CLEAN_ERRORS = (skrender.Error, TypeError, ValueError, OSError, OverflowError)

# Values that suit the arguments of these names. Any other gets 1.
RIGHT = {
    "source": TWO_SQUARES,
    "id": "left",
    "name": "fill",
    "value": "red",
    "text": "a",
    "selectors": "rect",
    "markup": "<g/>",
    "shape": "M0 0h5v5z",
    "points": [(0, 0)],
    "stops": [(0, "red")],
    **dict.fromkeys(["start", "end", "center"], (0, 0)),
    **dict.fromkeys(["picture", "expected", "actual"], np.zeros((2, 2), np.uint8)),
}


def use(result):
    """Goes on to where the library sees the value."""
    if isinstance(result, Iterator):
        next(result)
    elif hasattr(result, "__enter__"):
        with result:
            pass
    elif isinstance(result, (Document, Canvas)):
        result.render()
    elif isinstance(result, (Shape, skrender.LinearGradient, skrender.RadialGradient)):
        canvas = Canvas(9, 9)
        canvas.fill(*([result] if isinstance(result, Shape) else ["M0 0h5v5z", result]))
        canvas.render()


def misuse(get_function, keywords=()):
    """Returns how many of the calls were refused."""
    parameters = inspect.signature(get_function()).parameters.values()
    named = [each for each in parameters if each.kind != each.VAR_KEYWORD]
    right = {each.name: RIGHT.get(each.name, 1) for each in named if each.default is each.empty}
    refused = 0
    for name in [each.name for each in named] + list(keywords):
        for wrong in WRONG:
            function = get_function()
            try:
                use(function(**{**right, name: wrong}))
                use(getattr(function, "__self__", None))
            except CLEAN_ERRORS:
                refused += 1
    return refused


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_functions():
    assert misuse(lambda: skrender.render, skrender.RenderOptions.__annotations__)
    for function in (Document, Canvas, Pixels, skrender.compare):
        assert misuse(lambda function=function: function)
    assert misuse(lambda: skrender.LinearGradient) and misuse(lambda: skrender.RadialGradient)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Document(TWO_SQUARES),
        lambda: Document(TWO_SQUARES).find("group"),
        lambda: Document(TWO_SQUARES).pixels(),
        lambda: Canvas(9, 9),
        lambda: Shape().move_to(0, 0),
    ],
    ids=["Document", "Element", "Pixels", "Canvas", "Shape"],
)
def test_methods(make):
    members = inspect.getmembers(type(make()), inspect.isfunction)
    names = [name for name, _ in members if not name.startswith("_")]
    assert sum(misuse(lambda name=name: getattr(make(), name)) for name in names)


def test_frames():
    document = Document(SLIDING)
    assert misuse(lambda: document.frames, ["fps", "duration", "time", "max_frames"])
    assert document.render() == skrender.render(SLIDING)


def test_objects_that_were_never_set_up():
    with pytest.raises(AttributeError):
        Document.__new__(Document).render()
    with pytest.raises(TypeError):
        object.__new__(Pixels)
    with pytest.raises(skrender.ArgumentError):
        skrender.Element(Document(TWO_SQUARES), 2**31).remove()
