//! Proposes a recipe: the one place where an import guesses.

use foldhash::HashSet;
use loreport_ir::headings::{Sureness, Values};
use loreport_ir::map::{MapTable, TableChoice};
use loreport_ir::wording::{closest, plural, series};
use loreport_ir::{DOCUMENT, Diagnostic, Result};
use loreport_sheet::{Book, Grid, letters, parse_range};

use crate::columns::{Guess, SampledColumn};
use crate::fields::{Fields, WantedField};
use crate::kinds::{Candidates, Chosen, TableClues};
use crate::matched_table::MatchedTable;
use crate::regions::Region;
use crate::rows::Sorted;
use crate::view::ShownRow;
use crate::{
    ColumnMatch, Goal, HeadedBy, Recipe, Remark, TableMatch, columns, kinds, references, regions,
    view,
};

/// How many of a column's values are shown to the user.
const SHOWN_SAMPLES: usize = 3;

/// A region of a sheet, before it is known what it holds.
struct FoundRegion {
    grid: usize,
    region: Region,
    choice: TableChoice,
}

/// A region that has been read as some kind.
struct ReadRegion {
    table: TableMatch,
    /// All of its rows, and those that are no records.
    lines: Vec<ShownRow>,
    left_out: Vec<Remark>,
    is_convincing: bool,
    /// Whether the user or its title has named its kind.
    is_named: bool,
}

impl Recipe {
    /// How `book` is best read as `target`. If no table convinces, the recipe has the likeliest, which
    /// the user can then complete.
    pub fn propose(book: &Book, target: Goal<'_>) -> Result<Self> {
        let (schema, mut kinds) = (target.format.schema(target.model), kinds::candidates(target));
        for (_, kind) in book.grids().iter().filter_map(Grid::marked_kind) {
            kinds.extend(
                kinds
                    .iter()
                    .all(|known| known.name != kind)
                    .then(|| loreport_ir::headings::Kind::named(kind)),
            );
        }
        let candidates = Candidates::new(
            kinds.iter().map(|kind| Fields::new(target, schema.as_ref(), kind)).collect(),
            target,
        );
        let mut recipe = Self::default();
        let found = find(book, target, &candidates, &mut recipe.left_out)?;
        let mut read = Vec::new();
        for one in &found {
            let has_neighbours = found.iter().filter(|other| other.grid == one.grid).count() > 1;
            read.extend(one.read(
                &book.grids()[one.grid],
                &candidates,
                target,
                [found.len() == 1, has_neighbours],
            )?);
        }
        recipe.choose(read, target);
        Ok(recipe)
    }

    /// Keeps the tables that hold records for the output, and leaves out the others.
    fn choose(&mut self, mut all: Vec<ReadRegion>, target: Goal<'_>) {
        // Beside a table that is named for its kind, another of that kind has most of its columns.
        let named: Vec<_> = all
            .iter()
            .filter(|read| read.is_named)
            .map(|read| (read.table.of.clone(), read.table.matched().count()))
            .collect();
        for read in all.iter_mut().filter(|read| !read.is_named) {
            read.is_convincing &= named.iter().all(|(kind, columns)| {
                *kind != read.table.of || 2 * read.table.matched().count() > *columns
            });
        }
        let size = |read: &ReadRegion| {
            (read.is_convincing, read.table.matched().count(), read.table.records.len())
        };
        let is_in_model =
            |read: &&ReadRegion| target.model.of_kind(&read.table.kind).next().is_some();
        let best =
            all.iter().rev().max_by_key(|read| (read.is_convincing, is_in_model(read), size(read)));
        let file = target
            .file
            .or(best.map(|best| best.table.of.file))
            .filter(|file| !file.is_empty() && !target.takes_all_files);
        let is_wanted = |read: &ReadRegion| {
            let kind = &read.table.of;
            let is_in_file = file.is_none_or(|file| kind.file.is_empty() || kind.file == file);
            read.table.is_own || target.kind.map_or(is_in_file, |name| kinds::is_called(kind, name))
        };
        if !all.iter().any(|read| read.is_convincing && is_wanted(read)) {
            let likeliest =
                all.iter_mut().rev().filter(|read| is_wanted(read)).max_by_key(|read| size(read));
            likeliest.into_iter().for_each(|read| read.is_convincing = true);
        }
        let headings = |read: &ReadRegion| {
            read.table.columns.iter().map(|column| column.heading.clone()).collect::<Vec<_>>()
        };
        let usual: HashSet<_> =
            all.iter().filter(|read| read.is_convincing).map(headings).collect();
        for read in all {
            let is_table = read.is_convincing || usual.contains(&headings(&read));
            if is_table && is_wanted(&read) {
                self.left_out.extend(read.left_out);
                self.tables.push(read.table);
            } else if !read.table.is_own {
                let TableMatch { sheet, kind, .. } = &read.table;
                let reason = if is_table {
                    format!("it holds {}, which go into another file", plural(kind))
                } else {
                    "its headings do not match the fields wanted".to_owned()
                };
                let is_whole = self.tables.iter().all(|table| table.sheet != *sheet)
                    && read.lines.first().is_some_and(|line| line.index == 0);
                let what = if is_whole {
                    format!("all of `{sheet}`")
                } else {
                    format!("`{sheet}` {}", read.table.range)
                };
                self.left_out
                    .extend(read.lines.iter().map(|line| line.left_out(sheet, &what, &reason)));
                self.other_tables.extend(is_table.then_some(read.table));
            }
        }
    }
}

