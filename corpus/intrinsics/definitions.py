"""Reads a release's definitions of its intrinsics."""

import ctypes
import re
import subprocess
from dataclasses import dataclass

Fields = dict[str, str]
Records = dict[str, tuple[str, Fields]]

PLAIN = re.compile(r"((nx)?v\d+)?(i\d+|b?f\d+)|ppcf128|x86mmx|x86amx|token")


@dataclass(frozen=True)
class Intrinsic:
    records: Records
    fields: Fields

    def listed(self, field: str) -> list[str]:
        return re.findall(r"[\w.]+", self.fields.get(field, ""))

    def immediates(self, release: float) -> set[int]:
        marks = (self.records[name] for name in self.listed("IntrProperties"))
        return {int(fields["ArgNo"]) - (release > 10) for classes, fields in marks if classes.endswith("ImmArg")}


def read_release(prefix: str) -> dict[str, Intrinsic]:
    command = [f"{prefix}/bin/llvm-tblgen", "-I", f"{prefix}/include", f"{prefix}/include/llvm/IR/Intrinsics.td"]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    records: Records = {
        name: (classes.strip(), dict(re.findall(r"^  \S+ (\w+) = (.*);$", body, re.MULTILINE)))
        for name, classes, body in re.findall(r"^def (\S+) \{(.*)\n((?:  .*\n)*)", text, re.MULTILINE)
    }
    return {
        fields["LLVMName"].strip('"') or "llvm." + name[4:].replace("_", "."): Intrinsic(records, fields)
        for name, (_, fields) in records.items()
        if name.startswith("int_") and "RetTypes" in fields
    }


def is_overloaded(records: Records, name: str) -> bool:
    classes, fields = records[name]
    return fields["VT"].endswith("Any") or classes.endswith("VectorOfAnyPointersToElt")


def address_space(fields: Fields) -> str:
    coded = re.findall(r"\d+", fields.get("Sig", ""))[1:2] if fields["VT"] == "iPTR" else []
    return fields.get("AddrSpace") or "".join(coded) or "0"


def ids_in(llvm: ctypes.CDLL) -> dict[str, int]:
    llvm.LLVMIntrinsicGetName.restype = ctypes.c_char_p
    # The ids are in the order of the targets' names, and there is no call that counts them.
    last_name = b"llvm.xcore.zext"
    last = llvm.LLVMLookupIntrinsicID(last_name, len(last_name))
    size = ctypes.c_size_t()
    return {llvm.LLVMIntrinsicGetName(number, ctypes.byref(size)).decode(): number for number in range(1, last + 1)}
