"""Includes point one way, and each type's name is defined once."""

import re
import unittest
from collections import Counter
from itertools import product
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]

# From the bottom up. A folder may include only those on earlier lines.
LAYERS = [
    "os kernels",
    "base",
    "xml css geometry platforms compare",
    "scene runtime",
    "text stages codec",
    "svg filter output",
    "html draw pdf",
]
LEVELS = {folder: level for level, line in enumerate(LAYERS) for folder in line.split()}

# A build has only one of each pair.
ALTERNATIVES = [("os/posix/", "os/windows/"), ("text/system_folders", "text/system_fontconfig")]


def read_sources():
    """The library's private files, by the names under which they are included."""
    roots = {"pipeline": SOURCE / "pipeline", "kernels": SOURCE, "platforms": SOURCE}
    return {
        path.relative_to(root).as_posix(): path.read_text()
        for top, root in roots.items()
        for path in (SOURCE / top).rglob("*")
        if path.suffix in {".c", ".h", ".cl"} and "include" not in path.relative_to(root).parts
    }


def folder_of(name):
    return name.split("/")[0]


def includes_of(text):
    return re.findall(r'^\s*#\s*include "(\w+/[^"]+)"', text, re.MULTILINE)


def wrong_way(sources):
    return [
        f"{name} includes {other}"
        for name, text in sources.items()
        for other in includes_of(text)
        if folder_of(other) != folder_of(name)
        and LEVELS[folder_of(other)] >= LEVELS[folder_of(name)]
    ]


def folders_reached(sources, folder):
    """All that the folder's files include, directly or not."""
    seen = {name for name in sources if folder_of(name) == folder}
    todo = list(seen)
    while todo:
        fresh = set(includes_of(sources.get(todo.pop(), ""))) - seen
        seen |= fresh
        todo += fresh
    return {folder_of(name) for name in seen}


class Includes(unittest.TestCase):
    sources = read_sources()

    def test_they_point_one_way(self):
        self.assertEqual({folder_of(name) for name in self.sources}, set(LEVELS))
        self.assertEqual(wrong_way(self.sources), [])

    def test_one_upwards_or_sideways_is_seen(self):
        for other in ("draw/pass.h", "css/styler.h"):
            self.assertEqual(len(wrong_way({"xml/tree.c": f'#include "{other}"'})), 1)

    def test_the_scene_knows_no_kernel_and_no_device(self):
        self.assertEqual(
            folders_reached(self.sources, "scene"), {"scene", "geometry", "base", "os"}
        )

    def test_the_parsers_know_nothing_of_drawing(self):
        for folder in ("xml", "css"):
            self.assertEqual(folders_reached(self.sources, folder), {folder, "base", "os"})

    def test_no_build_defines_a_type_twice(self):
        public = [path.read_text() for path in (SOURCE / "pipeline/include").rglob("*.h")]
        for left_out in product(*ALTERNATIVES):
            built = [text for name, text in self.sources.items() if not name.startswith(left_out)]
            names = Counter(
                name
                for text in [*built, *public]
                for name in re.findall(r"\b(?:struct|enum|union) (skr_\w+) \{", text)
            )
            self.assertGreater(len(names), 100)
            self.assertEqual([name for name, count in names.items() if count > 1], [])
