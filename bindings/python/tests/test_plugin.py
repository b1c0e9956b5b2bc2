"""The assert_golden fixture, in a project of its own."""

import pytest
from drawings import TWO_SQUARES

from skrender import Pixels

pytest_plugins = ["pytester"]

TESTS = """
import numpy, pytest, skrender
from PIL import Image
SVG = {svg!r}

def test_svg(assert_golden):
    assert_golden(SVG, width=80)
    assert_golden(SVG.encode(), css="rect {{ opacity: .5 }}")

class TestKinds:
    @pytest.mark.parametrize("kind", ["../png", "array", "image", "document"])
    def test_kind(self, assert_golden, kind):
        document = skrender.Document(SVG)
        array = numpy.array(document.pixels())
        kinds = {{"array": array, "image": Image.fromarray(array), "document": document}}
        assert_golden(kinds.get(kind, document.render()))

def test_lenient(assert_golden):
    assert_golden(SVG, "named", allowed_pixels=100)
"""


@pytest.fixture
def project(pytester):
    pytester.makepyfile(test_art=TESTS.format(svg=TWO_SQUARES))
    return pytester


def goldens(project):
    return {file.name: file.read_bytes() for file in project.path.glob("goldens/test_art/*")}


def test_a_missing_golden_fails_until_it_is_updated(project):
    project.runpytest_subprocess().assert_outcomes(failed=6)
    assert not goldens(project)
    project.runpytest_subprocess("--skrender-update").assert_outcomes(passed=6)
    written = goldens(project)
    assert len(written) == 7
    assert Pixels(written["test_svg.png"]).size == (80, 40)
    assert Pixels(written["test_svg-2.png"])[5, 5] == (255, 0, 0, 128)
    assert "TestKinds.test_kind[..%2Fpng].png" in written

    project.makepyfile(test_art=TESTS.format(svg=TWO_SQUARES.replace("blue", "black")))
    result = project.runpytest_subprocess()
    result.assert_outcomes(failed=5, passed=1)
    result.stdout.fnmatch_lines(["*100 pixels differ*10x10 box at (20, 0)", "*difference.png"])
    assert goldens(project) == written

    project.runpytest_subprocess("--skrender-update").assert_outcomes(passed=6)
    unchanged = [name for name, data in goldens(project).items() if data == written[name]]
    assert unchanged == ["named.png"]