/// The regions of `book` that the map chooses, or else all that are in sight.
fn find(
    book: &Book,
    target: Goal<'_>,
    words: &Candidates<'_>,
    left_out: &mut Vec<Remark>,
) -> Result<Vec<FoundRegion>> {
    let (grids, choices) = (book.grids(), &target.map.choices);
    let is_about = |choice: &TableChoice, grid: &Grid| {
        choice
            .sheet
            .as_ref()
            .is_none_or(|name| name.trim().to_lowercase() == grid.name.trim().to_lowercase())
    };
    if let Some(name) = choices
        .iter()
        .find(|choice| !grids.iter().any(|grid| is_about(choice, grid)))
        .and_then(|choice| choice.sheet.as_ref())
    {
        let names = grids.iter().map(|grid| grid.name.as_str());
        let problem = Diagnostic::error("unknown-sheet", format!("there is no sheet `{name}`"))
            .help(format!("use {}", series(names.clone(), "or")));
        return Err(problem.suggest(name, names).into());
    }
    let mut found = Vec::new();
    for (position, grid) in grids.iter().enumerate().filter(|(_, grid)| !grid.rows.is_empty()) {
        let mut add = |region, choice: &TableChoice| {
            found.push(FoundRegion { grid: position, region, choice: choice.clone() })
        };
        let mut own: Vec<_> =
            choices.iter().filter(|choice| is_about(choice, grid)).cloned().collect();
        own.extend(choices.is_empty().then(TableChoice::default));
        own.retain(|choice| !grid.look.is_hidden || choice.hidden || choice.sheet.is_some());
        if target.author == HeadedBy::Loreport || (grid.name == DOCUMENT && grids.len() > 1) {
            if grid.name != DOCUMENT {
                let header = grid.marked_kind().map(|(row, _)| grid.rows[row].index + 1);
                add(regions::whole(view::lines(grid), header, words), &TableChoice::default());
            }
            continue;
        } else if own.is_empty() {
            let reason = if choices.is_empty() {
                "it is hidden; naming it reads it"
            } else {
                "another sheet was chosen"
            };
            left_out.extend(
                view::lines(grid).iter().map(|line| {
                    line.left_out(&grid.name, &format!("all of `{}`", grid.name), reason)
                }),
            );
            continue;
        }
        let all = TableChoice {
            skip: own.iter().flat_map(|choice| choice.skip.clone()).collect(),
            hidden: own.iter().any(|choice| choice.hidden),
            ..TableChoice::default()
        };
        let mut lines = view::visible(grid, &all, left_out);
        own.sort_by_key(|choice| choice.range.is_none());
        for choice in &own {
            let header = if target.author == HeadedBy::User { Some(1) } else { choice.header };
            match &choice.range {
                Some(range) => add(regions::whole(cut(&mut lines, range)?, header, words), choice),
                None if header.is_some() => {
                    add(regions::whole(std::mem::take(&mut lines), header, words), choice)
                }
                None => regions::find(&std::mem::take(&mut lines), words)
                    .into_iter()
                    .for_each(|region| add(region, choice)),
            }
        }
        left_out.extend(lines.iter().map(|line| {
            line.left_out(&grid.name, "other cells", "it is in none of the map's ranges")
        }));
    }
    found.retain(|found| found.region.lines().next().is_some());
    Ok(found)
}

