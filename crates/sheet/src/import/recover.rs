//! Works out what the rows of a csv held when it was exported. It has no room for a fingerprint of
//! each cell, but each stamp has their sum, and the heading that of all the stamps.

use foldhash::{HashMap, HashSet};
use loreport_ir::Record;
use rayon::prelude::*;

use super::table::{ReadRow, ReadTable};
use crate::columns::NthChild;
use crate::prints::{ABSENT, Print};
use crate::stamps::tally::StampTotal;
use crate::stamps::{Held, Known, ValuesByPrint, locate, term};
use crate::{Roster, Stamp};

/// The most choices of cells or of records that are tried, as a power of two. Against a sum of 32 bits,
/// a wrong one then fits about once in 60,000 searches that go to the end.
const MOST_CHOICES: usize = 16;

/// The rows of `table` as exported, as far as its lines and `records` show them. `imported` are the rows
/// that imports have changed since, which need no search.
pub(super) fn roster(
    table: &ReadTable<'_>,
    tally: &StampTotal,
    records: &[&Record],
    imported: &Roster,
) -> Roster {
    let (kind, columns) = (table.columns.kind, table.columns);
    let now: Vec<_> =
        records.par_iter().map(|record| Known::of(kind, &record.fields, columns)).collect();
    let by_sum: HashMap<_, _> = now.iter().map(|row| (row.sum, row)).collect();
    let stamped = table
        .lines
        .iter()
        .filter_map(|line| Some((line, line.stamp.filter(|stamp| stamp.key < tally.rows)?)));
    let (mut rows, mut open) = (imported.clone(), Vec::new());
    for (line, stamp) in stamped.filter(|(_, stamp)| !imported.0.contains_key(&stamp.key)) {
        match by_sum.get(&stamp.sum) {
            Some(row) => _ = rows.0.insert(stamp.key, (*row).clone()),
            None if line.total() as Print == stamp.sum => {
                _ = rows.0.insert(stamp.key, row_of(table, line, stamp))
            }
            None => open.push((line, stamp)),
        }
    }

    // Both sides have changed these, so each cell is as one of them has it, or is a conflict.
    let present: Vec<_> =
        records.iter().filter(|_| !open.is_empty()).map(|record| table.as_shown(record)).collect();
    let pairing = loreport_diff::align_records(
        &present,
        &open.iter().map(|(line, _)| table.record(line)).collect::<Vec<_>>(),
    );
    for ((line, stamp), record) in open.into_iter().zip(pairing.old_of) {
        let own = row_of(table, line, stamp);
        rows.0
            .entry(stamp.key)
            .or_insert_with(|| between(own, record.map(|record| &now[record]), table));
    }
    add_deleted(&mut rows, tally, (records, &now), table);
    rows
}

fn row_of(table: &ReadTable<'_>, line: &ReadRow<'_>, stamp: Stamp) -> Known {
    let cells = line.given.iter().map(|given| Held {
        is_in_more: table.address(given.column).is_none(),
        ..Held::new(given.address.clone(), given.print)
    });
    Known {
        table: table.columns.kind.into(),
        sum: stamp.sum,
        cells: cells.collect(),
        ..Known::default()
    }
}

/// The row that has the sum of `line`, and each cell from that or from the file's row. If there is none,
/// the cells in which they differ held something else.
fn between(mut line: Known, file: Option<&Known>, table: &ReadTable<'_>) -> Known {
    const LOST: Print = Print::MAX;
    let Some(file) = file else {
        // The file has lost the record, so it matters only that something was edited.
        line.cells.last_mut().into_iter().for_each(|held| held.value = LOST);
        return line;
    };
    let own: HashSet<_> = line.cells.iter().map(|held| held.address.clone()).collect();
    let lacking = file.cells.iter().filter(|held| !own.contains(&held.address));
    line.cells.extend(lacking.map(|held| Held { value: ABSENT, ..held.clone() }));
    let theirs = file.by_address();
    let other = |held: &Held| theirs.get(&held.address[..]).map_or(ABSENT, |held| held.value);
    let differing: Vec<_> = (0..line.cells.len())
        .filter(|&cell| other(&line.cells[cell]) != line.cells[cell].value)
        .collect();
    let steps: Vec<_> = differing
        .iter()
        .map(|&cell| &line.cells[cell])
        .map(|held| {
            term(&held.address, other(held)).wrapping_sub(term(&held.address, held.value)) as Print
        })
        .collect();
    let chosen = subset(&steps, line.sum.wrapping_sub(line.total() as Print), None);
    for (position, cell) in differing.into_iter().enumerate() {
        let held = &mut line.cells[cell];
        held.value = match &chosen {
            Some(chosen) if chosen.contains(&position) => other(held),
            Some(_) => held.value,
            None if table.shows(held) => LOST,
            None => other(held),
        };
    }
    line
}

