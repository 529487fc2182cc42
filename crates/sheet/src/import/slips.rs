//! Finds columns that have slipped against the others, as they do when only some are sorted, or
//! when one cell is deleted and those below it move up.
//!
//! A slip brings no new values: it deals a column's old values out to other records. Honest edits
//! do that too, when two values are swapped or a mark is moved, so a slip needs one more sign. The
//! signs are listed in [`Moves::is_slip`].

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use loreport_ir::{Diagnostic, Matching, wording};

use super::table::Texts;

/// How many different values must go round in one column. Three may be a deliberate rotation.
const LONG_CHAIN: usize = 4;

/// The columns that identify a record, where the table has them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Keys {
    pub(crate) id: Option<usize>,
    pub(crate) name: Option<usize>,
}

/// The columns whose cells stand beside the wrong records.
pub(crate) struct Slip {
    /// The column that they are measured against.
    pub(crate) key: usize,
    pub(crate) columns: Vec<usize>,
    /// The positions among the new rows of those that are affected. There is at least one.
    pub(crate) rows: Vec<usize>,
}

impl Slip {
    /// The error, given the heading of each column.
    pub(crate) fn error(&self, heading: impl Fn(usize) -> String) -> Diagnostic {
        const LISTED: usize = 4;
        let quoted = |column: &usize| format!("`{}`", heading(*column));
        let mut columns: Vec<_> = self.columns.iter().take(LISTED).map(quoted).collect();
        if self.columns.len() > LISTED {
            columns.push(format!("{} more", self.columns.len() - LISTED));
        }
        let message = format!(
            "the columns have slipped against each other: in {}, {} is beside another record's {}",
            wording::count(self.rows.len(), "row"),
            quoted(&self.key),
            wording::series(columns, "and"),
        );
        Diagnostic::error("slipped-rows", message).help(
            "sorting only some of the columns does this, and so does deleting or inserting single \
             cells; undo it, and sort or delete whole rows",
        )
    }
}

