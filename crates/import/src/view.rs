//! The cells of a sheet as a person sees them.

use std::ops::Range;

use foldhash::HashMap;
use loreport_ir::map::TableChoice;
use loreport_sheet::{Cell, Grid, Look, letters};

use crate::Remark;

/// A row that shows something.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShownRow {
    pub(crate) index: u32,
    /// From left to right.
    pub(crate) spots: Vec<Spot>,
    /// How many cells it has in delimited text, the empty ones too.
    pub(crate) width: u32,
    /// The category that a caption above it gives it.
    pub(crate) caption: Option<String>,
}

/// A cell that shows something.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub(crate) column: u32,
    pub(crate) cell: Cell,
    /// Whether it is a number cell, which says for itself what its point means.
    pub(crate) is_typed: bool,
    /// Whether it is merged with cells to its right.
    pub(crate) is_wide: bool,
}

impl Spot {
    pub(crate) fn new(column: u32, text: impl Into<String>) -> Self {
        Self { column, cell: Cell::Text(text.into()), is_typed: false, is_wide: false }
    }

    /// Whether a date or a spreadsheet's error stands in the place of what was typed.
    pub(crate) fn is_spoilt(&self) -> bool {
        matches!(self.cell, Cell::Unusable(_)) || loreport_sheet::is_error_value(self.text())
    }

    /// The text, or the description of what stands in its place.
    pub(crate) fn text(&self) -> &str {
        let (Cell::Text(text) | Cell::Unusable(text)) = &self.cell;
        text.trim()
    }
}

impl ShownRow {
    pub(crate) fn spot(&self, column: u32) -> Option<&Spot> {
        Some(&self.spots[self.spots.binary_search_by_key(&column, |spot| spot.column).ok()?])
    }

    pub(crate) fn text(&self, column: u32) -> &str {
        self.spot(column).map_or("", Spot::text)
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.spots.iter().map(Spot::text)
    }

    /// Its one cell, if it has no other.
    pub(crate) fn lone(&self) -> Option<&Spot> {
        self.spots.first().filter(|_| self.spots.len() == 1)
    }

    /// The line with only the cells in `columns`, if it has any.
    pub(crate) fn within(&self, columns: &Range<u32>) -> Option<Self> {
        let spots: Vec<_> =
            self.spots.iter().filter(|spot| columns.contains(&spot.column)).cloned().collect();
        (!spots.is_empty()).then_some(Self { spots, caption: None, ..*self })
    }

    /// The item for leaving it out, as one of `what`.
    pub(crate) fn left_out(&self, sheet: &str, what: &str, reason: &str) -> Remark {
        let column = self.spots.first().map_or(0, |spot| spot.column);
        Remark {
            record: format!("{sheet}!{}{}", letters(column), self.index + 1),
            heading: what.to_owned(),
            value: self.texts().collect::<Vec<_>>().join(", "),
            reason: reason.to_owned(),
        }
    }
}

/// Every row of `grid`, whether it is in sight or not.
pub(crate) fn lines(grid: &Grid) -> Vec<ShownRow> {
    let rows = grid.rows.iter().map(|row| {
        let spots = row.cells.iter().map(|(column, cell)| {
            let shown = grid.look.numbers.get(&(row.index, *column));
            Spot {
                column: *column,
                cell: shown.cloned().map_or_else(|| cell.clone(), Cell::Text),
                is_typed: shown.is_some(),
                is_wide: false,
            }
        });
        let width = grid.look.widths.get(&row.index).copied().unwrap_or(0);
        ShownRow {
            index: row.index,
            spots: spots.filter(|spot| !spot.text().is_empty()).collect(),
            width,
            caption: None,
        }
    });
    rows.filter(|line| !line.spots.is_empty()).collect()
}

