//! Finds the record that a line of nested records belongs to.
//!
//! A line stays with the record that it was exported under, whatever that is called now. Only a new
//! line, or one whose first cell was edited, goes by the name in that cell.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use loreport_ir::columns::CellType;
use loreport_ir::{Diagnostic, Matching, Value, wording};

use super::assembly::Assembled;
use super::table::{ReadRow, ReadTable};
use super::{Import, Imported};
use crate::columns::{Address, PARENT};
use crate::nested::{NestedList, references, with_id};
use crate::prints::{Print, print_of_text};
use crate::stamps::{ADDED, Known};
use crate::{Roster, cell};

#[derive(Clone, Copy)]
enum ParentRow {
    /// A position among the resulting records.
    At(usize),
    Removed,
    Several,
}

pub(super) struct Parents<'a> {
    list: &'a NestedList,
    reads_stamps: bool,
    rows: Vec<(u64, &'a Known)>,
    by_key: HashMap<u64, usize>,
    /// By the fingerprint of each name that a line may use: what a record is called, or else was.
    by_name: HashMap<Print, ParentRow>,
    names: Vec<String>,
}

impl ReadTable<'_> {
    /// The name in the line's first cell.
    pub(super) fn parent_of(&self, line: &ReadRow<'_>) -> String {
        let text = self.column_of(PARENT).map_or("", |column| line.text(column));
        let value = cell::read(text, &CellType::Text, self.columns.model()).ok();
        value.as_ref().and_then(Value::scalar).unwrap_or_default().to_owned()
    }
}

impl<'a> Parents<'a> {
    pub(super) fn new(
        import: &Import<'_>,
        list: &'a NestedList,
        roster: &'a Roster,
        records: &[Assembled],
    ) -> Self {
        let now = || records.iter().enumerate().filter(|(_, new)| new.record.kind() == list.parent);
        let by_key: HashMap<_, _> =
            now().filter_map(|(position, new)| Some((new.key?, position))).collect();
        let rows: Vec<_> = roster.of_table(&list.table()).collect();
        let place = |position: Option<&usize>| {
            position.map_or(ParentRow::Removed, |position| ParentRow::At(*position))
        };

        let mut by_name: HashMap<_, _> = rows
            .iter()
            .filter_map(|(_, row)| row.parent)
            .map(|(key, name)| (name, place(by_key.get(&key))))
            .collect();
        let became: HashMap<_, _> =
            now().filter_map(|(position, new)| Some((new.was?, position))).collect();
        let before: Vec<_> = list.parents(&import.base.records).collect();
        for ((position, _), name) in
            before.iter().zip(references(before.iter().map(|(_, record)| &record.identity)))
        {
            by_name.insert(print_of_text(&name), place(became.get(position)));
        }
        let mut current: HashMap<Print, ParentRow> = HashMap::default();
        for (position, new) in now() {
            let identity = &new.record.identity;
            for name in HashSet::from_iter([identity.label().to_owned(), with_id(identity)]) {
                current
                    .entry(print_of_text(&name))
                    .and_modify(|parent| *parent = ParentRow::Several)
                    .or_insert(ParentRow::At(position));
            }
        }
        for (name, parent) in current {
            // Namesakes were exported with a number after all but the first.
            if !matches!((parent, by_name.get(&name)), (ParentRow::Several, Some(ParentRow::At(_))))
            {
                by_name.insert(name, parent);
            }
        }
        let names = references(now().map(|(_, new)| &new.record.identity));
        Self { list, reads_stamps: import.reads_stamps(), rows, by_key, by_name, names }
    }

