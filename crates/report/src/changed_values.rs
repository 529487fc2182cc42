//! A release as a table, with a row for each value that changed.

use loreport_ir::Node;
use loreport_ir::columns::EMPTY;

use crate::digest::{Digest, Fate, RecordChange};

/// The headings of [`changed_values`], each with whether its column is one of numbers.
pub const VALUE_HEADINGS: [(&str, bool); 8] = [
    ("file", false),
    ("kind", false),
    ("record", false),
    ("field", false),
    ("old", true),
    ("new", true),
    ("difference", true),
    ("change", false),
];

/// A row for each changed value of `digest`. A record that comes or goes has one for each of its values.
pub fn changed_values(digest: &Digest<'_>) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for table in &digest.tables {
        let file = table.name.as_deref().unwrap_or(digest.versions[1]);
        for entry in &table.entries {
            let (kind, label) = (entry.change.kind.as_str(), entry.change.label());
            for Changed { field, sides: [old, new], what } in changes(entry) {
                let difference = difference(&old, &new).unwrap_or_default();
                rows.push(vec![
                    file.to_owned(),
                    kind.to_owned(),
                    label.to_owned(),
                    field,
                    old,
                    new,
                    difference,
                    what,
                ]);
            }
        }
    }
    let unread = digest.files.iter().map(|file| {
        [&*file.name, "", "", "", "", "", "", "not compared"].map(str::to_owned).into()
    });
    rows.into_iter().chain(unread).collect()
}

struct Changed {
    field: String,
    sides: [String; 2],
    what: String,
}

fn changes(entry: &RecordChange<'_>) -> Vec<Changed> {
    let (change, mut found) = (&*entry.change, Vec::new());
    if let Some(from) = &entry.moved_from {
        found.push(Changed {
            field: String::new(),
            sides: Default::default(),
            what: format!("moved from {from}"),
        });
    }
    if let (fate @ (Fate::Added | Fate::Removed), Some(record)) = (entry.fate(), &change.record) {
        add_values(
            record,
            "",
            usize::from(fate == Fate::Added),
            &format!("record {}", fate.as_str()),
            &mut found,
        );
    }
    for field in &change.fields {
        let texts =
            [&field.old, &field.new].map(|side| side.as_ref().and_then(|node| node.value.scalar()));
        if let [Some(old), Some(new)] = texts {
            let what = match field.old == field.new {
                true => "moved",
                false if old == new => "type changed",
                false => "changed",
            };
            found.push(Changed {
                field: field.path.clone(),
                sides: [old, new].map(shown),
                what: what.to_owned(),
            });
        } else if field.old == field.new {
            found.push(Changed {
                field: field.path.clone(),
                sides: Default::default(),
                what: "moved".to_owned(),
            });
        } else {
            field.old.iter().for_each(|old| add_values(old, &field.path, 0, "removed", &mut found));
            field.new.iter().for_each(|new| add_values(new, &field.path, 1, "added", &mut found));
        }
    }
    if found.is_empty() {
        found.push(Changed {
            field: String::new(),
            sides: Default::default(),
            what: if change.moved { "moved" } else { "key changed" }.to_owned(),
        });
    }
    found
}

/// Adds each value in `node`, which only one `side` has.
fn add_values(node: &Node, path: &str, side: usize, what: &str, found: &mut Vec<Changed>) {
    if node.children().is_empty() {
        let mut sides = <[String; 2]>::default();
        sides[side] = shown(node.text());
        found.push(Changed { field: path.to_owned(), sides, what: what.to_owned() });
    }
    for child in node.children() {
        let steps: Vec<_> =
            [path, &child.name].into_iter().filter(|step| !step.is_empty()).collect();
        add_values(child, &steps.join(" > "), side, what, found);
    }
}

fn shown(text: &str) -> String {
    if text.is_empty() { EMPTY } else { text }.to_owned()
}

/// `new` less `old`, to as many places as they have, if both are numbers.
fn difference(old: &str, new: &str) -> Option<String> {
    let number =
        |text: &str| text.parse::<f64>().ok().filter(|_| !text.contains(char::is_alphabetic));
    let places = [old, new]
        .map(|text| text.split_once('.').map_or(0, |(_, fraction)| fraction.len()))
        .into_iter()
        .max()?;
    Some(format!("{:.places$}", number(new)? - number(old)?).parse::<f64>().ok()?.to_string())
}
