"""Only folders named os/ know the operating system, so that a port has nowhere else to go."""

from __future__ import annotations

import re
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]

# POSIX headers that only compute, such as <strings.h> and <search.h>, are on every target.
HEADERS = (
    r"(sys|linux|asm|arpa|net|netinet|mach)/\w+|aio|alloca|direct|dirent|dlfcn|endian|fcntl|ftw"
    r"|glob|grp|io|langinfo|locale|malloc|netdb|poll|process|pthread|pwd|sched|semaphore|signal"
    r"|spawn|syslog|termios|threads|unistd|utime|windows|winsock2"
)
MACROS = (
    r"__linux__|__unix__|__APPLE__|__MACH__|_WIN32|_WIN64|__MINGW\w+|__CYGWIN__|__\w*BSD\w*"
    r"|__ANDROID__|__GLIBC\w*|__EMSCRIPTEN__|__wasi__|_POSIX_\w+|(O|MADV|MAP|SO|CLOCK)_[A-Z]+"
)
# What ISO C's headers also declare, or other libraries' headers bring in.
CALLS = (
    r"clock_gettime|nanosleep|realpath|mko?stemp|mkdtemp|secure_getenv|setenv|popen|fileno|fdopen"
    r"|f(un)?lockfile|dprintf|rename|__builtin_cpu_supports|shutdown|recv|sendmsg|getpid"
    r"|open|close|stat|poll"
)
RULES = {
    "a system header": rf"^\s*#\s*include\s*<({HEADERS})\.h>",
    "a system #if": rf"^\s*#\s*(if|ifdef|ifndef|elif)\b.*\b({MACROS})\b",
    "a system call": rf"(?<![\w.>*])(?<!\(\*)({CALLS})\(",
}


def breaches(text: str) -> list[str]:
    code = re.sub(r'"(\\.|[^"\\\n])*"|//.*', "", text)
    return [
        f"{what}: {found[0].strip()}"
        for what, rule in RULES.items()
        for found in re.finditer(rule, code, re.MULTILINE)
    ]


class Boundary(unittest.TestCase):
    def test_nothing_outside_os_knows_the_system(self) -> None:
        names = [
            path.relative_to(SOURCE)
            for folder in ("apps", "kernels", "pipeline", "platforms")
            for path in (SOURCE / folder).rglob("*")
            if path.suffix in {".c", ".h", ".cl", ".cpp", ".cu"}
        ]
        self.assertGreater(len(names), 100)
        found = [
            f"{name}: {breach}"
            for name in names
            if "os" not in name.parts
            for breach in breaches((SOURCE / name).read_text())
        ]
        self.assertEqual(found, [])

    def test_the_headers_of_the_librarys_os_use_only_iso_c(self) -> None:
        for header in (SOURCE / "pipeline/os").glob("*.h"):
            self.assertEqual(breaches(header.read_text()), [], header)

    def test_each_rule_sees_a_breach(self) -> None:
        for line in ("#include <sys/stat.h>", "#if defined(_WIN32)", "if (realpath(a, b))"):
            self.assertEqual(len(breaches(line)), 1, line)
        self.assertEqual(breaches('driver->close(d); // close(d)\nputs("open(");'), [])
