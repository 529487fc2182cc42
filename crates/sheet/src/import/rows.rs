//! Makes the edits of a table's lines in the records that their rows have become.
//!
//! Each cell has three versions: what the row held, what the line holds and what the record holds. An
//! edit is made where the record is as the row was, and is a conflict where it is not.

use foldhash::{HashMap, HashSet};
use loreport_diff::Certainty;
use loreport_ir::columns::CellType;
use loreport_ir::{DOCUMENT, Model, Node, Record, Span, Value, wording};
use rayon::prelude::*;

use super::edits::{CellEdit, agreed, has_changed};
use super::group::{RowResult, RowSet};
use super::identify::RowMatch;
use super::table::{ReadRow, ReadTable};
use super::{Import, Imported, Stale, respelling};
use crate::columns::{Address, Columns, NthChild};
use crate::prints::{ABSENT, Print, print_of_text};
use crate::row::parts;
use crate::stamps::{ADDED, Held, Known, Located, ValuesByPrint, locate, term};
use crate::{Roster, cell};

impl<'a> RowSet<'a> {
    /// Locates the `known` rows among `records`. The `earlier` records and the `lines` may have
    /// values that those have lost.
    pub(super) fn new(
        known: Vec<(u64, &'a Known)>,
        [records, earlier]: [Vec<&'a Record>; 2],
        lines: &[&ReadRow<'_>],
        columns: &Columns<'_>,
        reads_stamps: bool,
    ) -> Self {
        let now: Vec<_> =
            records.par_iter().map(|record| Known::of("", &record.fields, columns)).collect();
        let values = || {
            let mut values = ValuesByPrint::default();
            values.add(lines.iter().flat_map(|line| &line.given).map(|given| &given.value));
            values.add_records(earlier, columns);
            values
        };
        let located = locate(
            &known.iter().map(|(_, row)| *row).collect::<Vec<_>>(),
            (&records, &now),
            columns,
            values,
        );
        let taken: HashSet<_> = located.iter().filter_map(|row| row.record).collect();
        let newcomers = (0..records.len()).filter(|record| !taken.contains(record)).collect();
        Self {
            is_claimed: vec![false; known.len()],
            known,
            located,
            reads_stamps,
            records,
            now,
            newcomers,
        }
    }

    pub(super) fn record(&self, position: usize) -> &'a Record {
        self.records[position]
    }

    /// The outcome of each of `lines` that is to be a record.
    pub(super) fn apply(
        &mut self,
        import: &Import<'_>,
        table: &ReadTable<'_>,
        lines: &[&'a ReadRow<'a>],
        imported: &mut Imported,
    ) -> Vec<RowResult<'a>> {
        let claims = self.identify(table, lines, import.keep_missing || table.is_foreign);
        let nothing = Known::default();
        let rows: Vec<_> = claims
            .iter()
            .map(|claim| claim.map(|claim| self.known[claim.row].1).filter(|row| !row.is_removed))
            .collect();
        let edits: Vec<_> = lines
            .par_iter()
            .zip(&rows)
            .map(|(line, row)| table.edits(line, row.unwrap_or(&nothing)))
            .collect();
        let new: Vec<_> = (0..lines.len()).filter(|&line| rows[line].is_none()).collect();
        let mut as_records: HashMap<_, _> = new
            .par_iter()
            .map(|&line| (line, table.record(lines[line])))
            .collect::<Vec<_>>()
            .into_iter()
            .collect();
        let twins = self.added_to_both(table, &new, &as_records);

        let mut outcomes = Vec::with_capacity(lines.len());
        for (position, (&line, edits)) in lines.iter().zip(edits).enumerate() {
            let (claim, known) = (claims[position], rows[position]);
            imported.unreadable.extend(table.faults(line, known));
            let mut outcome = RowResult {
                line,
                key: claim.map_or(u64::MAX, |claim| self.known[claim.row].0),
                known,
                was: twins.get(&position).copied(),
                fields: Node::default(),
                is_edited: known.is_none() || !edits.is_empty(),
                edits,
                is_verbatim: false,
                is_sure: claim.is_some_and(|claim| claim.is_sure),
            };
            let claim = claim.filter(|_| known.is_some());
            outcome.was =
                outcome.was.or(claim.and_then(|RowMatch { row, .. }| self.located[row].record));
            imported.has_edits |= outcome.is_edited;
            match (outcome.was, claim) {
                (Some(record), _) => {
                    let certainty =
                        claim.map_or(Certainty::SameKey, |claim| self.located[claim.row].certainty);
                    let earlier = claim.map(|claim| &self.located[claim.row].earlier);
                    self.edit(import, table, &mut outcome, (record, certainty, earlier), imported);
                }
                (None, Some(_)) if !self.revives(import, table, &outcome, imported) => continue,
                (None, _) => {
                    imported.takes_back |= outcome.key < ADDED;
                    let fields =
                        as_records.remove(&position).unwrap_or_else(|| table.record(line)).fields;
                    outcome.is_verbatim = table
                        .columns
                        .flatten(&fields)
                        .children()
                        .iter()
                        .map(|field| &field.name)
                        .eq(&line.order);
                    let completed = if outcome.is_verbatim {
                        None
                    } else {
                        table.columns.schema.complete(&fields, None)
                    };
                    outcome.fields = completed.unwrap_or(fields);
                }
            }
            outcomes.push(outcome);
        }
        outcomes
    }

    /// For each of the `new` lines that the file has gained a record for too, that record.
    fn added_to_both(
        &mut self,
        table: &ReadTable<'_>,
        new: &[usize],
        records: &HashMap<usize, Record>,
    ) -> HashMap<usize, usize> {
        if self.newcomers.is_empty() || new.is_empty() {
            return HashMap::default();
        }
        let theirs: Vec<_> =
            self.newcomers.iter().map(|&record| table.as_shown(self.records[record])).collect();
        let pairing = loreport_diff::align_records(
            &theirs,
            &new.iter().map(|line| records[line].clone()).collect::<Vec<_>>(),
        );
        let same =
            pairing.pairs().filter(|&(_, line)| pairing.certainty[line] >= Certainty::SameKey);
        let twins: HashMap<_, _> =
            same.map(|(record, line)| (new[line], self.newcomers[record])).collect();
        let taken: HashSet<_> = twins.values().collect();
        self.newcomers.retain(|record| !taken.contains(record));
        twins
    }

    /// Whether a line whose record the file has lost brings it back.
    fn revives(
        &self,
        import: &Import<'_>,
        table: &ReadTable<'_>,
        outcome: &RowResult<'_>,
        imported: &mut Imported,
    ) -> bool {
        let (record, span) = (table.record(outcome.line), table.start(outcome.line));
        if outcome.is_edited {
            imported.conflict(&record, None, ["removed it", "edited it"].map(str::to_owned), span);
        }
        let revives = outcome.is_edited && import.wins(imported);
        imported.stale.extend((!revives).then(|| Stale::whole(&record, span, true)));
        revives
    }

    /// Makes the edits of `outcome` in the record that it is.
    fn edit(
        &self,
        import: &Import<'_>,
        table: &ReadTable<'_>,
        outcome: &mut RowResult<'_>,
        (index, certainty, earlier): (usize, Certainty, Option<&Record>),
        imported: &mut Imported,
    ) {
        let (record, line) = (self.records[index], outcome.line);
        outcome.fields = record.fields.clone();
        if outcome.edits.is_empty() && certainty == Certainty::Equal {
            return;
        }
        let nothing = Known::default();
        let (held, now) =
            (outcome.known.unwrap_or(&nothing).by_address(), self.now[index].by_address());
        let values: HashMap<_, _> = parts(&record.fields, table.columns)
            .into_iter()
            .map(|part| (part.address, part.value))
            .collect();
        let mut respelt = Vec::new();
        for edit in &mut outcome.edits {
            let (old, span) = (values.get(&edit.address), table.span_of(line, &edit.address));
            if now.get(&edit.address[..]).map_or(ABSENT, |cell| cell.value) == edit.print {
                continue;
            } else if self.reads_stamps
                && old
                    .zip(edit.given)
                    .is_some_and(|(old, given)| table.has_respelt(old, line, given.column))
            {
                imported.respelt.push(span);
                respelt.push(edit.address.clone());
            } else if !certainty.is_sure() || has_changed([&held, &now], &edit.address) {
                // The format may spell what was typed as the file has it.
                if table.edited(&record.fields, std::slice::from_ref(edit)) == record.fields {
                    continue;
                }
                if certainty.is_sure()
                    && let Some(merged) = earlier.and_then(|earlier| {
                        table.merged(import, [&earlier.fields, &outcome.fields], &held, edit)
                    })
                {
                    (outcome.fields, edit.is_made) = (merged, false);
                    continue;
                }
                let ours = if certainty.is_sure() {
                    action(old)
                } else {
                    "may have replaced the record".to_owned()
                };
                let heading = table.columns.heading(&edit.address);
                imported.conflict(
                    record,
                    Some((&edit.address[0].name, heading)),
                    [ours, action(edit.given.map(|given| &given.value))],
                    span,
                );
                edit.is_made = import.wins(imported);
            } else if let Some((old, given)) = old.zip(edit.given) {
                imported.unreadable.extend(table.broken_tree(line, old, given));
            }
        }
        outcome.edits.retain(|edit| !respelt.contains(&edit.address));
        let takes_back = |edit: &CellEdit<'_>| {
            held.get(&edit.address[..]).is_some_and(|held| held.exported == Some(edit.print))
                && now.get(&edit.address[..]).map_or(ABSENT, |cell| cell.value) != edit.print
        };
        imported.takes_back |=
            outcome.edits.iter().any(|edit| takes_back(edit) || outcome.key >= ADDED);
        outcome.is_edited = !outcome.edits.is_empty();
        outcome.fields = table.edited(&outcome.fields, &outcome.edits);
        if certainty != Certainty::Equal {
            self.note_stale(table, outcome, (index, &held, &values), imported);
        }
    }

