//! Applies the tables of a book to a dataset.

mod assembly;
pub(crate) mod ids;
mod nested;
mod parents;
mod review;
mod rows;
mod slips;
mod table;
pub(crate) mod translator;

use assembly::{Assembled, Assembly};
use foldhash::{HashMap, HashSet};
use loreport_ir::translation::Translations;
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Format, Record, Result, Str, wording};
use nested::NestedSheet;
use rows::Candidates;
use table::Table;
pub(crate) use table::print_names;
use translator::Reading;

use crate::book::Book;
use crate::columns::REMARK;
use crate::header::{Header, Kind, Kinds, group_by_kind};
use crate::place::{Place, Places, sheet_and_row};

/// What a book is applied to, and how.
#[derive(Clone, Copy)]
pub struct Import<'a> {
    /// The format of the data.
    pub format: &'static dyn Format,
    /// The data that the rows are compared with. It may be empty.
    pub base: &'a Dataset,
    /// The name and the kind of each sheet, if this is a workbook that we exported.
    pub exported_sheets: Option<&'a [(String, String)]>,
    /// The kind of record on the sheets that do not say.
    pub kind: Option<&'a str>,
    /// Whether records that have no row stay.
    pub keep_missing: bool,
    /// Whether each field of an unedited record points at its cell too. That takes a copy of the
    /// record, and only a check of all the data needs it.
    pub locates_all: bool,
    /// The records as exported, if `base` is the result of an earlier import. Any other record
    /// there came from a new row, whose id may still be blank.
    pub exported: Option<&'a [Record]>,
    /// The records that the result will be merged with, whose ids are taken.
    pub others: &'a [Record],
}

/// The data that a book holds.
#[derive(Debug)]
pub struct Imported {
    /// The data. Its spans stand for cells: see [`Places`](crate::Places).
    pub dataset: Dataset,
    /// The kinds of record that had a table.
    pub kinds: Vec<Str>,
    /// What is wrong with each cell that could not be read. The data is incomplete if there is any.
    pub unreadable: Vec<Diagnostic>,
    /// Errors in the data that only a spreadsheet's rows show, such as a copied id.
    pub findings: Vec<Diagnostic>,
    /// What was in the book and was not read.
    pub notes: Vec<Diagnostic>,
    /// Whether the book holds anything of the user's that is not data.
    pub has_extras: bool,
    has_faulty_heading: bool,
    places: Places,
    /// The sheet, row and code of each error that the data had when it was exported.
    known_errors: HashSet<(usize, u32, Str)>,
}

impl Imported {
    fn new(dataset: Dataset, book: &Book) -> Self {
        let mut imported = Self {
            dataset,
            kinds: Vec::new(),
            unreadable: Vec::new(),
            findings: Vec::new(),
            notes: Vec::new(),
            has_extras: book.has_cell_notes,
            has_faulty_heading: false,
            places: book.places(),
            known_errors: HashSet::default(),
        };
        for name in &book.unclaimed_sheets {
            imported.note_unread_sheet(name, "it belongs to none of the folder's files");
        }
        imported
    }

    fn note_unread_sheet(&mut self, name: &str, reason: &str) {
        self.notes.push(Diagnostic::note(
            "not-read",
            format!("the sheet `{name}` was not read: {reason}"),
        ));
        self.has_extras = true;
    }

    /// Whether `finding` is about a row that was read whole, and so is not the mere result of a
    /// cell or a heading that was not.
    pub fn is_on_readable_row(&self, finding: &Diagnostic) -> bool {
        let row = sheet_and_row(finding.span);
        row.is_some()
            && !self.has_faulty_heading
            && self
                .unreadable
                .binary_search_by_key(&row, |problem| sheet_and_row(problem.span))
                .is_err()
    }

    /// Whether the table says that its data had this error before any edit.
    pub fn excuses(&self, finding: &Diagnostic) -> bool {
        sheet_and_row(finding.span).is_some_and(|(sheet, row)| {
            self.known_errors.contains(&(sheet, row, finding.code.into()))
        })
    }

    /// Takes note of what `table` holds besides data. Its new fields are named if they `stand_out`.
    fn note_table(&mut self, table: &Table<'_>, stand_out: bool) {
        let strays = table.strays.iter().filter_map(|&span| self.places.cell(span));
        self.notes.extend(strays.map(|cell| {
            Diagnostic::note("not-read", format!("{cell} was not read: its column has no heading"))
        }));
        self.has_extras |= table.has_remarks || !table.strays.is_empty();
        self.has_faulty_heading |= table.has_faulty_heading;
        if stand_out {
            self.notes.extend(table.new_fields().map(|heading| {
                Diagnostic::note("new-field", format!("the column `{heading}` is a new field"))
                    .help(format!("start its heading with {REMARK} to keep it out of the file"))
            }));
        }
        for line in &table.lines {
            let codes =
                line.known_errors.iter().map(|code| (table.sheet, line.index, code.clone()));
            self.known_errors.extend(codes);
        }
    }
}

