"""Lists the intrinsics that a release had and the next renamed, changed or removed, as candidates for a probe.

usage: list_retired.py NEWEST_LIBRARY RELEASE=PREFIX... > candidates

Each PREFIX has that release's llvm-tblgen and Intrinsics.td, and the releases come oldest first. The one after them is
known only by its library, so each intrinsic of the last is listed, for freeze.cpp to try. A line is the first five
columns of the table in docs/intrinsics.md. Lines with one name and one range of releases are alternatives.
"""

import ctypes
import re
import sys
from collections.abc import Iterator

from definitions import PLAIN, Fields, Intrinsic, address_space, ids_in, is_overloaded, read_release

# What the overloaded types stand for, in the order in which they are tried.
CHOICES = [
    {"iAny": "i32", "fAny": "f32", "vAny": "v4i32", "Any": "i32"},
    {"iAny": "v4i32", "fAny": "v4f32", "vAny": "v4f32", "Any": "v4i32"},
    {"iAny": "i64", "fAny": "f64", "vAny": "nxv4i32", "Any": "nxv4i32"},
    {"iAny": "i64", "fAny": "f32", "vAny": "v4f32", "Any": "f32"},
]
VECTOR = re.compile(r"((?:nx)?v)(\d+)(.*)")
# Before LLVM 9 nothing marks an immediate. Beside a vector, an x86 integer is one unless it is a mask or one of these.
X86_TAKES_VALUE = re.compile(r"cvtu?si|gpr|cvtmask2|broadcastm")


class NoProbe(Exception):
    """It takes or gives what a probe cannot, such as metadata."""


def rescaled(of: str, lanes: float, bits: float) -> str:
    vector = VECTOR.fullmatch(of)
    element = re.sub(r"\d+", lambda width: str(int(int(width[0]) * bits)), vector[3] if vector else of)
    return f"{vector[1]}{max(int(int(vector[2]) * lanes), 1)}{element}" if vector else element


class Instance:
    """An intrinsic with a choice for its overloaded types."""

    def __init__(self, intrinsic: Intrinsic, choice: dict[str, str]) -> None:
        self.records, self.choice = intrinsic.records, choice
        names = intrinsic.listed("RetTypes") + intrinsic.listed("ParamTypes")
        free = [name for name in names if is_overloaded(self.records, name)]
        self.overloads = [self.free_type(name) for name in free]
        self.overloads = [self.spell(name) for name in free]
        results = [self.spell(name) for name in intrinsic.listed("RetTypes")]
        self.result = "{" + ";".join(results) + "}" if len(results) > 1 else "".join(results) or "void"
        self.parameters = [self.spell(name) for name in intrinsic.listed("ParamTypes")]

    def free_type(self, name: str) -> str:
        return self.choice.get(self.records[name][1]["VT"], "p0i8")

    def spell(self, name: str) -> str:
        classes, fields = self.records[name]
        if "VT" not in fields:  # Older releases name an element by its bare value type.
            return name
        if "LLVMMatchType" in classes:
            return self.derive(classes.split()[-1], fields)
        if "Pointer" in classes or fields["VT"] in ("iPTR", "iPTRAny", "pAny"):
            known = "ElTy" in fields and PLAIN.fullmatch(self.records[fields["ElTy"]][1].get("VT", ""))
            return f"p{address_space(fields)}{self.spell(fields['ElTy']) if known else 'i8'}"
        if fields["VT"].endswith("Any"):
            return self.free_type(name)
        if not PLAIN.fullmatch(fields["VT"]):
            raise NoProbe
        return fields["VT"]

    def derive(self, how: str, fields: Fields) -> str:
        number = int(fields.get("Number") or fields["OverloadIndex"])
        if number >= len(self.overloads):
            raise NoProbe
        of = self.overloads[number]
        vector = VECTOR.fullmatch(of)
        lanes, element = (vector[1] + vector[2], vector[3]) if vector else ("", of)
        if how.endswith("SameWidth") or how.endswith("SameVectorWidth"):
            return lanes + (self.spell(fields["ElTy"]) if "ElTy" in fields else "i1")
        derived = {
            "LLVMMatchType": of,
            "LLVMExtendedType": rescaled(of, 1, 2),
            "LLVMTruncatedType": rescaled(of, 1, 0.5),
            "LLVMHalfElementsVectorType": rescaled(of, 0.5, 1),
            "LLVMSubdivide2VectorType": rescaled(of, 2, 0.5),
            "LLVMSubdivide4VectorType": rescaled(of, 4, 0.25),
            "LLVMVectorElementType": element,
            "LLVMVectorOfBitcastsToInt": lanes + re.sub("^b?f", "i", element),
            "LLVMPointerTo": f"p0{of}",
            "LLVMPointerToElt": f"p0{element}",
            "LLVMVectorOfPointersToElt": f"{lanes}p0{element}",
            "LLVMVectorOfAnyPointersToElt": f"{lanes}p0{element}",
        }
        if how not in derived:
            raise NoProbe
        return derived[how]


