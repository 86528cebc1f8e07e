#!/usr/bin/env python3
"""Measures other implementations beside what they replace, as ratios from one run. It needs an idle machine.

OLD is a `release` build of 54f2306, linked to the LLVM that --use names. Run scripts/build first.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A reader that loads LLVM, and the least that a program can do.
COMMANDS = [["llvm-dis-19", "--disable-output"], ["true"]]
RELEASES = "{llvm-1[3-9],llvm-2[0-2],reencoded-*}"


def run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode > 1:
        sys.exit(f"failed: {' '.join(map(str, command))}")


def campaign_rate(build: Path, count: str, seconds: int, seed: int, *options: str) -> float:
    """Of one count of summary.json, for each second that `roundtrip` had its one core."""
    with tempfile.TemporaryDirectory() as out:
        run(build / "bin/bitwring", "fuzz", f"--out={out}", f"--time={seconds}", "--jobs=1", "--target=roundtrip",
            f"--seed={seed}", *options)
        target = json.loads((Path(out) / "summary.json").read_text())["targets"]["roundtrip"]
    return float(target[count] / target["seconds"])


def start_rate(command: list[str], module: Path, seconds: float) -> float:
    """On one core, as a campaign's worker has."""
    program, cores = shutil.which(command[0]) or sys.exit(f"{command[0]} is not installed"), os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    reads = [(os.POSIX_SPAWN_OPEN, 0, str(module), os.O_RDONLY, 0)]
    starts, begin = 0, time.monotonic()
    while (elapsed := time.monotonic() - begin) < seconds:
        os.waitpid(os.posix_spawn(program, command, os.environ, file_actions=reads), 0)
        starts += 1
    os.sched_setaffinity(0, cores)
    return starts / elapsed


def busy_seconds() -> float:
    """Of the whole machine, so that no process goes uncounted."""
    user, nice, system, _, _, interrupts, soft = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + interrupts + soft) / os.sysconf("SC_CLK_TCK")


def report_seconds(build: Path) -> float:
    with tempfile.TemporaryDirectory() as out:
        before = busy_seconds()
        run(build / "bin/bitwring", "report", f"--out={out}", f"--use={RELEASES}")
        return busy_seconds() - before


def compare(title: str, trials: int, new: Callable[[int], float], old: Callable[[int], float]) -> None:
    pairs = [(new(trial), old(trial)) for trial in range(1, trials + 1)]
    ratios = [ours / theirs for ours, theirs in pairs]
    ours, theirs = (statistics.median(side) for side in zip(*pairs))
    print(f"| {title} | {ours:,.0f} | {theirs:,.0f} | {statistics.median(ratios):.2f} "
          f"({min(ratios):.2f} to {max(ratios):.2f}) |", flush=True)


def measure_command(command: list[str], args: argparse.Namespace) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as config:
        config.write(f'[[implementation]]\nname = "reader"\nread = {json.dumps(command)}\n')
        config.flush()
        compare(f"Runs of `{command[0]}` a second, beside bare starts", args.trials,
                lambda seed: campaign_rate(args.build, "steps", args.time, seed, f"--config={config.name}", "--use=reader"),
                lambda _: start_rate(command, args.build / "seeds/programs/sum-loop.bc", args.time / 4))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, metavar="OLD")
    parser.add_argument("--build", type=Path, default=ROOT / "build/fuzz")
    parser.add_argument("--use", default="llvm-22")
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--time", type=int, default=20, help="seconds for each campaign")
    parser.add_argument("--only", choices=["library", "command", "report"])
    args = parser.parse_args()
    print("| Measure | Now | Beside it | Ratio: median (range) |\n|---|---|---|---|")
    if args.only in (None, "library"):
        compare(f"Valid mutants a second on `{args.use}`, beside 54f2306 linked to it", args.trials,
                lambda seed: campaign_rate(args.build, "valid_mutants", args.time, seed, f"--use={args.use}"),
                lambda seed: campaign_rate(args.old, "valid_mutants", args.time, seed))
    for command in COMMANDS if args.only in (None, "command") else []:
        measure_command(command, args)
    if args.only in (None, "report"):
        compare("Processor seconds of the report on Debian's releases, beside 54f2306", 1,
                lambda _: report_seconds(args.build), lambda _: report_seconds(args.old))


if __name__ == "__main__":
    main()
