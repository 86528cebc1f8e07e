"""Switches on each planted fault in turn, and prints a table of what catches it. docs/figures.md has the totals.

A fault is caught when `bitwring check` on the corpus, `report --intrinsics` (for a fault in upgrades) or a campaign on one
core gives a signature that it does not give without the fault. Otherwise, with --llvm, llvm-as and llvm-dis get the corpus
and five folders of LLVM's tests. If their output changes, the fault has escaped. If not, its row says "no change seen",
which is no proof: those tools never write a thin-link file or edit metadata in memory.

LLVM's tools are built from the same faulty objects. One catches a fault if its result differs from its result without the
fault. A check is the only one to catch a fault if the others, run without it on the same inputs, find nothing.

To try one fault by hand, set BITWRING_PLANTED to its name for any program in BUILD/planted/bin.
"""

import argparse
import fnmatch
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

PROJECT = Path(__file__).parents[2]
CHECKS = re.findall(r'^BITWRING_[A-Z_]+\("(.*?)"', (PROJECT / "oracle/checks.def").read_text(), re.MULTILINE)
TOOLS = {"text": "llvm-as, llvm-dis", "uses": "verify-uselistorder", "diff": "llvm-diff", "fuzzer": "llvm-dis-fuzzer"}
# Inputs for telling whether a fault that the corpus does not show changes anything at all.
LLVM_TESTS = ["Assembler", "Bitcode", "DebugInfo/Generic", "Feature", "ThinLTO/X86"]
NO_FAULT = ""
Outcome = tuple[int, bytes]


