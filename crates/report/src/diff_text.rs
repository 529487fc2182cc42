//! Comparisons as text for a terminal.

use std::borrow::Cow;

use anstyle::Style;
use loreport_diff::Op;
use loreport_ir::Schema;

use crate::comparison::{Comparison, Presentation};
use crate::digest::{Digest, Entry, Fate, Table};
use crate::edit::{Edit, MOVED, Rewording, Shape, breaking_reason, handle};
use crate::findings::findings_text;
use crate::paint::{ADDED, CHANGED, FAINT, Paint, REMOVED, STRONG};
use crate::records::outline;
use crate::visible::{printable, revealed};

/// How many of the records that refer to a changed one are named.
const MOST_USERS: usize = 6;

/// Every change by record, then the comments, the other presentation and the counts.
pub fn diff_text(comparison: &Comparison, paint: Paint) -> String {
    let mut lines = comparison_lines(comparison, paint);
    lines.push(paint.on(STRONG, &comparison.verdict()));
    lines.join("\n") + "\n"
}

/// The findings, then as [`diff_text`] for each dataset, and then the other files.
pub fn release_text(digest: &Digest<'_>, paint: Paint) -> String {
    let mut blocks: Vec<_> = digest.tables.iter().map(|table| table_lines(table, paint)).collect();
    let files = digest.files.iter().map(|file| {
        let op = paint.on(colour(file.op), file.op.as_str());
        format!("{op} file {}: {}", paint.on(STRONG, &printable(&file.name)), file.remark())
    });
    blocks.push(files.collect());
    blocks.insert(0, findings_text(digest.findings, paint).lines().map(str::to_owned).collect());
    blocks.retain(|lines| !lines.is_empty());
    let gap = if digest.is_plain() { "\n" } else { "\n\n" };
    blocks.push(digest.verdict().iter().map(|line| paint.on(STRONG, line)).collect());
    blocks.iter().map(|lines| lines.join("\n")).collect::<Vec<_>>().join(gap) + "\n"
}

fn table_lines(table: &Table<'_>, paint: Paint) -> Vec<String> {
    // The records of a dataset that comes or goes whole are only counted.
    let is_news = |entry: &&Entry<'_>| {
        table.op == Op::Changed || entry.fate() == Fate::Moved || entry.is_in_use()
    };
    let entries = table.entries.iter().filter(is_news);
    let mut lines: Vec<_> =
        entries.flat_map(|entry| entry_lines(entry, table.schema, paint)).collect();
    lines.extend(presentation_lines(&table.presentation, paint));
    let Some(name) = &table.name else { return lines };
    let (verb, name) = (paint.on(colour(table.op), table.verb()), paint.on(STRONG, name));
    let former = table.moved_from.as_ref().map(|old| format!(" (was {old})")).unwrap_or_default();
    headed(format!("{verb} dataset {name}{former}: {}", table.gist()), lines)
}

fn colour(op: Op) -> Style {
    match op {
        Op::Added => ADDED,
        Op::Removed => REMOVED,
        _ => CHANGED,
    }
}

/// `head`, with `lines` indented under it.
pub(crate) fn headed(head: String, lines: Vec<String>) -> Vec<String> {
    let indented = |line: String| if line.is_empty() { line } else { format!("  {line}") };
    [head].into_iter().chain(lines.into_iter().map(indented)).collect()
}

pub(crate) fn comparison_lines(comparison: &Comparison, paint: Paint) -> Vec<String> {
    let Comparison { diff, presentation, schema } = comparison;
    let changes = diff.changes.iter().flat_map(|change| {
        let entry = Entry { change: Cow::Borrowed(change), moved_from: None, referrers: &[] };
        entry_lines(&entry, schema.as_ref(), paint)
    });
    changes.chain(presentation_lines(presentation, paint)).collect()
}

fn presentation_lines(presentation: &Presentation, paint: Paint) -> Vec<String> {
    let mut lines = Vec::new();
    for comment in &presentation.comments {
        let edit = Edit::of_comment(comment);
        let subject = format!("comment {}, {}", edit.verb(), printable(&comment.place));
        match edit {
            Edit::Added(text) => lines.push(format!("{subject}: {}", paint.on(ADDED, &text))),
            Edit::Removed(text) => lines.push(format!("{subject}: {}", paint.on(REMOVED, &text))),
            edit => lines.extend(edit_lines(&subject, edit, paint)),
        }
    }
    if !presentation.summary.is_empty() {
        let summary = format!("presentation: {}", presentation.summary.join("; "));
        lines.push(paint.on(FAINT, &printable(&summary)));
    }
    lines
}

fn entry_lines(entry: &Entry<'_>, schema: &dyn Schema, paint: Paint) -> Vec<String> {
    let change = &entry.change;
    let fate = paint.on(colour(change.op()), entry.fate().as_str());
    let mut head = format!("{fate} {}", paint.on(STRONG, &printable(&change.title())));
    head.extend(change.renamed_from().map(|old| format!(" (was \"{}\")", printable(old))));
    head.extend(handle(change).map(|id| paint.on(FAINT, &format!(" [{id}]"))));
    head.extend(entry.moved_from.as_ref().map(|source| format!(" from {source}")));
    let fields = change.fields.iter();
    let mut details: Vec<_> = fields
        .flat_map(|field| edit_lines(&printable(&field.path), Edit::of_field(field), paint))
        .collect();
    if let (Op::Added, Some(record)) = (change.op(), &change.record) {
        details = outline(record, schema, paint);
    }
    details.extend(change.moved.then(|| MOVED.to_owned()));
    let reasons = breaking_reason(change).into_iter().chain(entry.users(MOST_USERS));
    details.extend(reasons.map(|reason| paint.on(REMOVED, &format!("breaking: {reason}"))));
    headed(head, details)
}

fn edit_lines(subject: &str, edit: Edit<'_>, paint: Paint) -> Vec<String> {
    let arrow = |[old, new]: [String; 2]| {
        format!("{subject}: {} -> {}", paint.on(REMOVED, &old), paint.on(ADDED, &new))
    };
    vec![match edit {
        Edit::Added(words) => paint.on(ADDED, &format!("+ {subject}: {words}")),
        Edit::Removed(words) => paint.on(REMOVED, &format!("- {subject}: {words}")),
        Edit::Moved(words) => format!("{subject}: moved ({words})"),
        Edit::Replaced(old, new) => arrow([old, new]),
        Edit::Reworded(text) => match text.shape() {
            Shape::Short => arrow(whole(&text)),
            Shape::Interleaved => format!("{subject}: {}", changed_words(&text, paint)),
            Shape::Rewritten => {
                let [old, new] = whole(&text);
                let (old, new) = (format!("- {old}"), format!("+ {new}"));
                return headed(
                    format!("{subject}:"),
                    vec![paint.on(REMOVED, &old), paint.on(ADDED, &new)],
                );
            }
        },
    }]
}

fn whole(text: &Rewording<'_>) -> [String; 2] {
    text.whole(str::to_owned, |words| revealed(words).into_owned())
}

fn changed_words(text: &Rewording<'_>, paint: Paint) -> String {
    text.interleaved(str::to_owned, |op, words| match op {
        Op::Added => paint.on(ADDED, &format!("{{+{}+}}", revealed(words))),
        _ => paint.on(REMOVED, &format!("[-{}-]", revealed(words))),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(old: &str, new: &str) -> String {
        edit_lines("x", Edit::Reworded(Rewording::new(old, new)), Paint::Plain).join("\n")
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
