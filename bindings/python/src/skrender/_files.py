"""Where documents come from, and where pictures go."""

from __future__ import annotations

import contextlib
import errno
import io
import os
import re
from collections.abc import Iterable
from typing import Any, Protocol, Union

from . import _engines, _native, _values
from ._errors import ArgumentError, ParseError
from ._keywords import FilePath


class Readable(Protocol):
    def read(self) -> bytes | str: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> int | None: ...


Source = Union[str, bytes, bytearray, memoryview, "os.PathLike[str]", Readable]
Destination = Union[FilePath, Writable]


def _encode_markup(markup: str) -> bytes:
    """Text is decoded already, so a byte order mark overrules the encoding that it declares."""
    if "<" not in markup and markup.strip():
        raise ParseError(
            f"{markup!r:.80} is not SVG. A str is always markup; for a file, pass a pathlib.Path"
        )
    return markup.encode("utf-8-sig")


def read_source(source: Any) -> tuple[bytes | None, bytes]:
    """The path of a document, or else None and its bytes.

    A str is never taken for a path: a server would then draw whichever of its files a client named.
    """
    if isinstance(source, os.PathLike):
        path = _values.path("source", source)
        os.stat(source)  # raises FileNotFoundError, as open() would
        return path, b""
    content = source.read() if hasattr(source, "read") else source
    if isinstance(content, str):
        return None, _encode_markup(content)
    if isinstance(content, (bytes, bytearray, memoryview)):
        return None, bytes(content)
    raise _values.wrong_type(
        "source", source, "SVG as str or bytes, a pathlib.Path or an open file"
    )


def name_of(destination: Any) -> str | None:
    """The name whose extension chooses the format. This also checks the destination's type."""
    if destination is None:
        return None
    if isinstance(destination, (str, os.PathLike)):
        return os.fsdecode(_values.path("output", destination))
    if not hasattr(destination, "write") or isinstance(destination, io.TextIOBase):
        raise _values.wrong_type("output", destination, "a path or a binary file")
    name = getattr(destination, "name", None)
    known = isinstance(name, str) and re.search(r"\.(jpe?g|webp|apng|gif|ico|pdf)$", name, re.I)
    return name if known else None


def _write_all(file: Writable, data: bytes) -> None:
    """A raw file or a socket may take only a part at a time."""
    written = file.write(data)
    while isinstance(file, io.RawIOBase) and written != len(data):
        if not written:
            raise BlockingIOError(errno.EAGAIN, "the output took only a part of the picture")
        data = data[written:]
        written = file.write(data)


def deliver(data: bytes, destination: Any, inputs: Iterable[bytes] = ()) -> bytes | None:
    """Returns the bytes, or writes them. A file appears whole, and replaces none of `inputs`."""
    if destination is None:
        return data
    if not isinstance(destination, (str, os.PathLike)):
        _write_all(destination, data)
        return None
    path = _values.path("output", destination)
    for used in inputs:
        with contextlib.suppress(OSError):  # one of the two does not exist
            if os.path.samefile(used, path):
                raise ArgumentError(f"the output would replace {os.fsdecode(used)!r}, an input")
    with _engines.borrow() as engine:
        _native.save(engine, path, data)
    return None
