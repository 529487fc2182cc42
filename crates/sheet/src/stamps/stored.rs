//! A roster as JSON. Rows that have the same cells in the same order share one list of them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use foldhash::HashMap;
use loreport_ir::limits::MAX_DEPTH;
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Held, Known, Roster};
use crate::columns::NthChild;
use crate::prints::Print;

const HAS_TEXT: u8 = 1;
const WAS_TYPED: u8 = 2;
const IS_IN_MORE: u8 = 4;

#[derive(Serialize, Deserialize)]
struct StoredRoster {
    forms: Vec<RowForm>,
    /// Each row's key, the position of its form, its fingerprints, and its parent's key.
    rows: Vec<(u64, usize, String, Option<u64>)>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct RowForm {
    table: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    removed: bool,
    cells: Vec<(Vec<StoredStep>, u8)>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
enum StoredStep {
    First(String),
    Later(String, usize),
}

impl RowForm {
    fn of(row: &Known) -> Self {
        let step = |NthChild { name, nth }: &NthChild| match nth {
            0 => StoredStep::First(name.to_string()),
            _ => StoredStep::Later(name.to_string(), *nth),
        };
        let cells =
            row.cells.iter().map(|held| (held.address.iter().map(step).collect(), flags(held)));
        Self { table: row.table.to_string(), removed: row.is_removed, cells: cells.collect() }
    }

    fn row(&self, encoded: &str, parent: Option<u64>) -> Option<Known> {
        let bytes = BASE64.decode(encoded).ok()?;
        let mut prints = bytes.as_chunks().0.iter().map(|bytes| Print::from_le_bytes(*bytes));
        let sum = prints.next()?;
        let parent = parent.and_then(|key| Some((key, prints.next()?)));
        let step = |step: &StoredStep| match step {
            StoredStep::First(name) => NthChild { name: name.into(), nth: 0 },
            StoredStep::Later(name, nth) => NthChild { name: name.into(), nth: *nth },
        };
        let cells = self.cells.iter().map(|(address, flags)| {
            let value = prints.next().filter(|_| (1..=MAX_DEPTH).contains(&address.len()))?;
            let [text, exported] =
                [HAS_TEXT, WAS_TYPED].map(|flag| (flags & flag != 0).then(|| prints.next())?);
            Some(Held {
                address: address.iter().map(step).collect(),
                value,
                text,
                exported,
                is_in_more: flags & IS_IN_MORE != 0,
            })
        });
        Some(Known {
            table: self.table.as_str().into(),
            parent,
            sum,
            is_removed: self.removed,
            cells: cells.collect::<Option<_>>()?,
        })
    }
}

fn flags(held: &Held) -> u8 {
    let all = [
        (held.text.is_some(), HAS_TEXT),
        (held.exported.is_some(), WAS_TYPED),
        (held.is_in_more, IS_IN_MORE),
    ];
    all.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).sum()
}

impl Serialize for Roster {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        let mut stored = StoredRoster { forms: Vec::new(), rows: Vec::with_capacity(self.0.len()) };
        let mut positions = HashMap::default();
        for (key, row) in &self.0 {
            let cells: Vec<_> = row.cells.iter().map(|held| (&held.address, flags(held))).collect();
            let form = *positions.entry((&row.table, row.is_removed, cells)).or_insert_with(|| {
                stored.forms.push(RowForm::of(row));
                stored.forms.len() - 1
            });
            let cells =
                row.cells.iter().flat_map(|held| [Some(held.value), held.text, held.exported]);
            let prints = [Some(row.sum), row.parent.map(|(_, name)| name)]
                .into_iter()
                .chain(cells)
                .flatten();
            let encoded = BASE64.encode(prints.flat_map(Print::to_le_bytes).collect::<Vec<_>>());
            stored.rows.push((*key, form, encoded, row.parent.map(|(key, _)| key)));
        }
        stored.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Roster {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        let StoredRoster { forms, rows } = StoredRoster::deserialize(input)?;
        let rows = rows.into_par_iter().map(|(key, form, encoded, parent)| {
            Some((key, forms.get(form)?.row(&encoded, parent)?))
        });
        rows.collect::<Option<_>>()
            .map(Self)
            .ok_or_else(|| serde::de::Error::custom("a row's fingerprints are damaged"))
    }
}
