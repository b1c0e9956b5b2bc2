"""Draws SVG as PNG, JPEG, WebP, animations or pixels.

>>> png = skrender.render(svg, width=512)
>>> skrender.render(Path("logo.svg"), "logo.png", zoom=2)
"""

from . import _native
from ._canvas import Canvas, TextMetrics
from ._document import Document, render
from ._element import Box, Element
from ._errors import (
    ArgumentError,
    DeviceError,
    Error,
    FileError,
    LimitError,
    OutOfMemoryError,
    ParseError,
    RenderTimeoutError,
    RenderWarning,
    UnsupportedError,
)
from ._keywords import DocumentOptions, OutputOptions, RenderOptions
from ._pixels import Comparison, Pixels, compare
from ._shapes import LinearGradient, RadialGradient, Shape

__version__: str = _native.version

__all__ = [
    "ArgumentError",
    "Box",
    "Canvas",
    "Comparison",
    "DeviceError",
    "Document",
    "DocumentOptions",
    "Element",
    "Error",
    "FileError",
    "LimitError",
    "LinearGradient",
    "OutOfMemoryError",
    "OutputOptions",
    "ParseError",
    "Pixels",
    "RadialGradient",
    "RenderOptions",
    "RenderTimeoutError",
    "RenderWarning",
    "Shape",
    "TextMetrics",
    "UnsupportedError",
    "compare",
    "render",
]
