//! What a reader is told of one change, before any report gives it a look.

use loreport_diff::{Change, FieldChange, Op};
use loreport_ir::wording::shorten;
use loreport_ir::{Node, Value};

use crate::comparison::CommentChange;
use crate::records::{after_colon, one_line};
use crate::visible::{needs_quotes, printable, revealed};
use crate::words::{Extent, Stretch, in_brief, stretches};

/// Up to this many bytes, both versions of a text are shown whole.
const SHORT_TEXT: usize = 40;

/// What is said of a record whose place is data.
pub(crate) const MOVED: &str = "moved, and the order of these records counts";

/// What happened to a field or a comment. Every `String` is printable.
pub(crate) enum Edit<'a> {
    Added(String),
    Removed(String),
    Moved(String),
    /// One value took the place of another.
    Replaced(String, String),
    Reworded(Rewording<'a>),
}

impl<'a> Edit<'a> {
    pub(crate) fn of_field(field: &'a FieldChange) -> Self {
        let words = |node: &Option<Node>, words: &Option<String>| match words {
            Some(words) => printable(words).into_owned(),
            None => node.as_ref().map(|node| after_colon(&node.value)).unwrap_or_default(),
        };
        let (Some(old), Some(new)) = (&field.old, &field.new) else {
            return match field.op() {
                Op::Added => Self::Added(words(&field.new, &field.new_words)),
                _ => Self::Removed(words(&field.old, &field.old_words)),
            };
        };
        let plain = field.old_words.as_deref().zip(field.new_words.as_deref());
        match plain.filter(|(was, now)| was != now).or(old.as_text().zip(new.as_text())) {
            _ if old == new => Self::Moved(shorten(&words(&field.new, &field.new_words)).into()),
            Some((was, now)) => Self::Reworded(Rewording::new(was, now)),
            None => Self::Replaced(typed(&old.value), typed(&new.value)),
        }
    }

    pub(crate) fn of_comment(comment: &'a CommentChange) -> Self {
        // Enough for a remark; a record that was commented out would flood the report.
        const WIDTH: usize = 240;
        let shown = |text: &str| match text.floor_char_boundary(WIDTH) {
            end if end < text.len() => format!("{} ...", printable(&text[..end])),
            _ => printable(text).into_owned(),
        };
        match (&comment.old, &comment.new) {
            (Some(old), Some(new)) => Self::Reworded(Rewording::new(old, new)),
            (Some(old), None) => Self::Removed(shown(old)),
            (None, new) => Self::Added(shown(new.as_deref().unwrap_or_default())),
        }
    }

    pub(crate) fn verb(&self) -> &'static str {
        match self {
            Self::Added(_) => "added",
            Self::Removed(_) => "removed",
            Self::Moved(_) => "moved",
            Self::Replaced(..) | Self::Reworded(_) => "changed",
        }
    }
}

/// A value whose type may be all that changed, so text gets quotes and a list brackets.
fn typed(value: &Value) -> String {
    match value {
        Value::Text(text) => format!("\"{}\"", printable(text)),
        Value::List(_) => format!("[{}]", one_line(value)),
        _ => after_colon(value),
    }
}

/// Two versions of a text.
pub(crate) struct Rewording<'a> {
    old: &'a str,
    new: &'a str,
    stretches: Vec<Stretch<'a>>,
}

/// How a [`Rewording`] reads best where there is no room to set it side by side.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Both versions on one line.
    Short,
    /// One text with the changed words marked.
    Interleaved,
    /// Each version on a line of its own.
    Rewritten,
}

/// A printable part of a text, and whether the other version lacks it.
pub(crate) struct Piece {
    pub(crate) text: String,
    pub(crate) is_changed: bool,
}

impl<'a> Rewording<'a> {
    pub(crate) fn new(old: &'a str, new: &'a str) -> Self {
        Self { old, new, stretches: stretches(old, new) }
    }

    pub(crate) fn shape(&self) -> Shape {
        match self.old.len().max(self.new.len()) {
            ..=SHORT_TEXT => Shape::Short,
            _ if Extent::of(&self.stretches).is_tangled() => Shape::Rewritten,
            _ => Shape::Interleaved,
        }
    }

    /// The old and the new text, in pieces.
    pub(crate) fn sides(&self) -> [Vec<Piece>; 2] {
        // Naming look-alikes helps to find a small change, and would only litter a rewritten text.
        if self.shape() != Shape::Short && Extent::of(&self.stretches).is_rewritten() {
            return [self.old, self.new]
                .map(|it| vec![Piece { text: printable(it).into(), is_changed: true }]);
        }
        [0, 1].map(|side| {
            let piece = |stretch: &Stretch<'_>| match *stretch {
                Stretch::Same(text) => Piece { text: printable(text).into(), is_changed: false },
                Stretch::Changed(old, new) => {
                    Piece { text: revealed([old, new][side]).into(), is_changed: true }
                }
            };
            self.stretches.iter().map(piece).filter(|piece| !piece.text.is_empty()).collect()
        })
    }

    /// The old and the new text whole, in quotes if either needs them.
    pub(crate) fn whole(&self) -> [String; 2] {
        let quote = if needs_quotes(self.old) || needs_quotes(self.new) { "\"" } else { "" };
        self.sides().map(|pieces| {
            let text: String = pieces.into_iter().map(|piece| piece.text).collect();
            format!("{quote}{text}{quote}")
        })
    }

    /// One text, with long unchanged stretches cut. `mark` is given the words of each part, and
    /// whether they were removed, added or kept.
    pub(crate) fn interleaved(&self, mark: impl Fn(Option<Op>, &str) -> String) -> String {
        let changed = |op, text: String| match text.len() {
            0 => text,
            spaces if text.bytes().all(|byte| byte == b' ') => {
                mark(Some(op), &"<space>".repeat(spaces))
            }
            _ => mark(Some(op), &text),
        };
        in_brief(&self.stretches, |stretch| match stretch {
            Stretch::Same(text) => mark(None, &printable(text)),
            Stretch::Changed(old, new) => {
                let [old, new] = [old, new].map(|text| revealed(text).into_owned());
                changed(Op::Removed, old) + &changed(Op::Added, new)
            }
        })
    }
}

/// The record's id, if people would know it by that as well as by its name. A UUID or a number
/// says nothing to them.
pub(crate) fn handle(change: &Change) -> Option<String> {
    let id = change.key().split('#').next().unwrap_or_default();
    let is_word = id.contains(|it: char| it.is_alphabetic() && !it.is_ascii_hexdigit());
    (is_word && !change.label().starts_with(id)).then(|| printable(&shorten(id)).into_owned())
}

/// Why the change is breaking, unless its being a removal says all.
pub(crate) fn breaking_reason(change: &Change) -> Option<String> {
    let reason = change.breaking.as_ref().filter(|reason| *reason != change.op().as_str());
    reason.map(|reason| printable(reason).into_owned())
}
