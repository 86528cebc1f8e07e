#!/usr/bin/env python3
"""Measures campaigns: their throughput, their speed beside an older build and the limit, and their coverage beside llvm-dis-fuzzer. Run scripts/build first."""

import argparse
import json
import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
READER = ["BitcodeReader.cpp", "MetadataLoader.cpp", "ValueList.cpp", "BitstreamReader.cpp"]
GOALS = ["ValueEnumerator.cpp", "MetadataLoader.cpp", "BitcodeWriter.cpp", "BitcodeReader.cpp"]
FUZZERS = ["bitwring", "llvm-dis-fuzzer"]
POINTS = [1 / 64, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1]

Json = dict[str, Any]
# For each point in time, llvm-cov's figures by file.
Curve = list[dict[str, Json]]
Fuzzer = Callable[[argparse.Namespace, Path, int], list[str]]


def spread(values: Sequence[float], digits: int = 0) -> str:
    return f"{statistics.median(values):,.{digits}f} ({min(values):,.{digits}f} to {max(values):,.{digits}f})"


def campaign(build: Path, out: Path, seconds: int, jobs: int, seed: int, *options: str) -> Json:
    command = [str(build / "bin/bitwring"), "fuzz", f"--out={out}", f"--time={seconds}", f"--jobs={jobs}"]
    if subprocess.run([*command, f"--seed={seed}", *options], stdout=subprocess.DEVNULL).returncode > 1:
        sys.exit("the campaign failed")
    summary: Json = json.loads((out / "summary.json").read_text())
    return summary


def throughput(args: argparse.Namespace, work: Path) -> None:
    def trials(name: str, jobs: int, *options: str) -> list[Json]:
        return [
            campaign(args.build, work / f"{name}-{trial}", args.time, jobs, trial, "--target=roundtrip", *options)
            for trial in range(args.trials)
        ]

    with ThreadPoolExecutor(2) as pool:
        one, naive = pool.map(lambda how: trials(how[0], 1, *how[1:]), (["one"], ["bytes", "--mutator=bytes"]))
    two = trials("two", 2)
    rows = {
        "Valid mutants a second, one core": spread([run["valid_mutants"] / run["seconds"] for run in one]),
        "Distinct valid modules": spread([run["distinct_valid"] for run in one]),
        "The same, with libFuzzer's mutations": spread([run["distinct_valid"] for run in naive]),
        "Their ratio": spread([a["distinct_valid"] / b["distinct_valid"] for a, b in zip(one, naive)], 1),
        "Two cores over one": spread([a["valid_mutants"] / b["valid_mutants"] for a, b in zip(two, one)], 2),
    }
    print(f"| `roundtrip`, {args.trials} trials of {args.time} s | Median (range) |\n|---|---|")
    print("\n".join(f"| {name} | {figure} |" for name, figure in rows.items()))


def speed(args: argparse.Namespace, work: Path) -> None:
    """The two builds run side by side, a core each. Then LLVM alone gets mutants of the same corpus."""
    subprocess.run(["cmake", "--build", args.build, "--target", "mutant_limit"], check=True, stdout=sys.stderr)
    rates: list[tuple[float, float, float]] = []
    for seed in range(1, args.trials + 1):
        with ThreadPoolExecutor(2) as pool:
            runs = [pool.submit(campaign, build, work / f"{name}-{seed}", args.time, 1, seed, "--target=roundtrip")
                    for name, build in (("new", args.build), ("old", args.old))]
        new, old = (run.result()["valid_mutants"] / run.result()["seconds"] for run in runs)
        bare = subprocess.check_output([args.build / "bin/mutant_limit", work / f"new-{seed}/corpus/roundtrip"])
        rates.append((new, old, json.loads(bare)["per_second"]))
    print(f"| Valid mutants a second, {args.trials} trials of {args.time} s | Median (range) |\n|---|---|")
    for title, column in (("This build", 0), ("The old one", 1), ("LLVM alone", 2)):
        print(f"| {title} | {spread([rate[column] for rate in rates])} |")
    print(f"| This over the old | {spread([new / old for new, old, _ in rates], 2)} |")
    print(f"| This over the limit | {spread([new / bare for new, _, bare in rates], 2)} |")


