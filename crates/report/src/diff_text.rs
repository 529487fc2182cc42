//! A comparison as text for a terminal.

use loreport_diff::{Change, FieldChange, Op};
use loreport_ir::wording::shorten;
use loreport_ir::{Node, Schema, Value};

use crate::comparison::{CommentChange, Comparison};
use crate::paint::{ADDED, CHANGED, FAINT, Paint, REMOVED, STRONG};
use crate::records::{one_line, outline};
use crate::visible::{needs_quotes, printable, revealed};
use crate::words::{Stretch, stretches};

/// Up to this many bytes, both versions of a text are shown whole.
const SHORT_TEXT: usize = 40;

/// How many bytes of unchanged text are kept on each side of a changed word.
const CONTEXT: usize = 30;

/// Every change by record, then the comments, the other presentation and the counts.
pub fn diff_text(comparison: &Comparison, paint: Paint) -> String {
    let Comparison { diff, presentation, schema } = comparison;
    let mut lines = Vec::new();
    for change in &diff.changes {
        lines.extend(change_lines(change, schema.as_ref(), paint));
    }
    lines.extend(presentation.comments.iter().map(|comment| comment_line(comment, paint)));
    if !presentation.summary.is_empty() {
        let summary = format!("presentation: {}", presentation.summary.join("; "));
        lines.push(paint.on(FAINT, &printable(&summary)));
    }
    lines.push(match (diff.is_empty(), presentation.is_empty()) {
        (true, true) => "no differences".to_owned(),
        (true, false) => "the data is the same".to_owned(),
        (false, _) => paint.on(STRONG, &diff.summary().to_string()),
    });
    lines.join("\n") + "\n"
}

pub(crate) fn change_lines(change: &Change, schema: &dyn Schema, paint: Paint) -> Vec<String> {
    let colour = match change.op() {
        Op::Added => ADDED,
        Op::Removed => REMOVED,
        _ => CHANGED,
    };
    let (op, title) = (change.op().as_str(), change.title());
    let mut head = format!("{} {}", paint.on(colour, op), paint.on(STRONG, &printable(&title)));
    head.extend(change.renamed_from().map(|old| format!(" (was \"{}\")", printable(old))));
    let mut details: Vec<_> = change.fields.iter().map(|it| field_line(it, paint)).collect();
    if let (Op::Added, Some(record)) = (change.op(), &change.record) {
        details = outline(record, schema, paint);
    }
    details.extend(change.moved.then(|| "moved, and the order of these records counts".into()));
    let breaking = change.breaking.as_ref().filter(|reason| *reason != op);
    details.extend(breaking.map(|it| paint.on(REMOVED, &format!("breaking: {}", printable(it)))));
    [head].into_iter().chain(details.into_iter().map(|line| format!("  {line}"))).collect()
}

fn field_line(field: &FieldChange, paint: Paint) -> String {
    let path = printable(&field.path);
    let words = |node: &Node, words: &Option<String>| match words {
        Some(words) => printable(words).into_owned(),
        None => one_line(&node.value),
    };
    match (&field.old, &field.new) {
        (Some(old), Some(new)) if old == new => {
            format!("{path}: moved ({})", shorten(&words(new, &field.new_words)))
        }
        (Some(old), Some(new)) => {
            let plain = field.old_words.as_deref().zip(field.new_words.as_deref());
            let change = match (plain.filter(|(was, now)| was != now), &old.value, &new.value) {
                (Some((was, now)), ..) => text_change(was, now, paint),
                (_, Value::Text(was), Value::Text(now)) => text_change(was, now, paint),
                (_, was, now) => arrow(&typed(was), &typed(now), paint),
            };
            format!("{path}: {change}")
        }
        (_, Some(new)) => paint.on(ADDED, &format!("+ {path}: {}", words(new, &field.new_words))),
        (Some(old), _) => paint.on(REMOVED, &format!("- {path}: {}", words(old, &field.old_words))),
        (None, None) => path.into_owned(),
    }
}

/// A value whose type may be all that changed, so text gets quotes and a list brackets.
fn typed(value: &Value) -> String {
    match value {
        Value::Text(text) => format!("\"{}\"", printable(text)),
        Value::List(_) => format!("[{}]", one_line(value)),
        _ => one_line(value),
    }
}

