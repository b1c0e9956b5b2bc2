"""Reads PNG files of up to 8 bits, with none of the project's own code."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator

Color = tuple[int, ...]
CLEAR, WHITE = (0, 0, 0, 0), (255, 255, 255, 255)
RED, LIME, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


def chunks(file: bytes) -> Iterator[tuple[bytes, bytes]]:
    assert file.startswith(b"\x89PNG\r\n\x1a\n")
    at = 8
    while at < len(file):
        end = at + 8 + int.from_bytes(file[at : at + 4], "big")
        assert zlib.crc32(file[at + 4 : end]).to_bytes(4, "big") == file[end : end + 4]
        yield file[at + 4 : at + 8], file[at + 8 : end]
        at = end + 4


def predict(kind: int, left: int, up: int, corner: int) -> int:
    if kind == 4:
        return min(left, up, corner, key=lambda value: abs(left + up - corner - value))
    return (0, left, up, (left + up) // 2)[kind]


class Picture:
    def __init__(self, file: bytes) -> None:
        parts = list(chunks(file))
        assert (parts[0][0], parts[-1][0]) == (b"IHDR", b"IEND")
        width, height, depth, kind = struct.unpack(">IIBB", parts[0][1][:10])
        assert depth == 8 or kind == 3
        named = dict(parts)
        colors, alphas = named.get(b"PLTE", b""), named.get(b"tRNS", b"").ljust(256, b"\xff")
        self.palette = [(*colors[3 * i : 3 * i + 3], alphas[i]) for i in range(len(colors) // 3)]
        self.depth: int = depth
        self.size: tuple[int, int] = (width, height)
        self.channels = {0: 1, 3: 1, 4: 2, 2: 3, 6: 4}[kind]
        self.lines = zlib.decompress(b"".join(data for name, data in parts if name == b"IDAT"))
        self.row_size: int = (width * self.channels * depth + 7) // 8
        assert len(self.lines) == height * (1 + self.row_size)
        self.rows: list[bytearray] = []

    def row(self, y: int) -> bytearray:
        step, size = self.channels, self.row_size
        while len(self.rows) <= y:
            start = len(self.rows) * (size + 1)
            kind, row = self.lines[start], bytearray(self.lines[start + 1 : start + 1 + size])
            above = self.rows[-1] if self.rows else bytearray(size)
            for i in range(size if kind else 0):
                left, corner = (row[i - step], above[i - step]) if i >= step else (0, 0)
                row[i] = (row[i] + predict(kind, left, above[i], corner)) % 256
            self.rows.append(row)
        return self.rows[y]

    def at(self, x: int, y: int) -> Color:
        if self.palette:
            byte, bit = divmod(x * self.depth, 8)
            return self.palette[self.row(y)[byte] >> (8 - self.depth - bit) & (1 << self.depth) - 1]
        stored = tuple(self.row(y)[x * self.channels : (x + 1) * self.channels])
        color = stored[:3] if self.channels >= 3 else stored[:1] * 3
        return (*color, 255 if self.channels % 2 else stored[-1])

    def box_of(self, color: Color) -> tuple[int, int, int, int] | None:
        """X, Y, W and H around the pixels of exactly this colour."""
        width, height = self.size
        found = [(x, y) for y in range(height) for x in range(width) if self.at(x, y) == color]
        if not found:
            return None
        xs, ys = zip(*found)
        return min(xs), min(ys), max(xs) + 1 - min(xs), max(ys) + 1 - min(ys)
