"""Writes crates/chummer/src/tables.tsv: the shapes of Chummer's tables.

    python3 scripts/chummer_tables.py DATA... > crates/chummer/src/tables.tsv

Each DATA is a folder of the game's data files. The output holds facts alone: which fields there
are, in what order and of what class, and the names of categories, skills and books.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

# The sections that people add to, the main one of each file first.
SECTIONS = {
    "armor": ["armors", "mods"],
    "bioware": ["biowares"],
    "books": ["books"],
    "complexforms": ["complexforms"],
    "critterpowers": ["powers"],
    "critters": ["metatypes"],
    "cyberware": ["cyberwares"],
    "echoes": ["echoes"],
    "gear": ["gears"],
    "lifestyles": ["lifestyles", "qualities"],
    "martialarts": ["martialarts", "techniques"],
    "mentors": ["mentors"],
    "metamagic": ["metamagics", "arts"],
    "metatypes": ["metatypes"],
    "paragons": ["mentors"],
    "powers": ["powers"],
    "programs": ["programs"],
    "qualities": ["qualities"],
    "skills": ["skills"],
    "spells": ["spells"],
    "streams": ["traditions"],
    "traditions": ["traditions", "spirits"],
    "vehicles": ["vehicles", "mods"],
    "weapons": ["weapons", "accessories"],
}
# The fields whose values are the game's own words, and no part of any one record.
WORD_FIELDS = {"action", "attribute", "category", "duration", "range", "target", "type"}
# With fewer records, a field that all of them have may still be optional.
ENOUGH_RECORDS = 10


def value_class(fields: list[Element]) -> str:
    """What the fields hold: a list of names, a tree, numbers, formulas, text or nothing."""
    items = [item for field in fields for item in field]
    if items:
        tag, count = Counter(item.tag for item in items).most_common(1)[0]
        is_list = count == len(items) and re.search("(?<!bonu)s$", fields[0].tag)
        if is_list and all(item.find("name") is not None for item in items):
            return f"list {tag}/name"
        return f"list {tag}" if is_list and not any(len(item) for item in items) else "tree"
    texts = [field.text.strip() for field in fields if field.text and field.text.strip()]
    if not texts:
        return "flag"
    if all(re.fullmatch(r"[-+]?\d*\.?\d+", text) for text in texts):
        return "number"
    has_digit = sum(bool(re.search(r"\d|Rating", text)) for text in texts)
    return "formula" if 2 * has_digit > len(texts) else "text"


def usual_order(records: list[Element]) -> list[str]:
    """The commonest order, with each other field after the one that it first follows."""
    orders = Counter(tuple(dict.fromkeys(field.tag for field in record)) for record in records)
    usual: list[str] = []
    for order, _ in orders.most_common():
        for position, name in enumerate(order):
            if name not in usual:
                usual.insert(usual.index(order[position - 1]) + 1 if position else 0, name)
    return usual


def words(name: str, fields: list[Element], declared: list[str]) -> list[str]:
    """The words that a field chooses from. A dash is one where the game writes it for none."""
    texts = {(field.text or "").strip() for field in fields} - {""}
    if name not in WORD_FIELDS:
        return ["-"] if "-" in texts else []
    return sorted(texts | set(declared if name == "category" else []))


def shape(root: Element, file: str) -> Iterator[list[str]]:
    """A line for each section of a file, and after it one for each of its fields."""
    for number, section in enumerate(SECTIONS[file]):
        records = root.findall(f"{section}/*")
        declared = [] if number else [it.text or "" for it in root.findall("categories/category")]
        yield ["kind", file, section, records[0].tag]
        for name in usual_order(records):
            fields = [field for record in records if (field := record.find(name)) is not None]
            is_always = len(fields) == len(records) >= ENOUGH_RECORDS
            presence = "always" if is_always else "sometimes"
            yield ["field", name, presence, value_class(fields), *words(name, fields, declared)]


def main() -> None:
    paths = {path.stem: path for folder in sys.argv[1:] for path in Path(folder).glob("*.xml")}
    roots = {file: parse(paths[file]).getroot() for file in SECTIONS}
    lines = [line for file, root in roots.items() for line in shape(root, file)]
    for skill in roots["skills"].findall("skills/skill"):
        lines.append(["skill", skill.findtext("name", "")])
    for book in roots["books"].findall("books/book"):
        lines.append(["book", book.findtext("code", ""), book.findtext("name", "")])
    print("# Made by scripts/chummer_tables.py from the data of Chummer5a 5.226.0.")
    print("\n".join("\t".join(line) for line in lines))


if __name__ == "__main__":
    main()
