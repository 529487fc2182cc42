//! The edits that a sheet has had since its export, by which one copy of it is told from another.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{ADDED, Known, Roster, term};
use crate::columns::NthChild;
use crate::prints::Print;

/// The fingerprint of the value in each cell that differs from the export. Removing or adding a row
/// counts as a cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Typed(BTreeMap<u64, Print>);

/// What a sheet does to the edits of the last import.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastImport {
    /// It keeps some, or there were none.
    Kept,
    /// It takes them all back, and has no others.
    Undone,
    /// It keeps none, and has others instead, as a second copy would.
    Replaced,
}

/// Marks the cell that stands for a whole row.
const WHOLE: u64 = 1;

fn typed(key: u64, row: &Known) -> impl Iterator<Item = (u64, Print)> {
    // An added row with another name may be another record, and then agrees with the first in nothing.
    let name = if key >= ADDED { row.sum } else { 0 };
    let whole = (row.is_removed != (key >= ADDED)).then_some((key << 1 | WHOLE, name));
    let cells = row.cells.iter().filter(|held| {
        !row.is_removed && held.exported.is_some_and(|exported| exported != held.value)
    });
    cells
        .map(move |held| ((term(&held.address, 1) ^ key) << 1, held.value.wrapping_add(name)))
        .chain(whole)
}

impl Typed {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds all of `other`.
    pub fn extend(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }
    /// The edits in `changes`, which are those of the export with this `id`.
    pub fn of(id: &str, changes: &Roster) -> Self {
        let salt = term(&[NthChild { name: id.into(), nth: 0 }], 1).rotate_left(17) << 1;
        Self(
            changes
                .0
                .iter()
                .flat_map(|(key, row)| typed(*key, row))
                .map(|(cell, value)| (cell ^ salt, value))
                .collect(),
        )
    }

    /// What these edits do to an import that led from `before` to `imported`.
    pub fn judge(&self, before: &Self, imported: &Self) -> LastImport {
        // A copy that has edited the same cells as the last import still lacks the earlier ones.

        for start in [before, &Self::default()] {
            let cells = start.0.keys().chain(imported.0.keys());
            let made: Vec<_> =
                cells.filter(|cell| start.0.get(cell) != imported.0.get(cell)).collect();
            let agrees =
                |other: &Self| made.iter().any(|cell| self.0.get(cell) == other.0.get(cell));
            let has_renamed_row =
                made.iter().any(|cell| *cell & WHOLE != 0 && self.0.contains_key(cell));
            let has_other_edits = || {
                self.0.iter().any(|(cell, value)| {
                    start.0.get(cell) != Some(value) && !imported.0.contains_key(cell)
                })
            };
            if made.is_empty() || agrees(imported) {
                break;
            } else if self == start {
                return LastImport::Undone;
            } else if agrees(start) || (has_renamed_row && has_other_edits()) {
                return LastImport::Replaced;
            }
        }
        LastImport::Kept
    }
}

impl Roster {
    /// Those of these changes, which one copy of a sheet has brought, that another copy has too.
    /// `theirs` is all that it has. If it has some and undoes none, it is the first under a new name.
    /// A cell that still holds what was `known` before these changes has not had them.
    #[must_use]
    pub fn shared_with(&self, theirs: &Self, known: &Self) -> Self {
        let [theirs, known] = [theirs, known].map(|rows| {
            rows.0.iter().flat_map(|(key, row)| typed(*key, row)).collect::<HashMap<_, _>>()
        });
        let is_kept = |(cell, value): (u64, Print)| theirs.get(&cell) == Some(&value);
        let all = || self.0.iter().flat_map(|(key, row)| typed(*key, row));
        let is_retyped =
            |cell| theirs.get(&cell).is_some_and(|value| known.get(&cell) != Some(value));
        if all().any(is_kept) && all().all(|edit| is_kept(edit) || is_retyped(edit.0)) {
            return self.clone();
        }
        let shared = self.0.iter().filter(|(key, row)| {
            typed(**key, row).next().is_some() && typed(**key, row).all(is_kept)
        });
        Self(shared.map(|(key, row)| (*key, row.clone())).collect())
    }
}
