//! Chooses the field of each column, by one score for its heading and its values.
//!
//! The points were set on the tables of the import benchmark, which `docs/importing.md` describes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use loreport_ir::Result;
use loreport_ir::columns::items;
use loreport_ir::headings::{self, LONGEST_HEADING, Sureness, Values};
use loreport_ir::map::MapTable;
use loreport_ir::wording::{closest, fold};

use crate::fields::{Fields, WantedField};
use crate::regions::Region;
use crate::view::is_dash;
use crate::{JOINER, references};

/// How many rows are evidence of what a column holds.
const SAMPLED_ROWS: usize = 50;
/// No table has this many fields.
const MOST_COLUMNS: usize = 500;
/// From this many rows on, values alone can show which column has the names.
const ENOUGH_NAMES: usize = 3;

/// The ranks below this are those of whole headings.
const WHOLE_HEADINGS: usize = 50;

const NAMED: i32 = 1000;
const OWN_NAME: i32 = 100;
const USUAL_WORD: i32 = 90;
const USUAL_WORDS: i32 = 70;
/// From here on a guess is applied, and from [`OFFERED`] on it is mentioned.
const APPLIED: i32 = 40;
const HINT: i32 = 25;
const OFFERED: i32 = 10;
/// What it adds that every record needs the field: `Rating` is an armor's `armor`, unless that has a column.
const NEEDED: i32 = 15;

/// A column with its first values.
pub(crate) struct SampledColumn<'r> {
    pub(crate) index: u32,
    pub(crate) heading: String,
    pub(crate) is_headed: bool,
    pub(crate) values: Vec<&'r str>,
}

/// That the column at some position may hold a field.
#[derive(Clone, Debug)]
pub(crate) struct Guess {
    pub(crate) column: usize,
    pub(crate) field: String,
    pub(crate) score: i32,
    pub(crate) sureness: Sureness,
}

/// The columns of `region`. One without a heading is called by its number.
pub(crate) fn of(region: &Region) -> Vec<SampledColumn<'_>> {
    let is_headless = region.header.spots.is_empty();
    let mut values: BTreeMap<u32, Vec<&str>> =
        region.header.spots.iter().map(|spot| (spot.column, Vec::new())).collect();
    let last = region.header.spots.last().map_or(u32::MAX, |spot| spot.column);
    let has_full_rows = region.body.iter().any(|line| line.spots.len() > 1);
    let records = region.body.iter().filter(|line| {
        (line.lone().is_none() || !has_full_rows) && !line.texts().eq(region.header.texts())
    });
    for spot in
        records.flat_map(|line| &line.spots).filter(|spot| is_headless || spot.column <= last)
    {
        let values = values.entry(spot.column).or_default();
        values.extend((values.len() < SAMPLED_ROWS && !is_dash(spot.text())).then(|| spot.text()));
    }
    let column = |(index, values)| {
        let heading = region.header.spot(index).map(|spot| spot.text().to_owned());
        SampledColumn {
            index,
            is_headed: heading.is_some(),
            heading: heading.unwrap_or_else(|| format!("#{}", index + 1)),
            values,
        }
    };
    values.into_iter().take(MOST_COLUMNS).map(column).collect()
}

/// What a map's `[fields]` says of a table.
#[derive(Default)]
pub(crate) struct Named {
    pub(crate) guesses: Vec<Guess>,
    /// The headings that the table lacks.
    pub(crate) absent: Vec<String>,
    /// The fields that are not to be guessed.
    withheld: Vec<String>,
}

