"""Lists every intrinsic with its signature in each release, as records/intrinsics/declared.inc.

usage: list_declared.py NEWEST_LIBRARY RELEASE=PREFIX... > declared.inc

The arguments are those of list_retired.py. A line is a name less "llvm.", and then FIRST-LAST:RESULT;...(PARAMETER,...)
for each form. A type is spelled as in a name ("v4f32", "p1"), or is one of:

    p0>i8        a pointer, which is to i8 where the reader sees that
    *i *f *v *p  overloaded: integers, floats, a vector or a pointer; a bare * is anything
    =N           the same as overloaded type N
    ?            derived from another, or of a rare kind: not checked

A library shows no overloaded signature. There, one is as in the release before, or else a bare "*".
"""

import ctypes
import itertools
import re
import sys

from definitions import PLAIN, Intrinsic, Records, address_space, ids_in, is_overloaded, read_release

FREE = {"iAny": "*i", "fAny": "*f", "vAny": "*v", "iPTRAny": "*p", "pAny": "*p"}
OTHERS = {"MetadataVT": "metadata", "isVoid": "..."}
SCALARS = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64", "fp128": "f128", "x86_fp80": "f80"}
SCALARS |= {"ppc_fp128": "ppcf128", "x86_amx": "x86amx", "void": "void", "metadata": "metadata", "ptr": "p0"}


def spell(records: Records, name: str, release: float) -> str:
    classes, fields = records[name]
    kind = fields.get("VT", name)
    if "VT" in fields and is_overloaded(records, name):
        return "*" if "LLVMMatchType" in classes else FREE.get(kind, "*")
    if "LLVMMatchType" in classes:
        return "=" + (fields.get("Number") or fields["OverloadIndex"]) if classes.endswith(" LLVMMatchType") else "?"
    if kind == "iPTR":
        pointee = spell(records, fields["ElTy"], release) if "ElTy" in fields and release < 16 else ""
        return f"p{address_space(fields)}" + (f">{pointee}" if PLAIN.fullmatch(pointee) else "")
    if kind == "x86mmx" and release >= 20:
        return "v1i64"
    return kind if PLAIN.fullmatch(kind) else OTHERS.get(kind, "?")


def pattern_of(intrinsic: Intrinsic, release: float) -> str:
    results, parameters = (
        [spell(intrinsic.records, name, release) for name in intrinsic.listed(field)]
        for field in ("RetTypes", "ParamTypes")
    )
    return f"{';'.join(results) or 'void'}({','.join(parameters)})"


def respell(printed: str) -> str:
    if vector := re.fullmatch(r"<(vscale x )?(\d+) x (\w+)>", printed):
        return f"{'nxv' if vector[1] else 'v'}{vector[2]}{respell(vector[3])}"
    if pointer := re.fullmatch(r"ptr addrspace\((\d+)\)", printed):
        return f"p{pointer[1]}"
    return printed if PLAIN.fullmatch(printed) or printed == "..." else SCALARS.get(printed, "?")


def patterns_in(library: str, before: dict[str, str]) -> dict[str, str]:
    llvm = ctypes.CDLL(library)
    llvm.LLVMContextCreate.restype = llvm.LLVMIntrinsicGetType.restype = ctypes.c_void_p
    llvm.LLVMPrintTypeToString.restype = ctypes.c_char_p
    context = ctypes.c_void_p(llvm.LLVMContextCreate())
    patterns = {}
    for name, number in ids_in(llvm).items():
        if llvm.LLVMIntrinsicIsOverloaded(number):
            patterns[name] = before[name] if "*" in before.get(name, "") else "*"
            continue
        function = ctypes.c_void_p(llvm.LLVMIntrinsicGetType(context, number, None, ctypes.c_size_t(0)))
        printed = re.sub(r"target\([^)]*\)", "?", llvm.LLVMPrintTypeToString(function).decode())
        result, _, parameters = printed[:-1].partition(" (")
        lists = [[respell(each) for each in part.split(", ") if each] for part in (result.strip("{ }"), parameters)]
        patterns[name] = f"{';'.join(lists[0]) or '?'}({','.join(lists[1])})"
    return patterns


def main(library: str, prefixes: dict[str, str]) -> None:
    known = {
        release: {name: pattern_of(each, float(release)) for name, each in read_release(prefix).items()}
        for release, prefix in prefixes.items()
    }
    last = list(known)[-1]
    newest = str(int(last) + 1)
    known[newest] = patterns_in(library, known[last])
    print('// Written by scripts/freeze-intrinsics. corpus/intrinsics/list_declared.py explains the lines.\nR"table(')
    for name in sorted(set().union(*known.values())):
        forms = []
        for pattern, run in itertools.groupby(known, lambda release: known[release].get(name)):
            releases = list(run)
            if pattern:
                forms.append(f"{releases[0]}-{'' if releases[-1] == newest else releases[-1]}:{pattern}")
        print(name.removeprefix("llvm."), *forms)
    print(')table"')


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], {release: prefix for release, _, prefix in (each.partition("=") for each in sys.argv[2:])})
