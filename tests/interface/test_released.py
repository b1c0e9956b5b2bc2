"""What has been released keeps working. The files that say what that is are only ever added to."""

from __future__ import annotations

import re
import struct
from pathlib import Path

from declarations import describe
from programs import BIN, SOURCE, ProgramTest

HERE = Path(__file__).parent
OWNED_BY_THE_LIBRARY = {
    "skr_device_info",
    "skr_face_info",
    "skr_limit_info",
    "skr_pool_usage",
    "skr_stats",
}


def recorded(name: str) -> list[str]:
    return [line for line in (HERE / name).read_text().splitlines() if not line.startswith("#")]


def may_grow(name: str, facts: list[str]) -> bool:
    return name in OWNED_BY_THE_LIBRARY or any(f.startswith(f"{name}.size at 0:") for f in facts)


class Released(ProgramTest):
    def test_the_headers_are_as_recorded(self) -> None:
        if struct.calcsize("P") != 8:
            self.skipTest("the layouts are those of 64-bit machines")
        now, before = describe(SOURCE / "pipeline/include", self.folder), recorded("library.txt")
        sizes = [fact for fact in before if fact.endswith(" bytes")]
        earlier_sizes = {fact for fact in sizes if may_grow(fact.split()[0], before)}
        broken = [fact for fact in before if fact not in now and fact not in earlier_sizes]
        self.assertFalse(broken, "compiled programs depend on these")
        added = [fact for fact in now if fact not in before]
        self.assertFalse(added, "add these to the end of library.txt:\n" + "\n".join(added))

    def test_no_member_lies_in_what_was_padding(self) -> None:
        """An older program's padding holds anything, and its `size` would count that as set."""
        sizes: dict[str, int] = {}
        for fact in recorded("library.txt"):
            if size := re.fullmatch(r"(\w+) has (\d+) bytes", fact):
                sizes[size[1]] = int(size[2])
            elif member := re.match(r"(\w+)\.\w+ at (\d+):", fact):
                self.assertGreaterEqual(int(member[2]), sizes.get(member[1], 0), fact)
        self.assertIn("skr_paint", sizes)

    def offered(self, program: str) -> set[str]:
        """Each spelling of each option, and each of its choices as NAME=CHOICE."""
        words = set()
        told = self.call(program, "--help")[0].decode()
        for names, value in re.findall(r"(?m)^  ((?:-[\w?-]+, )*-[\w?-]+)(?: (\S+))?", told):
            spellings = names.split(", ")
            words.update(spellings)
            if "|" in value:
                long = next(name for name in spellings if name.startswith("--"))
                words.update(f"{long}={choice}" for choice in value.split("|"))
        return words

    def test_the_options_are_as_recorded(self) -> None:
        lines = [line.split(": ") for line in recorded("options.txt")]
        for program in ("skrender", "skdiff", "skserve"):
            if (BIN / program).exists():
                before = {w for who, words in lines if program in who for w in words.split()}
                self.assertEqual(self.offered(program), before, program)

    def test_a_suite_of_version_1_passes(self) -> None:
        out, _ = self.call("skdiff", "--suite", str(HERE / "version1/suite"), "--tolerance", "0")
        self.assertEqual(out, b"3 alike\n")
