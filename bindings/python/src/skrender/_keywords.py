"""The keywords, and their types. Each is the command's option of that name, with `_` for `-`.

None is the same as leaving a keyword out. docs/python.md lists the few differences.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Literal, TypedDict, Union

FilePath = Union[str, "os.PathLike[str]"]
Length = Union[float, str]  # pixels, or text with a unit, such as "10cm"
Color = Union[str, Sequence[float]]  # as in CSS, or 0 to 255 for red, green, blue and maybe alpha
Limit = Union[float, str, None]  # a number, text such as "64M", or math.inf for no limit
Compression = Literal["default", "fast", "best"]


class EngineOptions(TypedDict, total=False):
    """Fonts, the device and the limits. Calls that agree on these share their warm state."""

    use_font_file: FilePath | bytes | Sequence[FilePath | bytes] | None
    use_fonts_dir: FilePath | Sequence[FilePath] | None
    skip_system_fonts: bool | None
    font_family: str | None
    serif_family: str | None
    sans_serif_family: str | None
    monospace_family: str | None
    cursive_family: str | None
    fantasy_family: str | None

    device: str | int | None
    config: FilePath | None
    threads: int | None

    unlimited: bool | None
    max_input: Limit
    max_elements: Limit
    max_instances: Limit
    max_depth: Limit
    max_entities: Limit
    max_entity_text: Limit
    max_side: Limit
    max_pixels: Limit
    max_dashes: Limit
    max_memory: Limit
    max_work: Limit


class CommonOptions(TypedDict, total=False):
    """A Document takes these as its own, and each drawing may have others."""

    time: float | None
    timeout: float | None


class LoadingOptions(EngineOptions, total=False):
    """How a document is read."""

    dpi: float | None
    font_size: float | None
    viewport: tuple[float, float] | None
    languages: str | Sequence[str] | None
    color_scheme: Literal["light", "dark"] | None
    stylesheet: FilePath | None
    css: str | None
    shape_rendering: Literal["geometricPrecision", "crispEdges", "optimizeSpeed"] | None
    text_rendering: Literal["optimizeLegibility", "geometricPrecision", "optimizeSpeed"] | None
    image_rendering: Literal["optimizeQuality", "optimizeSpeed", "pixelated"] | None
    strict: bool | None

    resources_dir: FilePath | None
    allow_dir: FilePath | Sequence[FilePath] | None
    no_files: bool | None


class DocumentOptions(LoadingOptions, CommonOptions, total=False):
    """All that Document() takes."""


class PictureOptions(CommonOptions, total=False):
    """What is shown, and at which size."""

    width: Length | None
    height: Length | None
    fit: Literal["fill", "contain", "cover", "inside"] | None
    keep_aspect_ratio: bool | None
    zoom: float | None
    scale: float | None
    x_zoom: float | None
    y_zoom: float | None
    resolution: float | None
    padding: Length | None
    page_width: Length | None
    page_height: Length | None
    left: Length | None
    top: Length | None

    export_id: str | None
    area: Literal["auto", "page", "drawing", "cropped"] | None
    region: tuple[float, float, float, float] | None
    trim: bool | None
    rotate: int | None

    background: Color | None
    antialias: Literal["area", "seamless", "none"] | None
    debug_view: Literal["none", "heat", "tiles"] | None


class FrameOptions(PictureOptions, total=False):
    """Which frames of an animation are drawn."""

    fps: float | None
    duration: float | None
    max_frames: Limit


class EncodingOptions(TypedDict, total=False):
    """The file that holds the picture."""

    format: str | None
    quality: int | None
    compression: Compression | None
    colors: int | None


class OutputOptions(FrameOptions, EncodingOptions, total=False):
    """All that Document.render() takes."""

    loop: int | None
    sizes: Sequence[int | tuple[int, int]] | None


class RenderOptions(LoadingOptions, OutputOptions, total=False):
    """All that render() takes."""


class CanvasOptions(EncodingOptions, total=False):
    """All that Canvas.render() takes."""

    zoom: float | None
