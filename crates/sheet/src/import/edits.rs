//! The cells of a line that were edited, and what becomes of them in a record.

use foldhash::{HashMap, HashSet};
use loreport_ir::{Diagnostic, Node, Record, Span};

use super::table::{Given, ReadRow, ReadTable};
use crate::Import;
use crate::columns::{Address, NthChild};
use crate::prints::{ABSENT, Print, print, print_of_text};
use crate::row::parts;
use crate::stamps::{Held, Known, term};

/// A cell that is not as its row had it.
#[derive(Clone)]
pub(super) struct CellEdit<'l> {
    pub(super) address: Address,
    /// What it holds now, unless it was cleared.
    pub(super) given: Option<&'l Given>,
    pub(super) print: Print,
    /// Whether the edit is made. If not, the file's value stays.
    pub(super) is_made: bool,
}

impl ReadTable<'_> {
    /// The total of the cells of `row` that this table shows.
    pub(super) fn shown_total(&self, row: &Known) -> u64 {
        let shown = row.cells.iter().filter(|held| held.text != Some(ABSENT) && self.shows(held));
        shown.fold(0, |total, held| total.wrapping_add(term(&held.address, held.value)))
    }

    /// The cells in which `line` differs from `row`. A blank id is no edit.
    pub(super) fn edits<'l>(&self, line: &'l ReadRow<'_>, row: &Known) -> Vec<CellEdit<'l>> {
        if line.faults.is_empty() && line.total() == self.shown_total(row) {
            return Vec::new();
        }
        let mut held = row.by_address();
        let mut edits = Vec::new();
        for given in &line.given {
            let is_as_it_was = |held: &Held| {
                held.value == given.print
                    || held.text == Some(print_of_text(line.text(given.column)))
            };
            if !held.remove(&given.address[..]).is_some_and(is_as_it_was) {
                edits.push(CellEdit {
                    address: given.address.clone(),
                    given: Some(given),
                    print: given.print,
                    is_made: true,
                });
            }
        }
        for address in line.faults.iter().filter_map(|(column, _)| self.address(*column)) {
            held.remove(&address[..]);
        }
        let cleared = row.cells.iter().filter(|cell| {
            held.contains_key(&cell.address[..])
                && cell.value != ABSENT
                && cell.text != Some(ABSENT)
        });
        let cleared = cleared.filter(|cell| {
            let is_emptied =
                |(row, field): &(u32, String)| *row == line.index && cell.address[0].name == *field;
            self.emptied.iter().any(is_emptied)
                || (!self.is_foreign
                    && self.shows(cell)
                    && (self.is_whole || !self.is_id(&cell.address)))
        });
        edits.extend(cleared.map(|cell| CellEdit {
            address: cell.address.clone(),
            given: None,
            print: ABSENT,
            is_made: true,
        }));
        edits
    }

    /// What is wrong with the cells of `line`, other than those that are as `row` had them.
    pub(super) fn faults<'l>(
        &self,
        line: &'l ReadRow<'_>,
        row: Option<&'l Known>,
    ) -> impl Iterator<Item = Diagnostic> {
        let is_as_it_was = move |column: usize| {
            let mut cells = row.into_iter().flat_map(|row| &row.cells);
            cells.any(|held| {
                Some(&held.address) == self.address(column)
                    && held.text == Some(print_of_text(line.text(column)))
            })
        };
        line.faults
            .iter()
            .filter(move |(column, _)| !is_as_it_was(*column))
            .map(|(_, problem)| problem.clone())
    }

    pub(super) fn is_id(&self, address: &[NthChild]) -> bool {
        self.columns.id().is_some_and(|(field, _)| address[0].name == field && address[0].nth == 0)
    }

    /// The span of the cell at `address` in `line`.
    pub(super) fn span_of(&self, line: &ReadRow<'_>, address: &[NthChild]) -> Span {
        let column = self.column_for(address, false).or_else(|| self.column_for(address, true));
        column.map_or_else(|| self.start(line), |column| self.span(line, column))
    }

    /// The file's fields `now` with an `edit` to another part of a cell than the file has changed. That
    /// needs the value that the row `held`, which `earlier` has if the workbook is of version 1 or 2.
    pub(super) fn merged(
        &self,
        import: &Import<'_>,
        [earlier, now]: [&Node; 2],
        held: &HashMap<&[NthChild], &Held>,
        edit: &CellEdit<'_>,
    ) -> Option<Node> {
        let was =
            parts(earlier, self.columns).into_iter().find(|part| part.address == edit.address)?;
        if print(&was.value) != held.get(&edit.address[..])?.value {
            return None;
        }
        let (schema, edited) =
            (self.columns.schema, self.edited(earlier, std::slice::from_ref(edit)));
        let sides = [earlier, now, &edited]
            .map(|fields| import.base.with_records(vec![Record::new(fields.clone(), schema)]));
        let merged = loreport_diff::merge(sides.each_ref(), schema, import.prefer);
        let [record] = &merged.dataset.records[..] else { return None };
        merged.conflicts.is_empty().then(|| record.fields.clone())
    }

    /// `before` with those of `edits` that are made.
    pub(super) fn edited(&self, before: &Node, edits: &[CellEdit<'_>]) -> Node {
        let made = edits.iter().filter(|edit| edit.is_made);
        let made: Vec<_> =
            made.map(|edit| (&edit.address[..], edit.given.map(|given| &given.value))).collect();
        if made.is_empty() {
            return before.clone();
        }
        let (editor, schema) = (self.editor(), self.columns.schema);
        let fields = editor.apply(before, &made, &[]);
        let fields = schema.complete(&fields, Some(before)).unwrap_or(fields);
        // A blank cell means here what it would in a new row, where it may stand for a default.
        let cleared: HashSet<_> =
            made.iter().filter(|(_, value)| value.is_none()).map(|(address, _)| *address).collect();
        let completed = if cleared.is_empty() { None } else { schema.complete(&fields, None) };
        let defaults = completed.map_or_else(Vec::new, |completed| parts(&completed, self.columns));
        let defaults = defaults.iter().filter(|default| cleared.contains(&default.address[..]));
        let defaults: Vec<_> =
            defaults.map(|default| (&default.address[..], Some(&default.value))).collect();
        if defaults.is_empty() { fields } else { editor.apply(&fields, &defaults, &[]) }
    }
}

