"""skrender --set, --text and --rows."""

from __future__ import annotations

import json
from xml.sax.saxutils import escape

from pictures import BLUE, Picture
from programs import ProgramTest, svg


def card(name: str = "Name", fill: str = "red", size: str = 'width="300" height="90"') -> str:
    return svg(
        '<linearGradient id="g"><stop stop-color="#fed"/><stop offset="1" stop-color="#9cf"/>'
        '</linearGradient><rect width="100%" height="100%" fill="url(#g)"/>'
        f'<rect id="box" class="mark" width="20" height="20" style="fill:{fill}"/>'
        f'<text id="name" x="30" y="64" font-size="30">{escape(name)}</text>',
        size,
    )


class TemplateTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("card.svg", card())

    def drawn(self, document: str, *options: str) -> bytes:
        self.write("plain.svg", document)
        return self.call("skrender", "plain.svg", "-o", "-", *options)[0]


class Assignments(TemplateTest):
    def test_the_picture_is_that_of_an_edited_file(self) -> None:
        name = "<b>A & B</b> = C"
        for target in ("#box", ".mark", "rect[width='20']", "box"):
            edits = ("--set", f"{target}.fill=blue", "--text", f"#name={name}")
            self.assertEqual(self.drawn(card(), *edits), self.drawn(card(name, "blue")), target)

    def test_custom_properties_and_geometry(self) -> None:
        document = svg('<style>rect{fill:var(--c,red)}</style><rect id="r" width="1" height="9"/>')
        picture = Picture(self.drawn(document, "--set", ":root.--c=blue", "--set", "#r.width=30"))
        self.assertEqual(picture.at(25, 5), BLUE)

    def test_names_that_are_not_attributes_of_svg(self) -> None:
        sheet = "<style>[data-on],[state=on]{fill:blue}</style>"
        document = svg(f'{sheet}<g state="off"/><rect id="r" width="9" height="9"/>')
        for assignment in ("#r.data-on=1", "#r.state=on", ":root.background=blue"):
            picture = Picture(self.drawn(document, "--set", assignment))
            self.assertEqual(picture.at(*((25, 5) if "root" in assignment else (5, 5))), BLUE)

    def test_a_batch_edits_each_file(self) -> None:
        self.write("other.svg", card("Other"))
        self.call("skrender", "card.svg", "other.svg", "--out-dir", "o", "--set", "#box.fill=blue")
        self.assertEqual(self.read("o/other.png"), self.drawn(card("Other", "blue")))

    def test_faults_are_named_and_nothing_is_written(self) -> None:
        for option, value, status, words in (
            ("--set", "#box.fill=bleu", 1, '"bleu" is not a valid value of fill'),
            ("--set", "#box.heigth=9", 1, '"heigth" is no attribute or property'),
            ("--set", "#none.fill=red", 1, 'no element matches "#none"'),
            ("--set", "#box=red", 2, "a selector, an attribute and a value"),
            ("--text", "#name", 2, "a selector and a text"),
        ):
            said = self.call("skrender", "card.svg", "-o", "o.png", option, value, status=status)[1]
            self.assertIn(words, said)
        self.assertEqual(self.files(), ["card.svg"])

    def test_an_output_that_an_edit_uses_is_kept(self) -> None:
        old = self.write("photo.png", self.drawn(card())).read_bytes()
        self.write("in.svg", svg('<image id="i" width="9" height="9"/>'))
        self.call("skrender", "in.svg", "-o", "photo.png", "--set", "#i.href=photo.png", status=1)
        self.assertEqual(self.read("photo.png"), old)


