"""skbench, on scenes so small that no time counts: what it reports, writes and refuses."""

from __future__ import annotations

import json
from typing import Any
from xml.etree import ElementTree

from pictures import RED, Picture
from programs import ProgramTest, svg

# Every kind of node that a flat list is read from.
SCENE = svg(
    '<defs><path id="p" d="M2 2Q10 0 12 8A4 4 0 0 1 4 12Z" stroke="navy"/></defs>'
    '<linearGradient id="g"><stop/><stop offset="1" stop-color="lime"/></linearGradient>'
    '<g opacity=".5"><use href="#p" fill="gold"/><use href="#p" x="12" fill="teal"/></g>'
    '<rect x="30" width="10" height="10" fill="red"/><rect width="40" height="20" fill="url(#g)"/>'
)


class Bench(ProgramTest):
    def measure(self, command: str, *arguments: str, status: int = 0) -> list[dict[str, Any]]:
        """Returns the rows of the one table, and keeps what was said."""
        shared = ("--repeat", "1", "--json", "out.json")
        _, self.said = self.call("skbench", command, *shared, *arguments, status=status)
        (table,) = json.loads(self.read("out.json"))["tables"]
        rows: list[dict[str, Any]] = table["rows"]
        return rows

    def test_frames_has_a_row_for_each_scene_and_width(self) -> None:
        self.write("a.svg", svg('<circle r="1"/>', 'viewBox="0 0 100 1"'))
        rows = self.measure("frames", "a.svg")
        self.assertEqual([row["name"] for row in rows], ["a 1024", "a 4096"])
        for column in ("frame", "rasters", "render", "fill", "keys", "MiB"):
            self.assertGreater(rows[1][column], 0, column)

    def test_edits_are_timed_at_two_sizes(self) -> None:
        self.write("a.svg", SCENE)
        rows = self.measure("edits", "-w", "160", "a.svg")
        self.assertEqual(len(rows), 2)
        for row in rows:
            self.assertAlmostEqual(row["pan share"], row["pan"] / row["full"], places=3)

    def test_cards_need_a_field(self) -> None:
        self.write("a.svg", svg('<text y="15" data-card="title">A</text>'))
        self.write("b.svg", svg('<text y="15">A</text>'))
        (row,) = self.measure("cards", "--cards", "2", "a.svg", "b.svg", status=1)
        self.assertGreater(row["template"], 0)
        self.assertIn("b.svg: no element has data-card", self.said)

    def test_a_bad_scene_is_named_and_the_rest_go_on(self) -> None:
        self.write("broken.svg", "<svg")
        rows = self.measure("frames", "-w", "64", "broken.svg", "petals", status=1)
        self.assertEqual([row["name"] for row in rows], ["petals 64"])
        self.assertIn("broken.svg", self.said)

    def test_peers_draw_the_flat_list_alike(self) -> None:
        self.write("a.svg", SCENE)
        self.measure("peers", "-w", "160", "a.svg", "--pictures", "drawn", "--chart", "chart.png")
        self.assertIn("a 160 skrender.png", self.files("drawn"))
        for name in self.files("drawn"):
            picture = Picture(self.read(f"drawn/{name}"))
            self.assertEqual(picture.box_of(RED), (120, 0, 40, 40), name)
            self.assertEqual(picture.at(76, 28), (0, 128, 128, 255), name)
        self.assertEqual(Picture(self.read("chart.png")).size[0], 1520)

    def test_pictures_that_disagree_are_an_error(self) -> None:
        if "Cairo" not in self.measure("peers", "-w", "256", "petals")[0]:
            self.skipTest("skbench was built without Cairo")
        corner = 'd="M0 8 15 10 0 12" stroke-width="8" stroke-linejoin="miter-clip"'
        self.write("a.svg", svg(f'<path {corner} stroke="red"/>'))  # Cairo has no such join
        self.assertGreater(self.measure("peers", "-w", "80", "a.svg", status=1)[0]["Cairo %"], 1)
        self.assertIn("skrender and Cairo disagree", self.said)

    def test_a_scene_name_stays_text(self) -> None:
        name = '<b>&"\\\x1b é'
        self.write(f"{name}.svg", SCENE)
        rows = self.measure("peers", "-w", "160", f"{name}.svg", "--chart", "chart.svg")
        self.assertEqual(rows[0]["name"], f"{name} 160")
        labels = list(ElementTree.fromstring(self.read("chart.svg")).itertext())
        self.assertIn(f"{name} 160".replace("\x1b", "\ufffd"), labels)

    def test_reuse_gives_each_change_as_a_share_of_a_frame(self) -> None:
        self.write("a.svg", SCENE)
        (row,) = self.measure("reuse", "-w", "160", "a.svg")
        for change in ("colours", "one colour", "order", "pan", "cached pan", "cached zoom"):
            self.assertAlmostEqual(row[f"{change} share"], row[change] / row["full"], places=3)

    def test_scaling_measures_every_kind(self) -> None:
        rows = self.measure("scaling", "--scale", "0.05")
        kinds = ["elements", "segments", "CSS rules", "characters", "instances", "pixels"]
        self.assertEqual([row["name"] for row in rows], kinds)
        for row in rows:
            self.assertGreater(row["MiB at 10"], row["MiB"], row["name"])

    def test_a_tuned_config_draws_the_same_picture(self) -> None:
        self.write("a.svg", SCENE)
        rows = self.measure("tune", "-w", "64", "a.svg", "-o", "tuned.conf")
        self.assertIn("panel_order 2", [row["name"] for row in rows])
        self.call("skrender", "a.svg", "own.png")
        self.call("skrender", "a.svg", "tuned.png", "--config", "tuned.conf")
        self.call("skdiff", "own.png", "tuned.png")

    def test_a_scene_is_never_overwritten(self) -> None:
        self.write("a.svg", SCENE)
        for option in ("--json", "--chart"):
            _, said = self.call("skbench", "peers", "-w", "160", "a.svg", option, "a.svg", status=1)
            self.assertIn("is an input", said)
            self.assertEqual(self.read("a.svg").decode(), SCENE)

    def test_wrong_use(self) -> None:
        self.assertIn("no command 'frame'", self.call("skbench", "frame", status=2)[1])
        self.assertIn("--repeat", self.call("skbench", "frames", "--repeat", "0", status=2)[1])
