//! Applies a sheet of nested records to the records that they belong to.
//!
//! The parents' own sheet has been applied by then. The rows are grouped by the parent that they
//! name, and each group is applied to that parent's list as a table is applied to a dataset.

use foldhash::{HashMap, HashSet};
use loreport_ir::columns::CellType;
use loreport_ir::headings::SEARCHED_ROWS;
use loreport_ir::{Diagnostic, Node, Record, Schema, Value, usual_position, wording};
use loreport_shape::Field;

use super::assembly::{Assembled, Assembly};
use super::parents::{Parent, Parents, of_kind};
use super::rows::{self, Candidates, Outcome};
use super::table::{Line, Table};
use super::{Import, Imported, ids};
use crate::book::Book;
use crate::cell;
use crate::columns::{Columns, PARENT};
use crate::grid::Grid;
use crate::nested::{NestedList, references};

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
    /// The sheets of `book` that hold nested lists. Those that `exported` names come first.
    pub(super) fn all_in(book: &'a Book, exported: &[(String, String)]) -> Vec<Self> {
        let sheets = book.grids.iter().enumerate().filter_map(|(sheet, grid)| {
            grid.rows.iter().take(SEARCHED_ROWS).enumerate().find_map(|(header, row)| {
                let list = row.texts().find_map(|(_, text)| NestedList::from_heading(text))?;
                Some(Self { list, sheet, grid, header })
            })
        });
        let mut sheets: Vec<_> = sheets.collect();
        sheets.sort_by_key(|sheet| exported.iter().all(|(name, _)| *name != sheet.grid.name));
        sheets
    }

    /// Makes the sheet's edits in `records`, which are the result of the other sheets.
    pub(super) fn apply(
        &self,
        import: &Import<'_>,
        schema: &dyn Schema,
        records: &mut [Assembled],
        imported: &mut Imported,
    ) {
        let list = &self.list;
        let [base, exported, others] = [&import.base.records, import.as_exported(), import.others]
            .map(|records| {
                let parents: Vec<_> = of_kind(records, list).map(|(_, parent)| parent).collect();
                let references = references(parents.iter().map(|parent| &parent.identity));
                let rows = parents.iter().zip(references);
                rows.map(|(parent, name)| list.rows(&parent.fields, &name, schema))
                    .collect::<Vec<_>>()
            });
        let lists_by_position: HashMap<_, _> =
            of_kind(&import.base.records, list).map(|(position, _)| position).zip(&base).collect();
        let [all_base, exported, others] = [&base, &exported, &others].map(|lists| lists.concat());
        let columns = Columns::of_list(
            import.format,
            import.base,
            schema,
            list.kind(),
            list.heading(),
            &all_base,
        );
        let mut table =
            Table::read((self.sheet, self.grid), self.header, &columns, &mut imported.unreadable);
        table.add_brackets(&exported, &mut imported.unreadable);
        imported.note_table(&table, !all_base.is_empty());

        let mut groups = self.group(&table, &Parents::new(import, list, records), imported);
        let exported_keys: HashSet<_> = exported.iter().map(Record::key).collect();
        let (mut outcomes, mut lines, mut parents) = (Vec::new(), Vec::new(), Vec::new());
        let (mut old_rows, no_rows) = (Vec::new(), Vec::new());
        for (position, parent) in records.iter().enumerate() {
            if parent.record.kind() != list.parent {
                continue;
            }
            let old = parent.was.map_or(&no_rows, |was| lists_by_position[&was]);
            let own = groups.remove(&position).unwrap_or_default();
            let candidates = Candidates {
                all: old,
                free: (0..old.len()).collect(),
                may_be_left_out: import.keep_missing,
                added: (0..old.len())
                    .filter(|&row| !exported_keys.contains(old[row].key()))
                    .collect(),
            };
            let first_old = old_rows.len();
            let applied = rows::apply(&table, &own, &candidates, &mut imported.unreadable);
            // From here on `was` counts through the whole sheet, since ids are unique across it.
            outcomes.extend(
                applied.into_iter().map(|outcome| Outcome {
                    was: outcome.was.map(|was| was + first_old),
                    ..outcome
                }),
            );
            parents.push((position, old, first_old, own.len()));
            old_rows.extend_from_slice(old);
            lines.extend(own);
        }
        imported.findings.extend(table.slip(&all_base.iter().collect::<Vec<_>>(), &outcomes));
        ids::assign(&all_base, &others, &columns, &mut outcomes);
        rows::locate(&table, &lines, &mut outcomes, import.locates_all);
        imported.findings.extend(ids::duplicates(&old_rows, &columns, &outcomes));

        let shape =
            Field::learn(of_kind(&import.base.records, list).map(|(_, parent)| &parent.fields));
        let order: Vec<_> = shape.children().iter().map(Field::name).collect();
        let mut outcomes = outcomes.into_iter();
        for (position, old, first_old, count) in parents {
            let own = outcomes.by_ref().take(count);
            let own: Vec<_> = own
                .map(|outcome| Outcome { was: outcome.was.map(|was| was - first_old), ..outcome })
                .collect();
            let mut assembly = Assembly::of(old);
            if !import.keep_missing {
                assembly.remove(&(0..old.len()).collect::<Vec<_>>());
            }
            assembly.place(own, None);
            let items = assembly.finish().map(|(_, row)| list.item_of(row));
            set_items(list, &mut records[position].record.fields, items.collect(), &order);
        }
    }

    /// The table's lines by the position of their parent.
    fn group<'t>(
        &self,
        table: &'t Table<'t>,
        parents: &Parents,
        imported: &mut Imported,
    ) -> HashMap<usize, Vec<&'t Line<'t>>> {
        let (kind, column) = (&self.list.parent, table.column_of(PARENT));
        let mut groups: HashMap<usize, Vec<_>> = HashMap::default();
        let mut removed: Vec<(String, usize)> = Vec::new();
        for line in &table.lines {
            let text = line.texts.iter().find(|(position, _)| Some(*position) == column);
            if text.is_some() && line.texts.len() == 1 {
                continue;
            }
            let value = text.and_then(|(_, text)| {
                cell::read(text, &CellType::Text, table.columns.model()).ok()
            });
            let name = value.as_ref().and_then(Value::scalar).unwrap_or_default();
            let title = wording::title(kind, name);
            let problem = match parents.by_name.get(name).or(parents.by_name.get(name.trim())) {
                Some(Parent::At(position)) => {
                    groups.entry(*position).or_default().push(line);
                    continue;
                }
                Some(Parent::Removed) => {
                    match removed.iter_mut().find(|(known, _)| *known == title) {
                        Some((_, count)) => *count += 1,
                        None => removed.push((title, 1)),
                    }
                    continue;
                }
                Some(Parent::Several) => unknown_parent(format!("there is more than one {title}"))
                    .help("add its id in brackets after the name, or give them different names"),
                None if name.is_empty() => {
                    unknown_parent(format!("this row does not say which {kind} it belongs to"))
                        .help("pick one from the cell's list")
                }
                None => unknown_parent(format!("there is no {title}"))
                    .help(format!("name the {kind} as its own row does, or delete this row"))
                    .suggest(name, parents.names.iter().map(String::as_str)),
            };
            let span = table.span(line, column.unwrap_or(line.texts[0].0));
            imported.unreadable.push(problem.at(span));
        }
        imported.notes.extend(removed.into_iter().map(|(title, count)| {
            let rows = wording::count(count, "row");
            let message =
                format!("{title} is removed, and with it {rows} of the sheet `{}`", self.grid.name);
            Diagnostic::note("removed-with-parent", message)
        }));
        groups
    }

    /// The error for a table of the parents that has a column for the list too.
    pub(super) fn clash(&self, table: &Table<'_>) -> Option<Diagnostic> {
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

fn unknown_parent(message: String) -> Diagnostic {
    Diagnostic::error("unknown-parent", message)
}

/// Makes `items` the list of the record with these `fields`. A list that loses its last item goes.
fn set_items(list: &NestedList, fields: &mut Node, items: Vec<Node>, order: &[&str]) {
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
