"""The editor."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Union

from . import _native, _values
from ._values import Change, Finding, Outcome, Path, Side, call, dump

Text = Union[str, int, float, bool]


def _text(value: Text) -> str:
    # `True` is the only value that Python spells differently from JSON.
    if isinstance(value, (str, int, float)):
        return value if isinstance(value, str) else json.dumps(value)
    raise TypeError(f"a field takes text or a number, not {type(value).__name__}")


def _address(path: str) -> Any:
    return json.loads(_native.Workspace.address(path))


def _entries(fields: Mapping[str, Text]) -> list[tuple[Any, str]]:
    return [(_address(path), _text(value)) for path, value in fields.items()]


@dataclass(frozen=True)
class Record:
    """One record of a workspace, as it is at each moment. Each edit is one step of undo.

    A field's path is `cost`, `bonus/dodge`, or `choices/choice[2]/name` in the second choice.
    """

    workspace: Workspace = field(repr=False)
    id: int

    @property
    def kind(self) -> str:
        return call(self.workspace._native.names, self.id)[0]

    @property
    def key(self) -> str:
        """The game's id, or the name if it has none."""
        return call(self.workspace._native.names, self.id)[1]

    @property
    def label(self) -> str:
        """The name, or the game's id if it has none."""
        return call(self.workspace._native.names, self.id)[2]

    def get(self, path: str) -> str | None:
        """The text of a field, or `None` if the record lacks it."""
        return call(self.workspace._native.get, self.id, path)

    def set(self, path: str, value: Text) -> None:
        """Sets a field, which is made if it is missing."""
        self._edit("set", address=_address(path), text=_text(value))

    def remove(self, path: str) -> None:
        """Removes a field, with all that it holds."""
        self._edit("removeField", address=_address(path))

    def rename(self, new: str) -> list[str]:
        """Changes the label and what is sure to refer to it. Gives the places that only may."""
        places: list[str] = self._edit("rename", old=self.label, new=new)["notFollowed"]
        return places

    def copy(self, fields: Mapping[str, Text]) -> Record:
        """Adds a copy with these fields set, and with a new id."""
        return Record(self.workspace, self._edit("copy", entries=_entries(fields))["added"][0])

    def delete(self) -> None:
        """Deletes the record, and those that belong to it."""
        self._edit("delete")

    def uses(self) -> list[str]:
        """The places that name the record."""
        return call(self.workspace._native.uses, self.id)

    def form(self) -> dict[str, Any]:
        """All its fields with their choices, and the usual ones that it lacks."""
        form: dict[str, Any] = json.loads(call(self.workspace._native.form, self.id))
        return form

    def _edit(self, action: str, **parts: object) -> dict[str, Any]:
        return self.workspace.apply([{"action": action, "record": self.id, **parts}])


class Workspace:
    """A file, a module or a game's folder that is open for editing. `save` changes the files.

    With a `layer`, Chummer's data is shown with that folder's rules, and edits are saved there.
    """

    def __init__(
        self,
        path: Path,
        *,
        layer: Path | None = None,
        from_format: str | None = None,
        map: Path | None = None,
        encoding: str | None = None,
    ) -> None:
        options = {"layer": layer, "from_format": from_format, "map": map, "encoding": encoding}
        self._native = call(_native.Workspace, path, dump(options))

    @classmethod
    def from_json(cls, text: str) -> Workspace:
        """The workspace that `to_json` gave, unless its files have changed since."""
        workspace = cls.__new__(cls)
        workspace._native = call(_native.Workspace.from_json, text)
        return workspace

    def to_json(self) -> str:
        """The unsaved edits and their undo."""
        return call(self._native.to_json)

    def records(self, *kinds: str) -> list[Record]:
        """The records of these kinds, or else of all but `document`."""
        return [
            Record(self, id)
            for id, kind in self._native.kinds()
            if (kind in kinds if kinds else kind != "document")
        ]

    def find(self, name: str, kind: str | None = None) -> Record:
        """The record with this id or name. It is an error if several have it."""
        return Record(self, call(self._native.find, name, kind))

    def add(self, kind: str, fields: Mapping[str, Text], path: Path | None = None) -> Record:
        """Adds a record to the dataset at `path`, or to the one that has its kind."""
        edit = {"action": "add", "kind": kind, "path": path, "entries": _entries(fields)}
        return Record(self, self.apply([edit])["added"][0])

    def apply(self, edits: Iterable[Mapping[str, object]]) -> dict[str, Any]:
        """Makes all of `edits` or none, as one step of undo. They are the library's, as JSON."""
        applied: dict[str, Any] = json.loads(call(self._native.apply, dump(list(edits))))
        return applied

    def undo(self) -> bool:
        """Takes back the last step since `save`, and says whether there was one."""
        return self._native.undo()

    def redo(self) -> bool:
        """Makes the step that was last taken back again, and says whether there was one."""
        return self._native.redo()

    def read(self) -> list[dict[str, Any]]:
        """The records with the edits, as `loreport.read` gives them."""
        records: list[dict[str, Any]] = json.loads(self._native.common())["records"]
        return records

    def tables(self) -> list[dict[str, Any]]:
        """An overview of each kind of record in each dataset."""
        tables: list[dict[str, Any]] = json.loads(self._native.tables())
        return tables

    def findings(self) -> list[Finding]:
        """What a check finds in the data as it is now."""
        return _values.findings(json.loads(call(self._native.findings)))

    def changes(self) -> list[Change]:
        """What the unsaved edits have changed."""
        return _values.changes(json.loads(call(self._native.changes)))

    def save(
        self,
        *,
        prefer: Side | None = None,
        force: bool = False,
        allow_errors: bool = False,
        dry_run: bool = False,
    ) -> Outcome:
        """Writes what was edited. `prefer` settles clashes with a changed file, which is ours."""
        flags = {"force": force, "allow_errors": allow_errors, "dry_run": dry_run}
        return _values.outcome(call(self._native.save, dump({"prefer": prefer, **flags})))