/// Takes the cells in `range` out of `lines`.
fn cut(lines: &mut Vec<ShownRow>, range: &str) -> Result<Vec<ShownRow>> {
    let invalid = || {
        Diagnostic::error("invalid-map", format!("`{range}` is no range"))
            .help("write it as A5:F20, or as A5:F to go on to the last row")
    };
    let [rows, columns] = parse_range(range).ok_or_else(invalid)?;
    let mut taken = Vec::new();
    for line in lines.iter_mut().filter(|line| rows.contains(&line.index)) {
        taken.extend(line.within(&columns).map(|line| ShownRow { width: 0, ..line }));
        line.spots.retain(|spot| !columns.contains(&spot.column));
    }
    lines.retain(|line| !line.spots.is_empty());
    Ok(taken)
}

impl FoundRegion {
    fn read(
        &self,
        grid: &Grid,
        candidates: &Candidates<'_>,
        target: Goal<'_>,
        [is_sole, has_neighbours]: [bool; 2],
    ) -> Result<Option<ReadRegion>> {
        let (region, choice, columns) = (&self.region, &self.choice, columns::of(&self.region));
        let mut entries = target.map.fields.clone();
        entries.extend(choice.fields.clone());
        let titles = region
            .title()
            .and_then(ShownRow::lone)
            .map(|spot| spot.text())
            .into_iter()
            .chain([grid.name.as_str()])
            .collect();
        let kind = grid.marked_kind().map(|(_, kind)| kind).or(choice.kind.as_deref());
        let Some(chosen) =
            candidates.choose(&columns, &TableClues { titles, kind, fields: &entries, is_sole })?
        else {
            return Ok(None);
        };
        let (fields, is_own) = (chosen.fields, target.author == HeadedBy::Loreport);
        let is_foreign = !is_own
            && (target.author == HeadedBy::User
                || (grid.marked_kind().is_none() && is_foreign(&chosen, &columns)));
        let guesses = if is_foreign {
            chosen.guesses
        } else {
            columns::literally(fields, &columns, &chosen.named)
        };
        let columns = described(fields, &columns, &guesses, is_foreign);
        let sorter =
            MatchedTable { sheet: &grid.name, fields, columns: &columns, choice, has_neighbours };
        let has_identity = target.format.about().is_fallback
            || columns.iter().any(|column| sorter.identifies(column.index));
        let Sorted { mut records, doubtful, left_out } = if is_foreign && has_identity {
            sorter.sort(region.clone())
        } else {
            sorter.sort_plain(region.clone())
        };
        let rows = sorter.name_rows(&mut records);
        let captioned = fields
            .category()
            .filter(|_| records.iter().any(|line| line.caption.is_some()))
            .map(|field| field.key.as_str());
        let keys: Vec<_> = columns
            .iter()
            .flat_map(|column| [column.field(), column.also.as_deref()])
            .flatten()
            .chain(captioned)
            .collect();
        let required = || fields.all.iter().filter(|field| field.is_required);
        let table = TableMatch {
            sheet: grid.name.clone(),
            range: range_of(region),
            format: target.model.format,
            kind: fields.kind.name.clone(),
            fields: fields.all.iter().map(|field| field.key.clone()).collect(),
            required: required().map(|field| field.key.clone()).collect(),
            wanted: required()
                .filter(|field| !is_supplied(fields, field, &keys))
                .map(|field| field.key.clone())
                .collect(),
            given: keys.iter().map(|key| fields.headings.top_level(key)).collect(),
            is_foreign,
            is_own,
            has_identity,
            is_open: fields.is_open,
            absent: chosen.named.absent,
            doubtful_rows: doubtful,
            of: fields.kind.clone(),
            kind_in_map: candidates.name_in_map(fields.kind),
            kinds: candidates.all.iter().map(|other| candidates.name_in_map(other.kind)).collect(),
            header_row: (!region.header.spots.is_empty()).then_some(region.header.index + 1),
            rows,
            grid: self.grid,
            header: region.header.clone(),
            records,
            columns,
        };
        let is_convincing = has_identity
            && (chosen.is_named || choice.range.is_some() || shows_its_kind(fields, &table));
        Ok(Some(ReadRegion {
            table,
            lines: region.lines().cloned().collect(),
            left_out,
            is_convincing,
            is_named: chosen.is_named || choice.range.is_some(),
        }))
    }
}

