//! Chooses the field of each column, from the map and the evidence.

use foldhash::HashSet;
use loreport_ir::Result;
use loreport_ir::headings::{self, Guess, Sureness, Values};
use loreport_ir::map::Table;
use loreport_ir::wording::fold;

use super::evidence::{Column, columns, header_row, judge};
use super::fields::{Field, Fields};
use super::{Author, ColumnMatch, JOINER, TableMatch};
use crate::book::Book;
use crate::columns::Address;
use crate::header::mark_of;

/// How many of a column's values are shown to the user.
const SHOWN_SAMPLES: usize = 3;

/// How the sheet at `position` in `book` matches `fields`. `None` for an empty sheet.
pub(super) fn table(
    fields: &Fields<'_>,
    book: &Book,
    position: usize,
) -> Result<Option<TableMatch>> {
    let grid = &book.grids[position];
    let marked_row = mark_of(grid).map(|(row, _)| row);
    let header = match fields.target.author {
        Author::User => (!grid.rows.is_empty()).then_some(0),
        _ => marked_row.or_else(|| header_row(fields, grid)),
    };
    let Some(header) = header else { return Ok(None) };
    let columns = columns(fields, grid, header);
    let named = named(fields, &columns)?;
    let is_mapped = !named.guesses.is_empty();
    let author = fields.target.author;
    let is_own = match author {
        Author::Loreport => true,
        Author::User => false,
        Author::Unknown => {
            let headings = columns.iter().map(|column| column.heading);
            marked_row.is_some() || (!is_mapped && fields.are_all_headed(headings))
        }
    };
    let guesses = guesses(fields, &columns, &named, is_own);
    let mut chosen = headings::assign(trusted(fields, &columns, &guesses));
    let is_foreign = !is_own
        && (author == Author::User || is_mapped || has_own_headings(fields, &columns, &chosen));
    if is_foreign {
        join_numbered(fields, &columns, &mut chosen);
    } else {
        chosen = headings::assign(guesses);
    }
    chosen.retain(|guess| named.joined.iter().all(|joined| joined.column != guess.column));
    chosen.extend(named.joined);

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
            address: guess.map(|guess| guess.field.clone()).unwrap_or_default(),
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
        absent: named.absent,
        is_exact: columns.iter().all(|column| fields.columns.known_role(column.heading).is_some()),
        grid: position,
        header,
        is_open: fields.is_open,
    }))
}