def run_ours(args: argparse.Namespace, out: Path, seed: int) -> list[str]:
    """Interrupted, so that it spends no time on its findings afterwards."""
    command = [str(args.build / "bin/bitwring"), "fuzz", f"--out={out}", f"--jobs={args.jobs}", f"--seed={seed}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as fuzzer:
        try:
            time.sleep(args.time)
        finally:
            fuzzer.send_signal(signal.SIGINT)
    return []


def run_theirs(args: argparse.Namespace, out: Path, seed: int) -> list[str]:
    """In fork mode, the only one in which it outlives a crash. Returns the options that measure its corpus."""
    (out / "corpus").mkdir(parents=True)
    for file in (args.build / "seeds").rglob("*.bc"):
        shutil.copyfile(file, out / "corpus" / file.name)
    options = [f"-fork={args.jobs}", f"-seed={seed + 1}", "-timeout=2", "-max_len=16384", f"-artifact_prefix={out}/"]
    ignored = [f"-ignore_{kind}=1" for kind in ("crashes", "timeouts", "ooms")]
    with subprocess.Popen(
        [str(args.build / "bin/llvm-dis-fuzzer"), *options, *ignored, str(out / "corpus")],
        stderr=subprocess.DEVNULL,
        env=os.environ | {"TMPDIR": str(out), "UBSAN_OPTIONS": "symbolize=0"},
        start_new_session=True,
    ) as fuzzer:
        try:
            time.sleep(args.time)
        finally:
            os.killpg(fuzzer.pid, signal.SIGKILL)
    # `read` uses more of the reader's entry points than llvm-dis-fuzzer does, so this errs in its favour.
    return ["--target=read"]


def trial(args: argparse.Namespace, out: Path, seed: int, run: Fuzzer) -> Curve:
    """Runs a fuzzer, then replays its corpus in the order in which it grew."""
    start = time.time()
    options = run(args, out, seed)
    left = [file for file in (out / "corpus").rglob("*") if file.is_file()]
    curve: Curve = []
    for index, point in enumerate(POINTS):
        due = {file for file in left if point == 1 or file.stat().st_mtime <= start + point * args.time}
        left = [file for file in left if file not in due]
        batch = out / f"batch-{index}"
        for file in due:
            (batch / file.parent.name).mkdir(parents=True, exist_ok=True)
            file.rename(batch / file.parent.name / file.name)
        if not due:
            curve.append(curve[-1] if curve else {})
            continue
        command = [str(args.build / "coverage/bin/bitwring"), "corpus", "coverage", "--json", f"--jobs={args.jobs}"]
        command += options
        report = json.loads(subprocess.check_output([*command, f"--profile={out}/profdata", str(batch)]))
        curve.append({file["file"]: file for file in report["files"]})
    return curve


def reader_branches(files: dict[str, Json]) -> int:
    return sum(int(files[name]["branches"]) for name in READER if name in files)


def plot(curves: dict[str, list[Curve]], seconds: int) -> str:
    """Each fuzzer's median as a line, in a band from its worst trial to its best."""
    top = max(reader_branches(curve[-1]) for trials in curves.values() for curve in trials)

    def line(trials: list[Curve], pick: Callable[[list[int]], float]) -> list[str]:
        heights = [pick([reader_branches(curve[index]) for curve in trials]) for index in range(len(POINTS))]
        return [f"{60 + 560 * point:.0f},{300 - 260 * height / top:.0f}" for point, height in zip(POINTS, heights)]

    parts = ['<rect width="640" height="340" fill="white"/><path d="M60 40V300H620" fill="none" stroke="gray"/>']
    parts.append('<text x="60" y="22" font-weight="bold">Branches of the reader covered: median and range</text>')
    for part in (0, 0.5, 1):
        parts.append(f'<text x="54" y="{304 - 260 * part}" text-anchor="end">{top * part:,.0f}</text>')
        parts.append(f'<text x="{60 + 560 * part}" y="320" text-anchor="middle">{seconds * part:g} s</text>')
    for row, (name, trials) in enumerate(curves.items()):
        colour, dashes = [("#1550b4", "none"), ("#b45309", "6 4")][row]
        stroke = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        band = " ".join(line(trials, min) + line(trials, max)[::-1])
        parts.append(f'<polygon points="{band}" fill="{colour}" opacity=".2"/>')
        parts.append(f'<polyline points="{" ".join(line(trials, statistics.median))}" {stroke}/>')
        parts.append(f'<path d="M440 {256 + 20 * row}h40" {stroke}/><text x="488" y="{260 + 20 * row}">{name}</text>')
    frame = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 340" font-family="sans-serif" font-size="13">'
    return "\n".join([frame, *parts, "</svg>\n"])


def coverage(args: argparse.Namespace, work: Path) -> None:
    make = ["cmake", "--build", str(args.build), "--target", "llvm-dis-fuzzer", "line_coverage"]
    subprocess.run(make, check=True, stdout=sys.stderr)

    def trials(name: str, run: Fuzzer) -> list[Curve]:
        return [trial(args, work / f"{name}-{seed}", seed, run) for seed in range(args.trials)]

    # Where there are cores for both, the two fuzzers run side by side.
    with ThreadPoolExecutor(max(len(os.sched_getaffinity(0)) // args.jobs, 1)) as pool:
        curves = dict(zip(FUZZERS, pool.map(trials, FUZZERS, (run_ours, run_theirs))))
    ours, theirs = ([curve[-1] for curve in trials] for trials in curves.values())
    print(f"| {args.trials} trials of {args.time} s, {args.jobs} jobs | bitwring | llvm-dis-fuzzer |\n|---|---|---|")
    for name in GOALS:
        files = [[end[name] for end in ends] for ends in (ours, theirs)]
        shares = [spread([100 * file["lines"] / file["lines_total"] for file in trials], 1) for trials in files]
        print(f"| % of the lines of {name} | {shares[0]} | {shares[1]} |")
    branches = [[reader_branches(end) for end in ends] for ends in (ours, theirs)]
    print(f"| Branches of the reader | {spread(branches[0])} | {spread(branches[1])} |")
    wins = sum(a > b for a, b in zip(*branches))
    print(f"\nbitwring covers more in {wins} of {args.trials} trials. See {args.plot}.")
    args.plot.write_text(plot(curves, args.time))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["throughput", "speed", "coverage"])
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--time", type=int, help="seconds a trial (default: 600 for coverage, else 60)")
    parser.add_argument("--jobs", type=int, default=1, help="cores a coverage trial")
    parser.add_argument("--build", type=Path, default=ROOT / "build/fuzz")
    parser.add_argument("--old", type=Path, help="for speed, the `fuzz` build of another commit")
    parser.add_argument("--out", type=Path, help="a new folder in which to keep the campaigns and their findings")
    parser.add_argument("--plot", type=Path, default=ROOT / "build/coverage-over-time.svg")
    args = parser.parse_args()
    args.time = args.time or (600 if args.what == "coverage" else 60)
    if args.what == "speed" and not args.old:
        parser.error("speed needs --old")
    if args.out and args.out.exists():
        parser.error(f"{args.out} exists")
    with tempfile.TemporaryDirectory() as work:
        {"throughput": throughput, "speed": speed, "coverage": coverage}[args.what](args, args.out or Path(work))


if __name__ == "__main__":
    main()
