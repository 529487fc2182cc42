//! Tells the records of a foreign table from its captions, notes and totals.

use loreport_ir::headings::Values;
use loreport_ir::wording::fold;

use crate::matched_table::MatchedTable;
use crate::regions::Region;
use crate::view::{ShownRow, Spot, is_dash};
use crate::{ColumnMatch, Remark, RowMatch, numbers, repair};

const TOTALS: &str = "total totals subtotal grandtotal sum count average avg mean summe gesamt gesamtsumme zwischensumme insgesamt anzahl durchschnitt";

/// The rows of one table, sorted out.
#[derive(Default)]
pub(crate) struct Sorted {
    pub(crate) records: Vec<ShownRow>,
    pub(crate) doubtful: Vec<u32>,
    pub(crate) left_out: Vec<Remark>,
}

impl MatchedTable<'_> {
    pub(crate) fn sort(&self, region: Region) -> Sorted {
        let mut sorted = Sorted::default();
        let names = self.names();
        let has_captions = self.has_captions(&region);
        let mut caption = self.first_caption(&region, names, has_captions);
        for line in region
            .above
            .iter()
            .filter(|line| caption.as_ref().is_none_or(|caption| caption.index != line.index))
        {
            sorted.leave_out(line, self.sheet, "titles and notes", "it stands above the headings");
        }
        let (mut since_total, mut is_used) = (0, false);
        let mut body =
            repair::shifted_rows(self, &region.header, region.body, &mut sorted.left_out)
                .into_iter()
                .peekable();
        let mut previous = region.header.index;
        while let Some(mut line) = body.next() {
            let is_apart = std::mem::replace(&mut previous, line.index) + 1 < line.index;
            let is_last = body.peek().is_none_or(|next| next.lone().is_some());
            let lone = line.lone().filter(|_| self.columns.len() > 1);
            let has_name = line.spots.iter().any(|spot| self.identifies(spot.column))
                || self.fields.target.format.about().is_fallback;
            if self.choice.keep.contains(&(line.index + 1)) {
            } else if line.texts().eq(region.header.texts()) {
                sorted.leave_out(&line, self.sheet, "repeated headings", "it is no record");
                continue;
            } else if is_total(&line, [&sorted.records[since_total..], &sorted.records]) {
                since_total = sorted.records.len();
                sorted.leave_out(&line, self.sheet, "totals", "it sums up the rows above it");
                continue;
            } else if lone.is_some_and(|spot| {
                is_sentence(spot.text()) || (is_last && (is_apart || spot.is_wide))
            }) {
                sorted.leave_out(&line, self.sheet, "titles and notes", "it is no record");
                continue;
            } else if lone.is_some() && has_captions && body.peek().is_some() {
                let unused = caption.replace(line).filter(|_| !std::mem::take(&mut is_used));
                sorted.leave_out_caption(unused, self.sheet);
                since_total = sorted.records.len();
                continue;
            } else if !has_name {
                sorted.leave_out(&line, self.sheet, "rows without a name", "a record needs one");
                continue;
            } else if has_total_label(&line) || (lone.is_some() && self.columns.len() > 2) {
                sorted.doubtful.push(line.index + 1);
            }
            for spot in line.spots.iter_mut().filter(|spot| is_ditto(spot.text())) {
                if let Some(above) = sorted.records.last().and_then(|above| above.spot(spot.column))
                {
                    *spot = above.clone();
                }
            }
            if self.lacks_category(&line) {
                line.caption = caption
                    .as_ref()
                    .and_then(ShownRow::lone)
                    .map(|spot| spot.text().trim_end_matches(':').trim().to_owned());
                is_used |= line.caption.is_some();
            }
            sorted.records.push(line);
        }
        sorted.leave_out_caption(caption.filter(|_| !is_used), self.sheet);
        sorted
    }

    /// The rows of a table in which only a true total is no record.
    pub(crate) fn sort_plain(&self, region: Region) -> Sorted {
        let mut sorted = Sorted::default();
        region.above.iter().for_each(|line| {
            sorted.leave_out(line, self.sheet, "titles and notes", "it stands above the headings")
        });
        for line in region.body {
            if is_total(&line, [&[], &sorted.records])
                && !self.choice.keep.contains(&(line.index + 1))
            {
                sorted.leave_out(&line, self.sheet, "totals", "it sums up the rows above it");
            } else {
                sorted.records.push(line);
            }
        }
        sorted
    }

    /// The column of the records' names.
    fn names(&self) -> Option<&ColumnMatch> {
        self.columns.iter().find(|column| {
            let field = column.field().and_then(|key| self.fields.get(key));
            field.is_some_and(|field| matches!(field.values(), Values::Names))
        })
    }

    /// The name that each of `records` has in the sheet. Those that the map renames get their new one.
    pub(crate) fn name_rows(&self, records: &mut [ShownRow]) -> Vec<RowMatch> {
        let known = self.fields.target.model.of_kind(&self.fields.kind.name);
        let known: foldhash::HashSet<_> =
            known.map(|record| record.label().to_lowercase()).collect();
        let column = self
            .names()
            .or_else(|| self.columns.iter().find(|column| self.identifies(column.index)))
            .map(|column| column.index);
        let row = |line: &mut ShownRow| {
            let name = column.map_or("", |column| line.text(column)).to_owned();
            let spot = line.spots.iter_mut().find(|spot| Some(spot.column) == column);
            if let Some((spot, new)) =
                spot.zip(self.choice.rename.get(&name).filter(|new| !new.is_empty()))
            {
                *spot = Spot::new(spot.column, new);
            }
            RowMatch {
                number: line.index + 1,
                is_taken: known.contains(&name.to_lowercase()),
                name,
            }
        };
        records.iter_mut().map(row).collect()
    }

    fn lacks_category(&self, line: &ShownRow) -> bool {
        self.fields.category().is_some_and(|category| {
            !self.columns.iter().any(|column| {
                column.field() == Some(&category.key) && line.spot(column.index).is_some()
            })
        })
    }

    fn is_category(&self, text: &str) -> bool {
        self.fields.category().is_some_and(|field| {
            self.fields.own_word(field, text).is_some()
                || (text.len() > 1 && field.codes().any(|code| code(text).is_some()))
        })
    }

    /// Whether the rows of one cell are captions. One of them could as well be a record that has only
    /// its name yet, so some row must show it by its look or its place.
    fn has_captions(&self, Region { body, header, .. }: &Region) -> bool {
        let has_full_rows =
            3 * body.iter().filter(|line| line.spots.len() > 1).count() >= body.len();
        let shows_it = |(at, line): (usize, &ShownRow)| {
            let (Some(spot), Some(next)) = (line.lone(), body.get(at + 1)) else { return false };
            let (text, is_apart) = (spot.text(), at == 0 || body[at - 1].index + 1 < line.index);
            let is_in_capitals = |text: &str| text.len() > 3 && !text.contains(char::is_lowercase);
            !is_sentence(text)
                && next.spots.len() > 1
                && (spot.is_wide
                    || text.ends_with(':')
                    || self.is_category(text)
                    || !self.identifies(spot.column)
                    || next.texts().eq(header.texts())
                    || (is_in_capitals(text) && !is_in_capitals(next.text(spot.column)))
                    || (is_apart && next.spots.len() > 2))
        };
        !self.fields.target.format.about().is_fallback
            && self.columns.len() > 1
            && has_full_rows
            && body.iter().enumerate().any(shows_it)
    }

    /// The category of the first rows: the table's title, the heading of its names or the sheet's name.
    fn first_caption(
        &self,
        region: &Region,
        names: Option<&ColumnMatch>,
        has_captions: bool,
    ) -> Option<ShownRow> {
        let is_kind = |text: &str| crate::kinds::is_called(self.fields.kind, &fold(text));
        let starts_with_record = region.body.first().is_some_and(|line| line.lone().is_none());
        let is_caption = |text: &str| {
            self.is_category(text)
                || ((self.has_neighbours || (has_captions && starts_with_record))
                    && !is_sentence(text)
                    && !is_kind(text))
        };
        let is_game_category = |text: &&str| self.is_category(text) && !is_kind(text);
        let heading = names.map(|names| names.heading.as_str()).filter(is_game_category);
        let title = region.title().filter(|title| {
            title.lone().is_some_and(|spot| {
                is_caption(spot.text()) && (heading.is_none() || self.is_category(spot.text()))
            })
        });
        let elsewhere = heading.or(Some(self.sheet).filter(is_game_category));
        title.cloned().or_else(|| {
            Some(ShownRow {
                index: u32::MAX,
                spots: vec![Spot::new(0, elsewhere?)],
                ..ShownRow::default()
            })
        })
    }
}

