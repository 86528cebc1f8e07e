"""Usage: tidy.py BUILD CACHE FILE...

Runs clang-tidy on each file, unless the same file, headers, flags and configuration have passed before.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
# Without the precompiled header, a missing #include is an error.
PRECOMPILED = re.compile(r"cmake_pch\.|^-(Xclang|include|include-pch|Winvalid-pch)$")


@functools.cache
def includes(path: Path) -> list[Path]:
    """The project's files that this one names."""
    return [Path(name) for name in re.findall(r'#include "(.+)"', path.read_text()) if Path(name).is_file()]


def reachable(source: Path) -> list[Path]:
    found = [source]
    for path in found:
        found += [header for header in includes(path) if header not in found]
    return found


def compile_flags(build: Path) -> dict[Path, list[str]]:
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags[Path(entry["file"])] = [word for word in words[1 : words.index("-o")] if not PRECOMPILED.search(word)]
    return flags


def main() -> int:
    build, cache, *sources = map(Path, sys.argv[1:])
    cache.mkdir(parents=True, exist_ok=True)
    flags = compile_flags(build)
    setup = subprocess.check_output([TIDY, "--version"]) + Path(".clang-tidy").read_bytes()

    def passes(source: Path) -> bool:
        # A file that the build leaves out, such as an example, is checked as the command line's files are.
        own_flags = flags.get(source.resolve(), flags[Path("cli/commands.cpp").resolve()])
        digest = hashlib.sha256(setup + " ".join(own_flags).replace(os.getcwd(), "").encode())
        for path in reachable(source):
            digest.update(path.read_bytes())
        stamp = cache / digest.hexdigest()
        if stamp.exists():
            return True
        result = subprocess.run([TIDY, "--quiet", source, "--", *own_flags], capture_output=True, text=True)
        if result.returncode == 0:
            stamp.touch()
        else:
            print(result.stdout + result.stderr, flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = list(pool.map(passes, sources)).count(False)
    print(f"clang-tidy: {len(sources)} files, {failed} with complaints")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
