#!/usr/bin/env python3
"""Draws the cases with skdiff and compares them with their goldens.

Exits with 1 if a case fails, else with 77 if anything had to be skipped, else with 0.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from topics import GOLDENS, Topic, all_topics, write_fontconfig

PASSED, FAILED, SKIPPED = 0, 1, 77
TOLERANCE = 2  # levels of 255, for rounding that differs between devices
# A processor that runs one runs those before it, if they are built for it.
NATIVE_CONFIGS = ("vector", "neon", "avx2", "avx512")


def why_device_is_missing(programs: Path, device: str, config: str | None) -> str | None:
    listing = subprocess.check_output([programs / "skrender", "--list-devices"], text=True)
    rows = (line.split() for line in listing.splitlines())  # number, kind, best config, name
    best_configs = {row[1]: row[2] for row in rows}
    if device == "cpu" and device not in best_configs:
        return "no OpenCL driver for the processor is installed"
    if device == "native" and config in NATIVE_CONFIGS:
        rank = NATIVE_CONFIGS.index
        if rank(config) > rank(best_configs["native"]):
            return f"this processor cannot run the config {config}"
    return None


def run_topic(name: str, topic: Topic, arguments: argparse.Namespace) -> int:
    missing = [f"{font.name} {font.version}" for font in topic.fonts if not font.is_installed()]
    if missing:
        print(f"{name}: SKIPPED, as it needs {', '.join(missing)}", flush=True)
        return SKIPPED
    command = [arguments.bin / "skdiff", "--suite", GOLDENS / name, f"--tolerance={TOLERANCE}"]
    command += [f"--device={arguments.device}", *topic.font_options(), *topic.options]
    if not topic.may_warn:
        command.append("--strict")
    if arguments.config:
        command.append(f"--config={arguments.config}")
    if arguments.threads:
        command.append(f"--threads={arguments.threads}")
    if arguments.allow_pixels:
        command.append(f"--allow-pixels={arguments.allow_pixels}")
    if arguments.update:
        command.append("--update")
    if arguments.reports:
        arguments.reports.mkdir(parents=True, exist_ok=True)
        report = arguments.reports / name
        command += [f"--html={report}.html", f"--junit={report}.xml"]
    print(f"{name}:", flush=True)
    with tempfile.TemporaryDirectory(prefix="skrender-goldens-") as scratch:
        fontconfig = write_fontconfig(topic.font_files(), Path(scratch))
        # Without fontconfig, the same fonts are found in the folder `fonts` under one of these.
        places = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS"), scratch)
        system = {
            "FONTCONFIG_FILE": str(fontconfig),
            **(places if topic.through_fontconfig else {}),
        }
        finished = subprocess.run(command, env={**os.environ, **system})
    if finished.returncode < 0:
        print(f"{name}: skdiff was ended by signal {-finished.returncode}", flush=True)
    return FAILED if finished.returncode else PASSED


def main() -> int:
    topics = all_topics()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", help="names of folders; the default is all of them")
    parser.add_argument("--except", dest="left_out", help="a topic that is not run")
    parser.add_argument("--update", action="store_true", help="write new and changed goldens")
    parser.add_argument("--device", default="native", help="as for skdiff")
    parser.add_argument("--config", help="as for skdiff")
    parser.add_argument("--threads", help="as for skdiff")
    parser.add_argument("--allow-pixels", help="as for skdiff")
    parser.add_argument("--reports", type=Path, help="a folder for HTML and JUnit reports")
    parser.add_argument(
        "--bin", type=Path, default=GOLDENS.parents[1] / "build/bin", help="where the programs are"
    )
    arguments = parser.parse_args()
    for name in arguments.topics:
        if name not in topics:
            parser.error(f"there is no topic {name}; there are {', '.join(topics)}")
    if reason := why_device_is_missing(arguments.bin, arguments.device, arguments.config):
        print(f"SKIPPED: {reason}")
        return SKIPPED
    names = [name for name in arguments.topics or topics if name != arguments.left_out]
    outcomes = {run_topic(name, topics[name], arguments) for name in names}
    if FAILED in outcomes:
        return FAILED
    return SKIPPED if SKIPPED in outcomes else PASSED


if __name__ == "__main__":
    sys.exit(main())
