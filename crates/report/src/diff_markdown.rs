//! A release as notes in Markdown: counts, what breaks, then what was added, changed and removed.
//!
//! Users' text goes through [`escape`], and never starts a line, so it can open no block.

use loreport_diff::{Change, Op};
use loreport_ir::{DOCUMENT, Schema};

use crate::diff_text::headed;
use crate::edit::{Edit, MOVED, Shape, breaking_reason, handle};
use crate::records::lines;
use crate::release::{DatasetChange, Release, finding_line};
use crate::visible::{needs_quotes, printable};

/// Release notes ready to paste.
pub fn release_markdown(release: &Release<'_>) -> String {
    let [old, new] = release.versions.map(|version| escape(&printable(version)));
    let mut blocks = vec![format!("# Changes from {old} to {new}")];
    blocks.extend(release.verdict().iter().map(|line| format!("**{}.**", capitalised(line))));
    let mut section = |title: &str, items: Vec<String>| {
        if !items.is_empty() {
            blocks.extend([format!("## {title}"), items.join("\n")]);
        }
    };
    let each = |items: &dyn Fn(&DatasetChange<'_>) -> Vec<String>| -> Vec<String> {
        release.datasets.iter().flat_map(|dataset| under_name(dataset, items(dataset))).collect()
    };
    section("Breaking changes", each(&breaking));
    let findings = release.findings.iter().map(|it| format!("- In {}", escape(&finding_line(it))));
    section("Effects on layers and translations", findings.collect());
    for op in [Op::Added, Op::Changed, Op::Removed] {
        section(&capitalised(op.as_str()), each(&|dataset| records(dataset, op)));
    }
    let files = release.files.iter().map(|file| {
        format!(
            "- {} was {}: {}",
            strong(&printable(&file.name)),
            file.op.as_str(),
            escape(&file.remark())
        )
    });
    section("Files not compared", files.collect());
    section("Presentation", each(&presentation));
    blocks.join("\n\n") + "\n"
}

fn under_name(dataset: &DatasetChange<'_>, items: Vec<String>) -> Vec<String> {
    match dataset.heading() {
        Some(name) if !items.is_empty() && dataset.op == Op::Changed => {
            headed(format!("- In {}:", strong(&name)), items)
        }
        _ => items,
    }
}

fn whole_dataset(dataset: &DatasetChange<'_>) -> String {
    format!("- The dataset {}", strong(&dataset.heading().unwrap_or_default()))
}

fn breaking(dataset: &DatasetChange<'_>) -> Vec<String> {
    if dataset.op == Op::Removed {
        return vec![format!("{} was removed", whole_dataset(dataset))];
    }
    let item = |change: &Change| match (breaking_reason(change), change.op()) {
        (Some(reason), Op::Removed) => {
            format!("- {} was removed: {}", title(change), escape(&reason))
        }
        (Some(reason), _) => format!("- {}: {}", title(change), escape(&reason)),
        (None, _) => format!("- {} was removed", title(change)),
    };
    dataset.comparison.diff.changes.iter().filter(|it| it.breaking.is_some()).map(item).collect()
}

fn records(dataset: &DatasetChange<'_>, op: Op) -> Vec<String> {
    let changes = dataset.comparison.diff.changes.iter().filter(|change| change.op() == op);
    if dataset.op == Op::Changed {
        let schema = dataset.comparison.schema.as_ref();
        return changes
            .flat_map(|it| headed(format!("- {}", title(it)), details(it, schema)))
            .collect();
    }
    let head =
        (dataset.op == op).then(|| format!("{}, with {}", whole_dataset(dataset), dataset.gist()));
    head.into_iter().collect()
}

fn title(change: &Change) -> String {
    if change.kind == DOCUMENT && change.label() == DOCUMENT {
        return strong(&capitalised(&change.title()));
    }
    let former = change.renamed_from().map(|old| format!("was \"{}\"", printable(old)));
    let facts = [Some(printable(&change.kind).into_owned()), handle(change), former];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    format!("{} ({})", strong(&printable(change.label())), escape(&facts.join(", ")))
}