/// Whether the headings are their author's own. Ours are in lower case, and a slip among them is an error.
fn is_foreign(
    Chosen { fields, named, guesses, .. }: &Chosen<'_, '_>,
    columns: &[SampledColumn<'_>],
) -> bool {
    let is_exact = |column: &SampledColumn<'_>| {
        column.is_headed
            && (fields.exact(&column.heading).is_some()
                || fields.headings.is_reserved(&column.heading))
    };
    let is_synonym =
        |guess: &Guess| guess.sureness == Sureness::Likely && !is_exact(&columns[guess.column]);
    let is_slip = |column: &SampledColumn<'_>| {
        !is_exact(column)
            && column.heading.len() > 5
            && closest(&column.heading, fields.all.iter().map(|field| field.key.as_str())).is_some()
    };
    let is_capitalised = |column: &SampledColumn<'_>| {
        column.heading.starts_with(char::is_uppercase)
            && !fields.all.iter().any(|field| field.key == column.heading)
    };
    let is_no_name = |column: &SampledColumn<'_>| {
        fields.is_open && !is_exact(column) && !fields.headings.takes(&column.heading)
    };
    !named.guesses.is_empty()
        || guesses.iter().any(is_synonym)
        || columns.iter().all(|column| !column.is_headed)
        || (columns.iter().any(|column| is_capitalised(column) || is_no_name(column))
            && !columns.iter().any(is_slip))
}

/// Whether enough columns are read, one of them with more than any list of names has.
fn shows_its_kind(fields: &Fields<'_>, table: &TableMatch) -> bool {
    let is_telling = |column: &ColumnMatch| {
        column.field().and_then(|key| fields.get(key)).is_none_or(|field| match field.values() {
            Values::Names => false,
            Values::Prose => field.is_required,
            _ => {
                field.table() != Some(MapTable::Categories)
                    || field.is_required && fields.kind.file.is_empty()
            }
        })
    };
    let count = table.matched().count();
    (fields.target.format.about().is_fallback && table.columns.len() > 1)
        || (count >= 2 && 3 * count >= table.columns.len() && table.matched().any(is_telling))
}

fn described(
    fields: &Fields<'_>,
    columns: &[SampledColumn<'_>],
    guesses: &[Guess],
    is_foreign: bool,
) -> Vec<ColumnMatch> {
    let halves = [
        fields.holding(|values| matches!(values, Values::Books)),
        fields.holding(|values| matches!(values, Values::Pages)),
    ];
    let is_read = |field: &WantedField| {
        guesses.iter().any(|guess| guess.field == field.key && guess.sureness.is_sure())
    };
    let column = |(position, column): (usize, &SampledColumn<'_>)| {
        let mut guess = guesses
            .iter()
            .find(|guess| guess.column == position)
            .map(|guess| (guess.field.clone(), guess.sureness));
        let mut also = None;
        if let ([Some(book), Some(page)], Some((field, sureness))) = (halves, &mut guess)
            && is_foreign
            && sureness.is_sure()
            && is_read(book) != is_read(page)
            && [&book.key, &page.key].contains(&&*field)
            && column.values.iter().any(|value| {
                references::split(value).is_some() && fields.own_word(book, value).is_none()
            })
        {
            also = Some(if *field == book.key { &page.key } else { &book.key }.clone());
        }
        let mut seen = HashSet::default();
        let samples = column.values.iter().filter(|value| seen.insert(**value)).take(SHOWN_SAMPLES);
        ColumnMatch {
            heading: column.heading.clone(),
            samples: samples.map(|value| (*value).to_owned()).collect(),
            guess,
            also,
            index: column.index,
        }
    };
    let is_data = |(_, column): &(usize, &SampledColumn<'_>)| {
        !fields.headings.is_reserved(&column.heading) && (column.is_headed || is_foreign)
    };
    columns.iter().enumerate().filter(is_data).map(column).collect()
}

/// Whether one of the fields with these `keys`, or a default, gives `field`. A name in any language is a name.
fn is_supplied(fields: &Fields<'_>, field: &WantedField, keys: &[&str]) -> bool {
    let is_same = |key: &&str| {
        *key == field.key
            || (matches!(field.values(), Values::Names)
                && fields.headings.top_level(key) == fields.headings.top_level(&field.key))
    };
    let mut defaults = fields.target.map.pairs(MapTable::Defaults);
    keys.iter().any(is_same)
        || defaults.any(|(key, _)| fields.named(key, "").is_ok_and(|key| key == field.key))
}

fn range_of(region: &Region) -> String {
    let columns = || region.lines().flat_map(|line| &line.spots).map(|spot| spot.column);
    let rows = || region.lines().map(|line| line.index + 1);
    let [left, right] =
        [columns().min(), columns().max()].map(|column| letters(column.unwrap_or(0)));
    format!("{left}{}:{right}{}", rows().min().unwrap_or(1), rows().max().unwrap_or(1))
}
