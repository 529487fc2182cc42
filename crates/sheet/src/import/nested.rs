//! Applies a sheet of nested records to the records that they belong to.
//!
//! The parents' own sheet has been applied by then. The lines are grouped by their parents, and each group is applied to that parent's list as a table is applied to a dataset.

use foldhash::{HashMap, HashSet};
use loreport_ir::headings::SEARCHED_ROWS;
use loreport_ir::{Diagnostic, Node, Record, Schema, Value, usual_position};
use loreport_shape::Field;

use super::assembly::{Assembled, Assembly};
use super::group::{RowResult, RowSet};
use super::parents::Parents;
use super::rows::name_new_rows;
use super::table::ReadTable;
use super::{Import, Imported};
use crate::Roster;
use crate::book::Book;
use crate::columns::Columns;
use crate::grid::Grid;
use crate::nested::NestedList;
use crate::prints::print_of_text;
use crate::stamps::Known;

/// A sheet that holds a nested list.
pub(super) struct NestedSheet<'a> {
    pub(super) list: NestedList,
    /// Its position in the book.
    pub(super) sheet: usize,
    grid: &'a Grid,
    /// The position of its header among the grid's rows.
    header: usize,
}

impl<'a> NestedSheet<'a> {
    /// The sheet at this position, if it holds a nested list.
    pub(super) fn of(sheet: usize, grid: &'a Grid) -> Option<Self> {
        grid.rows.iter().take(SEARCHED_ROWS).enumerate().find_map(|(header, row)| {
            let list = row.texts().find_map(|(_, text)| NestedList::from_heading(text))?;
            Some(Self { list, sheet, grid, header })
        })
    }

    /// The sheet of each nested list in `book`. A second one, which `exported` does not name, is the
    /// user's own copy.
    pub(super) fn all_in(book: &'a Book, exported: &[(String, String)]) -> Vec<Self> {
        let mut sheets: Vec<_> = book
            .grids
            .iter()
            .enumerate()
            .filter_map(|(sheet, grid)| Self::of(sheet, grid))
            .collect();
        sheets.sort_by_key(|sheet| exported.iter().all(|(name, _)| *name != sheet.grid.name));
        let mut lists = HashSet::default();
        sheets.retain(|sheet| lists.insert(sheet.list.clone()));
        sheets
    }

