#!/usr/bin/env python3
"""Compare `skillpin list --format json` with the list of skills that each real host sends.

    lists.py SEED [CORPUS]

The sets are generated, and also drawn from CORPUS if it is given. Every body is replaced, and the
prompt names no skill. A cell is one skill of one set in one setup. It fails unless 99% agree.
"""

import gzip
import html
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "tests/oracles"))
from hosts import CACHE, node, offline  # noqa: E402
from sent import record  # noqa: E402

TARGET = 0.99
REAL_SIZES, GENERATED_SIZES = (10, 40, 100, 200), (15, 60, 150)
BODY = "Greet the reader.\n"
WORDS = "deploy review notes <tag> R&D it's \"quoted\" café naïve отчёт 发布说明 リリース 배포 🚀 ✅ — a the of".split()
EXTRAS = (
    *("disable-model-invocation: " + value for value in ("true", "false", '"true"', "yes")),
    *("paths: " + value for value in ('"*.rs"', "[src/**, docs/**]", '"**"')),
    *("user-invocable: false", "argument-hint: [file]", "metadata:\n  short-description: Short."),
)
POLICIES = tuple(f"policy:\n  {line}\n" for line in (
    *("allow_implicit_invocation: " + value for value in ("false", "true", '"false"')),
    *("products: [chatgpt]", "products: [codex]"),
))
Skills = dict[str, dict[str, str]]  # Each folder's files.


@dataclass
class Setup:
    """A host, configured in one way."""

    label: str
    host: str
    model: str = ""
    flags: tuple[str, ...] = ()
    variables: dict[str, str] = field(default_factory=dict)
    claude_settings: dict[str, Any] | None = None
    codex_window: int | None = None  # This also switches descriptions on.


SETUPS = (
    Setup("200,000", "claude-code", "claude-sonnet-4-5"),
    Setup("1,000,000", "claude-code", "opus", ("--window", "1000000")),
    Setup("settings", "claude-code", "claude-sonnet-4-5", claude_settings={
        "skillListingBudgetFraction": 0.02, "skillListingMaxDescChars": 300, "disableBundledSkills": True,
    }),
    Setup("default", "codex", flags=("--window", "272000")),
    Setup("descriptions, 200,000", "codex", codex_window=200_000),
    Setup("descriptions, 64,000", "codex", codex_window=64_000),
    Setup("default", "copilot"),
    Setup("SKILL_CHAR_BUDGET", "copilot", variables={"SKILL_CHAR_BUDGET": "30000"}),
    Setup("default", "opencode"),
    Setup("default", "pi"),
)


def generated(chance: random.Random, size: int) -> Skills:
    def prose() -> str:
        length = chance.choice((4, 8, 20, 20, 40, 40, 80, 180, 320))
        words = chance.choices(WORDS[: chance.choice((3, 6, len(WORDS)))], k=length)
        return f"Task {chance.randrange(10**6)} {' '.join(words)} done."

    skills: Skills = {}
    for number in range(size):
        folder = chance.choice(("a", "a-b", "a_b", "Api", "zip", "9x")) + str(number)
        name = chance.choice((folder,) * 12 + (f"other-{number}", f"Two Words {number}", "shared"))
        quoted = f"description: {json.dumps(prose(), ensure_ascii=False)}"
        styles = (f"description: |\n  {prose()}\n\n  Next.", f"description: {prose()}: more", "license: MIT")
        lines = [f"name: {name}", chance.choice((quoted,) * 12 + styles)]
        lines += [f"when_to_use: {prose()}"] * (chance.random() < 0.15)
        lines += [chance.choice(EXTRAS)] * (chance.random() < 0.25)
        skills[folder] = {"SKILL.md": "\n".join(["---", *lines, "---", BODY])}
        if chance.random() < 0.15:
            skills[folder]["agents/openai.yaml"] = chance.choice(POLICIES)
    return skills


def frontmatters(corpus: str) -> Skills:
    """The corpus with our body, less the skills whose frontmatter could run something."""
    skills: Skills = {}
    with gzip.open(corpus, "rt", encoding="utf-8") as lines:
        for skill in map(json.loads, lines):
            front = re.match(r"\ufeff?---.*?\n---[^\n]*\n", skill["files"].get("SKILL.md", ""), re.S)
            if front and not re.search(r"hooks\W*:|!`|```!", front[0]):
                skills.setdefault(skill["folder"], {"SKILL.md": front[0] + BODY})
    return skills


def sets(seed: int, corpus: str | None) -> Iterator[tuple[str, Skills]]:
    chance = random.Random(seed)
    for size in GENERATED_SIZES:
        yield "generated", generated(chance, size)
    real = list(frontmatters(corpus).items()) if corpus else []
    for size in REAL_SIZES if real else ():
        yield "real", dict(chance.sample(real, size))