impl Sorted {
    fn leave_out(&mut self, line: &ShownRow, sheet: &str, what: &str, reason: &str) {
        self.left_out.push(line.left_out(sheet, what, reason));
    }

    /// A caption that is no row, such as a sheet's name, is not lost by going unused.
    fn leave_out_caption(&mut self, caption: Option<ShownRow>, sheet: &str) {
        if let Some(caption) = caption.filter(|caption| caption.index != u32::MAX) {
            self.leave_out(&caption, sheet, "captions", "no row takes its category from it");
        }
    }
}

fn is_ditto(text: &str) -> bool {
    ["\"", "''", "〃", "”", "„", "ditto", "dito"].contains(&text.to_lowercase().as_str())
}

fn is_sentence(text: &str) -> bool {
    let words = text.split_whitespace().count();
    words > 6
        || (words > 2 && (text.ends_with(['.', '!']) || text.contains(": ")))
        || text.starts_with(['*', '†'])
}

fn has_total_label(line: &ShownRow) -> bool {
    line.texts().any(is_total_label)
}

fn is_total_label(text: &str) -> bool {
    // A label may have its number with it: `Total: 12 totems`.
    let word = fold(text.split(|letter: char| letter.is_ascii_digit()).next().unwrap_or_default());
    TOTALS.split(' ').any(|label| label == word)
}

