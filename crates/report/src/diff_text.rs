//! Comparisons as text for a terminal.

use anstyle::Style;
use loreport_diff::{Change, Op};
use loreport_ir::Schema;

use crate::comparison::{Comparison, Presentation};
use crate::edit::{Edit, MOVED, Rewording, Shape, breaking_reason, handle};
use crate::findings::findings_text;
use crate::paint::{ADDED, CHANGED, FAINT, Paint, REMOVED, STRONG};
use crate::records::outline;
use crate::release::Release;
use crate::visible::printable;

/// Every change by record, then the comments, the other presentation and the counts.
pub fn diff_text(comparison: &Comparison, paint: Paint) -> String {
    let mut lines = comparison_lines(comparison, paint);
    lines.push(paint.on(STRONG, &comparison.verdict()));
    lines.join("\n") + "\n"
}

/// As [`diff_text`] for each dataset, then the other files and the findings.
pub fn release_text(release: &Release<'_>, paint: Paint) -> String {
    let mut blocks = Vec::new();
    for dataset in &release.datasets {
        let mut lines = Vec::new();
        if dataset.op == Op::Changed {
            lines = comparison_lines(dataset.comparison, paint);
        }
        if let Some(name) = dataset.heading() {
            let (op, name) =
                (paint.on(colour(dataset.op), dataset.op.as_str()), paint.on(STRONG, &name));
            lines = headed(format!("{op} dataset {name}: {}", dataset.gist()), lines);
        }
        blocks.push(lines);
    }
    let files = release.files.iter().map(|file| {
        let op = paint.on(colour(file.op), file.op.as_str());
        format!("{op} file {}: {}", paint.on(STRONG, &printable(&file.name)), file.remark())
    });
    blocks.push(files.collect());
    blocks.push(findings_text(release.findings, paint).lines().map(str::to_owned).collect());
    blocks.retain(|lines| !lines.is_empty());
    let gap = if release.is_plain() { "\n" } else { "\n\n" };
    blocks.push(release.verdict().iter().map(|line| paint.on(STRONG, line)).collect());
    blocks.iter().map(|lines| lines.join("\n")).collect::<Vec<_>>().join(gap) + "\n"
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
    [head].into_iter().chain(lines.into_iter().map(|line| format!("  {line}"))).collect()
}

pub(crate) fn comparison_lines(comparison: &Comparison, paint: Paint) -> Vec<String> {
    let Comparison { diff, presentation, schema } = comparison;
    let changes = diff.changes.iter().flat_map(|it| change_lines(it, schema.as_ref(), paint));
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

pub(crate) fn change_lines(change: &Change, schema: &dyn Schema, paint: Paint) -> Vec<String> {
    let op = paint.on(colour(change.op()), change.op().as_str());
    let mut head = format!("{op} {}", paint.on(STRONG, &printable(&change.title())));
    head.extend(change.renamed_from().map(|old| format!(" (was \"{}\")", printable(old))));
    head.extend(handle(change).map(|id| paint.on(FAINT, &format!(" [{id}]"))));
    let fields = change.fields.iter();
    let mut details: Vec<_> =
        fields.flat_map(|it| edit_lines(&printable(&it.path), Edit::of_field(it), paint)).collect();
    if let (Op::Added, Some(record)) = (change.op(), &change.record) {
        details = outline(record, schema, paint);
    }
    details.extend(change.moved.then(|| MOVED.to_owned()));
    details.extend(breaking_reason(change).map(|it| paint.on(REMOVED, &format!("breaking: {it}"))));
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
            Shape::Short => arrow(text.whole()),
            Shape::Interleaved => format!("{subject}: {}", changed_words(&text, paint)),
            Shape::Rewritten => {
                let [old, new] = text.whole();
                let (old, new) = (format!("- {old}"), format!("+ {new}"));
                return headed(
                    format!("{subject}:"),
                    vec![paint.on(REMOVED, &old), paint.on(ADDED, &new)],
                );
            }
        },
    }]
}

fn changed_words(text: &Rewording<'_>, paint: Paint) -> String {
    text.interleaved(|op, words| match op {
        None => words.to_owned(),
        Some(Op::Added) => paint.on(ADDED, &format!("{{+{words}+}}")),
        Some(_) => paint.on(REMOVED, &format!("[-{words}-]")),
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