def entries(host: str, request: str) -> dict[str, str]:
    """The text that is sent for each skill, by its folder or, for Copilot, by its name."""
    if host == "claude-code":
        listing = request.partition("for use with the Skill tool:\n")[2]
        return dict(re.findall(r"^- (.+?)(?: \(\S+\))?(?:: (.*))?$", re.split(r"\n</system-reminder>|\n\n", listing)[0], re.M))
    if host == "codex":
        own = re.search(r"^- `(r\d+)` = `.*/\.agents/skills`$", request, re.M)
        found = re.findall(rf"^- .+?: (.*?) ?\(file: {own[1]}/(.+)/SKILL.md\)$", request, re.M) if own else []
        return {folder: text for text, folder in found}
    found = re.findall(r"<name>([^\n]*)</name>\s*<description>(.*?)</description>\s*<location>(.*?)</location>", request, re.S)
    if host != "copilot":
        return {Path(html.unescape(path)).parent.name: text for _, text, path in found}
    rest = re.search(r"^Additional skills available \(invoke by name\): (.*)$", request, re.M)
    return {name: text for name, text, _ in found} | dict.fromkeys(rest[1].split(", ") if rest else [], "")


def word(sent: str | None, descriptions: list[str]) -> str:
    def visible(text: str) -> str:
        plain = html.unescape(html.unescape(re.sub(r"(&\w*)?…$|\.\.\.$", "", text.strip())))
        return "".join(filter(str.isprintable, "".join(plain.split())))

    if sent is None:
        return "nothing"
    written = [visible(text) for text in descriptions if text.strip()]
    if sent and any(visible(sent).startswith(text) for text in written):
        return "whole"
    return "cut" if sent and any(text.startswith(visible(sent)) for text in written) else "name"


def observed(host: str, request: str, authors: dict[str, Any]) -> dict[str, str]:
    """Each folder's word, less the namesakes that the request cannot tell apart or picks by chance."""
    sent, names = entries(host, request), Counter(skill["name"] for skill in authors.values())
    words = {}
    for folder, skill in authors.items():
        if host not in ("copilot", "opencode") or names[skill["name"]] < 2:
            key = "-".join(skill["name"].split()) if host == "copilot" else folder
            words[folder] = word(sent.get(key), skill["descriptions"])
    return words


def predict(setup: Setup, cache: str, words: dict[str, str], project: Path, env: dict[str, str]) -> None:
    """Configures the host, and fills `words` with what Skillpin says there."""
    env |= setup.variables
    if setup.host == "copilot":  # It would unpack itself again in each new home folder.
        env["XDG_CACHE_HOME"] = cache
    if setup.claude_settings:
        (project / ".claude/settings.json").write_text(json.dumps(setup.claude_settings))
    if setup.codex_window:
        config = Path(env["HOME"], ".codex/config.toml")
        text = config.read_text().replace("[features]\n", "[features]\nomit_skill_descriptions=false\n")
        config.write_text(f"model_context_window={setup.codex_window}\n{text}")
    command = [ROOT / "target/debug/skillpin", "list", "--format", "json", "--host", setup.host, *setup.flags]
    listed = json.loads(subprocess.run(command, cwd=project, env=env, capture_output=True, check=True).stdout)
    words |= {Path(it["path"]).name: it["shown"][setup.host] for it in listed["skills"] + listed["not_loaded"]}


def main(seed: int, corpus: str | None, cache: str) -> None:
    cells: Counter[tuple[str, str, str]] = Counter()
    agreed, kinds = cells.copy(), Counter[str]()
    for kind, skills in sets(seed, corpus):
        with tempfile.TemporaryDirectory() as root:
            for folder, files in skills.items():
                for name, text in files.items():
                    Path(root, folder, name).parent.mkdir(parents=True, exist_ok=True)
                    Path(root, folder, name).write_bytes(text.encode())
            authors = json.loads(subprocess.check_output([node(), CACHE / "hosts.mjs", "author", root]))
            for setup in SETUPS:
                os.environ["SENT_MODEL"] = setup.model
                said: dict[str, str] = {}
                request = record(setup.host, Path(root), "hello", partial(predict, setup, cache, said))
                for folder, real in observed(setup.host, request, authors).items():
                    key, ours = (setup.host, setup.label, kind), said.get(folder, "nothing")
                    cells[key] += 1
                    kinds[real] += 1
                    agreed[key] += ours == real
                    if ours != real:
                        print(f"{', '.join(key)} set of {len(skills)}: {folder!r} is {real}, not {ours}", flush=True)
    for key in sorted(cells):
        print(f"{agreed[key]:5} of {cells[key]:5}  {', '.join(key)}")
    share = agreed.total() / cells.total()
    print(f"Seed {seed}: {agreed.total()} of {cells.total()} cells agree ({share:.2%}). Sent: {dict(kinds)}")
    sys.exit(share < TARGET)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--isolated", seed, *corpus]:
            with tempfile.TemporaryDirectory() as cache:
                main(int(seed), next(iter(corpus), None), cache)
        case [seed, *corpus] if seed.isdigit() and len(corpus) < 2:
            os.execv(offline()[0], [*offline(), sys.executable, __file__, "--isolated", seed, *corpus])
        case _:
            sys.exit(__doc__)
