//! Reads a workbook without the file that it was made from.
//!
//! The cells that are as they were exported are put together in the order that the roster knows. Any
//! edits are then made in that, as in a file.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use loreport_ir::translation::Translations;
use loreport_ir::{Dataset, Node, Result, Value};
use rayon::prelude::*;

use super::nested::{NestedSheet, set_items};
use super::table::{ReadRow, ReadTable};
use super::{Import, Imported, Since};
use crate::columns::Columns;
use crate::nested::NestedList;
use crate::prints::{ABSENT, print, print_of_text};
use crate::row::build;
use crate::stamps::{Held, Known};
use crate::{Book, Roster, Stamps, identified, outline};

/// What the stamped lines of a book come to.
struct Rebuilt {
    /// With the data, in which an edited cell has a stand-in.
    imported: Imported,
    /// The rows that are different in that data.
    changes: Roster,
    /// Whether some cell that was not edited names something that was not known.
    needs_names: bool,
}

impl Import<'_> {
    /// The data of `book`, which has these `stamps`. The base has no records.
    pub(super) fn run_alone(&self, book: &Book, stamps: &Stamps) -> Result<Imported> {
        let import = Import { stamps: Some(stamps), since: Since::Rows(&stamps.rows), ..*self };
        if let Some(translations) =
            self.format.tabular().translations().filter(|_| book.is_for_translator())
        {
            return import.fill_outline(book, translations);
        }
        let mut rebuilt = import.rebuild(self.base, book, &stamps.rows)?;
        if rebuilt.needs_names {
            rebuilt = import.rebuild(&rebuilt.imported.dataset, book, &stamps.rows)?;
        }
        let Rebuilt { mut imported, changes, .. } = rebuilt;
        if !imported.has_edits && changes.is_empty() && !self.locates_all {
            imported.note_ignored(book, Some(stamps));
            return Ok(Imported { unedited: Some(imported.dataset.clone()), ..imported });
        }
        let edited =
            Import { base: &imported.dataset, imported: &changes, keep_missing: false, ..import }
                .run(book)?;
        let has_edits = edited.has_edits || changes.0.values().any(|row| row.is_removed);
        Ok(Imported {
            has_edits,
            is_incomplete: imported.is_incomplete,
            stale: Vec::new(),
            unedited: Some(imported.dataset),
            ..edited
        })
    }

    /// The language file that the outline and the translations of a translator's workbook make.
    fn fill_outline(&self, book: &Book, translations: &dyn Translations) -> Result<Imported> {
        let outline = outline::read(book, self.format, self.base)?;
        let mut imported = Import { base: &outline, since: Since::Nothing, ..*self }.run(book)?;
        imported.dataset = outline::without_gaps(translations, &imported.dataset)?;
        let has_edits = Import { base: &imported.dataset, ..*self }.run(book)?.has_edits;
        Ok(Imported {
            has_edits,
            unedited: Some(if has_edits { outline } else { imported.dataset.clone() }),
            is_incomplete: true,
            ..imported
        })
    }

    fn rebuild(&self, names_from: &Dataset, book: &Book, roster: &Roster) -> Result<Rebuilt> {
        let schema = self.format.schema(self.base);
        let kinds = self.kinds(schema.as_ref(), names_from, book);
        let mut rebuilt = Rebuilt {
            imported: Imported::new(self.base.clone(), book),
            changes: Roster::default(),
            needs_names: false,
        };
        let nested = NestedSheet::all_in(book, self.exported_sheets.unwrap_or_default());
        let mut tables = self.tables(book, &kinds, &nested, &mut rebuilt.imported)?;
        self.read_cells(&mut tables, roster, &mut rebuilt.imported);
        let mut records = BTreeMap::new();
        for table in tables.iter().flatten() {
            let lists: Vec<_> = nested
                .iter()
                .filter(|sheet| sheet.list.parent == table.columns.kind)
                .map(|sheet| &sheet.list)
                .collect();
            records.extend(rebuilt.rows(table, roster, table.columns.kind, &lists, |_, _| true));
        }
        let mut present: HashSet<_> = records.keys().copied().collect();
        for sheet in &nested {
            let (list, name) = (&sheet.list, sheet.list.table());
            let columns = Columns::new(self.format, self.base, schema.as_ref(), list.kind(), [])
                .under_parent(list.heading());
            let table = sheet.table(&columns, self, (roster, &[]), &mut rebuilt.imported);
            let stays = |line: &ReadRow<'_>, row: &Known| {
                row.parent.is_some_and(|(key, name)| {
                    records.contains_key(&key) && name == print_of_text(&table.parent_of(line))
                })
            };
            let mut items: HashMap<u64, Vec<_>> = HashMap::default();
            for (key, fields) in rebuilt.rows(&table, roster, &name, &[], stays) {
                present.insert(key);
                items
                    .entry(roster.0[&key].parent.unwrap_or_default().0)
                    .or_default()
                    .push(list.item_of(fields));
            }
            for (key, fields) in records.iter_mut().filter(|(_, fields)| fields.name == list.parent)
            {
                set_items(list, fields, items.remove(key).unwrap_or_default(), &[]);
                rebuilt.settle_list(*key, roster, list, fields);
            }
        }
        for (key, row) in roster.0.iter().filter(|(key, _)| !present.contains(key)) {
            rebuilt.imported.is_incomplete |= row.parent.is_none()
                && tables.iter().flatten().all(|table| table.columns.kind != row.table);
            rebuilt
                .changes
                .0
                .insert(*key, Known { is_removed: true, cells: Vec::new(), ..row.clone() });
        }

        rebuilt.imported.dataset =
            identified(self.format, self.base, &records.into_values().collect::<Vec<_>>());
        rebuilt.imported.kinds =
            tables.iter().flatten().map(|table| table.columns.kind.into()).collect();
        Ok(rebuilt)
    }
}

