//! How the fields of an effect show in someone's own sheet.

use loreport_ir::headings::spellings::{DESCRIPTION, NAME, NOTES};
use loreport_ir::headings::{Clue, Values};

use crate::expression::fields::EXPRESSION;
use crate::expression::parse;
use crate::{EFFECT, XML, label};

const EFFECT_NAMES: &str = "condition status state effect zustand effekt";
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
    clues.push(expression.holding(Values::Notation(is_effect)).required());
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
