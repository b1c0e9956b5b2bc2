"""render(), which draws a document once, and Document, which keeps it for more."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn, overload

from . import _engines, _files, _native, _options, _values
from ._element import Element, Value
from ._errors import ArgumentError, Error
from ._keywords import DocumentOptions, FrameOptions, OutputOptions, PictureOptions, RenderOptions
from ._options import Options
from ._pixels import Pixels

if TYPE_CHECKING:
    from typing_extensions import Unpack

# What an engine may keep of paths, rasters and filter results, for the next drawing.
_DOCUMENT_CACHE_BYTES = 256 << 20
_ANIMATION_CACHE_BYTES = 32 << 20


class _Loaded:
    """A document in the library, and the ways to encode it."""

    def __init__(
        self,
        engine: _native.Engine,
        source: tuple[bytes | None, bytes],
        options: Options,
        loading: _options.Loading,
    ) -> None:
        path = source[0]
        self.engine = engine
        self.inputs = [path] if path else []
        if "stylesheet" in options:
            self.inputs.append(_values.path("stylesheet", options["stylesheet"]))
        try:
            self.handle = _native.load(engine, _options.read_timeout(options), *source, loading)
        except Error as error:
            error.source = os.fsdecode(path) if path else None
            raise

    def encode(self, kind: str, output: _options.Output, options: Options, timeout: float) -> bytes:
        start = (self.handle, timeout, _options.read_time(options))
        if _options.is_animation(options, kind):
            return _native.encode_animation(*start, output, _options.read_animation(options, kind))
        if kind == "pdf":
            resolution = output.dpi if "resolution" in options else 0
            return _native.encode_pdf(*start, output, resolution, _options.read_creation_time())
        if kind == "ico":
            pictures = _options.read_icon_pictures(options, output)
            images = tuple(_native.draw(*start, picture) for picture in pictures)
            return _native.encode_icon(self.engine, images, output.compression)
        return _native.encode(*start, output)

    def files_read(self) -> Iterator[bytes]:
        yield from self.inputs
        yield from _native.describe(self.handle)[3].split(b"\0")[:-1]


@overload
def render(
    source: _files.Source, output: None = None, **options: Unpack[RenderOptions]
) -> bytes: ...
@overload
def render(
    source: _files.Source, output: _files.Destination, **options: Unpack[RenderOptions]
) -> None: ...
def render(source: Any, output: Any = None, **options: Any) -> bytes | None:
    """Draws an SVG document, and returns the file's bytes or writes them to `output`.

    `source` is markup as str or bytes, a pathlib.Path, or an open file. `output` is a path or a
    binary file. The keywords are the command's options, such as width, background and format;
    RenderOptions lists them. The format follows the output's extension, and is otherwise PNG.
    """
    options = _values.keywords(options, RenderOptions.__optional_keys__)
    kind = _options.read_format(options, _files.name_of(output))
    moves = _options.is_animation(options, kind)
    needs_tree = moves or "export_id" in options or "area" in options
    loading = _options.read_loading(options, picture_only=not needs_tree, for_pdf=kind == "pdf")
    picture = _options.read_output(options, kind, loading.dpi)
    timeout = _options.read_timeout(options)
    content = _files.read_source(source)
    setup = _engines.read_setup(options, _ANIMATION_CACHE_BYTES if moves else 0)
    with _engines.borrow(setup) as engine:
        deadline = time.monotonic() + timeout
        loaded = _Loaded(engine, content, options, loading)
        remaining = timeout and max(deadline - time.monotonic(), 1e-9)
        data = loaded.encode(kind, picture, options, remaining)
    return _files.deliver(data, output, loaded.files_read())


class Document:
    """A parsed SVG document, to draw many times, to edit, and to ask what lies where.

    `source` is as for render(), and DocumentOptions lists the keywords. Coordinates are CSS pixels,
    from (0, 0) to the document's size. Any thread may use it; calls take turns.
    """

    def __init__(self, source: _files.Source, **options: Unpack[DocumentOptions]) -> None:
        given = _values.keywords(options, DocumentOptions.__optional_keys__)
        loading = _options.read_loading(given, picture_only=False, for_pdf=True)
        content = _files.read_source(source)
        self._dpi = loading.dpi
        self._time = loading.time
        self._timeout = _options.read_timeout(given)
        with _engines.borrow(_engines.read_setup(given, _DOCUMENT_CACHE_BYTES)) as engine:
            self._loaded = _Loaded(engine, content, given, loading)

    # ---- Size and time

    @property
    def size(self) -> tuple[float, float]:
        return _native.describe(self._loaded.handle)[:2]

    @property
    def width(self) -> float:
        return self.size[0]

    @property
    def height(self) -> float:
        return self.size[1]

    @property
    def duration(self) -> float:
        """The seconds that it takes to show all of its animations once; 0 if nothing moves."""
        return _native.describe(self._loaded.handle)[2]

    @property
    def time(self) -> float | None:
        """The moment that is drawn and hit-tested, in seconds. None is the document at rest."""
        return None if self._time == _options.AT_REST else self._time

    @time.setter
    def time(self, seconds: float | None) -> None:
        self._time = _options.read_time({} if seconds is None else {"time": seconds})

    # ---- Drawing

    def _with_time(self, options: Options) -> dict[str, Any]:
        """Adds the document's own timeout and moment, where the call has none."""
        moment = {} if self.time is None else {"time": self.time}
        return {"timeout": self._timeout, **moment, **options}

    @overload
    def render(self, output: None = None, **options: Unpack[OutputOptions]) -> bytes: ...
    @overload
    def render(self, output: _files.Destination, **options: Unpack[OutputOptions]) -> None: ...
    def render(self, output: Any = None, **options: Any) -> bytes | None:
        """Returns a file's bytes or writes them to `output`, as skrender.render() does."""
        options = self._with_time(_values.keywords(options, OutputOptions.__optional_keys__))
        kind = _options.read_format(options, _files.name_of(output))
        picture = _options.read_output(options, kind, self._dpi)
        data = self._loaded.encode(kind, picture, options, _options.read_timeout(options))
        return _files.deliver(data, output, self._loaded.files_read())

    def pixels(self, **options: Unpack[PictureOptions]) -> Pixels:
        """Draws the document, for NumPy or Pillow."""
        given = self._with_time(_values.keywords(options, PictureOptions.__optional_keys__))
        picture = _options.read_output(given, "rgba", self._dpi)
        timeout, moment = _options.read_timeout(given), _options.read_time(given)
        return Pixels._wrap(_native.draw(self._loaded.handle, timeout, moment, picture))

    def frames(self, **options: Unpack[FrameOptions]) -> Iterator[Pixels]:
        """Draws each frame as it is asked for: by default one whole loop, at 30 a second."""
        given = self._with_time(_values.keywords(options, FrameOptions.__optional_keys__))
        picture = _options.read_output(given, "rgba", self._dpi)
        timeout = _options.read_timeout(given)
        handle = self._loaded.handle
        plan = _options.read_animation(given, "rgba")._replace(still=False)
        start, fps, count = _native.plan_animation(handle, plan)
        moments = (start + index / fps for index in range(count))
        return (Pixels._wrap(_native.draw(handle, timeout, moment, picture)) for moment in moments)

    # ---- Finding elements

    def _edit(
        self,
        operation: str,
        element: int = 0,
        *,
        other: int = 0,
        name: str = "",
        value: str | None = None,
        box: tuple[float, float, float, float] = (0, 0, 0, 0),
    ) -> bytes | None:
        """One of the operations of native/edit.c."""
        name = _values.text("a name, a selector or text", name)
        handle = self._loaded.handle
        return _native.edit(
            handle, self._timeout, operation, element, other, name, value, self._time, box
        )

    def _elements(self, answer: bytes | None) -> list[Element]:
        return [Element(self, number) for number in memoryview(answer or b"").cast("I")]

    def _element(self, target: str | Element) -> Element:
        found = target if isinstance(target, Element) else self.find(target)
        if found is None:
            raise ArgumentError(f"no element has the id {target!r}")
        if found.document is not self:
            raise ArgumentError("the element belongs to another document")
        return found

    @property
    def root(self) -> Element:
        return self.select(":root")[0]

    def find(self, id: str) -> Element | None:
        return next(iter(self._elements(self._edit("find", name=id))), None)

    def select(self, selectors: str) -> list[Element]:
        """All elements that match a list of CSS selectors, in the document's order."""
        return self._elements(self._edit("select", name=selectors))

    def element_at(self, x: float, y: float) -> Element | None:
        """The topmost element at a point, as a pointer would hit it in a browser."""
        point = (_values.number("x", x), _values.number("y", y), 0, 0)
        return next(iter(self._elements(self._edit("element_at", box=point))), None)

    def elements_in(self, x: float, y: float, width: float, height: float) -> list[Element]:
        """All elements that reach into a box, from the top down."""
        box = _values.rectangle("the box", (x, y, width, height))
        return self._elements(self._edit("elements_in", box=box))

    # ---- Editing. These take an id or an Element, which has more such methods.

    def get_attribute(self, id: str | Element, name: str) -> str | None:
        return self._element(id).get_attribute(name)

    def set_attribute(self, id: str | Element, name: str, value: Value) -> None:
        self._element(id).set_attribute(name, value)

    def set_style(self, id: str | Element, name: str, value: Value) -> None:
        self._element(id).set_style(name, value)

    def set_text(self, id: str | Element, text: str) -> None:
        self._element(id).text = text

    @contextlib.contextmanager
    def batch(self) -> Iterator[None]:
        """Makes the edits of a `with` block at once, which is faster. An exception undoes them."""
        self._edit("begin_edits")
        try:
            yield
        except BaseException:
            self._edit("cancel_edits")
            raise
        self._edit("end_edits")

    def to_svg(self) -> str:
        """The document as it is now. It keeps its comments, and is indented anew."""
        return (self._edit("write") or b"").decode()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Document cannot be copied or pickled; load another from its to_svg()")

    def __repr__(self) -> str:
        return "<skrender.Document {:g}x{:g}>".format(*self.size)

    def _repr_png_(self) -> bytes:
        """For Jupyter."""
        return self.render(zoom=1, width=2048, height=2048)
