//! The drop-down lists of a workbook.
//!
//! A list that is spelled out holds only 255 characters, so each refers to a range. Words of the
//! workbook's own data are offered from the cells that hold them, and so go when those do. Other words
//! stand in hidden columns of the help sheet.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use rust_xlsxwriter::{DataValidation, DataValidationErrorStyle, Formula};

use crate::Table;
use crate::files::xlsx_styles::LAST_ROW;
use crate::place::letters;
use crate::table::{Heading, ListSource};

/// Where the hidden columns of the help sheet start.
pub(super) const FIRST_LIST_COLUMN: u16 = 4;
/// How many rows below a table's last are offered too, for the records that will be added.
const SPARE_ROWS: usize = 100;

/// A table, and one of its columns.
type TableColumn = (usize, usize);

pub(super) struct Lists<'a> {
    tables: &'a [Table],
    /// The sheet's column for each column of each table.
    starts: &'a [Vec<u16>],
    /// The columns that hold each word which a list of own values has.
    holders: HashMap<&'a str, HashSet<TableColumn>>,
    /// The heading and the words of each hidden column.
    pub(super) hidden: Vec<(&'a str, &'a [String])>,
}

impl<'a> Lists<'a> {
    pub(super) fn new(tables: &'a [Table], starts: &'a [Vec<u16>]) -> Self {
        let own = tables
            .iter()
            .flat_map(|table| &table.headings)
            .filter(|heading| heading.vocabulary.1 == ListSource::Own);
        let mut holders: HashMap<_, HashSet<_>> = own
            .flat_map(|heading| &heading.vocabulary.0)
            .map(|word| (word.as_str(), HashSet::default()))
            .collect();
        for (position, table) in tables.iter().enumerate() {
            for (column, text) in table.rows.iter().flatten() {
                holders.get_mut(text.as_str()).map(|columns| columns.insert((position, *column)));
            }
        }
        Self { tables, starts, holders, hidden: Vec::new() }
    }

    /// The list of a column, if it has one. It warns of other values but allows them, as the data may hold some already.
    pub(super) fn of(&mut self, column: TableColumn) -> Option<DataValidation> {
        let Heading { text, vocabulary: (words, source), .. } =
            &self.tables[column.0].headings[column.1];
        if words.is_empty() {
            return None;
        }
        let range = if *source == ListSource::Own {
            self.range_with(words, column)
        } else {
            self.hidden_range(text, words)
        };
        Some(
            DataValidation::new()
                .allow_list_formula(Formula::new(range))
                .set_error_style(DataValidationErrorStyle::Warning),
        )
    }

    /// The shortest column that has the most of `words`. Nearly all must be there, or it is the `own` one.
    fn range_with(&self, words: &[String], own: TableColumn) -> String {
        let mut counts: HashMap<TableColumn, usize> = HashMap::default();
        words
            .iter()
            .flat_map(|word| &self.holders[word.as_str()])
            .for_each(|column| *counts.entry(*column).or_default() += 1);
        let rows = |(table, _): TableColumn| self.tables[table].rows.len();
        let best = counts.into_iter().max_by_key(|&(column, count)| {
            (count, Reverse(rows(column)), column == own, Reverse(column))
        });
        let (table, column) = best
            .filter(|(_, count)| 10 * count >= 9 * words.len())
            .map_or(own, |(column, _)| column);
        let (letters, last) = (
            letters(self.starts[table][column].into()),
            (rows((table, column)) + SPARE_ROWS).min(LAST_ROW as usize),
        );
        format!("='{}'!${letters}$2:${letters}${last}", self.tables[table].name)
    }

    fn hidden_range(&mut self, heading: &'a str, words: &'a [String]) -> String {
        let position =
            self.hidden.iter().position(|(_, list)| *list == words).unwrap_or_else(|| {
                self.hidden.push((heading, words));
                self.hidden.len() - 1
            });
        let column = letters(u32::from(FIRST_LIST_COLUMN) + position as u32);
        format!("=help!${column}$2:${column}${}", words.len() + 1)
    }
}
