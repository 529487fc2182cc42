//! Imports a sheet whatever its headings: matches its columns to fields, applies its rows, and gives
//! the records what the sheet lacks.

use crate::Context;
use crate::files::folder_of;
use crate::read::NativeFile;
use loreport_ir::Disk;
use std::collections::BTreeMap;

use loreport_import::{ColumnMatch, Goal, HeadedBy, Recipe, Remark, Rewritten, TableMatch};
use loreport_ir::entry::Ledger;
use loreport_ir::map::{Map, MapTable};
use loreport_ir::{Dataset, Diagnostic, Error, Flag, Result};
use loreport_ir::{
    Document, Format,
    headings::Glossary,
    wording::{series, several},
};
use loreport_report::losses::{Loss, Outcome};
use loreport_report::notes::Importing;
use loreport_report::{
    losses::Losses,
    notes::{Migrating, Note},
};
use loreport_sheet::{Book, Import, Imported};
use std::path::Path;

use crate::read::Sheet;
use crate::read::completion::Completion;
use crate::stored::map_file::built_in_map;

/// What the output and the game's installation tell an import.
#[derive(Clone, Default)]
pub struct Aim {
    /// The stem of the game's file that the output is or adds to.
    pub file: Option<&'static str>,
    pub(super) languages: Vec<Document>,
    /// The tables that are for this file, where a workbook has been divided among several.
    pub(super) recipe: Option<Recipe>,
}

impl Aim {
    /// For the game whose data is, or is beside, `base`. A language file that cannot be read only goes unused.
    pub fn new(
        context: Context<'_>,
        format: &dyn Format,
        output: &Path,
        base: Option<&Path>,
    ) -> Self {
        let migration = format.migration();
        let data = base.map(|base| if context.is_folder(base) { base } else { folder_of(base) });
        let paths = data.map_or_else(Vec::new, |data| {
            migration.language_files(&context.files.resolve(data), &context)
        });
        let languages = paths.iter().filter_map(|path| {
            Some(context.aside(|context| NativeFile::read(context, path, 0)).ok()?.document())
        });
        let file = migration.file_named(output).or_else(|| migration.file_named(base?));
        Self { file, languages: languages.collect(), recipe: None }
    }

    /// `target`, with what this says of it.
    pub(crate) fn at<'a>(&self, target: Goal<'a>, glossary: &'a Glossary) -> Goal<'a> {
        Goal {
            file: self.file,
            glossary: Some(glossary),
            takes_all_files: self.recipe.is_some(),
            ..target
        }
    }

    pub(crate) fn glossary(&self, format: &dyn Format) -> Glossary {
        format.migration().glossary(&self.languages)
    }
}

/// How a sheet's columns were understood, and what that cost.
#[derive(Default)]
pub(crate) struct ColumnMatching {
    pub(crate) aim: Aim,
    /// The sheets that loreport did not write.
    pub(crate) tables: Vec<TableMatch>,
    /// The cells that were left out, and the values that were filled in.
    pub(crate) losses: Vec<Loss>,
    /// What a map could decide, as in a [`Ledger`].
    pub(crate) questions: BTreeMap<MapTable, BTreeMap<String, String>>,
    /// The pairs of the format's built-in map that were used.
    pub(crate) built_in_uses: Map,
    /// What was matched to what, and what was not.
    pub(crate) notes: Vec<Importing>,
    /// The headings of the columns that have become fields of their own name.
    new_fields: Vec<String>,
}

impl ColumnMatching {
    /// Takes back what applying a sheet has noted.
    pub(crate) fn forget(&mut self) {
        *self = Self { aim: std::mem::take(&mut self.aim), ..Self::default() };
    }

    pub(crate) fn is_foreign(&self) -> bool {
        self.tables.iter().any(|table| table.is_foreign)
    }

