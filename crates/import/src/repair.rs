//! Saves what is certain of a row of delimited text that has more cells than the header, because
//! some text holds the delimiter.

use loreport_ir::headings::Values;

use crate::Remark;
use crate::matched_table::MatchedTable;
use crate::view::{ShownRow, Spot, is_dash};

/// More cells than this are no stray delimiters, and trying each place for them would take long.
const MOST_CELLS: u32 = 200;

/// `body` with each such row cut down to the cells that are the same wherever the stray delimiters are.
pub(crate) fn shifted_rows(
    table: &MatchedTable<'_>,
    header: &ShownRow,
    mut body: Vec<ShownRow>,
    left_out: &mut Vec<Remark>,
) -> Vec<ShownRow> {
    let (width, sound) = (header.width, || body.iter().filter(|line| line.width <= header.width));
    if width == 0 || sound().count() == body.len() {
        return body;
    }
    let is_mostly = |column: u32, is_so: fn(&str) -> bool| {
        2 * sound().filter(|line| is_so(line.text(column))).count() > sound().count()
    };
    let holds_numbers = |column: u32| {
        let field = table
            .columns
            .iter()
            .find(|own| own.index == column)
            .and_then(|own| table.fields.get(own.field()?));
        field.is_some_and(|field| matches!(field.values(), Values::Numbers | Values::Prices))
            || is_mostly(column, is_number)
    };
    let numbers: Vec<_> =
        (0..width.min(MOST_CELLS)).filter(|column| holds_numbers(*column)).collect();
    // Empty cells at the end are only untidy, unless they have pushed a value into a column that is mostly blank.
    let is_last_blank = is_mostly(width - 1, str::is_empty);
    let is_broken = |line: &ShownRow| {
        line.width > width
            && line.spots.last().is_some_and(|last| {
                last.column >= width || (is_last_blank && last.column + 1 == width)
            })
    };
    for line in body.iter_mut().filter(|line| is_broken(line)) {
        let extra = line.width - width;
        let reading = |at: u32| -> Vec<String> {
            let cell = |column: u32| match column.cmp(&at) {
                std::cmp::Ordering::Less => line.text(column).to_owned(),
                std::cmp::Ordering::Equal => {
                    (at..=at + extra).map(|part| line.text(part)).collect::<Vec<_>>().join(",")
                }
                std::cmp::Ordering::Greater => line.text(column + extra).to_owned(),
            };
            (0..width).map(cell).collect()
        };
        let fits = |cells: &Vec<String>| {
            numbers
                .iter()
                .map(|column| &cells[*column as usize])
                .all(|text| text.is_empty() || is_dash(text) || is_number(text))
        };
        let readings: Vec<_> =
            (0..width).filter(|_| line.width <= MOST_CELLS).map(reading).filter(fits).collect();
        let is_certain = |column: usize| {
            readings.iter().all(|other| other[column] == readings[0][column])
                && !readings[0][column].contains(',')
        };
        let certain = readings
            .iter()
            .take(1)
            .flatten()
            .enumerate()
            .filter(|(column, text)| is_certain(*column) && !text.is_empty());
        let spots: Vec<_> = certain.map(|(column, text)| Spot::new(column as u32, text)).collect();
        let is_saved = spots.iter().any(|spot| table.identifies(spot.column));
        let fate = if is_saved {
            "only those that cannot have shifted are read"
        } else {
            "it is left out"
        };
        left_out.push(line.left_out(
            table.sheet,
            "broken rows",
            &format!("it has more cells than the header, so {fate}"),
        ));
        line.spots = if is_saved { spots } else { Vec::new() };
    }
    body.retain(|line| !line.spots.is_empty());
    body
}

/// Whether `text` is one number, whose commas can only group its digits or be its decimal sign.
fn is_number(text: &str) -> bool {
    let digits = text.trim_matches(|letter: char| !letter.is_alphanumeric());
    let has_one_sign = !text.contains('.')
        || text
            .split(',')
            .skip(1)
            .all(|group| group.split('.').next().is_some_and(|group| group.len() == 3));
    !digits.is_empty()
        && !text.ends_with(',')
        && has_one_sign
        && digits.chars().all(|letter| letter.is_ascii_digit() || ".,".contains(letter))
}