fn details(change: &Change, schema: &dyn Schema) -> Vec<String> {
    if let (Op::Added, Some(record)) = (change.op(), &change.record) {
        let lines = lines(record, schema).into_iter().map(|line| {
            let name = emphasised(if line.name.is_empty() { "item" } else { &line.name });
            let text = format!("{}- {name}: {}", "  ".repeat(line.depth), escape(&line.value()));
            text.trim_end().to_owned()
        });
        return lines.collect();
    }
    let fields =
        change.fields.iter().flat_map(|it| edit_items(&printable(&it.path), Edit::of_field(it)));
    fields.chain(change.moved.then(|| format!("- {MOVED}"))).collect()
}

fn edit_items(subject: &str, edit: Edit<'_>) -> Vec<String> {
    let (subject, verb) = (emphasised(subject), edit.verb());
    let arrow = |[old, new]: [String; 2]| format!("{} → {}", escape(&old), escape(&new));
    let words = match edit {
        Edit::Added(words) | Edit::Removed(words) | Edit::Moved(words) => {
            return vec![format!("- {subject} {verb}: {}", escape(&words))];
        }
        Edit::Replaced(old, new) => arrow([old, new]),
        Edit::Reworded(text) => match text.shape() {
            Shape::Short => arrow(text.whole()),
            // Unlike `~~` and `**`, tags also work inside a word and next to punctuation.
            Shape::Interleaved => text.interleaved(|op, words| match op {
                None => escape(words),
                Some(Op::Added) => format!("<ins>{}</ins>", escape(words)),
                Some(_) => format!("<del>{}</del>", escape(words)),
            }),
            Shape::Rewritten => {
                let [old, new] = text.whole().map(|text| escape(&text));
                return headed(
                    format!("- {subject}:"),
                    vec![format!("- was: {old}"), format!("- now: {new}")],
                );
            }
        },
    };
    vec![format!("- {subject}: {words}")]
}

fn presentation(dataset: &DatasetChange<'_>) -> Vec<String> {
    let presentation = &dataset.comparison.presentation;
    let comments = presentation.comments.iter().flat_map(|comment| {
        edit_items(&format!("Comment at {}", printable(&comment.place)), Edit::of_comment(comment))
    });
    let rest =
        presentation.summary.iter().map(|it| format!("- {}", escape(&capitalised(&printable(it)))));
    comments.chain(rest).collect()
}

fn capitalised(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

fn strong(text: &str) -> String {
    format!("*{}*", emphasised(text))
}

/// Emphasis does not hold next to a space, so text with one at its edge is quoted.
fn emphasised(text: &str) -> String {
    let quote = if needs_quotes(text) { "\"" } else { "" };
    format!("*{quote}{}{quote}*", escape(text))
}

/// Printable text that Markdown, and GitHub's additions to it, show as it is.
pub(crate) fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let follows_word = text[..at].ends_with(char::is_alphanumeric);
        let precedes_word = text[at + letter.len_utf8()..].starts_with(char::is_alphanumeric);
        match letter {
            '<' => out.push_str("&lt;"),
            '&' => out.push_str("&amp;"),
            '_' if follows_word && precedes_word => out.push(letter),
            // A zero-width space keeps `@set` from notifying the user of that name.
            '@' if precedes_word && !follows_word => out.push_str("@&#8203;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '|' | '#' | '$' => {
                out.extend(['\\', letter])
            }
            _ => out.push(letter),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn markup_is_escaped_and_ids_stay_readable() {
        assert_eq!(escape("<b>*a*</b> [x](y) &lt;"), r"&lt;b>\*a\*&lt;/b> \[x\](y) &amp;lt;");
        assert_eq!(escape("moon_pool _x_ @set"), r"moon_pool \_x\_ @&#8203;set");
    }
}