    /// Adds the questions and the uses of the built-in map to those of `ledger`.
    pub(crate) fn add_to(&self, ledger: &mut Ledger<'_>) {
        for (table, questions) in &self.questions {
            questions.iter().for_each(|(key, advice)| ledger.ask(*table, key, advice));
        }
        for table in MapTable::ALL {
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

    /// The notes and the losses, for a command that has no report of its own. The rows came to `dataset`.
    pub(crate) fn report(self, Dataset { format, dialect, .. }: &Dataset) -> Vec<Note> {
        let to = format!("{format}:{dialect}");
        let losses = Losses { from: to.clone(), to, items: self.losses, ..Losses::default() };
        let summary = (!losses.items.is_empty()).then(|| Migrating::Losses(losses).into());
        self.notes.into_iter().map(Note::from).chain(summary).collect()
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
        let mut said = foldhash::HashSet::default();
        notes.retain(|note| said.insert(note.line()));
        notes
    }

    /// Applies the rows of `sheet` as `how` says. The records of `model` show what fields there are.
    pub(crate) fn apply(
        &mut self,
        sheet: &Sheet,
        how: Import<'_>,
        model: &Dataset,
    ) -> Result<Imported> {
        let glossary = self.aim.glossary(how.format);
        let target =
            Goal { kind: how.kind, ..self.aim.at(sheet.target(how.format, model), &glossary) };
        let mut ledger = Ledger::new(&sheet.map, None);
        if target.author == HeadedBy::Loreport && !sheet.map.choices.is_empty() {
            let problem = Diagnostic::error(
                "unknown-sheet",
                "loreport exported this, so all of it is read and no table can be chosen",
            );
            return Err(problem.into());
        }
        let mut imported = if target.author == HeadedBy::Loreport && sheet.map.fields.is_empty() {
            self.notes = totals(&sheet.book, model);
            how.run(&sheet.book)?
        } else {
            self.match_and_apply(sheet, how, target, &mut ledger)?
        };
        let mut notes = [self.matches(), std::mem::take(&mut self.notes)].concat();
        let has_defaults = sheet.map.tables.contains_key(&MapTable::Defaults);
        if imported.unreadable.is_empty() && (self.is_foreign() || has_defaults) {
            let completion = Completion { target, before: how.base, tables: &self.tables };
            let supplied = completion.run(&mut imported.dataset, !how.keep_missing, &mut ledger)?;
            // Any new row gets an id, and that is no loss.
            self.losses.extend(Loss::fills(&mut ledger).filter(|loss| loss.path != "id"));
            // The defaults that are wanted have been asked for under their columns' names.
            ledger.questions.remove(&MapTable::Defaults);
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
        target: Goal<'_>,
        ledger: &mut Ledger<'_>,
    ) -> Result<Imported> {
        if target.author == HeadedBy::Unknown {
            sheet.book.require_split_rows()?;
        }
        let recipe = self.aim.recipe.clone().map_or_else(|| sheet.propose(target), Ok)?;
        if let ([], [other, ..]) = (&recipe.tables[..], &recipe.other_tables[..]) {
            return Err(for_another_file(other));
        }
        let Rewritten { book, left_out, reworded, new_fields } =
            recipe.apply(&sheet.book, target, &built_in_map(how.format), ledger);
        let tables = recipe.tables;
        self.losses.extend(left_out.into_iter().map(|item| loss(item, Outcome::Dropped)));
        self.losses.extend(reworded.into_iter().map(|item| loss(item, Outcome::Approximated)));
        (self.new_fields, self.notes) = (new_fields, totals(&book, target.model));
        self.take_questions(ledger);
        self.tables = tables.into_iter().filter(|table| !table.is_own).collect();
        // Rows that only update records lack nothing that those have.
        let makes_records = how.base.items().next().is_none();
        for table in self.tables.iter().filter(|table| table.is_foreign || makes_records) {
            let open = table.wanted.iter().filter(|field| !field.starts_with("name"));
            let advice = "a value for every record that has none";
            let defaults = open.map(|field| (field.clone(), advice.to_owned()));
            self.questions.entry(MapTable::Defaults).or_default().extend(defaults);
        }
        let is_unreadable = |table: &&TableMatch| {
            !table.has_identity && (table.is_foreign || table.matched().next().is_none())
        };
        if let Some(table) = self.tables.iter().find(is_unreadable) {
            return Err(no_names(table));
        }
        // The match has settled the kind of each sheet that it found, and no other is to have it.
        let kind = if self.tables.is_empty() { how.kind } else { None };
        Import { kind, ..how }.run(&book)
    }

    /// What was matched to what, and what was not.
    fn matches(&self) -> Vec<Importing> {
        let mut notes = Vec::new();
        for table in self.tables.iter().filter(|table| table.is_foreign) {
            let pair = |column: &ColumnMatch| {
                Some((
                    column.heading.clone(),
                    series(column.field().into_iter().chain(column.also.as_deref()), "and"),
                ))
            };
            let place = (self.tables.len() > 1 || self.aim.recipe.is_some())
                .then(|| format!("{}!{}", table.sheet, table.range));
            notes.push(Importing::Matched {
                table: place,
                kind: table.kind.clone(),
                columns: table.matched().filter_map(pair).collect(),
            });
            if !table.doubtful_rows.is_empty() {
                notes.push(Importing::DoubtfulRows {
                    sheet: table.sheet.clone(),
                    rows: table.doubtful_rows.clone(),
                });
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

fn loss(Remark { record, heading, value, reason }: Remark, outcome: Outcome) -> Loss {
    Loss { record, path: heading.clone(), outcome, reason, value, field: heading }
}

fn totals(book: &Book, known: &Dataset) -> Vec<Importing> {
    book.totals(known)
        .into_iter()
        .map(|(sheet, row)| Importing::Total { sheet: sheet.to_owned(), row })
        .collect()
}

fn for_another_file(table: &TableMatch) -> Error {
    let message = format!(
        "`{}` holds {}, and the output is for other records",
        table.sheet,
        several(&table.kind)
    );
    let problem = Diagnostic::error("unknown-kind", message)
        .help(format!("name the output custom_{}.xml", table.file()));
    problem.remedy(Flag::Kind.which("KIND says what the rows are")).into()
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
