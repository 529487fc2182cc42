//! How the fields of an effect show in someone's own sheet.

use crate::meaning::vocabulary::{is_among, is_known};
use loreport_ir::columns::items;
use loreport_ir::entry::phrases;
use loreport_ir::headings::Kind;
use loreport_ir::headings::spellings::{DESCRIPTION, NAME, NOTES};
use loreport_ir::headings::{Clue, Values};

use crate::expression::fields::EXPRESSION;
use crate::expression::parse;
use crate::{EFFECT, XML, label};

const EFFECT_NAMES: &str = "condition status state edge hindrance ability power buff effect \
    zustand talent handicap effekt";
const EXPRESSIONS: &str = "modifier mod bonus penalty penalties effect code formula mechanics \
    modifikator modifikatoren wirkung auswirkung effekt";

/// The kinds that a database may get from a table, with their other names.
const KINDS: [(&str, &str); 6] = [
    (EFFECT, "condition status zustand zustände effekt"),
    ("edge", "talent talente"),
    ("hindrance", "handicap"),
    ("ability", "special"),
    ("power", "spell macht mächte"),
    ("item", "gear equipment ausrüstung gegenstand"),
];

pub(super) fn kinds(dialect: &str) -> Vec<Kind> {
    let kinds = KINDS.iter().filter(|(name, _)| dialect == XML || *name == EFFECT);
    kinds.map(|&(name, words)| Kind { words, ..Kind::named(name) }).collect()
}

pub(super) fn clues(dialect: &str, kind: &Kind) -> Vec<Clue> {
    let own_name = KINDS.iter().find(|(name, _)| *name == kind.name).map_or("", |(name, _)| name);
    let name = Clue::new(label::NAME, &[NAME, own_name, kind.words, EFFECT_NAMES]);
    let mut clues = vec![name.holding(Values::Names).required()];
    let text =
        |field| Clue::new(field, &[DESCRIPTION, "benefit effect", NOTES]).holding(Values::Prose);
    match kind.name.as_str() {
        EFFECT => {
            let expression =
                Clue::new(EXPRESSION, &[EXPRESSIONS]).holding(Values::Notation(is_effect));
            clues.push(expression.respelled_by(in_notation).required());
            clues.extend((dialect == XML).then(|| {
                Clue::new("duration", &["rounds lasts dauer runden"]).holding(Values::Numbers)
            }));
        }
        "item" => clues.extend([
            Clue::new("cost", &["price kosten preis"]).holding(Values::Prices),
            Clue::new("weight", &["wt gewicht"]).holding(Values::Numbers),
            text("text"),
        ]),
        _ => clues.push(text("description")),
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

/// `Toughness +1, Pace -2` for `+1 to Toughness; Pace, -2`, if all of the cell is understood.
fn in_notation(cell: &str) -> Option<String> {
    // An amount in a column of its own has been joined to its trait with a comma.
    let mut text = String::new();
    for item in items(cell) {
        let (subject, last) = item.rsplit_once(' ').unwrap_or(("", item));
        match last.parse::<i32>() {
            Ok(size) if subject.is_empty() => text += &format!(" {size:+}"),
            Ok(size) if !last.starts_with(['+', '-']) && is_among(subject, SETTABLE) => {
                return (item == cell).then(|| format!("{subject} = {size}"));
            }
            Ok(size) if is_known(subject) => text += &format!(",{subject} {size:+}"),
            _ => text += &format!(",{item}"),
        }
    }
    let subject = |words: &str| {
        let is_name = |word: &str| is_known(word) || word.starts_with(char::is_uppercase);
        (!words.is_empty() && words.split(' ').all(is_name)).then(|| words.to_owned())
    };
    let stated = phrases::modifiers(&text, &subject);
    let spelt = stated.modifiers.iter().map(|modifier| {
        format!(
            "{} {:+}{}",
            modifier.subject.value,
            modifier.amount.unwrap_or_default(),
            modifier.form
        )
    });
    Some(spelt.collect::<Vec<_>>().join(", "))
        .filter(|spelt| stated.is_whole && is_effect(spelt) && spelt != cell)
}

/// What a bare number sets, where it would add to anything else.
const SETTABLE: [&str; 3] = ["Pace", "Parry", "Toughness"];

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