def shape_of(intrinsic: Intrinsic) -> str:
    """Its types, less what pointers point to."""
    try:
        one = Instance(intrinsic, CHOICES[1])
    except NoProbe:
        return str(len(intrinsic.listed("ParamTypes")))
    return re.sub(r"(p\d+)[a-z]\w*", r"\1", repr((one.result, one.parameters, len(one.overloads))))


def marked(name: str, one: Instance, immediates: set[int], guess: bool) -> Iterator[list[str]]:
    """The parameters with their immediates and mask marked. Where that is a guess, also with no integer left."""
    integers = [at for at, each in enumerate(one.parameters) if re.fullmatch(r"i\d+", each)]
    lanes = [max(int(found[2]), 8) for each in [one.result, *one.parameters] if (found := VECTOR.fullmatch(each))]
    is_x86 = name.startswith("llvm.x86.") and bool(lanes)
    widths = [8] if re.search(r"\.s[sd]\b", name) else lanes
    masks = [at for at in integers if at not in immediates and int(one.parameters[at][1:]) in widths]
    mask = masks[-1:] if is_x86 and name.startswith("llvm.x86.avx512") and re.search(r"\.mask|ptest", name) else []
    if guess:
        immediates = immediates | {at for at in integers if one.parameters[at] == "i1"}
        if is_x86:
            immediates |= set(integers[1:] if X86_TAKES_VALUE.search(name) else integers)
    for constant in (immediates, set(integers)):
        yield [
            ("?" if at in mask else "#" if at in constant or each == "token" else "") + each
            for at, each in enumerate(one.parameters)
        ]


def candidates(name: str, intrinsic: Intrinsic, release: float, later: set[int]) -> Iterator[str]:
    """`later` are the operands that a later release says were always to be immediates."""
    for choice in CHOICES:
        try:
            one = Instance(intrinsic, choice)
        except NoProbe:
            continue
        suffix = "".join("." + each for each in one.overloads)
        if release >= 15:
            suffix = re.sub(r"(p\d+)[a-z]\w*", r"\1", suffix)
        for parameters in marked(name, one, intrinsic.immediates(release) | later, release < 9):
            yield f"{name}{suffix} {len(suffix)} {one.result}({','.join(parameters)})"


def later_immediates(name: str, known: list[dict[str, Intrinsic]], releases: list[str]) -> set[int]:
    count = len(known[0][name].listed("ParamTypes"))
    alike = [(one[name], release) for one, release in zip(known, releases) if name in one]
    return set().union(*(each.immediates(float(at)) for each, at in alike if len(each.listed("ParamTypes")) == count))


def main(library: str, prefixes: dict[str, str]) -> None:
    releases = [*prefixes, str(int(list(prefixes)[-1]) + 1)]
    known = [read_release(prefix) for prefix in prefixes.values()]
    shapes = [{name: shape_of(each) for name, each in one.items()} for one in known]
    shapes.append(dict.fromkeys(ids_in(ctypes.CDLL(library)), "unknown"))
    for name in sorted(set().union(*known)):
        first = 0
        for at, release in enumerate(releases[:-1]):
            if name not in shapes[at]:
                first = at + 1
            elif shapes[at + 1].get(name) != shapes[at][name]:
                back = next((later for later in range(at + 1, len(releases)) if name in shapes[later]), None)
                without = "-" if back == at + 1 else f"{releases[at + 1]}-{releases[back - 1] if back else ''}"
                later = later_immediates(name, known[at:], releases[at:])
                for line in dict.fromkeys(candidates(name, known[at][name], float(release), later)):
                    print(line, f"{releases[first]}-{release}", without)
                first = at + 1


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], {release: prefix for release, _, prefix in (each.partition("=") for each in sys.argv[2:])})