class Rows(TemplateTest):
    def draw_rows(self, name: str, rows: str | bytes, *options: str, status: int = 0) -> str:
        self.write(name, rows)
        arguments = ("card.svg", "--rows", name, "-o", "out/{row}.png", *options)
        return self.call("skrender", *arguments, status=status)[1]

    # The card is large enough for several strips of a PNG, and its text reaches into two of them.
    def test_each_picture_is_that_of_its_own_file(self) -> None:
        size = 'width="1100" height="300"'
        self.write("card.svg", card(size=size))
        rows = [("Ada", "blue"), ("Grace, “G”", "blue"), ("", "lime"), ("Ada", ""), ("Ada", "")]
        text = "name,box.fill\n" + "".join(f'"{name}",{fill}\n' for name, fill in rows[:3])
        for options in (("-j", "1"), ("-j", "3", "-z", "2"), ("-j", "1", "--compression", "best")):
            self.draw_rows("rows.csv", text + "Ada,\nAda,\n", *options)
            for number, (name, fill) in enumerate(rows, 1):
                expected = Picture(self.drawn(card(name, fill or "red", size), *options))
                self.assertEqual(Picture(self.read(f"out/{number}.png")).lines, expected.lines)

    def test_files_as_spreadsheets_save_them(self) -> None:
        expected = [self.drawn(card("Zoë, Jr.", "blue")), self.drawn(card('A "B"', "lime"))]
        lines = [{"name": "Zoë, Jr.", "box.fill": "blue"}, {"box.fill": "lime", "name": 'A "B"'}]
        for name, text in (
            ("a.csv", 'name,box.fill\n"Zoë, Jr.",blue\n"A ""B""",lime'),
            ("b.csv", '\ufeffname;box.fill;\r\nZoë, Jr.;blue;\r\n;;\r\n\r\n"A ""B""";lime;\r\n'),
            ("c.csv", 'sep=;\rname;box.fill\rZoë, Jr.;blue\r"A ""B""";lime\r'),
            ("d.tsv", '\nName\tBOX.FILL\nZoë, Jr.\tblue\n"A ""B"""\tlime\n'),
            ("e.jsonl", "\ufeff" + "\r\n\n".join(map(json.dumps, lines))),
        ):
            self.assertEqual(self.draw_rows(name, text), "")
            self.assertEqual([self.read(f"out/{path}") for path in self.files("out")], expected)

    def test_unclear_files_are_refused_with_the_cause(self) -> None:
        for name, text, words in (
            ("a.csv", "name\nZoë\n".encode("cp1252"), "line 2 is not UTF-8"),
            ("a.csv", "name\nZoë\n".encode("utf-16"), "line 1 is not UTF-8"),
            ("a.csv", "name,box.fill\nA,red\n\nB, Jr.,red\n", "row 4 has 3 cells"),
            ("a.csv", 'name\n"A\nB\n', "quotation mark"),
            ("a.csv", "name,name\nA,B\n", 'two columns are named "name"'),
            ("a.csv", "name;a,b\nA;B\n", "more than one of comma"),
            ("a.csv", "name\n", "it has no rows"),
            ("a.csv", "nmae\nA\n", "no column matches"),
            ("a.jsonl", '{"name": "A"}\n{"name": ', "line 2"),
            ("a.json", '[{"name": "A"}]', "line 1 is not a JSON object"),
        ):
            self.assertIn(words, self.draw_rows(name, text, status=1))
        self.assertFalse((self.folder / "out").exists())

    def test_a_bad_row_fails_alone(self) -> None:
        said = self.draw_rows("a.csv", "name,box.fill,notes\nA,bleu,\nB,blue,\n", status=1)
        self.assertIn('a.csv:2: "bleu" is not a valid value of fill', said)
        self.assertIn('the column "notes" matches no element', said)
        self.assertEqual(self.files("out"), ["2.png"])
        self.assertEqual(self.read("out/2.png"), self.drawn(card("B", "blue")))

    def test_an_attribute_in_capitals_is_found_and_a_misspelt_one_is_named(self) -> None:
        said = self.draw_rows("a.csv", "box.Y,box.heigth\n3,9\n")
        self.assertIn('the column "box.heigth" matches no element or attribute', said)
        self.assertEqual(self.read("out/1.png"), self.drawn(card(), "--set", "box.y=3"))
        self.assertNotEqual(self.read("out/1.png"), self.drawn(card()))

    def test_values_stay_within_the_folder_and_apart(self) -> None:
        self.write("a.csv", "name\n../../up\n/tmp/root\n..\na\\b\na/b\n")
        arguments = ("card.svg", "--rows", "a.csv", "-o", "out/{name}/c.png")
        said = self.call("skrender", *arguments, status=1)[1]
        self.assertIn("a.csv:6: not drawn, because an earlier row has the output", said)
        folders = ["_.", "_._.._up", "_tmp_root", "a_b"]
        expected = ["a.csv", "card.svg", *(f"out/{folder}/c.png" for folder in folders)]
        self.assertEqual(self.files(), expected)

    def test_an_output_that_a_row_uses_is_kept(self) -> None:
        old = self.write("ada.png", self.drawn(card())).read_bytes()
        self.write("card.svg", svg('<image id="photo" width="9" height="9"/>'))
        self.write("a.csv", "file,photo.href\nada,\nbob,ada.png\n")
        self.call("skrender", "card.svg", "--rows", "a.csv", "-o", "{file}.png", status=1)
        self.assertEqual(self.read("ada.png"), old)
        self.assertIn("bob.png", self.files())

    def test_the_name_must_tell_the_rows_apart(self) -> None:
        self.write("a.csv", "name\nA\n")
        for output, words in (("o.png", "needs a placeholder"), ("{id}.png", "no such column")):
            said = self.call("skrender", "card.svg", "--rows", "a.csv", "-o", output, status=1)[1]
            self.assertIn(words, said)
