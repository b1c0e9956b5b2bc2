"""skdiff on two folders, accepting and pruning, and the reports for machines."""

from __future__ import annotations

import json
import os
import random
import re
import signal
import subprocess
from xml.etree import ElementTree

from pictures import BLUE, LIME, RED, Picture
from png_writer import chunk, png_of
from programs import BIN, ProgramTest, svg

GREEN_PNG, BLUE_PNG = png_of([[LIME] * 4] * 3), png_of([[BLUE] * 4] * 3)


def filled(color: str, more: str = "") -> str:
    return svg(f'<rect width="40" height="20" fill="{color}"/>{more}')


def with_chunk(png: bytes, name: bytes, data: bytes) -> bytes:
    """Puts a chunk after the header."""
    return png[:33] + chunk(name, data) + png[33:]


class DiffTest(ProgramTest):
    def outcomes(self, *arguments: str, status: int) -> dict[str, str]:
        out, _ = self.call("skdiff", *arguments, "--json", "-", status=status)
        return {case["name"]: case["outcome"] for case in json.loads(out)["cases"]}


class Folders(DiffTest):
    def setUp(self) -> None:
        super().setUp()
        for name in ("old/same.png", "new/same.png", "old/deep/b.png", "old/b.png", "old/gone.png"):
            self.write(name, GREEN_PNG)
        for name in ("new/deep/b.png", "new/b.png", "new/fresh.PNG"):
            self.write(name, BLUE_PNG)
        self.write("new/notes.txt", "")

    def folders(self, *options: str, status: int = 1) -> dict[str, str]:
        return self.outcomes("old", "new", *options, status=status)

    def test_changed_added_and_removed_are_told_apart(self) -> None:
        for side, color in (("old", "red"), ("new", "blue")):
            self.write(f"{side}/drawing.svg", filled(color))
            self.call("skrender", "old/drawing.svg", f"{side}/photo.jpg")
        self.assertEqual(
            self.folders(),
            {
                "b.png": "different",
                "deep/b.png": "different",
                "drawing.svg": "different",
                "fresh.PNG": "added",
                "gone.png": "removed",
                "photo.jpg": "alike",
                "same.png": "alike",
            },
        )
        out, _ = self.call("skdiff", "old", "new", "--junit", "junit.xml", status=1)
        self.assertTrue(out.endswith(b"\n2 alike, 3 different, 1 added, 1 removed\n"))
        self.assertEqual(ElementTree.fromstring(self.read("junit.xml"))[0].get("failures"), "5")

    def test_updating_copies_and_only_pruning_deletes(self) -> None:
        self.assertEqual(self.folders("--update")["gone.png"], "removed")
        self.assertEqual(self.read("old/deep/b.png"), BLUE_PNG)
        self.assertEqual(self.folders("--prune", status=0)["gone.png"], "pruned")
        self.assertEqual(self.files("old"), ["b.png", "deep/b.png", "fresh.PNG", "same.png"])

    def test_the_first_update_makes_the_expected_folder(self) -> None:
        self.assertIn("No such file", self.call("skdiff", "first", "new", status=2)[1])
        self.call("skdiff", "first", "new", "--update")
        self.assertEqual(self.call("skdiff", "first", "new")[0], b"4 alike\n")

    def test_accepting_by_name_pattern_and_path(self) -> None:
        for given, accepted in (
            ("b.png", ["b.png"]),
            ("*b.pn?", ["b.png", "deep/b.png"]),
            ("new/deep/b.png", ["deep/b.png"]),
            ("gone.png", []),
        ):
            self.write("old/b.png", GREEN_PNG)
            self.write("old/deep/b.png", GREEN_PNG)
            found = self.folders("--accept", given)
            self.assertEqual([name for name in found if found[name] == "updated"], accepted)
            changed = [n for n in self.files("old") if self.read(f"old/{n}") != GREEN_PNG]
            self.assertEqual(changed, accepted)
        self.assertEqual(self.folders("--accept", "b.png", "--prune")["gone.png"], "removed")
        said = self.call("skdiff", "old", "new", "--accept", "c*", status=2)[1]
        self.assertIn("c* matches no case", said)

    def test_the_reported_command_accepts_its_case_and_no_other(self) -> None:
        names = ["*.png", "a b&c.png", "it's $HOME `x`.png", "-t.png", "line\nbreak\udcff.png"]
        for name in names:
            self.write(f"new/{name}", BLUE_PNG)
        out, _ = self.call("skdiff", "--accept", "b.png", "--json=-", "--", "old", "new", status=1)
        environment = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"}
        commands = [case["accept"] for case in json.loads(out)["cases"] if case["accept"]]
        self.assertEqual(len(commands), len(names) + 3)
        for command in commands:
            done = subprocess.run(
                ["bash", "-c", command], cwd=self.folder, env=environment, capture_output=True
            )
            self.assertEqual(len(re.findall(b"^(updated|pruned):", done.stdout, re.M)), 1, command)
        self.folders(status=0)

    def test_equal_files_are_alike_only_if_they_are_pictures(self) -> None:
        self.folders("--update", "--prune", status=0)
        for old, new, outcome in (
            (GREEN_PNG, with_chunk(GREEN_PNG, b"tEXt", b"date\0today"), "alike"),
            (GREEN_PNG, png_of([[LIME] * 4] * 3, level=0), "alike"),
            (GREEN_PNG[:-20], GREEN_PNG[:-20], "error"),
            (b"version https://git-lfs", b"version https://git-lfs", "error"),
            (b"", b"", "error"),
        ):
            self.write("old/same.png", old)
            self.write("new/same.png", new)
            self.assertEqual(self.folders(status=2 * (outcome == "error"))["same.png"], outcome)
        opaque = png_of([[LIME[:3]] * 4] * 3)
        self.write("old/same.png", opaque)
        self.write("new/same.png", with_chunk(opaque, b"tRNS", b"\0\0\0\xff\0\0"))
        self.assertEqual(self.folders()["same.png"], "different")

    def test_animations_that_differ_only_later_are_not_alike(self) -> None:
        for side, color in (("old", "lime"), ("new", "blue")):
            self.write(
                "a.svg",
                filled("red").replace(
                    "/>", f'><set attributeName="fill" to="{color}" begin="1"/></rect>'
                ),
            )
            for ending in ("gif", "apng", "webp"):
                self.call(
                    "skrender", "a.svg", "--fps=1", "--duration=2", "-o", f"{side}/a.{ending}"
                )
        names = ("a.apng", "a.gif", "a.webp")
        for outcome in ("updated", "alike"):
            found = self.folders("--update")
            self.assertEqual([found[name] for name in names], [outcome] * 3)

    def test_runs_that_could_not_fail_or_would_lose_everything_are_errors(self) -> None:
        self.write("empty/notes.txt", "")
        before = self.files()
        for line, words in {
            "old old": "same folder",
            "old empty --prune": "holds no picture",
            "old lost --prune": "No such file",
            "old new/b.png": "Not a directory",
            "old new -w 9": "applies only to SVG",
            "old new -o x.png": "--out-dir",
            "old new --json old/b.png": "also an input",
            "old new --ignore 0,0,9,9": "every pixel is ignored",
        }.items():
            self.assertIn(words, self.call("skdiff", *line.split(), status=2)[1], line)
        self.assertEqual(self.files(), before)

    def test_one_folder_may_lie_within_the_other(self) -> None:
        self.call("skdiff", "new/golden", "new", "--update")
        self.assertEqual(self.call("skdiff", "new/golden", "new")[0], b"4 alike\n")
        self.assertEqual(self.call("skdiff", "new", "new/golden", "--prune")[0], b"4 alike\n")

    def test_the_folder_of_pictures_holds_the_failures_of_the_last_run(self) -> None:
        self.folders("--out-dir", "new/out")
        roles = ("actual", "difference", "expected")
        pictures = [f"{name}.{role}.png" for name in ("b.png", "deep/b.png") for role in roles]
        rest = ["fresh.PNG.actual.png", "gone.png.expected.png", "index.html"]
        self.assertEqual(self.files("new/out"), pictures + rest)
        colors = [Picture(self.read(f"new/out/{name}")).at(0, 0) for name in pictures[:3]]
        self.assertEqual(colors, [BLUE, RED, LIME])
        self.write("new/b.png", GREEN_PNG)
        self.assertEqual(len(self.folders("--out-dir", "new/out")), 5)
        self.assertEqual(self.files("new/out"), pictures[3:] + rest)

    def test_other_sizes_are_aligned(self) -> None:
        rows = [[(9 * y, 20 * x * y % 255, 0, 255) for x in range(8)] for y in range(20)]
        self.write("old/b.png", png_of(rows))
        self.write("new/b.png", png_of(rows[:5] + [[BLUE] * 8] * 3 + rows[5:]))
        out, _ = self.call("skdiff", "old/b.png", "new/b.png", "--json=-", "-o", "d.png", status=1)
        (case,) = json.loads(out)["cases"]
        self.assertEqual(case["comparison"]["row_gaps"], [{"at": 5, "size": 3}])
        self.assertEqual((case["expected"]["height"], case["actual"]["height"]), (20, 23))
        self.assertEqual(Picture(self.read("d.png")).box_of(RED), (0, 5, 8, 3))

    def test_markdown_keeps_names_as_text_and_stays_short(self) -> None:
        self.write("new/@all ``<b>` [x](y)\n# z.png", BLUE_PNG)
        for number in range(60):
            self.write(f"new/z{number}.png", BLUE_PNG)
        lines = self.call("skdiff", "old", "new", "--markdown", "-", status=1)[0].decode()
        self.assertTrue(lines.startswith("### skdiff failed: `new`\n\n1 alike, 2 different, 62 "))
        self.assertIn("\n- **added** ``` @all ``<b>` [x](y)\\x0a# z.png ```: ``` there is", lines)
        self.assertIn("\n- and 15 more\n", lines)
        self.assertIn("`skdiff old new --update --prune`", lines)


