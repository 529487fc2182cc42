"""Invented datasets of any size for the benchmark. The same arguments give the same bytes."""

import json
import random
import uuid
from collections.abc import Iterable
from pathlib import Path

SYLLABLES = ["ba", "dor", "el", "fen", "gri", "hal", "ith", "ka", "lum", "mor", "ne", "osh", "wyn"]
SKILLS = ["Perception", "Tracking", "Swimming", "Sneaking", "Navigation", "Survival", "Con"]
SPELLS = ["Combat", "Detection", "Health", "Illusion", "Manipulation"]

# With this many records, a file of the mentors below has about 120 KB.
MENTORS_PER_UNIT = 81


def prose(seed: int, words: int) -> str:
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(SYLLABLES, k=2)) for _ in range(words)) + "."


def element(name: str, content: str | list[str]) -> str:
    if isinstance(content, str):
        return f"<{name}>{content}</{name}>"
    inside = "\n".join(content).replace("\n", "\n  ")
    return f"<{name}>\n  {inside}\n</{name}>"


def effect(kind: str, name: str, amount: str) -> str:
    return element("bonus", [element(kind, [element("name", name), element(amount, "2")])])


def mentor(number: int, *, page: int = 1, name: str | None = None, with_id: bool = True) -> str:
    """A mentor with the size, depth and number of elements of an average real one."""
    skill, spell = SKILLS[number % len(SKILLS)], SPELLS[number % len(SPELLS)]
    options = [
        (f"Magician: +2 dice for {spell} spells", effect("spellcategory", spell, "val")),
        (f"Adept: 2 free levels of {skill} Sense", effect("specificpower", skill, "val")),
        (f"+2 dice on {skill} tests", effect("specificskill", skill, "bonus")),
    ]
    choices = [element("choice", [element("name", text), bonus]) for text, bonus in options]
    fields = [
        element("id", str(uuid.uuid5(uuid.NAMESPACE_OID, str(number)))) if with_id else "",
        element("name", name or f"Spirit {number}"),
        element("advantage", f"All: +2 dice for {skill} tests \u2013 {prose(-number, 3)}"),
        element("disadvantage", prose(number, 61)),
        effect("specificskill", skill, "bonus"),
        element("choices", choices[: 2 + number % 2]),
        element("source", "FEN"),
        element("page", str(page)),
    ]
    text = element("mentor", [field for field in fields if field])
    # About one real record in ten has a comment or some other irregularity.
    return text.replace("<source>", "<!-- checked -->\n  <source>") if number % 10 == 0 else text


def chummer(mentors: Iterable[str]) -> str:
    root = element("chummer", [element("mentors", list(mentors))])
    return f'<?xml version="1.0" encoding="utf-8"?>\n{root}\n'


def wide_mentor(children: int, edited: bool) -> str:
    values = (str(n + (edited and n % 1000 == 0) * children) for n in range(children))
    bonus = element("bonus", [element("dodge", value) for value in values])
    return chummer([mentor(1).replace("<source>", f"{bonus}\n<source>")])


def patron(number: int, cost: int) -> str:
    def reference(tag: str, key: str, value: int, indent: str) -> str:
        return f"id:\n{indent}  tag: {tag}\n{indent}  {key}: {value}\n"

    skills = "".join(
        "  - " + reference("Skill", "skill", 1 + (number + n) % 59, "    ") for n in range(3)
    )
    return (
        f"id: {number}\ncategory:\n  {reference('PatronCategory', 'patron_category', 1, '  ')}"
        f"skills:\n{skills}culture:\n  set: []\n  operation: Difference\nae_cost: {cost}\n"
        f'translations:\n  en-US:\n    name: "Spirit {number}"\n'
    )


def write_patrons(folder: Path, count: int, edited: bool) -> None:
    (folder / "Patrons").mkdir(parents=True, exist_ok=True)
    for number in range(1, count + 1):
        text = patron(number, 4 if edited and number <= 3 else 2)
        (folder / "Patrons" / f"{number}_Spirit-{number}.yml").write_text(text)


def poi(count: int, edited: bool) -> str:
    def place(number: int) -> dict[str, object]:
        tags = ["rocks" if edited and number < 3 else "trees", "water:still"]
        return {"category": "terrain", "biome": ["forest", "plains"], "tags": tags}

    return json.dumps({f"terrain_{n}": place(n) for n in range(count)}, indent=4)


def effects(count: int, edited: bool) -> str:
    return "".join(
        f"Omen {n} [Parry -{2 if edited and n < 3 else 1}, Strength|Agility +1d, @Attack -2]\n"
        for n in range(count)
    )


def uniforge(count: int, edited: bool) -> str:
    rows = (f"Gift {n},{2 if edited and n < 3 else 1},2,0,{prose(n, 6)}\n" for n in range(count))
    return "Metaphysic,Level,Cost,XP Cost,Notes\n" + "".join(rows)
