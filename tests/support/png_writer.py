"""Writes PNG files, with none of the project's own code."""

from __future__ import annotations

import struct
import zlib


def chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png_of(rows: list[list[tuple[int, ...]]], level: int = 6) -> bytes:
    """The pixels are all RGB, or all RGBA. `level` is zlib's."""
    kind = {3: 2, 4: 6}[len(rows[0][0])]
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, kind, 0, 0, 0)
    lines = b"".join(b"\0" + b"".join(map(bytes, row)) for row in rows)
    chunks = (
        chunk(b"IHDR", header),
        chunk(b"IDAT", zlib.compress(lines, level)),
        chunk(b"IEND", b""),
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)