    /// Notes the cells that the line shows otherwise than the record will hold them.
    fn note_stale(
        &self,
        table: &ReadTable<'_>,
        outcome: &RowResult<'_>,
        (index, held, values): (usize, &HashMap<&[NthChild], &Held>, &HashMap<Address, Value>),
        imported: &mut Imported,
    ) {
        let (line, now) = (outcome.line, self.now[index].by_address());
        let given: HashMap<_, _> =
            line.given.iter().map(|given| (&given.address[..], &given.value)).collect();
        let made: HashSet<_> = outcome
            .edits
            .iter()
            .filter(|edit| edit.is_made)
            .map(|edit| &edit.address[..])
            .collect();
        let only_in_line = line
            .given
            .iter()
            .map(|given| &given.address[..])
            .filter(|address| !now.contains_key(address));
        for address in
            self.now[index].cells.iter().map(|cell| &cell.address[..]).chain(only_in_line)
        {
            let [was, is] =
                [held, &now].map(|cells| cells.get(address).map_or(ABSENT, |cell| cell.value));
            // A new record gets its id and its place as it is written.
            let is_place = address[0].name.starts_with('#')
                && (was == ABSENT || self.records[index].is_document());
            let is_given_later = is_place || (was == ABSENT && table.is_id(address));
            let is_elsewhere =
                was != ABSENT && held.get(address).is_some_and(|cell| !table.shows(cell));
            if was != is && !made.contains(address) && !is_given_later {
                imported.has_newer_work = true;
                let sides = [given.get(address).copied(), values.get(address)]
                    .map(|value| Some(Node::new("", value?.clone())));
                let (record, path) = (self.records[index].title(), table.columns.heading(address));
                imported.stale.extend((!is_elsewhere).then(|| Stale {
                    span: table.span_of(line, address),
                    record,
                    path,
                    sides,
                }));
            }
        }
    }

