//! What an expression does, in plain English.

use loreport_ir::wording::{count, series};

use super::vocabulary::{AmountKeyword, ILLUMINATION, Multiplier, is_among};
use super::{Meaning, meanings};
use crate::expression::{Amount, Atom, AtomRole, Expression, Operator, Scope, Unit};

const UNDOCUMENTED: &str = "not a documented form";

pub(crate) fn explain(expression: &Expression) -> String {
    let meanings = meanings(expression);
    if meanings.iter().any(|meaning| meaning.documented_otherwise(expression).is_some()) {
        return UNDOCUMENTED.to_owned();
    }
    let clauses = series(meanings.iter().map(|meaning| clause(meaning, expression)), "and");
    match expression.scope {
        Some(Scope::OneUse) => format!("{clauses}, for this attack or power only"),
        // These two say so themselves.
        Some(Scope::Incoming) if meanings.iter().all(names_the_target) => clauses,
        Some(Scope::Incoming) => format!("{clauses}, when aimed at the bearer"),
        None => clauses,
    }
}

fn names_the_target(meaning: &Meaning<'_>) -> bool {
    match meaning {
        Meaning::Adjust { form, .. } => form.amounts.is_empty(),
        other => matches!(other, Meaning::Multiply { .. }),
    }
}

fn clause(meaning: &Meaning<'_>, expression: &Expression) -> String {
    match (meaning, expression.amount) {
        (Meaning::Adjust { form, qualifier }, Some(amount)) => adjustment(form, qualifier, amount),
        (Meaning::Apply(atoms), _) => format!("applies {}", references(atoms)),
        (Meaning::IgnoreEffects(atoms), None) => format!("ignores {}", references(atoms)),
        (Meaning::IgnoreEffects(atoms), Some(Amount { size, .. })) => {
            format!("ignores up to {size} of the penalty from {}", references(atoms))
        }
        (Meaning::IgnorePenalty(source), Some(Amount { size, .. })) => {
            format!("ignores up to {size} of the penalty from {source}")
        }
        (Meaning::Multiply { multiplier, damage_type, .. }, _) => {
            let verb = if expression.scope == Some(Scope::Incoming) { "takes" } else { "deals" };
            let kind = spaced(damage_type);
            let which = if kind.is_empty() { "all " } else { &kind };
            match multiplier {
                Multiplier::Halve => format!("the bearer {verb} half {kind}damage"),
                Multiplier::Double => format!("the bearer {verb} double {kind}damage"),
                Multiplier::Normal => format!("the bearer {verb} ordinary {kind}damage"),
                Multiplier::Invulnerability => {
                    format!("the bearer is invulnerable to {which}damage")
                }
                Multiplier::Immunity => format!("the bearer is immune to {which}damage"),
            }
        }
        (Meaning::Move(Multiplier::Halve), _) => "total movement is halved".to_owned(),
        (Meaning::Move(_), _) => "total movement is doubled".to_owned(),
        _ => UNDOCUMENTED.to_owned(),
    }
}

fn adjustment(
    form: &AmountKeyword,
    qualifier: &str,
    Amount { operator, size, unit }: Amount,
) -> String {
    let subject = form.subject.replace("{}", &spaced(qualifier)).replace(" against damage", "");
    let owner = if form.keyword.is_empty() { qualifier } else { &subject };
    let die = format!("the {owner} {}", if unit == Unit::WildDie { "Wild Die" } else { "die" });
    let steps = count(size as usize, "step");
    match (operator, unit) {
        (Operator::Assign, Unit::Points) => format!("{owner} becomes {size}"),
        (_, Unit::Points) => format!("{}{size} to {subject}", operator.sign()),
        (Operator::Assign, _) => format!("{die} becomes {}", die_at(size)),
        (Operator::Add, _) => format!("{die} goes up {steps}"),
        (Operator::Subtract, _) => format!("{die} goes down {steps}"),
    }
}

fn die_at(step: u32) -> String {
    match step {
        0 => "step 0, which is below d4".to_owned(),
        1..=5 => format!("d{}", 2 * step + 2),
        _ => format!("d12+{}", step - 5),
    }
}

fn references(atoms: &[&Atom]) -> String {
    let name = |atom: &&Atom| match atom.role {
        AtomRole::Edge => format!("the Edge {}", atom.word),
        _ if is_among(&atom.word, [ILLUMINATION]) => "any lighting".to_owned(),
        _ => format!("the effect {}", atom.word),
    };
    series(atoms.iter().map(name), "and")
}

fn spaced(words: &str) -> String {
    if words.is_empty() { String::new() } else { format!("{words} ") }
}
