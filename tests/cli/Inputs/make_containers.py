"""Writes containers that no tool here does, sound and hostile, into the current folder.

usage: make_containers.py FOLDER      which has device.bc, bundle-plain.bin and two-functions.metallib
"""

import hashlib
import struct
import sys
import zlib
from pathlib import Path

GIVEN = Path(sys.argv[1])
MODULE, PLAIN = (GIVEN / "device.bc").read_bytes(), (GIVEN / "bundle-plain.bin").read_bytes()


def compressed(version: int, plain: bytes, stated: int | None = None) -> bytes:
    stream, size = zlib.compress(plain), len(plain) if stated is None else stated
    sizes = {1: struct.pack("<I", size & 0xFFFFFFFF), 2: struct.pack("<II", 24 + len(stream), size & 0xFFFFFFFF)}
    fields = sizes.get(version, struct.pack("<QQ", 32 + len(stream), size))
    return b"CCOB" + struct.pack("<HH", version, 0) + fields + hashlib.md5(plain).digest()[:8] + stream


def bundle(ranges: list[tuple[int, int]], payload: bytes) -> bytes:
    start = 32 + 26 * len(ranges)
    entries = b"".join(struct.pack("<QQQ", start + offset, size, 2) + b"id" for offset, size in ranges)
    return b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", len(ranges)) + entries + payload


def offload_of_two() -> bytes:
    strings, pair, images = 32 + 2 * 40 + 24, 32 + 2 * 40, 32 + 2 * 40 + 24 + 12
    entries = b"".join(struct.pack("<HHIQQQQ", 2, 1, 0, pair, 1, images + i * len(MODULE), len(MODULE)) for i in (0, 1))
    body = entries + struct.pack("<QQQ", strings, strings + 7, 4) + b"triple\0amdg\0" + 2 * MODULE
    return b"\x10\xff\x10\xad" + struct.pack("<IQQQ", 2, 32 + len(body), 32, 2) + body


metallib = bytearray((GIVEN / "two-functions.metallib").read_bytes())
metallib[-100] ^= 1
for name, contents in {
    "v1.bin": compressed(1, PLAIN) + bytes(5) + compressed(1, PLAIN),
    "v2.bin": compressed(2, PLAIN),
    "v3.bin": compressed(3, PLAIN),
    "two-images.bin": offload_of_two(),
    "bomb.bin": compressed(3, PLAIN, 1 << 40),
    "understated.bin": compressed(3, bytes(1 << 20), 100),
    "past-end.bin": bundle([(0, 1 << 62)], MODULE),
    "overlap.bin": bundle([(i, 1000) for i in range(1, 50)], MODULE),
    "hash.metallib": bytes(metallib),
}.items():
    Path(name).write_bytes(contents)
