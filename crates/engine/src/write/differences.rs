//! Lists the records and fields on which two versions disagree, for a note.

use foldhash::{HashMap, HashSet};
use loreport_diff::Op;
use loreport_ir::{Dataset, Node, Schema};
use loreport_report::notes::{Converting, Difference, Note};
use loreport_sheet::Places;

use crate::Input;
use crate::check::Cells;

/// Where `one` and `other`, which a person knows by `names`, differ. If `one` came from a sheet,
/// `places` gives each difference its cell.
pub fn differences(
    [one, other]: [&Dataset; 2],
    names: [&'static str; 2],
    schema: &dyn Schema,
    places: Option<&Places>,
) -> Vec<Difference> {
    let rows: HashMap<_, _> = one
        .records
        .iter()
        .zip(one.keys())
        .map(|(record, key)| ((record.kind(), key), record.fields.span))
        .collect();
    let mut found = Vec::new();
    for change in loreport_diff::diff(one, other, schema).changes {
        let row = change.old.as_ref().and_then(|old| rows.get(&(&*change.kind, old.key.clone())));
        let record = change.title();
        let mut add = |path: &str, first: Option<Node>, second: Option<Node>| {
            let spans = first.iter().map(|node| node.span).chain(row.copied());
            let cell = spans.filter_map(|span| places?.cell(span)).next();
            let sides = [(names[0], first), (names[1], second)];
            found.push(Difference { cell, record: record.clone(), path: path.to_owned(), sides });
        };
        match change.op() {
            Op::Added => add("", None, change.record),
            Op::Removed => add("", change.record, None),
            _ => {
                for field in change.fields {
                    if !field.old.iter().chain(&field.new).any(Node::is_placement) {
                        add(&field.path, field.old, field.new);
                    }
                }
            }
        }
    }
    found
}

/// What to say if `cells` still differ from `merged`, which has them and the newer work in `current`.
pub(super) fn newer_work(
    cells: &Cells,
    current: &Input,
    merged: &Dataset,
    was_imported: bool,
) -> Vec<Note> {
    let (format, shown, schema) = (current.format, &cells.imported.dataset, current.schema());
    let against_merged = |dataset: &Dataset| {
        differences(
            [dataset, merged],
            ["the workbook", "the file"],
            schema.as_ref(),
            Some(&cells.sheet.places),
        )
    };
    let mut found = against_merged(shown);
    // What writing the cells would add, such as ids, is no difference.
    if !found.is_empty()
        && let Ok(documents) = format.write(shown)
        && let Ok(written) = format.read(&documents, &format.hints_for(merged))
    {
        let left = against_merged(&written);
        let left: HashSet<_> = left.iter().map(|left| (&left.record, &left.path)).collect();
        found.retain(|difference| left.contains(&(&difference.record, &difference.path)));
    }
    if found.is_empty() {
        return Vec::new();
    }
    let (output, workbook) = (current.path.clone(), cells.sheet.path.clone());
    vec![
        Converting::NewerWorkStays { output, workbook, was_imported }.into(),
        Converting::StillDiffers(found).into(),
    ]
}