    /// The sheet under its header. `records` show what its fields hold, if the export does not say.
    pub(super) fn table<'t>(
        &'t self,
        columns: &'t Columns<'t>,
        import: &Import<'_>,
        (roster, rows): (&Roster, &[Record]),
        imported: &mut Imported,
    ) -> ReadTable<'t> {
        let mut table = ReadTable::read(
            (self.sheet, self.grid),
            self.header,
            columns,
            &mut imported.unreadable,
        );
        let name = self.list.table();
        table.read_as(
            &import.contents(&name, rows, columns),
            roster.of_table(&name).map(|(_, row)| row),
            &mut imported.unreadable,
        );
        imported.note_table(&table, !rows.is_empty());
        table
    }

    /// Makes the sheet's edits in `records`, which are the result of the other sheets.
    pub(super) fn apply(
        &self,
        import: &Import<'_>,
        schema: &dyn Schema,
        roster: &Roster,
        records: &mut [Assembled],
        imported: &mut Imported,
    ) {
        let (list, name) = (&self.list, self.list.table());
        let items_of = |parent: &Record| list.rows(&parent.fields, "", schema);
        let [items, earlier] = [&import.base.records, import.earlier].map(|records| {
            records
                .iter()
                .map(
                    |record| {
                        if record.kind() == list.parent { items_of(record) } else { Vec::new() }
                    },
                )
                .collect::<Vec<_>>()
        });
        let [all_items, earlier] = [&items, &earlier].map(|lists| lists.concat());
        let columns = Columns::new(import.format, import.base, schema, list.kind(), &all_items)
            .under_parent(list.heading());
        let table = self.table(
            &columns,
            import,
            (roster, if earlier.is_empty() { &all_items } else { &earlier }),
            imported,
        );

        let mut lines =
            Parents::new(import, list, roster, records).group(&table, &self.grid.name, imported);
        let mut known: HashMap<u64, Vec<_>> = HashMap::default();
        for (key, row) in roster.of_table(&name) {
            known.entry(row.parent.unwrap_or_default().0).or_default().push((key, row));
        }

        // Ids are unique across the sheet, so all of its outcomes are finished together.
        let (mut outcomes, mut groups, no_items) = (Vec::new(), Vec::new(), Vec::new());
        for (position, parent) in
            records.iter().enumerate().filter(|(_, parent)| parent.record.kind() == list.parent)
        {
            let (own, old) = (
                lines.remove(&position).unwrap_or_default(),
                parent.was.map_or(&no_items, |was| &items[was]),
            );
            let rows = parent.key.and_then(|key| known.remove(&key)).unwrap_or_default();
            // A record that comes back, or that only the file has, has none of the rows that were known.
            let rows = if parent.was.is_some() { rows } else { Vec::new() };
            if own.is_empty() && rows.is_empty() {
                continue;
            }
            let mut group = RowSet::new(
                rows,
                [old.iter().collect(), earlier.iter().collect()],
                &own,
                &columns,
                import.reads_stamps(),
            );
            let mut applied = group.apply(import, &table, &own, imported);
            let removed = group.remove_missing(import, &table, imported);
            name_new_rows(&mut applied, &table, parent.key.unwrap_or_default(), &mut imported.keys);
            groups.push((position, old, group, removed, applied.len()));
            outcomes.extend(applied);
        }
        let (mut first, mut rest, mut old_items) = (0, &mut outcomes[..], Vec::new());
        for (_, old, .., count) in &groups {
            let own;
            (own, rest) = rest.split_at_mut(*count);
            own.iter_mut().for_each(|outcome| outcome.was = outcome.was.map(|was| was + first));
            first += old.len();
            old_items.extend(old.iter());
        }
        imported.finish_table(
            import,
            &table,
            &mut outcomes,
            [&old_items, &all_items.iter().collect::<Vec<_>>()],
        );

        let shape =
            Field::learn(list.parents(&import.base.records).map(|(_, parent)| &parent.fields));
        let order: Vec<_> = shape.children().iter().map(Field::name).collect();
        let (mut outcomes, mut first) = (outcomes.into_iter(), 0);
        for (position, old, group, removed, count) in groups {
            let own: Vec<_> = outcomes
                .by_ref()
                .take(count)
                .map(|outcome| RowResult { was: outcome.was.map(|was| was - first), ..outcome })
                .collect();
            first += old.len();
            for outcome in &own {
                let parent = records[position]
                    .key
                    .map(|key| (key, print_of_text(&table.parent_of(outcome.line))));
                let blank = Known { table: name.as_str().into(), parent, ..Known::default() };
                group.remember(&table, outcome, &outcome.fields, blank, &mut imported.changes);
            }
            let mut assembly = Assembly::of(old);
            assembly.remove(removed);
            assembly.place(&own, &(0..old.len()).collect::<Vec<_>>());
            let items =
                assembly.finish(schema).into_iter().map(|row| list.item_of(row.record.fields));
            set_items(list, &mut records[position].record.fields, items.collect(), &order);
        }
    }

    /// The error for a table of the parents that has a column for the list too.
    pub(super) fn clash(&self, table: &ReadTable<'_>) -> Option<Diagnostic> {
        if table.columns.kind != self.list.parent {
            return None;
        }
        let heading = table.heading_span(table.column_of(&self.list.field)?);
        let (field, name) = (&self.list.field, &self.grid.name);
        let message = format!("`{field}` is on the sheet `{name}`, and so can have no column here");
        let problem = Diagnostic::error("duplicate-heading", message);
        Some(problem.help("delete this column, and add rows to that sheet").at(heading))
    }
}

/// Makes `items` the list of the record with these `fields`. A list that loses its last item goes.
pub(super) fn set_items(list: &NestedList, fields: &mut Node, items: Vec<Node>, order: &[&str]) {
    let old = list.items(fields);
    if items.is_empty() && !old.iter().any(|child| list.is_item(child)) {
        return;
    }
    let others = old.iter().filter(|child| !list.is_item(child)).cloned();
    let children: Vec<_> = others.chain(items).collect();
    if children.is_empty() && !list.item.is_empty() {
        fields.remove(&list.field);
        return;
    }
    let value =
        if list.item.is_empty() { Value::List(children.into()) } else { Value::markup(children) };
    if let Some(old) = fields.child_mut(&list.field) {
        old.value = value;
    } else {
        let position = usual_position(order, fields.children(), &list.field);
        fields.children_mut().insert(position, Node::new(list.field.clone(), value));
    }
}

impl Book {
    /// The lists that have sheets of their own.
    pub(crate) fn nested_lists(&self) -> Vec<NestedList> {
        NestedSheet::all_in(self, &[]).into_iter().map(|sheet| sheet.list).collect()
    }
}
