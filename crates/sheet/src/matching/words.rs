//! Puts the cells of a foreign sheet in the words and the spelling of their fields.

use loreport_ir::columns::items;
use loreport_ir::entry::Ledger;
use loreport_ir::map::Map;
use loreport_ir::wording::{fold, series};

use super::fields::{Field, Fields};
use super::{CellValue, rows};
use crate::columns::Address;

/// More words than this are no help as advice.
const MOST_ADVISED: usize = 20;

/// Rewords the cells of one row.
pub(super) struct Rewording<'w, 'l> {
    pub(super) fields: &'w Fields<'w>,
    pub(super) built_in: &'w Map,
    pub(super) ledger: &'w mut Ledger<'l>,
    /// The row's label.
    pub(super) record: String,
    /// The words that the built-in map has replaced.
    pub(super) translated: &'w mut Vec<CellValue>,
}

impl Rewording<'_, '_> {
    /// The cell `text` as the field at `address` would have it.
    pub(super) fn cell(&mut self, address: &Address, text: &str) -> String {
        let (typed, field) = (text.trim(), self.fields.at(address));
        let has_words = field.is_some_and(|field| field.table().is_some());
        if typed.is_empty()
            || (rows::is_dash(typed) && (has_words || !self.fields.accepts(address, typed)))
        {
            return String::new();
        }
        match field {
            Some(field) if has_words && self.fields.is_list(field) && items(typed).count() > 1 => {
                let words = items(typed).map(|word| self.word(field, word));
                words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(", ")
            }
            Some(field) => self.word(field, typed),
            None => typed.to_owned(),
        }
    }

    /// `word` in the field's own spelling, if it is one of the field's words.
    fn known(&self, field: &Field, word: &str) -> Option<String> {
        self.fields.own_word(field, word).map(str::to_owned).or_else(|| field.respell(word))
    }

    fn word(&mut self, field: &Field, word: &str) -> String {
        let Some(table) = field.table() else {
            return field.respell(word).unwrap_or_else(|| word.to_owned());
        };
        if let Some(own) = self.fields.own_word(field, word) {
            return own.to_owned();
        }
        // Any word will do, and the map is applied to the records later, as within any format.
        if field.vocabulary.is_empty() && !self.fields.is_spelled(field) {
            return word.to_owned();
        }
        if let Some(new) = self.ledger.map.word(table, word) {
            return self.known(field, &new.text).unwrap_or_else(|| new.text.clone());
        }
        if let Some(own) = field.respell(word) {
            return own;
        }
        let folded = fold(word);
        if let Some((_, new)) = self.built_in.pairs(table).find(|(old, _)| fold(old) == folded) {
            self.ledger.built_in_uses.decide(table, word, &new.text);
            let (record, heading) = (self.record.clone(), field.heading.clone());
            self.translated.push(CellValue { record, heading, value: word.to_owned() });
            return self.known(field, &new.text).unwrap_or_else(|| new.text.clone());
        }
        self.ledger.ask(table, word, &advice(field));
        word.to_owned()
    }
}

/// What the starter map says that `field` takes.
fn advice(field: &Field) -> String {
    match (field.vocabulary.len(), &field.clue) {
        (1..=MOST_ADVISED, _) => format!("use {}", series(&field.vocabulary, "or")),
        (_, Some(clue)) if !clue.advice.is_empty() => clue.advice.to_owned(),
        _ => format!("a value that `{}` takes", field.heading),
    }
}
