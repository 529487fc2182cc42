//! Stores a version of a workbook's data in little space, by pointing at the exported records.

use foldhash::HashMap;
use loreport_ir::{Dataset, Format, Model, Record};
use loreport_sheet::notation;
use serde::{Deserialize, Serialize};

/// Some of the version's records.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum RecordRun {
    /// The exported records from the first position up to the second.
    Unchanged(usize, usize),
    /// One record in the cell notation.
    Edited(String),
}

/// Describes `version` in terms of the `exported` records.
pub(crate) fn split(exported: &Dataset, version: &Dataset) -> Vec<RecordRun> {
    let mut positions: HashMap<_, Vec<usize>> = HashMap::default();
    for (position, record) in exported.records.iter().enumerate().rev() {
        positions.entry(&record.fields).or_default().push(position);
    }
    let mut pieces = Vec::new();
    for Record { fields, .. } in &version.records {
        match (positions.get_mut(fields).and_then(Vec::pop), pieces.last_mut()) {
            (Some(position), Some(RecordRun::Unchanged(_, end))) if *end == position => *end += 1,
            (Some(position), _) => pieces.push(RecordRun::Unchanged(position, position + 1)),
            (None, _) => {
                pieces.push(RecordRun::Edited(notation::entries([fields], "", Model::Typed)))
            }
        }
    }
    pieces
}

/// The version that `pieces` describe. `None` if they are damaged.
pub(crate) fn join(
    format: &dyn Format,
    exported: &Dataset,
    pieces: &[RecordRun],
) -> Option<Dataset> {
    let schema = format.schema(exported);
    let (mut records, mut unchanged) = (Vec::new(), 0);
    for piece in pieces {
        match piece {
            RecordRun::Unchanged(from, to) => {
                let run = exported.records.get(*from..*to)?;
                // Each record is used once at most, so a small file cannot stand for a huge one.
                unchanged += run.len();
                if unchanged > exported.records.len() {
                    return None;
                }
                records.extend_from_slice(run);
            }
            RecordRun::Edited(text) => {
                let all = notation::parse_entries(text, Model::Typed).ok()?.into_iter();
                records.extend(all.map(|fields| Record::new(fields, schema.as_ref())));
            }
        }
    }
    Some(exported.with_records(records))
}
