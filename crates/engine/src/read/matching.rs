//! Imports a sheet whatever its headings: matches its columns to fields, applies its rows, and gives
//! the records what the sheet lacks.

use std::collections::BTreeMap;

use loreport_ir::entry::Ledger;
use loreport_ir::map::{Map, Table};
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Error, Flag, Result};
use loreport_report::losses::{Loss, Outcome};
use loreport_report::notes::Importing;
use loreport_sheet::{Author, Book, CellValue, Import, Imported, TableMatch, Target};

use crate::read::Sheet;
use crate::read::completion::Completion;
use crate::stored::map_file::built_in_map;

/// How a sheet's columns were understood, and what that cost.
#[derive(Default)]
pub(crate) struct Matching {
    /// The sheets that loreport did not write.
    pub(crate) tables: Vec<TableMatch>,
    /// The cells that were left out, and the values that were filled in.
    pub(crate) losses: Vec<Loss>,
    /// What a map could decide, as in a [`Ledger`].
    pub(crate) questions: BTreeMap<Table, BTreeMap<String, String>>,
    /// The pairs of the format's built-in map that were used.
    pub(crate) built_in_uses: Map,
    /// What was matched to what, and what was not.
    pub(crate) notes: Vec<Importing>,
    /// The headings of the columns that have become fields of their own name.
    new_fields: Vec<String>,
}

impl Matching {
    pub(crate) fn is_foreign(&self) -> bool {
        self.tables.iter().any(|table| table.is_foreign)
    }

    /// Adds the questions and the uses of the built-in map to those of `ledger`.
    pub(crate) fn add_to(&self, ledger: &mut Ledger<'_>) {
        for (table, questions) in &self.questions {
            questions.iter().for_each(|(key, advice)| ledger.ask(*table, key, advice));
        }
        for table in Table::ALL {
            for (old, new) in self.built_in_uses.pairs(table) {
                ledger.built_in_uses.decide(table, old, &new.text);
            }
        }
    }

    /// Takes over the questions and the uses of the built-in map that `ledger` has.
    pub(crate) fn take_questions(&mut self, ledger: &mut Ledger<'_>) {
        self.add_to(ledger);
        self.questions = std::mem::take(&mut ledger.questions);
        self.built_in_uses = std::mem::take(&mut ledger.built_in_uses);
    }

    /// The columns that are still open, beside the fields that are still wanted.
    pub(crate) fn open_points(&self) -> Vec<Importing> {
        let mut notes = Vec::new();
        for table in &self.tables {
            let unmatched = table.unmatched().map(|column| {
                (column.heading.clone(), column.guess.as_ref().map(|(field, _)| field.clone()))
            });
            let unmatched: Vec<_> = unmatched.collect();
            if !unmatched.is_empty() {
                notes.push(Importing::Unmatched(unmatched));
            }
            if !table.wanted.is_empty() {
                notes.push(Importing::Wanted(table.wanted.clone()));
            }
        }
        notes
    }

    /// Applies the rows of `sheet` as `how` says. The records of `model` show what fields there are.
    pub(crate) fn apply(
        &mut self,
        sheet: &Sheet,
        how: Import<'_>,
        model: &Dataset,
    ) -> Result<Imported> {
        let author = sheet.author();
        let target = Target { format: how.format, model, kind: how.kind, map: &sheet.map, author };
        let mut ledger = Ledger::new(&sheet.map, None);
        let is_own = author == Author::Loreport || sheet.book.is_own();
        let mut imported = if is_own && sheet.map.fields.is_empty() {
            how.run(&sheet.book)?
        } else {
            self.match_and_apply(sheet, how, target, &mut ledger)?
        };
        let mut notes = self.matches(&sheet.book);
        notes.extend(sheet.book.totals(model).into_iter().map(|(name, row)| {
            let is_left_out = self.tables.iter().any(|t| t.sheet == name && t.is_foreign);
            Importing::Total { sheet: name.to_owned(), row, is_left_out }
        }));
        let has_defaults = sheet.map.tables.contains_key(&Table::Defaults);
        if imported.unreadable.is_empty() && (self.is_foreign() || has_defaults) {
            let completion = Completion { target, before: how.base, tables: &self.tables };
            let supplied = completion.run(&mut imported.dataset, !how.keep_missing, &mut ledger)?;
            // Any new row gets an id, and that is no loss.
            self.losses.extend(Loss::fills(&mut ledger).filter(|loss| loss.path != "id"));
            // The defaults that are wanted have been asked for under their columns' names.
            ledger.questions.remove(&Table::Defaults);
            for (table, questions) in ledger.questions {
                self.questions.entry(table).or_default().extend(questions);
            }
            if !supplied.is_empty() {
                notes.push(Importing::Defaults(supplied.into_iter().collect()));
            }
        }
        self.notes = notes;
        Ok(imported)
    }

