//! Looks over a whole table, for what no single row shows.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashSet;
use loreport_ir::columns::{CellType, IdStyle, bad_cell};
use loreport_ir::{DOCUMENT, Diagnostic, Model, Node, Record, Value};
use rayon::prelude::*;

use super::group::RowResult;
use super::table::{Given, ReadRow, ReadTable};
use super::{respelling, slips};
use crate::cell::is_formula;
use crate::columns::{Address, PARENT};
use crate::contents::{Content, Contents};
use crate::prints::{ABSENT, print};
use crate::stamps::{Known, term};
use crate::{Imported, cell};

/// How many values of a file that no game claims must be whole numbers before a fraction is a mistake.
const ENOUGH_WHOLE_NUMBERS: usize = 8;

impl ReadTable<'_> {
    /// Gives each cell the outer brackets or the quotes that its column makes needless, and reads it.
    /// A cell that holds one of the values of the `known` rows as it stands is left alone.
    pub(super) fn read_as<'k>(
        &mut self,
        contents: &Contents,
        known: impl Iterator<Item = &'k Known>,
        problems: &mut Vec<Diagnostic>,
    ) {
        let (columns, model) = (self.columns, self.columns.model());
        let known = std::cell::LazyCell::new(|| {
            known
                .flat_map(|row| &row.cells)
                .map(|held| term(&held.address, held.value))
                .collect::<HashSet<_>>()
        });
        let undeclared = self
            .fields()
            .filter(|(_, address)| columns.position(address).is_none() && columns.kind != DOCUMENT);
        for (column, address) in
            undeclared.map(|(column, address)| (column, address.clone())).collect::<Vec<_>>()
        {
            let guess = || Content::guess(self.lines.iter().map(|line| line.text(column)));
            let content =
                contents.of(&address[0].name).map_or_else(|| Cow::Owned(guess()), Cow::Borrowed);
            if (self.is_foreign || !content.is_ever_nested()) && !content.is_always_text() {
                continue;
            }
            let respelled = self.lines.par_iter().enumerate().filter_map(|(row, line)| {
                let at = line.texts.iter().position(|(position, _)| *position == column)?;
                Some((row, at, content.with_signs(&line.texts[at].1, model).transpose()?))
            });
            for (row, at, result) in respelled.collect::<Vec<_>>() {
                let as_it_stands =
                    || cell::read(&self.lines[row].texts[at].1, &CellType::Any, model);
                let is_known_text = |value: Value| {
                    matches!(value, Value::Text(_))
                        && known.contains(&term(&address, print(&value)))
                };
                match result {
                    _ if !content.is_always_group() && as_it_stands().is_ok_and(is_known_text) => {}
                    Ok(text) => self.lines[row].texts[at].1 = text.into(),
                    Err(problem) => problems.push(problem.at(self.span(&self.lines[row], column))),
                }
            }
        }
        self.read_values();
    }

    /// The error for columns that have slipped. `known` is what the row of each outcome held.
    pub(super) fn slip(&self, outcomes: &[RowResult<'_>]) -> Option<Diagnostic> {
        outcomes.iter().filter(|outcome| outcome.is_edited && outcome.known.is_some()).nth(1)?;
        let rows: Vec<_> = outcomes
            .iter()
            .filter_map(|outcome| Some((outcome, outcome.known?.by_address())))
            .collect();
        let id = self
            .columns
            .id()
            .filter(|(_, style)| !matches!(style, IdStyle::Derived(_)))
            .map(|(field, _)| field);
        let column = |(column, address): (usize, &Address)| {
            let cells = rows.iter().map(|(outcome, held)| {
                let (line, was) =
                    (outcome.line, held.get(&address[..]).map_or(ABSENT, |held| held.value));
                let is = outcome
                    .edits
                    .iter()
                    .find(|edit| edit.address == *address)
                    .map_or(was, |edit| edit.print);
                slips::KnownCell {
                    key: outcome.key,
                    was,
                    is,
                    text: line.text(column),
                    span: self.span(line, column),
                }
            });
            slips::KnownColumn {
                heading: self.heading(column),
                cells: cells.collect(),
                holds_ids: id == Some(&address[0].name),
            }
        };
        let columns: Vec<_> =
            self.fields().filter(|(_, address)| address[0].name != PARENT).map(column).collect();
        slips::find(&columns, rows.len() < outcomes.len())
    }

    /// What is wrong with the values that were typed or calculated, among those that `records` have.
    pub(super) fn review_edits(
        &self,
        outcomes: &[RowResult<'_>],
        records: &[&Record],
        imported: &mut Imported,
    ) {
        let mut edited: BTreeMap<usize, Vec<(&ReadRow<'_>, &Given)>> = BTreeMap::new();
        for RowResult { line, edits, fields, .. } in outcomes {
            let mut given = edits.iter().filter_map(|edit| edit.given);
            imported.unreadable.extend(given.find_map(|given| self.clash(fields, line, given)));
            edits
                .iter()
                .filter_map(|edit| edit.given)
                .for_each(|given| edited.entry(given.column).or_default().push((line, given)));
        }
        for (column, cells) in edited {
            let Some(address) = self.address(column) else { continue };
            let steps = self.columns.steps(address);
            let path: Vec<_> = steps.iter().map(|step| step.name.as_str()).collect();
            let others =
                || records.iter().filter_map(|record| record.fields.find(&path)).map(Node::text);
            let wants_whole_numbers = std::cell::LazyCell::new(|| {
                let numbers: Vec<_> =
                    others().filter_map(|text| text.parse::<f64>().ok()).collect();
                let enough =
                    if self.columns.format.about().is_fallback { ENOUGH_WHOLE_NUMBERS } else { 1 };
                let is_declared = matches!(self.columns.cell_type(address), CellType::Count);
                (is_declared || numbers.len() >= enough.max(others().count() / 2))
                    && numbers.iter().all(|number| number.fract() == 0.0)
                    && !self.columns.format.tabular().takes_fractions(path[path.len() - 1])
            });
            let has_dates = std::cell::LazyCell::new(|| {
                others().next().is_none() || others().any(respelling::is_date)
            });
            for (line, given) in cells {
                let (text, span) = (line.text(column), self.span(line, column));
                if is_formula(text) && !imported.is_own_table {
                    let help = "give the cell the format General, and type it again; text that starts with = goes in double quotes";
                    imported.unreadable.push(
                        cell::unusable(
                            "a formula that was stored as text, and so never calculated",
                        )
                        .help(help)
                        .at(span),
                    );
                } else if self.is_delimited && respelling::is_date(text) && !*has_dates {
                    imported
                        .unreadable
                        .push(cell::unusable("a date, which may not be what was typed").at(span));
                } else if given.value.scalar().is_some_and(is_fraction) && *wants_whole_numbers {
                    let message = format!(
                        "`{}` is {text}, and takes only whole numbers",
                        self.heading(column)
                    );
                    let problem = Diagnostic::error("not-whole", message).about([text]).at(span);
                    imported
                        .findings
                        .push(problem.help("round it, in a formula with ROUND(..., 0)"));
                }
            }
        }
    }

    /// The error for a cell that gave `fields` a value where they also have a group, or the reverse.
    fn clash(&self, fields: &Node, line: &ReadRow<'_>, given: &Given) -> Option<Diagnostic> {
        let steps = self.columns.steps(&given.address);
        let is_typed = self.columns.are_dotted() && self.columns.model() == Model::Typed;
        let mut parent =
            Some(fields).filter(|_| is_typed && steps.iter().all(|step| step.nth == 0))?;
        for step in &steps {
            let namesakes: Vec<_> = parent.all(&step.name).collect();
            let has_parts = || {
                let start = format!("{}.", given.address[0].name);
                steps.len() > 1 || self.fields().any(|(_, other)| other[0].name.starts_with(&start))
            };
            if namesakes.len() > 1 && has_parts() {
                let problem =
                    bad_cell(format!("this row gives `{}` both whole and in parts", step.name));
                return Some(
                    problem
                        .help("clear its own cell, or those of its parts")
                        .at(self.span(line, given.column)),
                );
            }
            parent = namesakes.first()?;
        }
        None
    }

    /// A note for each column that was added to a table whose rows have been sorted. It is for
    /// workbooks whose filter buttons left added columns behind, and nothing shows whether they did.
    pub(super) fn unsorted_additions(&self, outcomes: &[RowResult<'_>]) -> Vec<Diagnostic> {
        if outcomes.iter().filter_map(|outcome| outcome.was).is_sorted() {
            return Vec::new();
        }
        let old: HashSet<_> = outcomes
            .iter()
            .filter_map(|outcome| outcome.known)
            .flat_map(|row| &row.cells)
            .map(|held| &held.address)
            .collect();
        let is_added = |(column, address): &(usize, &Address)| {
            let declared =
                self.columns.position(address).map(|index| &self.columns.declared[index]);
            !old.contains(address)
                && !declared.is_some_and(|column| column.is_always_shown)
                && self.lines.iter().any(|line| !line.text(*column).is_empty())
        };
        let note = |(column, _)| {
            let message = format!(
                "the rows were sorted, and the filter buttons of this older workbook do not sort the added column `{}`",
                self.heading(column)
            );
            Diagnostic::note("unsorted-column", message)
                .help("check that its cells are beside the right records")
        };
        self.fields().filter(is_added).map(note).collect()
    }
}

fn is_fraction(text: &str) -> bool {
    text.parse::<f64>().is_ok_and(|number| number.is_finite() && number.fract() != 0.0)
}
