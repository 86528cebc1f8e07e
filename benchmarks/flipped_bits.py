#!/usr/bin/env python3
"""Flips one bit at a time in a ThinLTO object, and has lld link each copy that `bitwring check` passes.

    flipped_bits.py BITWRING LLD OBJECT [--count N] [--from-byte N]

It exits with 1 if lld refuses one of those, or if `check` blames LLVM for any.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path


def links(lld: str, file: Path) -> bool:
    command = [lld, "-shared", str(file), "-o", str(file.with_suffix(".so"))]
    return subprocess.run(command, capture_output=True, check=False, timeout=60).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bitwring")
    parser.add_argument("lld")
    parser.add_argument("object", type=Path)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--from-byte", type=int, default=0, help="leave the bytes before this one alone")
    arguments = parser.parse_args()
    sound = arguments.object.read_bytes()
    bits = range(8 * arguments.from_byte, 8 * len(sound))

    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "sound").write_bytes(sound)
        if not links(arguments.lld, Path(scratch, "sound")):
            sys.exit("lld refuses the object itself")
        files = []
        for bit in random.Random(1).sample(bits, min(arguments.count, len(bits))):
            data = bytearray(sound)
            data[bit // 8] ^= 1 << bit % 8
            files.append(Path(scratch, f"bit-{bit}.o"))
            files[-1].write_bytes(data)
        checked = subprocess.run([arguments.bitwring, "check", "--json", *files], capture_output=True, check=False)
        results = [json.loads(line) for line in checked.stdout.splitlines()]
        passed = [Path(result["file"]) for result in results if result["verdict"] == "pass"]
        refused = [file.stem for file in passed if not links(arguments.lld, file)]
    blamed = [Path(result["file"]).stem for result in results if result.get("sound")]
    print(f"{len(results)} results for {len(files)} copies: {len(passed)} pass")
    print(f"lld refuses {len(refused)} of those", *refused)
    print(f"{len(blamed)} count as sound, and have a finding", *blamed)
    return 1 if refused or blamed or len(results) < len(files) else 0


if __name__ == "__main__":
    sys.exit(main())
