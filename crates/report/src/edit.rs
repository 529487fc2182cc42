//! One change as a reader sees it, shared by the text, Markdown and HTML reports.

use loreport_diff::{Change, FieldChange, Op};
use loreport_ir::wording::shorten;
use loreport_ir::{Node, TEXT, Value};

use crate::blocks::{Face, Line};
use crate::comparison::CommentChange;
use crate::records::{after_colon, one_line};
use crate::visible::{code_point, is_deceptive, needs_quotes, printable};
use crate::words::{Extent, Stretch, in_brief, stretches};

/// Up to this many bytes, both versions of a text are shown whole.
const SHORT_TEXT: usize = 40;

/// What is said of a record whose place is data.
pub(crate) const MOVED: &str = "moved, and the order of these records counts";

/// What is said of texts that still read the same.
pub(crate) const TYPOGRAPHY: &str = "only quotes, dashes, capitals or spacing";

/// A field's printable path. An element's text goes by the element's name.
pub(crate) fn field_name(path: &str) -> String {
    let element = path.strip_suffix(TEXT).and_then(|parents| parents.strip_suffix(" > "));
    printable(element.unwrap_or(path)).into_owned()
}

/// What happened to a field or a comment. Every `String` is printable.
pub(crate) enum ShownEdit<'a> {
    Added(String),
    Removed(String),
    Moved(String),
    /// One value took the place of another.
    Replaced(String, String),
    Reworded(Rewording<'a>),
}

impl<'a> ShownEdit<'a> {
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
pub(crate) enum Fitting {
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
    /// The code points of its look-alikes, where they may be all that changed.
    pub(crate) tooltip: Option<String>,
}

impl Piece {
    pub(crate) fn kept(text: String) -> Self {
        Self { text, is_changed: false, tooltip: None }
    }

    pub(crate) fn changed(text: String) -> Self {
        Self { text, is_changed: true, tooltip: None }
    }

    fn with_tooltip(self) -> Self {
        let mut look_alikes: Vec<_> =
            self.text.chars().filter(|&letter| is_deceptive(letter)).collect();
        look_alikes.sort_unstable();
        look_alikes.dedup();
        let names: Vec<_> = look_alikes.into_iter().map(code_point).collect();
        Self { tooltip: (!names.is_empty()).then(|| names.join(" ")), ..self }
    }
}

impl<'a> Rewording<'a> {
    pub(crate) fn new(old: &'a str, new: &'a str) -> Self {
        Self { old, new, stretches: stretches(old, new) }
    }

    pub(crate) fn shape(&self) -> Fitting {
        match self.old.len().max(self.new.len()) {
            ..=SHORT_TEXT => Fitting::Short,
            _ if Extent::of(&self.stretches).is_tangled() => Fitting::Rewritten,
            _ => Fitting::Interleaved,
        }
    }

    /// The old and the new text, in pieces.
    pub(crate) fn sides(&self) -> [Vec<Piece>; 2] {
        // Naming look-alikes helps to find a small change, and would only litter a rewritten text.
        if self.shape() != Fitting::Short && Extent::of(&self.stretches).is_rewritten() {
            return [self.old, self.new].map(|text| vec![Piece::changed(printable(text).into())]);
        }
        [0, 1].map(|side| {
            let piece = |stretch: &Stretch<'_>| match *stretch {
                Stretch::Same(text) => Piece::kept(printable(text).into()),
                Stretch::Changed(old, new) => {
                    Piece::changed(printable([old, new][side]).into()).with_tooltip()
                }
            };
            self.stretches.iter().map(piece).filter(|piece| !piece.text.is_empty()).collect()
        })
    }

    /// The old and the new text whole, in quotes if either needs them.
    pub(crate) fn whole(&self) -> [Line; 2] {
        let quote = (needs_quotes(self.old) || needs_quotes(self.new)).then_some("\"");
        self.sides().map(|pieces| {
            // Escaping depends on the neighbouring letters, so plain parts are shown together.
            let runs = pieces.chunk_by(|a, b| a.tooltip.is_none() && b.tooltip.is_none());
            let run = |run: &[Piece]| {
                let text: String = run.iter().map(|piece| piece.text.as_str()).collect();
                Line::of(if run[0].tooltip.is_some() { Face::Revealed } else { Face::Plain }, text)
            };
            runs.map(run).fold(Line::from(quote), Line::then).then(quote)
        })
    }

    /// One text with what was removed and added marked, and long unchanged stretches cut.
    pub(crate) fn interleaved(&self) -> Line {
        let changed = |op, text: &str| match text.len() {
            0 => Line::default(),
            spaces if text.bytes().all(|byte| byte == b' ') => {
                Line::of(Face::Marked(op), "<space>".repeat(spaces))
            }
            _ => Line::of(Face::Marked(op), printable(text)),
        };
        let parts = in_brief(&self.stretches, |stretch| match stretch {
            Stretch::Same(text) => Line::from(&*printable(text)),
            Stretch::Changed(old, new) => changed(Op::Removed, old).then(changed(Op::Added, new)),
        });
        parts.into_iter().fold(Line::default(), Line::then)
    }
}

/// The record's kind, its [`handle`], and its former name between these quotes.
pub(crate) fn facts(change: &Change, [open, close]: [char; 2]) -> Vec<String> {
    let former = change.renamed_from().map(|old| format!("was {open}{}{close}", printable(old)));
    let facts = [Some(printable(&change.kind).into_owned()), handle(change), former];
    facts.into_iter().flatten().collect()
}

/// The record's id, if people would know it by that as well as by its name. A UUID or a number
/// says nothing to them.
pub(crate) fn handle(change: &Change) -> Option<String> {
    let id = change.key().split('#').next().unwrap_or_default();
    let is_word = id.contains(|letter: char| letter.is_alphabetic() && !letter.is_ascii_hexdigit());
    (is_word && !change.label().starts_with(id)).then(|| printable(&shorten(id)).into_owned())
}

/// Why the change is breaking. `None` for a removal, which needs no explanation.
pub(crate) fn breaking_reason(change: &Change) -> Option<String> {
    let reason = change.breaking.as_ref().filter(|reason| *reason != change.op().as_str());
    reason.map(|reason| printable(reason).into_owned())
}
