"""skrender's animations, read back with Pillow and with Chromium."""

import base64
import io
import struct

from browser import Browser
from PIL import Image, ImageChops, ImageSequence
from programs import ProgramTest, svg

SIZE = (40, 20)
FORMATS = ("apng", "gif", "webp")
LOSSLESS = {"apng": [], "gif": [], "webp": ["--quality", "100"]}


def mover(timing, values="0;30", extra=""):
    """A square that steps over a transparent page, beside one that stands still."""
    return svg(
        '<rect y="15" width="5" height="5" fill="blue"/>'
        '<rect y="3" width="6" height="6" fill="red" shape-rendering="crispEdges">'
        f'<animate attributeName="x" values="{values}" {timing}/></rect>{extra}'
    )


LOOP = mover('dur="1s" repeatCount="indefinite"')
# Translucent, so that a frame cannot be drawn over the one before it.
FADE = svg(
    '<circle cx="20" cy="10" r="8" fill="teal"><animate attributeName="opacity" values="1;.2" '
    'dur="1s" repeatCount="indefinite"/></circle>'
)
# Two dots far apart on an opaque page: most of the changed box stays as it is.
SPARSE = svg(
    "<style>@keyframes k { to { translate: 3px } } g { animation: k 1s steps(3) infinite }</style>"
    '<rect width="40" height="20" fill="#fed"/><rect x="9" width="20" height="20" fill="navy"/>'
    '<g><rect x="1" y="1" width="2" height="2"/><rect x="33" y="17" width="2" height="2"/></g>'
)


def frames_of(file):
    """Each frame's premultiplied pixels, and its duration in milliseconds."""
    with Image.open(io.BytesIO(file)) as image:
        return [
            (frame.convert("RGBA").convert("RGBa").tobytes(), frame.info.get("duration"))
            for frame in ImageSequence.Iterator(image)
        ]


def premultiplied(pixels, size=SIZE):
    return Image.frombytes("RGBA", size, pixels).convert("RGBa").tobytes()


class AnimationTest(ProgramTest):
    def draw(self, text, output, *options):
        self.write("in.svg", text)
        _, errors = self.call("skrender", "in.svg", "-o", output, *options)
        self.assertEqual(errors, "")
        return None if "%" in output else self.read(output)

    def moments(self, text, *options):
        raw = self.draw(text, "all.rgba", *options)
        size = 4 * SIZE[0] * SIZE[1]
        self.assertEqual(len(raw) % size, 0)
        return [raw[i : i + size] for i in range(0, len(raw), size)]

    def refused(self, text, *options, status=2):
        self.write("in.svg", text)
        before = self.files()
        _, errors = self.call("skrender", "in.svg", *options, status=status)
        self.assertEqual(self.files(), before)
        return errors


