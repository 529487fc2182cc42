//! How the fields of a metaphysic show in someone's own table.

use loreport_ir::headings::{Clue, Values};

use crate::field::Field;
use crate::pair::{Pair, RATES};
use crate::spellings::{fold, guess};

/// Each field with its clue.
pub(crate) fn clues() -> impl Iterator<Item = (Field, Clue)> {
    Field::all().map(|field| {
        let clue = Clue::ranked_by(field.name(), move |heading| {
            let (guessed, rank) = guess(heading)?;
            (first_rate(guessed, heading) == field).then_some(rank)
        });
        (field, if field == Field::Name { clue.holding(Values::Names).required() } else { clue })
    })
}

/// The program's labels for a box of two rates say "after level 5", as the second alone would.
fn first_rate(field: Field, heading: &str) -> Field {
    let heading = fold(heading);
    let holds_both = |Pair([first, second]): &Pair| {
        field == *second && (heading == fold(first.label()) || heading.contains("creation"))
    };
    RATES.into_iter().find(holds_both).map_or(field, |Pair([first, _])| first)
}
