//! How the fields of an effect show in someone's own sheet.

use loreport_ir::columns::items;
use loreport_ir::headings::spellings::{DESCRIPTION, NAME, NOTES};
use loreport_ir::headings::{Clue, Values};

use crate::expression::fields::EXPRESSION;
use crate::expression::parse;
use crate::{EFFECT, XML, label};

const EFFECT_NAMES: &str = "condition status state edge hindrance ability power buff effect \
    zustand talent handicap effekt";
const EXPRESSIONS: &str = "modifier mod bonus penalty penalties effect code formula mechanics \
    modifikator modifikatoren wirkung auswirkung effekt";

pub(super) fn clues(dialect: &str, kind: &str) -> Vec<Clue> {
    let name = Clue::new(label::NAME, &[NAME, EFFECT_NAMES]).or_called(kind);
    let mut clues = vec![name.holding(Values::Names).required()];
    if kind != EFFECT {
        clues.push(Clue::new("description", &[DESCRIPTION, NOTES]).holding(Values::Prose));
        return clues;
    }
    let expression = Clue::new(EXPRESSION, &[EXPRESSIONS]);
    clues
        .push(expression.holding(Values::Notation(is_effect)).respelled_by(in_notation).required());
    if dialect == XML {
        clues.push(Clue::new("duration", &["rounds lasts dauer runden"]).holding(Values::Numbers));
    }
    clues
}

/// Any word parses as an expression, so this wants an amount or a sign of the notation too.
fn is_effect(cell: &str) -> bool {
    let inside = cell.trim().trim_start_matches('[').trim_end_matches(']');
    parse(inside).is_ok_and(|parsed| {
        inside.contains(['#', '$', '@']) || parsed.iter().any(|one| one.expression.amount.is_some())
    })
}

/// `Toughness +1, Pace -2` for `+1 to Toughness; Pace, -2`.
fn in_notation(cell: &str) -> Option<String> {
    const FILLERS: [&str; 5] = ["to", "on", "auf", "roll", "rolls"];

    if is_effect(cell) {
        return None;
    }
    let amount = |word: &str| word.replace(['−', '–'], "-").parse::<i32>().ok();
    let mut expressions = Vec::new();
    let (mut subject, mut size) = (Vec::new(), None);
    for item in items(cell) {
        // Only an amount that stands alone belongs to the item before it.
        if !subject.is_empty() && amount(item).is_none() {
            return None;
        }
        for word in item.split_whitespace().filter(|word| !FILLERS.contains(word)) {
            match (amount(word), size) {
                (Some(_), Some(_)) => return None,
                (Some(number), None) => size = Some(number),
                (None, _) => subject.push(word),
            }
        }
        if let Some(size) = size.take() {
            expressions.push(format!("{} {size:+}", subject.join(" ")));
            subject.clear();
        }
    }
    let text = expressions.join(", ");
    (subject.is_empty() && is_effect(&text)).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::in_notation;

    #[test]
    fn a_bonus_in_words_becomes_an_expression() {
        for (cell, expected) in [
            ("+1 to Toughness; −2 Pace", Some("Toughness +1, Pace -2")),
            ("Notice, 2", Some("Notice +2")),
            ("Parry -2", None),
            ("slow, -2 Pace", None),
            ("+1 Pace for 3 rounds", None),
            ("-2", None),
        ] {
            assert_eq!(in_notation(cell).as_deref(), expected, "{cell}");
        }
    }
}
