"""Races two campaigns, a core each, to a planted fault: this build against an older one, or with --record against without.

The time is that from the start of `bitwring fuzz` until it has stored a finding of the fault, as run.py judges that. A
campaign that finds none counts as taking all of --time. It needs an idle machine.
"""

import argparse
import fnmatch
import json
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from run import Bench, Result, absolute


def faults_of(build: Path) -> list[str]:
    return [fault["name"] for fault in json.loads((build / "planted/source/faults.json").read_text())]


def seconds_to_catch(fault: str, build: Path, limit: int, seed: int, aim: list[str]) -> float:
    with tempfile.TemporaryDirectory(prefix="bitwring-race-") as scratch:
        result = Result(fault, "")
        Bench(argparse.Namespace(build=build, seeds="*/*", time=limit, seed=seed), Path(scratch)).race(result, *aim)
    return min(result.seconds, limit) if result.caught else limit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=absolute, help="a build folder with the target `planted` built")
    parser.add_argument("faults", nargs="*", help="the faults to try, with wildcards (default: all that both have)")
    rival = parser.add_mutually_exclusive_group(required=True)
    rival.add_argument("--old", type=absolute, help="the same of another commit")
    rival.add_argument("--record", metavar="NAME")
    parser.add_argument("--time", type=int, default=60)
    parser.add_argument("--trials", type=int, default=1)
    options = parser.parse_intermixed_args()

    aimed: list[str] = [f"--record={options.record}"] if options.record else []
    sides: list[tuple[Path, list[str]]] = [(options.build, aimed), (options.old or options.build, [])]
    shared = [name for name in faults_of(options.build) if name in faults_of(sides[1][0])]
    chosen = [name for name in shared if any(fnmatch.fnmatch(name, pattern) for pattern in options.faults or ["*"])]
    print("| Fault | Seed | Seconds | The rival's |\n|---|--:|--:|--:|")
    times: list[list[float]] = []
    with ThreadPoolExecutor(2) as pool:
        for fault, seed in ((fault, seed) for fault in chosen for seed in range(1, options.trials + 1)):
            runs = [pool.submit(seconds_to_catch, fault, build, options.time, seed, aim) for build, aim in sides]
            times.append([run.result() for run in runs])
            print(f"| `{fault}` | {seed} | {times[-1][0]:.2f} | {times[-1][1]:.2f} |", flush=True)
    for title, side in zip(("This", "The rival"), zip(*times)):
        caught = sum(seconds < options.time for seconds in side)
        print(f"\n{title}: caught {caught} of {len(side)}, with a median of {statistics.median(side):.2f} s")


if __name__ == "__main__":
    main()
