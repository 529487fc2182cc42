//! How the fields of a metaphysic show in someone's own table.

use crate::prerequisites::Requirements;
use loreport_ir::entry::phrases;
use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use loreport_ir::headings::{Clue, Values};

use crate::field::Field;
use crate::pair::{FieldPair, RATES};
use crate::spellings::{fold, guess};

/// Each field with its clue.
pub(crate) fn clues() -> impl Iterator<Item = (Field, Clue)> {
    // Every field's clue is asked about every heading, and one guess answers them all.
    let guesses = Rc::new(RefCell::new(HashMap::<String, Option<(Field, usize)>>::default()));
    Field::all().map(move |field| {
        let guesses = Rc::clone(&guesses);
        let clue = Clue::ranked_by(field.name(), move |heading| {
            let mut guesses = guesses.borrow_mut();
            let guessed = guesses.get(heading).copied().unwrap_or_else(|| {
                let guessed =
                    guess(heading).map(|(field, rank)| (first_rate(field, heading), rank));
                *guesses.entry(heading.to_owned()).or_insert(guessed)
            });
            guessed.filter(|(guessed, _)| *guessed == field).map(|(_, rank)| rank)
        });
        let clue = match field {
            Field::Name => clue.holding(Values::Names).required(),
            Field::Book => clue.holding(Values::Books),
            Field::Page => clue.holding(Values::Pages),
            Field::Prerequisites => clue.respelled_by(in_notation),
            _ if field.is_number() => clue.holding(Values::Numbers),
            _ => clue,
        };
        (field, clue)
    })
}

/// The program's labels for a box of two rates say "after level 5", as the second alone would.
fn first_rate(field: Field, heading: &str) -> Field {
    let heading = fold(heading);
    let holds_both = |FieldPair([first, second]): &FieldPair| {
        field == *second && (heading == fold(first.label()) || heading.contains("creation"))
    };
    RATES.into_iter().find(holds_both).map_or(field, |FieldPair([first, _])| first)
}

/// `Tide Call,2||Salt Ward,1` for `Tide Call 2 or Salt Ward`.
fn in_notation(cell: &str) -> Option<String> {
    let found = phrases::prerequisites(cell).filter(|_| Requirements::parse(cell).is_err())?;
    let needs: Vec<_> =
        found.needs.iter().map(|need| format!("{},{}", need.name, need.level)).collect();
    Some(needs.join(if found.is_any { "||" } else { "&&" }))
}