impl Rebuilt {
    /// The fields of each row of `table` that has a line which `stays` where it was. The fields of
    /// `lists` are left empty.
    fn rows(
        &mut self,
        table: &ReadTable<'_>,
        roster: &Roster,
        name: &str,
        lists: &[&NestedList],
        stays: impl Fn(&ReadRow<'_>, &Known) -> bool + Sync,
    ) -> BTreeMap<u64, Node> {
        let built = table.lines.par_iter().map(|line| {
            let stamp = line.stamp?;
            let row = roster
                .0
                .get(&stamp.key)
                .filter(|row| row.sum == stamp.sum && row.table == name && stays(line, row))?;
            Some((stamp.key, RebuiltRow::of(table, line, row, lists)?))
        });
        let mut rows: BTreeMap<u64, RebuiltRow> = BTreeMap::new();
        for built in built.collect::<Vec<_>>() {
            self.imported.has_edits |=
                built.as_ref().is_none_or(|(key, row)| row.edits > 0 || rows.contains_key(key));
            if let Some((key, row)) =
                built.filter(|(key, row)| rows.get(key).is_none_or(|other| row.edits < other.edits))
            {
                rows.insert(key, row);
            }
        }
        let finish = |(key, row): (u64, RebuiltRow)| {
            self.needs_names |= row.needs_names;
            self.imported.is_incomplete |= row.is_incomplete;
            self.imported.has_edits |= row.needs_names;
            self.changes
                .0
                .extend(row.cells.map(|cells| (key, Known { cells, ..roster.0[&key].clone() })));
            (key, row.fields)
        };
        rows.into_iter().map(finish).collect()
    }

    /// Takes note of what `list` has become in the record with this `key`, where that is not what it was.
    fn settle_list(&mut self, key: u64, roster: &Roster, list: &NestedList, fields: &mut Node) {
        let is_list = |held: &Held| held.address[0].name == list.field;
        let Some(was) =
            roster.0[&key].cells.iter().find(|held| is_list(held)).map(|held| held.value)
        else {
            return;
        };
        if list.items(fields).is_empty() {
            let empty = [
                Value::from(""),
                Value::List(Vec::new().into()),
                Value::Null,
                Value::Map(Vec::new().into()),
            ];
            match (
                empty.into_iter().find(|value| print(value) == was),
                fields.child_mut(&list.field),
            ) {
                (Some(value), Some(field)) => field.value = value,
                _ => drop(fields.remove(&list.field)),
            }
        }
        let is = fields.child(&list.field).map_or(ABSENT, |field| print(&field.value));
        if is != was {
            let row = self.changes.0.entry(key).or_insert_with(|| roster.0[&key].clone());
            row.cells.iter_mut().filter(|held| is_list(held)).for_each(|held| held.value = is);
        }
    }
}

/// One line as the record that it was.
struct RebuiltRow {
    fields: Node,
    /// Its cells, if they are not those of the roster.
    cells: Option<Vec<Held>>,
    edits: usize,
    needs_names: bool,
    is_incomplete: bool,
}

impl RebuiltRow {
    /// `None` for a line whose id is blank, and which therefore needs a new one.
    fn of(
        table: &ReadTable<'_>,
        line: &ReadRow<'_>,
        row: &Known,
        lists: &[&NestedList],
    ) -> Option<Self> {
        let given: HashMap<_, _> =
            line.given.iter().map(|given| (&given.address[..], given)).collect();
        let stand_in = Value::from("?");
        let (mut parts, mut cells) = (Vec::new(), Vec::new());
        let (mut needs_names, mut is_incomplete) = (false, false);
        for held in &row.cells {
            let address = &held.address[..];
            let (value, held) = match given.get(address) {
                Some(given) if given.print == held.value => {
                    (given.value.clone(), Cow::Borrowed(held))
                }
                _ if lists.iter().any(|list| list.field == address[0].name) => {
                    (Value::from(""), Cow::Borrowed(held))
                }
                _ if !table.shows(held) => {
                    is_incomplete = true;
                    continue;
                }
                None if table.is_id(address) => return None,
                _ => {
                    let text = table
                        .column_for(address, false)
                        .map(|column| print_of_text(line.text(column)));
                    needs_names |= held.text.is_some() && held.text == text;
                    let held = Held { value: print(&stand_in), text: None, ..held.clone() };
                    (stand_in.clone(), Cow::Owned(held))
                }
            };
            parts.push((address, value));
            cells.push(held);
        }
        let fields = build(parts, table.columns).at(table.start(line));
        let edits = table.edits(line, row).len() + usize::from(!line.faults.is_empty());
        Some(Self {
            fields,
            cells: (!cells.iter().map(Cow::as_ref).eq(&row.cells))
                .then(|| cells.into_iter().map(Cow::into_owned).collect()),
            edits,
            needs_names,
            is_incomplete,
        })
    }
}
