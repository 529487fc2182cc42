//! Expressions that parse, and still will not do what was meant.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::wording::closest;
use loreport_ir::{Diagnostic, Severity};

use super::Expressions;
use crate::expression::{AtomRole, Expression};
use crate::meaning::vocabulary::{self, Multiplier};
use crate::meaning::{Meaning, meanings};

/// Shorter words get no suggestion, as too many differ by one letter: `Gun`, `Run`.
const SHORTEST_NEAR_MISS: usize = 4;

pub(super) fn check(group: &Expressions<'_>) -> Vec<Diagnostic> {
    let own = group.iter().filter_map(|(node, expression)| {
        let problem = missing_sign(expression).or_else(|| near_miss(expression));
        Some(problem.or_else(|| undocumented(expression))?.at(node.span))
    });
    own.chain(stacked_multipliers(group)).collect()
}

/// `Parry 2`. It is an error after a known word, and may be plain text after any other.
pub(super) fn missing_sign(expression: &Expression) -> Option<Diagnostic> {
    let [.., before, last] = expression.terms.as_slice() else { return None };
    let (before, number) = (before.last()?, &last.first().filter(|atom| atom.is_number())?.word);
    let is_sure = vocabulary::is_known(&before.word) || before.role != AtomRole::Keyword;
    let severity = if is_sure { Severity::Error } else { Severity::Warning };
    let message = format!("the `{number}` after `{before}` has no sign");
    let help = format!("write `+{number}`, `-{number}` or `={number}`");
    expression
        .amount
        .is_none()
        .then(|| Diagnostic::new(severity, "missing-sign", message).help(help))
}

fn near_miss(expression: &Expression) -> Option<Diagnostic> {
    let atoms =
        expression.atoms().filter(|atom| matches!(atom.role, AtomRole::Keyword | AtomRole::Linked));
    let words: Vec<_> = atoms.map(|atom| atom.word.as_str()).collect();
    let split = words.windows(2).find_map(|pair| {
        let joined = vocabulary::words().find(|word| word.eq_ignore_ascii_case(&pair.concat()))?;
        Some((pair.join(" "), joined))
    });
    let (word, known) = split.or_else(|| {
        let keywords = vocabulary::FORMS.iter().map(|form| form.keyword);
        let mut unknown = words.iter().filter(|word| !vocabulary::is_known(word));
        unknown.find_map(|word| {
            let known = closest(word, vocabulary::words().chain(keywords.clone()))?;
            (word.len() >= SHORTEST_NEAR_MISS).then(|| ((*word).to_owned(), known))
        })
    })?;
    let message = format!("`{word}` is not a known keyword, but is close to one");
    Some(Diagnostic::warning("near-miss-keyword", message).help(format!("did you mean `{known}`?")))
}

fn undocumented(expression: &Expression) -> Option<Diagnostic> {
    let advice =
        meanings(expression).iter().find_map(|meaning| meaning.documented_otherwise(expression))?;
    let message = format!("`{expression}` is not a form that the documentation allows");
    Some(Diagnostic::warning("undocumented-form", message).help(advice))
}

/// Only one multiplier applies to any damage. `Normal` for one type is how an exception is made.
fn stacked_multipliers(group: &Expressions<'_>) -> Vec<Diagnostic> {
    const ALL_DAMAGE: &str = "";
    const MOVEMENT: &str = "#movement";
    let mut by_target = HashMap::new();
    let mut first_typed = HashMap::new();
    let mut found = Vec::new();
    for (node, expression) in group {
        let scope = expression.scope;
        for meaning in meanings(expression) {
            let (target, rival) = match meaning {
                Meaning::Move(_) => (MOVEMENT.to_owned(), None),
                Meaning::Multiply { damage_type, .. } if damage_type == ALL_DAMAGE => {
                    (damage_type, first_typed.get(&scope).copied())
                }
                Meaning::Multiply { multiplier: Multiplier::Normal, damage_type, .. } => {
                    (damage_type.to_lowercase(), None)
                }
                Meaning::Multiply { damage_type, .. } => {
                    first_typed.entry(scope).or_insert(expression);
                    let general = by_target.get(&(scope, ALL_DAMAGE.to_owned())).copied();
                    (damage_type.to_lowercase(), general)
                }
                _ => continue,
            };
            if let Some(rival) = by_target.insert((scope, target), expression).or(rival) {
                let message = format!("`{expression}` does not stack with `{rival}`");
                let problem = Diagnostic::warning("stacked-multipliers", message);
                found.push(problem.help("only one multiplier applies; keep one").at(node.span));
            }
        }
    }
    found
}
