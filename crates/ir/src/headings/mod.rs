//! The header search: which row of a table holds its headings, and which field each one means.
//!
//! Every table with someone's own headings goes through here, whatever its format and its carrier.
//! A format supplies only the [`Clue`]s.

mod clue;
mod kind;
pub mod spellings;

pub use self::clue::{Clue, KEY_HEADING, LONGEST_HEADING, Rules, Values};
pub use self::kind::{Glossary, Kind};
use crate::wording::fold;

/// A header is looked for in this many rows, which leaves room for any title above it.
pub const SEARCHED_ROWS: usize = 30;

/// How sure it is that a column holds a field. Surer is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Sureness {
    /// Something points to it, but too little to act on.
    Possible,
    /// The heading is a usual word for the field, or the values are the field's own words.
    Likely,
    /// The heading is the field's own.
    Exact,
    /// The map's `[fields]` says so.
    Named,
}

impl Sureness {
    /// Whether the column is read as the field without asking.
    pub fn is_sure(self) -> bool {
        self > Self::Possible
    }
}

/// The position of the header among `rows`, with what `read` makes of it. That is the first row of
/// those in which `read` finds the most fields.
pub fn find_header<R, T>(
    rows: impl IntoIterator<Item = R>,
    mut read: impl FnMut(R) -> (usize, T),
) -> Option<(usize, T)> {
    let (mut best, mut most) = (None, 0);
    for (position, row) in rows.into_iter().take(SEARCHED_ROWS).enumerate() {
        let (fields, header) = read(row);
        if fields > most {
            (best, most) = (Some((position, header)), fields);
        }
    }
    best
}

/// The position of the heading that a map calls `name`. People do not match its case or spacing.
pub fn find_heading<'a>(
    mut headings: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> Option<usize> {
    let folded = fold(name);
    (headings.clone().position(|heading| heading == name))
        .or_else(|| headings.position(|heading| !folded.is_empty() && fold(heading) == folded))
}

/// Whether a row of these cells is a word such as `Total`, and nothing else but numbers.
pub fn is_total<'a>(cells: impl IntoIterator<Item = &'a str>) -> bool {
    const LABELS: &str =
        "total totals subtotal grandtotal sum count average summe gesamt gesamtsumme insgesamt";

    let (mut has_label, mut has_number) = (false, false);
    for cell in cells {
        // A label may have its number with it: `Total: 12 totems`.
        let word = cell.split(|letter: char| letter.is_ascii_digit()).next().unwrap_or_default();
        has_number |= word.len() < cell.len();
        if word.contains(char::is_alphabetic) {
            let word = fold(word);
            if !LABELS.split(' ').any(|label| label == word) {
                return false;
            }
            has_label = true;
        }
    }
    has_label && has_number
}
