"""Turns keywords into the tuples that the native module reads, by the command's rules."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import _values
from ._errors import ArgumentError

Options = Mapping[str, Any]

AT_REST = -1.0  # SKR_TIME_AT_REST
DEFAULT_DPI = 96.0

# These lists are in the order of the library's enums.
CODECS = ("png", "jpeg", "webp")
ANIMATION_FORMATS = ("apng", "gif", "webp", "rgba")
FITS = ("fill", "contain", "cover", "inside")
AREAS = ("auto", "page", "drawing", "cropped")

_FORMATS = (*CODECS, "jpg", "apng", "gif", "rgba", "ico", "pdf")
_CRISP = ("optimizeSpeed", "crispEdges", "pixelated")
_SMOOTH = ("auto", "geometricPrecision", "optimizeLegibility", "optimizeQuality")


def _number(options: Options, name: str, low: float, high: float, default: float = 0) -> float:
    return _values.number(name, options[name], low, high) if name in options else default


def _whole(options: Options, name: str, low: int, high: int, default: int = 0) -> int:
    return _values.whole(name, options[name], low, high) if name in options else default


def _choice(options: Options, name: str, words: Sequence[str]) -> int:
    return _values.choice(name, options[name], words) if name in options else 0


def _flag(options: Options, name: str) -> bool:
    return name in options and _values.flag(name, options[name])


def read_time(options: Options) -> float:
    return _number(options, "time", 0, 1e9, AT_REST)


def read_timeout(options: Options) -> float:
    return _number(options, "timeout", 0, 1e7)


class Loading(NamedTuple):
    """skr_document_options."""

    dpi: float
    font_size: float
    viewport: tuple[float, ...]
    languages: str | None
    color_scheme: int
    stylesheet: str | None
    shape_rendering: int
    text_rendering: int
    image_rendering: int
    resources_dir: bytes | None
    allowed_dirs: tuple[bytes, ...]
    no_files: bool
    strict: bool
    picture_only: bool
    for_pdf: bool
    time: float


def _read_stylesheet(options: Options) -> str | None:
    sheets = []
    if "stylesheet" in options:
        path = os.fsdecode(_values.path("stylesheet", options["stylesheet"]))
        with open(path, encoding="utf-8-sig") as file:
            sheets.append(_values.text("stylesheet", file.read()))
    if "css" in options:
        sheets.append(_values.text("css", options["css"]))
    return "\n".join(sheets) or None


def read_loading(options: Options, *, picture_only: bool, for_pdf: bool) -> Loading:
    def is_crisp(name: str) -> bool:
        return _choice(options, name, _SMOOTH + _CRISP) >= len(_SMOOTH)

    viewport: tuple[float, ...] = (0, 0)
    if "viewport" in options:
        sides = _values.several("viewport", options["viewport"], 2)
        viewport = tuple(_values.number("viewport", side, 1e-9) for side in sides)
    languages = _values.one_or_more("languages", options.get("languages", ()))
    allowed = _values.one_or_more("allow_dir", options.get("allow_dir", ()))
    resources = options.get("resources_dir")
    return Loading(
        dpi=_number(options, "dpi", 1, 65535, DEFAULT_DPI),
        font_size=_number(options, "font_size", 1, 1e4, 16),
        viewport=viewport,
        languages=",".join(_values.text("languages", tag) for tag in languages) or None,
        color_scheme=_choice(options, "color_scheme", ("light", "dark")),
        stylesheet=_read_stylesheet(options),
        shape_rendering=is_crisp("shape_rendering"),
        text_rendering=is_crisp("text_rendering"),
        image_rendering=is_crisp("image_rendering"),
        resources_dir=None if resources is None else _values.folder("resources_dir", resources),
        allowed_dirs=tuple(_values.folder("allow_dir", folder) for folder in allowed),
        no_files=_flag(options, "no_files"),
        strict=_flag(options, "strict"),
        picture_only=picture_only,
        for_pdf=for_pdf,
        time=read_time(options),
    )


class Output(NamedTuple):
    """skr_output_options, with sizes that need not be whole."""

    element: str | None
    area: int
    region: tuple[float, float, float, float]
    width: float
    height: float
    fit: int
    zoom_x: float
    zoom_y: float
    page_width: float
    page_height: float
    left: float
    top: float
    background: _values.RGBA
    antialias: int
    debug: int
    trim: bool
    rotate: int
    codec: int
    compression: int
    quality: int
    dpi: float
    colors: int
    padding: float
    padding_share: float


def read_zoom(options: Options) -> float:
    """0 if there is none."""
    if "zoom" in options and "scale" in options:
        raise ArgumentError("zoom and scale are the same option; give only one")
    return _number(options, "zoom", 1e-9, 1e9) or _number(options, "scale", 1e-9, 1e9)


def _read_zooms(options: Options, enlargement: float) -> tuple[float, float]:
    """A resolution enlarges the drawing as a whole, unless a width or a height sets its size."""
    zoom = read_zoom(options)
    x, y = (_number(options, name, 1e-9, 1e9, zoom) for name in ("x_zoom", "y_zoom"))
    if "resolution" in options and (x or y or not ("width" in options or "height" in options)):
        return (x or 1) * enlargement, (y or 1) * enlargement
    return x, y


def _read_fit(options: Options) -> int:
    fit = _choice(options, "fit", FITS)
    if not _flag(options, "keep_aspect_ratio"):
        return fit
    if "fit" in options and FITS[fit] == "fill":
        raise ArgumentError("fit='fill' contradicts keep_aspect_ratio")
    return fit or FITS.index("inside")


def _read_padding(options: Options, dpi: float) -> tuple[float, float]:
    """In pixels, and as a share of the longer side."""
    if "padding" not in options:
        return 0, 0
    amount, unit = _values.split_unit(options["padding"])
    if unit == "%":
        return 0, _values.number("padding", amount, 0) / 100
    return _values.number("padding", _values.length("padding", options["padding"], dpi), 0), 0


def read_output(options: Options, kind: str, document_dpi: float) -> Output:
    """`kind` is what read_format() gives."""
    dpi = _number(options, "resolution", 1, 65535, document_dpi)

    def length(name: str, *, positive: bool = True) -> float:
        return _values.length(name, options[name], dpi, positive=positive) if name in options else 0

    area = _choice(options, "area", AREAS)
    if area and "region" in options:
        raise ArgumentError("region and area both say what is shown; give only one")
    rotate = _whole(options, "rotate", -(10**9), 10**9)
    if rotate % 90:
        raise _values.wrong_value("rotate", rotate, "a multiple of 90")
    if "colors" in options and kind not in ("png", "gif"):
        raise ArgumentError("colors is for GIF and still PNG files")
    element, region = options.get("export_id"), options.get("region")
    zoom_x, zoom_y = _read_zooms(options, dpi / document_dpi)
    padding, padding_share = _read_padding(options, dpi)
    return Output(
        element=None if element is None else _values.text("export_id", element).removeprefix("#"),
        area=area,
        region=(0, 0, 0, 0) if region is None else _values.rectangle("region", region),
        width=length("width"),
        height=length("height"),
        fit=_read_fit(options),
        zoom_x=zoom_x,
        zoom_y=zoom_y,
        page_width=length("page_width"),
        page_height=length("page_height"),
        left=length("left", positive=False),
        top=length("top", positive=False),
        background=_values.color("background", options.get("background", "none")),
        antialias=_choice(options, "antialias", ("area", "seamless", "none")),
        debug=_choice(options, "debug_view", ("none", "heat", "tiles")),
        trim=_flag(options, "trim"),
        rotate=rotate % 360,
        codec=CODECS.index(kind) if kind in CODECS else 0,
        compression=_choice(options, "compression", ("default", "fast", "best")),
        quality=_whole(options, "quality", 1, 100),
        dpi=dpi,
        colors=_whole(options, "colors", 2, 256),
        padding=padding,
        padding_share=padding_share,
    )


def asks_for_frames(options: Options) -> bool:
    return "fps" in options or "duration" in options or "loop" in options


def read_format(options: Options, file_name: str | None) -> str:
    """The `format` keyword, or else the file's extension, or else PNG."""
    extension = os.path.splitext(file_name or "")[1][1:].lower()
    if "format" not in options and extension and extension not in _FORMATS:
        raise ArgumentError(f"{file_name!r} has the extension of no format; give one with format=")
    kind = _FORMATS[_values.choice("format", options.get("format", extension or "png"), _FORMATS)]
    if "sizes" in options and kind != "ico":
        raise ArgumentError("sizes is for icons; for other formats, render a Document at each size")
    if asks_for_frames(options) and kind not in ("png", *ANIMATION_FORMATS):
        raise ArgumentError(f"a {kind} file cannot be animated; time chooses its moment")
    if asks_for_frames(options) and kind == "png":
        return "apng"
    return "jpeg" if kind == "jpg" else kind