/// Every field that each column may hold. In a sheet that `is_own`, headings mean only themselves.
fn guesses(
    fields: &Fields<'_>,
    columns: &[Column<'_>],
    named: &Named,
    is_own: bool,
) -> Vec<Guess<Address>> {
    let mut guesses = Vec::new();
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
    guesses.retain(|guess| {
        !named.withheld.contains(&guess.field)
            && named.joined.iter().all(|joined| joined.column != guess.column)
    });
    [named.guesses.clone(), guesses].concat()
}

/// The `guesses` that hold in a foreign sheet, where even a field's own name can mislead: `Bonus`
/// over sentences, or `Type` over the names of categories.
fn trusted(
    fields: &Fields<'_>,
    columns: &[Column<'_>],
    guesses: &[Guess<Address>],
) -> Vec<Guess<Address>> {
    let misleads = |exact: &Guess<Address>| {
        let values = &columns[exact.column].values;
        let is_rival = |other: &Guess<Address>| {
            other.column == exact.column && other.field != exact.field && other.sureness.is_sure()
        };
        let has_other_words = fields.at(&exact.field).is_some_and(|field| {
            !field.vocabulary.is_empty()
                && values.iter().all(|value| fields.own_word(field, value).is_none())
        });
        !values.is_empty()
            && (values.iter().all(|value| !fields.accepts(&exact.field, value))
                || (has_other_words && guesses.iter().any(is_rival)))
    };
    let is_trusted =
        |guess: &&Guess<Address>| guess.sureness != Sureness::Exact || !misleads(guess);
    guesses.iter().filter(is_trusted).cloned().collect()
}

/// Whether the headings are the author's own, given the guesses `chosen` on that assumption.
fn has_own_headings(
    fields: &Fields<'_>,
    columns: &[Column<'_>],
    chosen: &[Guess<Address>],
) -> bool {
    let is_synonym = |guess: &Guess<Address>| {
        guess.sureness == Sureness::Likely && fields.exact(columns[guess.column].heading).is_none()
    };
    // Our own headings are in lower case.
    let is_capitalised = |column: &Column<'_>| column.heading.starts_with(char::is_uppercase);
    // `Played by` can be no field, and is no slip for one as `Advantge` is.
    let is_aside = |(position, column): (usize, &Column<'_>)| {
        is_capitalised(column)
            && fields.columns.role(column.heading).is_err()
            && chosen.iter().all(|guess| guess.column != position)
    };
    let is_lacking = |field: &Field| {
        field.is_required
            && !chosen.iter().any(|guess| guess.field == field.address && guess.sureness.is_sure())
    };
    let is_new = fields.target.model.of_kind(fields.columns.kind).next().is_none();
    let needs_completion = fields.is_open || (is_new && fields.all.iter().any(is_lacking));
    chosen.iter().any(is_synonym)
        || columns.iter().enumerate().any(is_aside)
        || (needs_completion && columns.iter().any(is_capitalised))
}

/// Gives `Skill 2` and `Skill 3` the field that was `chosen` for `Skill 1`.
fn join_numbered(fields: &Fields<'_>, columns: &[Column<'_>], chosen: &mut Vec<Guess<Address>>) {
    let stem = |column: usize| fold(columns[column].heading).replace(char::is_numeric, "");
    let mut firsts = chosen.clone();
    firsts.retain(|guess| {
        matches!(guess.sureness, Sureness::Likely | Sureness::Exact)
            && fields.at(&guess.field).is_some_and(|field| fields.may_be_spread(field))
    });
    for first in firsts {
        for column in (0..columns.len()).filter(|&column| stem(column) == stem(first.column)) {
            // `Advantage 2` is our own heading for a second field of that name.
            let is_taken = |guess: &Guess<Address>| {
                guess.column == column && guess.sureness.is_sure() && guess.field[0].nth == 0
            };
            if !chosen.iter().any(is_taken) {
                chosen.retain(|guess| guess.column != column);
                chosen.push(Guess { column, ..first.clone() });
            }
        }
    }
}

fn guess(column: usize, field: Address, sureness: Sureness, rank: usize) -> Guess<Address> {
    Guess { column, field, sureness, rank }
}

/// What the map's `[fields]` says of a sheet.
#[derive(Default)]
struct Named {
    guesses: Vec<Guess<Address>>,
    /// The further columns of the fields that have several.
    joined: Vec<Guess<Address>>,
    /// The headings that the sheet lacks.
    absent: Vec<String>,
    /// The fields that are not to be guessed.
    withheld: Vec<Address>,
}

fn named(fields: &Fields<'_>, columns: &[Column<'_>]) -> Result<Named> {
    let mut named = Named::default();
    for (key, heading) in &fields.target.map.fields {
        match named_columns(columns, heading) {
            Some(positions) => {
                let field = fields.named(key, "fields")?;
                let named_as = |column| guess(column, field.clone(), Sureness::Named, 0);
                let mut guesses = positions.into_iter().map(named_as);
                named.guesses.extend(guesses.next());
                named.joined.extend(guesses);
            }
            None if heading.is_empty() => named.withheld.extend(fields.named(key, "fields")),
            None => named.absent.push(heading.clone()),
        }
    }
    Ok(named)
}

/// The columns that a map calls `name`: one, or several as in `Trait + Modifier`.
fn named_columns(columns: &[Column<'_>], name: &str) -> Option<Vec<usize>> {
    let mut headings: Vec<_> = columns.iter().map(|column| column.heading).collect();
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
