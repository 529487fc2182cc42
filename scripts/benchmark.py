"""Measures loreport beside other tools, and how its time grows with the input.

    cargo build --release
    python3 scripts/benchmark.py [peers] [real] [sizes] [growth]

LOREPORT names another build to measure.
Needs xmllint and GNU time. xmltodict, yq and xmldiff are measured if they are installed.
`real` needs two releases of Chummer, in the folder `releases` of the one that LOREPORT_CORPUS names.
Prints Markdown tables. Each figure is the best of several runs.
"""

import argparse
import importlib.util
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import datasets

RELEASE_BUILD = Path(__file__).resolve().parent.parent / "target" / "release" / "loreport"
PROGRAM = os.environ.get("LOREPORT", str(RELEASE_BUILD))
PATIENCE_SECONDS = 60
XMLTODICT = (
    "import json, sys, xmltodict; json.dump(xmltodict.parse(open(sys.argv[1], 'rb')), sys.stdout)"
)


@dataclass
class Cost:
    seconds: float
    megabytes: float


def measure(folder: Path, *steps: list[str]) -> Cost | None:
    """The cost of running the steps in turn, or None if one of them takes too long."""
    best: Cost | None = None
    spent = 0.0
    for _ in range(7):
        for output in folder.glob("*out*"):
            shutil.rmtree(output) if output.is_dir() else output.unlink()
        cost = Cost(0, 0)
        for step in steps:
            timed = ["time", "-f", "%M", "-o", "peak", "timeout", str(PATIENCE_SECONDS), *step]
            start = time.perf_counter()
            run = subprocess.run(
                timed, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
            )
            cost.seconds += time.perf_counter() - start
            if run.returncode == 124:
                return None
            # 1 is the answer of a diff that found something, or of a check.
            if run.returncode > (step[1] in ("diff", "check")):
                sys.exit(f"{' '.join(step)} failed:\n{run.stderr.decode()[:2000]}")
            peak = int((folder / "peak").read_text().split()[-1]) * 1024 / 1e6
            cost.megabytes = max(cost.megabytes, peak)
        best = cost if best is None or cost.seconds < best.seconds else best
        spent += cost.seconds
        if spent > 4:
            break
    return best


def loreport(arguments: str) -> list[str]:
    return [PROGRAM, *arguments.split()]


def write_mentors(folder: Path, units: int) -> float:
    """Writes a release, edited versions of it and its IR file. Returns its size in MB."""
    count = units * datasets.MENTORS_PER_UNIT
    base = [datasets.mentor(n) for n in range(count)]

    def edited(*numbers: int) -> list[str]:
        return [datasets.mentor(n, page=2) if n in numbers else base[n] for n in range(count)]

    ours = edited(1, count // 2, count - 1)
    shuffled = random.Random(1).sample(ours, count)
    versions = {"old": base, "new": ours, "theirs": edited(2, 3), "shuffled": shuffled}
    for name, mentors in versions.items():
        (folder / f"{name}.xml").write_text(datasets.chummer(mentors))
    subprocess.run(
        loreport("convert old.xml old.lore.json"), cwd=folder, capture_output=True, check=True
    )
    return (folder / "old.xml").stat().st_size / 1e6


# The name of each job, how many files it reads, and its steps.
JOBS = [
    ("`check`", 1, ["check old.xml"]),
    ("`diff`, three edits", 2, ["diff old.xml new.xml"]),
    ("`diff`, three edits, shuffled", 2, ["diff old.xml shuffled.xml"]),
    ("`convert` to the IR file", 1, ["convert old.xml out.lore.json"]),
    ("`convert` back", 1, ["convert old.lore.json out.xml"]),
    ("`merge`", 3, ["merge old.xml new.xml theirs.xml -o out.xml"]),
    ("to xlsx and back", 1, ["convert old.xml out.xlsx", "convert out.xlsx out.xml"]),
]


def table(heading: list[str], rows: Iterator[list[str]]) -> None:
    print("\n| " + " | ".join(heading) + " |\n|---|" + "--:|" * (len(heading) - 1))
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)


