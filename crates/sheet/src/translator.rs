//! A translator's sheets: one row for each text, with the original beside its translation.
//!
//! Only two columns are read back: the translation, and the address that says where it goes. So a
//! row that is left blank, sorted or deleted changes nothing.

use std::collections::BTreeMap;

use loreport_ir::Model;
use loreport_ir::translation::{Phrase, State};

use crate::columns::STAMP;
use crate::export::{Export, reserved_names, sheet_name};
use crate::import::translator::{ADDRESS, HEADINGS, TRANSLATION, address, spell};
use crate::prints::print_of_text;
use crate::stamps::tally::StampTotal;
use crate::table::{Heading, Table};
use crate::{Roster, Stamp, Stamps, Start};

impl Export {
    /// A table for the phrases of each file.
    pub fn for_translator(phrases: &[Phrase], model: Model) -> Self {
        let mut taken = reserved_names();
        let table = |phrases: &[Phrase]| {
            let file = &phrases[0].file;
            let stem = file.rsplit_once('.').map_or(file.as_str(), |(stem, _)| stem);
            table(sheet_name(stem, &mut taken), phrases, model)
        };
        Self::of(phrases.chunk_by(|one, next| one.file == next.file).map(table).collect())
    }

    /// One table for all the phrases.
    pub fn for_translator_in_one(phrases: &[Phrase], model: Model) -> Self {
        Self::of(vec![table(TRANSLATION.to_owned(), phrases, model)])
    }

    /// Stamps each row with the fingerprint of its translation. Returns what the export remembers.
    pub fn stamp_translations(&mut self, comments: &[crate::Comment]) -> Stamps {
        let column = HEADINGS.iter().position(|heading| *heading == TRANSLATION);
        let mut all = Vec::new();
        for table in &mut self.tables {
            let stamps = table.rows.iter().zip(0..).map(|(row, key)| {
                let text =
                    row.iter().find(|(at, _)| Some(*at) == column).map_or("", |(_, text)| text);
                Stamp { key, sum: print_of_text(text) }
            });
            let stamps: Vec<_> = stamps.collect();
            table.add_stamps(STAMP.to_owned(), stamps.iter().copied().map(Some));
            all.extend(stamps);
        }
        let id = StampTotal::of(&all).to_string();
        Stamps {
            id,
            rows: Roster::default(),
            start: Start::Rows,
            contents: BTreeMap::new(),
            comments: comments.iter().map(|comment| print_of_text(&comment.text)).collect(),
        }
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
