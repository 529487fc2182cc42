"""What the library's functions return and raise."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, Union

from . import _native

Path = Union[str, "os.PathLike[str]"]
Side = Literal["ours", "theirs"]
T = TypeVar("T")


@dataclass(frozen=True)
class Finding:
    """A problem or a remark. `record` and `address` say where it is in a workspace."""

    code: str
    severity: Literal["note", "warning", "error"]
    message: str
    help: str | None
    place: str | None
    file: str | None
    line: int | None
    cell: str | None
    flags: list[str]
    label: str | None
    field: str | None
    arguments: list[str]
    record: int | None
    address: list[tuple[str, int]]


@dataclass(frozen=True)
class Loss:
    """A value that a conversion did not carry as it was."""

    record: str
    path: str
    field: str
    outcome: str
    reason: str
    value: str


@dataclass(frozen=True)
class Value:
    """A field that differs. A side is `None` if it lacks the field."""

    path: str
    old: str | None
    new: str | None


@dataclass(frozen=True)
class Change:
    """A record that differs."""

    op: Literal["added", "removed", "changed"]
    dataset: str | None
    kind: str
    key: str
    label: str
    values: list[Value]
    breaking: str | None


@dataclass(frozen=True)
class Diff:
    """The differences between two versions. `patch` is the text that `loreport.patch` applies."""

    changes: list[Change]
    findings: list[Finding]
    data_differs: bool
    text: str
    patch: str


@dataclass(frozen=True)
class Outcome:
    """The result of a job that writes. `output` is a dry run's diff, or what was written to `-`."""

    changed: list[str]
    notes: list[str]
    findings: list[Finding]
    losses: list[Loss]
    needs_attention: bool
    output: bytes


class Error(Exception):
    """A job was not done, and no file has changed. A verdict is about the data, as a conflict is."""

    def __init__(self, text: str, findings: list[Finding], is_verdict: bool) -> None:
        super().__init__(text.rstrip())
        self.findings = findings
        self.is_verdict = is_verdict


def call(function: Callable[..., T], *arguments: object) -> T:
    try:
        return function(*arguments)
    except _native.Refusal as refusal:
        parts = json.loads(refusal.args[0])
        raise Error(parts["text"], findings(parts["findings"]), parts["is_verdict"]) from None


def dump(value: object) -> str:
    return json.dumps(value, default=os.fspath)


def findings(items: list[dict[str, Any]]) -> list[Finding]:
    return [Finding(**item) for item in items]


def changes(items: list[dict[str, Any]]) -> list[Change]:
    return [Change(**{**it, "values": [Value(**value) for value in it["values"]]}) for it in items]


def outcome(result: tuple[str, bytes]) -> Outcome:
    parts = json.loads(result[0])
    parts["findings"] = findings(parts["findings"])
    parts["losses"] = [Loss(**loss) for loss in parts["losses"]]
    return Outcome(**parts, output=result[1])
