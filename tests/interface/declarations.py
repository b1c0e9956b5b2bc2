"""Describes the public headers as a compiled program depends on them, one fact a line."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

TYPE = re.compile(r"typedef (struct|enum) (\w+) \{(.*?)\} \w+;|\b(enum) ()\{(.*?)\};")


def read_headers(folder: Path) -> str:
    """Without comments, and with each directive on a line of its own."""
    text = "".join(header.read_text() for header in sorted(folder.glob("*.h")))
    return re.sub(r" +", " ", re.sub(r"//.*|\\\n", "", text))


def split_values(values: str) -> list[str]:
    """The parts of an initializer, with inner braces kept whole."""
    parts = re.findall(r"\{[^}]*\}|[^\s,][^,]*", values.strip()[1:-1])
    return [re.sub(r"\{ | \}", lambda m: m[0].strip(), part.strip()) for part in parts]


def members(body: str) -> Iterator[tuple[str, str]]:
    """The name and type of each member."""
    for declaration in body.split(";")[:-1]:
        first, *others = declaration.strip().split(", ")
        kind = re.sub(r"\w+(\[\d+\])?$", "", first)
        for declarator in [first[len(kind) :], *others]:
            name, bracket, length = declarator.partition("[")
            yield name, kind.strip() + bracket + length


def without_names(declaration: str) -> str:
    """A parameter's name is not part of the interface."""
    return re.sub(r"(?<=[\w*]) ?\b(?<=[ *])\w+(?=[,)]|\[)(?!\)\()", "", declaration)


def say(words: str, number: str) -> str:
    return f'printf("{words}\\n", (long long){number});'


def questions(code: str, macros: dict[str, str]) -> Iterator[str]:
    """Statements that print what only a compiler knows."""
    for found in TYPE.finditer(code):
        kind, name, body = (part for part in found.groups() if part is not None)
        if kind == "enum":
            yield from (say(f"{v} = %lld", v) for v in re.findall(r"\bSKR_\w+", body))
            continue
        initializer = macros.get(f"{name.upper()}_INIT")
        defaults = split_values(initializer) if initializer else []
        for member, member_type in members(body):
            default = f" = {defaults.pop(0)}" if initializer else ""
            words = f"{name}.{member} at %lld: {member_type}{default}"
            yield say(words, f"offsetof({name}, {member})")
        yield say(f"{name} has %lld bytes", f"sizeof({name})")


def describe(include: Path, scratch: Path) -> list[str]:
    text = read_headers(include / "skrender")
    macros = dict(re.findall(r"(?m)^#define (SKR_(?!API)\w+) (.*)", text))
    code = " ".join(re.sub(r"(?m)^#.*", "", text).split())
    includes = [f"#include <skrender/{header.name}>" for header in include.glob("skrender/*.h")]
    program = [*includes, "#include <stdio.h>", "int main(void) {", *questions(code, macros), "}"]
    (scratch / "probe.c").write_text("\n".join(program))
    subprocess.run(["cc", f"-I{include}", "probe.c", "-o", "probe"], cwd=scratch, check=True)
    facts = subprocess.check_output([scratch / "probe"], text=True).splitlines()
    facts += [f"{name} = {value}" for name, value in macros.items() if not name.endswith("_INIT")]
    rest = TYPE.sub("", code).replace("SKR_API ", "").split(";")[:-1]
    return list(dict.fromkeys(facts + [without_names(line.strip()) for line in rest]))
