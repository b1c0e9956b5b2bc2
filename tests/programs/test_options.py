"""The forms of skrender's command line, its messages, and what it says about itself."""

from __future__ import annotations

import gzip
import json
import re
import shutil
import subprocess

from pictures import BLUE, CLEAR, LIME, RED, WHITE, Picture
from programs import ProgramTest, svg

HALF = svg('<rect width="20" height="20" fill="lime"/>')


class Forms(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("in.svg", HALF)

    def test_every_form_gives_the_same_bytes(self) -> None:
        expected, _ = self.call("skrender", "in.svg", "-w", "80")
        self.assertEqual(Picture(expected).box_of(LIME), (0, 0, 40, 40))
        self.write("-zipped.SVGZ", gzip.compress(HALF.encode()))
        for line in (
            "in.svg -o out -w 80",
            "-w80 -oout in.svg",
            "--width=80 in.svg out",
            "in.svg --output out -qaw 80px",
            "-q -w 80 in.svg -o out --quiet --width 80",
            "-w=80 -o out -- -zipped.SVGZ",
        ):
            self.call("skrender", *line.split())
            self.assertEqual(self.read("out"), expected, line)
            (self.folder / "out").unlink()
        for line in ("-w 80", "- -c -w 80", "-w 80 - -", "-w 80 -o - /dev/stdin"):
            child = self.start("skrender", *line.split(), stdin=subprocess.PIPE)
            self.assertEqual(self.finish(child, feed=HALF.encode()), (expected, ""), line)

    def test_the_name_or_the_option_chooses_the_format(self) -> None:
        for line, start in (
            ("-o out.JPG", b"\xff\xd8"),
            ("-o out.webp", b"RIFF"),
            ("-o out.png -f jpeg", b"\xff\xd8"),
            ("-o out.tmp", b"\x89PNG"),
            ("-o jpg", b"\x89PNG"),
        ):
            self.call("skrender", "in.svg", *line.split())
            self.assertTrue(self.read(line.split()[1]).startswith(start), line)
        self.call("skrender", "in.svg", "-o", "exact.webp", "--quality", "100")
        self.call("skdiff", "in.svg", "exact.webp", "-t", "0")

    def test_a_background_drops_the_alpha_channel(self) -> None:
        for width in ("40", "2000"):
            clear, white = (
                Picture(self.call("skrender", "in.svg", "-w", width, "-b", color)[0])
                for color in ("none", "#fff")
            )
            self.assertEqual((clear.channels, clear.at(int(width) - 1, 0)), (4, CLEAR))
            self.assertEqual((white.channels, white.at(int(width) - 1, 0)), (3, WHITE))

    def test_threads_change_no_byte(self) -> None:
        self.write("in.svg", svg('<circle cx="20" cy="10" r="9" fill="teal" stroke="red"/>'))
        files = {self.call("skrender", "in.svg", "-w", "1500", "-j", n)[0] for n in "125"}
        self.assertEqual(len(files), 1)

    def test_options_reach_the_document(self) -> None:
        self.write("sheet.css", "rect { fill: blue }")
        self.write("parts/dot.png", self.call("skrender", "in.svg")[0])
        square = '<rect width="9" height="9" {}/>'.format
        dark = "<style>@media (prefers-color-scheme: dark) { rect { fill: red } }</style>"
        for body, options, color in (
            (square(""), "-s sheet.css", BLUE),
            (square('fill="red" systemLanguage="de"'), "-l fr,de;q=0.8", RED),
            (dark + square(""), "--color-scheme dark", RED),
            ('<image href="dot.png"/>', "--resources-dir parts", LIME),
            ('<image href="../parts/dot.png"/>', "--allow-dir parts", LIME),
            ('<rect width="5.7" height="9" fill="red"/>', "--antialias none", RED),
            ('<rect width="5.7" height="9" fill="red"/>', "--shape-rendering crispEdges", RED),
            ('<rect x="1em" width="9" height="9" fill="red"/>', "--font-size 2", RED),
        ):
            self.write("own/case.svg", svg(body))
            without, given = (
                Picture(self.call("skrender", "own/case.svg", *more.split())[0]).at(5, 5)
                for more in ("", options)
            )
            self.assertNotEqual(without, color, options)
            self.assertEqual(given, color, options)

    def test_unlimited_leaves_a_limit_that_was_given(self) -> None:
        for line in ("--max-input 9 -u", "-u --max-input 9"):
            self.assertIn(
                "--max-input", self.call("skrender", "in.svg", *line.split(), status=1)[1]
            )

    def test_stats_are_the_last_line(self) -> None:
        self.write('a "b"\n.svg', HALF)
        _, said = self.call("skrender", 'a "b"\n.svg', "--repeat", "3", "--stats")
        stats = json.loads(said.splitlines()[-1])
        self.assertEqual((stats["input"], stats["frames"]), ('a "b"\n.svg', 3))
        self.assertEqual(stats["kind"], "native")
        self.assertLessEqual({"device", "config", "startup_ms", "readback_ms"}, set(stats))
        for figure in (stats["parse_ms"], stats["frame_ms"], stats["encode_ms"]):
            self.assertGreater(figure, 0)
        self.assertGreater(stats["stages"]["render"], 0)

    def test_wrong_use_is_explained_and_writes_nothing(self) -> None:
        (self.folder / "link.png").symlink_to("in.svg")
        for line, words in {
            "": "no input",
            "in.svg --widht 5": "did you mean --width?",
            "in.svg --backgr red": "did you mean --background?",
            "in.svg -output x.png": "did you mean --output?",
            "in.svg --zzzzzz": "unknown option --zzzzzz\n",
            "in.svg -w": "-w needs a value",
            "in.svg -w 0": '-w takes a positive length such as 640, 10cm or 2in, not "0"',
            "in.svg -z nan": "-z takes a number",
            "in.svg -b blurple": "-b takes a CSS colour",
            "in.svg --quality 101": "from 1 to 100",
            "in.svg --region 1,2,3": "X,Y,W,H",
            "in.svg --rotate 45": "multiple of 90",
            "in.svg --max-memory 5X": "64M",
            "in.svg --fit fill -a": "contradicts",
            "in.svg -o a.png -o b.png": "-o was given more than once",
            "in.svg -w 5 --width 6": "--width was given more than once",
            "in.svg -s a.css -s b.css": "more than once",
            "in.svg --out-dir a --out-dir b": "more than once",
            "in.svg --area drawing --export-area-page": "contradicts",
            "in.svg -d 96 -p 300": "differ",
            "in.svg -f eps": "one of png|jpeg|webp|pdf|ico",
            "in.svg -o out.eps": "the formats are",
            "in.svg other.svg": "--out-dir",
            "in.svg a b": "--out-dir",
            ". -o out.png": "--out-dir",
            "in.svg -o link.png": "also an input",
        }.items():
            out, said = self.call("skrender", *line.split(), status=2)
            self.assertIn(words, said, line)
            self.assertEqual(out, b"")
        self.assertEqual(self.files(), ["in.svg", "link.png"])
        self.assertEqual(self.read("in.svg"), HALF.encode())


class Messages(ProgramTest):
    def test_a_malformed_file_is_given_with_its_position(self) -> None:
        self.write("bad.svg", svg("\n\n  <g></h>"))
        _, said = self.call("skrender", "bad.svg", "-o", "out.png", status=1)
        self.assertRegex(said, r"^skrender: bad.svg:3:\d+: .+\n$")

    def test_what_is_missing_is_named(self) -> None:
        self.write("in.svg", HALF)
        for line in (
            "nowhere",
            "in.svg -o nowhere/out.png",
            "in.svg -s nowhere",
            "in.svg -i nowhere",
            "in.svg --allow-dir nowhere",
            "in.svg --use-font-file nowhere",
            "in.svg --device nowhere",
            "in.svg --config nowhere",
        ):
            self.assertIn("nowhere", self.call("skrender", *line.split(), status=1)[1], line)

    def test_warnings_are_shown_silenced_or_fatal(self) -> None:
        self.write("in.svg", svg('\n<use href="#lost"/>'))
        self.assertRegex(self.call("skrender", "in.svg")[1], "^skrender: in.svg:2: warning: .*lost")
        self.assertEqual(self.call("skrender", "in.svg", "--quiet")[1], "")
        self.assertIn("lost", self.call("skrender", "in.svg", "--strict", status=1)[1])

    def test_names_cannot_drive_the_terminal(self) -> None:
        _, said = self.call("skrender", "é\x1b[2J\n\udcff%s.svg", status=1)
        self.assertIn(r"é\x1b[2J\x0a\xff%s.svg", said)


class SelfDescription(ProgramTest):
    def text_of(self, *command: str) -> str:
        return self.call(*command)[0].decode()

    def test_help_manual_and_completion_have_the_same_options(self) -> None:
        for program in ("skrender", "skdiff"):
            help_text = self.text_of(program, "--help")
            self.assertEqual(self.text_of(program, "-h"), help_text)
            names = set(re.findall(r"^  (?:-., )*--([a-z-]+)", help_text, re.MULTILINE))
            self.assertLessEqual({"width", "max-depth", "timeout"}, names)
            manual = self.text_of(program, "--manual").replace("\\-", "-")
            scripts = [self.text_of(program, "--completion", s) for s in ("bash", "zsh", "fish")]
            for text in (manual, *scripts):
                self.assertLessEqual(names, set(re.findall(r"(?:--|-l ')([a-z-]+)", text)))

    def test_bash_completes_options_and_their_values(self) -> None:
        script = self.text_of("skrender", "--completion", "bash")
        for word, before, expected in (("--ba", "a", "--background"), ("cov", "--fit", "cover")):
            ask = f'{script}\n_skrender skrender {word} {before}; echo "${{COMPREPLY[0]}}"'
            done = subprocess.run(["bash", "-c", ask], capture_output=True, text=True, check=True)
            self.assertEqual(done.stdout.strip(), expected)

    def check_with(self, tool: list[str], *arguments: str) -> None:
        if not shutil.which(tool[0]):
            self.skipTest(f"{tool[0]} is not installed")
        for program in ("skrender", "skdiff"):
            done = subprocess.run(
                tool, input=self.text_of(program, *arguments), capture_output=True, text=True
            )
            self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "", ""))

    def test_the_manual_is_sound_roff(self) -> None:
        self.check_with(["mandoc", "-Tlint", "-Wwarning"], "--manual")

    def test_every_limit_can_be_none(self) -> None:
        limits = re.findall(r"(?m)^  (--timeout|--max-\S+)", self.text_of("skrender", "--help"))
        self.assertIn("--timeout", limits)
        self.call("skrender", str(self.write("a.svg", svg(""))), *(f"{o}=none" for o in limits))

    def test_the_zsh_script_is_sound(self) -> None:
        self.check_with(["zsh", "-n"], "--completion", "zsh")

    def test_version_devices_and_fonts(self) -> None:
        self.assertRegex(self.text_of("skrender", "-V"), r"^skrender \d+\.\d+\.\d+\n$")
        self.assertRegex(self.text_of("skrender", "--list-devices"), "^0 +native ")
        self.assertIn("DejaVu Sans", self.text_of("skrender", "--list-fonts"))
        self.assertEqual(self.text_of("skrender", "--list-fonts", "--skip-system-fonts"), "")
