"""Chromium reads every size of an icon. Skipped without it."""

from __future__ import annotations

import base64
import struct

from browser import Browser
from programs import ProgramTest, svg

READ = """(async () => {{
  const image = new Image();
  image.src = "data:image/x-icon;base64,{}";
  await image.decode();
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const at = (y) => [...canvas.getImageData(0, y, 1, 1).data];
  return [image.width, at(0), at(image.height / 2)];
}})()"""


class Readers(ProgramTest):
    def test_chromium_reads_every_size(self) -> None:
        """It shows an icon's largest picture, so each in turn is made the only one."""
        self.write("in.svg", svg('<rect width="40" height="20" fill="lime"/>'))
        file, _ = self.call("skrender", "in.svg", "-f", "ico", "--sizes", "16,32,48,256")
        browser = Browser(self)
        for index, side in enumerate((16, 32, 48, 256)):
            entry = file[6 + 16 * index :][:16]
            alone = file[:4] + struct.pack("<H", 1) + entry + file[22:]
            seen = browser.evaluate(READ.format(base64.b64encode(alone).decode()))
            self.assertEqual(seen, [side, [0, 0, 0, 0], [0, 255, 0, 255]])
