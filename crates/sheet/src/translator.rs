//! A translator's sheets: one row for each text, with the original beside its translation.
//!
//! Only two columns are read back: the translation, and the address that says where it goes. So a
//! row that is left blank, sorted or deleted changes nothing.

use loreport_ir::Model;
use loreport_ir::translation::{Phrase, State};

use crate::export::{Export, reserved_names, sheet_name};
use crate::import::translator::{ADDRESS, HEADINGS, TRANSLATION, address, spell};
use crate::table::{Heading, Table};

impl Export {
    /// A table for the phrases of each file.
    pub fn for_translator(phrases: &[Phrase], model: Model) -> Self {
        let mut taken = reserved_names();
        let table = |phrases: &[Phrase]| {
            let file = &phrases[0].file;
            let stem = file.rsplit_once('.').map_or(file.as_str(), |(stem, _)| stem);
            table(sheet_name(stem, &mut taken), phrases, model)
        };
        Self { tables: phrases.chunk_by(|one, next| one.file == next.file).map(table).collect() }
    }

    /// One table for all the phrases.
    pub fn for_translator_in_one(phrases: &[Phrase], model: Model) -> Self {
        Self { tables: vec![table(TRANSLATION.to_owned(), phrases, model)] }
    }

    pub(crate) fn is_for_translator(&self) -> bool {
        self.tables.iter().any(|table| table.headings.iter().any(|heading| heading.text == ADDRESS))
    }
}

fn table(name: String, phrases: &[Phrase], model: Model) -> Table {
    let row = |phrase: &Phrase| {
        let status = match phrase.state {
            State::Translated
                if phrase.translation == phrase.original
                    && phrase.original.contains(char::is_alphabetic) =>
            {
                "same as original"
            }
            State::Translated | State::Optional => "",
            State::Missing => "missing",
            State::Orphaned => "orphaned",
            State::Unchecked => "no original",
        };
        let texts =
            [&phrase.table, &phrase.record, &phrase.part, &phrase.original, &phrase.translation];
        let cells = texts.map(|text| spell(text, model)).into_iter();
        let cells = cells.chain([status.to_owned(), address(phrase, model)]).enumerate();
        cells.filter(|(_, text)| !text.is_empty()).collect()
    };
    let heading = |text: &str| Heading {
        text: text.to_owned(),
        is_quiet: text == ADDRESS,
        ..Heading::default()
    };
    let headings = HEADINGS.map(heading).into();
    Table { name, kind: TRANSLATION.to_owned(), headings, rows: phrases.iter().map(row).collect() }
}
