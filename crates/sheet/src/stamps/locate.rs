//! Finds the records that known rows have become in a file, which has no stamps.
//!
//! A row that is not there as it was is rebuilt from whatever values the file and the sheet still
//! have, and the matcher pairs it as it would any record.

use foldhash::HashMap;
use loreport_diff::Certainty;
use loreport_ir::{Matching, Node, Record, Value};

use super::Known;
use crate::columns::{Columns, PARENT};
use crate::prints::{ABSENT, Print, print};
use crate::row::{build, parts};

/// Values by their fingerprints.
#[derive(Default)]
pub(crate) struct ValuesByPrint(HashMap<Print, Value>);

impl ValuesByPrint {
    pub(crate) fn add<'a>(&mut self, values: impl IntoIterator<Item = &'a Value>) {
        self.0.extend(values.into_iter().map(|value| (print(value), value.clone())));
    }

    pub(crate) fn add_records<'a>(
        &mut self,
        records: impl IntoIterator<Item = &'a Record>,
        columns: &Columns<'_>,
    ) {
        let parts = records.into_iter().flat_map(|record| parts(&record.fields, columns));
        self.0.extend(parts.map(|part| (print(&part.value), part.value)));
    }

    /// The record of `row`. A value that is lost has a stand-in that equals no other.
    pub(crate) fn rebuild(&self, row: &Known, columns: &Columns<'_>) -> Record {
        let value = |print: Print| {
            self.0.get(&print).cloned().unwrap_or_else(|| format!("?{print:08x}").as_str().into())
        };
        let cells = row
            .cells
            .iter()
            .filter(|held| held.value != ABSENT)
            .map(|held| (&held.address[..], value(held.value)));
        Record::new(build(cells.collect(), columns), columns.schema)
    }
}

/// Where one known row is now.
pub(crate) struct Located {
    /// The row as a record, as far as it can be rebuilt.
    pub(crate) earlier: Record,
    /// The position of the record that it has become, if it is still there.
    pub(crate) record: Option<usize>,
    pub(crate) certainty: Certainty,
}

/// Locates each of `rows` among `records`, whose own rows are `now`. `values` is called if some row
/// must be rebuilt.
pub(crate) fn locate(
    rows: &[&Known],
    (records, now): (&[&Record], &[Known]),
    columns: &Columns<'_>,
    values: impl FnOnce() -> ValuesByPrint,
) -> Vec<Located> {
    let present: Vec<_> = (0..rows.len()).filter(|&row| !rows[row].is_removed).collect();
    let totals: [Vec<_>; 2] = [
        present.iter().map(|&row| rows[row].total()).collect(),
        now.iter().map(Known::total).collect(),
    ];
    let mut equal = Matching::new(&totals[0], &totals[1]);
    equal.pass(Some, Some);

    let values = std::cell::LazyCell::new(|| {
        let mut values = values();
        values.add_records(records.iter().copied(), columns);
        values
    });
    let earlier = present.iter().zip(&equal.right_of).map(|(&row, equal)| match equal {
        Some(record) => records[*record].clone(),
        None => values.rebuild(rows[row], columns),
    });
    let earlier: Vec<_> = earlier.collect();
    let pairing = (equal.right_of.contains(&None) && equal.left_of.contains(&None)).then(|| {
        let bare = |record: &Record| without_parent(record, columns);
        loreport_diff::align_records(
            &earlier.iter().map(bare).collect::<Vec<_>>(),
            &records.iter().copied().map(bare).collect::<Vec<_>>(),
        )
    });

    let gone = || Located {
        earlier: Record::new(Node::map(columns.kind, []), columns.schema),
        record: None,
        certainty: Certainty::Likely,
    };
    let mut located: Vec<_> = rows.iter().map(|_| gone()).collect();
    for (index, (row, earlier)) in present.into_iter().zip(earlier).enumerate() {
        let (record, certainty) = match (equal.right_of[index], &pairing) {
            (Some(record), _) => (Some(record), Certainty::Equal),
            (None, Some(pairing)) => {
                let record =
                    pairing.new_of[index].filter(|&record| equal.left_of[record].is_none());
                (
                    record,
                    record.map_or(Certainty::Likely, |record| {
                        pairing.certainty[record].min(Certainty::SameKey)
                    }),
                )
            }
            (None, None) => (None, Certainty::Likely),
        };
        located[row] = Located { earlier, record, certainty };
    }
    located
}

fn without_parent(record: &Record, columns: &Columns<'_>) -> Record {
    if record.fields.child(PARENT).is_none() {
        return record.clone();
    }
    let mut fields = record.fields.clone();
    fields.remove(PARENT);
    Record::new(fields, columns.schema)
}
