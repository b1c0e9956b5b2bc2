"""Drawing without SVG.

The library's canvas is used up by making a picture, and stays failed after one bad call. So a
Canvas checks each call and keeps it in a list, and plays that list whenever it is drawn.
"""

from __future__ import annotations

import contextlib
import math
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, overload

from . import _engines, _files, _native, _values
from ._document import Document
from ._keywords import CanvasOptions, Color, EngineOptions
from ._pixels import Pixels
from ._shapes import Paint, Shape, read_paint

if TYPE_CHECKING:
    from typing_extensions import Unpack

FillRule = Literal["nonzero", "evenodd"]
Slant = Literal["normal", "italic", "oblique"]
_Step = tuple[Callable[..., None], tuple[Any, ...]]

# These lists are in the order of the library's enums.
_RULES = ("nonzero", "evenodd")
_BLENDS = (
    *("normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn"),
    *("hard-light", "soft-light", "difference", "exclusion", "hue", "saturation", "color"),
    *("luminosity", "plus", "destination-over", "destination-out", "source-atop", "xor"),
)


class TextMetrics(NamedTuple):
    width: float
    ascent: float
    descent: float
    line_height: float


def _read_font(
    family: str | None, size: float, weight: float, slant: Slant, letter_spacing: float
) -> tuple[object, ...]:
    return (
        None if family is None else _values.text("family", family),
        _values.number("size", size, 1e-6, 1e6),
        _values.number("weight", weight, 1, 1000),
        _values.choice("slant", slant, ("normal", "italic", "oblique")),
        _values.number("letter_spacing", letter_spacing, -1e6, 1e6),
    )


