"""Checks the values that users pass. Each function takes the argument's name, for its message."""

from __future__ import annotations

import difflib
import functools
import math
import numbers
import os
import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any

from . import _native
from ._errors import ArgumentError

RGBA = tuple[float, float, float, float]

_NUMBER_AND_UNIT = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*([a-z%]*)\s*", re.I)
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "pc": 6}
_BYTE_UNITS = {
    letter + ending: 1024 ** (place + 1)
    for place, letter in enumerate("kmgt")
    for ending in ("", "b", "ib")
}
NO_LIMIT = 2**64 - 1


def _complaint(name: str, value: object, wanted: str) -> str:
    return f"{name} must be {wanted}, not {value!r:.80}"


def wrong_type(name: str, value: object, wanted: str) -> TypeError:
    return TypeError(_complaint(name, value, wanted))


def wrong_value(name: str, value: object, wanted: str) -> ArgumentError:
    return ArgumentError(_complaint(name, value, wanted))


def keywords(given: Mapping[str, Any], allowed: Collection[str]) -> dict[str, Any]:
    """Refuses a keyword that is not allowed, and drops those that are None."""
    for name in given:
        if name not in allowed:
            near = difflib.get_close_matches(name, allowed, 1, cutoff=0.55)
            hint = f"; did you mean {near[0]!r}?" if near else ""
            raise TypeError(f"unexpected keyword argument {name!r}{hint}")
    return {name: value for name, value in given.items() if value is not None}


def _is_number(value: object) -> bool:
    """NumPy's scalars are Real. The two plain types come first, since they are quicker to test."""
    return isinstance(value, (int, float, numbers.Real)) and not isinstance(value, bool)


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    if not _is_number(value):
        raise wrong_type(name, value, "a number")
    if not (low <= value <= high and abs(value) < 1e300):
        bounds = f"from {low:g} to {high:g}" if high < math.inf else f"at least {low:g}"
        raise wrong_value(name, value, bounds if low > -math.inf else "finite")
    return float(value)


def whole(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> int:
    checked = number(name, value, low, high)
    if not checked.is_integer():
        raise wrong_value(name, value, "a whole number")
    return int(checked)


def several(name: str, value: Any, count: int | None = None) -> tuple[Any, ...]:
    """The items of a list, a tuple, an array or the like."""
    wanted = f"a sequence of {count} items" if count else "a sequence"
    if not isinstance(value, Iterable) or isinstance(value, (str, bytes)):
        raise wrong_type(name, value, wanted)
    items = tuple(value)
    if count and len(items) != count:
        raise wrong_value(name, value, wanted)
    return items


def one_or_more(name: str, value: Any) -> tuple[Any, ...]:
    return (value,) if isinstance(value, (str, bytes, os.PathLike)) else several(name, value)


def rectangle(name: str, value: Any) -> tuple[float, float, float, float]:
    """From (x, y, width, height) to the library's two corners."""
    x, y, width, height = (number(name, item) for item in several(name, value, 4))
    if not (x + width > x and y + height > y):
        raise wrong_value(name, value, "(x, y, width, height) with a positive width and height")
    return x, y, x + width, y + height


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, Hashable) or value not in (True, False):
        raise wrong_type(name, value, "True or False")
    return bool(value)


def text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, value, "a str")
    if "\0" in value:
        raise wrong_value(name, value, "free of null characters")
    value.encode()  # raises for a lone surrogate
    return value


def choice(name: str, value: Any, words: Sequence[str]) -> int:
    """The place of the value among the words, in any case."""
    lowered = text(name, value).lower()
    for place, word in enumerate(words):
        if word.lower() == lowered:
            return place
    raise wrong_value(name, value, "one of " + ", ".join(map(repr, words)))


def path(name: str, value: Any) -> bytes:
    """An absolute path, so that it means the same after os.chdir()."""
    if not isinstance(value, (str, os.PathLike)):
        raise wrong_type(name, value, "a path")
    encoded = os.fsencode(value)
    if not encoded or b"\0" in encoded:
        raise wrong_value(name, value, "a path")
    return encoded if os.path.isabs(encoded) else os.path.join(os.getcwdb(), encoded)


def folder(name: str, value: Any) -> bytes:
    found = path(name, value)
    if not os.path.isdir(found):
        raise wrong_value(name, value, "a folder that exists")
    return found


def split_unit(value: Any) -> tuple[Any, str]:
    """Gives (2.5, "cm") for "2.5cm". What has no such form comes back whole, without a unit."""
    match = _NUMBER_AND_UNIT.fullmatch(value) if isinstance(value, str) else None
    return (float(match[1]), match[2].lower()) if match else (value, "")


def length(name: str, value: Any, dpi: float, *, positive: bool = False) -> float:
    """In pixels."""
    amount, unit = split_unit(value)
    wanted = f"a {'positive ' if positive else ''}length such as 640, '10cm' or '2in'"
    if isinstance(amount, str) or unit not in ("", "px", *_PER_INCH):
        raise wrong_value(name, value, wanted)
    checked = number(name, amount)
    if positive and checked <= 0:
        raise wrong_value(name, value, wanted)
    return checked * (1 / _PER_INCH[unit]) * dpi if unit in _PER_INCH else checked


def limit(name: str, value: Any) -> int:
    if isinstance(value, Hashable) and value in (math.inf, "none"):
        return NO_LIMIT
    amount, unit = split_unit(value)
    if isinstance(amount, str) or unit not in ("", *_BYTE_UNITS):
        raise wrong_value(name, value, "a number, an amount such as '64M', or math.inf")
    return min(int(number(name, amount, 0) * _BYTE_UNITS.get(unit, 1)), NO_LIMIT)


_parse_color = functools.lru_cache(maxsize=256)(_native.parse_color)


def color(name: str, value: Any) -> RGBA:
    if isinstance(value, str):
        parsed = _parse_color("transparent" if value.lower() == "none" else text(name, value))
        if not parsed:
            raise wrong_value(name, value, "a CSS colour such as 'white' or '#0f08'")
        return parsed
    channels = [whole(name, item, 0, 255) / 255 for item in several(name, value)]
    if len(channels) not in (3, 4):
        raise wrong_value(name, value, "a CSS colour, or three or four numbers from 0 to 255")
    red, green, blue, alpha = (*channels, 1.0)[:4]
    return red, green, blue, alpha
