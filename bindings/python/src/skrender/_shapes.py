"""What a Canvas draws with: shapes, colours and gradients."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from typing import Literal, Union

from . import _values
from ._keywords import Color

Point = tuple[float, float]
Spread = Literal["pad", "repeat", "reflect"]
Stops = Iterable[tuple[float, Color]]


class Shape:
    """An outline of lines and curves. Each method adds to it, and returns it for the next.

    Wherever a Canvas takes a shape, it also takes SVG path data such as "M0 0h10v10z".
    """

    def __init__(self) -> None:
        self._commands: list[str] = []

    def _add(self, letter: str, *numbers: float) -> Shape:
        texts = (repr(_values.number("a coordinate", each)).removesuffix(".0") for each in numbers)
        self._commands.append(letter + " ".join(texts))
        return self

    def move_to(self, x: float, y: float) -> Shape:
        return self._add("M", x, y)

    def line_to(self, x: float, y: float) -> Shape:
        """In an empty shape this is move_to()."""
        return self._add("L" if self._commands else "M", x, y)

    def quad_to(self, x1: float, y1: float, x: float, y: float) -> Shape:
        return self._add("Q", x1, y1, x, y)

    def cubic_to(self, x1: float, y1: float, x2: float, y2: float, x: float, y: float) -> Shape:
        return self._add("C", x1, y1, x2, y2, x, y)

    def arc_to(
        self, rx: float, ry: float, degrees: float, large: bool, sweep: bool, x: float, y: float
    ) -> Shape:
        """SVG's elliptical arc."""
        flags = int(_values.flag("large", large)), int(_values.flag("sweep", sweep))
        return self._add("A", rx, ry, degrees, *flags, x, y)

    def close(self) -> Shape:
        return self._add("Z")

    def polyline(self, points: Iterable[Point]) -> Shape:
        for index, (x, y) in enumerate(points):
            self._add("L" if index else "M", x, y)
        return self

    def rect(self, x: float, y: float, width: float, height: float, radius: float = 0) -> Shape:
        x0, x1 = sorted((_values.number("x", x), x + _values.number("width", width)))
        y0, y1 = sorted((_values.number("y", y), y + _values.number("height", height)))
        r = min(_values.number("radius", radius, 0), (x1 - x0) / 2, (y1 - y0) / 2)
        if not r:
            return self.polyline([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]).close()
        self.move_to(x0 + r, y0)
        for side_end, corner_end in (
            ((x1 - r, y0), (x1, y0 + r)),
            ((x1, y1 - r), (x1 - r, y1)),
            ((x0 + r, y1), (x0, y1 - r)),
            ((x0, y0 + r), (x0 + r, y0)),
        ):
            self.line_to(*side_end).arc_to(r, r, 0, False, True, *corner_end)
        return self.close()

    def ellipse(self, x: float, y: float, rx: float, ry: float) -> Shape:
        rx, ry = _values.number("a radius", rx, 0), _values.number("a radius", ry, 0)
        self.move_to(x + rx, y)
        for end in ((x, y + ry), (x - rx, y), (x, y - ry), (x + rx, y)):
            self.arc_to(rx, ry, 0, False, True, *end)
        return self.close()

    def circle(self, x: float, y: float, radius: float) -> Shape:
        return self.ellipse(x, y, radius, radius)

    def __str__(self) -> str:
        """As SVG path data."""
        return "".join(self._commands)


def _point(name: str, value: Point) -> tuple[float, ...]:
    return tuple(_values.number(name, each) for each in _values.several(name, value, 2))


class _Gradient:
    """`_paint` is the tuple that native/canvas.c reads."""

    def __init__(self, geometry: tuple[object, ...], stops: Stops, spread: Spread) -> None:
        pairs = [_values.several("a stop", stop, 2) for stop in _values.several("stops", stops)]
        if not pairs:
            raise _values.wrong_value("stops", stops, "one or more pairs of offset and colour")
        packed = b"".join(
            struct.pack("d4f", _values.number("an offset", offset), *_values.color("a stop", color))
            for offset, color in pairs
        )
        beyond = _values.choice("spread", spread, ("pad", "repeat", "reflect"))
        self._paint = ((0, 0, 0, 1), *geometry, beyond, packed)


class LinearGradient(_Gradient):
    """Colours along a line. `stops` has pairs such as (0.5, "teal"), with offsets from 0 to 1."""

    def __init__(self, start: Point, end: Point, stops: Stops, spread: Spread = "pad") -> None:
        super().__init__((0, _point("start", start), _point("end", end), 0, 0), stops, spread)


class RadialGradient(_Gradient):
    """Colours from a centre to a circle around it."""

    def __init__(self, center: Point, radius: float, stops: Stops, spread: Spread = "pad") -> None:
        at = _point("center", center)
        super().__init__((1, at, at, 0, _values.number("radius", radius, 0)), stops, spread)


Paint = Union[Color, LinearGradient, RadialGradient]


def read_paint(paint: Paint) -> tuple[object, ...]:
    return paint._paint if isinstance(paint, _Gradient) else (_values.color("paint", paint),)
