#!/usr/bin/env python3
"""Write small inputs that would take a careless reader much time or memory.

    bombs.py OUT     writes them, and prints [{"name", "file", "rule"}]: the rule must refuse the file
"""

import gzip
import json
import struct
import sys
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path

MIB = 1 << 20
ZEROS = bytes(MIB)


def skill_md(more: str = "") -> bytes:
    return f"---\nname: bomb\ndescription: Tests a limit.\n{more}---\nText.\n".encode()


def deflated(piece: bytes, times: int = 1) -> bytes:
    """Deflate `piece`, repeated. A full flush makes its blocks independent of earlier ones."""
    packer = zlib.compressobj(wbits=-15)
    return (packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH)) * times + packer.flush()


def zipped(names: list[bytes], data: bytes, size: int) -> bytes:
    """A SKILL.md, and entries of the declared size that all share one deflate stream."""

    def fields(name: bytes, data: bytes, size: int, crc: int) -> bytes:
        return struct.pack("<5H3I2H", 20, 0, 8, 0, 33, crc, len(data), size, len(name), 0)

    def central(name: bytes, shared: bytes, offset: int) -> bytes:
        return b"PK\1\2\x14\3" + shared + struct.pack("<3H2I", 0, 0, 0, 0, offset) + name

    text = skill_md()
    main = fields(b"SKILL.md", deflated(text), len(text), zlib.crc32(text))
    first = b"PK\3\4" + main + b"SKILL.md" + deflated(text)
    shared = fields(names[0], data, size, 0)
    body = first + b"PK\3\4" + shared + names[0] + data
    directory = central(b"SKILL.md", main, 0) + b"".join(central(name, shared, len(first)) for name in names)
    count = (len(names) + 1) & 0xFFFF
    return body + directory + struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, count, count, len(directory), len(body), 0)


def header(name: str, size: int, kind: bytes = tarfile.REGTYPE) -> bytes:
    entry = tarfile.TarInfo(name)
    entry.size, entry.type = size, kind
    return entry.tobuf(tarfile.GNU_FORMAT)


def tarred(head: bytes, piece: bytes, times: int) -> bytes:
    """A SKILL.md, then `head`, then `piece` many times. Each is a gzip member of its own."""
    main = header("SKILL.md", len(skill_md())) + skill_md().ljust(512, b"\0")
    return gzip.compress(main + head) + gzip.compress(piece) * times + gzip.compress(bytes(1024))


def member(name: str, content: bytes) -> bytes:
    return header(name, len(content)) + content + bytes(-len(content) % 512)


def link(name: str, target: str) -> bytes:
    entry = tarfile.TarInfo(name)
    entry.type, entry.linkname = tarfile.SYMTYPE, target
    return entry.tobuf(tarfile.GNU_FORMAT)


def doubling_links(levels: int) -> bytes:
    links = (link(f"d{n}/{name}", f"../d{n + 1}") for n in range(levels) for name in "ab")
    return b"".join(links) + member(f"d{levels}/a", b"")


def shared_by_many(skills: int, files: int) -> bytes:
    shared = b"".join(member(f"common/{n}", b"") for n in range(files))
    each = b"".join(member(f"s{n}/SKILL.md", skill_md()) + link(f"s{n}/common", "../common") for n in range(skills))
    return gzip.compress(shared + each + bytes(1024))


def ignoring(patterns: bytes, files: int, prefix: str = "") -> bytes:
    return tarred(member(".gitignore", patterns) + b"".join(member(f"{prefix}{n}", b"") for n in range(files)), b"", 0)


def bombs() -> Iterator[tuple[str, str, str, bytes]]:
    gibibyte = deflated(ZEROS, 1024)
    many = [b"%07d" % n for n in range(1_000_000)]
    yield "A ZIP entry of 1 GiB", "zip", "size-limit", zipped([b"a"], gibibyte, 1024 * MIB)
    yield "The same, declared as 1 KiB", "zip", "unreadable-input", zipped([b"a"], gibibyte, 1024)
    yield "4,000 ZIP entries that share 30 MiB", "zip", "size-limit", zipped(many[:4000], deflated(ZEROS, 30), 30 * MIB)
    yield "A ZIP of a million entries", "zip", "size-limit", zipped(many, deflated(b""), 0)
    yield "A gzipped tar entry of 1 GiB", "tgz", "size-limit", tarred(header("a", 1024 * MIB), ZEROS, 1024)
    yield "A gzipped tar entry of 250 MiB", "tgz", "size-limit", tarred(header("a", 250 * MIB), ZEROS, 250)
    yield "A tar of a million entries", "tgz", "size-limit", tarred(b"", header("a", 0) * 1000, 1000)
    long_name = header("a", 200 * MIB, tarfile.GNUTYPE_LONGNAME)
    yield "A tar with a name of 200 MiB", "tgz", "unreadable-input", tarred(long_name, b"a" * MIB, 200)
    yield "A tar with 1 GiB after its end", "tgz", "unreadable-input", tarred(b"", ZEROS, 1024)
    yield "A path 30,000 folders deep", "zip", "size-limit", zipped([b"a/" * 30_000 + b"a"], deflated(b""), 0)
    yield "Links that double 35 times", "tgz", "size-limit", tarred(doubling_links(35), b"", 0)
    yield "2,000 skills that each link to 4,000 files", "tgz", "size-limit", shared_by_many(2000, 4000)
    yield "20,000 ignore patterns for 20,000 files", "tgz", "size-limit", ignoring(b"*[0-9]*x\n" * 20_000, 20_000)
    yield "An ignore pattern of 60 stars", "tgz", "size-limit", ignoring(b"**/" * 30 + b"*a" * 30 + b"b\n", 5000, "a/" * 30 + "a" * 30)
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(20))
    yield "Aliases that expand to 9^20 values", "md", "yaml-limit", skill_md("a0: &a0 x\n" + aliases)
    yield "30,000 nested brackets", "md", "yaml-limit", skill_md("a: " + "[" * 30_000 + "]" * 30_000 + "\n")
    yield "30,000 nested list items", "md", "yaml-limit", skill_md("a:\n" + "- " * 30_000 + "x\n")
    yield "4 MB of frontmatter", "md", "yaml-limit", skill_md("a: b: c\n" * 500_000)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    written = []
    for number, (name, ending, rule, content) in enumerate(bombs()):
        file = Path(sys.argv[1], f"bomb-{number}.{ending}")
        file.write_bytes(content)
        written.append({"name": name, "file": str(file), "rule": rule})
    print(json.dumps(written))