class Canvas:
    """A drawing of fills, strokes, text, images and documents. The y axis points down.

    It can be drawn at any zoom and at any time, and drawn on further. The keywords are those of
    render() for fonts, the device and the limits.
    """

    def __init__(
        self,
        width: float,
        height: float,
        background: Color = "none",
        **options: Unpack[EngineOptions],
    ) -> None:
        self.width = _values.number("width", width, 1e-9)
        self.height = _values.number("height", height, 1e-9)
        self._background = _values.color("background", background)
        given = _values.keywords(options, EngineOptions.__optional_keys__)
        self._setup = _engines.read_setup(given, cache_bytes=0)
        self._steps: list[_Step] = []
        self._group_ends: list[_Step] = []  # of the groups that are open
        with _engines.borrow(self._setup) as engine:
            self._engine = engine  # for paths and text metrics

    def _record(self, function: Callable[..., None], *arguments: object) -> None:
        self._steps.append((function, arguments))

    def _path(self, shape: Shape | str) -> _native.Path:
        data = str(shape) if isinstance(shape, Shape) else _values.text("shape", shape)
        return _native.parse_path(self._engine, data)

    # ---- Transforms, clips and groups

    def transform(self, a: float, b: float, c: float, d: float, e: float, f: float) -> None:
        """SVG's matrix(a b c d e f), for what is drawn next."""
        matrix = (_values.number("a transform", each) for each in (a, b, c, d, e, f))
        self._record(_native.transform, *matrix)

    def translate(self, x: float, y: float) -> None:
        self.transform(1, 0, 0, 1, x, y)

    def scale(self, x: float, y: float | None = None) -> None:
        self.transform(x, 0, 0, x if y is None else y, 0, 0)

    def rotate(self, degrees: float) -> None:
        """Clockwise."""
        angle = math.radians(_values.number("degrees", degrees))
        self.transform(math.cos(angle), math.sin(angle), -math.sin(angle), math.cos(angle), 0, 0)

    def clip(self, shape: Shape | str, rule: FillRule = "nonzero") -> None:
        """Confines what is drawn next to the shape."""
        self._record(_native.clip, self._path(shape), _values.choice("rule", rule, _RULES))

    @contextlib.contextmanager
    def group(self, opacity: float = 1, blend: str = "normal") -> Iterator[None]:
        """The transforms and clips of a `with` block end with it.

        What it draws gets the opacity and the blend mode of CSS as a whole.
        """
        effects = (
            _values.number("opacity", opacity, 0, 1),
            _values.choice("blend", blend, _BLENDS),
        )
        has_effects = effects != (1, 0)
        self._record(_native.begin_group, has_effects)
        self._group_ends.append((_native.end_group, (has_effects, *effects)))
        try:
            yield
        finally:
            self._steps.append(self._group_ends.pop())

    # ---- Drawing

    def fill(self, shape: Shape | str, paint: Paint = "black", rule: FillRule = "nonzero") -> None:
        winding = _values.choice("rule", rule, _RULES)
        self._record(_native.fill, self._path(shape), read_paint(paint), winding)

    def stroke(
        self,
        shape: Shape | str,
        paint: Paint = "black",
        width: float = 1,
        *,
        cap: Literal["butt", "round", "square"] = "butt",
        join: Literal["miter", "round", "bevel"] = "miter",
        miter_limit: float = 4,
        dashes: Sequence[float] = (),
        dash_offset: float = 0,
    ) -> None:
        lengths = [_values.number("a dash", dash, 0) for dash in _values.several("dashes", dashes)]
        self._record(
            _native.stroke,
            self._path(shape),
            read_paint(paint),
            _values.number("width", width, 0),
            _values.number("miter_limit", miter_limit, 1),
            _values.choice("cap", cap, ("butt", "round", "square")),
            _values.choice("join", join, ("miter", "round", "bevel")),
            struct.pack(f"{len(lengths)}d", *lengths),
            _values.number("dash_offset", dash_offset),
        )

    def text(
        self,
        text: str,
        x: float,
        y: float,
        paint: Paint = "black",
        *,
        family: str | None = None,
        size: float = 16,
        weight: float = 400,
        slant: Slant = "normal",
        letter_spacing: float = 0,
        align: Literal["left", "center", "right"] = "left",
    ) -> None:
        """Draws one line, with (x, y) on its baseline. `family` is a list as in CSS."""
        font = _read_font(family, size, weight, slant, letter_spacing)
        self._record(
            _native.fill_text,
            _values.text("text", text),
            _values.number("x", x),
            _values.number("y", y),
            (*font, _values.choice("align", align, ("left", "center", "right"))),
            read_paint(paint),
        )

    def measure_text(
        self,
        text: str,
        *,
        family: str | None = None,
        size: float = 16,
        weight: float = 400,
        slant: Slant = "normal",
        letter_spacing: float = 0,
    ) -> TextMetrics:
        font = (*_read_font(family, size, weight, slant, letter_spacing), 0)
        return TextMetrics(*_native.measure_text(self._engine, _values.text("text", text), font))

    def draw(
        self,
        picture: object,
        x: float = 0,
        y: float = 0,
        width: float | None = None,
        height: float | None = None,
    ) -> None:
        """Draws a Document as it is now, or anything that Pixels() takes.

        A width or a height alone keeps the aspect ratio.
        """
        source = picture if isinstance(picture, Document) else Pixels(picture)
        own_width, own_height = source.size
        scale_x = 0 if width is None else _values.number("width", width, 1e-9) / own_width
        scale_y = 0 if height is None else _values.number("height", height, 1e-9) / own_height
        with self.group():
            self.transform(scale_x or scale_y or 1, 0, 0, scale_y or scale_x or 1, x, y)
            if isinstance(source, Document):
                snapshot = _native.document_picture(source._loaded.handle, source._time)
                self.clip(Shape().rect(0, 0, own_width, own_height))
                self._record(_native.draw_picture, snapshot)
            else:
                self._record(_native.draw_image, source._image, (0, 0, own_width, own_height))

    # ---- The result

    def pixels(self, zoom: float = 1) -> Pixels:
        zoom = _values.number("zoom", zoom, 1e-9, 1e9)
        width, height = (
            int(min(max(_values.number("a side", side) * zoom + 0.5, 1), 2**32 - 1))
            for side in (self.width, self.height)
        )
        with _engines.borrow(self._setup) as engine:
            canvas = _native.create_canvas(engine)
            for function, arguments in self._steps + self._group_ends[::-1]:
                function(canvas, *arguments)
            image = _native.finish_canvas(canvas, width, height, zoom, self._background)
        return Pixels._wrap(image)

    @overload
    def render(self, output: None = None, **options: Unpack[CanvasOptions]) -> bytes: ...
    @overload
    def render(self, output: _files.Destination, **options: Unpack[CanvasOptions]) -> None: ...
    def render(self, output: Any = None, **options: Any) -> bytes | None:
        """Returns a PNG, JPEG or WebP file, or writes it to `output`."""
        options = _values.keywords(options, CanvasOptions.__optional_keys__)
        result: bytes | None = self.pixels(options.pop("zoom", 1)).encode(output, **options)
        return result

    def __repr__(self) -> str:
        return f"<skrender.Canvas {self.width:g}x{self.height:g}>"

    def _repr_png_(self) -> bytes:
        return self.render()
