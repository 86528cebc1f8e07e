"""Holds the manual to the product: its links, the names that it uses, and its commands.

usage: check_docs.py ROOT BIN SCRATCH [PAGE...]      by default, README.md and docs/*.md

Every link, anchor and path of the checkout must exist, and so must each subcommand, option, script, CMake target and
BITWRING_ variable. The tutorial is then run in one shell, but for its scripts, which would build. In other pages, a
command of a code block is run if it is a quick one of bitwring's that needs only modules, with a stand-in for each that
the page has made up. What follows a command in a `console` block must be its output, unless it got a stand-in; `...`
there stands for any text.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

ROOT, BIN, SCRATCH = (Path(argument).resolve() for argument in sys.argv[1:4])
FOLDERS = {path.parent.name for path in ROOT.glob("*/CMakeLists.txt")}
FOLDERS |= {".ci", ".clusterfuzzlite", ".github", "cmake", "docs", "examples", "reproducers", "scripts"}
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
SLOW = {"fuzz", "report", "corpus import", "corpus neon"}
# It has a finding in every release, so that there is something to reduce.
STAND_IN = ROOT / "reproducers/distinct-subrange/input.ll"


@dataclass
class Command:
    text: str
    in_block: bool
    output: list[str] | None = None


@dataclass
class Call:
    """A command line of bitwring's, taken apart."""

    subcommand: str = ""
    inputs: list[str] = field(default_factory=list)
    # The option's name, what --help calls its value, and the value.
    values: list[tuple[str, str, str]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def bitwring(*arguments: str) -> str:
    return subprocess.check_output([BIN / "bitwring", *arguments], text=True)


@cache
def usage(subcommand: str) -> tuple[dict[str, str], list[str]]:
    """Its options, each with what --help calls its value; and its own subcommands."""
    options, _, subcommands = bitwring(*subcommand.split(), "--help").partition("\nSubcommands:")
    rows = re.findall(r"^  (-\S+)(?: (\S+))?", options, re.MULTILINE)
    named = {name: value for names, value in rows for name in names.split(",")}
    return named, re.findall(r"^  (\S+)", subcommands, re.MULTILINE)


def all_options(subcommand: str = "") -> set[str]:
    options, subcommands = usage(subcommand)
    return set(options).union(*(all_options(f"{subcommand} {name}".strip()) for name in subcommands))


@cache
def sources() -> dict[Path, str]:
    """The checkout's text, less the manual and the test that misspells names on purpose."""
    paths = [ROOT / "CMakeLists.txt", *(path for folder in FOLDERS - {"docs"} for path in (ROOT / folder).rglob("*"))]
    return {path: path.read_text(errors="replace") for path in paths if path.is_file() and path.name != "docs.test"}


@cache
def source_words() -> set[str]:
    return {word for path, text in sources().items() for word in (path.stem, *re.findall(r"[\w-]+", text))}


def is_placeholder(word: str) -> bool:
    return bool(re.search(r"\b[A-Z]+\b|[$…]|\.\.\.", word))


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", FENCE.sub("", page.read_text()))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if "://" not in link and not (target.exists() and (not anchor or anchor in anchors(target))):
            yield f"the link {link} leads nowhere"


def commands(text: str) -> Iterator[Command]:
    """Each line of a shell's block, each prompted line of a console's, and each span of code in the prose."""
    for language, body in FENCE.findall(text):
        lines = re.sub(r"\\\n", " ", body).splitlines()
        if language == "console" or body.startswith("$ "):
            for command, *output in map(str.splitlines, re.split(r"^\$ ", "\n".join(lines), flags=re.MULTILINE)[1:]):
                yield Command(command, True, output)
        else:
            for line in map(str.strip, lines):
                if line and (language == "sh" or not language and re.search(r"^bitwring |scripts/|^benchmarks/", line)):
                    yield Command(line, True)
    for span in re.findall(r"`([^`]+)`", FENCE.sub("", text)):
        yield Command(" ".join(span.replace("\\|", "|").split()), False)


def simple_commands(text: str) -> list[list[str]]:
    """The words on each side of `&&`, `|` and the like, less redirections and a synopsis's brackets."""
    text = re.sub(r"(^|\s)#\s.*| [<>]+ *\S+|\[(?=-)|(?<=\w)\]", "", text)
    try:
        words = shlex.split(text)
    except ValueError:
        words = text.split()
    found: list[list[str]] = [[]]
    for word in words:
        if word in ("&&", "||", "|", ";"):
            found.append([])
        elif found[-1] or not re.match(r"\w+=", word):
            found[-1].append(word)
    return [words for words in found if words]


def is_bitwring(word: str) -> bool:
    return word == "bitwring" or word.endswith("bin/bitwring")


def parse(arguments: list[str]) -> Call:
    call, words = Call(), iter(arguments)
    for word in words:
        options, subcommands = usage(call.subcommand)
        if re.match(r"--?[a-z]", word):
            name, _, value = word.partition("=")
            if name not in options:
                call.errors.append(f"`bitwring {call.subcommand}` has no option {name}")
            elif options[name]:
                called, _, choices = options[name].partition(":")
                call.values.append((name, called, value := value or next(words, "")))
                for choice in re.split(r"[,|]", value) if choices and value and not is_placeholder(value) else []:
                    if choice not in choices.strip("{}").split(","):
                        call.errors.append(f"{name} does not take {choice}")
        elif word in subcommands:
            call.subcommand = f"{call.subcommand} {word}".strip()
        elif subcommands and not is_placeholder(word):
            call.errors.append(f"bitwring has no subcommand {word}")
            break
        else:
            call.inputs.append(word)
    return call


def unknown_names(words: list[str]) -> Iterator[str]:
    program = words[0]
    if is_bitwring(program):
        yield from parse(words[1:]).errors
    elif program in usage("")[1] and words[1:] and words[1].startswith("--"):
        yield from parse(words).errors
    elif re.fullmatch(r"--[a-z-]+", program) and program not in all_options():
        if not any(program in text for path, text in sources().items() if ROOT / "scripts" in path.parents):
            yield f"nothing has the option {program}"
    elif program in ("cmake", "ninja") and ("--target" in words or "-C" in words):
        for target in words[words.index("--target") + 1 if "--target" in words else words.index("-C") + 2 :]:
            if target not in source_words() and not is_placeholder(target):
                yield f"there is no CMake target {target}"
    for position, word in enumerate(words):
        for name in re.findall(r"BITWRING_[A-Z_]+", word):
            if name not in source_words():
                yield f"nothing reads {name}"
        path = word.removeprefix("~/bitwring/")
        folder, _, rest = path.partition("/")
        is_script = folder in ("scripts", "benchmarks")
        # With no ending it may be a signature, as `records/load/align` is, or a pattern of a report's cases.
        if folder not in FOLDERS or is_placeholder(path) or not (is_script or "." in rest or rest.endswith("/")):
            continue
        if not any(ROOT.glob(path.rstrip("/"))):
            yield f"the checkout has no {path}"
        elif is_script and (ROOT / path).is_file():
            known = set(re.findall(r"--[a-z-]+", (ROOT / path).read_text()))
            for argument in words[position + 1 :]:
                if argument in ("--", "--help"):
                    known |= all_options()
                elif argument.startswith("--") and argument.partition("=")[0] not in known:
                    yield f"{path} has no option {argument}"


def matches(shown: list[str], output: str) -> bool:
    pattern = "".join(re.escape(line if line == "..." else line + "\n") for line in shown)
    return bool(re.fullmatch(pattern.replace(re.escape("..."), ".*"), output, re.DOTALL))


class Shell:
    """A folder that stands for the top of a built checkout, and a shell there that keeps its variables and place."""

    def __init__(self, folder: Path, path: str) -> None:
        self.folder, self.state = folder, folder / ".state"
        (folder / "build/fuzz").mkdir(parents=True)
        (folder / "build/fuzz/bin").symlink_to(BIN)
        self.state.write_text(f"export PATH={shlex.quote(path)}\n")

    def run(self, command: Command, compare: bool, statuses: tuple[int, ...]) -> Iterator[str]:
        state = shlex.quote(str(self.state))
        script = f'. {state}\n{command.text}\nstatus=$?\n{{ export -p; echo "cd ${{PWD@Q}}"; }} >{state}\nexit $status'
        done = subprocess.run(["bash", "-c", f"exec 2>&1\n{script}"], cwd=self.folder, input=b"", stdout=subprocess.PIPE)
        output = done.stdout.decode(errors="replace")
        if done.returncode not in statuses:
            yield f"`{command.text}` exits with {done.returncode}:\n{output}"
        elif compare and command.output is not None and not matches(command.output, output):
            yield f"`{command.text}` prints something else:\n{output}"

    def copy_in(self, words: list[str]) -> None:
        """Copies, so that no command can write to the checkout."""
        for word in words:
            if word.partition("/")[0] in FOLDERS and (ROOT / word).is_file():
                (self.folder / word).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / word, self.folder / word)

    def stand_in(self, name: str) -> None:
        path = self.folder / name / "module.bc" if name.endswith("/") else self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".ll":
            shutil.copy(STAND_IN, path)
        elif path.suffix == ".bc":
            subprocess.check_call(["llvm-as", STAND_IN, "-o", path])
        else:
            self.stand_in(".member.bc")
            subprocess.check_call(["llvm-ar", "rc", path, self.folder / ".member.bc"])


