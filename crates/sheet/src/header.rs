//! Finds each sheet's header, and works out which kind of record stands under it.

use foldhash::{HashMap, HashSet};
use loreport_ir::headings::SEARCHED_ROWS;
use loreport_ir::{DOCUMENT, Dataset, Format, Schema, headings, wording};

use crate::book::Book;
use crate::columns::{COMMENTS, ColumnRole, Columns, MARK, is_stamp_heading, simplify};
use crate::grid::{Cell, Grid, Row, TableMark, mark_of};
use crate::kinds::group_by_kind;
use crate::nested::NestedList;

/// How many kinds are tried on a sheet that does not say which it holds.
pub const SEARCHED_KINDS: usize = 64;

/// How well a header fits a kind of record. A better fit is greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// How many known headings have something under them.
    pub filled: usize,
    /// How many headings are known.
    pub known: usize,
    /// Whether at least two headings are known, and at least half of them.
    pub is_convincing: bool,
}

impl Book {
    /// What the first sheet that says so holds.
    pub fn mark(&self) -> Option<TableMark<'_>> {
        self.grids.iter().find_map(|grid| Some(mark_of(grid)?.1))
    }

    /// Whether loreport wrote this book, as far as its visible sheets show.
    pub fn is_own(&self) -> bool {
        let has_nested_list = |grid: &Grid| {
            let mut cells = grid.rows.iter().take(SEARCHED_ROWS).flat_map(Row::texts);
            cells.any(|(_, text)| NestedList::from_heading(text).is_some())
        };
        self.mark().is_some()
            || self.stamp_heading().is_some()
            || self.is_for_translator()
            || self.grids.iter().any(has_nested_list)
    }

    /// The texts that may be headings, without their quotes.
    pub(crate) fn headings(&self) -> Vec<&str> {
        let rows = self.grids.iter().flat_map(|grid| {
            let rows = &grid.rows[..grid.rows.len().min(SEARCHED_ROWS)];
            let has_stamps = |row: &Row| row.texts().any(|(_, text)| is_stamp_heading(text));
            let header =
                stated(grid).map(|(row, _)| row).or_else(|| rows.iter().position(has_stamps));
            header.and_then(|row| rows.get(row..=row)).unwrap_or(rows)
        });
        rows.flat_map(Row::texts).map(|(_, text)| text.trim().trim_matches('"')).collect()
    }

    /// How well the best sheet fits the format and dialect of `dataset`, and the fields in it.
    pub fn fit(&self, format: &dyn Format, dataset: &Dataset) -> Fit {
        let schema = format.schema(dataset);
        let kinds = Kinds::new(format, dataset, schema.as_ref(), Kinds::names(format, dataset));
        let headers = self.grids.iter().filter_map(|grid| kinds.best_header(grid));
        headers.map(|header| header.fit).max().unwrap_or_default()
    }
}

/// The row of the header and the kind of record, where a match or a mark has settled them.
fn stated(grid: &Grid) -> Option<(usize, &str)> {
    let matched = grid.matched.as_ref().map(|matched| (0, matched.kind.as_str()));
    matched.or_else(|| mark_of(grid).map(|(row, mark)| (row, mark.kind)))
}

/// Undoes the capitals of a header that has been put in upper or title case as a whole, which its
/// mark shows. The fields of a table that stands alone have no other source for their spelling.
pub(crate) fn restore_case(grid: &mut Grid) {
    let is_changed_mark = |text: &str| {
        let mark = text.split_at_checked(MARK.len());
        mark.is_some_and(|(start, rest)| {
            start != MARK && start.eq_ignore_ascii_case(MARK) && rest.contains(':')
        })
    };
    let mut rows = grid.rows.iter_mut().take(SEARCHED_ROWS);
    if let Some(header) = rows.find(|row| row.texts().any(|(_, text)| is_changed_mark(text))) {
        for (_, Cell::Text(text) | Cell::Unusable(text)) in &mut header.cells {
            *text = text.to_lowercase();
        }
    }
}

/// Whether the sheet's name is `kind` or its plural.
fn is_named_after(grid: &Grid, kind: &str) -> bool {
    [kind, &wording::plural(kind)].map(simplify).contains(&simplify(&grid.name))
}

/// One kind of record that a sheet may hold.
pub(crate) struct SheetKind<'a> {
    pub(crate) columns: Columns<'a>,
    /// The positions of its records in the dataset.
    pub(crate) records: Vec<usize>,
}

