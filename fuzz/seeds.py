#!/usr/bin/env python3
"""Write the inputs that each fuzzer starts from into OUT/TARGET.

    seeds.py OUT
"""

import gzip
import re
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.dont_write_bytecode = True
sys.path += [str(ROOT / "tests/cases"), str(ROOT / "tests/conformance")]
import generate  # noqa: E402
import inputs  # noqa: E402


def archive() -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as out:
        for case in inputs.write_all(inputs.cases(), Path(out)):
            if (path := Path(out, str(case["input"]))).is_file():
                yield path.read_bytes()
    files = inputs.PLAIN | {"references/" + "long-" * 25 + "é.md": b"Text."}
    for style in (tarfile.GNU_FORMAT, tarfile.PAX_FORMAT):
        yield gzip.decompress(inputs.tarred(files, style)).rstrip(b"\0") + bytes(1536)


def folder() -> Iterator[bytes]:
    """Each string in the tests of the rules, as a body, as a reference and as a path."""
    for test in sorted((ROOT / "core/tests/rules").glob("*.rs")):
        for typed in re.findall(r'"((?:[^"\\\n]|\\.){8,})"', test.read_text()):
            text = typed.replace("\\n", "\n").replace('\\"', '"')
            text = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), text)
            main = "---\nname: notes\ndescription: Notes.\n---\n" + text
            yield f"a/SKILL.md\n{main}\fa/references/style.md\n{text}\fa/{text[:20]}\n".encode()


def skill_md() -> Iterator[bytes]:
    return (text.replace("$", "notes").encode() for text in generate.singles())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for target in (archive, folder, skill_md):
        out = Path(sys.argv[1], target.__name__)
        out.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(target()):
            (out / f"seed-{number}").write_bytes(seed)
