"""The exceptions and the warning, and how the library's statuses become them."""

from __future__ import annotations

import inspect
import os
import warnings


class Error(Exception):
    """The base of skrender's exceptions.

    `line` and `column` count from 1, and are None where the cause has no place in the document.
    `source` is the document's file, if it has one.
    """

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.column = column
        self.source: str | None = None

    def __str__(self) -> str:
        place = [self.source, self.line and f"line {self.line}"]
        place.append(self.column and f"column {self.column}")
        prefix = ", ".join(part for part in place if part)
        return f"{prefix}: {self.message}" if prefix else self.message


class ArgumentError(Error, ValueError):
    """An option or an edit has a value that it cannot have."""


class ParseError(Error, ValueError):
    """A document, an image or a font is malformed; or it gave a warning, with `strict`."""


class LimitError(Error):
    """The work would pass one of the `max_*` options."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device has no more memory."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class DeviceError(Error):
    """The device is missing or has failed."""


class RenderTimeoutError(Error, TimeoutError):
    """The call took longer than its `timeout`."""


class UnsupportedError(Error):
    """This build lacks a library that the feature needs."""


class RenderWarning(UserWarning):
    """Something in a document was left out. `line` is its line, or None."""

    line: int | None = None


# By skr_status.
_ERRORS: dict[int, type[Error]] = {
    1: ArgumentError,
    2: ParseError,
    3: LimitError,
    4: OutOfMemoryError,
    5: FileError,
    6: DeviceError,
    7: RenderTimeoutError,
    9: UnsupportedError,
}


def _warn(line: int, message: str) -> None:
    """Issues a warning from the first caller outside this package.

    warnings.warn() would remember each message for ever, so as to show it once. Messages quote
    the documents, so a server's memory would grow with every upload.
    """
    warning = RenderWarning(f"line {line}: {message}" if line else message)
    warning.line = line or None
    frame = inspect.currentframe()
    assert frame
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    module = frame.f_globals.get("__name__", "<unknown>")
    warnings.warn_explicit(warning, RenderWarning, frame.f_code.co_filename, frame.f_lineno, module)


def _printable(message: bytes) -> str:
    """Messages quote documents, which must not be able to steer a terminal or forge a log line."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in os.fsdecode(message))


def report(status: int, message: bytes, line: int, column: int, warned: bytes) -> None:
    """The native module calls this after a call that has failed or warned."""
    for entry in warned.split(b"\0")[:-1]:
        number, _, text = entry.partition(b" ")
        _warn(int(number), _printable(text))
    if status:
        raise _ERRORS.get(status, Error)(_printable(message), line or None, column or None)
