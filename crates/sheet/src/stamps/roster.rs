//! The fingerprints of some rows.

use std::collections::BTreeMap;

use foldhash::HashMap;
use loreport_ir::columns::CellType;
use loreport_ir::{Dataset, Format, Node, Str};
use rayon::prelude::*;

use super::Stamp;
use crate::cell;
use crate::columns::{Address, Columns, NthChild, PARENT};
use crate::kinds::group_by_kind;
use crate::nested::{NestedList, references};
use crate::prints::{ABSENT, Print, print, print_of_text};
use crate::row::{CellValue, RecordCells, parts};

/// The keys from here up are of rows that were added after the export.
pub(crate) const ADDED: u64 = 1 << 40;

/// What one cell adds to the total of its row. A sum lets one cell be exchanged for another.
pub(crate) fn term(address: &[NthChild], value: Print) -> u64 {
    if value == ABSENT {
        return 0;
    }
    // FNV-1a, and then the last steps of SplitMix64, which spread its bits.
    let bytes = address
        .iter()
        .flat_map(|step| step.name.bytes().chain([0xFF]).chain((step.nth as u32).to_le_bytes()));
    let hash = bytes.chain(value.to_le_bytes()).fold(0xCBF2_9CE4_8422_2325, |hash: u64, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    });
    let hash = (hash ^ (hash >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    hash ^ (hash >> 31)
}

/// Rows by their keys. A record's key is its position in the dataset, and nested rows follow.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roster(pub(crate) BTreeMap<u64, Known>);

/// What one row held when the sheet and the file last agreed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Known {
    /// The kind of its table.
    pub(crate) table: Str,
    /// For a nested row, its parent's key and the fingerprint of the cell that names it.
    pub(crate) parent: Option<(u64, Print)>,
    /// The sum in its stamp. A row that was added has none, and here the fingerprint of its name.
    pub(crate) sum: Print,
    pub(crate) is_removed: bool,
    /// In the order of the record's fields.
    pub(crate) cells: Vec<Held>,
}

/// What one cell held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Held {
    pub(crate) address: Address,
    /// The file's value.
    pub(crate) value: Print,
    /// The cell's text, where reading that need not give the value.
    pub(crate) text: Option<Print>,
    /// If the value was typed into the sheet, the one that was exported.
    pub(crate) exported: Option<Print>,
    /// Whether the field shares the `#more` cell.
    pub(crate) is_in_more: bool,
}

impl Held {
    pub(crate) fn new(address: Address, value: Print) -> Self {
        Self { address, value, text: None, exported: None, is_in_more: false }
    }
}

impl Known {
    /// The row of the record that has these `fields`.
    pub(crate) fn of(table: &str, fields: &Node, columns: &Columns<'_>) -> Self {
        let held = |CellValue { address, value, is_in_more }: CellValue| {
            // A name for something else in the data means what it meant when it was written.
            let cell_type = Some(columns.cell_type(&address))
                .filter(|cell_type| matches!(cell_type, CellType::Spelled(_)) && !is_in_more);
            let text = cell_type
                .map(|cell_type| print_of_text(&cell::write(&value, cell_type, columns.model())));
            Held { text, is_in_more, ..Held::new(address, print(&value)) }
        };
        let parts =
            parts(fields, columns).into_iter().filter(|part| part.address[0].name != PARENT);
        let mut known =
            Self { table: table.into(), cells: parts.map(held).collect(), ..Self::default() };
        known.sum = known.total() as Print;
        known
    }

    /// The same for all rows that hold the same values.
    pub(crate) fn total(&self) -> u64 {
        self.cells.iter().fold(0, |total, held| total.wrapping_add(term(&held.address, held.value)))
    }

    pub(crate) fn by_address(&self) -> HashMap<&[NthChild], &Held> {
        self.cells.iter().map(|held| (&held.address[..], held)).collect()
    }
}

impl Roster {
    /// The rows of `dataset`, in which each of `lists` has rows of its own.
    pub(crate) fn of(format: &dyn Format, dataset: &Dataset, lists: &[NestedList]) -> Self {
        let schema = format.schema(dataset);
        let mut rows = BTreeMap::new();
        for (kind, positions) in group_by_kind(dataset) {
            let columns = Columns::new(format, dataset, schema.as_ref(), kind, []);
            let row = |position: usize| {
                (position as u64, Known::of(kind, &dataset.records[position].fields, &columns))
            };
            rows.extend(positions.into_par_iter().map(row).collect::<Vec<_>>());
        }
        for list in lists {
            let columns = Columns::new(format, dataset, schema.as_ref(), list.kind(), [])
                .under_parent(list.heading());
            let parents: Vec<_> = list.parents(&dataset.records).collect();
            for ((position, parent), name) in
                parents.iter().zip(references(parents.iter().map(|(_, parent)| &parent.identity)))
            {
                for item in list.rows(&parent.fields, &name, schema.as_ref()) {
                    let parent = Some((*position as u64, print_of_text(&name)));
                    rows.insert(
                        rows.len() as u64,
                        Known { parent, ..Known::of(&list.table(), &item.fields, &columns) },
                    );
                }
            }
        }
        Self(rows)
    }

    /// These rows, with `changes` in their place or added.
    #[must_use]
    pub fn with(&self, changes: &Self) -> Self {
        Self(self.0.iter().chain(&changes.0).map(|(key, row)| (*key, row.clone())).collect())
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The stamp of the row with this key.
    pub fn stamp(&self, key: u64) -> Option<Stamp> {
        Some(Stamp { key, sum: self.0.get(&key)?.sum })
    }

    pub(crate) fn of_table<'a>(&'a self, table: &str) -> impl Iterator<Item = (u64, &'a Known)> {
        self.0.iter().filter(move |(_, row)| row.table == table).map(|(key, row)| (*key, row))
    }

    /// Takes the texts of the cells from `shown`: the same rows, as an earlier release wrote them.
    pub(crate) fn show_as(&mut self, format: &dyn Format, shown: &Dataset) {
        let schema = format.schema(shown);
        for (row, record) in self.0.values_mut().zip(&shown.records) {
            let columns = Columns::new(format, shown, schema.as_ref(), record.kind(), []);
            let texts: HashMap<_, _> = RecordCells::of(&record.fields, &columns)
                .shown
                .into_iter()
                .map(|cell| (cell.address, cell.text))
                .collect();
            for held in row.cells.iter_mut().filter(|held| !held.is_in_more) {
                held.text =
                    Some(texts.get(&held.address).map_or(ABSENT, |text| print_of_text(text)));
            }
        }
    }
}
