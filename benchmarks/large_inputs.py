#!/usr/bin/env python3
"""Times commands on inputs of one size and of ten times that, and `check` on a large module beside `opt`.

It needs an idle machine. Run scripts/build first.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Word = str | Path


def seconds(*command: Word) -> float:
    start = time.monotonic()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode > 1:
        sys.exit(f"failed: {' '.join(map(str, command))}\n{done.stderr}")
    return time.monotonic() - start


class Inputs:
    """Each method writes an input of some size, and returns its path."""

    def __init__(self, folder: Path, bitwring: Path, llvm: str) -> None:
        self.folder, self.bitwring, self.llvm = folder, bitwring, llvm

    def assembled(self, name: str, text: str) -> Path:
        path = self.folder / f"{name}.bc"
        subprocess.run([f"llvm-as-{self.llvm}", "-o", path], input=text.encode(), check=True)
        return path

    def phi(self, blocks: int) -> Path:
        body = "".join(f"b{n}:\n br i1 %c, label %b{n + 1}, label %end\n" for n in range(blocks))
        incoming = ", ".join(f"[{n}, %b{n}]" for n in range(blocks + 1))
        end = f"b{blocks}:\n br label %end\nend:\n %p = phi i32 {incoming}\n ret i32 %p\n"
        return self.assembled(f"phi-{blocks}", f"define i32 @f(i1 %c) {{\n{body}{end}}}\n")

    def named(self, nodes: int) -> Path:
        """The last node has a known fault, for `reduce` to keep."""
        listed = ", ".join(f"!{n}" for n in range(nodes + 1))
        defined = "".join(f'!{n} = !{{i32 {n}, !"s{n}"}}\n' for n in range(nodes))
        return self.assembled(f"named-{nodes}", f"!n = !{{{listed}}}\n{defined}!{nodes} = distinct !DISubrange(count: 1)\n")

    def importing(self, nodes: int) -> list[Word]:
        """The command by which LLVM alone imports a function from a module with that many nodes under one named node."""
        target = 'target datalayout = "e"\ntarget triple = "x86_64-unknown-linux-gnu"\n'
        listed = ", ".join(f"!{n}" for n in range(nodes))
        defined = "".join(f"!{n} = !{{i32 {n}}}\n" for n in range(nodes))
        user = self.assembled("user", target + "declare void @f()\ndefine void @main() { call void @f() ret void }")
        source = self.assembled(f"source-{nodes}", f"{target}define void @f() {{ ret void }}\n!n = !{{{listed}}}\n{defined}")
        for path in user, source:
            seconds(f"opt-{self.llvm}", "-module-summary", path, "-o", path)
        lto, index = f"llvm-lto-{self.llvm}", self.folder / f"index-{nodes}.bc"
        seconds(lto, "-thinlto-action=thinlink", user, source, "-o", index)
        return [lto, "-thinlto-action=import", user, f"-thinlto-index={index}", "-o", self.folder / "imported.bc"]

    def members(self, count: int) -> list[Path]:
        first = self.assembled("member", "define i32 @f0000(i32 %a) {\n %b = add i32 %a, 1\n ret i32 %b\n}\n").read_bytes()
        paths = [self.folder / f"m{n}.bc" for n in range(count)]
        for n, path in enumerate(paths):
            path.write_bytes(first.replace(b"f0000", b"f%04d" % n))
        return paths

    def modules(self, count: int) -> Path:
        path = self.folder / f"modules-{count}.bc"
        seconds(f"llvm-cat-{self.llvm}", "-o", path, *self.members(count))
        return path

    def archive(self, count: int) -> Path:
        path = self.folder / f"archive-{count}.a"
        seconds(f"llvm-ar-{self.llvm}", "rcS", path, *self.members(count))
        return path

    def dumped(self, path: Path) -> Path:
        seconds(self.bitwring, "dump", path, "-o", text := path.with_suffix(".txt"))
        return text


def print_row(title: str, small: list[Word], large: list[Word], trials: int) -> None:
    pairs = [(seconds(*small), seconds(*large)) for _ in range(trials)]
    first, ratio = statistics.median(a for a, _ in pairs), statistics.median(b / a for a, b in pairs)
    print(f"| {title} | {first:.2f} | {ratio:.1f} times |", flush=True)


def growth(inputs: Inputs, trials: int, only: str) -> None:
    out = inputs.folder / "out"
    rows: list[tuple[str, int, Callable[[int], list[Word]]]] = [
        ("blocks that feed one phi", 2000, lambda n: ["mutate", inputs.phi(n), f"--out={out}s", "--count=50"]),
        ("nodes under one named node", 5000, lambda n: ["check", inputs.named(n)]),
        ("nodes under one named node", 5000, lambda n: ["reduce", inputs.named(n), "--no-known", "-o", out]),
        ("modules in one file", 400, lambda n: ["dump", inputs.modules(n)]),
        ("modules in one file", 400, lambda n: ["asm", inputs.dumped(inputs.modules(n)), "-o", out]),
        ("modules in one file", 400, lambda n: ["diff", path := inputs.modules(n), path]),
        ("modules in one file", 400, lambda n: ["lint", inputs.modules(n)]),
        ("members of an archive", 400, lambda n: ["asm", inputs.dumped(inputs.archive(n)), "-o", out]),
    ]
    print("| Command | Input | Seconds | At ten times the size |\n|---|---|--:|--:|")
    for what, size, make in rows:
        if only and make(1)[0] != only:
            continue
        small, large = make(size), make(10 * size)
        print_row(f"`{small[0]}` | {size:,} {what}", [inputs.bitwring, *small], [inputs.bitwring, *large], trials)
    if only in ("", "llvm-lto"):
        title = "LLVM's own `llvm-lto` | 10,000 nodes under one named node"
        print_row(title, inputs.importing(10000), inputs.importing(100000), trials)


def beside_opt(module: Path, bitwring: Path, llvm: str, trials: int) -> None:
    with tempfile.NamedTemporaryFile() as out:
        verify = [f"opt-{llvm}", "-passes=verify", str(module), "-o", out.name]
        for title, jobs in (("every core", 0), ("one core", 1)):
            ratios = [seconds(bitwring, "check", module, f"--jobs={jobs}") / seconds(*verify) for _ in range(trials)]
            print(f"`check` on {title}: {statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f}) "
                  "times `opt -passes=verify`", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", type=Path, nargs="?", help="time only `check`, on this module, beside opt")
    parser.add_argument("--build", type=Path, default=ROOT / "build/fuzz")
    parser.add_argument("--llvm", default="19", help="the release of the tools, which should be the build's")
    parser.add_argument("--only", default="", metavar="COMMAND")
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--out", type=Path, help="a new folder in which to keep the inputs")
    args = parser.parse_args()
    bitwring = args.build / "bin/bitwring"
    if args.module:
        return beside_opt(args.module, bitwring, args.llvm, args.trials)
    if args.out:
        args.out.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        growth(Inputs(args.out or Path(folder), bitwring, args.llvm), args.trials, args.only)


if __name__ == "__main__":
    main()