impl Named {
    pub(crate) fn new(
        fields: &Fields<'_>,
        columns: &[SampledColumn<'_>],
        entries: &BTreeMap<String, String>,
    ) -> Result<Self> {
        let mut named = Self::default();
        for (key, heading) in entries {
            match positions(columns, heading) {
                Some(positions) => {
                    let field = fields.named(key, "fields")?;
                    let guess = |column| Guess {
                        column,
                        field: field.clone(),
                        score: NAMED,
                        sureness: Sureness::Named,
                    };
                    named.guesses.extend(positions.into_iter().map(guess));
                }
                None if heading.is_empty() => named.withheld.extend(fields.named(key, "fields")),
                None => named.absent.push(heading.clone()),
            }
        }
        Ok(named)
    }
}

/// The columns that a map calls `name`: one, or several as in `Trait + Modifier`.
fn positions(columns: &[SampledColumn<'_>], name: &str) -> Option<Vec<usize>> {
    let mut headings: Vec<_> = columns.iter().map(|column| column.heading.as_str()).collect();
    if let Some(column) = headings::find_heading(headings.iter().copied(), name) {
        return Some(vec![column]);
    }
    let claim = |part: &str| {
        let column = headings::find_heading(headings.iter().copied(), part)?;
        // Two columns may have one heading.
        headings[column] = "\n";
        Some(column)
    };
    name.split(JOINER).map(claim).collect()
}

/// The guesses for a plain table, in which a heading means only itself.
pub(crate) fn literally(
    fields: &Fields<'_>,
    columns: &[SampledColumn<'_>],
    named: &Named,
) -> Vec<Guess> {
    let own = columns.iter().enumerate().filter_map(|(column, it)| {
        Some(Guess {
            column,
            field: fields.exact(&it.heading).filter(|_| it.is_headed)?,
            score: OWN_NAME,
            sureness: Sureness::Exact,
        })
    });
    assign(own.collect(), named)
}

/// The guesses for a foreign table, where even a field's own name can mislead: `Bonus` over
/// sentences, or `Type` over the names of categories.
pub(crate) fn by_evidence(
    fields: &Fields<'_>,
    columns: &[SampledColumn<'_>],
    named: &Named,
) -> Vec<Guess> {
    let mut guesses = Vec::new();
    for (position, column) in columns
        .iter()
        .enumerate()
        .filter(|(_, column)| !fields.headings.is_reserved(&column.heading))
    {
        let exact = fields.exact(&column.heading).filter(|_| column.is_headed);
        let others =
            fields.all.iter().map(|field| &field.key).filter(|key| Some(*key) != exact.as_ref());
        for key in exact.iter().chain(others) {
            let is_exact = Some(key) == exact.as_ref();
            let score = score(fields, key, column, is_exact);
            let sureness = match score {
                ..APPLIED => Sureness::Possible,
                _ if is_exact => Sureness::Exact,
                _ => Sureness::Likely,
            };
            guesses.extend((score >= OFFERED).then(|| Guess {
                column: position,
                field: key.clone(),
                score,
                sureness,
            }));
        }
    }
    let mut chosen = assign(guesses.clone(), named);
    if let Some(guess) = names_by_values(fields, columns, &chosen) {
        guesses.retain(|other| other.column != guess.column);
        guesses.push(guess);
        chosen = assign(guesses, named);
    }
    join_numbered(fields, columns, &mut chosen);
    chosen
}

/// The best of `guesses` that give no column two fields and no field two columns, other than by the map.
fn assign(mut guesses: Vec<Guess>, named: &Named) -> Vec<Guess> {
    guesses.sort_by_key(|guess| (Reverse(guess.score), guess.column));
    let mut chosen = named.guesses.clone();
    for guess in guesses.into_iter().filter(|guess| !named.withheld.contains(&guess.field)) {
        if chosen.iter().all(|taken| taken.column != guess.column && taken.field != guess.field) {
            chosen.push(guess);
        }
    }
    chosen
}

fn score(fields: &Fields<'_>, key: &str, column: &SampledColumn<'_>, is_exact: bool) -> i32 {
    let field = fields.get(key);
    let by_heading = match field.map(|field| field.clue.as_ref()) {
        _ if is_exact => OWN_NAME,
        _ if !column.is_headed || column.heading.len() > LONGEST_HEADING => 0,
        Some(Some(clue)) => match clue.judge(&column.heading) {
            Some((Sureness::Possible, _)) => HINT,
            // Of two columns that may be the names, as in `Edge, Effect`, the first is.
            Some((_, ..WHOLE_HEADINGS)) if matches!(clue.values, Values::Names) => USUAL_WORD,
            Some((_, rank)) => (USUAL_WORD - rank as i32 / 3).max(USUAL_WORDS),
            None => 0,
        },
        _ if resembles(&column.heading, key) => HINT,
        _ => 0,
    };
    let by_values =
        field.map_or(0, |field| by_values(fields, field, &column.values, by_heading > 0));
    let accepted = || column.values.iter().filter(|value| fields.accepts(key, value)).count();
    let is_unfit = by_heading > 0
        && if is_exact {
            accepted() == 0 && !column.values.is_empty()
        } else {
            2 * accepted() < column.values.len()
        };
    let is_needed = by_heading >= USUAL_WORDS
        && field
            .is_some_and(|field| field.is_required && matches!(field.values(), Values::Numbers));
    if is_unfit { by_values } else { by_heading + by_values + if is_needed { NEEDED } else { 0 } }
}

/// What the values say. They suffice by themselves only if they are the field's own words or notation.
fn by_values(fields: &Fields<'_>, field: &WantedField, values: &[&str], has_heading: bool) -> i32 {
    let share = |is_fit: &dyn Fn(&str) -> bool| {
        (100 * values.iter().filter(|value| is_fit(value)).count() / values.len().max(1)) as i32
    };
    let nearly_all = |is_fit: &dyn Fn(&str) -> bool| share(is_fit) >= 80;
    let is_own =
        |word: &str| word.contains(char::is_alphabetic) && fields.own_word(field, word).is_some();
    let rules = field.clue.as_ref().and_then(|clue| clue.rules);
    let is_choice = field.vocabulary.iter().any(|word| !is_dash(word))
        || (field.table().is_some() && fields.is_spelled(field));
    match field.values() {
        _ if values.is_empty() => 0,
        Values::Notation(_) if nearly_all(&|value| fields.accepts(&field.key, value)) => APPLIED,
        Values::Books
            if nearly_all(&|value| match references::split(value) {
                Some((book, _)) => is_own(book),
                // `SS` is a book, and a firing mode.
                None => is_own(value) && (has_heading || values.len() >= ENOUGH_NAMES),
            }) =>
        {
            APPLIED
        }
        Values::Books if has_heading && nearly_all(&|value| references::split(value).is_some()) => {
            HINT
        }
        Values::Books => 0,
        Values::Tree
            if has_heading
                && rules.is_some_and(|rules| {
                    values.iter().any(|value| (rules.read)(value).is_some())
                }) =>
        {
            HINT
        }
        Values::Names if are_names(values) => {
            if has_heading {
                HINT
            } else {
                OFFERED
            }
        }
        Values::Prose
            if field.is_required
                && !has_heading
                && values.iter().any(|value| value.split_whitespace().count() >= 3) =>
        {
            OFFERED
        }
        Values::Any if is_choice && field.table().is_some() => {
            match share(&|value| items(value).all(is_own)) {
                80.. => APPLIED,
                share if has_heading => share / 2,
                _ => 0,
            }
        }
        // A new category is common, where a new word in any other field speaks against that field.
        Values::Any if is_choice && has_heading => {
            match share(&|value| is_own(value) || field.codes().any(|code| code(value).is_some())) {
                0 => -HINT,
                share => share / 4,
            }
        }
        _ => 0,
    }
}

/// Whether `values` are short texts that mostly differ from each other.
fn are_names(values: &[&str]) -> bool {
    let is_name = |value: &&&str| {
        value.split_whitespace().count() <= 6
            && !value.starts_with(['+', '-', '−'])
            && value.chars().filter(|letter| letter.is_alphabetic()).count() * 2
                >= value.chars().count()
    };
    let names: BTreeSet<_> = values.iter().filter(is_name).collect();
    !names.is_empty() && 5 * names.len() >= 4 * values.len()
}

/// The first column of names, if no heading has said which that is. It may be headed `Description`.
fn names_by_values(
    fields: &Fields<'_>,
    columns: &[SampledColumn<'_>],
    chosen: &[Guess],
) -> Option<Guess> {
    let holds = |guess: &Guess, is_it: fn(Values) -> bool| {
        fields.get(&guess.field).is_some_and(|field| is_it(field.values()))
    };
    let sure = || chosen.iter().filter(|guess| guess.sureness.is_sure());
    if sure().any(|guess| holds(guess, |values| matches!(values, Values::Names))) {
        return None;
    }
    let is_taken = |column: usize| {
        sure().any(|guess| {
            guess.column == column
                && (guess.sureness == Sureness::Named
                    || column > 1
                    || !holds(guess, |values| matches!(values, Values::Prose)))
        })
    };
    // The first column of a table whose other headings are known needs no more rows to show it.
    let is_enough = |column: usize| {
        columns[column].values.len() >= ENOUGH_NAMES
            || (column == 0 && sure().filter(|guess| guess.column > 0).count() >= 2)
    };
    let column = (0..columns.len()).find(|&column| {
        !is_taken(column) && is_enough(column) && are_names(&columns[column].values)
    })?;
    let field = fields.holding(|values| matches!(values, Values::Names))?.key.clone();
    Some(Guess { column, field, score: APPLIED, sureness: Sureness::Likely })
}

/// Whether one of the two is a slip for the other, or short for it: `Concealability`, `conceal`.
fn resembles(heading: &str, field: &str) -> bool {
    let (heading, field) = (fold(heading), fold(field));
    let is_short_for = heading.len().min(field.len()) >= 3
        && (heading.starts_with(&field) || field.starts_with(&heading));
    is_short_for || closest(&heading, [field.as_str()]).is_some()
}

/// Gives `Skill 2` and `Skill 3` the field that was `chosen` for `Skill 1`.
fn join_numbered(fields: &Fields<'_>, columns: &[SampledColumn<'_>], chosen: &mut Vec<Guess>) {
    let stem = |column: usize| fold(&columns[column].heading).replace(char::is_numeric, "");
    let may_be_spread = |field: &WantedField| {
        matches!(field.values(), Values::Prose | Values::Notation(_) | Values::List(_))
            || (fields.is_list(field)
                && field.table().is_some_and(|table| table != MapTable::Categories))
    };
    let mut firsts = chosen.clone();
    firsts.retain(|guess| {
        matches!(guess.sureness, Sureness::Likely | Sureness::Exact)
            && columns[guess.column].is_headed
            && fields.get(&guess.field).is_some_and(may_be_spread)
    });
    for first in firsts {
        for column in (0..columns.len()).filter(|&column| stem(column) == stem(first.column)) {
            // `Advantage 2` is our own heading for a second field of that name, which is no known field.
            if !chosen.iter().any(|guess| {
                guess.column == column
                    && guess.sureness.is_sure()
                    && fields.get(&guess.field).is_some()
            }) {
                chosen.retain(|guess| guess.column != column);
                chosen.push(Guess { column, ..first.clone() });
            }
        }
    }
}
