"""Copies LLVM's bitcode and metadata sources with every fault of faults.toml in them, each behind a switch.

usage: plant.py LLVM_LIB_FOLDER OUTPUT_FOLDER

A program built from the copies has the one fault that BITWRING_PLANTED names. OUTPUT_FOLDER/faults.json lists them.
"""

import hashlib
import json
import re
import sys
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Edit:
    file: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Fault:
    name: str
    what: str
    drawn: bool
    edits: list[Edit]


# An operator is given a file's lines and a position, and returns what replaces the line there (and those after it, if
# it returns several), or nothing where it does not apply.
Operator = Callable[[list[str], int], list[str]]
APPEND = re.compile(r"\s*(\w+)\.push_back\((.*)\);(\s*//.*)?")
OPERAND = re.compile(r"(?<![&\w])Record\[[\w +]+\](?! =[^=])")
ARGUMENT = re.compile(r"CI(?:->|\.)getArgOperand\(\d\)")
LITERAL = re.compile(r"(?:[(,:]|\*/| =) ?(true|false|\d+)(?=[,);]|$)")


def starts_statement(lines: list[str], at: int) -> bool:
    before = next(line for line in (text.split("//")[0].strip() for text in reversed(lines[:at])) if line)
    return before.endswith((";", "{", "}", "else")) or bool(re.match(r"((if|for|while) \(.*\)|(case|default).*:)$", before))


def negate(lines: list[str], at: int) -> list[str]:
    """Leaves out the guards of errors: with one of those negated, nothing can be read at all."""
    found = re.fullmatch(r"(\s*(?:\} )?(?:else )?if \()(.*)(\)(?: \{)?)", lines[at])
    if not found or found[2].count("(") != found[2].count(")") or re.search(r" = |;|\bE(rr)?\b", found[2]):
        return []
    if re.search(r"[eE]rror", lines[at + 1]):
        return []
    return [f"{found[1]}FAULT != bool({found[2]}){found[3]}"]


def drop(lines: list[str], at: int) -> list[str]:
    found = re.fullmatch(r"(\s+)((?:[\w.]|->)+(?:\(.*\)| [|+]?= .*));", lines[at])
    if not found or re.match(r"assert|llvm_unreachable|report_fatal", found[2]) or not starts_statement(lines, at):
        return []
    return [f"{found[1]}FAULT ? void() : void({found[2]});"]


def swap(lines: list[str], at: int) -> list[str]:
    """Two operands that one line reads, or that two lines in a row write."""
    read = OPERAND.findall(lines[at])[:2]
    if len(set(read)) == 2:
        other = {read[0]: read[1], read[1]: read[0]}
        return [OPERAND.sub(lambda it: f"(FAULT ? {other.get(it[0], it[0])} : {it[0]})", lines[at])]
    first, second = APPEND.fullmatch(lines[at]), APPEND.fullmatch(lines[at + 1])
    if not first or not second or first[1] != second[1] or not re.fullmatch("Record|Vals", first[1]):
        return []
    exchange = f"std::swap({first[1]}.back(), {first[1]}.end()[-2])"
    return [lines[at], f"{second[1]}.push_back({second[2]}); if (FAULT) {exchange};"]


def narrow(lines: list[str], at: int) -> list[str]:
    """An operand that is read or written is cut to four bits."""
    if OPERAND.search(lines[at]):
        return [OPERAND.sub(lambda it: f"(FAULT ? {it[0]} & 15 : {it[0]})", lines[at], count=1)]
    found = APPEND.fullmatch(lines[at])
    if not found or not re.fullmatch("Record|Vals", found[1]):
        return []
    return [f"{found[1]}.push_back(FAULT ? uint64_t({found[2]}) & 15 : uint64_t({found[2]}));"]


def swap_arguments(lines: list[str], at: int) -> list[str]:
    """Two operands that one line takes from a record or from the call that is upgraded."""
    taken = ARGUMENT.findall(lines[at])[:2]
    if len(set(taken)) < 2:
        return swap(lines, at)
    other = {taken[0]: taken[1], taken[1]: taken[0]}
    return [ARGUMENT.sub(lambda it: f"(FAULT ? {other.get(it[0], it[0])} : {it[0]})", lines[at])]


def bump(lines: list[str], at: int) -> list[str]:
    """A literal that is passed or is a default: a number grows by one, and a truth value is negated."""
    found = LITERAL.search(lines[at].split("//")[0])
    if not found or re.search(r'"|case |Small\w+<|\w+ \w+\[|static_assert', lines[at]):
        return []
    other = f"!{found[1]}" if found[1].isalpha() else f"{found[1]} + 1"
    return [f"{lines[at][: found.start(1)]}(FAULT ? {other} : {found[1]}){lines[at][found.end(1) :]}"]


