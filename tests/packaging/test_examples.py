"""The examples of the three levels draw what they say."""

from consumer import BUILD, ConsumerTest
from pictures import CLEAR, LIME, RED, WHITE, Picture


class Examples(ConsumerTest):
    def draw(self, name: str) -> Picture:
        self.run_tool(BUILD / "examples" / name, "out.png")
        return Picture(self.read("out.png"))

    def test_document(self) -> None:
        self.assert_draws(BUILD / "examples/document")
        self.assertIn("gone.svg", self.call("../examples/document", "gone.svg", "a", status=1)[1])

    def test_canvas(self) -> None:
        picture = self.draw("canvas")
        left, right, shadow = picture.at(40, 120), picture.at(440, 60), picture.at(240, 212)
        self.assertTrue(left[2] > left[0] and right[0] > right[2], "the gradient")
        self.assertEqual(shadow[:3], (0, 0, 0))
        self.assertIn(shadow[3], range(55, 70))
        self.assertEqual(picture.at(2, 2), CLEAR)
        x, y, width, _ = picture.box_of(WHITE) or (0, 0, 0, 0)
        self.assertIn(y, range(60, 75), "the top of the text")
        self.assertTrue(30 <= x < 45 and 435 < x + width <= 450, "the clipped stroke")

    def test_live(self) -> None:
        svg, rectangles = self.call("../examples/live", "out.png")
        picture = Picture(self.read("out.png"))
        self.assertEqual(
            rectangles.splitlines(),
            ["present 0 0 256 160", "present 0 32 64 160", "present 96 64 160 160"],
        )
        self.assertIn(b'height="70" class="hot"', svg)
        self.assertEqual(picture.at(40, 65), (0x88, 0xAA, 0xBB, 255))
        self.assertEqual(picture.at(120, 100), (255, 0x44, 0, 255))
        self.assertIn(picture.at(150, 75)[3], (229, 230), "the tooltip")

    def test_retained(self) -> None:
        picture, yellow = self.draw("retained"), (255, 255, 0, 255)
        self.assertEqual([picture.at(x, 48) for x in (20, 112)], [RED, LIME])
        self.assertEqual(picture.at(176, 48), (0, 0, 255, 128))
        self.assertEqual([picture.at(x, 96 + 48) for x in (20, 112)], [yellow, LIME])
        self.assertEqual([picture.at(x, 192 + 48) for x in (20, 52, 144)], [CLEAR, yellow, LIME])
