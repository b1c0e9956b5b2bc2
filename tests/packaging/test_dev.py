"""./dev on other systems, whose package managers are scripts here that only take notes."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import SOURCE


def install_command(manager, query):
    """What `./dev run` asks the manager to install, on a system that has only cmake."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for tool in ("bash", "awk", "dirname", "env", "getconf", "grep"):
            (folder / tool).symlink_to(shutil.which(tool))
        installs = f'case $1 in install|add) echo "$@" > {folder}/notes; exit 1;; esac'
        scripts = {
            name: f'{installs}; case "$*" in *" cmake") ;; *) exit 1;; esac'
            for name in (manager, query)
        }
        for script, text in {**scripts, "sudo": 'exec "$@"'}.items():
            (folder / script).write_text(f"#!/bin/sh\n{text}\n")
            (folder / script).chmod(0o755)
        subprocess.run(
            [SOURCE / "dev", "run"], env={**os.environ, "PATH": name}, capture_output=True
        )
        return (folder / "notes").read_text().split()


class Dev(unittest.TestCase):
    def test_each_system_is_asked_for_what_is_missing_by_its_own_names(self):
        for manager, query, verb, names in (
            ("dnf", "rpm", "install", {"harfbuzz-devel", "glibc-devel"}),
            ("apk", "apk", "add", {"harfbuzz-dev", "musl-dev", "linux-headers"}),
            ("brew", "brew", "install", {"harfbuzz", "jpeg-turbo"}),
        ):
            with self.subTest(manager):
                words = install_command(manager, query)
                self.assertEqual(words[0], verb)
                self.assertLessEqual(names, set(words))
                self.assertFalse({"cmake", "-", "libharfbuzz-dev"} & set(words))

    def test_every_package_for_building_the_programs_has_its_row(self):
        lists = re.findall(
            r"(?m)^(?:draw|serve|self_contained)_packages=\(([^)]*)\)", (SOURCE / "dev").read_text()
        )
        self.assertEqual(len(lists), 3)
        table = (SOURCE / "packaging/package_names.txt").read_text().splitlines()
        rows = [line.split() for line in table if not line.startswith("#")]
        self.assertEqual({len(row) for row in rows}, {4})
        self.assertEqual(set(" ".join(lists).split()) - {row[0] for row in rows}, set())


class Pins(unittest.TestCase):
    def test_every_library_that_is_linked_in_names_its_licence(self):
        with tempfile.TemporaryDirectory() as name:
            script = Path(name) / "list.cmake"
            script.write_text(
                f"include({SOURCE}/cmake/bundled/sources.cmake)\n"
                "get_cmake_property(names VARIABLES)\n"
                'message("${names}")\n'
            )
            shutil.copy(SOURCE / "cmake/bundled/pins.cmake", name)
            done = subprocess.run(["cmake", "-P", script], cwd=name, capture_output=True, text=True)
        pinned = set(re.findall(r"(\w+)_UPSTREAM\b", done.stderr))
        self.assertGreater(len(pinned), 10, done.stderr)
        self.assertEqual(pinned - set(re.findall(r"(\w+)_LICENSES\b", done.stderr)), {"cmocka"})