class Animation(NamedTuple):
    """skr_animation_options."""

    format: int
    fps: float
    start: float
    duration: float
    plays: int
    max_frames: int
    still: bool


def is_animation(options: Options, kind: str) -> bool:
    return kind in ANIMATION_FORMATS and (kind != "webp" or asks_for_frames(options))


def read_animation(options: Options, kind: str) -> Animation:
    """Unless frames are asked for, a time or bare pixels mean a single one."""
    return Animation(
        format=ANIMATION_FORMATS.index(kind),
        fps=_number(options, "fps", 0.01, 1000),
        start=read_time(options),
        duration=_number(options, "duration", 1e-9, 1e9),
        plays=_whole(options, "loop", 0, 65535, -1),
        max_frames=min(_values.limit("max_frames", options.get("max_frames", 10000)), 2**32 - 1),
        still=not asks_for_frames(options) and ("time" in options or kind == "rgba"),
    )


def read_icon_pictures(options: Options, output: Output) -> list[Output]:
    """An icon's pictures are square, unless both sides are given."""
    has_side = output.width or output.height
    if read_zoom(options) or ("sizes" in options and has_side):
        raise ArgumentError("an icon takes either sizes or a width and height, and no zoom")
    own = (round(output.width or output.height), round(output.height or output.width))
    wanted = [own] if has_side else options.get("sizes", (16, 32, 48))
    sizes = []
    for size in _values.several("sizes", wanted):
        sides = _values.several("sizes", size, 2) if isinstance(size, Sequence) else (size, size)
        sizes.append(tuple(_values.whole("an icon's side", side, 1, 256) for side in sides))
    fit = output.fit if output.fit or "fit" in options else FITS.index("contain")
    return [
        output._replace(width=width, height=height, fit=fit, zoom_x=0, zoom_y=0)
        for width, height in dict.fromkeys(sizes)
    ]


def read_creation_time() -> int:
    """A PDF's date. reproducible-builds.org asks that a malformed value be an error."""
    text = os.environ.get("SOURCE_DATE_EPOCH")
    if text and not text.isdecimal():
        raise _values.wrong_value("SOURCE_DATE_EPOCH", text, "a number of seconds")
    return int(text or -1)