/// Whether `line` has a word such as `Total`, and each of its numbers counts, adds or averages one of the
/// `groups` of rows above it.
fn is_total(line: &ShownRow, groups: [&[ShownRow]; 2]) -> bool {
    // The hindrance `Mean` has words where the records have them.
    let has_words = |spot: &Spot| {
        let text = spot.text();
        !is_total_label(text)
            && !is_dash(text)
            && (!text.contains(char::is_numeric) || text.split_whitespace().count() > 2)
    };
    let is_as_full = || groups[1].iter().any(|row| row.spots.len() <= line.spots.len());
    if !has_total_label(line) || (line.spots.iter().any(has_words) && is_as_full()) {
        return false;
    }
    let numbers: Vec<_> = line
        .spots
        .iter()
        .filter_map(|spot| Some((spot.column, numbers::leading(spot.text())?)))
        .collect();
    let sums_up = |rows: &[ShownRow], (column, number): (u32, f64)| {
        let values: Vec<_> =
            rows.iter().filter_map(|row| numbers::leading(row.text(column))).collect();
        let sum: f64 = values.iter().sum();
        // An average is shown rounded.
        let is_average = values.len() > 1
            && (number - sum / values.len() as f64).abs()
                < if number.fract() == 0.0 { 0.51 } else { 0.051 };
        let is_count = [rows.len(), values.len()].contains(&(number as usize))
            && number >= 1.0
            && number.fract() == 0.0;
        is_count || is_average || (!values.is_empty() && (number - sum).abs() < 0.005)
    };
    !numbers.is_empty()
        && groups.iter().any(|rows| numbers.iter().all(|number| sums_up(rows, *number)))
}
