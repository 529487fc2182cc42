//! Gives the rows of an export their stamps and their comments.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use loreport_ir::headings::SEARCHED_ROWS;
use loreport_ir::{Dataset, Format, Record, Str};

use crate::columns::{STAMP, is_stamp_heading};
use crate::grid::Row;
use crate::nested::NestedList;
use crate::prints::{Print, print_of_text};
use crate::stamps::tally::StampTotal;
use crate::{Book, Export, Matched, Roster, Stamp, Stamps, Start};

/// A line of a comment in a file, and the record that it stands with.
#[derive(Clone, Debug)]
pub struct Comment {
    /// The record's position in its dataset.
    pub record: usize,
    /// If it stands with an item of a list, that list's name and the item's position.
    pub item: Option<(Str, usize)>,
    /// The line.
    pub text: String,
}

/// The version that an export's edits are to be counted from.
#[derive(Clone, Copy)]
pub enum Baseline<'a> {
    /// No file is known to have held the data.
    Unknown,
    /// This data.
    Data(&'a Dataset),
    /// This data, from which the export's was derived. Either may be in a file.
    Source(&'a Dataset),
    /// The rows that another export was counted from, and that export's data.
    Rows(&'a Roster, &'a Dataset),
}

impl Stamps {
    /// Makes the edits count from `origin`, for an export of `dataset`.
    pub fn start_from(&mut self, origin: Baseline<'_>, format: &dyn Format, dataset: &Dataset) {
        self.start_with_lists(origin, format, dataset, &[]);
    }

    pub(crate) fn start_with_lists(
        &mut self,
        origin: Baseline<'_>,
        format: &dyn Format,
        dataset: &Dataset,
        lists: &[NestedList],
    ) {
        let changes = |rows: &Roster, values| {
            self.rows.changes_back_to(rows, format, [dataset, values], lists)
        };
        self.start = match origin {
            Baseline::Unknown => Start::Unknown,
            Baseline::Data(data) | Baseline::Source(data) if data == dataset => Start::Rows,
            Baseline::Data(data) => Start::Earlier(changes(&Roster::of(format, data, lists), data)),
            Baseline::Source(data) => {
                Start::Source(changes(&Roster::of(format, data, lists), data))
            }
            Baseline::Rows(rows, data) => Some(changes(rows, data))
                .filter(|changes| !changes.is_empty())
                .map_or(Start::Rows, Start::Earlier),
        };
    }
}

impl Export {
    /// Stamps the tables of a workbook of `dataset`, and shows `comments` in the rows of their records.
    pub fn stamp(
        &mut self,
        format: &dyn Format,
        dataset: &Dataset,
        origin: Baseline<'_>,
        comments: &[Comment],
    ) -> Stamps {
        let mut stamps = Stamps::new(format, dataset, &self.lists);
        stamps.start_with_lists(origin, format, dataset, &self.lists);
        stamps.contents = std::mem::take(&mut self.contents);
        stamps.comments = comments
            .iter()
            .map(|comment| print_of_text(&comment.text))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();

        let mut items: HashMap<(u64, &str), Vec<u64>> = HashMap::default();
        for (key, row) in &stamps.rows.0 {
            let list = row
                .parent
                .zip(row.table.rsplit_once('/'))
                .map(|((parent, _), (_, list))| (parent, list));
            list.into_iter().for_each(|list| items.entry(list).or_default().push(*key));
        }
        let mut lines: HashMap<u64, Vec<&str>> = HashMap::default();
        for Comment { record, item, text } in comments {
            let nested = item
                .as_ref()
                .and_then(|(list, item)| items.get(&(*record as u64, list.as_str()))?.get(*item));
            lines.entry(nested.copied().unwrap_or(*record as u64)).or_default().push(text);
        }
        for table in &mut self.tables {
            let keys: Vec<_> = stamps.rows.of_table(&table.kind).map(|(key, _)| key).collect();
            table.add_comments(keys.iter().enumerate().flat_map(|(row, key)| {
                lines.get(key).into_iter().flatten().map(move |line| (row, *line))
            }));
            table.add_stamps(STAMP.to_owned(), keys.iter().map(|key| stamps.rows.stamp(*key)));
        }
        stamps
    }

    /// Stamps the one table of a csv of `dataset`. `name` makes the export's identity of a tally.
    pub fn stamp_table(
        &mut self,
        format: &dyn Format,
        dataset: &Dataset,
        origin: Baseline<'_>,
        name: impl FnOnce(String) -> String,
    ) {
        let mut stamps = Stamps::of(format, dataset);
        stamps.start_from(origin, format, dataset);
        let (Some(rows), [table]) = (stamps.starting_rows(format, None), &mut self.tables[..])
        else {
            return;
        };
        let known = rows.of_table(&table.kind).filter(|(_, row)| !row.is_removed);
        let by_key: BTreeMap<_, _> = known
            .zip(0..)
            .map(|((old, row), key)| (old, Stamp { key, sum: row.total() as Print }))
            .collect();
        let tally = StampTotal::of(&by_key.values().copied().collect::<Vec<_>>());
        let own: Vec<_> =
            stamps.rows.of_table(&table.kind).map(|(key, _)| by_key.get(&key).copied()).collect();
        table.add_stamps(format!("{STAMP} {}", name(tally.to_string())), own.into_iter());
    }

    /// Has the heading of a translator's stamps name the export, which a hidden sheet otherwise would.
    pub fn name_in_heading(&mut self, id: &str) {
        let headings = self.tables.iter_mut().flat_map(|table| &mut table.headings);
        headings
            .filter(|heading| heading.text == STAMP)
            .for_each(|heading| heading.text = format!("{STAMP} {id}"));
    }
}

impl Book {
    /// The records of `dataset` as rows that have these `stamps`, and a table for each of `kinds`.
    pub fn of_stamped(
        format: &dyn Format,
        dataset: &Dataset,
        stamps: &[Option<Stamp>],
        rows: &Roster,
    ) -> Self {
        let exported =
            rows.0.values().filter(|row| row.parent.is_none()).map(|row| row.table.as_str());
        let kinds: BTreeSet<_> = exported.chain(dataset.records.iter().map(Record::kind)).collect();
        let mut export =
            Export::of_any_size(format, dataset, &kinds.into_iter().collect::<Vec<_>>());
        for table in &mut export.tables {
            let own = dataset
                .records
                .iter()
                .zip(stamps)
                .filter(|(record, _)| record.kind() == table.kind);
            let own: Vec<_> = own.map(|(_, stamp)| *stamp).collect();
            table.add_stamps(STAMP.to_owned(), own.into_iter());
        }
        let mut book = export.as_book();
        for (grid, table) in book.grids.iter_mut().zip(export.tables) {
            (grid.is_whole, grid.matched) =
                (true, Some(Matched { kind: table.kind, ..Matched::default() }));
        }
        book
    }

    /// The identity of the export, if the heading of a table's stamps has it.
    pub fn export_id(&self) -> Option<&str> {
        self.stamp_heading()?.split_whitespace().nth(1)
    }

    pub(crate) fn tally(&self) -> Option<StampTotal> {
        StampTotal::parse(self.stamp_heading()?)
    }

    pub(crate) fn stamp_heading(&self) -> Option<&str> {
        let mut cells = self
            .grids
            .iter()
            .flat_map(|grid| grid.rows.iter().take(SEARCHED_ROWS))
            .flat_map(Row::texts);
        cells.find(|(_, text)| is_stamp_heading(text)).map(|(_, text)| text)
    }
}