    fn match_and_apply(
        &mut self,
        sheet: &Sheet,
        how: Import<'_>,
        target: Target<'_>,
        ledger: &mut Ledger<'_>,
    ) -> Result<Imported> {
        if target.author == Author::Unknown {
            sheet.book.require_split_rows()?;
        }
        let tables = sheet.book.match_columns(target)?;
        let rewritten = sheet.book.rewritten(&tables, target, &built_in_map(how.format), ledger);
        for cell in rewritten.left_out {
            self.losses.push(loss(cell, Outcome::Dropped, "its column is matched to no field"));
        }
        for cell in rewritten.translated {
            self.losses.push(loss(
                cell,
                Outcome::Approximated,
                "the built-in map has translated it",
            ));
        }
        if tables.iter().any(|table| table.is_foreign) {
            self.losses.extend(unread_sheets(&sheet.book, &tables));
        }
        self.new_fields = rewritten.new_fields;
        self.take_questions(ledger);
        self.tables = tables.into_iter().filter(|table| !table.is_own).collect();
        // Rows that only update records lack nothing that those have.
        let makes_records = how.base.items().next().is_none();
        for table in self.tables.iter().filter(|table| table.is_foreign || makes_records) {
            let open = table.wanted.iter().filter(|field| !field.starts_with("name"));
            let advice = "a value for every record that has none";
            let defaults = open.map(|field| (field.clone(), advice.to_owned()));
            self.questions.entry(Table::Defaults).or_default().extend(defaults);
        }
        let is_unreadable = |table: &&TableMatch| {
            !table.has_identity && (table.is_foreign || table.matched().next().is_none())
        };
        if let Some(table) = self.tables.iter().find(is_unreadable) {
            return Err(no_names(table));
        }
        // The match has settled the kind of each sheet that it found, and no other is to have it.
        let kind = if self.tables.is_empty() { how.kind } else { None };
        Import { kind, ..how }.run(&rewritten.book)
    }

    /// What was matched to what, and what was not.
    fn matches(&self, book: &Book) -> Vec<Importing> {
        let mut notes = Vec::new();
        for table in self.tables.iter().filter(|table| table.is_foreign) {
            let columns = table.matched();
            let pairs = columns.filter_map(|c| Some((c.heading.clone(), c.field()?.to_owned())));
            notes.push(Importing::Matched { kind: table.kind.clone(), columns: pairs.collect() });
            let rows = book.lone_rows(table);
            if !rows.is_empty() {
                notes.push(Importing::LoneRows { sheet: table.sheet.clone(), rows });
            }
        }
        if !self.new_fields.is_empty() {
            notes.push(Importing::NewFields(self.new_fields.clone()));
        }
        for table in self.tables.iter().filter(|table| !table.absent.is_empty()) {
            notes.push(Importing::Absent(table.absent.clone()));
        }
        if self.is_foreign() {
            notes.extend(self.open_points());
        }
        notes
    }
}

fn loss(CellValue { record, heading, value }: CellValue, outcome: Outcome, reason: &str) -> Loss {
    Loss {
        record,
        path: heading.clone(),
        outcome,
        reason: reason.to_owned(),
        value,
        field: heading,
    }
}

/// A loss for each sheet of `book` that is none of `tables`.
pub(crate) fn unread_sheets(book: &Book, tables: &[TableMatch]) -> Vec<Loss> {
    let dropped = |sheet: CellValue| {
        let (field, reason) = if sheet.heading == DOCUMENT {
            ("outside the records".to_owned(), "only records are imported")
        } else {
            (format!("all of `{}`", sheet.heading), "its headings do not match the fields wanted")
        };
        Loss { path: String::new(), field, ..loss(sheet, Outcome::Dropped, reason) }
    };
    book.unread_sheets(tables).into_iter().map(dropped).collect()
}

fn no_names(table: &TableMatch) -> Error {
    let TableMatch { sheet, format, kind, .. } = table;
    let message = format!("no column of `{sheet}` is sure to hold the name of a {format} {kind}");
    let is_named = |field: &str| field.starts_with("name");
    let mut columns = table.columns.iter();
    let likeliest = columns.find(|c| c.guess.as_ref().is_some_and(|(field, _)| is_named(field)));
    let heading = likeliest.map_or("HEADING", |column| &column.heading);
    let effect = format!("can name it, with `name = {heading:?}` under `[fields]`");
    Diagnostic::error("no-header", message).remedy(Flag::Map.which(effect)).into()
}