/// Adds a row for each of the records whose line has been deleted. Where the tally does not show which
/// those are, any record that no row leads to may be one that the file has changed.
fn add_deleted(
    rows: &mut Roster,
    tally: &StampTotal,
    (records, now): (&[&Record], &[Known]),
    table: &ReadTable<'_>,
) {
    let exported = || rows.0.range(..tally.rows).map(|(_, row)| row);
    let missing = tally.rows.saturating_sub(exported().count() as u64) as usize;
    if missing == 0 {
        return;
    }
    let sum = exported().fold(tally.sum, |sum, row| sum.wrapping_sub(row.sum));
    let values = || {
        let mut values = ValuesByPrint::default();
        values.add(table.lines.iter().flat_map(|line| &line.given).map(|given| &given.value));
        values
    };
    let located =
        locate(&rows.0.values().collect::<Vec<_>>(), (records, now), table.columns, values);
    let taken: HashSet<_> = located.iter().filter_map(|row| row.record).collect();
    let others: Vec<_> = now
        .iter()
        .enumerate()
        .filter(|(record, _)| !taken.contains(record))
        .map(|(_, row)| row)
        .collect();
    let chosen = subset(&others.iter().map(|row| row.sum).collect::<Vec<_>>(), sum, Some(missing));
    let mut keys = (0..)
        .filter(|key| !rows.0.contains_key(key))
        .take(others.len())
        .collect::<Vec<_>>()
        .into_iter();
    for (position, row) in others.into_iter().enumerate() {
        let mut row = row.clone();
        match &chosen {
            Some(chosen) if !chosen.contains(&position) => continue,
            Some(_) => {}
            None => row
                .cells
                .push(Held::new(vec![NthChild { name: "lost".into(), nth: 0 }], Print::MAX)),
        }
        rows.0.extend(keys.next().map(|key| (key, row)));
    }
}

/// The positions of some of `terms` that add up to `sum`, of which there must be `count` if that is given.
fn subset(terms: &[Print], sum: Print, count: Option<usize>) -> Option<Vec<usize>> {
    /// Tries each way to choose `count` more, from `from` on.
    fn search(
        terms: &[Print],
        from: usize,
        (sum, count): (Print, usize),
        budget: &mut usize,
    ) -> Option<Vec<usize>> {
        if count == 0 {
            *budget = budget.checked_sub(1)?;
            return (sum == 0).then(Vec::new);
        }
        (from..=terms.len() - count).find_map(|at| {
            let mut chosen = (*budget > 0).then(|| {
                search(terms, at + 1, (sum.wrapping_sub(terms[at]), count - 1), budget)
            })??;
            chosen.push(at);
            Some(chosen)
        })
    }
    let (total, mut budget) =
        (terms.iter().fold(0, |total: Print, term| total.wrapping_add(*term)), 1 << MOST_CHOICES);
    let few = (0..=terms.len().min(2 * MOST_CHOICES) / 2).flat_map(|few| [few, terms.len() - few]);
    few.filter(|size| count.is_none_or(|count| count == *size)).find_map(|size| {
        if 2 * size <= terms.len() {
            return search(terms, 0, (sum, size), &mut budget);
        }
        let left_out =
            search(terms, 0, (total.wrapping_sub(sum), terms.len() - size), &mut budget)?;
        Some((0..terms.len()).filter(|at| !left_out.contains(at)).collect())
    })
}
