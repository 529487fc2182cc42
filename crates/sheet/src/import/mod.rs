//! Applies the tables of a book to a dataset.

mod ids;
mod rows;
mod slips;
mod table;

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Format, Node, Record, Result, Str, wording};
use rayon::prelude::*;

use crate::book::Book;
use crate::columns::REMARK;
use crate::header::{Header, Kind, Kinds};
use crate::place::{Place, sheet_and_row};
use rows::{Candidates, Outcome};
use table::Table;
pub(crate) use table::print_names;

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
    /// What was in the book and was not read, a line each.
    pub notes: Vec<String>,
    /// Whether the book holds anything of the user's that is not data.
    pub has_extras: bool,
    has_faulty_heading: bool,
    /// The sheet, row and code of each error that the data had when it was exported.
    known_errors: HashSet<(usize, u32, Str)>,
}

impl Imported {
    /// Whether `finding` is about a row that was read whole, and so is not the mere result of a
    /// cell or a heading that was not.
    pub fn is_on_readable_row(&self, finding: &Diagnostic) -> bool {
        let row = sheet_and_row(finding.span);
        row.is_some()
            && !self.has_faulty_heading
            && self.unreadable.binary_search_by_key(&row, |it| sheet_and_row(it.span)).is_err()
    }

    /// Whether the table says that its data had this error before any edit.
    pub fn excuses(&self, finding: &Diagnostic) -> bool {
        sheet_and_row(finding.span).is_some_and(|(sheet, row)| {
            self.known_errors.contains(&(sheet, row, finding.code.into()))
        })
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
        let schema = self.format.schema(self.base);
        let exported = self.exported_sheets.into_iter().flatten().map(|(_, kind)| kind.as_str());
        let marked: Vec<_> = Kinds::marked(book).collect();
        let names = match marked.len() == book.grids.len() {
            true => marked,
            false => Kinds::names(self.format, self.base)
                .into_iter()
                .chain(exported)
                .chain(self.kind)
                .chain(marked)
                .collect(),
        };
        let kinds = Kinds::new(self.format, self.base, schema.as_ref(), names);
        let mut imported = Imported {
            dataset: self.base.with_records(Vec::new()),
            kinds: Vec::new(),
            unreadable: Vec::new(),
            findings: Vec::new(),
            notes: Vec::new(),
            has_extras: book.has_cell_notes,
            has_faulty_heading: false,
            known_errors: HashSet::default(),
        };
        let mut problems = Vec::new();
        let tables = self.tables(book, &kinds, &mut imported, &mut problems)?;
        let mut assembly = Assembly::of(self.base);
        for (kind, tables) in kinds.0.iter().zip(tables).filter(|(_, tables)| !tables.is_empty()) {
            let mut candidates = Candidates {
                all: &self.base.records,
                free: kind.records.clone(),
                may_be_left_out: self.keep_missing,
                added: self.added_earlier(kind),
            };
            let mut outcomes = Vec::new();
            for table in &tables {
                let own = rows::apply(table, &candidates, &mut problems);
                if own.iter().filter(|outcome| outcome.is_edited).count() > 1 {
                    let records = candidates.free.iter().map(|&index| &self.base.records[index]);
                    imported.findings.extend(table.slip(&records.collect::<Vec<_>>()));
                }
                let claimed: HashSet<_> = own.iter().filter_map(|outcome| outcome.was).collect();
                candidates.free.retain(|index| !claimed.contains(index));
                outcomes.extend(own);
            }
            ids::assign(self, &kind.columns, &mut outcomes);
            let lines = tables.iter().flat_map(|it| it.lines.iter().map(move |line| (it, line)));
            (lines.collect::<Vec<_>>().into_par_iter().zip(&mut outcomes)).for_each(
                |((table, line), outcome)| match outcome.is_edited || self.locates_all {
                    true => rows::point_at_cells(table, line, &mut outcome.fields),
                    false => outcome.fields.span = table.span(line, line.texts[0].0),
                },
            );
            imported.findings.extend(ids::duplicates(&self.base.records, &kind.columns, &outcomes));
            if !self.keep_missing {
                assembly.remove(&candidates.free);
            }
            assembly.place(outcomes, kind.records.last().copied());
            imported.kinds.push(kind.columns.kind.into());
        }
        problems.sort_by_key(|problem| Place::of(problem.span));
        imported.unreadable = problems;
        let records = assembly.finish().map(|fields| Record::new(fields, schema.as_ref()));
        imported.dataset.records = records.collect();
        imported.dataset.records.sort_by_key(Record::is_document);
        let exported = self.exported.unwrap_or(&self.base.records);
        self.format.tabular().cascade(&mut imported.dataset.records, exported);
        if self.exported_sheets.is_none() && !imported.kinds.contains(&DOCUMENT.into()) {
            self.format.tabular().supplement(&mut imported.dataset, self.base);
        }
        Ok(imported)
    }

    /// The positions of the records of `kind` that an earlier import added.
    fn added_earlier(&self, kind: &Kind<'_>) -> HashSet<usize> {
        let Some(exported) = self.exported else { return HashSet::default() };
        let own = exported.iter().filter(|record| record.kind() == kind.columns.kind);
        let keys: HashSet<_> = own.map(Record::key).collect();
        kind.records
            .iter()
            .copied()
            .filter(|&it| !keys.contains(self.base.records[it].key()))
            .collect()
    }

