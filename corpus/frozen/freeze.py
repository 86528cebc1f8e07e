"""Has each stock release write the seeds, and keeps the few files that show its forms; and lists its data layouts.

usage: freeze.py BITWRING SEEDS LAYOUTS RELEASE=BIN...

SEEDS is corpus/seeds, whose folder `frozen` is replaced. LAYOUTS is the table to write. Releases come oldest first.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

TRIPLES = """x86_64-unknown-linux-gnu x86_64-unknown-linux-gnux32 x86_64-apple-macosx x86_64-pc-windows-msvc
i686-unknown-linux-gnu i686-pc-windows-msvc i686-pc-windows-gnu i386-apple-macosx i386-pc-elfiamcu
aarch64-unknown-linux-gnu aarch64_be-unknown-linux-gnu arm64-apple-ios aarch64-pc-windows-msvc arm64_32-apple-watchos
armv7-unknown-linux-gnueabihf thumbv7-apple-ios riscv32-unknown-elf riscv64-unknown-linux-gnu
loongarch64-unknown-linux-gnu powerpc-unknown-linux-gnu powerpc64-unknown-linux-gnu powerpc64le-unknown-linux-gnu
powerpc64-ibm-aix mips-unknown-linux-gnu mips64el-unknown-linux-gnuabi64 sparc-unknown-linux-gnu sparcv9-sun-solaris
s390x-unknown-linux-gnu wasm32-unknown-unknown wasm64-unknown-unknown nvptx-nvidia-cuda nvptx64-nvidia-cuda
amdgcn-amd-amdhsa r600-unknown-unknown spirv64-unknown-unknown bpfel-unknown-none hexagon-unknown-linux-musl
avr-unknown-unknown msp430-unknown-elf lanai-unknown-unknown xcore-unknown-unknown ve-unknown-linux-gnu""".split()
# Seeds of this name exist for the sake of their upgrades, so the oldest release's file of each is always kept.
ALWAYS = "old-"
LARGEST = 12000


def run(command: list[str], given: bytes) -> bytes:
    """Nothing if it fails or warns."""
    done = subprocess.run(command, input=given, capture_output=True, check=False)
    return b"" if done.returncode or done.stderr else done.stdout


def forms_in(text: str) -> set[str]:
    """Each record's name with its fields' names, and each attribute with its form."""
    forms = set(re.findall(r"form=\w+ key=\w+|header=\S+|opcode=\w+", text))
    for line in re.sub(r'"[^"]*"|\(.*\)', "", text).splitlines():
        if record := re.match(r"\s*(?:\S+ = )?(\w+)(.*)", line):
            forms.add(" ".join([record[1], *re.findall(r"(\w+)=", record[2])]))
    return forms


def is_clean(bitwring: str, bitcode: bytes, reader: str) -> bool:
    """A file that shows a fault is no seed."""
    command = [bitwring, "check", "--json", "--use", reader, "-"]
    result = json.loads(subprocess.run(command, input=bitcode, capture_output=True, check=False).stdout)
    return bool(result["verdict"] == "pass" and run([bitwring, "lint", "-"], bitcode))


def written_by(release: str, tools: str, source: bytes, with_summary: bool) -> bytes:
    command = [f"{tools}/opt", "-preserve-bc-uselistorder=false", "-o", "-"]
    if release != "3.8":
        command += ["-disable-debug-info-type-map", *["-module-summary"] * with_summary]
    return run(command, source)


def freeze_seeds(bitwring: str, seeds: Path, releases: dict[str, str]) -> None:
    sources = {path.stem: path.read_bytes() for path in sorted(seeds.glob("*/*.ll"))}
    shutil.rmtree(seeds / "frozen", ignore_errors=True)
    (seeds / "frozen").mkdir()
    seen: set[str] = set()
    kept: set[str] = set()
    # What a release cannot parse any more, it gets as the bitcode of the last that could.
    latest: dict[str, bytes] = {}
    for release, tools in releases.items():
        files: dict[str, tuple[str, set[str]]] = {}
        for stem, source in sources.items():
            tries = (written_by(release, tools, each, b"; write: summary" in source) for each in (source, latest.get(stem, b"?")))
            if bitcode := next(filter(None, tries), b""):
                latest[stem] = bitcode
                text = run([bitwring, "dump", "--brief", "-"], bitcode).decode()
                is_experiment = float(release) < 15 and " = pointer " in text
                if 0 < len(text) <= LARGEST and not is_experiment:
                    files[stem] = (text, forms_in(run([bitwring, "dump", "-"], bitcode).decode()))
        while files:
            due = [stem for stem in files if stem.startswith(ALWAYS) and stem not in kept]
            stem = due[0] if due else max(files, key=lambda each: len(files[each][1] - seen) / len(files[each][0]))
            text, forms = files.pop(stem)
            reader = "linked" if float(release) < 19 else "llvm-22"
            if (due or forms - seen) and is_clean(bitwring, run([bitwring, "asm", "-", "-o", "-"], text.encode()), reader):
                seen |= forms
                kept.add(stem)
                path = seeds / "frozen" / f"llvm{release.replace('.', '_')}-{stem}.bct"
                path.write_text(f"; {stem}.ll, as LLVM {release} wrote it.\n{text}")


def layouts_of(releases: dict[str, str]) -> str:
    lines = ["// Written by scripts/freeze-old-files."]
    for triple in TRIPLES:
        spans: dict[str, list[str]] = {}
        for release, tools in releases.items():
            command = [f"{tools}/llc", f"-mtriple={triple}", "-stop-after=verify", "-o", "-"]
            printed = subprocess.run(command, input=b"", capture_output=True, check=False).stdout.decode()
            if layout := re.search(r'target datalayout = "(.*)"', printed):
                spans.setdefault(layout[1], []).append(release.replace(".", ", "))
        lines += [f'{{"{triple}", {{{span[0]}}}, {{{span[-1]}}}, "{layout}"}},' for layout, span in spans.items()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    given_releases = {release: tools for release, _, tools in (each.partition("=") for each in sys.argv[4:])}
    Path(sys.argv[3]).write_text(layouts_of(given_releases))
    del given_releases[list(given_releases)[-1]]
    freeze_seeds(sys.argv[1], Path(sys.argv[2]), given_releases)
