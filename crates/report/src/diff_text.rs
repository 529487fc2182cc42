//! Comparisons as text for a terminal.

use std::borrow::Cow;

use anstyle::Style;
use loreport_diff::Op;
use loreport_ir::Schema;

use crate::blocks::{Item, Line, text};
use crate::comparison::{Comparison, Presentation};
use crate::digest::{Digest, Fate, RecordChange, TableChanges};
use crate::edit::{Fitting, MOVED, ShownEdit, breaking_reason, handle};
use crate::findings::findings_text;
use crate::paint::{ADDED, CHANGED, FAINT, Paint, REMOVED, STRONG};
use crate::records::outline;
use crate::visible::printable;

/// How many of the records that refer to a changed one are named.
const MOST_USERS: usize = 6;

/// Every change by record, then the comments, the other presentation and the counts.
pub fn diff_text(comparison: &Comparison, paint: Paint) -> String {
    text::list(&comparison_items(comparison), 0, paint)
        + &paint.on(STRONG, &comparison.verdict())
        + "\n"
}

/// The findings, then as [`diff_text`] for each dataset, and then the other files.
pub fn release_text(digest: &Digest<'_>, paint: Paint) -> String {
    let files = digest.files.iter().map(|file| {
        let op = Line::coloured(colour(file.op), file.op.as_str());
        let name = Line::strong(printable(&file.name));
        op.then(" file ").then(name).then(": ").then(file.remark()).into()
    });
    let verdict = digest.verdict().into_iter().map(|line| Line::strong(line).into());
    let lists = digest.tables.iter().map(table_items).chain([files.collect(), verdict.collect()]);
    let mut paragraphs = vec![findings_text(digest.findings, paint)];
    paragraphs.extend(lists.map(|items| text::list(&items, 0, paint)));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join(if digest.is_plain() { "" } else { "\n" })
}

fn table_items(table: &TableChanges<'_>) -> Vec<Item> {
    // The records of a dataset that comes or goes whole are only counted.
    let is_news = |entry: &&RecordChange<'_>| {
        table.op == Op::Changed || entry.fate() == Fate::Moved || entry.is_in_use()
    };
    let entries = table.entries.iter().filter(is_news).map(|entry| entry_item(entry, table.schema));
    let items = entries.chain(presentation_items(&table.presentation)).collect();
    let Some(name) = &table.name else { return items };
    let head =
        Line::coloured(colour(table.op), table.verb()).then(" dataset ").then(Line::strong(name));
    let former = table.moved_from.as_ref().map(|old| format!(" (was {old})"));
    vec![head.then(former).then(": ").then(table.gist()).over(items)]
}

fn colour(op: Op) -> Style {
    match op {
        Op::Added => ADDED,
        Op::Removed => REMOVED,
        _ => CHANGED,
    }
}

pub(crate) fn comparison_items(comparison: &Comparison) -> Vec<Item> {
    let Comparison { diff, presentation, schema } = comparison;
    let changes = diff.changes.iter().map(|change| {
        let entry =
            RecordChange { change: Cow::Borrowed(change), moved_from: None, referrers: &[] };
        entry_item(&entry, schema.as_ref())
    });
    changes.chain(presentation_items(presentation)).collect()
}

fn presentation_items(presentation: &Presentation) -> Vec<Item> {
    let mut items = Vec::new();
    for comment in &presentation.comments {
        let edit = ShownEdit::of_comment(comment);
        let subject = format!("comment {}, {}", edit.verb(), printable(&comment.place));
        let whole =
            |colour, text| Line::from(format!("{subject}: ")).then(Line::coloured(colour, text));
        items.push(match edit {
            ShownEdit::Added(text) => whole(ADDED, text).into(),
            ShownEdit::Removed(text) => whole(REMOVED, text).into(),
            edit => edit_item(&subject, edit),
        });
    }
    if !presentation.summary.is_empty() {
        let summary = format!("presentation: {}", presentation.summary.join("; "));
        items.push(Line::coloured(FAINT, &*printable(&summary)).into());
    }
    items
}

fn entry_item(entry: &RecordChange<'_>, schema: &dyn Schema) -> Item {
    let change = &entry.change;
    let head = Line::coloured(colour(change.op()), entry.fate().as_str())
        .then(" ")
        .then(Line::strong(printable(&change.title())))
        .then(change.renamed_from().map(|old| format!(" (was \"{}\")", printable(old))))
        .then(handle(change).map(|id| Line::coloured(FAINT, format!(" [{id}]"))))
        .then(entry.moved_from.as_ref().map(|source| format!(" from {source}")));
    let mut details = match (change.op(), &change.record) {
        (Op::Added, Some(record)) => outline(record, schema),
        _ => (change.fields.iter())
            .map(|field| edit_item(&printable(&field.path), ShownEdit::of_field(field)))
            .collect(),
    };
    details.extend(change.moved.then(|| MOVED.into()));
    let reasons = breaking_reason(change).into_iter().chain(entry.users(MOST_USERS));
    details.extend(
        reasons.map(|reason| Line::coloured(REMOVED, format!("breaking: {reason}")).into()),
    );
    head.over(details)
}

fn edit_item(subject: &str, edit: ShownEdit<'_>) -> Item {
    let head = Line::from(format!("{subject}:"));
    let [old, new] = match edit {
        ShownEdit::Added(words) => {
            return Line::coloured(ADDED, format!("+ {subject}: {words}")).into();
        }
        ShownEdit::Removed(words) => {
            return Line::coloured(REMOVED, format!("- {subject}: {words}")).into();
        }
        ShownEdit::Moved(words) => return head.then(format!(" moved ({words})")).into(),
        ShownEdit::Replaced(old, new) => [old.into(), new.into()],
        ShownEdit::Reworded(text) => match text.shape() {
            Fitting::Short => text.whole(),
            Fitting::Interleaved => return head.then(" ").then(text.interleaved()).into(),
            Fitting::Rewritten => {
                let [old, new] = text.whole();
                let version =
                    |colour, sign, text| Line::coloured(colour, Line::from(sign).then(text)).into();
                return head.over(vec![version(REMOVED, "- ", old), version(ADDED, "+ ", new)]);
            }
        },
    };
    let (old, new) = (Line::coloured(REMOVED, old), Line::coloured(ADDED, new));
    head.then(" ").then(old).then(" -> ").then(new).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::Rewording;

    fn shown(old: &str, new: &str) -> String {
        let item = edit_item("x", ShownEdit::Reworded(Rewording::new(old, new)));
        text::list(&[item], 0, Paint::Plain).trim_end().to_owned()
    }

    const HERON: &str =
        "The heron stands all day in the shallows of the marsh and waits for 2 fish.";

    #[test]
    fn invisible_changes_are_made_visible() {
        assert_eq!(shown("Owl", "Owl "), r#"x: "Owl" -> "Owl ""#);
        assert_eq!(shown("-2", "–2"), "x: -2 -> –<U+2013>2");
        assert_eq!(shown("a", "\u{1B}[2J"), "x: a -> <U+001B>[2J");
    }

    #[test]
    fn long_text_shows_the_changed_words() {
        let expected = "x: ... of the marsh and waits for [-2-]{+3+} fish.{+<space>+}";
        assert_eq!(shown(HERON, &(HERON.replace('2', "3") + " ")), expected);
    }

    #[test]
    fn rewritten_text_is_shown_whole() {
        let new = "Nobody hurries a follower of the grey bird, and nobody should try.";
        assert_eq!(shown(HERON, new), format!("x:\n  - {HERON}\n  + {new}"));
    }
}
