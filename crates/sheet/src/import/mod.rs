//! Applies the tables of a book to a dataset.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use loreport_diff::{Certainty, Side};
use loreport_ir::translation::Translations;
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Format, Record, Result, Schema, wording};
use rayon::prelude::*;

use self::assembly::{Assembled, Assembly};
use self::group::{RowResult, RowSet};
use self::nested::NestedSheet;
use self::rows::name_new_rows;
use self::table::ReadTable;
use self::translator::PhraseImport;
use crate::book::Book;
use crate::columns::Columns;
use crate::contents::Contents;
use crate::header::{Header, Kinds, SheetKind};
use crate::kinds::group_by_kind;
use crate::place::CellPlace;
use crate::stamps::{ADDED, Known};
use crate::{Roster, Stamps};

mod alone;
mod assembly;
mod edits;
mod group;
mod identify;
pub(crate) mod ids;
mod imported;
mod nested;
mod parents;
pub(crate) mod recover;
mod respelling;
mod review;
mod rows;
mod slips;
mod spans;
mod table;
pub(crate) mod translator;

pub use self::imported::{Imported, Stale};
pub(crate) use self::table::print_names;

/// The version that a book's edits are counted from.
#[derive(Clone, Copy)]
pub enum Since<'a> {
    /// None is known, so every cell that differs from the data is an edit.
    Nothing,
    /// The export that had these rows.
    Rows(&'a Roster),
    /// The export that the stamps alone tell of, as those of a csv do.
    Stamps,
    /// The export that has these stamps. There is no data but the book's.
    Itself(&'a Stamps),
}

static NO_ROWS: Roster = Roster(BTreeMap::new());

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
    /// What the edits are counted from.
    pub since: Since<'a>,
    /// The rows that earlier imports into this data have changed.
    pub imported: &'a Roster,
    /// What the export says of its cells.
    pub stamps: Option<&'a Stamps>,
    /// The records as exported, which a workbook of an earlier release holds.
    pub earlier: &'a [Record],
    /// Whose value stays in a conflict. Ours is the base.
    pub prefer: Side,
    /// The conflicts that the sheet wins all the same.
    pub taken: &'a [(loreport_diff::Conflict, loreport_ir::Span)],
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
            since: Since::Nothing,
            imported: &NO_ROWS,
            stamps: None,
            earlier: &[],
            prefer: Side::Ours,
            taken: &[],
        }
    }

    /// Whether the sheet wins the conflict that `imported` has noted last.
    fn wins(&self, imported: &Imported) -> bool {
        self.prefer == Side::Theirs
            || imported.conflicts.last().is_some_and(|last| self.taken.contains(last))
    }

    /// The data with the edits in `book`.
    pub fn run(&self, book: &Book) -> Result<Imported> {
        if let Since::Itself(stamps) = self.since {
            return self.run_alone(book, stamps);
        }
        if let Some(translations) = self.format.tabular().translations()
            && book.is_for_translator()
        {
            return self.run_for_translator(translations, book);
        }
        if self.stamps.is_none()
            && let Some(base) = self.format.tabular().under_headings(self.base, &book.headings())
        {
            let mut imported = Import { base: &base, ..*self }.run_with_names_from(&base, book)?;
            let document = imported
                .dataset
                .records
                .iter_mut()
                .find(|record| Some(&**record) == base.document());
            document
                .into_iter()
                .zip(self.base.document())
                .for_each(|(own, was)| *own = was.clone());
            return Ok(imported);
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
        let mut imported = Imported::new(self.base.clone(), book);
        let edits = PhraseImport::new(self, translations)?.read(book, &mut imported);
        if !edits.is_empty() {
            let translated = translations.translate(self.base, &edits);
            imported.dataset =
                translated.map_err(|error| error.map(|problem| book.places().locate(problem)))?;
        }
        imported.kinds =
            group_by_kind(&imported.dataset).into_iter().map(|(kind, _)| kind.into()).collect();
        Ok(imported)
    }

    fn run_with_names_from(&self, names_from: &Dataset, book: &Book) -> Result<Imported> {
        let schema = self.format.schema(self.base);
        let kinds = self.kinds(schema.as_ref(), names_from, book);
        let mut imported = Imported::new(self.base.with_records(Vec::new()), book);
        imported.is_own_table =
            self.base.items().next().is_none() && (book.is_own() || book.export_id().is_some());
        let nested = NestedSheet::all_in(book, self.exported_sheets.unwrap_or_default());
        let mut tables = self.tables(book, &kinds, &nested, &mut imported)?;
        let roster = self.roster(book, &kinds, &mut tables, &nested, &mut imported);
        imported.keys = roster.0.keys().copied().collect();
        imported.changes = self.imported.clone();

        let mut assembly = Assembly::of(&self.base.records);
        let present = kinds.0.iter().zip(&tables).filter(|(_, tables)| !tables.is_empty());
        let applied: Vec<_> = present
            .map(|(kind, tables)| {
                self.apply(kind, tables, &roster, book, &mut assembly, &mut imported)
            })
            .collect();
        let mut records = assembly.finish(schema.as_ref());
        self.add_unshown_parents(&nested, (&kinds, &tables), &roster, &mut records);
        for sheet in &nested {
            sheet.apply(self, schema.as_ref(), &roster, &mut records, &mut imported);
            if !imported.kinds.contains(&sheet.list.parent) {
                imported.kinds.push(sheet.list.parent.clone());
            }
        }
        self.remember(&applied, &records, &mut imported);

        imported.unreadable.sort_by_key(|problem| CellPlace::of(problem.span));
        imported.unreadable.dedup_by_key(|problem| problem.span);
        imported.note_ignored(book, self.stamps);
        imported.dataset.records = records.into_iter().map(|new| new.record).collect();
        imported.dataset.records.sort_by_key(Record::is_document);
        self.format.tabular().cascade(&mut imported.dataset.records, &self.base.records);
        if self.exported_sheets.is_none() && !imported.kinds.contains(&DOCUMENT.into()) {
            self.format.tabular().supplement(&mut imported.dataset, self.base);
        }
        Ok(imported)
    }

    /// The kinds of record that `book` may hold. Their cells may use the names that `names_from` has.
    fn kinds<'k>(
        &'k self,
        schema: &'k dyn Schema,
        names_from: &Dataset,
        book: &'k Book,
    ) -> Kinds<'k> {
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
        let mut kinds = Kinds::new(self.format, self.base, schema, names);
        if !std::ptr::eq(names_from, self.base) {
            kinds.0.iter_mut().for_each(|kind| kind.columns.declare_from(names_from));
        }
        kinds
    }

    /// Reads the cells of `tables`, and gives what their rows are known to have held.
    fn roster(
        &self,
        book: &Book,
        kinds: &Kinds<'_>,
        tables: &mut [Vec<ReadTable<'_>>],
        nested: &[NestedSheet<'_>],
        imported: &mut Imported,
    ) -> Cow<'a, Roster> {
        let mut roster = match self.since {
            Since::Rows(rows) if self.imported.is_empty() => Cow::Borrowed(rows),
            Since::Rows(rows) => Cow::Owned(rows.with(self.imported)),
            Since::Nothing | Since::Stamps | Since::Itself(_) => Cow::Owned(Roster::of(
                self.format,
                self.base,
                &nested.iter().map(|sheet| sheet.list.clone()).collect::<Vec<_>>(),
            )),
        };
        self.read_cells(tables, &roster, imported);
        let sole =
            kinds.0.iter().zip(tables).find_map(|(kind, tables)| Some((kind, tables.first()?)));
        if let (Since::Stamps, Some(tally), Some((kind, table))) = (self.since, book.tally(), sole)
        {
            let records: Vec<_> =
                kind.records.iter().map(|&position| &self.base.records[position]).collect();
            roster = Cow::Owned(recover::roster(table, &tally, &records, self.imported));
        }
        roster
    }

    fn read_cells(
        &self,
        tables: &mut [Vec<ReadTable<'_>>],
        roster: &Roster,
        imported: &mut Imported,
    ) {
        let records = if self.earlier.is_empty() { &self.base.records } else { self.earlier };
        for table in tables.iter_mut().flatten() {
            let kind = table.columns.kind;
            table.read_as(
                &self.contents(kind, records, table.columns),
                roster.of_table(kind).map(|(_, row)| row),
                &mut imported.unreadable,
            );
        }
    }

    /// What the fields of a `table` hold: what its export says, or else what `records` show.
    fn contents(
        &self,
        table: &str,
        records: &[Record],
        columns: &Columns<'_>,
    ) -> Cow<'a, Contents> {
        if let Some(contents) = self.stamps.and_then(|stamps| stamps.contents.get(table)) {
            return Cow::Borrowed(contents);
        }
        let own = records.par_iter().filter(|record| record.kind() == columns.kind);
        Cow::Owned(Contents::learn(
            &own.map(|record| columns.flatten(&record.fields)).collect::<Vec<_>>(),
            columns.model(),
        ))
    }

    fn reads_stamps(&self) -> bool {
        !matches!(self.since, Since::Nothing)
    }

    /// Ties to their rows the parents of nested records that have no line, as when their sheet is gone.
    fn add_unshown_parents(
        &self,
        nested: &[NestedSheet<'_>],
        (kinds, tables): (&Kinds<'_>, &[Vec<ReadTable<'_>>]),
        roster: &Roster,
        records: &mut [Assembled],
    ) {
        let is_parent = |kind: &SheetKind<'_>| {
            nested.iter().any(|sheet| sheet.list.parent == kind.columns.kind)
        };
        for (kind, _) in
            kinds.0.iter().zip(tables).filter(|(kind, tables)| {
                is_parent(kind) && (tables.is_empty() || self.keep_missing)
            })
        {
            let group = self.group(kind, roster, &[]);
            let located =
                group.known.iter().zip(&group.located).filter(|(_, row)| row.certainty.is_sure());
            let keys: HashMap<_, _> = located
                .filter_map(|((key, _), row)| Some((kind.records[row.record?], *key)))
                .collect();
            records.iter_mut().for_each(|record| {
                record.key = record.key.or(record.was.and_then(|was| keys.get(&was).copied()))
            });
        }
    }

    fn group<'g>(
        &'g self,
        kind: &SheetKind<'_>,
        roster: &'g Roster,
        lines: &[&table::ReadRow<'_>],
    ) -> RowSet<'g> {
        let name = kind.columns.kind;
        let records = kind.records.iter().map(|&position| &self.base.records[position]).collect();
        let earlier = self.earlier.iter().filter(|record| record.kind() == name).collect();
        RowSet::new(
            roster.of_table(name).collect(),
            [records, earlier],
            lines,
            &kind.columns,
            self.reads_stamps(),
        )
    }

    /// Notes what the rows hold now that they are `records`, and whether they belong to the base at all.
    fn remember(&self, applied: &[KindResult<'_>], records: &[Assembled], imported: &mut Imported) {
        let results: HashMap<_, _> =
            records.iter().filter_map(|new| Some((new.key?, &new.record))).collect();
        for KindResult { group, outcomes, .. } in applied {
            for (table, outcome) in outcomes
                .iter()
                .flat_map(|(table, outcomes)| outcomes.iter().map(move |outcome| (table, outcome)))
            {
                let (result, blank) = (
                    results[&outcome.key],
                    Known { table: table.columns.kind.into(), ..Known::default() },
                );
                if self.reads_stamps() {
                    group.remember(table, outcome, &result.fields, blank, &mut imported.changes);
                }
                // A row that was overwritten beyond recognition takes over no references.
                let old = outcome.was.map(|was| group.record(was)).filter(|old| {
                    outcome.is_sure
                        && old.key() != result.key()
                        && !old.is_document()
                        && identify::is_mostly_kept(result, old)
                });
                imported.renames.extend(old.map(|old| (old.key().into(), result.key().into())));
            }
            let is_reordered = !group
                .located
                .iter()
                .zip(&group.known)
                .filter(|(_, (key, _))| *key < ADDED)
                .filter_map(|(row, _)| row.record)
                .is_sorted();
            imported.has_newer_work |= is_reordered || !imported.stale.is_empty();
        }
        let rows = || {
            applied
                .iter()
                .flat_map(|applied| applied.group.located.iter().zip(&applied.group.known))
                .filter(|(_, (_, row))| !row.is_removed)
        };
        if self.reads_stamps() && rows().any(|(row, _)| row.certainty != Certainty::Equal) {
            let earlier =
                self.base.with_records(rows().map(|(row, _)| row.earlier.clone()).collect());
            let shown = self.base.records.iter().filter(|record| {
                record.is_document() || imported.kinds.contains(&record.fields.name)
            });
            let shown = self.base.with_records(shown.cloned().collect());
            imported.is_related = loreport_diff::are_versions(&earlier, &shown)
                && (shown.items().next().is_some() || earlier.items().next().is_none());
        }
    }

    /// Applies the `tables` of one kind of record.
    fn apply<'t>(
        &'t self,
        kind: &SheetKind<'_>,
        tables: &'t [ReadTable<'t>],
        roster: &'t Roster,
        book: &Book,
        assembly: &mut Assembly,
        imported: &mut Imported,
    ) -> KindResult<'t> {
        let mut group = self.group(
            kind,
            roster,
            &tables.iter().flat_map(|table| &table.lines).collect::<Vec<_>>(),
        );
        let old: Vec<_> =
            kind.records.iter().map(|&position| &self.base.records[position]).collect();
        // The ids that one table hands out are taken for the next.
        let (mut outcomes, mut added) = (Vec::new(), Vec::new());
        for table in tables {
            let mut own =
                group.apply(self, table, &table.lines.iter().collect::<Vec<_>>(), imported);
            name_new_rows(&mut own, table, 0, &mut imported.keys);
            if book.has_narrow_filters {
                imported.notes.extend(table.unsorted_additions(&own));
            }
            if old.iter().any(|record| record.identity.id.is_empty())
                && own.iter().any(|outcome| outcome.was.is_none())
            {
                imported.kinds_with_new_names.insert(kind.columns.kind.into());
            }
            imported.finish_table(
                self,
                table,
                &mut own,
                [&old, &old.iter().copied().chain(&added).collect::<Vec<_>>()],
            );
            let new = own.iter().filter(|outcome| outcome.was.is_none() && tables.len() > 1);
            added.extend(
                new.map(|outcome| Record::new(outcome.fields.clone(), table.columns.schema)),
            );
            assembly.place(&own, &kind.records);
            outcomes.push((table, own));
        }
        assembly.remove(
            group
                .remove_missing(self, &tables[0], imported)
                .into_iter()
                .map(|record| kind.records[record]),
        );
        imported.kinds.push(kind.columns.kind.into());
        KindResult { group, outcomes }
    }

    /// The tables of each kind.
    fn tables<'b>(
        &self,
        book: &'b Book,
        kinds: &'b Kinds<'b>,
        nested: &[NestedSheet<'_>],
        imported: &mut Imported,
    ) -> Result<Vec<Vec<ReadTable<'b>>>> {
        let headers = self.headers(book, kinds);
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
            let sheet = grid.matched.as_ref().and_then(|matched| matched.sheet).unwrap_or(sheet);
            let table = ReadTable::read((sheet, grid), row, columns, &mut imported.unreadable);
            imported.unreadable.extend(nested.iter().filter_map(|nested| nested.clash(&table)));
            // A table of ours that stands alone has only the columns that its records had.
            imported.note_table(
                &table,
                self.base.items().next().is_some()
                    || (book.mark().is_none()
                        && self.stamps.is_none()
                        && !self.format.about().is_fallback),
            );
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
    fn headers(&self, book: &Book, kinds: &Kinds<'_>) -> Vec<Option<Header>> {
        let exported = self.exported_sheets.into_iter().flatten();
        let exported: HashMap<_, _> = exported.map(|(name, kind)| (name, kind.as_str())).collect();
        let stated = book
            .grids
            .iter()
            .map(|grid| kinds.stated_header(grid, exported.get(&grid.name).copied().or(self.kind)));
        let mut headers: Vec<_> = stated.collect();
        let mut claimed: HashSet<_> = headers.iter().flatten().map(|header| header.kind).collect();
        for (sheet, (header, grid)) in headers.iter_mut().zip(&book.grids).enumerate() {
            if NestedSheet::of(sheet, grid).is_some() {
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

/// What the tables of one kind came to.
struct KindResult<'t> {
    group: RowSet<'t>,
    outcomes: Vec<(&'t ReadTable<'t>, Vec<RowResult<'t>>)>,
}
