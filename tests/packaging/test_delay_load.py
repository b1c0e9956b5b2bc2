"""The skrender command loads a library only when a document needs it."""

from __future__ import annotations

import os
import re

from consumer import SQUARE, ConsumerTest
from programs import svg

LABEL = svg('<text y="15">Hi</text>')


class DelayLoad(ConsumerTest):
    def draw(self, document: str, status: int = 0, **variables: str) -> str:
        source = str(self.write("in.svg", document))
        child = self.start("skrender", source, "-o", "out.png", env=os.environ | variables)
        return self.finish(child, status)[1]

    def loaded_for(self, document: str) -> set[str]:
        return set(re.findall(r"file=lib([a-z]+)", self.draw(document, LD_DEBUG="files")))

    def test_an_icon_loads_neither_fonts_nor_other_codecs(self) -> None:
        self.assertEqual(self.loaded_for(SQUARE) - {"z"}, {"c", "m"})  # zlib may be linked in
        self.assertLessEqual({"freetype", "harfbuzz"}, self.loaded_for(LABEL))

    def test_a_library_that_cannot_be_loaded_is_named(self) -> None:
        broken = str(self.write("broken/libharfbuzz.so.0", "no library").parent)
        self.draw(SQUARE, LD_LIBRARY_PATH=broken)
        square = self.read("out.png")
        said = self.draw(LABEL, status=1, LD_LIBRARY_PATH=broken)
        self.assertRegex(said, r"cannot load a library: .*libharfbuzz\.so\.0")
        self.assertEqual(self.read("out.png"), square)
