"""The tests run on an installed wheel, whose command is on PATH; see ../check.sh."""

import subprocess
import sys
import textwrap

import pytest


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::skrender.RenderWarning")


@pytest.fixture
def run_python():
    """Runs a script in a new interpreter, which must end well. The limit only catches a hang."""

    def run(script):
        done = subprocess.run(
            [sys.executable, "-X", "dev", "-c", textwrap.dedent(script)],
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
