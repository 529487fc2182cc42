//! Decides which known row each line of a table is.
//!
//! A stamp says so. A line without one is new, unless it has the cells or the id of a row that no other
//! line claims. Only where there are no stamps at all is the matcher asked.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use loreport_diff::Certainty;
use loreport_ir::{Matching, Record};
use rayon::prelude::*;

use super::group::RowSet;
use super::table::{ReadRow, ReadTable};
use crate::stamps::ADDED;

/// How many added rows a renamed one is compared with, so that the work stays linear.
const NEARBY: usize = 50;

/// A known row that a line is, by its position in the group.
#[derive(Clone, Copy)]
pub(super) struct RowMatch {
    pub(super) row: usize,
    /// Whether other files may follow a change of its id.
    pub(super) is_sure: bool,
}

impl RowSet<'_> {
    /// The claim of each of `lines`. A row that `may_be_left_out` is not looked for by likeness, which
    /// could take a new record for it.
    pub(super) fn identify(
        &mut self,
        table: &ReadTable<'_>,
        lines: &[&ReadRow<'_>],
        may_be_left_out: bool,
    ) -> Vec<Option<RowMatch>> {
        let mut claims = vec![None; lines.len()];
        if self.reads_stamps {
            self.claim_by_stamp(table, lines, &mut claims);
        }
        let has_stamps = self.reads_stamps && table.has_stamps();
        let open = |claims: &[Option<RowMatch>]| -> Vec<_> {
            (0..claims.len()).filter(|&line| claims[line].is_none()).collect()
        };

        let (spare, unclaimed) = (self.spare(), open(&claims));
        if spare.is_empty() || unclaimed.is_empty() {
            return claims;
        }
        let totals: [Vec<_>; 2] = [
            spare.par_iter().map(|&row| table.shown_total(self.known[row].1)).collect(),
            unclaimed.iter().map(|&line| lines[line].total()).collect(),
        ];
        let mut equal = Matching::new(&totals[0], &totals[1]);
        equal.pass(Some, Some);
        for (line, row) in
            unclaimed.iter().zip(equal.left_of).filter_map(|(line, row)| Some((*line, spare[row?])))
        {
            claims[line] = self.claim(row, true);
        }

        // Only what the table shows of a record can be compared with a line.
        let (spare, unclaimed) = (self.spare(), open(&claims));
        let old: Vec<_> =
            spare.par_iter().map(|&row| table.as_shown(&self.located[row].earlier)).collect();
        let new: Vec<_> = unclaimed
            .par_iter()
            .filter(|_| !spare.is_empty())
            .map(|&line| table.record(lines[line]))
            .collect();
        let pairing = loreport_diff::align_records(&old, &new);
        for (from, to) in pairing.pairs() {
            let (was, now) = (&old[from].identity, &new[to].identity);
            let is_same = if has_stamps && !self.is_added(spare[from]) {
                !was.id.is_empty()
                    && was.id == now.id
                    && pairing.certainty[to] >= Certainty::SameKey
            } else if asks_for_id(&old[from], &new[to], table) {
                was.name == now.name
            } else {
                !may_be_left_out
                    || was.key() == now.key()
                    || (was.name == now.name && !now.name.is_empty())
            };
            if is_same {
                claims[unclaimed[to]] = self.claim(spare[from], pairing.is_sure(to));
            }
        }

        // A row that was given its id last time has no id to be known by once it is renamed.
        let mut added: Vec<_> = spare
            .iter()
            .zip(&old)
            .filter(|(row, _)| self.is_added(**row) && !self.is_claimed[**row])
            .collect();
        for (&line, record) in unclaimed.iter().zip(&new) {
            let is_row = |(_, old): &(_, &Record)| {
                asks_for_id(old, record, table) && is_mostly_kept(record, old)
            };
            if claims[line].is_none()
                && let Some(at) = added.iter().take(NEARBY).position(is_row)
            {
                claims[line] = self.claim(*added.remove(at).0, false);
            }
        }
        claims
    }

    fn claim_by_stamp(
        &mut self,
        table: &ReadTable<'_>,
        lines: &[&ReadRow<'_>],
        claims: &mut [Option<RowMatch>],
    ) {
        let rows: HashMap<_, _> = self
            .known
            .iter()
            .enumerate()
            .map(|(row, (key, known))| ((*key, known.sum), row))
            .collect();
        let mut bearers: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (position, line) in lines.iter().enumerate() {
            if let Some(&row) = line
                .stamp
                .and_then(|stamp| rows.get(&(stamp.key, stamp.sum)))
                .filter(|row| !self.is_claimed[**row])
            {
                bearers.entry(row).or_default().push(position);
            }
        }
        for (row, bearers) in bearers {
            let (known, earlier) = (self.known[row].1, &self.located[row].earlier);
            // Of a row and its copies, the one that is most as it was is the record. A blank id with
            // another name asks for a new record.
            let likeness = |&line: &usize| {
                let edits = table.edits(lines[line], known).len();
                if edits == 0 || known.is_removed {
                    return Some((true, true, Reverse(edits), Reverse(line)));
                }
                let record = table.record(lines[line]);
                let (has_id, has_name) = (
                    record.identity.id == earlier.identity.id,
                    record.identity.name == earlier.identity.name,
                );
                (has_name || !asks_for_id(earlier, &record, table)).then_some((
                    has_id,
                    has_name,
                    Reverse(edits),
                    Reverse(line),
                ))
            };
            if let Some((.., Reverse(line))) = bearers.iter().filter_map(likeness).max() {
                claims[line] = self.claim(row, true);
            }
        }
    }

    fn claim(&mut self, row: usize, is_sure: bool) -> Option<RowMatch> {
        self.is_claimed[row] = true;
        Some(RowMatch { row, is_sure })
    }

    /// The rows that no line has claimed.
    pub(super) fn spare(&self) -> Vec<usize> {
        (0..self.known.len())
            .filter(|&row| !self.is_claimed[row] && !self.known[row].1.is_removed)
            .collect()
    }

    fn is_added(&self, row: usize) -> bool {
        self.known[row].0 >= ADDED
    }
}

fn asks_for_id(old: &Record, row: &Record, table: &ReadTable<'_>) -> bool {
    let field = table.columns.id().map(|(field, _)| field);
    field.is_some_and(|field| {
        table.column_of(field).is_some()
            && old.fields.child(field).is_some()
            && row.fields.child(field).is_none()
    })
}

/// Whether `old` has at least half of the fields of `row` as they are.
pub(super) fn is_mostly_kept(row: &Record, old: &Record) -> bool {
    let (fields, old): (_, HashSet<_>) =
        (row.fields.children(), old.fields.children().iter().collect());
    2 * fields.iter().filter(|field| old.contains(field)).count() >= fields.len()
}
