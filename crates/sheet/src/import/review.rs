//! Looks over a whole table, for what no single row shows.

use foldhash::HashSet;
use loreport_ir::{DOCUMENT, Diagnostic, Record};
use rayon::prelude::*;

use super::rows::Outcome;
use super::slips::{self, Keys};
use super::table::Table;
use crate::brackets::{Content, Contents};
use crate::columns::{MORE, Step};

impl Table<'_> {
    /// Puts the outer brackets around each cell that holds nested data without them. What a column
    /// holds is learned from `records`, or from its own cells if they have no value for it.
    pub(super) fn add_brackets(&mut self, records: &[Record], problems: &mut Vec<Diagnostic>) {
        let (columns, model) = (self.columns, self.columns.model());
        if columns.kind == DOCUMENT {
            return;
        }
        let own = records.par_iter().filter(|record| record.kind() == columns.kind);
        let flat: Vec<_> = own.map(|record| columns.flatten(&record.fields)).collect();
        let contents = Contents::learn(&flat, model);
        let undeclared = self.fields().filter(|(_, address)| columns.position(address).is_none());
        let undeclared: Vec<_> =
            undeclared.map(|(column, address)| (column, contents.of(&address[0].name))).collect();
        for (column, learned) in undeclared {
            let guessed;
            let content = match learned {
                Some(content) => content,
                None => {
                    let cells = self.lines.iter().map(|line| slips::cell(&line.texts, column));
                    guessed = Content::guess(cells);
                    &guessed
                }
            };
            if !content.is_ever_nested() {
                continue;
            }
            let respelled = self.lines.par_iter().enumerate().filter_map(|(row, line)| {
                let at = line.texts.iter().position(|(position, _)| *position == column)?;
                Some((row, at, content.with_brackets(&line.texts[at].1, model).transpose()?))
            });
            for (row, at, result) in respelled.collect::<Vec<_>>() {
                match result {
                    Ok(text) => self.lines[row].texts[at].1 = text.into(),
                    Err(problem) => problems.push(problem.at(self.span(&self.lines[row], column))),
                }
            }
        }
    }

    /// The error for columns that have slipped since the table showed `records`.
    pub(super) fn slip(&self, records: &[&Record], outcomes: &[Outcome]) -> Option<Diagnostic> {
        if outcomes.iter().filter(|outcome| outcome.is_edited).count() < 2 {
            return None;
        }
        let old: Vec<_> = records.par_iter().map(|record| self.texts_of(&record.fields)).collect();
        let column_of = |part: fn(&Record) -> &str| {
            records.iter().zip(&old).find_map(|(record, texts)| {
                texts.iter().find(|(_, text)| text == part(record)).map(|(column, _)| *column)
            })
        };
        let keys = Keys {
            id: column_of(|record| &record.identity.id),
            name: column_of(|record| &record.identity.name),
        };
        let new: Vec<_> = self.lines.iter().map(|line| &line.texts).collect();
        let slip = slips::find(&old, &new, keys)?;
        let error = slip.error(|column| self.heading(column));
        Some(error.at(self.span(&self.lines[slip.rows[0]], slip.columns[0])))
    }

    /// A note for each column that was added to a table whose rows have been sorted. It is for
    /// workbooks whose filter buttons left added columns behind, and nothing shows whether they did.
    pub(super) fn unsorted_additions(
        &self,
        records: &[&Record],
        outcomes: &[Outcome],
    ) -> Vec<String> {
        if outcomes.iter().filter_map(|outcome| outcome.was).is_sorted() {
            return Vec::new();
        }
        let old = records.iter().flat_map(|record| self.texts_of(&record.fields));
        let old: HashSet<_> = old.map(|(column, _)| column).collect();
        let is_added = |(column, address): &(usize, &[Step])| {
            let declared =
                self.columns.position(address).map(|index| &self.columns.declared[index]);
            !old.contains(column)
                && !declared.is_some_and(|column| column.is_always_shown)
                && self.lines.iter().any(|line| !slips::cell(&line.texts, *column).is_empty())
        };
        let note = |(column, _)| {
            format!(
                "the rows were sorted, and the filter buttons of this older workbook do not sort the \
                 added column `{}`; check that its cells are beside the right records",
                self.heading(column)
            )
        };
        self.fields()
            .map(|(column, address)| (column, &address[..]))
            .filter(is_added)
            .map(note)
            .collect()
    }

    fn heading(&self, column: usize) -> String {
        self.address(column)
            .map_or_else(|| MORE.to_owned(), |address| self.columns.heading(address))
    }
}
