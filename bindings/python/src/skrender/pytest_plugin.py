"""Golden-picture tests for pytest, which finds this plugin by itself.

def test_chart(assert_golden):
    assert_golden(make_chart(), width=400)
"""

from __future__ import annotations

import inspect
import os
import re
from typing import Any
from urllib.parse import quote

import pytest

from . import _pixels, _values
from ._canvas import Canvas
from ._document import Document
from ._keywords import DocumentOptions, PictureOptions
from ._pixels import Comparison, Pixels, compare

_COMPARING = list(inspect.signature(compare).parameters)[2:]
_RASTER_FILE = re.compile(rb"\x89PNG|\xff\xd8|GIF8|RIFF|BM")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("skrender").addoption(
        "--skrender-update",
        action="store_true",
        help="write the golden pictures that are missing or differ",
    )


def _is_svg(picture: Any) -> bool:
    if isinstance(picture, os.PathLike):
        with open(picture, "rb") as file:
            picture = file.read(4)
    is_bytes = isinstance(picture, (bytes, bytearray))
    return not _RASTER_FILE.match(picture) if is_bytes else isinstance(picture, str)


def _draw(picture: Any, options: dict[str, Any]) -> Pixels:
    if _is_svg(picture):
        loading = {
            name: options.pop(name) for name in DocumentOptions.__optional_keys__ if name in options
        }
        picture = Document(picture, **loading)
    if isinstance(picture, (Document, Canvas)):
        return picture.pixels(**options)
    if options:
        raise TypeError(f"{', '.join(options)}: a picture of pixels is compared as it is")
    return Pixels._wrap(_pixels.read_image(picture, convert_colors=False))


def _describe(found: Comparison, actual: Pixels, expected: Pixels) -> str:
    if not found.same_size:
        return "the picture is {}x{}, and its golden {}x{}".format(*actual.size, *expected.size)
    x, y, width, height = found.box
    return (
        f"{found.different} pixels differ from the golden, by up to {found.largest} of 255, "
        f"in the {width}x{height} box at ({x}, {y})"
    )


def _file_name(name: str) -> str:
    """Different names stay different, and none leaves its folder."""
    return quote(name, safe="[]=,+ ") + ".png"


class GoldenChecker:
    """The value of the `assert_golden` fixture."""

    def __init__(self, request: pytest.FixtureRequest, scratch: pytest.TempPathFactory) -> None:
        self._folder = request.path.parent / "goldens" / request.path.stem
        self._test = request.node.nodeid.partition("::")[2].replace("::", ".")
        self._update = request.config.getoption("--skrender-update")
        self._scratch = scratch
        self._unnamed = 0

    def _next_name(self) -> str:
        self._unnamed += 1
        return self._test if self._unnamed == 1 else f"{self._test}-{self._unnamed}"

    def __call__(self, picture: object, name: str | None = None, **options: Any) -> None:
        """Fails the test unless the picture is like goldens/TEST_FILE/NAME.png beside the test.

        The picture is SVG, a Document, a Canvas, or anything that Pixels() takes. The name is by
        default the test's. The keywords are those of compare(), Document() and Document.pixels().
        """
        __tracebackhide__ = True
        known = {*_COMPARING, *DocumentOptions.__optional_keys__, *PictureOptions.__optional_keys__}
        options = _values.keywords(options, known)
        comparing = {key: options.pop(key) for key in _COMPARING if key in options}
        golden = self._folder / _file_name(name or self._next_name())
        actual = _draw(picture, options)

        found = None
        problem = "there is no golden"
        if golden.exists():
            expected = Pixels._wrap(_pixels.read_image(golden, convert_colors=False))
            if found := compare(expected, actual, **comparing):
                return
            problem = _describe(found, actual, expected)
        if self._update:
            self._folder.mkdir(parents=True, exist_ok=True)
            actual.encode(golden, compression="best")
            return

        evidence = self._scratch.mktemp("skrender")
        actual.encode(evidence / "actual.png")
        lines = [problem, f"  golden:     {golden}", f"  actual:     {evidence / 'actual.png'}"]
        if found is not None:
            found.difference.encode(evidence / "difference.png")
            lines.append(f"  difference: {evidence / 'difference.png'}")
        pytest.fail("\n".join([*lines, "If the picture is right, run pytest --skrender-update"]))


@pytest.fixture
def assert_golden(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> GoldenChecker:
    """Compares an SVG, an image or an array with its golden picture."""
    return GoldenChecker(request, tmp_path_factory)