/// The rows of `grid` that are in sight and that `choice` does not skip. The rest is `left_out`.
pub(crate) fn visible(
    grid: &Grid,
    choice: &TableChoice,
    left_out: &mut Vec<Remark>,
) -> Vec<ShownRow> {
    const ASK: &str = "it is not in use; `hidden = true` in the map's [[table]] reads it";
    let (look, mut lines) = (&grid.look, lines(grid));
    let mut take = |lines: &mut Vec<ShownRow>,
                    what: &str,
                    reason: &str,
                    is_out: &dyn Fn(&ShownRow, &Spot) -> bool| {
        for line in lines.iter_mut() {
            let whole = line.clone();
            let spots: Vec<_> = line.spots.extract_if(.., |spot| is_out(&whole, spot)).collect();
            left_out.extend(
                (!spots.is_empty())
                    .then(|| ShownRow { spots, ..whole }.left_out(&grid.name, what, reason)),
            );
        }
        lines.retain(|line| !line.spots.is_empty());
    };
    if !look.merged.is_empty() {
        let covering = merged_by_row(look, &lines);
        take(&mut lines, "covered cells", "a merged cell hides it", &|line, spot| {
            covering.get(&line.index).into_iter().flatten().any(|[rows, columns]| {
                columns.contains(&spot.column)
                    && (rows.start, columns.start) != (line.index, spot.column)
            })
        });
        spread_merged(&covering, &mut lines);
    }
    if !choice.skip.is_empty() {
        take(&mut lines, "skipped rows", "the map skips it", &|line, _| {
            choice.skip.contains(&(line.index + 1))
        });
    }
    if choice.hidden || !look.hides_anything() {
        return lines;
    }
    let is_in = |ranges: &[Range<u32>], at: u32| ranges.iter().any(|range| range.contains(&at));
    take(&mut lines, "hidden rows", ASK, &|line, _| is_in(&look.hidden_rows, line.index));
    take(&mut lines, "hidden columns", ASK, &|_, spot| is_in(&look.hidden_columns, spot.column));
    take(&mut lines, "hidden cells", ASK, &|line, spot| {
        look.hidden_cells.contains(&(line.index, spot.column))
    });
    // To strike out a row people often strike only its first cell, and for a column its heading.
    let is_struck = |line: &ShownRow, spot: &Spot| look.struck.contains(&(line.index, spot.column));
    let header = lines.iter().find(|line| line.spots.len() > 1).cloned().unwrap_or_default();
    take(&mut lines, "struck-out cells", ASK, &|line, spot| {
        let has_struck_heading = |spot: &Spot| {
            line.index >= header.index
                && header.spot(spot.column).is_some_and(|heading| is_struck(&header, heading))
        };
        let first = line.spots.iter().find(|spot| !has_struck_heading(spot));
        is_struck(line, spot)
            || has_struck_heading(spot)
            || first.is_some_and(|first| is_struck(line, first))
    });
    for line in &mut lines {
        for spot in &mut line.spots {
            if let Some([standing, struck]) = look.corrected.get(&(line.index, spot.column)) {
                let spots = vec![Spot::new(spot.column, struck)];
                let gone = ShownRow { index: line.index, spots, ..ShownRow::default() };
                left_out.push(gone.left_out(&grid.name, "struck-out words", ASK));
                spot.cell = Cell::Text(standing.replace("  ", " "));
            }
        }
    }
    lines
}

type MergedCells<'a> = HashMap<u32, Vec<&'a [Range<u32>; 2]>>;

fn merged_by_row<'a>(look: &'a Look, lines: &[ShownRow]) -> MergedCells<'a> {
    let mut by_row = MergedCells::default();
    for merged @ [rows, _] in &look.merged {
        let spanned = lines[lines.partition_point(|line| line.index < rows.start)..]
            .iter()
            .take_while(|line| line.index < rows.end);
        spanned.for_each(|line| by_row.entry(line.index).or_default().push(merged));
    }
    by_row
}

/// Gives each row the merged cells that span it.
fn spread_merged(covering: &MergedCells<'_>, lines: &mut [ShownRow]) {
    let mut values: HashMap<(u32, u32), Spot> = HashMap::default();
    for line in lines {
        for [rows, columns] in covering.get(&line.index).into_iter().flatten() {
            match line.spots.binary_search_by_key(&columns.start, |spot| spot.column) {
                Ok(at) => {
                    line.spots[at].is_wide = columns.len() > 1;
                    values.insert((rows.start, columns.start), line.spots[at].clone());
                }
                Err(at) => {
                    _ = line.spots.splice(at..at, values.get(&(rows.start, columns.start)).cloned())
                }
            }
        }
    }
}

/// Whether `text` is what people type for "none".
pub(crate) fn is_dash(text: &str) -> bool {
    matches!(text.trim(), "-" | "--" | "\u{2013}" | "\u{2014}" | "\u{2212}" | "n/a" | "N/A")
}
