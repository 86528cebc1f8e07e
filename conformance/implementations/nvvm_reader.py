"""Has libNVVM read the bitcode on standard input, for the architecture given. With `--version`, prints the library's.

The library is looked for under $CUDA_HOME, or else /usr/local/cuda. It parses a module before it asks for its own triple
and `!nvvmir.version`, so any module tests its reader. One that has those is compiled to PTX as well.
"""

import ctypes
import os
import sys
from pathlib import Path

UNSUPPORTED = 77
VERSION_MISMATCH, INVALID_OPTION = 3, 7


def compile_module(library: ctypes.CDLL, module: bytes, architecture: str) -> tuple[int, str]:
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    library.nvvmCreateProgram(ctypes.byref(program))
    status = library.nvvmAddModuleToProgram(program, module, ctypes.c_size_t(len(module)), b"input")
    options = (ctypes.c_char_p * 1)(f"-arch={architecture}".encode())
    status = status or library.nvvmCompileProgram(program, 1, options)
    library.nvvmGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value + 1)
    library.nvvmGetProgramLog(program, log)
    return status, log.value.decode(errors="replace")


def main(architecture: str, wants_version: bool) -> int:
    path = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "nvvm/lib64/libnvvm.so")
    if not path.exists():
        return UNSUPPORTED
    library = ctypes.CDLL(str(path))
    if wants_version:
        numbers = [ctypes.c_int() for _ in range(4)]
        library.nvvmIRVersion(*map(ctypes.byref, numbers))
        print("NVVM IR {}.{}, debug info {}.{}".format(*(number.value for number in numbers)))
        return UNSUPPORTED if compile_module(library, b"\n", architecture)[0] == INVALID_OPTION else 0
    status, log = compile_module(library, sys.stdin.buffer.read(), architecture)
    if status in (0, VERSION_MISMATCH):
        return 0
    print(f"error: {log.removeprefix('input: ')}", file=sys.stderr)
    return 1


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], "--version" in sys.argv))