@dataclass
class Result:
    name: str
    what: str
    changes_behaviour: bool = False
    # "corpus", "probes" or "campaign", or "trigger" when it was caught only once it was handed one of LLVM's tests.
    caught_by: str = ""
    seconds: float = 0
    signatures: list[str] = field(default_factory=list)
    only_check: str = ""
    inputs: list[Path] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)

    @property
    def caught(self) -> bool:
        return self.caught_by in ("corpus", "probes", "campaign")


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.programs: Path = options.build / "planted/bin"
        text_seeds = sorted(PROJECT.glob(f"corpus/seeds/{options.seeds}.ll"))
        self.corpus = tuple(text_seeds + sorted(options.build.glob(f"seeds/{options.seeds}.bc")))
        self.baseline = cache(lambda inputs, only: self.check(NO_FAULT, inputs, only))
        self.sound_outcomes = cache(lambda tool, path: self.outcome(NO_FAULT, tool, path))
        self.sound_probes = cache(lambda: self.probe(NO_FAULT))
        self.sound_writing = cache(lambda path: self.rewritten(NO_FAULT, path))

    def start(self, fault: str, program: str, *arguments: object) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [self.programs / program, *map(str, arguments)],
            env={**os.environ, "BITWRING_PLANTED": fault, "LLVM_DISABLE_SYMBOLIZATION": "1"},
            cwd=self.scratch,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def run(self, fault: str, program: str, *arguments: object, given: bytes = b"", limit: int = 20) -> Outcome:
        with self.start(fault, program, *arguments) as process:
            try:
                output = process.communicate(given, limit)[0]
            except subprocess.TimeoutExpired:
                process.kill()
                return -signal.SIGKILL, b""
            return process.returncode, output

    def check(self, fault: str, inputs: Iterable[Path], only: str) -> dict[tuple[str, str], float]:
        """Each (file, signature) that `bitwring check` reports, and after how many seconds."""
        started = time.monotonic()
        found: dict[tuple[str, str], float] = {}
        flags = ["--json", "--jobs=1", "--timeout=10", f"--only={only}"]
        with self.start(fault, "bitwring", "check", *flags, *inputs) as process:
            for line in map(json.loads, process.stdout or []):
                for finding in line["findings"]:
                    found[line["file"], finding["signature"]] = time.monotonic() - started
        if process.returncode not in (0, 1, 3):
            sys.exit(f"bitwring check ended with status {process.returncode} under the fault '{fault}'")
        return found

    def new_findings(self, fault: str, inputs: tuple[Path, ...], checks: list[str]) -> dict[tuple[str, str], float]:
        sound = self.baseline(inputs, ",".join(checks))
        return {key: at for key, at in self.check(fault, inputs, ",".join(checks)).items() if key not in sound}

    def try_inputs(self, result: Result, inputs: tuple[Path, ...], how: str) -> None:
        found = self.new_findings(result.name, inputs, CHECKS)
        if not found:
            return
        result.caught_by, result.seconds = how, min(found.values())
        result.signatures = list(dict.fromkeys(signature for _, signature in found))
        result.inputs = [Path(file) for file in dict.fromkeys(file for file, _ in found)]
        # Later checks keep quiet about what an earlier one has found, so they are asked again without it.
        checks = {signature.split("/")[0] for signature in result.signatures}
        if len(checks) == 1 and (check := checks.pop()) in CHECKS:
            others = [other for other in CHECKS if other != check]
            if not self.new_findings(result.name, tuple(result.inputs[:20]), others):
                result.only_check = check

    def probe(self, fault: str) -> dict[tuple[str, str], None]:
        """Each (intrinsic, signature) that `report --intrinsics` gives."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as out:
            flags = ["--intrinsics", "--only=intrinsics/*", "--use=linked", "--jobs=1"]
            self.run(fault, "bitwring", "report", *flags, "--out", out, limit=900)
            results = json.loads(Path(out, "results.json").read_text())["results"]
        problems = [(each["case"], problem) for each in results for problem in each.get("problems", [])]
        return {(case, signature): None for case, problem in problems for signature in problem.get("signatures", [])}

    def try_probes(self, result: Result) -> None:
        sound, started = self.sound_probes(), time.monotonic()
        if found := [signature for case, signature in self.probe(result.name) if (case, signature) not in sound]:
            result.caught_by, result.seconds = "probes", time.monotonic() - started
            result.signatures = list(dict.fromkeys(found))

    def replay(self, fault: str, folder: Path) -> set[str]:
        lines = self.run(fault, "bitwring", "replay", "--json", "--runs=10", folder, limit=120)[1].splitlines()
        return {finding["signature"] for line in lines for finding in json.loads(line)["findings"]}

    def race(self, result: Result, *aim: str) -> None:
        """A finding counts if replaying it gives its signature with the fault and not without."""
        out = self.scratch / result.name
        started = time.time()
        judged: set[Path] = set()
        arguments = ["fuzz", "--out", out, f"--time={self.options.time}", "--jobs=1", f"--seed={self.options.seed}"]
        with self.start(result.name, "bitwring", *arguments, *aim) as campaign:
            running = True
            while running and not result.caught_by:
                time.sleep(0.5)
                running = campaign.poll() is None
                for path in sorted(set(out.glob("findings/[!.]*/finding.json")) - judged):
                    judged.add(path)
                    finding = json.loads(path.read_text())
                    # The input is written once, and finding.json again after reduction.
                    seconds = min(file.stat().st_mtime for file in path.parent.glob("input.*")) - started
                    signature = finding["signature"]
                    if finding.get("known") or result.caught_by or signature in self.replay(NO_FAULT, path.parent):
                        continue
                    if signature in self.replay(result.name, path.parent):
                        result.caught_by, result.seconds, result.signatures = "campaign", seconds, [signature]
                        result.inputs = [file for file in path.parent.glob("input.*") if file.suffix in (".bc", ".ll")]
            campaign.send_signal(signal.SIGINT)
            campaign.communicate()

    def try_campaign(self, result: Result) -> None:
        self.race(result)
        if result.inputs:
            again = Result(result.name, result.what)
            self.try_inputs(again, tuple(result.inputs), "campaign")
            result.only_check = again.only_check

    def assembled(self, fault: str, path: Path) -> Outcome:
        return self.run(fault, "llvm-as", given=path.read_bytes()) if path.suffix == ".ll" else (0, path.read_bytes())

    def rewritten(self, fault: str, path: Path) -> tuple[Outcome, Outcome]:
        """What llvm-as makes of a text file, and what llvm-dis makes of that or of a bitcode file."""
        written = self.assembled(fault, path)
        return written, self.run(fault, "llvm-dis", given=written[1])

    def outcome(self, fault: str, tool: str, path: Path) -> object:
        if tool == "text":
            status, text = self.rewritten(fault, path)[1]
            if path.suffix == ".ll":
                return status, text
            # Bitcode has no text to be held to but its own first disassembly.
            return status, text == self.run(fault, "llvm-dis", given=self.run(fault, "llvm-as", given=text)[1])[1]
        if tool == "uses":
            return self.run(fault, "verify-uselistorder", path)[0]
        with tempfile.NamedTemporaryFile(suffix=".bc", dir=self.scratch) as written:
            Path(written.name).write_bytes(self.assembled(fault, path)[1])
            if tool == "diff":
                return self.run(fault, "llvm-diff", path, written.name)[0]
            return self.run(fault, "llvm-dis-fuzzer", written.name)[0]

    def try_tools(self, result: Result) -> None:
        """A tool catches the fault if its text or exit status on some input is not what it is without the fault."""
        inputs = dict.fromkeys([*result.inputs[:20], *(path for path in self.corpus if path.suffix == ".ll")])
        for tool in TOOLS:
            if any(self.outcome(result.name, tool, path) != self.sound_outcomes(tool, path) for path in inputs):
                result.tools.append(tool)

    def find_trigger(self, result: Result) -> None:
        tests = self.options.llvm / "llvm/test"
        folders = [tests / folder for folder in LLVM_TESTS]
        wide = sorted(path for folder in folders for kind in ("*.ll", "*.bc") for path in folder.glob(kind))
        inputs = [*self.corpus, *wide]
        triggers = tuple(path for path in inputs if self.rewritten(result.name, path) != self.sound_writing(path))
        if triggers:
            result.changes_behaviour, result.inputs = True, list(triggers)
            self.try_inputs(result, triggers, "trigger")

    def measure(self, result: Result) -> Result:
        self.try_inputs(result, self.corpus, "corpus")
        if not result.caught and result.name.startswith("old-"):
            self.try_probes(result)
        if not result.caught and self.options.time:
            self.try_campaign(result)
        # Without LLVM's tests to show otherwise, a fault that escapes is taken to matter.
        result.changes_behaviour = result.caught or not self.options.llvm
        if not result.caught and self.options.llvm:
            self.find_trigger(result)
        if self.options.tools:
            self.try_tools(result)
            result.changes_behaviour |= bool(result.tools)
        print(row(result, self.options.tools), flush=True)
        return result


def row(result: Result, with_tools: bool) -> str:
    caught = f"{result.caught_by}, {result.seconds:.1f} s" if result.caught else "**escaped**"
    if result.caught_by == "trigger":
        caught += ", but caught on its trigger"
    more = f" and {len(result.signatures) - 1} more" if len(result.signatures) > 1 else ""
    cells = [f"`{result.name}`", result.what, caught if result.changes_behaviour else "no change seen"]
    cells.append(f"`{result.signatures[0]}`{more}" if result.signatures else "")
    return "| " + " | ".join(cells + ["yes" if tool in result.tools else "" for tool in TOOLS if with_tools]) + " |"


def summarise(results: list[Result], with_tools: bool) -> None:
    live = [result for result in results if result.changes_behaviour]
    counts = {"bitwring": sum(result.caught for result in live)}
    counts["`check` on the corpus alone"] = sum(result.caught_by == "corpus" for result in live)
    if with_tools:
        counts |= {name: sum(tool in result.tools for result in live) for tool, name in TOOLS.items()}
        counts["the four tools together"] = sum(bool(result.tools) for result in live)
    print(f"\n{len(live)} of {len(results)} faults count as changing behaviour. Of those:\n")
    for name, count in counts.items():
        print(f"- {name}: {count} ({count / max(len(live), 1):.0%})")

    print("\nThe only check to catch a fault:\n")
    for check in CHECKS:
        if alone := [f"`{result.name}`" for result in results if result.only_check == check]:
            print(f"- `{check}`: {', '.join(alone)}")
    owners = defaultdict(list)
    for result in results:
        for signature in result.signatures:
            owners[signature].append(f"`{result.name}`")
    print("\nSignatures that faults share:\n")
    for signature, names in sorted(owners.items()):
        if len(names) > 1:
            print(f"- `{signature}`: {', '.join(names)}")


def absolute(path: str) -> Path:
    return Path(path).resolve()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=absolute, help="a build folder with the target `planted` built")
    parser.add_argument("faults", nargs="*", help="the faults to try, with wildcards (default: all)")
    parser.add_argument("--time", type=int, default=60, help="seconds of fuzzing for a fault that the corpus misses")
    parser.add_argument("--seed", type=int, default=1, help="the campaigns' seed")
    parser.add_argument("--seeds", default="*/*", help="the part of the corpus to use, as TOPIC/STEM with wildcards")
    parser.add_argument("--tools", action="store_true", help="try LLVM's own tools too (the target `planted_tools`)")
    parser.add_argument("--llvm", type=absolute, help="LLVM's source, whose tests may trigger what escapes")
    parser.add_argument("--jobs", type=int, default=1, help="faults to try at once")
    parser.add_argument("--require", action="store_true", help="exit with 1 unless every fault tried is caught")
    options = parser.parse_intermixed_args()

    listed = options.build / "planted/source/faults.json"
    if not listed.exists():
        parser.error(f"{listed} is missing: build the target `planted` first")
    faults = {fault["name"]: fault["what"] for fault in json.loads(listed.read_text())}
    if (options.tools or options.llvm) and not (options.build / "planted/bin/llvm-dis").exists():
        parser.error("--tools and --llvm need the target `planted_tools`")
    if unknown := [pattern for pattern in options.faults if not fnmatch.filter(faults, pattern)]:
        parser.error(f"no fault is called {', '.join(sorted(unknown))}")

    chosen = dict.fromkeys(name for pattern in options.faults or ["*"] for name in fnmatch.filter(faults, pattern))
    columns = ["Fault", "What", "Caught by", "Signature", *(TOOLS.values() if options.tools else [])]
    print("| " + " | ".join(columns) + " |\n|" + "---|" * len(columns))
    with tempfile.TemporaryDirectory(prefix="bitwring-planted-") as scratch, ThreadPoolExecutor(options.jobs) as pool:
        bench = Bench(options, Path(scratch))
        results = list(pool.map(bench.measure, (Result(name, faults[name]) for name in chosen)))
    summarise(results, options.tools)
    return int(options.require and not all(result.caught for result in results))


if __name__ == "__main__":
    sys.exit(main())
