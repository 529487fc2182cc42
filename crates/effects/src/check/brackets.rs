//! Brackets that were meant as effects and stayed text.

use loreport_ir::wording::shorten;
use loreport_ir::{Diagnostic, Node, Severity};

use super::expressions::missing_sign;
use crate::bracket::{self, Bracket, is_false_space, part};
use crate::expression::{self, Fault, Operator, is_false_minus};
use crate::meaning::vocabulary;

/// A text with more mistakes than this is no label, and listing them all would help nobody.
const MOST_FINDINGS: usize = 100;

/// The kind of text being checked. Brackets in a label are surely effects; in prose they may not
/// be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TextKind {
    /// A line of a list, which is Savage Worlds.
    Line,
    /// A label in XML, which may be of another ruleset.
    Label,
    Prose,
}

pub(super) fn check(source: &Node, context: TextKind) -> Vec<Diagnostic> {
    let mut found: Vec<_> = unopened(source, context).into_iter().collect();
    if context == TextKind::Line {
        found.extend(trailing_comment(source));
    }
    let mut brackets = bracket::brackets(source.text()).peekable();
    while found.len() < MOST_FINDINGS
        && let Some(bracket) = brackets.next()
    {
        // A run of `[` is one mistake.
        let is_open = |bracket: &Bracket| !bracket.is_closed;
        if is_open(&bracket) && bracket.inside.is_empty() && brackets.peek().is_some_and(is_open) {
            continue;
        }
        let is_evident = bracket.resembles_effect();
        // Other rulesets write `[ATK: 1]`.
        let is_likely = context == TextKind::Line
            || (context == TextKind::Label && !bracket.inside.contains(':'));
        if !is_evident && !is_likely {
            continue;
        }
        let mut own = look_alikes(source, &bracket);
        if !bracket.is_closed {
            let problem = Diagnostic::error("unclosed-bracket", "this `[` is never closed");
            own.push(problem.help("end the effect with `]`").at(part(source, bracket.range())));
        } else if own.is_empty() {
            own.extend(mistakes(source, &bracket, context));
        }
        found.extend(own);
    }
    found
}

/// Whether each `[` under `node` is closed, once its runs of text are joined.
pub(super) fn are_all_closed(node: &Node) -> bool {
    let mut text = String::new();
    node.walk(&mut |part| text.push_str(part.as_text().unwrap_or_default()));
    bracket::brackets(&text).all(|bracket| bracket.is_closed)
}

/// Only a whole line can be a comment, since a label may hold `#` and `//`.
fn trailing_comment(source: &Node) -> Option<Diagnostic> {
    let text = source.text();
    let is_outside = |&at: &usize| text[..at].rfind('[') <= text[..at].rfind(']');
    let at = ["# ", "// "].iter().filter_map(|mark| text.find(mark)).filter(is_outside).min()?;
    let problem =
        Diagnostic::warning("trailing-comment", "this is part of the label, not a comment");
    Some(problem.help("put a comment on a line of its own").at(part(source, at..text.len())))
}

/// An effect that lacks its `[`, or both brackets.
fn unopened(source: &Node, context: TextKind) -> Option<Diagnostic> {
    let text = source.text();
    if context == TextKind::Prose || text.contains('[') {
        return None;
    }
    if let Some(at) = text.find(']') {
        let problem = Diagnostic::error("unclosed-bracket", "this `]` closes nothing");
        return Some(problem.help("start the effect with `[`").at(part(source, at..at + 1)));
    }
    if context != TextKind::Line {
        return None;
    }
    let parsed = bracket::as_effect(text)?;
    let expression = &parsed.first()?.expression;
    expression
        .amount
        .and(expression.atoms().last())
        .filter(|atom| vocabulary::is_known(&atom.word))?;
    let problem = Diagnostic::warning("missing-brackets", "outside brackets this has no effect");
    Some(problem.help("write it like `Off Balance [Parry -2]`").at(source.span))
}

/// The first false minus sign and the first false space, where mending them gives an effect.
fn look_alikes(source: &Node, bracket: &Bracket<'_>) -> Vec<Diagnostic> {
    let repaired = bracket.repaired();
    let find = |is_false: fn(char) -> bool, code, real: &str| {
        let (at, letter) = bracket.inside.char_indices().find(|(_, letter)| is_false(*letter))?;
        let message = format!("U+{:04X} looks like {real}, but is not one", u32::from(letter));
        let problem = Diagnostic::error(code, message).help(format!("write `[{repaired}]`"));
        Some(problem.at(part(source, bracket.locate(&(at..at + letter.len_utf8())))))
    };
    let has_amount = repaired.contains(|letter: char| letter.is_ascii_digit());
    if bracket::as_effect(&repaired).is_none() && !(has_amount && bracket.resembles_effect()) {
        return Vec::new();
    }
    let minus = find(is_false_minus, "look-alike-minus", "the minus sign `-`");
    minus.into_iter().chain(find(is_false_space, "no-break-space", "a space")).collect()
}

fn mistakes(source: &Node, bracket: &Bracket<'_>, context: TextKind) -> Vec<Diagnostic> {
    let (inside, is_prose) = (bracket.inside, context == TextKind::Prose);
    let shown = shorten(inside);
    let fault = match expression::parse(inside) {
        Err(fault) => fault,
        Ok(parsed) => {
            let unsigned = parsed.iter().filter_map(|located| {
                Some(
                    missing_sign(&located.expression)?
                        .at(part(source, bracket.locate(&located.range))),
                )
            });
            let mut found: Vec<_> = unsigned
                .filter(|finding| !is_prose || finding.severity == Severity::Error)
                .collect();
            if found.is_empty() && !is_prose && bracket.resembles_effect() {
                let message = format!("`[{shown}]` has no amount, so it is plain text");
                let problem = Diagnostic::warning("undocumented-form", message);
                found.push(problem.help("add one, such as `+1`").at(part(source, bracket.range())));
            }
            return found;
        }
    };
    let Fault { at, expected } = fault;
    let place = part(source, bracket.locate(&(at..inside.ceil_char_boundary(at + 1))));
    if expected == Fault::KEYWORD && inside[at..].starts_with(Operator::SIGNS) {
        let problem = Diagnostic::error("missing-name", "this amount has no keyword before it");
        return vec![problem.help("say what it changes, as in `Parry -2`").at(place)];
    }
    if is_prose && !inside.contains(Operator::SIGNS) {
        return Vec::new();
    }
    let is_sure = !is_prose && bracket.resembles_effect();
    let severity = if is_sure { Severity::Error } else { Severity::Warning };
    let message = format!("`[{shown}]` is no effect: expected {expected} here");
    let help = "an effect looks like `[Parry -2, Shooting = 3d]`, where `3d` is step 3, a d8";
    vec![Diagnostic::new(severity, "malformed-effect", message).help(help).at(place)]
}
