//! Finds a sheet's header, and weighs what a column's heading and its values say of a field.

use foldhash::HashSet;
use loreport_ir::columns::items;
use loreport_ir::headings::{self, LONGEST_HEADING, SEARCHED_ROWS, Sureness, Values};
use loreport_ir::wording::fold;
use loreport_ir::{Number, wording};

use super::fields::{Field, Fields};
use super::{JOINER, rows};
use crate::columns::Role;
use crate::grid::{Grid, Row};

/// How many rows are evidence of what a column holds.
const SAMPLED_ROWS: usize = 50;

/// No table has this many fields.
const MOST_COLUMNS: usize = 500;

/// Values alone rank after any heading.
const BY_VALUES: usize = 1000;

/// A column with its first values.
pub(super) struct Column<'g> {
    pub(super) index: u32,
    pub(super) heading: &'g str,
    pub(super) values: Vec<&'g str>,
}

/// The row that names the most fields. One word that is merely usual for a field may be a value,
/// and then the header is the first row that is about as wide as the table.
pub(super) fn header_row(fields: &Fields<'_>, grid: &Grid) -> Option<usize> {
    const ENOUGH: usize = 2;

    let named = fields.target.map.fields.values();
    let named: HashSet<_> = named.flat_map(|name| name.split(JOINER)).map(fold).collect();
    let weight = |text: &str| {
        if named.contains(&fold(text)) || fields.exact(text).is_some() {
            return ENOUGH;
        }
        let mut clues = fields.all.iter().filter_map(|field| field.clue.as_ref());
        usize::from(clues.any(|clue| clue.judge(text).is_some_and(|(sure, _)| sure.is_sure())))
    };
    let evidence = |row: &Row| {
        let texts = row.texts().take(MOST_COLUMNS).map(|(_, text)| text.trim());
        let texts = texts.filter(|text| text.len() <= LONGEST_HEADING && !fold(text).is_empty());
        let total: usize = texts.collect::<HashSet<_>>().into_iter().map(weight).sum();
        (total, total)
    };
    if let Some((row, ENOUGH..)) = headings::find_header(&grid.rows, evidence) {
        return Some(row);
    }
    let mut widths = grid.rows.iter().take(SEARCHED_ROWS).map(|row| row.texts().count());
    let widest = widths.clone().max()?;
    widths.position(|width| width > 0 && 3 * width >= 2 * widest)
}

/// The columns under the header that are not loreport's own bookkeeping or the user's remarks.
pub(super) fn columns<'g>(fields: &Fields<'_>, grid: &'g Grid, header: usize) -> Vec<Column<'g>> {
    let (header, body) = (&grid.rows[header], &grid.rows[header + 1..]);
    let is_data =
        |heading| matches!(fields.columns.known_role(heading), None | Some(Role::Field(_)));
    let headed = header.texts().filter(|(_, heading)| is_data(heading)).take(MOST_COLUMNS);
    let mut columns: Vec<_> = headed
        .map(|(index, heading)| Column { index, heading: heading.trim(), values: Vec::new() })
        .collect();
    let records = body.iter().filter(|row| !rows::repeats(row, header) && !rows::is_total(row));
    for (index, text) in records.flat_map(Row::texts) {
        if let Ok(position) = columns.binary_search_by_key(&index, |column| column.index)
            && columns[position].values.len() < SAMPLED_ROWS
            && !rows::is_dash(text)
        {
            columns[position].values.push(text.trim());
        }
    }
    columns
}

/// How sure it is that `column` holds `field`, by its heading and its values together.
pub(super) fn judge(
    fields: &Fields<'_>,
    field: &Field,
    column: &Column<'_>,
) -> Option<(Sureness, usize)> {
    if column.heading.len() > LONGEST_HEADING {
        return None;
    }
    let by_heading = match &field.clue {
        Some(clue) => clue.judge(column.heading),
        None => resembles(column.heading, &field.heading).then_some((Sureness::Possible, 0)),
    };
    let by_values = judge_values(fields, field, &column.values);
    let accepted = column.values.iter().filter(|value| fields.accepts(&field.address, value));
    let are_values_fit = 2 * accepted.count() >= column.values.len();
    match (by_heading, by_values) {
        (Some((Sureness::Likely, rank)), _) if are_values_fit => Some((Sureness::Likely, rank)),
        (_, Some(Sureness::Likely)) => Some((Sureness::Likely, BY_VALUES)),
        (Some((_, rank)), _) if are_values_fit => Some((Sureness::Possible, rank)),
        (_, Some(sureness)) => Some((sureness, BY_VALUES)),
        _ => None,
    }
}

/// Whether one of the two is a slip for the other, or short for it: `Concealability`, `conceal`.
fn resembles(heading: &str, field: &str) -> bool {
    let (heading, field) = (fold(heading), fold(field));
    let is_short_for = heading.len().min(field.len()) >= 3
        && (heading.starts_with(&field) || field.starts_with(&heading));
    is_short_for || wording::closest(&heading, [field.as_str()]).is_some()
}

/// What the values alone say. They are sure only where they are the field's own words or notation.
fn judge_values(fields: &Fields<'_>, field: &Field, values: &[&str]) -> Option<Sureness> {
    let nearly_all = |is_fit: &dyn Fn(&str) -> bool| {
        !values.is_empty() && 5 * values.iter().filter(|v| is_fit(v)).count() >= 4 * values.len()
    };
    let is_own_word =
        |word: &str| word.contains(char::is_alphabetic) && fields.own_word(field, word).is_some();
    if field.table().is_some() && nearly_all(&|value| items(value).all(is_own_word)) {
        return Some(Sureness::Likely);
    }
    let words = |value: &str| value.split_whitespace().count();
    let is_fit = match field.values() {
        Values::Notation(recognises) => return nearly_all(&recognises).then_some(Sureness::Likely),
        Values::Any => false,
        Values::Numbers => nearly_all(&|value| Number::parse(value).is_some()),
        Values::Prose => values.iter().any(|value| words(value) >= 3),
        Values::Names => {
            values.iter().collect::<HashSet<_>>().len() == values.len()
                && nearly_all(&|value| words(value) <= 5 && value.contains(char::is_alphabetic))
        }
    };
    (is_fit && field.is_required).then_some(Sureness::Possible)
}