/// What the sheet and the file agree on once `edits` to `row` have met the file's row `now`, and
/// given `result`. `text` gives the fingerprint of the text of a cell that has a column of its own.
pub(super) fn agreed(
    row: &Known,
    edits: &[CellEdit<'_>],
    now: &Known,
    result: &Known,
    text: impl Fn(&[NthChild]) -> Option<Print>,
) -> Vec<Held> {
    let [was, had, has] = [row, now, result].map(Known::by_address);
    let edits: HashMap<_, _> = edits.iter().map(|edit| (&edit.address[..], edit)).collect();
    let value = |cells: &HashMap<&[NthChild], &Held>, address: &[NthChild]| {
        cells.get(address).map_or(ABSENT, |held| held.value)
    };
    let mut addresses: Vec<_> =
        result.cells.iter().chain(&row.cells).map(|held| &held.address[..]).collect();
    let mut typed: Vec<_> = edits.keys().copied().collect();
    typed.sort();
    addresses.extend(typed);
    let mut seen = HashSet::default();
    let cells = addresses.into_iter().filter(|address| seen.insert(*address)).map(|address| {
        let mut held = was
            .get(address)
            .map_or_else(|| Held::new(address.to_vec(), ABSENT), |held| (*held).clone());
        let (edit, before) = (edits.get(address), held.value);
        if edit.map_or(value(&had, address) == before, |edit| edit.is_made) {
            held.value = value(&has, address);
            held.is_in_more = has.get(address).map_or(held.is_in_more, |held| held.is_in_more);
        }
        if edit.is_some() || held.value != before {
            held.text = text(address);
        }
        if edit.is_some_and(|edit| edit.is_made) {
            held.exported.get_or_insert(before);
        }
        held
    });
    cells
        .filter(|held| held.value != ABSENT || held.text.is_some() || held.exported.is_some())
        .collect()
}

/// Whether the file has changed the cell at `address` between `row` and `now`, or may have put
/// another item of a numbered list in the place of the one that the cell is of.
pub(super) fn has_changed(
    [row, now]: [&HashMap<&[NthChild], &Held>; 2],
    address: &[NthChild],
) -> bool {
    let differs = |address: &[NthChild]| {
        let [was, is] =
            [row, now].map(|cells| cells.get(address).map_or(ABSENT, |held| held.value));
        was != is
    };
    if differs(address) || address.len() < 3 {
        return differs(address);
    }
    let items =
        || row.keys().chain(now.keys()).filter(|other| other.len() > 2 && other[0] == address[0]);
    let changed: HashSet<_> =
        items().filter(|other| differs(other)).map(|other| &other[1]).collect();
    changed.len() > 1 && changed.contains(&address[1]) && items().any(|other| other[1].nth > 0)
}
