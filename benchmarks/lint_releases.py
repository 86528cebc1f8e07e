#!/usr/bin/env python3
"""Holds what lint says of modules against each release's own llvm-dis.

    lint_releases.py BITWRING --release 14=/usr/lib/llvm-14/bin --release 19=... FILE...

A .ll file is assembled by each release that can. Lint is wrong where a release in the range that it states refuses the
module, where it finds an error in what every release reads, and where it finds none in what every release refuses.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True, check=False, timeout=20).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def modules(files: list[Path], tools: dict[float, Path], scratch: Path) -> list[Path]:
    found = [file for file in files if file.suffix != ".ll"]
    for number, source in enumerate(file for file in files if file.suffix == ".ll"):
        for release, folder in tools.items():
            output = scratch / f"{source.stem}.{number}.by-{release:g}.bc"
            if succeeds(folder / "llvm-as", source, "-o", output):
                found.append(output)
    return found


def flipped(files: list[Path], count: int, scratch: Path) -> Iterator[Path]:
    chance = random.Random(1)
    for file in chance.choices(files, k=count):
        data = bytearray(file.read_bytes())
        bit = chance.randrange(8 * len(data))
        data[bit // 8] ^= 1 << bit % 8
        copy = scratch / f"{file.stem}.bit-{bit}.bc"
        copy.write_bytes(data)
        yield copy


def judge(report: dict[str, Any], tools: dict[float, Path]) -> tuple[str, str]:
    """What kind of mistake lint has made, if any, and the particulars."""

    def reads(release: float) -> bool:
        return succeeds(tools[release] / "llvm-dis", report["file"], "-o", "/dev/null")

    if not report["readers"]:
        first = report["errors"][0]
        is_read = all(map(reads, tools))
        return ("an error in what all read", f"{first['message']} [{first['rule']}]") if is_read else ("", "")
    if report["damaged"]:
        return "", ""
    oldest, newest = float(report["readers"]["oldest"]), float(report["readers"]["newest"] or "inf")
    inside = [release for release in tools if oldest <= release <= newest]
    refusing = [release for release in inside if not reads(release)]
    if not refusing:
        return "", ""
    kind = "no error in what all refuse" if refusing == inside and not any(map(reads, tools)) else "too wide a range"
    return kind, f"lint says {oldest:g} to {newest:g}; refused by {' '.join(f'{each:g}' for each in refusing)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bitwring", type=Path)
    parser.add_argument("--release", action="append", required=True, metavar="N=DIR")
    parser.add_argument("--flips", type=int, help="judge this many copies with one bit flipped, and not the modules")
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    tools = dict(sorted((float(n), Path(folder)) for n, folder in (pair.split("=", 1) for pair in arguments.release)))

    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        files = modules(arguments.files, tools, Path(scratch))
        if arguments.flips:
            files = list(flipped(files, arguments.flips, Path(scratch)))
        linted = subprocess.run([arguments.bitwring, "lint", "--json", *files], capture_output=True, check=False)
        for report in map(json.loads, linted.stdout.splitlines()):
            if report["summary_only"] or not Path(report["file"]).exists():
                continue
            kind, particulars = judge(report, tools)
            tally[kind or "right"] += 1
            if kind:
                print(f"{Path(report['file']).name}: {kind}: {particulars}", flush=True)
    print(f"{tally.total()} modules:", "; ".join(f"{count} {kind}" for kind, count in tally.most_common()))
    return 0


if __name__ == "__main__":
    sys.exit(main())
