#!/usr/bin/env python3
"""Holds the releases that lint says can read a module against each release's own llvm-dis.

    lint_releases.py BITWRING --release 14=/usr/lib/llvm-14/bin --release 19=... FILE...

A .ll file is assembled by each release that can. Each module is then given to the releases on either side of its bounds.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def modules(files: list[Path], tools: dict[float, Path], scratch: Path) -> list[Path]:
    found = [file for file in files if file.suffix != ".ll"]
    for number, source in enumerate(file for file in files if file.suffix == ".ll"):
        for release, folder in tools.items():
            output = scratch / f"{source.stem}.{number}.by-{release:g}.bc"
            if succeeds(folder / "llvm-as", source, "-o", output):
                found.append(output)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bitwring", type=Path)
    parser.add_argument("--release", action="append", required=True, metavar="N=DIR")
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    tools = dict(sorted((float(n), Path(folder)) for n, folder in (pair.split("=", 1) for pair in arguments.release)))

    asked = wrong = 0
    with tempfile.TemporaryDirectory() as scratch:
        command = [arguments.bitwring, "lint", "--json", *modules(arguments.files, tools, Path(scratch))]
        for line in subprocess.run(command, capture_output=True, check=False).stdout.splitlines():
            report = json.loads(line)
            if not report["readers"] or report["summary_only"] or not Path(report["file"]).exists():
                continue
            oldest, newest = float(report["readers"]["oldest"]), float(report["readers"]["newest"] or "inf")
            inside = [release for release in tools if oldest <= release <= newest]
            before, after = [r for r in tools if r < oldest], [r for r in tools if r > newest]
            for release in sorted({*before[-1:], *inside[:1], *inside[-1:], *after[:1]}):
                reads = succeeds(tools[release] / "llvm-dis", report["file"], "-o", "-")
                asked += 1
                if reads != (release in inside):
                    wrong += 1
                    why = report["obstacles"][0]["what"] if report["obstacles"] else "no obstacle"
                    verb = "reads" if reads else "refuses"
                    print(f"{report['file']}: LLVM {release:g} {verb} it; lint says {oldest:g} to {newest:g} ({why})")
    print(f"{asked - wrong} of {asked} readings went as lint said")
    return 0


if __name__ == "__main__":
    sys.exit(main())
