//! What a format knows that helps to find one of its fields in someone's own table.

use super::Sureness;
use crate::Value;
use crate::map::MapTable;
use crate::wording::singular;
use crate::wording::{closest, fold};

/// Words that add nothing to a heading: `Name of the totem`.
const FILLERS: [&str; 13] =
    ["and", "und", "of", "the", "a", "in", "what", "it", "its", "des", "der", "im", "s"];

/// The heading of a mapping's keys, which are the records' names if nothing else is.
pub const KEY_HEADING: &str = "key";

/// No heading is as long as a sentence, and skipping those saves time.
pub const LONGEST_HEADING: usize = 80;

/// Ranks a heading as a word for a field, lower being likelier.
type Ranking = Box<dyn Fn(&str) -> Option<usize>>;

/// How one field shows in a table that has someone's own headings.
pub struct Clue {
    /// The field's heading in loreport's own sheets.
    pub field: &'static str,
    /// What a person would call it, if not by its heading.
    pub label: &'static str,
    /// What the column's cells look like.
    pub values: Values,
    /// The words that the game chooses from here.
    pub words: &'static [&'static str],
    /// Other ways to write those words, each a set of pairs such as `sofort=I`. A column uses one set.
    pub codes: &'static [&'static str],
    /// The rules that the column's sentences may state.
    pub rules: Option<Rules>,
    /// The table of the map that translates the column's words.
    pub table: Option<MapTable>,
    /// Whether every record needs the field.
    pub is_required: bool,
    /// Gives the field's own spelling for a value as people type it: `12` for `p. 12`.
    pub respell: fn(&str) -> Option<String>,
    /// What the field takes, where that is no short list of words. It may be empty.
    pub advice: &'static str,
    rank: Ranking,
    doubtful: &'static str,
}

/// How the sentences in a column become the rules of a field.
#[derive(Clone, Copy)]
pub struct Rules {
    /// The field that gets them. It may be the column's own.
    pub field: &'static str,
    /// Its value, if a text states any rule for certain.
    pub read: fn(&str) -> Option<Value>,
}

/// What a column's cells look like.
#[derive(Clone, Copy)]
pub enum Values {
    /// Anything.
    Any,
    /// Short texts that differ from each other.
    Names,
    /// Sentences.
    Prose,
    /// Numbers.
    Numbers,
    /// Numbers, perhaps with letters and arithmetic: `12R`, `F-3`.
    Formulas,
    /// Money, which people write with a currency and in groups of three digits.
    Prices,
    /// Books, perhaps each with a page.
    Books,
    /// Pages, perhaps each with a book.
    Pages,
    /// Names with commas between them. Each goes under this path, such as `accessory/name`.
    List(&'static str),
    /// Nested fields, in loreport's notation.
    Tree,
    /// A notation that no other field has, which this function recognises.
    Notation(fn(&str) -> bool),
}

impl Clue {
    /// A field that goes by these words. Each list has [folded](fold) words with blanks between
    /// them, the likeliest first.
    pub fn new(field: &'static str, lists: &[&'static str]) -> Self {
        let words = lists.iter().flat_map(|list| list.split_whitespace());
        let words: Vec<_> = [fold(field)].into_iter().chain(words.map(str::to_owned)).collect();
        Self::ranked_by(field, move |heading| {
            let folded = fold(heading);
            let singular = singular(&folded);
            words.iter().position(|word| *word == folded || *word == singular)
        })
    }

    /// A field whose headings are too many to list.
    pub fn ranked_by(field: &'static str, rank: impl Fn(&str) -> Option<usize> + 'static) -> Self {
        Self {
            field,
            label: field,
            words: &[],
            codes: &[],
            rules: None,
            values: Values::Any,
            table: None,
            is_required: false,
            respell: |_| None,
            advice: "",
            rank: Box::new(rank),
            doubtful: "",
        }
    }

    /// Adds words that may well mean something else.
    #[must_use]
    pub fn or_perhaps(self, doubtful: &'static str) -> Self {
        Self { doubtful, ..self }
    }

    /// Says what the cells look like.
    #[must_use]
    pub fn holding(self, values: Values) -> Self {
        Self { values, ..self }
    }

    /// Says which table of the map translates the cells.
    #[must_use]
    pub fn translated_by(self, table: MapTable) -> Self {
        Self { table: Some(table), ..self }
    }

    /// Sets [`respell`](Self::respell).
    #[must_use]
    pub fn respelled_by(self, respell: fn(&str) -> Option<String>) -> Self {
        Self { respell, ..self }
    }

    /// Sets [`rules`](Self::rules).
    #[must_use]
    pub fn stating(self, field: &'static str, read: fn(&str) -> Option<Value>) -> Self {
        Self { rules: Some(Rules { field, read }), ..self }
    }

    /// Sets [`advice`](Self::advice).
    #[must_use]
    pub fn advising(self, advice: &'static str) -> Self {
        Self { advice, ..self }
    }

    /// Says that every record needs the field.
    #[must_use]
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// How sure it is that `heading` means this field, and its rank among equally sure headings.
    pub fn judge(&self, heading: &str) -> Option<(Sureness, usize)> {
        // A whole heading outranks one that is known only word by word.
        const BY_WORDS: usize = 100;

        if heading.len() > LONGEST_HEADING {
            return None;
        }
        // A remark in brackets is no part of the word: `Boon (always on)`.
        let bare = heading.split(['(', '[']).next().unwrap_or_default();
        let bare_rank = || Some((self.rank)(bare)? + BY_WORDS / 2);
        if let Some(rank) = (self.rank)(heading).or_else(bare_rank) {
            return Some((Sureness::Likely, rank));
        }
        if matches!(self.values, Values::Names) && heading == KEY_HEADING {
            return Some((Sureness::Likely, 2 * BY_WORDS));
        }
        // A number only counts the columns of one field: `Skill 2`.
        let words = bare.split(|letter: char| !letter.is_alphabetic()).map(fold);
        let words = words.filter(|word| !word.is_empty() && !FILLERS.contains(&word.as_str()));
        let rank = |word: String| if word == self.field { Some(0) } else { (self.rank)(&word) };
        let ranks: Vec<_> = words.map(rank).collect();
        if let Some(best) = ranks.iter().flatten().min() {
            let sureness =
                if ranks.contains(&None) { Sureness::Possible } else { Sureness::Likely };
            // The last word says what a heading is about: `Totem type` is a type.
            let is_last = ranks.last().is_some_and(Option::is_some);
            return Some((sureness, best + if is_last { BY_WORDS } else { 3 * BY_WORDS }));
        }
        let folded = fold(bare);
        let is_doubtful = self.doubtful.split_whitespace().any(|word| word == folded);
        (is_doubtful || closest(&folded, [self.field]).is_some()).then_some((Sureness::Possible, 0))
    }
}

#[cfg(test)]
mod tests {
    use super::Sureness::{Likely, Possible};
    use super::*;

    #[test]
    fn a_heading_is_as_sure_as_its_words() {
        let clue = Clue::new("advantage", &["boon gift", "vorteil"]).or_perhaps("effect");
        for (heading, expected) in [
            (" BOONS ", Some(Likely)),
            ("Vorteil (immer)", Some(Likely)),
            ("The boon / gift", Some(Likely)),
            ("Advantage 2", Some(Likely)),
            ("Boon owner", Some(Possible)),
            ("Effect", Some(Possible)),
            ("advantge", Some(Possible)),
            ("Baboon", None),
            ("", None),
        ] {
            assert_eq!(clue.judge(heading).map(|(sureness, _)| sureness), expected, "{heading}");
        }
    }
}
