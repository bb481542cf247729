#!/usr/bin/env python3
"""Fix the corpus skills that an agent host drops, and ask the real hosts again.

    fixes.py CORPUS

It fails unless 90% of those with a YAML, fence or field-type fault then load in every agent host.
"""

import gzip
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TARGET = 0.9
FAULTS = {
    *("invalid-yaml", "unquoted-colon", "unportable-yaml", "duplicate-key", "cut-by-comment"),
    *("bad-fence", "bom", "line-endings", "dashes-in-frontmatter"),
    *("field-type", "host-field-type", "number-as-text"),
}


def dropped(verdicts: Iterable[tuple[str, str]]) -> bool:
    return any(host != "skills-ref" and verdict in ("rejects", "damaged") for host, verdict in verdicts)


def check(folder: Path, *flags: str) -> Any:
    command = [ROOT / "target/debug/skillpin", "check", "--format", "json", "--no-config", *flags, folder]
    return json.loads(subprocess.run(command, capture_output=True).stdout)["skills"][0]


def main(corpus: str) -> None:
    with gzip.open(corpus, "rt", encoding="utf-8") as lines:
        skills = [skill for skill in map(json.loads, lines) if dropped(skill["hosts"].items())]
    with tempfile.TemporaryDirectory() as root:
        # hosts.py judges the children of one folder, so duplicate names need separate folders.
        turns: dict[int, Path] = {}
        faulty = set()
        for skill in skills:
            turn = next(n for n in range(len(skills)) if not Path(root, str(n), skill["folder"]).exists())
            folder = turns.setdefault(turn, Path(root, str(turn))) / skill["folder"]
            folder.mkdir(parents=True)
            for name, text in skill["files"].items():
                (folder / name).write_bytes(text.encode())
            # Ignore notes, such as for a map inside `metadata`: no host drops a skill for those.
            if any(it["rule"] in FAULTS and it["severity"] != "note" for it in check(folder)["findings"]):
                faulty.add(folder)
            check(folder, "--fix")
        loading = set()
        for turn_folder in turns.values():
            command = [sys.executable, ROOT / "tests/oracles/hosts.py", "judge", turn_folder]
            for answer in map(json.loads, subprocess.check_output(command).splitlines()):
                if not dropped((host, held["verdict"]) for host, held in answer["hosts"].items()):
                    loading.add(turn_folder / answer["folder"])
    print(f"After --fix, {len(loading)} of the {len(skills)} dropped skills load in every agent host,")
    print(f"and {len(faulty & loading)} of the {len(faulty)} with a YAML, fence or field-type fault.")
    if len(faulty & loading) < TARGET * len(faulty):
        sys.exit(f"These do not: {', '.join(folder.name for folder in faulty - loading)}")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