class Files(AnimationTest):
    def test_each_format_holds_the_frames(self):
        for text, formats in ((LOOP, FORMATS), (FADE, ("apng", "webp")), (SPARSE, FORMATS)):
            wanted = [premultiplied(frame) for frame in self.moments(text, "--fps", "3")]
            self.assertEqual(len(set(wanted)), 3)
            for name in formats:
                with self.subTest(name, text=text):
                    file = self.draw(text, f"out.{name}", "--fps", "3", *LOSSLESS[name])
                    self.assertEqual([pixels for pixels, _ in frames_of(file)], wanted)

    def test_lossy_webp_stays_near_them(self):
        options = ("--fps", "3", "-w", "320")
        found = frames_of(self.draw(SPARSE, "out.webp", *options))
        wanted = frames_of(self.draw(SPARSE, "out.apng", *options))
        self.assertEqual(len(found), 3)
        for pair in zip(found, wanted):
            a, b = (Image.frombytes("RGBA", (320, 160), pixels).convert("L") for pixels, _ in pair)
            self.assertLess(ImageChops.difference(a, b).getextrema()[1], 40)

    def test_the_total_time_is_exact(self):
        for name in FORMATS:
            file = self.draw(LOOP, f"out.{name}", "--fps", "30", "--duration", "2.5")
            delays = [delay for _, delay in frames_of(file)]
            self.assertEqual(len(delays), 75)
            self.assertAlmostEqual(sum(delays), 2500, places=6)
            self.assertLessEqual(max(delays) - min(delays), 10 if name == "gif" else 1)

    def test_equal_frames_are_merged(self):
        text = mover('dur="2s" calcMode="discrete" keyTimes="0;.25" repeatCount="indefinite"')
        for name in FORMATS:
            file = self.draw(text, f"out.{name}", "--fps", "20")
            self.assertEqual([delay for _, delay in frames_of(file)], [500, 1500])

    def test_a_frame_longer_than_a_format_can_say_is_split(self):
        file = self.draw(LOOP, "out.gif", "--fps", "1", "--duration", "1500")
        self.assertEqual(sum(delay for _, delay in frames_of(file)), 1_500_000)

    def test_only_the_changed_box_is_stored(self):
        file = self.draw(LOOP, "out.apng", "--fps", "2")
        second = file.rindex(b"fcTL") + 8
        self.assertEqual(struct.unpack(">4I", file[second : second + 16]), (21, 6, 0, 3))

    def test_a_loop_plays_for_ever_and_a_story_once(self):
        once = mover('dur="1s" fill="freeze"')
        for name in FORMATS:
            for text, options, plays in ((LOOP, [], 0), (once, [], 1), (once, ["--loop", "3"], 3)):
                file = self.draw(text, f"out.{name}", "--fps", "5", *options)
                # A GIF counts the repeats, and has no count if there are none.
                wanted = {0: 0, 1: None, 3: 2}[plays] if name == "gif" else plays
                self.assertEqual(Image.open(io.BytesIO(file)).info.get("loop"), wanted)

    def test_bytes_depend_neither_on_threads_nor_on_the_kind_of_output(self):
        for name in FORMATS:
            file = self.draw(LOOP, f"out.{name}", "--fps", "20", "-j", "1")
            piped, _ = self.call("skrender", "in.svg", "-f", name, "--fps", "20", "-j", "5")
            self.assertEqual(piped, file)

    def test_chromium_plays_them(self):
        browser = Browser(self)
        browser.open(self.write("page.html", "").as_uri())
        wanted = [list(frame) for frame in self.moments(LOOP, "--fps", "4")]
        for name in FORMATS:
            file = self.draw(LOOP, f"out.{name}", "--fps", "4", "--loop", "3", *LOSSLESS[name])
            played = browser.evaluate(f"""(async () => {{
              const data = Uint8Array.from(atob('{base64.b64encode(file).decode()}'),
                                           c => c.charCodeAt(0));
              const decoder = new ImageDecoder({{data, type: 'image/{name}'}});
              await decoder.tracks.ready;
              const track = decoder.tracks.selectedTrack, frames = [], delays = [];
              for (let frameIndex = 0; frameIndex < track.frameCount; frameIndex++) {{
                const {{image}} = await decoder.decode({{frameIndex}});
                const canvas = new OffscreenCanvas(40, 20).getContext('2d');
                canvas.drawImage(image, 0, 0);
                frames.push([...canvas.getImageData(0, 0, 40, 20).data]);
                delays.push(image.duration);
              }}
              return [frames, delays, track.repetitionCount];
            }})()""")
            self.assertEqual(played, [wanted, [250_000] * 4, 2], name)