/// The slip between a table's rows as they were and as they are, both from top to bottom.
pub(crate) fn find(old: &[Texts<'_>], new: &[&Texts<'_>], keys: Keys) -> Option<Slip> {
    let key = keys.id.or(keys.name).or_else(|| most_varied_column(old))?;
    let mut matching = Matching::new(old, new);
    matching.pass(Some, |row| Some(*row));
    let old_changed = || unpaired(&matching.right_of).map(|row| (row, &old[row]));
    let new_changed = || unpaired(&matching.left_of).map(|row| (row, new[row]));
    let old_by_key = index_unique(old_changed(), key);
    let mut pairs: Vec<(usize, &Texts<'_>)> = index_unique(new_changed(), key)
        .into_iter()
        .filter_map(|(text, row)| Some((row, &old[*old_by_key.get(text)?])))
        .collect();
    pairs.sort_by_key(|(row, _)| *row);

    let mut by_column: BTreeMap<usize, Moves<'_>> = BTreeMap::new();
    for &(row, before) in &pairs {
        for column in differing_columns(before, new[row]) {
            let change = (row, cell(before, column), cell(new[row], column));
            by_column.entry(column).or_default().0.push(change);
        }
    }
    let table = Versions {
        old,
        new,
        is_keyed_by_id: keys.id.is_some(),
        has_blank_key: new_changed().any(|(_, row)| cell(row, key).is_empty()),
    };
    let rotated = by_column.values().filter(|moves| moves.chain_length(&table) >= 3).count();
    let swapped_ids = keys.id.and(keys.name).is_some_and(|name| {
        let old_by_name = index_unique(old_changed(), name);
        // The rest of the row agrees with its name, and not with its id.
        let has_other_id = |&&(row, by_id): &&(usize, &Texts<'_>)| {
            let distance = |other| differing_columns(other, new[row]).len();
            let by_name = old_by_name.get(cell(new[row], name));
            by_name.is_some_and(|&by_name| distance(&old[by_name]) < distance(by_id))
        };
        pairs.iter().filter(has_other_id).count() >= 2
    });
    let is_slipped = |(column, moves): (&usize, &Moves<'_>)| moves.is_slip(*column, &table);
    if !swapped_ids && rotated < 2 && !by_column.iter().any(is_slipped) {
        return None;
    }
    by_column.retain(|column, moves| {
        moves.is_redealt(&table) || (swapped_ids && keys.name == Some(*column))
    });
    let mut rows: Vec<_> =
        by_column.values().flat_map(|moves| &moves.0).map(|(row, ..)| *row).collect();
    rows.sort_unstable();
    rows.dedup();
    Some(Slip { key, columns: by_column.into_keys().collect(), rows })
}

struct Versions<'a, 't> {
    old: &'a [Texts<'t>],
    new: &'a [&'a Texts<'t>],
    is_keyed_by_id: bool,
    /// Whether some changed row has no key, as the last one does when the keys have moved up.
    has_blank_key: bool,
}

/// The changed cells of one column: the new row's position, the old text and the new text.
#[derive(Default)]
struct Moves<'a>(Vec<(usize, &'a str, &'a str)>);

impl Moves<'_> {
    fn is_slip(&self, column: usize, table: &Versions<'_, '_>) -> bool {
        if self.chain_length(table) >= LONG_CHAIN {
            return true;
        }
        if self.new_value_count() > 0 {
            return false;
        }
        let now = || table.new.iter().map(|row| cell(row, column));
        let stayed_while_rows_moved =
            table.old.iter().map(|row| cell(row, column)).zip(now()).all(|(was, is)| was == is);
        if self.0.len() > 2 {
            stayed_while_rows_moved || is_sorted(&now().collect::<Vec<_>>())
        } else {
            // Without ids, this is also how two swapped names look.
            stayed_while_rows_moved && table.is_keyed_by_id
        }
    }

    /// How many of the new texts were not taken from another changed cell.
    fn new_value_count(&self) -> usize {
        let mut surplus: HashMap<&str, isize> = HashMap::default();
        for &(_, was, is) in &self.0 {
            *surplus.entry(was).or_default() -= 1;
            *surplus.entry(is).or_default() += 1;
        }
        surplus.into_values().map(|count| count.max(0) as usize).sum()
    }

    /// Whether the column holds the values that it held, in other rows. A long column may have
    /// been edited a little since, and a shifted one has lost or gained a value at its end.
    fn is_redealt(&self, table: &Versions<'_, '_>) -> bool {
        let different: HashSet<_> = self.0.iter().map(|(.., is)| *is).collect();
        let may_be_shifted = table.has_blank_key || different.contains("");
        self.new_value_count() <= different.len() / 10 + usize::from(may_be_shifted)
            && !self.is_renumbering()
    }

    /// How many different values went to another record, other than by a swap with it.
    fn chain_length(&self, table: &Versions<'_, '_>) -> usize {
        if !self.is_redealt(table) {
            return 0;
        }
        let steps: HashSet<_> = self.0.iter().map(|&(_, was, is)| (was, is)).collect();
        let given_up: HashSet<_> = steps.iter().map(|(was, _)| *was).collect();
        let is_link = |&&(was, is): &&(&str, &str)| {
            !is.is_empty() && given_up.contains(is) && !steps.contains(&(is, was))
        };
        steps.iter().filter(is_link).map(|(_, is)| *is).collect::<HashSet<_>>().len()
    }

    /// Whether these are numbers that have kept their order, as pages do when one is added to each.
    fn is_renumbering(&self) -> bool {
        let numbers = self.0.iter().map(|(_, was, is)| number(was).zip(number(is)));
        numbers.collect::<Option<Vec<_>>>().is_some_and(|mut numbers| {
            numbers.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
            numbers.is_sorted_by_key(|(_, is)| *is)
        })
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

/// The text in one column of a row, which is empty for a blank cell.
pub(crate) fn cell<'a>(row: &'a Texts<'_>, column: usize) -> &'a str {
    row.binary_search_by_key(&column, |(column, _)| *column).map_or("", |found| &row[found].1)
}

fn differing_columns(one: &Texts<'_>, other: &Texts<'_>) -> Vec<usize> {
    let mut columns: Vec<_> = one.iter().chain(other).map(|(column, _)| *column).collect();
    columns.sort_unstable();
    columns.dedup();
    columns.retain(|&column| cell(one, column) != cell(other, column));
    columns
}

fn unpaired(partners: &[Option<usize>]) -> impl Iterator<Item = usize> {
    (0..partners.len()).filter(|&position| partners[position].is_none())
}

/// The position of each row by its text in `column`, leaving out texts that rows share.
fn index_unique<'a, 't: 'a>(
    rows: impl Iterator<Item = (usize, &'a Texts<'t>)>,
    column: usize,
) -> HashMap<&'a str, usize> {
    let mut index = HashMap::default();
    let mut unusable = vec![""];
    for (position, row) in rows {
        if index.insert(cell(row, column), position).is_some() {
            unusable.push(cell(row, column));
        }
    }
    for text in unusable {
        index.remove(text);
    }
    index
}

