"""The elements of a Document."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING, NamedTuple, Union

from . import _values
from ._errors import ArgumentError

if TYPE_CHECKING:
    from ._document import Document

Value = Union[str, float, None]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class _Place(NamedTuple):
    name: str
    line: int
    parent: int
    first_child: int
    next_sibling: int


def _value_text(value: Value) -> str | None:
    if value is None:
        return None
    if isinstance(value, str):
        return _values.text("a value", value)
    return repr(_values.number("a value that is no str", value)).removesuffix(".0")


class Element:
    """An element of a Document. Once it is removed, using it raises ArgumentError.

    Setting a value to None removes it. An edit that fails leaves the document as it was.
    """

    def __init__(self, document: Document, number: int) -> None:
        self.document = document
        self._number = number

    def _get(self, operation: str, name: str = "") -> str | None:
        answer = self.document._edit(operation, self._number, name=name)
        return None if answer is None else answer.decode()

    def _set(self, operation: str, name: str, value: Value = None) -> None:
        self.document._edit(operation, self._number, name=name, value=_value_text(value))

    def _locate(self) -> _Place:
        answer = self.document._edit("locate", self._number) or b""
        return _Place(answer[16:].decode(), *struct.unpack_from("4I", answer))

    def _related(self, number: int) -> Element | None:
        return Element(self.document, number) if number else None

    @property
    def id(self) -> str | None:
        return self.get_attribute("id")

    @property
    def tag(self) -> str:
        """The name without a prefix, such as "rect"."""
        return self._locate().name

    @property
    def line(self) -> int:
        """In the text that was loaded. An element that was inserted has its parent's."""
        return self._locate().line

    @property
    def parent(self) -> Element | None:
        return self._related(self._locate().parent)

    @property
    def children(self) -> list[Element]:
        children = []
        child = self._related(self._locate().first_child)
        while child:
            children.append(child)
            child = self._related(child._locate().next_sibling)
        return children

    def get_attribute(self, name: str) -> str | None:
        return self._get("get_attribute", name)

    def set_attribute(self, name: str, value: Value) -> None:
        self._set("set_attribute", name, value)

    def get_style(self, name: str) -> str | None:
        """A property of the style attribute, which may be a custom one such as "--accent"."""
        return self._get("get_style", name)

    def set_style(self, name: str, value: Value) -> None:
        self._set("set_style", name, value)

    def has_class(self, name: str) -> bool:
        return self._get("has_class", name) is not None

    def add_class(self, name: str) -> None:
        self._set("set_class", name, "present")

    def remove_class(self, name: str) -> None:
        self._set("set_class", name, None)

    @property
    def text(self) -> str:
        """All text under the element. Setting it replaces the children, and it is never markup."""
        return self._get("get_text") or ""

    @text.setter
    def text(self, text: str) -> None:
        self._set("set_text", text)

    def insert(self, markup: str, before: Element | None = None) -> Element | None:
        """Adds markup as the last children, or before a child. Returns the first new element."""
        sibling = 0 if before is None else self.document._element(before)._number
        answer = self.document._edit("insert", self._number, other=sibling, name=markup)
        return next(iter(self.document._elements(answer)), None)

    def remove(self) -> None:
        self.document._edit("remove", self._number)

    def bounds(self, *, painted: bool = False) -> Box:
        """Around the outlines; or with `painted` around strokes, markers and filters too."""
        name = self.id
        if name is None or self.document.find(name) != self:
            raise ArgumentError(f"{self!r} needs an id of its own to be measured")
        answer = self.document._edit("bounds", name=name) or b""
        geometry, all_paint = struct.iter_unpack("4d", answer)
        x0, y0, x1, y1 = all_paint if _values.flag("painted", painted) else geometry
        return Box(x0, y0, x1 - x0, y1 - y0)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Element):
            return NotImplemented
        return other.document is self.document and other._number == self._number

    def __hash__(self) -> int:
        return hash((self.document, self._number))

    def __repr__(self) -> str:
        try:
            return f"<skrender.Element {self.tag} id={self.id!r}>"
        except ArgumentError:
            return "<skrender.Element, removed>"
