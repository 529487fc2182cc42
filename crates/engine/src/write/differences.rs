//! Lists the records and fields on which two versions disagree, for a note.

use loreport_diff::Op;
use loreport_ir::{Dataset, Node, Schema};
use loreport_report::notes::Difference;

/// Where `one` and `other`, which a person knows by `names`, differ.
pub fn differences(
    [one, other]: [&Dataset; 2],
    names: [&'static str; 2],
    schema: &dyn Schema,
) -> Vec<Difference> {
    let mut found = Vec::new();
    for change in loreport_diff::diff(one, other, schema).changes {
        let record = change.title();
        let mut add = |path: &str, first: Option<Node>, second: Option<Node>| {
            let sides = [(names[0], first), (names[1], second)];
            found.push(Difference {
                cell: None,
                record: record.clone(),
                path: path.to_owned(),
                sides,
            });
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
