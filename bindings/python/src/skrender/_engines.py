"""Keeps engines warm. An engine is a context with its fonts and threads; see native/engine.c.

Calls that agree on the EngineOptions share a list of idle engines. A call takes one and puts it
back, so there are as many as calls have run at once. Those steps are atomic under the GIL, and so
there is no lock that a fork could leave held.
"""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from . import _native, _values

_FONT_FILE, _FONT_DIR, _FONT_BYTES = range(3)
_FAMILIES = ("font", "serif", "sans_serif", "monospace", "cursive", "fantasy")
_FAMILY_KEYWORDS = tuple(f"{generic}_family" for generic in _FAMILIES)
_LIMITS = {name.replace("-", "_"): row for name, row in _native.limits().items()}
_LIFTED_BY_UNLIMITED = ("max_input", "max_elements", "max_memory", "max_work")

_STACK_PER_LEVEL = 8 << 10  # as skrender/document.h asks
_MIN_STACK = 8 << 20
_MAX_DEPTH = 1 << 18  # a higher max_depth is taken as this, whose stack is 2 GiB

# "auto" would look for a GPU at the first heavy picture. That loads every OpenCL driver into the
# interpreter, and PoCL then takes over its signal handlers and swallows SIGUSR1.
_DEFAULT_DEVICE = "native"

_KEPT_SETUPS = 8
_KEPT_ENGINES = max(os.cpu_count() or 1, 8)  # of each setup

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_native.before_fork,
        after_in_parent=_native.after_fork_in_parent,
        after_in_child=_native.after_fork_in_child,
    )


class Font(NamedTuple):
    kind: int
    source: bytes  # a path, or the font itself
    version: tuple[int, int] = (0, 0)  # a file that has changed needs a new engine


class Setup(NamedTuple):
    """The checked EngineOptions."""

    device: str = _DEFAULT_DEVICE
    config: str | None = None
    threads: int = 0
    system_fonts: bool = True
    fonts: tuple[Font, ...] = ()
    families: tuple[tuple[int, str], ...] = ()
    limits: tuple[tuple[str, int], ...] = ()
    cache_bytes: int = 0  # for work that later drawings may use again


def _font_at(kind: int, path: bytes) -> Font:
    status = os.stat(os.fsdecode(path))
    return Font(kind, path, (status.st_mtime_ns, status.st_size))


def _read_fonts(options: Mapping[str, Any]) -> Iterator[Font]:
    for font in _values.one_or_more("use_font_file", options.get("use_font_file", ())):
        if isinstance(font, bytes):
            yield Font(_FONT_BYTES, font)
        else:
            yield _font_at(_FONT_FILE, _values.path("use_font_file", font))
    for folder in _values.one_or_more("use_fonts_dir", options.get("use_fonts_dir", ())):
        yield _font_at(_FONT_DIR, _values.folder("use_fonts_dir", folder))


def _read_limits(options: Mapping[str, Any]) -> dict[str, int]:
    unlimited = _values.flag("unlimited", options.get("unlimited", False))
    limits = dict.fromkeys(_LIFTED_BY_UNLIMITED if unlimited else (), _values.NO_LIMIT)
    limits.update((name, _values.limit(name, options[name])) for name in _LIMITS if name in options)
    if "max_depth" in limits:
        limits["max_depth"] = min(limits["max_depth"], _MAX_DEPTH)
    return limits


def read_setup(options: Mapping[str, Any], cache_bytes: int) -> Setup:
    return Setup(
        device=_values.text("device", str(options.get("device", _DEFAULT_DEVICE))),
        config=os.fsdecode(options["config"]) if "config" in options else None,
        threads=_values.whole("threads", options.get("threads", 0), 0, 1024),
        system_fonts=not _values.flag("skip_system_fonts", options.get("skip_system_fonts", False)),
        fonts=tuple(_read_fonts(options)),
        families=tuple(
            (generic, _values.text(name, options[name]))
            for generic, name in enumerate(_FAMILY_KEYWORDS)
            if name in options
        ),
        limits=tuple(_read_limits(options).items()),
        cache_bytes=cache_bytes,
    )


def _open(setup: Setup) -> _native.Engine:
    depth = dict(setup.limits).get("max_depth", _LIMITS["max_depth"][1])
    stack = max(depth * _STACK_PER_LEVEL, _MIN_STACK)
    engine = _native.open_engine(
        setup.device, setup.config, setup.threads, stack, setup.cache_bytes, setup.system_fonts
    )
    for name, value in setup.limits:
        _native.set_limit(engine, _LIMITS[name][0], value)
    for font in setup.fonts:
        _native.add_font(engine, font.kind, font.source)
    for generic, family in setup.families:
        _native.set_family(engine, generic, family)
    return engine


@functools.lru_cache(maxsize=_KEPT_SETUPS)
def _idle_engines(setup: Setup) -> list[_native.Engine]:
    return []


DEFAULT_SETUP = Setup()


@contextlib.contextmanager
def borrow(setup: Setup = DEFAULT_SETUP) -> Iterator[_native.Engine]:
    """Lends an engine. What is made with it may use it later too, taking turns with others."""
    idle = _idle_engines(setup)
    engine = None
    with contextlib.suppress(IndexError):
        engine = idle.pop()
    engine = engine or _open(setup)
    try:
        yield engine
    finally:
        if len(idle) < _KEPT_ENGINES:
            idle.append(engine)
