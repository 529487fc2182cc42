//! Finds each sheet's header, and works out which kind of record stands under it.

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::{Dataset, Format, Schema, wording};

use crate::book::{Book, Grid, Row};
use crate::columns::{Columns, MARK, Role, simplify};

/// A header is looked for in this many rows, which leaves room for any title above it.
pub(crate) const SEARCHED_ROWS: usize = 30;

/// How many kinds are tried on a sheet that does not say which it holds.
const SEARCHED_KINDS: usize = 64;

/// What a table says of itself, in a heading such as `#table chummer:sr4 mentor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark<'a> {
    /// `FORMAT:DIALECT`.
    pub choice: &'a str,
    /// The kind of record.
    pub kind: &'a str,
}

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
    pub fn mark(&self) -> Option<Mark<'_>> {
        self.grids.iter().find_map(|grid| Some(mark_of(grid)?.1))
    }

    /// How well the best sheet fits the format and dialect of `dataset`, and the fields in it.
    pub fn fit(&self, format: &dyn Format, dataset: &Dataset) -> Fit {
        let schema = format.schema(dataset);
        let kinds = Kinds::new(format, dataset, schema.as_ref(), Kinds::names(format, dataset));
        let headers = self.grids.iter().filter_map(|grid| kinds.best_header(grid));
        headers.map(|header| header.fit).max().unwrap_or_default()
    }
}

fn mark_of(grid: &Grid) -> Option<(usize, Mark<'_>)> {
    grid.rows.iter().take(SEARCHED_ROWS).enumerate().find_map(|(position, row)| {
        let mark = row.texts().find_map(|(_, text)| text.trim().strip_prefix(MARK))?;
        let (choice, kind) = mark.split_once(' ')?;
        Some((position, Mark { choice, kind }))
    })
}

/// The positions of the records of each kind, in order of first appearance.
pub(crate) fn group_by_kind(dataset: &Dataset) -> Vec<(&str, Vec<usize>)> {
    let mut groups: Vec<(&str, Vec<usize>)> = Vec::new();
    let mut positions = HashMap::new();
    for (index, record) in dataset.records.iter().enumerate() {
        let position = *positions.entry(record.kind()).or_insert_with(|| {
            groups.push((record.kind(), Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(index);
    }
    groups
}

/// One kind of record that a sheet may hold.
pub(crate) struct Kind<'a> {
    pub(crate) columns: Columns<'a>,
    /// The positions of its records in the dataset.
    pub(crate) records: Vec<usize>,
}

/// The kinds that the sheets of a book may hold.
pub(crate) struct Kinds<'a>(pub(crate) Vec<Kind<'a>>);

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
            Kind { columns: Columns::new(format, dataset, schema, name, own), records }
        };
        Self(names.into_iter().map(kind).collect())
    }

    /// The kinds of a format and of a dataset, the main one first.
    pub(crate) fn names(format: &dyn Format, dataset: &'a Dataset) -> Vec<&'a str> {
        let present = group_by_kind(dataset).into_iter().map(|(kind, _)| kind);
        format.tabular().kinds(dataset.dialect).iter().copied().chain(present).collect()
    }

    /// The kinds that the sheets of `book` say they hold.
    pub(crate) fn marked(book: &Book) -> impl Iterator<Item = &str> {
        book.grids.iter().filter_map(|grid| Some(mark_of(grid)?.1.kind))
    }

    /// The header of a sheet that is marked, or is known to hold `kind`.
    pub(crate) fn stated_header(&self, grid: &Grid, kind: Option<&str>) -> Option<Header> {
        let mark = mark_of(grid);
        let name = mark.map(|(_, mark)| mark.kind).or(kind)?;
        let kind = self.0.iter().position(|kind| kind.columns.kind == name)?;
        match mark {
            Some((row, _)) => Some(Header { kind, row, fit: Fit::default() }),
            None => self.header_for(grid, kind),
        }
    }

    /// The header of the kind that fits best. The sheet's name settles a tie, and then the order
    /// of the kinds.
    pub(crate) fn best_header(&self, grid: &Grid) -> Option<Header> {
        let name = simplify(&grid.name);
        let is_named = |kind: &str| [kind, &wording::plural(kind)].map(simplify).contains(&name);
        let kinds = (0..self.0.len().min(SEARCHED_KINDS)).rev();
        let headers = kinds.filter_map(|kind| self.header_for(grid, kind));
        headers.max_by_key(|it| (it.fit.known, is_named(self.0[it.kind].columns.kind)))
    }

    fn header_for(&self, grid: &Grid, kind: usize) -> Option<Header> {
        let columns = &self.0[kind].columns;
        let known = |row: &Row| -> HashSet<u32> {
            let is_known = |text| !matches!(columns.known_role(text), None | Some(Role::Remark));
            // No field has a name as long as a sentence, and skipping those saves time.
            let headings = row.texts().filter(|(_, text)| text.len() < 200 && is_known(*text));
            headings.map(|(column, _)| column).collect()
        };
        let mut best: Option<(usize, HashSet<u32>)> = None;
        for (position, row) in grid.rows.iter().take(SEARCHED_ROWS).enumerate() {
            let most = best.as_ref().map_or(0, |(_, known)| known.len());
            if row.cells.len() > most
                && let known = known(row)
                && known.len() > most
            {
                best = Some((position, known));
            }
        }
        let (row, known) = best?;
        let mut unfilled = known.clone();
        for (column, _) in grid.rows[row + 1..].iter().flat_map(Row::texts) {
            unfilled.remove(&column);
        }
        let is_convincing = known.len() >= 2 && 2 * known.len() >= grid.rows[row].texts().count();
        let fit = Fit { filled: known.len() - unfilled.len(), known: known.len(), is_convincing };
        Some(Header { kind, row, fit })
    }
}