/// The kinds that the sheets of a book may hold.
pub(crate) struct Kinds<'a>(pub(crate) Vec<SheetKind<'a>>);

/// Where a sheet's header is, and what it heads.
#[derive(Clone, Copy)]
pub(crate) struct Header {
    /// A position in [`Kinds`].
    pub(crate) kind: usize,
    /// A position in the grid's rows.
    pub(crate) row: usize,
    pub(crate) fit: Fit,
}

impl<'a> Kinds<'a> {
    pub(crate) fn new(
        format: &'a dyn Format,
        dataset: &'a Dataset,
        schema: &'a dyn Schema,
        mut names: Vec<&'a str>,
    ) -> Self {
        let mut seen = HashSet::default();
        names.retain(|name| seen.insert(*name));
        let mut groups: HashMap<_, _> = group_by_kind(dataset).into_iter().collect();
        let kind = |name| {
            let records = groups.remove(name).unwrap_or_default();
            let own = records.iter().map(|&index| &dataset.records[index]);
            SheetKind { columns: Columns::new(format, dataset, schema, name, own), records }
        };
        Self(names.into_iter().map(kind).collect())
    }

    /// The kinds of a dataset and of its format, the likeliest for a new sheet first.
    pub(crate) fn names(format: &dyn Format, dataset: &'a Dataset) -> Vec<&'a str> {
        let mut names: Vec<_> = group_by_kind(dataset).into_iter().map(|(kind, _)| kind).collect();
        let declared = format.tabular().kinds(dataset.dialect).iter();
        names.extend(declared.filter(|kind| dataset.of_kind(kind).next().is_none()));
        names.sort_by_key(|kind| *kind == DOCUMENT);
        names
    }

    /// The kinds that the sheets of `book` say they hold.
    pub(crate) fn marked(book: &Book) -> impl Iterator<Item = &str> {
        book.grids.iter().filter_map(|grid| Some(stated(grid)?.1))
    }

    /// The header of a sheet that is marked, or is known to hold `kind`.
    pub(crate) fn stated_header(&self, grid: &Grid, kind: Option<&str>) -> Option<Header> {
        let mark = stated(grid);
        let name = mark.map(|(_, kind)| kind).or(kind)?;
        let kind = self.0.iter().position(|kind| kind.columns.kind == name)?;
        match mark {
            Some((row, _)) => Some(Header { kind, row, fit: Fit::default() }),
            None => self.header_for(grid, kind),
        }
    }

    /// The header of the kind that fits best. The sheet's name settles a tie, and then the order
    /// of the kinds.
    pub(crate) fn best_header(&self, grid: &Grid) -> Option<Header> {
        let kinds = (0..self.0.len().min(SEARCHED_KINDS)).rev();
        let headers = kinds.filter_map(|kind| self.header_for(grid, kind));
        headers.max_by_key(|header| {
            (header.fit.known, is_named_after(grid, self.0[header.kind].columns.kind))
        })
    }

    fn header_for(&self, grid: &Grid, kind: usize) -> Option<Header> {
        let columns = &self.0[kind].columns;
        let known = |row: &Row| -> HashSet<u32> {
            let is_known = |text| {
                !matches!(
                    columns.known_role(text),
                    None | Some(ColumnRole::Remark | ColumnRole::Stamp | ColumnRole::Comments)
                )
            };
            // No field has a name as long as a sentence, and skipping those saves time.
            let headings = row.texts().filter(|(_, text)| text.len() < 200 && is_known(*text));
            headings.map(|(column, _)| column).collect()
        };
        let (row, known) = headings::find_header(&grid.rows, |row| {
            // The stamps show where the header is, and not what it heads.
            let (known, has_stamps) =
                (known(row), row.texts().any(|(_, text)| is_stamp_heading(text)));
            (if has_stamps { usize::from(u16::MAX) + known.len() } else { known.len() }, known)
        })?;
        let mut unfilled = known.clone();
        for (column, _) in grid.rows[row + 1..].iter().flat_map(Row::texts) {
            unfilled.remove(&column);
        }
        let headings = grid.rows[row]
            .texts()
            .filter(|(_, text)| !is_stamp_heading(text) && !text.starts_with(COMMENTS));
        let is_convincing = known.len() >= 2 && 2 * known.len() >= headings.count();
        let fit = Fit { filled: known.len() - unfilled.len(), known: known.len(), is_convincing };
        Some(Header { kind, row, fit })
    }
}