    /// The tables of each kind.
    fn tables<'b>(
        &self,
        book: &'b Book,
        kinds: &'b Kinds<'b>,
        imported: &mut Imported,
        problems: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Vec<Table<'b>>>> {
        let places = book.places();
        let mut tables: Vec<Vec<_>> = kinds.0.iter().map(|_| Vec::new()).collect();
        let headers = self.headers(book, kinds);
        for ((sheet, grid), header) in book.grids.iter().enumerate().zip(headers) {
            let Some(Header { kind, row, .. }) = header else {
                let reason = match kinds.best_header(grid).filter(|found| found.fit.is_convincing) {
                    Some(found) => format!(
                        "the workbook has its own sheet of {}, and only edits made there count",
                        wording::plural(kinds.0[found.kind].columns.kind)
                    ),
                    None => "its headings are not those of any kind of record here".to_owned(),
                };
                let note = format!("the sheet `{}` was not read: {reason}", grid.name);
                imported.notes.extend((!grid.rows.is_empty()).then_some(note));
                imported.has_extras |= !grid.rows.is_empty();
                continue;
            };
            let table = Table::read((sheet, grid), row, &kinds.0[kind].columns, problems);
            let strays = table.strays.iter().filter_map(|&span| places.cell(span));
            let notes =
                strays.map(|cell| format!("{cell} was not read: its column has no heading"));
            imported.notes.extend(notes);
            imported.has_extras |= table.has_remarks || !table.strays.is_empty();
            imported.has_faulty_heading |= table.has_faulty_heading;
            // A table of ours that stands alone has only the columns that its records had.
            if self.base.items().next().is_some() || book.mark().is_none() {
                imported.notes.extend(table.new_fields().map(|heading| {
                    format!(
                        "the column `{heading}` is a new field; start its heading with {REMARK} \
                         to keep it out of the file"
                    )
                }));
            }
            for line in &table.lines {
                let codes = line.known_errors.iter().map(|code| (sheet, line.index, code.clone()));
                imported.known_errors.extend(codes);
            }
            tables[kind].push(table);
        }

        if tables.iter().all(Vec::is_empty) {
            let message = format!("no sheet has a header of {} fields", self.base.format);
            let help = "put the names of the fields in a row above the records";
            return Err(Diagnostic::error("no-header", message).help(help).into());
        }
        Ok(tables)
    }

    /// The header of each sheet. A sheet that we exported is known by its name, and any other by
    /// its headings, unless it would be a second copy of one that we exported.
    fn headers(&self, book: &Book, kinds: &Kinds<'_>) -> Vec<Option<Header>> {
        let exported = self.exported_sheets.into_iter().flatten();
        let exported: HashMap<_, _> = exported.map(|(name, kind)| (name, kind.as_str())).collect();
        let stated = book
            .grids
            .iter()
            .map(|grid| kinds.stated_header(grid, exported.get(&grid.name).copied().or(self.kind)));
        let mut headers: Vec<_> = stated.collect();
        let mut claimed: HashSet<_> = headers.iter().flatten().map(|header| header.kind).collect();
        for (header, grid) in headers.iter_mut().zip(&book.grids).filter(|it| it.0.is_none()) {
            *header = kinds.best_header(grid).filter(|it| {
                let is_new = claimed.insert(it.kind) || self.exported_sheets.is_none();
                is_new && (it.fit.is_convincing || book.grids.len() == 1)
            });
        }
        headers
    }
}

/// The records of the result, in the order of the base whatever the order of the rows.
struct Assembly<'a> {
    base: &'a Dataset,
    kept: Vec<Option<Node>>,
    /// The new records that go before each position of the base.
    added: HashMap<usize, Vec<Node>>,
}

impl<'a> Assembly<'a> {
    fn of(base: &'a Dataset) -> Self {
        let kept = base.records.iter().map(|record| Some(record.fields.clone())).collect();
        Self { base, kept, added: HashMap::new() }
    }

    /// A file's frame is never removed, since its records could not stay without it.
    fn remove(&mut self, positions: &[usize]) {
        for &position in positions.iter().filter(|&&it| !self.base.records[it].is_document()) {
            self.kept[position] = None;
        }
    }

    /// A new record goes where its row is, unless the rows have been sorted: then it goes last.
    fn place(&mut self, outcomes: Vec<Outcome>, last_of_kind: Option<usize>) {
        let is_in_order = outcomes.iter().filter_map(|outcome| outcome.was).is_sorted();
        let mut next = last_of_kind.map_or(self.kept.len(), |last| last + 1);
        let mut added = Vec::new();
        for Outcome { was, fields, .. } in outcomes.into_iter().rev() {
            match was {
                Some(was) => self.kept[was] = Some(fields),
                None => added.push((next, fields)),
            }
            next = was.filter(|_| is_in_order).unwrap_or(next);
        }
        for (position, fields) in added.into_iter().rev() {
            self.added.entry(position).or_default().push(fields);
        }
    }

    fn finish(mut self) -> impl Iterator<Item = Node> {
        self.kept.push(None);
        self.kept.into_iter().enumerate().flat_map(move |(position, kept)| {
            self.added.remove(&position).into_iter().flatten().chain(kept)
        })
    }
}
