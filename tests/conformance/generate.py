"""Generates SKILL.md texts from quirks.py: each quirk alone, and seeded random mixtures."""

import random
import textwrap
from collections.abc import Iterator

from quirks import DESCRIPTIONS, EXTRAS, FRAMES, HAZARDS, NAMES, OPENERS, SENTENCES

NAME, ABOUT, BODY = "name: $", "description: Drafts notes.", "List the changes."


def framed(entries: list[str], frame: str = FRAMES[0], ending: str = "\n") -> str:
    before, mark, after = frame.replace("@", BODY).partition("%")
    return (before + ("\n".join(entries) if mark else "") + after).replace("\n", ending)


def singles() -> Iterator[str]:
    """Each quirk alone, with LF and with CRLF."""
    typed = [f" {quote}Does {text} well.{quote}" for text in HAZARDS for quote in ("", '"')]
    for ending in ("\n", "\r\n"):
        for value in [*DESCRIPTIONS, *typed, *(f" {text}does it." for text in OPENERS)]:
            yield framed([NAME, f"description:{value}"], ending=ending)
        yield from (framed([name, ABOUT], ending=ending) for name in NAMES)
        yield from (framed([NAME, ABOUT, extra], ending=ending) for extra in EXTRAS)
        yield from (framed([NAME, ABOUT], frame, ending) for frame in FRAMES)
    yield framed([NAME, ABOUT], ending="\r")


def prose(dice: random.Random) -> str:
    parts = dice.sample(SENTENCES, dice.randint(1, 3))
    for _ in range(dice.choice([0, 0, 1, 1, 1, 2, 3])):
        parts.insert(dice.randint(1, len(parts)), dice.choice(HAZARDS))
    return (dice.choice(OPENERS) if dice.random() < 0.08 else "") + " ".join(parts)


def description(dice: random.Random) -> str:
    """A `description` entry in a random YAML style, which may be wrongly escaped or indented."""
    if dice.random() < 0.12:
        return f"description:{dice.choice(DESCRIPTIONS)}"
    text, careful = prose(dice), dice.random() < 0.7
    style = dice.choices(["", '"', "'", ">", ">-", "|", "|-", "|+", "next line"], [8, 4, 2, 2, 2, 2, 1, 0.3, 1])[0]
    if style == '"' and careful:
        text = text.replace("\\", "\\\\").replace('"', '\\"')
    if style == "'" and careful:
        text = text.replace("'", "''")
    indent = dice.choices(["  ", "    ", " ", "\t", ""], [20, 4, 1, 1, 1.5])[0]
    width = dice.choice([25, 40]) if dice.random() < 0.4 else 999
    lines = textwrap.wrap(text, width, expand_tabs=False, replace_whitespace=False, break_long_words=False)
    text = dice.choices(["\n", " \n", "\n\n"], [10, 1, 1])[0].join(indent + line for line in lines)
    if style in ("", '"', "'"):
        tail = dice.choices(["", " ", "\t", " # why"], [25, 2, 0.5, 1])[0]
        return f"description: {style}{text.removeprefix(indent)}{style}{tail}"
    return "description:" + ("" if style == "next line" else f" {style}") + "\n" + text


def mixtures(seed: int, count: int) -> Iterator[str]:
    dice = random.Random(seed)
    for _ in range(count):
        entries = [dice.choice(NAMES) if dice.random() < 0.12 else NAME, description(dice)]
        entries += dice.sample(EXTRAS, dice.choice([0, 0, 1, 1, 1, 2, 3]))
        if dice.random() < 0.2:
            dice.shuffle(entries)
        if dice.random() < 0.02:
            entries = [textwrap.indent(entry, "  ") for entry in entries]
        frame = dice.choice(FRAMES) if dice.random() < 0.12 else FRAMES[0]
        yield framed(entries, frame, "\r\n" if dice.random() < 0.25 else "\n")
