"""Holds bug reports to their word.

Usage: check_reports.py REPRODUCERS [NAME...]
       check_reports.py --only REPORT...

Regenerates the report of each reproducer on a valid module, in a copy, and runs every command of it and of the
committed one against each release that it names. What is not installed is counted as skipped.
"""

import argparse
import concurrent.futures
import functools
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

CACHES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("BITWRING_CACHE") or CACHES / "bitwring")
BLOCK = re.compile(r"^(`{3,})(\w*)\n(.*?)^\1\n", re.M | re.S)
FAILURE = re.compile(
    r"`(?:! )?(?P<tool>\S+)` (?:\(command (?P<number>\d+)\) )?"
    r"(?:exits with (?P<status>\d+)|is killed by (?P<signal>SIG\w+)|(?P<limit>runs out of \w+))"
    r"(?:: (?P<fence>`+) ?(?P<words>.*?) ?(?P=fence))?"
)
SIGHTING = re.compile(r"With LLVM (\S+?),? [^`]*`(bitwring [^`]+)` reports `([^`]+)`")
# For a report which says that its result changes from run to run.
ATTEMPTS = 20


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    tried: set[tuple[str, ...]] = field(default_factory=set)

    def is_new(self, folder: Path, *claim: str) -> bool:
        """A fresh report and the committed one say much the same of one input."""
        inputs = [each.read_bytes().hex() for each in folder.iterdir() if each.stem in ("input", "reduced")]
        key = (*inputs, *claim)
        known = key in self.tried
        self.tried.add(key)
        return not known

    def expect(self, holds: bool, what: str, otherwise: str) -> None:
        self.counts[what] += 1
        if not holds:
            self.errors.append(otherwise)


@dataclass(frozen=True)
class Ending:
    """Of the first command that failed, or else of the last."""

    number: int
    status: int
    output: str


@functools.cache
def tools_of(version: str) -> Path | None:
    major, minor = version.split(".")[:2]
    name = f"3.{minor}" if major == "3" else major
    for folder in Path(f"/usr/lib/llvm-{name}/bin"), CACHE / "llvm" / name / "bin":
        if (folder / "opt").exists() and version in run(["opt --version"], folder.parent, folder).output:
            return folder
    return None