class Obsolete(DiffTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("suite/a.svg", filled("red"))
        self.write("suite/deep/b.svg", filled("blue"))
        self.call("skdiff", "--suite", "suite", "--update")
        (self.folder / "suite/deep/b.svg").unlink()

    def suite(self, *options: str, status: int = 0) -> dict[str, str]:
        return self.outcomes("--suite", "suite", *options, status=status)

    def test_they_are_reported_and_pruned_only_when_asked(self) -> None:
        self.assertEqual(self.suite("--update"), {"a.svg": "alike", "deep/b.png": "obsolete"})
        self.assertEqual(self.suite("--prune")["deep/b.png"], "pruned")
        self.assertEqual(self.files("suite"), ["a.png", "a.svg"])

    def test_pictures_that_the_suite_may_need_are_spared(self) -> None:
        for name in ("shown here", "dark", "in-sheet", "real", "b"):
            self.write(f"suite/{name}.png", GREEN_PNG)
        self.write("suite/mask.png", png_of([[(0, 0, 0, 0)] * 40] * 20))
        self.write("suite/skdiff.conf", "version = 1\nmask = mask.png")
        self.write("suite/unused.css", "a { fill: url(in-sheet.png) }")
        images = '<image href="shown%20here.png"/><defs><image href="dark.png"/></defs>'
        self.write("suite/c.svg", filled("red", images + "<!-- web.png -->"))
        (self.folder / "suite/c.png").symlink_to("real.png")
        found = self.suite("--update", "--prune", "--out-dir", "suite/out")
        self.assertEqual([n for n in found if found[n] == "pruned"], ["b.png", "deep/b.png"])
        self.assertEqual(self.suite("--out-dir", "suite/out"), {"a.svg": "alike", "c.svg": "alike"})

    def test_nothing_is_pruned_while_a_case_is_broken(self) -> None:
        self.write("suite/broken.svgz", b"\x1f\x8b")
        said = self.call("skdiff", "--suite", "suite", "--prune", status=2)[1]
        self.assertIn("b.png was not deleted, because broken.svgz has an error", said)
        self.assertIn("deep/b.png", self.files("suite"))


class Interruption(ProgramTest):
    def test_an_interrupted_accept_leaves_every_golden_whole(self) -> None:
        """A pipe among the reports' pictures holds the run still, with goldens on both sides."""
        noise = random.Random(1)
        old, new = (
            png_of([[tuple(noise.randbytes(3)) for _ in range(64)] for _ in range(64)])
            for _ in range(2)
        )
        names = [f"{number:02}.png" for number in range(20)]
        for ending in (signal.SIGINT, signal.SIGKILL):
            for name in names:
                self.write(f"old/{name}", old)
                self.write(f"new/{name}", new)
            out = self.write(f"out{ending}/notes", "").parent
            os.mkfifo(out / "10.png.expected.png")
            os.mkfifo(out / "10.png.actual.png")
            child = self.start("skdiff", "old", "new", "--update", "--out-dir", str(out))
            (out / "10.png.expected.png").read_bytes()
            child.send_signal(ending)
            self.finish(child, -ending)
            goldens = [self.read(f"old/{name}") for name in names]
            self.assertLessEqual(set(goldens), {old, new})
            self.assertEqual(goldens[10], old)

    def test_a_golden_that_cannot_be_written_whole_stays_as_it_was(self) -> None:
        noise = random.Random(2)
        self.write("old/a.png", GREEN_PNG)
        self.write("new/a.png", png_of([[tuple(noise.randbytes(3)) for _ in range(4096)]]))
        limited = ["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", BIN / "skdiff"]
        done = subprocess.run(
            [*limited, "old", "new", "--update"], cwd=self.folder, capture_output=True
        )
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"too large", done.stderr)
        self.assertEqual(self.files("old"), ["a.png"])
        self.assertEqual(self.read("old/a.png"), GREEN_PNG)
