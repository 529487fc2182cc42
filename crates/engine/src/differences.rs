//! Lists the records and fields on which two versions disagree, for a note.

use foldhash::HashMap;
use loreport_diff::Op;
use loreport_ir::{Dataset, Node, Schema, TEXT};
use loreport_report::notes::Difference;
use loreport_sheet::Places;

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
                    if !field.old.iter().chain(&field.new).any(is_placement) {
                        add(&field.path, field.old, field.new);
                    }
                }
            }
        }
    }
    found
}

/// Whether the field only says where its record stands, which nobody edits.
fn is_placement(field: &Node) -> bool {
    field.name.starts_with('#') && field.name != TEXT
}