def run(commands: list[str], folder: Path, tools: Path | None = None, seconds: int = 120) -> Ending:
    path = (f"{tools}:" if tools else "") + os.environ["PATH"]
    # Naming the frames of a crash takes far longer than the crash.
    environment = os.environ | {"PATH": path, "LLVM_DISABLE_SYMBOLIZATION": "1"}
    for number, command in enumerate(commands, 1):
        done = subprocess.run(["timeout", str(seconds), "bash", "-c", command], cwd=folder, env=environment, input="",
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        if done.returncode != 0:
            break
    return Ending(number, 128 - done.returncode if done.returncode < 0 else done.returncode, done.stdout)


def agrees(claim: str, commands: list[str], ending: Ending) -> bool:
    if claim == "every command succeeds":
        return ending.status == 0
    said = FAILURE.fullmatch(claim)
    if not said:
        return False
    status = int(said["status"]) if said["status"] else 128 + signal.Signals[said["signal"]] if said["signal"] else 124
    command = commands[ending.number - 1].removeprefix("! ").split("' | ")[-1]
    return (ending.status == status and command.split()[0] == said["tool"] and (said["words"] or "") in ending.output
            and int(said["number"] or ending.number) == ending.number)


def write_files(text: str, folder: Path) -> None:
    for block in BLOCK.finditer(text):
        if named := re.search(r"^`([\w.]+)`:\n\n\Z", text[: block.start()], re.M):
            (folder / named[1]).write_text(block[3])
        elif block[3].startswith("base64 -d"):
            run([block[3]], folder)


def check_tools(sections: dict[str, str], opening: str, folder: Path, tally: Tally) -> None:
    script = next((block for block in BLOCK.finditer(sections["To reproduce"]) if block[2] == "sh"), None)
    if not script:
        return
    commands, releases = script[3].splitlines(), sections.get("Releases", "")
    claims = {version: claim for versions, claim in re.findall(r"^\| (\d.*?) \| (.*) \|$", releases, re.M)
              for version in versions.split(", ")}
    endings: dict[str, Ending] = {}
    for version, claim in claims.items():
        if not (tools := tools_of(version)):
            tally.counts["skipped releases"] += 1
            continue
        if not tally.is_new(folder, script[3], version, claim):
            continue
        for _ in range(ATTEMPTS if "changes from run to run" in releases else 1):
            endings[version] = run(commands, folder, tools, 10 if claim.endswith("runs out of time") else 120)
            if agrees(claim, commands, endings[version]):
                break
        holds = agrees(claim, commands, endings[version])
        # What undefined behaviour does may differ with the environment too.
        if not holds and "may be luck" in releases:
            tally.counts["rows of erratic faults not seen again"] += 1
            del endings[version]
        else:
            tally.expect(holds, "releases", f"{version}: not {claim}, but {endings[version]}")

    after = sections["To reproduce"][script.end() :]
    if shown := re.match(r"\nWith LLVM (\S+), (.*?)(?:\. `(\S+)` has)?[:.]\n", after):
        tally.expect(claims[shown[1]].startswith(shown[2]), "sentences", f"the table does not have: {shown[0]}")
        if (quoted := BLOCK.search(after)) and shown[1] in endings:
            run(commands, folder, tools_of(shown[1]))
            seen = (folder / shown[3]).read_text() if shown[3] else endings[shown[1]].output
            missing = [line for line in quoted[3].splitlines() if line.strip() not in seen]
            tally.expect(not missing, "outputs", f"{shown[1]} does not print {missing}")
    for version in re.findall(r"\b\d+\.\d+\.\d[-\w]*", opening):
        passes = claims.get(version) == "every command succeeds"
        tally.expect(version in claims and passes == (f"{version} passes" in opening), "sentences",
                     f"the opening and the table disagree on {version}")


def check_printing(section: str, folder: Path, tally: Tally) -> None:
    said = re.search(r"`(\S+)` is bitcode, which `llvm-dis` of LLVM (\S+) prints as", section)
    if said and (tools := tools_of(said[2])) and (block := BLOCK.search(section)):
        printed = run([f"llvm-dis < {said[1]}"], folder, tools).output
        # One fault is that the order changes from run to run.
        tally.expect(set(block[3].splitlines()) <= set(printed.splitlines()), "outputs", "it is printed otherwise")


def check_sightings(text: str, folder: Path, tally: Tally) -> None:
    for version, command, signature in SIGHTING.findall(text):
        used = re.search(r"--use (\S+)", command)
        if not re.search(rf"^{used[1] if used else 'linked'} +\S+ +{re.escape(version)} ", implementations(), re.M):
            tally.counts["skipped releases"] += 1
            continue
        if not tally.is_new(folder, command, signature):
            continue
        attempts = ATTEMPTS if "changes from run to run" in text else 1
        holds = any(signature in run([f"{command} --runs 1"], folder).output for _ in range(attempts))
        if not holds and "may be luck" in text:
            tally.counts["rows of erratic faults not seen again"] += 1
        else:
            tally.expect(holds, "sightings", f"`{command}` does not report {signature}")


@functools.cache
def implementations() -> str:
    return subprocess.run(["bitwring", "implementations"], check=True, capture_output=True, text=True).stdout


def check_program(section: str, tally: Tally) -> None:
    """A script may use what the one before it made, so the first that cannot run ends it."""
    scripts = [block for block in BLOCK.finditer(section) if block[2] == "sh"]
    with tempfile.TemporaryDirectory() as name:
        write_files(section, Path(name))
        for done, script in enumerate(scripts):
            if not all(shutil.which(tool) for tool in re.findall(r"(?:^|\| )(\S+-[\d.]+|zig) ", script[3], re.M)):
                tally.counts["skipped programs"] += len(scripts) - done
                return
            commands = script[3].splitlines()
            ending = run(commands, Path(name))
            said = re.match(r"\nThe last command (?:prints `(.*)`|(crashes)|(succeeds))\.", section[script.end() :])
            if not said or ending.number != len(commands):
                holds = False
            elif said[1]:
                holds = ending.output.strip() == said[1] if said[1].isdigit() else said[1] in ending.output
            else:
                holds = ending.status == 0 if said[3] else "Stack dump:" in ending.output
            tally.expect(holds, "programs", f"`{commands[-1]}`: {ending}")


def parts_of(text: str) -> tuple[str, dict[str, str]]:
    opening, *rest = re.split(r"^## (.*)\n", text, flags=re.M)
    return opening, dict(zip(rest[::2], rest[1::2]))


def check(text: str, tally: Tally, with_program: bool = True) -> None:
    opening, sections = parts_of(text)
    tally.expect(bool(re.search(r"^# \[Bitcode\] [^/]+$", opening, re.M)) and "fuzzer" in opening, "sentences",
                 "the title is no sentence, or the fuzzer is not named")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_files(sections["Input"], folder)
        check_printing(sections["Input"], folder, tally)
        check_tools(sections, opening.split("\n\n", 1)[1], folder, tally)
        check_sightings(text, folder, tally)
    if with_program:
        check_program(sections["How a real program meets it"], tally)


def check_reproducer(folder: Path, newest: int) -> Tally:
    tally = Tally()
    stated = tomllib.loads((folder / "finding.toml").read_text())
    if stated.get("reach") not in ("front-end", "hand-written") or not stated.get("well_formed", True):
        return tally
    kept = (folder / "report.md").read_text() if (folder / "report.md").exists() else ""
    last = max(stated["fails_in"])
    if stated["reach"] == "front-end" and stated.get("status") != "intended" and last >= newest \
            and all(clean < last for clean in stated.get("clean_in", [])):
        tally.expect(bool(kept) and (folder / "report.toml").exists(), "live front-end faults", "it has no report")
    with tempfile.TemporaryDirectory() as name:
        copy = shutil.copytree(folder, Path(name, folder.name))
        command = ["bitwring", "promote", "--timeout", "5", "--report", str(copy)]
        made = subprocess.run(command, capture_output=True, text=True)
        if "no LLVM at hand shows the fault" in made.stderr:
            print(f"{folder.name}: skipped: no LLVM at hand shows the fault")
            tally.counts["skipped reports"] += 1
            fresh = ""
        else:
            tally.expect(made.returncode == 0, "regenerated reports", made.stderr)
            fresh = (copy / "report.md").read_text() if made.returncode == 0 else ""
    for place, text in enumerate(filter(None, (kept, fresh))):
        check(text, tally, with_program=place == 0)
    if kept:
        notes = tomllib.loads((folder / "report.toml").read_text()) if (folder / "report.toml").exists() else {}
        for key in notes.keys() - {"input", "written_by", "commands", "control_from", "control_to"}:
            tally.expect(notes[key] in kept, "sentences", f"`{key}` has changed: run `bitwring promote --report`")
    tally.errors = [f"{folder.name}: {error}" for error in tally.errors]
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="store_true", help="the paths are reports, and nothing is regenerated")
    parser.add_argument("paths", nargs="+", type=Path)
    arguments = parser.parse_args()
    total = Tally()
    if arguments.only:
        for path in arguments.paths:
            check(path.read_text(), total)
    else:
        root, *names = arguments.paths
        stated = re.search(r"^LLVM (\d+) has", (root / "README.md").read_text(), re.M)
        assert stated, "the index does not name the newest release"
        folders = [root / name for name in names] or sorted(each.parent for each in root.glob("*/finding.toml"))
        with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            for tally in pool.map(functools.partial(check_reproducer, newest=int(stated[1])), folders):
                total.counts += tally.counts
                total.errors += tally.errors
    for error in total.errors:
        print(f"error: {error}")
    print(", ".join(f"{count} {what}" for what, count in sorted(total.counts.items())))
    return 1 if total.errors else 0


if __name__ == "__main__":
    sys.exit(main())