class Moments(AnimationTest):
    def test_frame_n_has_the_bytes_of_its_moment(self):
        for text, ending, options in (
            (LOOP, "png", []),
            (FADE, "png", ["-w", "1500", "-b", "white"]),
            (SPARSE, "jpg", ["--rotate", "90"]),
            (SPARSE, "webp", ["-w", "90", "-h", "90", "--fit", "contain"]),
        ):
            span = ("--time", "0.25", "--fps", "4", "--duration", "1.5")
            self.draw(text, f"{ending}/f%03d.{ending}", *span, *options)
            self.assertEqual(self.files(ending), [f"f00{n}.{ending}" for n in range(6)])
            for n in range(6):
                alone = self.draw(text, f"one.{ending}", "--time", str(0.25 + n / 4), *options)
                self.assertEqual(self.read(f"{ending}/f00{n}.{ending}"), alone)

    def test_the_length_is_one_seamless_loop(self):
        other = '<set attributeName="fill" to="lime" id="a" begin="0;a.end+1s" dur=".5s"/>'
        text = mover('dur="1s" repeatCount="indefinite"', extra=other)
        self.assertEqual(len(self.moments(text, "--fps", "10")), 30)

    def test_a_loop_starts_once_it_is_running(self):
        late = mover('begin=".5s" dur="1s" repeatCount="indefinite"')
        frames = self.moments(late, "--fps", "4")
        self.assertEqual(frames, self.moments(late, "--time", "7", "--fps", "4", "--duration", "1"))

    def test_a_story_ends_on_its_last_state(self):
        text = mover('dur="1s" fill="freeze"')
        frames = self.moments(text, "--fps", "4")
        self.assertEqual(len(frames), 5)
        self.assertEqual(frames[-1:], self.moments(text))

    def test_loops_that_never_meet_give_a_warning(self):
        other = '<animate attributeName="opacity" values="1;0" dur="13" repeatCount="indefinite"/>'
        self.write("in.svg", mover('dur="11s" repeatCount="indefinite"', extra=other))
        raw, errors = self.call("skrender", "in.svg", "-f", "rgba", "--fps", "1")
        self.assertEqual(len(raw), 13 * 40 * 20 * 4)
        self.assertEqual(errors.count("no common loop"), 1)

    def test_without_a_rate_only_gif_and_apng_move(self):
        self.assertEqual(len(frames_of(self.draw(LOOP, "out.gif"))), 25)
        self.assertEqual(len(frames_of(self.draw(LOOP, "out.apng"))), 30)
        for output, *options in (["out.webp"], ["out.png"], ["out.gif", "--time", "0.5"]):
            self.assertEqual(len(frames_of(self.draw(LOOP, output, *options))), 1)
        self.assertEqual(len(frames_of(self.draw(svg("<circle r='9'/>"), "out.gif"))), 1)

    def test_a_size_that_follows_the_drawing_holds_all_frames(self):
        hidden = '<set attributeName="display" to="none" dur=".1s"/>'
        text = svg(
            '<rect id="r" y="3" width="6" height="6">'
            f'<animate attributeName="x" values="0;32" dur="1s"/>{hidden}</rect>'
        )
        for options in (["--trim"], ["--area", "drawing"], ["--area", "cropped"], ["-i", "r"]):
            file = self.draw(text, "out.apng", "--fps", "4", "--duration", "1", *options)
            self.assertEqual(Image.open(io.BytesIO(file)).size, (22, 6), options)
            last = Image.frombytes("RGBA", (22, 6), frames_of(file)[-1][0])
            self.assertEqual(last.getbbox(), (16, 0, 22, 6))

    def test_a_folder_is_drawn_too(self):
        self.write("icons/a.svg", LOOP)
        self.call("skrender", "icons", "--out-dir", "out", "-f", "gif", "--fps", "5")
        self.assertEqual(len(frames_of(self.read("out/a.gif"))), 5)


class Refusals(AnimationTest):
    def test_options_that_do_not_fit(self):
        for cause, *options in (
            ("JPEG holds one frame", "-o", "a.jpg", "--fps", "5"),
            ("cannot be animated", "-o", "a.ico", "--duration", "1"),
            ("numbered files are", "-o", "f%d.gif", "--fps", "5"),
            ("one number", "-o", "d%d/f%d.png", "--fps", "5"),
            ("a rate", "-o", "a.gif", "--fps", "0"),
            ("a time", "-o", "a.gif", "--duration", "0"),
            ("a time", "-o", "a.png", "--time", "-1"),
            ("--colors", "-o", "a.apng", "--colors", "8"),
        ):
            self.assertIn(cause, self.refused(LOOP, *options))

    def test_too_many_frames(self):
        errors = self.refused(LOOP, "-o", "a.gif", "--duration", "1e300", status=1)
        self.assertIn("10000 frames (--max-frames", errors)

    def test_a_file_that_a_later_frame_uses_is_not_replaced(self):
        picture = self.draw(LOOP, "f1.png")
        text = svg('<image><set attributeName="href" to="f1.png" begin="2s"/></image>')
        for output in ("f%d.png", "f1.png"):
            self.assertIn("f1.png", self.refused(text, "-o", output, "--fps", "1", status=1))
            self.assertEqual(self.read("f1.png"), picture)

    def test_a_closed_pipe_ends_the_run(self):
        self.write("in.svg", LOOP)
        options = ("-f", "rgba", "-w", "400", "--duration", "300")
        child = self.start("skrender", "in.svg", *options)
        child.stdout.close()
        self.assertEqual(child.wait(60), 1)
        self.assertIn(b"cannot write standard output", child.stderr.read())
