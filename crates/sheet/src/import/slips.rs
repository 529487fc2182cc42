//! Finds columns that have slipped against the rows' stamps, as they do when only some are sorted, or
//! when one cell is deleted and those below it move up.
//!
//! A slip brings no new values: it deals a column's old values out to other rows. Honest edits do that
//! too, when two values are swapped, so a slip needs one more sign: see [`KnownColumn::has_slipped`].

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use loreport_ir::{Diagnostic, Span, wording};

use crate::prints::{ABSENT, Print};

/// How many different values must go round in one column. Three may be a deliberate rotation.
const LONG_CHAIN: usize = 4;

/// One column of the rows that are known, from top to bottom.
pub(crate) struct KnownColumn<'a> {
    pub(crate) heading: String,
    pub(crate) cells: Vec<KnownCell<'a>>,
    /// Whether its values are made up to tell records apart, so that nobody would swap them.
    pub(crate) holds_ids: bool,
}

pub(crate) struct KnownCell<'a> {
    /// The key of its row, which says where that stood.
    pub(crate) key: u64,
    pub(crate) was: Print,
    pub(crate) is: Print,
    pub(crate) text: &'a str,
    pub(crate) span: Span,
}

/// The error for the slip among `columns`, if there is one. A shift loses a value at one end, and
/// leaves a row that `is_unknown` at the other.
pub(crate) fn find(columns: &[KnownColumn<'_>], is_unknown: bool) -> Option<Diagnostic> {
    const LISTED: usize = 4;
    let redealt: Vec<_> = columns.iter().filter(|column| column.is_redealt(is_unknown)).collect();
    let rotated = redealt.iter().filter(|column| column.chain_length() >= 3).count();
    if rotated < 2
        && !redealt.iter().any(|column| column.has_slipped())
        && !have_all_moved(columns, &redealt)
    {
        return None;
    }
    let rows: BTreeSet<_> =
        redealt.iter().flat_map(|column| column.changes()).map(|cell| cell.key).collect();
    let mut headings: Vec<_> =
        redealt.iter().take(LISTED).map(|column| format!("`{}`", column.heading)).collect();
    headings.extend((redealt.len() > LISTED).then(|| format!("{} more", redealt.len() - LISTED)));
    let message = format!(
        "the columns have slipped against each other: {} another record's {}",
        if rows.len() == 1 { "1 row has".to_owned() } else { format!("{} rows have", rows.len()) },
        wording::series(headings, "and"),
    );
    let help = "sorting only some of the columns does this, and so does deleting or inserting single cells; \
        undo it, and sort or delete whole rows";
    Some(
        Diagnostic::error("slipped-rows", message).help(help).at(redealt
            .first()?
            .changes()
            .next()?
            .span),
    )
}

/// Whether two rows or more hold all of another's cells, which is how a sort leaves the stamps behind.
fn have_all_moved(columns: &[KnownColumn<'_>], redealt: &[&KnownColumn<'_>]) -> bool {
    let row = |line: usize, side: fn(&KnownCell<'_>) -> Print| -> Vec<_> {
        columns.iter().map(|column| side(&column.cells[line])).collect()
    };
    let lines =
        0..columns.first().filter(|_| redealt.len() > 1).map_or(0, |column| column.cells.len());
    let changed: Vec<_> = lines
        .map(|line| [row(line, |cell| cell.was), row(line, |cell| cell.is)])
        .filter(|[was, is]| was != is)
        .collect();
    let earlier: HashSet<_> = changed.iter().map(|[was, _]| was).collect();
    changed.iter().filter(|[_, is]| earlier.contains(is)).count() > 1
}

impl<'a> KnownColumn<'a> {
    fn changes(&self) -> impl Iterator<Item = &KnownCell<'a>> {
        self.cells.iter().filter(|cell| cell.was != cell.is)
    }

    fn has_slipped(&self) -> bool {
        let mut in_old_order: Vec<_> = self.cells.iter().collect();
        in_old_order.sort_by_key(|cell| cell.key);
        let has_stayed = in_old_order.iter().zip(&self.cells).all(|(old, new)| old.was == new.is);
        let is_sorted = self.changes().count() > 2
            && is_sorted(&self.cells.iter().map(|cell| cell.text).collect::<Vec<_>>());
        self.chain_length() >= LONG_CHAIN
            || (self.new_values() == 0 && (self.holds_ids || has_stayed || is_sorted))
    }

    /// How many of the changed cells have a value that no other has given up.
    fn new_values(&self) -> usize {
        let mut surplus: HashMap<Print, isize> = HashMap::default();
        for cell in self.changes() {
            *surplus.entry(cell.was).or_default() -= 1;
            *surplus.entry(cell.is).or_default() += 1;
        }
        surplus.into_values().map(|count| count.max(0) as usize).sum()
    }

    /// Whether the column holds the values that it held, in other rows. A long one may have been
    /// edited a little since.
    fn is_redealt(&self, has_unknown_row: bool) -> bool {
        let different: HashSet<_> = self.changes().map(|cell| cell.is).collect();
        let may_be_shifted = has_unknown_row || different.contains(&ABSENT);
        different.len() > 1
            && self.new_values() <= different.len() / 10 + usize::from(may_be_shifted)
            && !self.is_renumbered()
    }

    /// How many different values went to another row, other than by a swap with it.
    fn chain_length(&self) -> usize {
        let steps: HashSet<_> = self.changes().map(|cell| (cell.was, cell.is)).collect();
        let given_up: HashSet<_> = steps.iter().map(|(was, _)| *was).collect();
        let links = steps.iter().filter(|&&(was, is)| {
            is != ABSENT && given_up.contains(&is) && !steps.contains(&(is, was))
        });
        links.map(|(_, is)| is).collect::<HashSet<_>>().len()
    }

    /// Whether these are numbers that have kept their order, as pages do when one is added to each.
    fn is_renumbered(&self) -> bool {
        let Some(numbers) = self
            .changes()
            .map(|cell| Some((cell.is, number(cell.text)?)))
            .collect::<Option<HashMap<_, _>>>()
        else {
            return false;
        };
        let mut steps: Vec<_> = self
            .changes()
            .filter_map(|cell| Some((*numbers.get(&cell.was)?, numbers[&cell.is])))
            .collect();
        steps.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.new_values() > 0 && steps.is_sorted_by_key(|(_, is)| *is)
    }
}

/// Whether a spreadsheet could have sorted `cells`, up or down, as text or as numbers.
fn is_sorted(cells: &[&str]) -> bool {
    fn either_way<T: PartialOrd>(keys: Vec<T>) -> bool {
        keys.first() != keys.last() && (keys.is_sorted() || keys.iter().rev().is_sorted())
    }
    let filled = &cells[..cells.iter().take_while(|text| !text.is_empty()).count()];
    let numbers: Option<Vec<_>> = filled.iter().map(|text| number(text)).collect();
    cells[filled.len()..].iter().all(|text| text.is_empty())
        && (either_way(filled.iter().map(|text| text.to_lowercase()).collect())
            || numbers.is_some_and(either_way))
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok()
}