def seconds(cost: Cost | None) -> str:
    return f"{cost.seconds:.3f}" if cost else f"over {PATIENCE_SECONDS}"


def has_yq() -> bool:
    """Whether Mike Farah's yq is installed. A wrapper of jq has the same name and other flags."""
    if not shutil.which("yq"):
        return False
    version = subprocess.run(["yq", "--version"], capture_output=True, check=False)
    return b"mikefarah" in version.stdout


def peers(scratch: Path) -> None:
    size = write_mentors(scratch, 100)
    xmllint = ["xmllint", "--noout", "old.xml"]
    yardstick = measure(scratch, xmllint)
    assert yardstick
    jobs = [("`xmllint --noout`", 1, [xmllint])]
    jobs += [(name, files, [loreport(step) for step in steps]) for name, files, steps in JOBS]
    if importlib.util.find_spec("xmltodict"):
        jobs.append(("xmltodict to JSON", 1, [[sys.executable, "-c", XMLTODICT, "old.xml"]]))
    if has_yq():
        jobs.append(("yq to JSON", 1, [["yq", "-p=xml", "-o=json", "old.xml"]]))
    if shutil.which("xmldiff"):
        jobs.append(("xmldiff, three edits", 2, [["xmldiff", "old.xml", "new.xml"]]))

    def row(name: str, files: int, steps: list[list[str]]) -> list[str]:
        cost = yardstick if steps == [xmllint] else measure(scratch, *steps)
        if cost is None:
            return [name, seconds(cost), "", "", ""]
        time_ratio, memory_ratio = cost.seconds / yardstick.seconds, cost.megabytes / size / files
        return [
            name,
            seconds(cost),
            f"{time_ratio:.1f}x",
            f"{cost.megabytes:.0f}",
            f"{memory_ratio:.1f}x",
        ]

    heading = [f"Job on {size:.1f} MB", "Seconds", "Against xmllint", "Peak MB", "Against input"]
    table(heading, (row(*job) for job in jobs))


def real(scratch: Path) -> None:
    if "LOREPORT_CORPUS" not in os.environ:
        print("\nThe real jobs are skipped, as LOREPORT_CORPUS is not set.")
        return
    old, new = sorted(Path(os.environ["LOREPORT_CORPUS"], "releases").iterdir())[-2:]
    shutil.copytree(old, scratch / "old")
    shutil.copytree(new, scratch / "new")
    export = "convert new/data out.xlsx"
    # The name of each job, the folders that it reads, and its steps.
    jobs = [
        ("`diff` of the two releases, as HTML", ["old", "new"], ["diff old new -o out.html"]),
        ("`check` of the data folder", ["new/data"], ["check new/data"]),
        ("the data folder to one workbook", ["new/data"], [export]),
        ("to that workbook and back", ["new/data"], [export, "convert out.xlsx new/data"]),
    ]

    def row(name: str, folders: list[str], steps: list[str]) -> list[str]:
        files = [str(file) for folder in folders for file in (scratch / folder).rglob("*.xml")]
        yardstick = measure(scratch, ["xmllint", "--noout", *files])
        cost = measure(scratch, *map(loreport, steps))
        if not (cost and yardstick):
            return [name, seconds(cost), "", ""]
        ratio = cost.seconds / yardstick.seconds
        return [name, seconds(cost), f"{ratio:.1f}x", f"{cost.megabytes:.0f}"]

    heading = [f"Chummer {old.name} and {new.name}", "Seconds", "Against xmllint", "Peak MB"]
    table(heading, (row(*job) for job in jobs))


