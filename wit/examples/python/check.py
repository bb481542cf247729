"""Checks an archive or a SKILL.md with the Skillpin component.

    pip install -r requirements.txt
    python check.py ../../../dist/skillpin.component.wasm draft-notes.zip
"""

import sys
from pathlib import Path

from wasmtime import Engine, Store
from wasmtime.component import Component, Linker, Record


def record(**fields: object) -> Record:
    value = Record()
    vars(value).update(fields)
    return value


def main(wasm: str, file: Path) -> int:
    engine = Engine()
    store = Store(engine)
    # The linker stays empty: the component imports nothing.
    instance = Linker(engine).instantiate(store, Component.from_file(engine, wasm))
    validator = instance.get_export_index(store, "skillpin:skills/validator@0.1.1")
    check = instance.get_func(store, instance.get_export_index(store, "check", validator))

    archive = record(name=file.name, bytes=file.read_bytes())
    result = check(store, archive, record(hosts=[], rules=[]))
    if result.tag == "err":
        sys.exit(f"{result.payload.tag}: {result.payload.payload}")

    for skill in result.payload.skills:
        print(skill.path, "valid" if skill.valid else "invalid", skill.digest)
        for finding in skill.findings:
            print(f"  {finding.severity}[{finding.rule}]: {finding.message}")
    return 0 if all(skill.valid for skill in result.payload.skills) else 1


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
