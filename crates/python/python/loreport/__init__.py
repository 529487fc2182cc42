"""Convert, check, diff and merge tabletop-game data files without losing a byte.

Each function is one command of the `loreport` program, and each keyword is its flag of that name.
`from_format` is `--from`, and `prefer` is `--ours` or `--theirs`.
"""

from __future__ import annotations

import json
import os
import signal
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native, _values
from ._values import Change, Diff, Error, Finding, Loss, Outcome, Path, Side, Value, call, dump
from ._workspace import Record, Workspace

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Change",
    "Diff",
    "Error",
    "Finding",
    "Loss",
    "Outcome",
    "Record",
    "Value",
    "Workspace",
    "apply_layers",
    "check",
    "convert",
    "diff",
    "make_layer",
    "merge",
    "patch",
    "read",
    "rebase_layers",
    "rename",
    "verify",
]


class _Reading(TypedDict, total=False):
    from_format: str
    map: Path
    encoding: str
    sheet: str


class _Editing(_Reading, total=False):
    prefer: Side
    force: bool
    allow_errors: bool
    dry_run: bool


class _Converting(_Editing, total=False):
    to: str
    onto: Path
    base: Path
    kind: str
    report: Path
    write_map: Path
    update: bool
    fresh: bool
    strict: bool
    no_residue: bool


def _look(job: str, arguments: object, options: object) -> Any:
    return json.loads(call(_native.look, dump({job: arguments}), dump(options)))


def _write(job: str, arguments: object, options: object) -> Outcome:
    return _values.outcome(call(_native.write, dump({job: arguments}), dump(options)))


def read(path: Path, **options: Unpack[_Reading]) -> list[dict[str, Any]]:
    """The records of a dataset or a folder, as `loreport show --format json` lists them."""
    records: list[dict[str, Any]] = _look("read", path, options)["records"]
    return records


def check(*paths: Path, base: Path | None = None, **options: Unpack[_Reading]) -> list[Finding]:
    """What the game would reject or silently ignore."""
    return _values.findings(_look("check", paths, {**options, "base": base}))


def verify(*paths: Path, **options: Unpack[_Reading]) -> bool:
    """Whether each dataset comes back whole from each carrier."""
    return bool(_look("verify", paths, options))


def diff(old: Path, new: Path, *, layers: Sequence[Path] = (), **options: Unpack[_Reading]) -> Diff:
    """The differences between two versions, record by record."""
    parts = _look("diff", [old, new], {**options, "layers": layers})
    parts["changes"] = _values.changes(parts["changes"])
    parts["findings"] = _values.findings(parts["findings"])
    return Diff(**parts)


def convert(input: Path, output: Path, **options: Unpack[_Converting]) -> Outcome:
    """Converts to a spreadsheet, the IR file, another dialect or another game, and back."""
    return _write("convert", [input, output], options)


def patch(
    file: Path, patch: Path, output: Path, *, reverse: bool = False, **options: Unpack[_Editing]
) -> Outcome:
    """Applies a JSON diff."""
    return _write("patch", [file, patch, output], {**options, "reverse": reverse})


def merge(
    base: Path, ours: Path, theirs: Path, output: Path, **options: Unpack[_Editing]
) -> Outcome:
    """Combines two edited copies."""
    return _write("merge", [base, ours, theirs, output], options)


def rename(
    path: Path,
    old: str,
    new: str,
    *,
    kind: str | None = None,
    layer: Path | None = None,
    **options: Unpack[_Editing],
) -> Outcome:
    """Changes a record's name or id, and everything that is sure to refer to it."""
    return _write("rename", [path, old, new], {**options, "kind": kind, "layer": layer})


def apply_layers(
    base: Path, folders: Sequence[Path], output: Path, *, force: bool = False, dry_run: bool = False
) -> Outcome:
    """Writes the data that Chummer would load with these custom-data folders."""
    return _write("apply_layers", [base, folders, output], {"force": force, "dry_run": dry_run})


def make_layer(
    base: Path, edited: Path, folder: Path, *, update: bool = False, **options: Unpack[_Editing]
) -> Outcome:
    """Turns an edited copy of Chummer's data into a custom-data folder."""
    return _write("make_layer", [base, edited, folder], {**options, "update": update})


def rebase_layers(old: Path, new: Path, *folders: Path, dry_run: bool = False) -> Outcome:
    """Repairs custom-data folders in place for a new release."""
    return _write("rebase_layers", [old, new, folders], {"dry_run": dry_run})


def main() -> int:
    """The `loreport` command."""
    # Python would wait with Ctrl+C until the job is done.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run(["loreport", *sys.argv[1:]], os.path.abspath(sys.argv[0]))
