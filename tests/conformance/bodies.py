#!/usr/bin/env python3
"""Compare what Skillpin says that hosts do to a body with the requests that they really send.

    bodies.py SKILLPIN SEED COUNT

Each of COUNT generated bodies mixes text that looks like a command or a placeholder. Every such
piece is one cell: did Claude Code run or replace it, and did the report say so? Codex and pi must
send a body unchanged. The commands only print. It fails below 99% of the cells.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SENT = Path(__file__).resolve().parent.parent / "oracles/sent.py"
TARGET, PIECES = 0.99, 8
BEFORE = ["", "", "Now: ", "x", "(", "> ", "\t", "\\", "\u00a0", "\u3000", "\u200b", "`", "``", "`a` ", "`a ", "<!-- ", "- ", '"']
COMMANDS = ["!`{}`"] * 6 + ["! `{}`", "!``{}``", "```!\n{}\n```", "```!{}```", "``` !\n{}\n```", "~~~!\n{}\n~~~", "```sh\n!`{}`\n```"]
AMOUNTS = [
    *["${}", "${} each", "${}.", "${}.50", "${},000", "${},5", "${}k", "${}/month", "US${}", "EUR${}", "a${}", "$${}", "$0{}"],
    *["\\${}", "\\\\${}", "${{{}}}", "`echo ${}`", '```sh\necho "${}"\n```', "WHERE id = ${}", "| ${} |", "${}_", "${}-ish"],
    *["awk '{{print ${}}}'", "awk -F: '{{ print ${} }}'", "awk 'NR>1 {{print ${}}}'", 'awk "{{print ${}}}"', "sed 's/a/${}/'"],
]
VARIABLES = ["${CLAUDE_SKILL_DIR}", "$CLAUDE_SKILL_DIR", "${CLAUDE_SESSION_ID}", "${CLAUDE_PROJECT_DIR}", "${HOME}", "${ARGUMENTS}", "$ARGUMENTS"]
ARGUMENTS = " ".join(f"Q{index}Q" for index in range(PIECES))


def generate(chance: random.Random) -> tuple[str, str]:
    """A body, and the variable in it. The command numbered N prints RANN."""
    pieces = [chance.choice(BEFORE) + chance.choice(COMMANDS).format(f"printf RAN%s {n}") for n in range(PIECES)]
    pieces += ["It is " + chance.choice(AMOUNTS).format(n) for n in range(PIECES)]
    chance.shuffle(pieces)
    variable = chance.choice(VARIABLES)
    return "".join(piece + chance.choice(["\n", "\n\n", " and\n"]) for piece in pieces) + f"See <{variable}>.\n", variable


def sent(host: str, skills: Path, prompt: str) -> str:
    return subprocess.run([sys.executable, "-B", SENT, host, skills, prompt], capture_output=True, text=True).stdout


def compare(skillpin: str, body: str, variable: str, others: bool) -> list[bool]:
    with tempfile.TemporaryDirectory() as root:
        skills = Path(root)
        (skills / "probe").mkdir()
        (skills / "probe/SKILL.md").write_text(f"---\nname: probe\ndescription: Probes.\nallowed-tools: Bash\n---\n{body}")
        report = json.loads(subprocess.run([skillpin, "check", "--no-config", "--format", "json", skills], capture_output=True).stdout)["skills"][0]
        commands = [it["detail"] for it in report["capabilities"] if it["kind"] == "shell"]
        if not all(re.fullmatch(r"printf RAN%s \d+", command) for command in commands):
            return []  # Pieces have joined into a command that would fail.
        said = " ".join(it["message"] for it in report["findings"] if it["rule"] in ("rewritten-text", "host-variable"))
        request = sent("claude-code", skills, f"/probe {ARGUMENTS}")
        # The arguments are repeated around the body.
        text = request.replace(ARGUMENTS, "")
        cells = [(f"RAN{n}" in text) == (f"printf RAN%s {n}" in commands) for n in range(PIECES)]
        cells += [(f"Q{n}Q" in text) == (f"`${n}`" in said) for n in range(PIECES)]
        cells.append((f"<{variable}>" not in text) == (f"`{variable}`" in said))
        if others:
            cells += [body.strip() in sent(host, skills, prompt) for host, prompt in [("codex", "$probe a b"), ("pi", "/skill:probe a b")]]
    if not all(cells):
        print(f"Cells {[n for n, right in enumerate(cells) if not right]} are wrong for {body!r}")
    return cells


def main(skillpin: str, seed: int, count: int) -> None:
    chance = random.Random(seed)
    results = [compare(skillpin, *generate(chance), others=index % 10 == 0) for index in range(count)]
    cells = [cell for result in results for cell in result]
    print(f"Bodies: {sum(cells)} of {len(cells)} cells are right, in {sum(map(bool, results))} bodies from seed {seed}")
    sys.exit(0 if cells and sum(cells) >= TARGET * len(cells) else 1)


if __name__ == "__main__":
    match sys.argv[1:]:
        case [program, seed, count]:
            main(program, int(seed), int(count))
        case _:
            sys.exit(__doc__)