def sizes(scratch: Path) -> None:
    columns = {}
    for units in (1, 10, 100, 1000):
        with tempfile.TemporaryDirectory(dir=scratch) as name:
            size = write_mentors(Path(name), units)
            costs = [measure(Path(name), *map(loreport, steps)) for _, _, steps in JOBS]
            columns[f"{size:.2f} MB"] = [seconds(cost) for cost in costs]
    rows = ([job[0], *(column[n] for column in columns.values())] for n, job in enumerate(JOBS))
    table(["Seconds", *columns], rows)


# Writes the old or the edited version of a dataset with about this many records.
Writer = Callable[[Path, int, bool], object]


def text(make: Callable[[int, bool], str]) -> Writer:
    return lambda path, count, edited: path.write_text(make(count, edited))


def mentors(make: Callable[[int, bool], str], one_line: bool = False) -> Writer:
    def file(count: int, edited: bool) -> str:
        xml = datasets.chummer(make(n, edited) for n in range(count))
        return "".join(line.strip() for line in xml.splitlines()) if one_line else xml

    return text(file)


def renamed(number: int, edited: bool) -> str:
    return datasets.mentor(number, with_id=False, name=f"{'Wight' if edited else 'Shade'}{number}")


def namesake(number: int, edited: bool) -> str:
    return datasets.mentor(number, with_id=False, name="Oak", page=1 + edited)


def three_edits(number: int, edited: bool) -> str:
    return datasets.mentor(number, page=1 + (edited and number < 3))


# The name of each case, its extension, its larger size and its writer.
CASES: list[tuple[str, str, int, Writer]] = [
    (
        "every record changed",
        ".xml",
        8000,
        mentors(lambda n, new: datasets.mentor(n, page=1 + new)),
    ),
    ("every record renamed, no ids", ".xml", 8000, mentors(renamed)),
    ("all names equal, no ids", ".xml", 8000, mentors(namesake)),
    ("one record's children", ".xml", 100_000, text(datasets.wide_mentor)),
    ("a single line", ".xml", 8000, mentors(three_edits, one_line=True)),
    ("patron files", "", 10_000, datasets.write_patrons),
    ("points of interest", ".json", 50_000, text(datasets.poi)),
    ("effect lines", ".txt", 50_000, text(datasets.effects)),
    ("UniForge rows", ".csv", 50_000, text(datasets.uniforge)),
]

GROWTH_JOBS = {
    "check": ["check old{}"],
    "diff": ["diff old{} new{}"],
    "diff and patch": [
        "diff old{} new{} --format json -o out.patch",
        "patch old{} out.patch -o out{}",
    ],
    "IR and back": ["convert old{} out.lore.json", "convert out.lore.json out{}"],
    "merge": ["merge old{} old{} new{} -o out{}"],
    "xlsx and back": ["convert old{} out.xlsx", "convert out.xlsx out{}"],
}


def growth(scratch: Path) -> None:
    def costs(extension: str, count: int, write: Writer) -> list[Cost | None]:
        with tempfile.TemporaryDirectory(dir=scratch) as name:
            write(Path(name, f"old{extension}"), count, False)
            write(Path(name, f"new{extension}"), count, True)
            jobs = (
                [loreport(step.replace("{}", extension)) for step in steps]
                for steps in GROWTH_JOBS.values()
            )
            return [measure(Path(name), *steps) for steps in jobs]

    def row(name: str, extension: str, count: int, write: Writer) -> list[str]:
        pairs = zip(
            costs(extension, count // 10, write), costs(extension, count, write), strict=True
        )
        cells = (
            f"{large.seconds:.2f} ({large.seconds / small.seconds:.1f}x)"
            if small and large
            else seconds(large)
            for small, large in pairs
        )
        return [f"{name}: {count:,}", *cells]

    table(["Seconds (against a tenth of the input)", *GROWTH_JOBS], (row(*case) for case in CASES))


def main() -> None:
    parts = {part.__name__: part for part in (peers, real, sizes, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}; by default all")
    for name in parser.parse_args().parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
