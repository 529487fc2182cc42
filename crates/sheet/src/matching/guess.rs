//! Guesses the field of each column, from the map, the heading and the values.

use foldhash::HashSet;
use loreport_ir::columns::items;
use loreport_ir::entry::fold;
use loreport_ir::headings::{self, Guess, LONGEST_HEADING, SEARCHED_ROWS, Sureness, Values};
use loreport_ir::map::Table;
use loreport_ir::{Number, Result, wording};

use super::fields::{Field, Fields};
use super::{ColumnMatch, TableMatch, rows};
use crate::book::{Grid, Row};
use crate::columns::{Address, Role};
use crate::header::mark_of;

/// How many rows are evidence of what a column holds, and how many values are shown to the user.
const SAMPLED_ROWS: usize = 50;
const SHOWN_SAMPLES: usize = 3;

/// No table has this many fields.
const MOST_COLUMNS: usize = 500;

/// Values alone rank after any heading.
const BY_VALUES: usize = 1000;

struct Column<'g> {
    index: u32,
    heading: &'g str,
    values: Vec<&'g str>,
}

/// How `grid`, which is at `position` in its book, matches `fields`. `None` for an empty sheet.
pub(super) fn table(
    fields: &Fields<'_>,
    position: usize,
    grid: &Grid,
) -> Result<Option<TableMatch>> {
    let marked_row = mark_of(grid).map(|(row, _)| row);
    let Some(header) = marked_row.or_else(|| header_row(fields, grid)) else { return Ok(None) };
    let columns = columns(fields, grid, header);
    let Named { mut guesses, absent, withheld } = named(fields, &columns)?;
    let is_own = marked_row.is_some()
        || fields.target.is_exported
        || (guesses.is_empty() && fields.are_all_headed(columns.iter().map(|c| c.heading)));
    let is_capitalised = |column: &Column<'_>| column.heading.starts_with(char::is_uppercase);
    let mut is_foreign =
        !is_own && (!guesses.is_empty() || (fields.is_open && columns.iter().any(is_capitalised)));
    for (position, column) in columns.iter().enumerate() {
        let exact = fields.exact(column.heading);
        guesses.extend(exact.map(|field| guess(position, field, Sureness::Exact, 0)));
        if !is_own {
            guesses.extend(fields.all.iter().filter_map(|field| {
                let (sureness, rank) = judge(fields, field, column)?;
                Some(guess(position, field.address.clone(), sureness, rank))
            }));
        }
    }
    guesses.retain(|guess| guess.sureness == Sureness::Named || !withheld.contains(&guess.field));

    // In a foreign sheet even a field's own name can mislead: `Bonus` over sentences.
    let mut trusted = guesses.clone();
    trusted.retain(|guess| {
        let values = &columns[guess.column].values;
        guess.sureness != Sureness::Exact
            || values.is_empty()
            || values.iter().any(|value| fields.accepts(&guess.field, value))
    });
    let trusted = headings::assign(trusted);
    is_foreign |= trusted.iter().any(|guess| {
        guess.sureness == Sureness::Likely && fields.exact(columns[guess.column].heading).is_none()
    });
    let chosen = if is_foreign { trusted } else { headings::assign(guesses) };

    let required = || fields.all.iter().filter(|field| field.is_required);
    let defaults = fields.target.map.pairs(Table::Defaults);
    let defaults: Vec<_> = defaults.filter_map(|(key, _)| fields.named(key, "").ok()).collect();
    let is_supplied = |field: &Field| {
        // A name in any language is a name.
        let is_name = matches!(field.values(), Values::Names);
        let supplies = |address: &Address| {
            *address == field.address || (is_name && address[0] == field.address[0])
        };
        let mut sure = chosen.iter().filter(|guess| guess.sureness.is_sure());
        sure.any(|guess| supplies(&guess.field)) || defaults.contains(&field.address)
    };
    let identifies = |guess: &&Guess<Address>| {
        let is_id = fields.columns.id().is_some_and(|(id, _)| guess.field[0].name == id);
        is_id
            || fields.at(&guess.field).is_some_and(|field| matches!(field.values(), Values::Names))
    };
    let has_identity = chosen.iter().filter(identifies).any(|guess| guess.sureness.is_sure());
    let heading = |field: &Field| field.heading.clone();
    let matches = columns.iter().enumerate().map(|(position, column)| {
        let guess = chosen.iter().find(|guess| guess.column == position);
        let mut seen = HashSet::default();
        let samples = column.values.iter().filter(|value| seen.insert(**value));
        ColumnMatch {
            heading: column.heading.to_owned(),
            samples: samples.take(SHOWN_SAMPLES).map(|value| (*value).to_owned()).collect(),
            guess: guess.map(|guess| (fields.heading(&guess.field), guess.sureness)),
            index: column.index,
            top_level: guess.map(|guess| guess.field[0].name.clone()).unwrap_or_default(),
        }
    });
    Ok(Some(TableMatch {
        sheet: grid.name.clone(),
        format: fields.target.model.format,
        kind: fields.columns.kind.to_owned(),
        columns: matches.collect(),
        fields: fields.all.iter().map(heading).collect(),
        required: required().map(heading).collect(),
        wanted: required().filter(|field| !is_supplied(field)).map(heading).collect(),
        is_foreign,
        is_own,
        has_identity,
        absent,
        grid: position,
        header,
        is_open: fields.is_open,
    }))
}

fn guess(column: usize, field: Address, sureness: Sureness, rank: usize) -> Guess<Address> {
    Guess { column, field, sureness, rank }
}

/// The row that names the most fields. One word that is merely usual for a field may be a value,
/// and then the header is the first row that is about as wide as the table.
fn header_row(fields: &Fields<'_>, grid: &Grid) -> Option<usize> {
    const ENOUGH: usize = 2;

    let named: HashSet<_> = fields.target.map.fields.values().map(|name| fold(name)).collect();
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
fn columns<'g>(fields: &Fields<'_>, grid: &'g Grid, header: usize) -> Vec<Column<'g>> {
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

/// What the map's `[fields]` says of a sheet.
#[derive(Default)]
struct Named {
    guesses: Vec<Guess<Address>>,
    /// The headings that the sheet lacks.
    absent: Vec<String>,
    /// The fields that are not to be guessed.
    withheld: Vec<Address>,
}

fn named(fields: &Fields<'_>, columns: &[Column<'_>]) -> Result<Named> {
    let mut named = Named::default();
    for (key, heading) in &fields.target.map.fields {
        match headings::find_heading(columns.iter().map(|column| column.heading), heading) {
            Some(column) => {
                let field = fields.named(key, "fields")?;
                named.guesses.push(guess(column, field, Sureness::Named, 0));
            }
            None if heading.is_empty() => named.withheld.extend(fields.named(key, "fields")),
            None => named.absent.push(heading.clone()),
        }
    }
    Ok(named)
}

/// How sure it is that `column` holds `field`, by its heading and its values together.
fn judge(fields: &Fields<'_>, field: &Field, column: &Column<'_>) -> Option<(Sureness, usize)> {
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
