//! Finds the datasets that have another path in the new release.

use std::path::Path;

use foldhash::HashSet;
use loreport_ir::Result;
use loreport_report::Comparison;

use super::dataset::{Pair, comparison};
use crate::Input;

/// A removed dataset and an added one that are versions of each other. A patch still removes the one
/// and adds the other, and only reports call it a move.
pub(super) struct Move {
    /// The position of the pair that was removed.
    pub(super) from: usize,
    /// The position of the pair that was added.
    pub(super) to: usize,
    /// How the two differ.
    pub(super) comparison: Comparison,
}

/// A dataset that only one release has.
struct Lone<'a> {
    position: usize,
    input: &'a Input,
    /// The kind, key and label of each record.
    records: HashSet<(&'a str, &'a str, &'a str)>,
}

pub(super) fn find(pairs: &[Pair]) -> Result<Vec<Move>> {
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for (position, pair) in pairs.iter().enumerate() {
        match (&pair.old, &pair.new) {
            (Some(input), None) => removed.push(Lone::new(position, input)),
            (None, Some(input)) => added.push(Lone::new(position, input)),
            _ => {}
        }
    }
    let mut moves = Vec::new();
    // A file that kept its name is the likelier partner, so those are paired first.
    for needs_same_name in [true, false] {
        for old in std::mem::take(&mut removed) {
            let fits = |new: &Lone<'_>| {
                (!needs_same_name || old.file_name() == new.file_name()) && old.is_mostly(new)
            };
            let Some(found) = added.iter().position(fits) else {
                removed.push(old);
                continue;
            };
            let new = added.remove(found);
            let comparison = comparison(Some(old.input), Some(new.input))?;
            moves.push(Move { from: old.position, to: new.position, comparison });
        }
    }
    Ok(moves)
}

impl<'a> Lone<'a> {
    fn new(position: usize, input: &'a Input) -> Self {
        let records = input.dataset.items();
        let records = records.map(|record| (record.kind(), record.key(), record.label())).collect();
        Self { position, input, records }
    }

    fn file_name(&self) -> Option<&Path> {
        self.input.path.file_name().map(Path::new)
    }

    /// Whether most records of each are in the other. With the same file name, half of the smaller
    /// one's will do.
    fn is_mostly(&self, other: &Self) -> bool {
        if self.input.dataset.format != other.input.dataset.format {
            return false;
        }
        let shared = self.records.intersection(&other.records).count();
        let (ours, theirs) = (self.records.len(), other.records.len());
        if self.file_name() == other.file_name() {
            2 * shared >= ours.min(theirs)
        } else {
            2 * shared > ours.max(theirs)
        }
    }
}