fn arrow(old: &str, new: &str, paint: Paint) -> String {
    format!("{} -> {}", paint.on(REMOVED, old), paint.on(ADDED, new))
}

fn text_change(old: &str, new: &str, paint: Paint) -> String {
    if old.len().max(new.len()) > SHORT_TEXT {
        return changed_words(old, new, paint);
    }
    let quote = if needs_quotes(old) || needs_quotes(new) { "\"" } else { "" };
    let (mut was, mut now) = (quote.to_owned(), quote.to_owned());
    for stretch in stretches(old, new) {
        let (old, new) = match stretch {
            Stretch::Same(text) => (printable(text), printable(text)),
            Stretch::Changed(old, new) => (revealed(old), revealed(new)),
        };
        was += &old;
        now += &new;
    }
    arrow(&(was + quote), &(now + quote), paint)
}

/// One text with `[-old words-]{+new words+}` in it, and long unchanged stretches cut.
fn changed_words(old: &str, new: &str, paint: Paint) -> String {
    let stretches = stretches(old, new);
    let marked = |style, [open, close]: [&str; 2], text: &str| match text {
        "" => String::new(),
        _ if text.bytes().all(|byte| byte == b' ') => {
            paint.on(style, &format!("{open}{}{close}", "<space>".repeat(text.len())))
        }
        _ => paint.on(style, &format!("{open}{}{close}", revealed(text))),
    };
    let parts = stretches.iter().enumerate().map(|(index, stretch)| match *stretch {
        Stretch::Same(text) => {
            printable(&abridge(text, index > 0, index + 1 < stretches.len())).into_owned()
        }
        Stretch::Changed(old, new) => {
            marked(REMOVED, ["[-", "-]"], old) + &marked(ADDED, ["{+", "+}"], new)
        }
    });
    parts.collect()
}

/// `text` less the words that are far from a change before or after it.
fn abridge(text: &str, follows_change: bool, precedes_change: bool) -> String {
    let head = if follows_change { text.floor_char_boundary(CONTEXT) } else { 0 };
    let tail = text.len().saturating_sub(if precedes_change { CONTEXT } else { 0 });
    let tail = text.ceil_char_boundary(tail);
    if head + CONTEXT / 2 >= tail {
        return text.to_owned();
    }
    let start = text[..head].rsplit_once(' ').map_or(&text[..head], |(words, _)| words);
    let end = text[tail..].split_once(' ').map_or(&text[tail..], |(_, words)| words);
    let pieces = [start, "...", end].into_iter().filter(|piece| !piece.is_empty());
    pieces.collect::<Vec<_>>().join(" ")
}

fn comment_line(comment: &CommentChange, paint: Paint) -> String {
    // Enough for a remark; a record that was commented out would flood the report.
    const WIDTH: usize = 240;
    let shown = |text: &str| match text.floor_char_boundary(WIDTH) {
        end if end < text.len() => format!("{} ...", printable(&text[..end])),
        _ => printable(text).into_owned(),
    };
    let (verb, text) = match (&comment.old, &comment.new) {
        (Some(old), Some(new)) => ("changed", text_change(old, new, paint)),
        (Some(old), None) => ("removed", paint.on(REMOVED, &shown(old))),
        (None, new) => ("added", paint.on(ADDED, &shown(new.as_deref().unwrap_or_default()))),
    };
    format!("comment {verb}, {}: {text}", printable(&comment.place))
}

#[cfg(test)]
mod tests {
    use super::{Paint::Plain, text_change};

    #[test]
    fn invisible_changes_are_made_visible() {
        assert_eq!(text_change("Owl", "Owl ", Plain), r#""Owl" -> "Owl ""#);
        assert_eq!(text_change("-2", "–2", Plain), "-2 -> –<U+2013>2");
        assert_eq!(text_change("a", "\u{1B}[2J", Plain), "a -> <U+001B>[2J");
    }

    #[test]
    fn long_text_shows_the_changed_words() {
        let old = "The heron stands all day in the shallows of the marsh and waits for 2 fish.";
        let expected = "... of the marsh and waits for [-2-]{+3+} fish.{+<space>+}";
        assert_eq!(text_change(old, &(old.replace('2', "3") + " "), Plain), expected);
    }
}