    /// The records whose rows have been deleted from the table. It is called after the last lines.
    pub(super) fn remove_missing(
        &self,
        import: &Import<'_>,
        table: &ReadTable<'_>,
        imported: &mut Imported,
    ) -> Vec<usize> {
        let newcomers = self
            .newcomers
            .iter()
            .map(|&record| Stale::whole(self.records[record], Span::default(), false));
        imported.stale.extend(newcomers);
        let mut removed = Vec::new();
        for row in self
            .spare()
            .into_iter()
            .filter(|_| !import.keep_missing && table.columns.kind != DOCUMENT)
        {
            let ((key, known), Located { record, certainty, .. }) =
                (self.known[row], &self.located[row]);
            imported.has_edits = true;
            imported
                .changes
                .0
                .insert(key, Known { is_removed: true, cells: Vec::new(), ..known.clone() });
            let Some(record) = *record else { continue };
            let cells = [known, &self.now[record]].map(Known::by_address);
            let is_given_later = |address: &[NthChild]| {
                address[0].name.starts_with('#')
                    || (table.is_id(address) && !cells[0].contains_key(address))
            };
            let mut addresses =
                cells.iter().flat_map(HashMap::keys).filter(|address| !is_given_later(address));
            if !certainty.is_sure()
                || addresses.any(|address| has_changed(cells.each_ref(), address))
            {
                imported.conflict(
                    self.records[record],
                    None,
                    ["edited it", "removed it"].map(str::to_owned),
                    Span::default(),
                );
                if !import.wins(imported) {
                    continue;
                }
            }
            imported.takes_back |= key >= ADDED;
            removed.push(record);
        }
        removed
    }