    /// For each line that is a known row under the same first cell, the key of that row's parent.
    fn known_parents(
        &self,
        table: &ReadTable<'_>,
        lines: &[(&ReadRow<'_>, Print)],
    ) -> Vec<Option<u64>> {
        let has_stamps = self.reads_stamps && table.has_stamps();
        let rows: Vec<_> =
            self.rows.iter().filter_map(|(key, row)| Some((*key, *row, row.parent?))).collect();
        let mut matching = Matching::new(&rows, lines);
        // A copy of a row has its stamp, and so its parent.
        let stamped: HashMap<_, _> = rows
            .iter()
            .filter(|_| has_stamps)
            .map(|(key, row, (parent, name))| ((*key, row.sum, *name), *parent))
            .collect();
        let by_stamp = |(line, name): &(&ReadRow<'_>, Print)| {
            stamped.get(&(line.stamp?.key, line.stamp?.sum, *name)).copied()
        };
        let is_open = |key: u64, row: &Known| !row.is_removed && (!has_stamps || key >= ADDED);
        matching.pass(
            |(key, row, (_, name))| is_open(*key, row).then(|| (table.shown_total(row), *name)),
            |(line, name)| Some((line.total(), *name)),
        );
        for field in ["id", "name"] {
            let is_field = |address: &Address| address[0].name == field;
            matching.pass(
                |(key, row, (_, name))| {
                    Some((
                        row.cells
                            .iter()
                            .find(|held| is_field(&held.address) && is_open(*key, row))?
                            .value,
                        *name,
                    ))
                },
                |(line, name)| {
                    Some((line.given.iter().find(|given| is_field(&given.address))?.print, *name))
                },
            );
        }
        lines
            .iter()
            .zip(matching.left_of)
            .map(|(line, row)| by_stamp(line).or_else(|| Some(rows[row?].2.0)))
            .collect()
    }

    /// The lines of `table`, which is on this `sheet`, by the position of their parent.
    pub(super) fn group<'t>(
        &self,
        table: &'t ReadTable<'t>,
        sheet: &str,
        imported: &mut Imported,
    ) -> HashMap<usize, Vec<&'t ReadRow<'t>>> {
        let (kind, column) = (&self.list.parent, table.column_of(PARENT));
        let lines = table
            .lines
            .iter()
            .filter(|line| line.texts.iter().any(|(position, _)| Some(*position) != column));
        let lines: Vec<_> =
            lines.map(|line| (line, print_of_text(&table.parent_of(line)))).collect();
        let (mut groups, mut removed) =
            (HashMap::<usize, Vec<_>>::default(), BTreeMap::<String, usize>::new());
        for (&(line, print), key) in lines.iter().zip(self.known_parents(table, &lines)) {
            let name = table.parent_of(line);
            let title = wording::title(kind, &name);
            let parent = match key {
                Some(key) => Some(
                    self.by_key
                        .get(&key)
                        .map_or(ParentRow::Removed, |position| ParentRow::At(*position)),
                ),
                None => self
                    .by_name
                    .get(&print)
                    .or(self.by_name.get(&print_of_text(name.trim())))
                    .copied(),
            };
            let unknown = |message: String| Diagnostic::error("unknown-parent", message);
            let problem = match parent {
                Some(ParentRow::At(position)) => {
                    groups.entry(position).or_default().push(line);
                    continue;
                }
                Some(ParentRow::Removed)
                    if key.is_some() && !self.may_be_renamed(table, imported) =>
                {
                    *removed.entry(title).or_default() += 1;
                    continue;
                }
                Some(ParentRow::Removed) => unknown(format!("{title} is removed"))
                    .help(format!("name another {kind}, or delete this row")),
                Some(ParentRow::Several) => unknown(format!("there is more than one {title}"))
                    .help("add its id in brackets after the name, or give them different names"),
                None if name.is_empty() => {
                    unknown(format!("this row does not say which {kind} it belongs to"))
                        .help("pick one from the cell's list")
                }
                None => unknown(format!("there is no {title}"))
                    .help(format!("name the {kind} as its own row does, or delete this row"))
                    .suggest(&name, self.names.iter().map(String::as_str)),
            };
            imported
                .unreadable
                .push(problem.at(table.span(line, column.unwrap_or(line.texts[0].0))));
        }
        imported.notes.extend(removed.into_iter().map(|(title, count)| {
            let rows = wording::count(count, "row");
            Diagnostic::note(
                "removed-with-parent",
                format!("{title} is removed, and with it {rows} of the sheet `{sheet}`"),
            )
        }));
        groups
    }

    /// Whether a parent that seems removed may be one of the new ones, which only stamps or ids rule out.
    fn may_be_renamed(&self, table: &ReadTable<'_>, imported: &Imported) -> bool {
        !(self.reads_stamps && table.has_stamps())
            && imported.kinds_with_new_names.contains(&self.list.parent)
    }
}
