//! What an import comes to.

use foldhash::HashSet;
use loreport_diff::Conflict;
use loreport_ir::wording::{listed, shorten};
use loreport_ir::{Dataset, Diagnostic, Node, Record, Span, Str};

use super::group::RowResult;
use super::table::ReadTable;
use super::{Import, ids, spans};
use crate::columns::{COMMENTS, REMARK};
use crate::place::sheet_and_row;
use crate::prints::print_of_text;
use crate::{Book, Places, Roster, Stamps};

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
    /// The edits that meet a change of the file's, each with its cell. Ours is the file.
    pub conflicts: Vec<(Conflict, Span)>,
    /// What the book shows otherwise than the data has it, because the file has changed.
    pub stale: Vec<Stale>,
    /// The rows that are no longer as they were exported, for the next import to count from.
    pub changes: Roster,
    /// The old and the new key of each record that is sure to have another now.
    pub renames: Vec<(Str, Str)>,
    /// For a workbook that is read by itself, the data without its edits, as far as it shows that.
    pub unedited: Option<Dataset>,
    /// Whether the rows are a version of the data that they were applied to.
    pub is_related: bool,
    /// Whether any row or cell is not as it was known.
    pub has_edits: bool,
    /// Whether an edit takes back one that was imported, and that the data still has.
    pub takes_back: bool,
    /// Whether the data has changed since the rows were known, if only in the order of its records.
    pub has_newer_work: bool,
    /// Whether a column or a sheet that was exported is missing, and the data lacks what it held.
    pub is_incomplete: bool,
    /// Whether the book holds anything of the user's that is not data.
    pub has_extras: bool,
    /// The cells that a spreadsheet has only respelt.
    pub(super) respelt: Vec<Span>,
    /// The keys of all rows.
    pub(super) keys: HashSet<u64>,
    /// The kinds of which some new record has no id to tell it from a renamed one.
    pub(super) kinds_with_new_names: HashSet<Str>,
    /// Whether the table stands alone, and is as loreport wrote it as far as anyone can tell.
    pub(super) is_own_table: bool,
    pub(super) has_faulty_heading: bool,
    pub(super) places: Places,
    /// The sheet, row and code of each error that the data had when it was exported.
    pub(super) known_errors: HashSet<(usize, u32, Str)>,
}

/// A cell or a record that a book shows otherwise than the data has it.
#[derive(Clone, Debug)]
pub struct Stale {
    /// The cell, if there is one.
    pub span: Span,
    /// The record's title.
    pub record: String,
    /// The heading. It is empty for a whole record.
    pub path: String,
    /// What the book has, and what the data has.
    pub sides: [Option<Node>; 2],
}

impl Stale {
    /// A record that only one side has.
    pub(super) fn whole(record: &Record, span: Span, is_in_book: bool) -> Self {
        let sides = [is_in_book, !is_in_book].map(|has_it| has_it.then(|| record.fields.clone()));
        Self { span, record: record.title(), path: String::new(), sides }
    }
}
impl Imported {
    pub(super) fn new(dataset: Dataset, book: &Book) -> Self {
        let mut imported = Self {
            dataset,
            kinds: Vec::new(),
            unreadable: Vec::new(),
            findings: Vec::new(),
            notes: Vec::new(),
            conflicts: Vec::new(),
            stale: Vec::new(),
            changes: Roster::default(),
            renames: Vec::new(),
            unedited: None,
            is_related: true,
            has_edits: false,
            takes_back: false,
            has_newer_work: false,
            is_incomplete: false,
            respelt: Vec::new(),
            keys: HashSet::default(),
            kinds_with_new_names: HashSet::default(),
            is_own_table: false,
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

    pub(super) fn note_unread_sheet(&mut self, name: &str, reason: &str) {
        self.notes.push(Diagnostic::note(
            "not-read",
            format!("the sheet `{name}` was not read: {reason}"),
        ));
        self.has_extras = true;
    }

    /// Notes that the file and the sheet have done these `actions` to `record`, or to the field with
    /// this name and heading.
    pub(super) fn conflict(
        &mut self,
        record: &Record,
        field: Option<(&Str, String)>,
        actions: [String; 2],
        span: Span,
    ) {
        let (field, path) =
            field.map_or((None, String::new()), |(field, heading)| (Some(field.clone()), heading));
        self.conflicts.push((
            Conflict {
                kind: record.kind().into(),
                label: record.label().into(),
                field,
                path,
                actions,
            },
            span,
        ));
    }

    /// Gives the new records among `outcomes` their ids, and looks all of them over. Each `was` counts
    /// through `old`, and `all` are the records of their kind.
    pub(super) fn finish_table(
        &mut self,
        import: &Import<'_>,
        table: &ReadTable<'_>,
        outcomes: &mut [RowResult<'_>],
        [old, all]: [&[&Record]; 2],
    ) {
        // Whole records have been through no spreadsheet.
        if !table.is_whole {
            self.findings.extend(table.slip(outcomes));
            table.review_edits(outcomes, all, self);
        }
        ids::assign(all, table.columns, outcomes);
        spans::point_at_lines(table, outcomes, import.locates_all);
        self.findings.extend(ids::duplicates(old, table.columns, outcomes));
        self.findings.extend(ids::missing(all, table.columns, outcomes));
    }

    /// Adds the notes on the cells that look edited and are not imported.
    pub(super) fn note_ignored(&mut self, book: &Book, stamps: Option<&Stamps>) {
        let cells =
            self.respelt.iter().filter_map(|span| self.places.cell(*span)).collect::<Vec<_>>();
        if !cells.is_empty() {
            let message = format!(
                "the file keeps its values in {}, which a spreadsheet has only respelt",
                listed(cells.into_iter())
            );
            self.notes.push(
                Diagnostic::note("respelt", message)
                    .help("to make such a change, edit an .xlsx workbook"),
            );
        }
        let known: HashSet<_> = stamps.iter().flat_map(|stamps| &stamps.comments).collect();
        if let Some(line) = book
            .comments()
            .iter()
            .find(|line| !line.is_empty() && !known.contains(&print_of_text(line)))
        {
            let message = format!(
                "the comment `{}` was not read: `{COMMENTS}` only shows those of the file",
                shorten(line)
            );
            self.notes.push(
                Diagnostic::note("not-read", message).help("edit comments in the file itself"),
            );
            self.has_extras = true;
        }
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
    pub(super) fn note_table(&mut self, table: &ReadTable<'_>, stand_out: bool) {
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