/// The leftmost of the columns with the most different values.
fn most_varied_column(rows: &[Texts<'_>]) -> Option<usize> {
    let mut values: BTreeMap<usize, HashSet<&str>> = BTreeMap::new();
    for (column, text) in rows.iter().flatten() {
        values.entry(*column).or_default().insert(text);
    }
    values.into_iter().rev().max_by_key(|(_, values)| values.len()).map(|(column, _)| column)
}

#[cfg(test)]
mod tests {
    use super::*;

    const ANIMALS: &str =
        "a Otter 12 x|b Heron 15 y|c Moth 18 x|d Wren 11 y|e Adder 30 x|f Pike 21 _";

    /// Whether `new` has slipped against `old`. Rows are split at `|`, and `_` is a blank cell. The
    /// first two columns are the id and the name.
    fn has_slipped(old: &str, new: &str) -> bool {
        fn rows(table: &str) -> Vec<Texts<'_>> {
            let row = |row| {
                let cells = str::split(row, ' ').enumerate().filter(|(_, text)| *text != "_");
                cells.map(|(column, text)| (column, text.into())).collect()
            };
            table.split('|').map(row).collect()
        }
        let (old, new) = (rows(old), rows(new));
        let keys = Keys { id: Some(0), name: Some(1) };
        find(&old, &new.iter().collect::<Vec<_>>(), keys).is_some()
    }

    #[test]
    fn partial_sorts_and_shifted_cells_are_slips() {
        for new in [
            // All but the ids, the names alone, and the pages alone.
            "a Adder 30 x|b Heron 15 y|c Moth 18 x|d Otter 12 x|e Pike 21 _|f Wren 11 y",
            "a Adder 12 x|b Heron 15 y|c Moth 18 x|d Otter 11 y|e Pike 30 x|f Wren 21 _",
            "a Otter 30 x|b Heron 21 y|c Moth 18 x|d Wren 15 y|e Adder 12 x|f Pike 11 _",
            // All but the last column.
            "e Adder 30 x|b Heron 15 y|c Moth 18 x|a Otter 12 y|f Pike 21 x|d Wren 11 _",
            // Two ids swapped, a page deleted, and an id deleted.
            "b Otter 12 x|a Heron 15 y|c Moth 18 x|d Wren 11 y|e Adder 30 x|f Pike 21 _",
            "a Otter 15 x|b Heron 18 y|c Moth 11 x|d Wren 30 y|e Adder 21 x|f Pike _ _",
            "b Otter 12 x|c Heron 15 y|d Moth 18 x|e Wren 11 y|f Adder 30 x|_ Pike 21 _",
        ] {
            assert!(has_slipped(ANIMALS, new), "{new}");
        }
    }

    #[test]
    fn a_sorted_column_of_few_values_is_a_slip() {
        assert!(has_slipped("a A y|b B y|c C x|d D y|e E x", "a A x|b B x|c C y|d D y|e E y"));
    }

    #[test]
    fn honest_edits_and_whole_sorts_are_not() {
        for new in [
            "e Adder 30 x|b Heron 15 y|c Moth 18 x|a Otter 12 x|f Pike 21 _|d Wren 11 y",
            // Two names swapped, two pairs of pages swapped, and three pages rotated.
            "a Heron 12 x|b Otter 15 y|c Moth 18 x|d Wren 11 y|e Adder 30 x|f Pike 21 _",
            "a Otter 15 x|b Heron 12 y|c Moth 30 x|d Wren 11 y|e Adder 18 x|f Pike 21 _",
            "a Otter 15 x|b Heron 18 y|c Moth 12 x|d Wren 11 y|e Adder 30 x|f Pike 21 _",
            // Every mark changed, a page filled down, and the pages cleared.
            "a Otter 12 y|b Heron 15 x|c Moth 18 y|d Wren 11 x|e Adder 30 _|f Pike 21 x",
            "a Otter 12 x|b Heron 12 y|c Moth 12 x|d Wren 12 y|e Adder 12 x|f Pike 12 _",
            "a Otter _ x|b Heron _ y|c Moth _ x|d Wren _ y|e Adder _ x|f Pike _ _",
        ] {
            assert!(!has_slipped(ANIMALS, new), "{new}");
        }
    }

    #[test]
    fn adding_one_to_every_page_is_not_a_slip() {
        let pages = |first: usize| {
            let rows = (0..40).map(|row| format!("id{row} name{row} {}", first + row));
            rows.collect::<Vec<_>>().join("|")
        };
        assert!(!has_slipped(&pages(1), &pages(2)));
    }
}