impl<'a> Import<'a> {
    /// Applies rows to `base`, and removes the records of their kind that have no row.
    pub fn onto(format: &'static dyn Format, base: &'a Dataset) -> Self {
        Self {
            format,
            base,
            exported_sheets: None,
            kind: None,
            keep_missing: false,
            locates_all: false,
            exported: None,
            others: &[],
        }
    }

    /// The data with the edits in `book`.
    pub fn run(&self, book: &Book) -> Result<Imported> {
        if let Some(translations) = self.format.tabular().translations()
            && book.is_for_translator()
        {
            return self.run_for_translator(translations, book);
        }
        let imported = self.run_with_names_from(self.base, book)?;
        if imported.unreadable.is_empty() {
            return Ok(imported);
        }
        // A cell may name a record that another row adds or renames, such as a patron's category.
        let again = self.run_with_names_from(&imported.dataset, book)?;
        Ok(if again.unreadable.len() < imported.unreadable.len() { again } else { imported })
    }

    fn run_for_translator(&self, translations: &dyn Translations, book: &Book) -> Result<Imported> {
        let model = self.format.schema(self.base).model();
        // Without a baseline, a blank cell may be older than the translation in the file.
        let may_remove = self.exported_sheets.is_some() && !self.keep_missing;
        let reading = Reading::of(book, translations, self.base, model, may_remove)?;
        let dataset = if reading.edits.is_empty() {
            self.base.clone()
        } else {
            let translated = translations.translate(self.base, &reading.edits);
            translated.map_err(|error| error.map(|problem| book.places().locate(problem)))?
        };
        let mut imported = Imported::new(dataset, book);
        imported.kinds =
            group_by_kind(&imported.dataset).into_iter().map(|(kind, _)| kind.into()).collect();
        for name in &reading.unread_sheets {
            imported.note_unread_sheet(name, "it is not a table of translations");
        }
        imported.has_extras |= reading.has_own_columns;
        Ok(Imported { unreadable: reading.unreadable, findings: reading.findings, ..imported })
    }

    fn run_with_names_from(&self, names_from: &Dataset, book: &Book) -> Result<Imported> {
        let schema = self.format.schema(self.base);
        let exported = self.exported_sheets.into_iter().flatten().map(|(_, kind)| kind.as_str());
        let marked: Vec<_> = Kinds::marked(book).collect();
        let names = if marked.len() == book.grids.len() {
            marked
        } else {
            Kinds::names(self.format, self.base)
                .into_iter()
                .chain(exported)
                .chain(self.kind)
                .chain(marked)
                .collect()
        };
        let mut kinds = Kinds::new(self.format, self.base, schema.as_ref(), names);
        if !std::ptr::eq(names_from, self.base) {
            kinds.0.iter_mut().for_each(|kind| kind.columns.declare_from(names_from));
        }
        let mut imported = Imported::new(self.base.with_records(Vec::new()), book);
        let mut nested = NestedSheet::all_in(book, self.exported_sheets.unwrap_or_default());
        let headers = self.headers(book, &kinds, &nested);
        // A second sheet of one list is the user's own copy.
        let mut lists = HashSet::default();
        nested.retain(|sheet| lists.insert(sheet.list.clone()));
        let tables = self.tables(book, &kinds, headers, &nested, &mut imported)?;
        let mut assembly = Assembly::of(&self.base.records);
        for (kind, tables) in kinds.0.iter().zip(tables).filter(|(_, tables)| !tables.is_empty()) {
            self.apply(kind, &tables, book, &mut assembly, &mut imported);
        }
        let assembled =
            |(was, fields)| Assembled { was, record: Record::new(fields, schema.as_ref()) };
        let mut records: Vec<_> = assembly.finish().map(assembled).collect();
        for sheet in &nested {
            sheet.apply(self, schema.as_ref(), &mut records, &mut imported);
            if !imported.kinds.contains(&sheet.list.parent) {
                imported.kinds.push(sheet.list.parent.clone());
            }
        }
        imported.unreadable.sort_by_key(|problem| Place::of(problem.span));
        imported.unreadable.dedup_by_key(|problem| problem.span);
        imported.dataset.records = records.into_iter().map(|new| new.record).collect();
        imported.dataset.records.sort_by_key(Record::is_document);
        let exported = self.exported.unwrap_or(&self.base.records);
        self.format.tabular().cascade(&mut imported.dataset.records, exported);
        if self.exported_sheets.is_none() && !imported.kinds.contains(&DOCUMENT.into()) {
            self.format.tabular().supplement(&mut imported.dataset, self.base);
        }
        Ok(imported)
    }

