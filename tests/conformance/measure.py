#!/usr/bin/env python3
"""Generate skills and ask the real hosts about them.

    measure.py OUT singles
    measure.py OUT SEED COUNT

OUT gets one line for each skill, in the format of tests/cases/hosts.jsonl.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

sys.dont_write_bytecode = True
from generate import mixtures, singles  # noqa: E402

ORACLE = Path(__file__).resolve().parent.parent / "oracles/hosts.py"


def measure(texts: Iterable[str], out: Path) -> None:
    skills = {f"case-{n}": re.sub(r"\$(?![A-Z{])", f"case-{n}", text) for n, text in enumerate(texts)}
    with tempfile.TemporaryDirectory() as root:
        for folder, text in skills.items():
            Path(root, folder).mkdir()
            Path(root, folder, "SKILL.md").write_bytes(text.encode())
        answers = subprocess.check_output([sys.executable, ORACLE, "judge", root], text=True)
    cases = []
    for answer in map(json.loads, answers.splitlines()):
        folder, hosts = answer["folder"], answer["hosts"]
        verdicts = {host: held["verdict"] for host, held in hosts.items()}
        read = {host: held["description"] for host, held in hosts.items() if held["verdict"] == "damaged"}
        cases.append({"folder": folder, "files": {"SKILL.md": skills[folder]}, "hosts": verdicts, "read": read})
    out.write_text("".join(json.dumps(case) + "\n" for case in cases))


if __name__ == "__main__":
    match sys.argv[1:]:
        case [out, "singles"]:
            measure(singles(), Path(out))
        case [out, seed, count]:
            measure(mixtures(int(seed), int(count)), Path(out))
        case _:
            sys.exit(__doc__)
