//! Finds the square brackets in a text, and tells the effects among them from the rest.

use std::ops::Range;

use loreport_ir::{Node, Span};

use crate::expression::{self, Atom, AtomRole, Expression, Spanned, is_false_minus};
use crate::meaning::vocabulary;

/// From a `[` to the next `]`. Brackets do not nest.
pub(crate) struct Bracket<'a> {
    /// The offset of the `[`.
    pub(crate) start: usize,
    /// What follows it, up to the next bracket of either sort or to the end.
    pub(crate) inside: &'a str,
    pub(crate) is_closed: bool,
}

pub(crate) fn brackets(text: &str) -> impl Iterator<Item = Bracket<'_>> {
    text.match_indices('[').map(|(start, _)| {
        let rest = &text[start + 1..];
        let (inside, after) = rest.split_at(rest.find(['[', ']']).unwrap_or(rest.len()));
        Bracket { start, inside, is_closed: after.starts_with(']') }
    })
}

/// The brackets of `text` that are effects, with their expressions.
pub(crate) fn effects(text: &str) -> impl Iterator<Item = (Bracket<'_>, Vec<Spanned>)> {
    let closed = brackets(text).filter(|bracket| bracket.is_closed);
    closed.filter_map(|bracket| as_effect(bracket.inside).map(|parsed| (bracket, parsed)))
}

/// `[Armor]` and `[see page 12]` have the shape of an effect too, so one must also do something.
pub(crate) fn as_effect(inside: &str) -> Option<Vec<Spanned>> {
    expression::parse(inside)
        .ok()
        .filter(|parsed| parsed.iter().any(|located| acts(&located.expression)))
}

fn acts(expression: &Expression) -> bool {
    let is_reference = |atom: &Atom| {
        matches!(atom.role, AtomRole::Effect | AtomRole::Edge)
            && atom.word.starts_with(char::is_alphabetic)
    };
    let has_verb = expression.terms.len() > 1 && vocabulary::is_verb(&expression.terms[0][0].word);
    let has_marks = expression.scope.is_some() || expression.amount.is_some();
    // `[2d6+1]` and `[pages 3-4]` end in a number before their sign.
    let is_arithmetic = expression.atoms().last().is_some_and(Atom::is_number);
    !is_arithmetic && (has_marks || has_verb || expression.atoms().any(is_reference))
}

/// Whether `letter` looks like a space and is not.
pub(crate) fn is_false_space(letter: char) -> bool {
    letter.is_whitespace() && !letter.is_ascii()
}

impl Bracket<'_> {
    /// The brackets and what they hold.
    pub(crate) fn range(&self) -> Range<usize> {
        self.start..self.start + 1 + self.inside.len() + usize::from(self.is_closed)
    }

    /// Where a range of `inside` is in the whole text.
    pub(crate) fn locate(&self, range: &Range<usize>) -> Range<usize> {
        self.start + 1 + range.start..self.start + 1 + range.end
    }

    /// `inside` with real minus signs and spaces in place of their look-alikes.
    pub(crate) fn repaired(&self) -> String {
        self.inside.replace(is_false_minus, "-").replace(is_false_space, " ")
    }

    /// Whether this is an effect, or was evidently meant to be one.
    pub(crate) fn resembles_effect(&self) -> bool {
        let repaired = self.repaired();
        let mut words =
            repaired.split(|letter: char| !letter.is_alphanumeric()).filter(|w| !w.is_empty());
        as_effect(&repaired).is_some() || words.next().is_some_and(vocabulary::is_known)
    }

    /// The `expression` fields for `parsed`, placed within the text of `source`.
    pub(crate) fn fields(&self, parsed: &[Spanned], source: &Node) -> Vec<Node> {
        let field = |located: &Spanned| {
            located.expression.to_node().at(part(source, self.locate(&located.range)))
        };
        parsed.iter().map(field).collect()
    }
}

/// The place of a range of `source`'s text. Escapes and tags shift offsets, so where its span is
/// longer than its text, the whole span has to do.
pub(crate) fn part(source: &Node, range: Range<usize>) -> Span {
    let whole = source.span.range();
    if whole.len() == source.text().len() {
        Span::new(source.span.file, whole.start + range.start..whole.start + range.end)
    } else {
        source.span
    }
}

/// A range of `source`'s text as a field of its own.
pub(crate) fn excerpt(name: &str, source: &Node, range: Range<usize>) -> Node {
    Node::leaf(name, &source.text()[range.clone()]).at(part(source, range))
}