Operators = list[tuple[Operator, str]]
OPERATORS: Operators = [
    (negate, "a condition is negated"),
    (drop, "a statement is dropped"),
    (swap, "two operands are swapped"),
    (narrow, "an operand is cut to 4 bits"),
]
UPGRADE_OPERATORS: Operators = [*OPERATORS[:2], (swap_arguments, OPERATORS[2][1]), (bump, "a literal is changed")]
# A reader's path for older records is taken to be a line that says so, or tests a record's length, and the four after.
OLDER = re.compile(r"[uU]pgrade|_OLD|\b[oO]ld(er)?\b|[oO]bsolete|[lL]egacy|[bB]ackwards?\b|Record\.size\(\) >|Version [=<>]")


def overlaps(edit: Edit, faults: list[Fault]) -> bool:
    others = (other for fault in faults for other in fault.edits if other.file == edit.file)
    return any(edit.start < other.end and other.start < edit.end for other in others)


def draw(file: str, source: str, count: int, seed: int, faults: list[Fault], of_upgrades: bool) -> None:
    """Adds `count` faults. The operators take turns, so that the rare ones get their share."""
    lines = source.split("\n")
    offsets = [0, *(found.end() for found in re.finditer("\n", source))]
    first = lines.index("using namespace llvm;")
    code = [at for at in range(first, len(lines) - 2) if not re.match(r"\s*(//|#|assert)|.*\\$", lines[at])]
    operators = UPGRADE_OPERATORS if of_upgrades else OPERATORS
    if of_upgrades and file != "upgrade":
        code = [at for at in code if any(map(OLDER.search, lines[at - 4 : at + 1]))]
    code.sort(key=lambda at: hashlib.sha256(f"{seed} {file} {at + 1}".encode()).digest())
    turn, wanted = len(faults), len(faults) + count
    while len(faults) < wanted:
        operator, what = operators[turn % len(operators)]
        turn += 1
        for at in code:
            new = operator(lines, at)
            edit = Edit(file, offsets[at], offsets[at + len(new)] - 1, "\n".join(new))
            if new and not overlaps(edit, faults):
                name = f"{'old-' * of_upgrades}{file}-{at + 1}-{operator.__name__.partition('_')[0]}"
                faults.append(Fault(name, what, True, [edit]))
                break


def locate(name: str, edit: dict[str, str], source: str) -> Edit:
    anchor = source.find(edit.get("after", ""))
    start = source.find(edit["find"], anchor)
    if anchor < 0 or start < 0:
        sys.exit(f"plant.py: {name}: the {edit['file']} of this LLVM lacks the anchor; the faults are for LLVM 19.1")
    return Edit(edit["file"], start, start + len(edit["find"]), edit["put"].replace("$", edit["find"]))


def switch_header(faults: list[Fault]) -> str:
    names = ", ".join(json.dumps(fault.name) for fault in faults)
    return f"""#include <cstdio>
#include <cstdlib>
#include <cstring>
inline const int BitwringPlanted = [] {{
  const char *wanted = std::getenv("BITWRING_PLANTED");
  if (!wanted || !*wanted)
    return -1;
  int number = 0;
  for (const char *name : {{{names}}}) {{
    if (std::strcmp(name, wanted) == 0)
      return number;
    ++number;
  }}
  std::fprintf(stderr, "BITWRING_PLANTED: no fault is called %s\\n", wanted);
  std::_Exit(2);
}}();
"""


def main(library: Path, output: Path) -> None:
    plan = tomllib.loads(Path(__file__).with_name("faults.toml").read_text())
    sources = {file: (library / path).read_text() for file, path in plan["files"].items()}
    faults = [
        Fault(name, fault["what"], False, [locate(name, edit, sources[edit["file"]]) for edit in fault["edits"]])
        for name, fault in plan["written"].items()
    ]
    for table in ("drawn", "upgrades"):
        for file, count in plan[table]["lines"].items():
            draw(file, sources[file], count, plan[table]["seed"], faults, table == "upgrades")

    output.mkdir(parents=True, exist_ok=True)
    edits = [(edit, number) for number, fault in enumerate(faults) for edit in fault.edits]
    for edit, number in sorted(edits, key=lambda pair: -pair[0].start):
        text, source = edit.text.replace("FAULT", f"(BitwringPlanted == {number})"), sources[edit.file]
        sources[edit.file] = source[: edit.start] + text + source[edit.end :]
    for file, path in plan["files"].items():
        (output / Path(path).name).write_text(f'#include "planted.h"\n#line 1\n{sources[file]}')
    (output / "planted.h").write_text("#include <initializer_list>\n" + switch_header(faults))
    listed = [{"name": fault.name, "what": fault.what, "drawn": fault.drawn} for fault in faults]
    (output / "faults.json").write_text(json.dumps(listed, indent=1))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