def run_tutorial(page: Path, shown: list[Command]) -> Iterator[str]:
    # The page has to put bitwring on the path itself.
    path = os.pathsep.join(folder for folder in os.get_exec_path() if Path(folder).resolve() != BIN)
    shell = Shell(SCRATCH / page.stem, path)
    for command in shown:
        if command.text.startswith("scripts/"):
            continue
        words = [word for simple in simple_commands(command.text) for word in simple]
        shell.copy_in(words)
        print(f"{page.name}: ran {command.text}")
        yield from shell.run(command, True, (0, 1) if words[:1] == ["bitwring"] else (0,))


@cache
def implementations() -> set[str]:
    return {json.loads(line)["name"] for line in bitwring("implementations", "--json").splitlines()}


def is_quick(call: Call) -> bool:
    """And has no need of a program, a release or a file that only the reader of the page has."""
    for name, called, value in call.values:
        needs_more = called in ("FILE", "DIR", "COMMAND", "S") and name != "--out"
        if needs_more or name in ("--use", "--from", "--against") and value not in implementations():
            return False
    return call.subcommand not in SLOW and not call.errors


def run_quick_commands(page: Path, shown: list[Command]) -> Iterator[str]:
    shell = Shell(SCRATCH / page.stem, f"{BIN}{os.pathsep}{os.environ['PATH']}")
    made_up: set[str] = set()
    for command in shown:
        simple = simple_commands(command.text)
        if len(simple) != 1 or simple[0][0] != "bitwring" or re.search(r"\[|PATH|\bFILE\b", command.text):
            continue
        call = parse(simple[0][1:])
        shell.copy_in(call.inputs)
        missing = [name for name in call.inputs if not (shell.folder / name).exists()]
        if not is_quick(call) or not all(re.fullmatch(r"[\w-]+(\.bc|\.ll|\.a|/)", name) for name in missing):
            continue
        for name in missing:
            shell.stand_in(name)
        made_up.update(missing)
        print(f"{page.name}: ran {command.text}")
        yield from shell.run(command, made_up.isdisjoint(call.inputs), (0, 1))


def problems(page: Path) -> Iterator[str]:
    yield from broken_links(page)
    found = list(commands(page.read_text()))
    for command in found:
        for words in simple_commands(command.text):
            yield from unknown_names(words)
    run = run_tutorial if page.name == "tutorial.md" else run_quick_commands
    yield from run(page, [command for command in found if command.in_block])


def main() -> int:
    pages = [Path(page) for page in sys.argv[4:]] or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    errors = [f"{page.name}: error: {problem}" for page in pages for problem in problems(page)]
    for path, text in sources().items():
        cited = re.findall(r"(?<![\w/])docs/[\w-]+\.md", text)
        errors += [f"{path.relative_to(ROOT)}: error: there is no {name}" for name in cited if not (ROOT / name).exists()]
    print(*errors, f"{len(pages)} pages, {len(errors)} errors", sep="\n")
    return int(bool(errors))


if __name__ == "__main__":
    sys.exit(main())