    /// Applies the `tables` of one kind of record.
    fn apply(
        &self,
        kind: &Kind<'_>,
        tables: &[Table<'_>],
        book: &Book,
        assembly: &mut Assembly<'_>,
        imported: &mut Imported,
    ) {
        let base = &self.base.records;
        let mut candidates = Candidates {
            all: base,
            free: kind.records.clone(),
            may_be_left_out: self.keep_missing,
            added: self.added_earlier(kind),
        };
        let mut outcomes = Vec::new();
        for table in tables {
            let lines: Vec<_> = table.lines.iter().collect();
            let own = rows::apply(table, &lines, &candidates, &mut imported.unreadable);
            let shown: Vec<_> = candidates.free.iter().map(|&index| &base[index]).collect();
            imported.findings.extend(table.slip(&shown, &own));
            if book.has_narrow_filters {
                let notes = table.unsorted_additions(&shown, &own).into_iter();
                imported
                    .notes
                    .extend(notes.map(|message| Diagnostic::note("unsorted-column", message)));
            }
            let claimed: HashSet<_> = own.iter().filter_map(|outcome| outcome.was).collect();
            candidates.free.retain(|index| !claimed.contains(index));
            outcomes.extend(own);
        }
        ids::assign(base, self.others, &kind.columns, &mut outcomes);
        let mut rest = &mut outcomes[..];
        for table in tables {
            let own;
            (own, rest) = rest.split_at_mut(table.lines.len());
            rows::locate(table, &table.lines.iter().collect::<Vec<_>>(), own, self.locates_all);
        }
        imported.findings.extend(ids::duplicates(base, &kind.columns, &outcomes));
        if !self.keep_missing {
            assembly.remove(&candidates.free);
        }
        assembly.place(outcomes, kind.records.last().copied());
        imported.kinds.push(kind.columns.kind.into());
    }

    /// The records that the sheets were made from, as far as that is known.
    fn as_exported(&self) -> &'a [Record] {
        self.exported.unwrap_or(&self.base.records)
    }

    /// The positions of the records of `kind` that an earlier import added.
    fn added_earlier(&self, kind: &Kind<'_>) -> HashSet<usize> {
        let Some(exported) = self.exported else { return HashSet::default() };
        let own = exported.iter().filter(|record| record.kind() == kind.columns.kind);
        let keys: HashSet<_> = own.map(Record::key).collect();
        kind.records
            .iter()
            .copied()
            .filter(|&position| !keys.contains(self.base.records[position].key()))
            .collect()
    }

    /// The tables of each kind.
    fn tables<'b>(
        &self,
        book: &'b Book,
        kinds: &'b Kinds<'b>,
        headers: Vec<Option<Header>>,
        nested: &[NestedSheet<'_>],
        imported: &mut Imported,
    ) -> Result<Vec<Vec<Table<'b>>>> {
        let mut tables: Vec<Vec<_>> = kinds.0.iter().map(|_| Vec::new()).collect();
        for ((sheet, grid), header) in book.grids.iter().enumerate().zip(headers) {
            if nested.iter().any(|nested| nested.sheet == sheet) {
                continue;
            }
            let Some(Header { kind, row, .. }) = header else {
                let reason = match kinds.best_header(grid).filter(|found| found.fit.is_convincing) {
                    Some(found) => format!(
                        "the workbook has its own sheet of {}, and only edits made there count",
                        wording::plural(kinds.0[found.kind].columns.kind)
                    ),
                    None => "its headings are not those of any kind of record here".to_owned(),
                };
                if !grid.rows.is_empty() {
                    imported.note_unread_sheet(&grid.name, &reason);
                }
                continue;
            };
            let columns = &kinds.0[kind].columns;
            let mut table = Table::read((sheet, grid), row, columns, &mut imported.unreadable);
            table.add_brackets(self.as_exported(), &mut imported.unreadable);
            imported.unreadable.extend(nested.iter().filter_map(|nested| nested.clash(&table)));
            // A table of ours that stands alone has only the columns that its records had.
            imported
                .note_table(&table, self.base.items().next().is_some() || book.mark().is_none());
            tables[kind].push(table);
        }

        if tables.iter().all(Vec::is_empty) && nested.is_empty() && !book.is_part {
            let message = format!("no sheet has a header of {} fields", self.base.format);
            let help = "put the names of the fields in a row above the records";
            return Err(Diagnostic::error("no-header", message).help(help).into());
        }
        Ok(tables)
    }

    /// The header of each sheet. A sheet that we exported is known by its name, and any other by
    /// its headings, unless it would be a second copy of one that we exported.
    fn headers(
        &self,
        book: &Book,
        kinds: &Kinds<'_>,
        nested: &[NestedSheet<'_>],
    ) -> Vec<Option<Header>> {
        let exported = self.exported_sheets.into_iter().flatten();
        let exported: HashMap<_, _> = exported.map(|(name, kind)| (name, kind.as_str())).collect();
        let stated = book
            .grids
            .iter()
            .map(|grid| kinds.stated_header(grid, exported.get(&grid.name).copied().or(self.kind)));
        let mut headers: Vec<_> = stated.collect();
        let mut claimed: HashSet<_> = headers.iter().flatten().map(|header| header.kind).collect();
        for (sheet, (header, grid)) in headers.iter_mut().zip(&book.grids).enumerate() {
            if nested.iter().any(|nested| nested.sheet == sheet) {
                *header = None;
                continue;
            } else if header.is_some() {
                continue;
            }
            *header = kinds.best_header(grid).filter(|found| {
                let is_new = claimed.insert(found.kind) || self.exported_sheets.is_none();
                is_new && (found.fit.is_convincing || book.grids.len() == 1)
            });
        }
        headers
    }
}
