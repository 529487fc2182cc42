//! Fields that the program shows two to a box: `1/5`, `2/-`, `WC 112`.
//!
//! A file may give each a place of its own. Where it has a place for only one, that holds both.

use loreport_ir::Node;
use loreport_syntax::spelling::Template;

use crate::field::{Field, is_blank};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FieldPair(pub(crate) [Field; 2]);

pub(crate) const REFERENCE: FieldPair = FieldPair([Field::Book, Field::Page]);
pub(crate) const RATES: [FieldPair; 2] =
    [FieldPair([Field::Rate, Field::RateAfter5]), FieldPair([Field::XpRate, Field::XpRateAfter5])];
const PAIRS: [FieldPair; 4] =
    [FieldPair([Field::MinLevel, Field::MaxLevel]), RATES[0], RATES[1], REFERENCE];

impl FieldPair {
    pub(crate) fn of(field: Field) -> Option<Self> {
        PAIRS.into_iter().find(|pair| pair.0.contains(&field))
    }

    pub(crate) fn other(self, field: Field) -> Field {
        self.0[usize::from(self.0[0] == field)]
    }

    /// The two values in `text`, empty where there is none. Text that is not a pair is `holder`'s.
    pub(crate) fn split(self, holder: Field, text: &str) -> [&str; 2] {
        let text = text.trim();
        let parts = if self == REFERENCE { split_reference(text) } else { text.split_once('/') };
        let lone = if holder == self.0[0] { (text, "") } else { ("", text) };
        <[&str; 2]>::from(parts.unwrap_or(lone))
            .map(|part| if is_blank(part) { "" } else { part.trim() })
    }

    /// Whether one place can hold both of a record's values. Page `xii` would not come apart.
    pub(crate) fn survives_joining(self, fields: &Node) -> bool {
        let halves = self.0.map(|field| fields.text_of(field.name()).unwrap_or_default());
        self.split(self.0[0], &self.join(self.0[0], halves)) == halves
    }

    /// Whether each of the `halves` would be read back as its own field from `holder`'s place.
    pub(crate) fn comes_apart(self, holder: Field, halves: [&str; 2]) -> bool {
        self.split(holder, &self.join(holder, halves))
            == halves.map(|half| if is_blank(half.trim()) { "" } else { half.trim() })
    }

    /// The text that [`split`](Self::split) takes apart.
    pub(crate) fn join(self, holder: Field, [first, second]: [&str; 2]) -> String {
        let or_dash = |text| if is_blank(text) { "-" } else { text };
        match (first, second) {
            _ if self == REFERENCE => format!("{first} {second}").trim().to_owned(),
            (lone, "") if holder == self.0[0] && !lone.contains('/') => lone.to_owned(),
            ("", lone) if holder == self.0[1] && !lone.contains('/') => lone.to_owned(),
            _ => format!("{}/{}", or_dash(first), or_dash(second)),
        }
    }
}

/// An edited page reference keeps the separator that it had: `WC12`, `WC p. 12`.
pub(crate) fn respell(text: &str, template: Template<'_>) -> String {
    fn halves<'a>(text: &'a str, canonical: &str) -> Option<(&'a str, &'a str)> {
        split_reference(text).filter(|(book, page)| format!("{book} {page}") == canonical)
    }
    let original = template.original.text().trim();
    match halves(text, text).zip(halves(original, template.canonical.text())) {
        Some(((book, page), (old_book, old_page))) if !book.is_empty() => {
            [book, &original[old_book.len()..original.len() - old_page.len()], page].concat()
        }
        _ => text.to_owned(),
    }
}

/// `A` is a prefix of `AFMBE`, so the code is the whole run of letters.
fn split_reference(text: &str) -> Option<(&str, &str)> {
    let is_marker = |word: &str| ["p", "pp", "pg", "page"].contains(&word.to_lowercase().as_str());
    // A code may end in digits, if a blank and then the page follow it: `SR5 62`.
    let whole_word = text.split_once(' ').filter(|(code, page)| {
        code.starts_with(char::is_alphabetic)
            && code.chars().all(char::is_alphanumeric)
            && page.starts_with(|letter: char| letter.is_ascii_digit())
    });
    let (book, rest) = match whole_word.unwrap_or_else(|| leading_word(text)) {
        (word, rest) if is_marker(word) && !rest.is_empty() => ("", rest),
        (book, rest) => match leading_word(rest) {
            (word, page) if is_marker(word) && !page.is_empty() => (book, page),
            _ => (book, rest),
        },
    };
    let is_page = rest.starts_with(|letter: char| letter.is_ascii_digit());
    (is_page || book == text).then_some((book, rest))
}

/// The letters that `text` starts with, and what follows them and any separator.
fn leading_word(text: &str) -> (&str, &str) {
    let rest = text.trim_start_matches(char::is_alphabetic);
    (&text[..text.len() - rest.len()], rest.trim_start_matches([' ', '.', ',', ':', '-', '/']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_split_in_every_spelling() {
        for (holder, text, expected) in [
            (Field::Rate, " 2 / 5", ["2", "5"]),
            (Field::Rate, "-2/\u{2013}", ["-2", ""]),
            (Field::Rate, "2", ["2", ""]),
            (Field::MaxLevel, "5", ["", "5"]),
            (Field::MaxLevel, "1/", ["1", ""]),
            (Field::Page, "AFMBE62", ["AFMBE", "62"]),
            (Field::Page, "BoH, p. 7-9", ["BoH", "7-9"]),
            (Field::Page, "SR5 62", ["SR5", "62"]),
            (Field::Book, "p.12", ["", "12"]),
            (Field::Page, "WC", ["WC", ""]),
            (Field::Book, "Mystery Codex 4", ["Mystery Codex 4", ""]),
        ] {
            let pair = FieldPair::of(holder).unwrap();
            assert_eq!(pair.split(holder, text), expected, "{text}");
            assert_eq!(pair.split(holder, &pair.join(holder, expected)), expected, "{text}");
        }
    }
}
