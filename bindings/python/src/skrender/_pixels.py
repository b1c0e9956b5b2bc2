"""Pictures as pixels: from and to NumPy and Pillow, to files, and compared with each other."""

from __future__ import annotations

import os
import struct
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from . import _engines, _files, _native, _options, _values
from ._errors import ArgumentError
from ._keywords import EncodingOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _to_rgba(samples: bytes, channels: int) -> bytes:
    """From gray, gray and alpha, or RGB."""
    if channels == 4:
        return samples
    rgba = bytearray(b"\xff") * (len(samples) // channels * 4)
    for channel in range(3):
        rgba[channel::4] = samples[channel if channels == 3 else 0 :: channels]
    if channels == 2:
        rgba[3::4] = samples[1::2]
    return bytes(rgba)


def _read_array(array: Any) -> tuple[bytes, int, int]:
    """RGBA bytes, the width and the height."""
    if hasattr(array, "getbands"):  # Pillow's, which may have a palette
        if array.mode.startswith(("I", "F")):  # converting would clip them
            raise ArgumentError(f"an image must have 8 bits a channel, not the mode {array.mode}")
        return (array.convert("RGBA").tobytes(), array.width, array.height)
    wanted = "a picture file's bytes or Path, a Pillow image or an array"
    try:
        view = memoryview(array)
    except TypeError:
        raise _values.wrong_type("a picture", array, wanted) from None
    height, width, channels = (*(view.shape or ()), 1, 1, 1)[:3]
    if view.format[-1:] != "B" or view.ndim not in (2, 3) or not 1 <= channels <= 4:
        raise ArgumentError(
            "an array must be of uint8, with the shape (height, width) or (height, width, 1 to 4); "
            f"this one has the format {view.format!r} and the shape {view.shape}"
        )
    return _to_rgba(view.tobytes(), channels), width, height


def read_image(picture: Any, *, convert_colors: bool) -> _native.Image:
    if isinstance(picture, Pixels):
        return picture._image
    if isinstance(picture, os.PathLike):
        with open(picture, "rb") as file:
            picture = file.read()
    with _engines.borrow() as engine:
        if isinstance(picture, (bytes, bytearray)):
            return _native.decode_image(engine, bytes(picture), convert_colors)
        return _native.create_image(engine, *_read_array(picture))


def _from_rgba(rgba: bytes, width: int, height: int) -> Pixels:
    with _engines.borrow() as engine:
        return Pixels._wrap(_native.create_image(engine, rgba, width, height))


class Pixels(_native.PixelBuffer):
    """Read-only RGBA pixels with straight alpha, as a buffer of the shape (height, width, 4).

    numpy.asarray(pixels) and PIL.Image.fromarray(pixels) use them without a copy.

    Pixels(picture) takes a PNG, JPEG, WebP, GIF or BMP file as bytes or a Path, a Pillow image, or
    an array of uint8 with one to four channels.
    """

    __slots__ = ()

    def __new__(cls, picture: object) -> Pixels:
        return cls._wrap(read_image(picture, convert_colors=True))

    @classmethod
    def _wrap(cls, image: _native.Image) -> Pixels:
        return _native.PixelBuffer.__new__(cls, image)

    @property
    def shape(self) -> tuple[int, ...]:
        return memoryview(self).shape or ()

    @property
    def width(self) -> int:
        return self.shape[1]

    @property
    def height(self) -> int:
        return self.shape[0]

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def __array_interface__(self) -> dict[str, object]:
        return {"version": 3, "shape": self.shape, "typestr": "|u1"}

    def __getitem__(self, point: tuple[int, int]) -> tuple[int, ...]:
        """The red, green, blue and alpha at [y, x], as in an array."""
        y, x = point
        return tuple(memoryview(self)[y, x, channel] for channel in range(4))

    def tobytes(self) -> bytes:
        return memoryview(self).tobytes()

    @overload
    def encode(self, output: None = None, **options: Unpack[EncodingOptions]) -> bytes: ...
    @overload
    def encode(self, output: _files.Destination, **options: Unpack[EncodingOptions]) -> None: ...
    def encode(self, output: Any = None, **options: Any) -> bytes | None:
        """Returns a PNG, JPEG or WebP file, or writes it to `output`."""
        options = _values.keywords(options, EncodingOptions.__optional_keys__)
        kind = _options.read_format(options, _files.name_of(output))
        _values.choice("the format of pixels", kind, _options.CODECS)
        to = _options.read_output(options, kind, _options.DEFAULT_DPI)
        with _engines.borrow() as engine:
            data = _native.encode_image(
                engine, self._image, to.codec, to.compression, to.quality, to.dpi, to.colors
            )
        return _files.deliver(data, output)

    def __reduce__(self) -> tuple[object, ...]:
        return _from_rgba, (self.tobytes(), self.width, self.height)

    def __repr__(self) -> str:
        return f"<skrender.Pixels {self.width}x{self.height}>"

    def _repr_png_(self) -> bytes:
        return self.encode()


class Comparison(NamedTuple):
    """What compare() finds. It is true if the pictures are alike."""

    alike: bool
    same_size: bool
    different: int  # pixels
    largest: int  # the most that a channel is off, of 255
    box: tuple[int, int, int, int]  # x, y, width and height around the pixels that differ
    difference: Pixels  # a faint copy of the expected picture, with those pixels in red

    def __bool__(self) -> bool:
        return self.alike


def compare(
    expected: object,
    actual: object,
    *,
    tolerance: int = 2,
    allow_antialiasing: bool = False,
    allowed_pixels: int = 0,
    allowed_share: float = 0,
    delta_e: float = 0,
    ignore: Iterable[tuple[float, float, float, float]] = (),
) -> Comparison:
    """Compares two pictures as skdiff does. Each is anything that Pixels() takes.

    A channel may be off by `tolerance`, or a colour by the CIEDE2000 difference `delta_e`. So many
    pixels, or such a share of them from 0 to 1, may still differ. `ignore` has (x, y, width,
    height) boxes to leave out.
    """
    boxes = (_values.rectangle("ignore", box) for box in _values.several("ignore", ignore))
    settings = (
        _values.whole("tolerance", tolerance, 0, 255),
        _values.flag("allow_antialiasing", allow_antialiasing),
        _values.whole("allowed_pixels", allowed_pixels, 0, 2**63),
        _values.number("allowed_share", allowed_share, 0, 1),
        _values.number("delta_e", delta_e, 0),
        b"".join(struct.pack("4d", *box) for box in boxes),
    )
    first, second = (read_image(each, convert_colors=False) for each in (expected, actual))
    with _engines.borrow() as engine:
        alike, same_size, different, largest, corners, difference = _native.compare(
            engine, first, second, *settings
        )
    x0, y0, x1, y1 = map(int, corners)
    box = (x0, y0, x1 - x0, y1 - y0)
    return Comparison(
        bool(alike), bool(same_size), different, largest, box, Pixels._wrap(difference)
    )
