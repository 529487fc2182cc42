//! The changes to single records, a line each, for a summary that has room for them.

use loreport_diff::FieldChange;
use loreport_ir::wording::{shorten, title};
use loreport_ir::{DOCUMENT, Node};

use super::{item, name, subject};
use crate::blocks::{Face, Inline, Item, Line};
use crate::digest::Digest;
use crate::digest::groups::Grouped;
use crate::edit::{Fitting, ShownEdit, field_name};
use crate::printable;

/// How many of a record's edits its line spells out.
const MOST_EDITS: usize = 8;

/// How many characters of a long text's changes are shown.
const WIDTH: usize = 200;

/// A line for each record that has changes which no group covers. If they are more than `room`,
/// those whose numbers changed the most come first.
pub(super) fn of_records(digest: &Digest<'_>, room: usize) -> Vec<Item> {
    let mut lines = Vec::new();
    for table in &digest.tables {
        for (entry, mut fields) in table.entries.iter().zip(Grouped::of(table).rest) {
            // The list of breaking changes has the renames.
            let old_name = entry.change.renamed_from().filter(|_| entry.is_breaking());
            fields.retain(|field| {
                old_name.is_none_or(|old| field.old.as_ref().map(Node::text) != Some(old))
            });
            if fields.is_empty() {
                continue;
            }
            let kind = printable(&entry.change.kind);
            let record = match entry.change.label() {
                label if label == kind || kind == DOCUMENT => {
                    printable(&title(&kind, label)).into_owned()
                }
                _ => format!("{kind} {}", name(entry)),
            };
            let weight = fields.iter().map(|field| weight(field)).fold(0.0, f64::max);
            lines.push((weight, item(subject(table, record), in_words(&fields))));
        }
    }
    if lines.len() > room {
        lines.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    }
    lines.into_iter().map(|(_, item)| item).collect()
}

/// `karma: 4 → 400; page: 1 → 2`. Of too many, the weightiest are named.
pub(super) fn in_words(fields: &[&FieldChange]) -> Line {
    let mut fields = fields.to_vec();
    if fields.len() > MOST_EDITS {
        fields.sort_by(|one, other| weight(other).total_cmp(&weight(one)));
    }
    let mut edits: Vec<_> = fields.iter().take(MOST_EDITS).map(|field| edit(field)).collect();
    edits.extend(
        (fields.len() > MOST_EDITS).then(|| format!("{} more", fields.len() - MOST_EDITS).into()),
    );
    edits.into_iter().reduce(|all, edit| all.then("; ").then(edit)).unwrap_or_default()
}

/// By what factor a number grew or shrank. Any other change weighs as little as a small one.
fn weight(field: &FieldChange) -> f64 {
    let number = |node: &Option<Node>| {
        let number = node.as_ref()?.text().trim().parse::<f64>().ok()?;
        number.is_finite().then_some(number.abs() + 1.0)
    };
    number(&field.old).zip(number(&field.new)).map_or(1.0, |(old, new)| old.max(new) / old.min(new))
}

fn edit(field: &FieldChange) -> Line {
    let (name, edit) = (field_name(&field.path), ShownEdit::of_field(field));
    let verb = edit.verb();
    let [old, new] = match edit {
        ShownEdit::Added(value) | ShownEdit::Removed(value) | ShownEdit::Moved(value) => {
            return format!("{name} {verb}: {}", shorten(&value)).into();
        }
        ShownEdit::Replaced(old, new) => [old, new],
        // The starts of two long texts may well be the same.
        ShownEdit::Reworded(text) if text.shape() == Fitting::Interleaved => {
            return Line::from(format!("{name}: ")).then(abridged(text.interleaved()));
        }
        ShownEdit::Reworded(text) => {
            text.whole().map(|line| line.0.into_iter().map(|inline| inline.text).collect())
        }
    };
    format!("{name}: {} → {}", shorten(&old), shorten(&new)).into()
}

/// The parts of `line` that start within [`WIDTH`], with long changes cut short.
fn abridged(line: Line) -> Line {
    let (mut shown, mut width) = (Line::default(), 0);
    for Inline { text, face, .. } in line.0 {
        if width >= WIDTH {
            return shown.then("...");
        }
        let text = if face == Face::Plain { text } else { shorten(&text).into() };
        width += text.len();
        shown = shown.then(Line::of(face, text));
    }
    shown
}