    /// Notes what the row of `outcome` is known to hold, now that its record has these `fields`.
    pub(super) fn remember(
        &self,
        table: &ReadTable<'_>,
        outcome: &RowResult<'_>,
        fields: &Node,
        blank: Known,
        changes: &mut Roster,
    ) {
        if !outcome.is_edited && outcome.was.is_some_and(|was| self.records[was].fields == *fields)
        {
            return;
        }
        let (row, nothing) = (outcome.known.unwrap_or(&blank), Known::default());
        let text = |address: &[NthChild]| {
            table.column_for(address, false).map(|column| print_of_text(outcome.line.text(column)))
        };
        let now = outcome
            .was
            .map_or(if outcome.known.is_some() { row } else { &nothing }, |was| &self.now[was]);
        let mut cells =
            agreed(row, &outcome.edits, now, &Known::of("", fields, table.columns), text);
        if outcome.known.is_none()
            && outcome.line.stamp.is_some_and(|stamp| {
                stamp.key == outcome.key && stamp.sum == outcome.line.total() as Print
            })
        {
            // A row that comes back as it was is no edit since the export.
            cells.iter_mut().for_each(|held| held.exported = None);
        }
        let sum = match outcome.line.stamp.filter(|stamp| stamp.key == outcome.key) {
            Some(stamp) => stamp.sum,
            None if outcome.key >= ADDED => {
                print_of_text(&table.columns.schema.identify(fields).name)
            }
            None => row.sum,
        };
        changes.0.insert(outcome.key, Known { cells, sum, ..row.clone() });
    }
}

impl ReadTable<'_> {
    /// Whether a cell is `old` as a spreadsheet has saved it. One that did has spared no cell.
    fn has_respelt(&self, old: &Value, line: &ReadRow<'_>, column: usize) -> bool {
        self.is_delimited
            && old.scalar().is_some_and(|old| {
                respelling::is_respelling(old, line.text(column).trim_matches('"'))
            })
            && *self.is_resaved[column].get_or_init(|| {
                !self.lines.iter().any(|line| respelling::would_be_respelt(line.text(column)))
            })
    }
}

/// What a side did to a cell that now has `value`.
fn action(value: Option<&Value>) -> String {
    let text = |value: &Value| {
        value
            .scalar()
            .map_or_else(|| cell::write(value, &CellType::Any, Model::Markup), str::to_owned)
    };
    value.map_or("removed it".to_owned(), |value| {
        format!("changed it to \"{}\"", wording::shorten(&text(value)))
    })
}

/// Gives each new outcome a key that no row has. It follows from the record's name, so that a copy
/// of the sheet with the same new row gives it the same key.
pub(super) fn name_new_rows(
    outcomes: &mut [RowResult<'_>],
    table: &ReadTable<'_>,
    parent: u64,
    taken: &mut HashSet<u64>,
) {
    for outcome in outcomes.iter_mut().filter(|outcome| outcome.key == u64::MAX) {
        let identity = table.columns.schema.identify(&outcome.fields);
        let name = if identity.name.is_empty() {
            outcome.line.total() as Print
        } else {
            print_of_text(&identity.name)
        };
        let first = ADDED
            + (term(
                &[NthChild { name: table.columns.kind.into(), nth: parent as usize }],
                name.max(1),
            ) >> 24);
        outcome.key = (first..).find(|key| taken.insert(*key)).unwrap_or(first);
    }
}
