//! The jobs that need no byte ranges, and so go through the csv crate: finding the delimiter, and
//! writing a new table.

use foldhash::{HashMap, HashMapExt};

use super::{QUOTE, guard};

/// What may separate cells, in rising order of likelihood, which settles a tie.
pub const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

/// Enough rows to get past a title, and few enough to cost nothing.
const SAMPLE_ROWS: usize = 40;
const SAMPLE_BYTES: usize = 2 << 20;

/// The text of a new table. It gets a `sep=` line if its delimiter could not be told without one.
pub fn write_cells<'a>(rows: impl Iterator<Item = Vec<&'a str>>, delimiter: char) -> String {
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder.delimiter(delimiter as u8).flexible(true).from_writer(Vec::new());
    for row in rows {
        let cells = row.into_iter().map(|cell| guard(cell).into_owned());
        writer.write_record(cells).expect("writing to memory cannot fail");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    disambiguate(String::from_utf8(bytes).expect("the cells are UTF-8"), delimiter, "\n")
}

/// Adds a `sep=` line to a table that would be split at another character than `own` without one.
pub(super) fn disambiguate(text: String, own: char, newline: &str) -> String {
    let guessed = delimiter(&text);
    // Tabs name the root, so they count even in a table of one column.
    if own == guessed || (own != '\t' && !text.contains([own, guessed])) {
        return text;
    }
    format!("sep={own}{newline}{text}")
}

/// What separates the cells of `text`: what its `sep=` line names, or else what splits the most
/// rows into the same number of cells.
pub fn delimiter(text: &str) -> char {
    let likeliest = || DELIMITERS.into_iter().max_by_key(|&d| evidence(text, d)).unwrap_or(',');
    let found = declared(text).map_or_else(likeliest, |(delimiter, _)| delimiter);
    if text.contains(found) { found } else { ',' }
}

/// Whether `text` is a table on its face: it has several rows, and most have one width.
pub(crate) fn is_regular(text: &str) -> bool {
    let widths = widths(text, delimiter(text));
    let total: usize = widths.values().sum();
    widths.iter().any(|(&width, &rows)| width > 2 && rows > 1 && 2 * rows > total)
}

/// The delimiter that Excel's `sep=;` line names, and the length of that line.
pub(super) fn declared(text: &str) -> Option<(char, usize)> {
    let line = text.split(['\r', '\n']).next()?;
    let (key, rest) = line.trim_matches(QUOTE).split_at_checked("sep=".len())?;
    let delimiter = rest.chars().next().filter(|letter| DELIMITERS.contains(letter))?;
    key.eq_ignore_ascii_case("sep=").then_some((delimiter, line.len()))
}

/// The first records after any `sep=` line.
fn records(text: &str, delimiter: char) -> impl Iterator<Item = csv::StringRecord> {
    let skipped = declared(text).map_or(0, |(_, length)| length);
    let sample = &text[skipped..text.floor_char_boundary(skipped + SAMPLE_BYTES)];
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter as u8);
    builder.from_reader(sample.as_bytes()).into_records().map_while(Result::ok)
}

fn is_blank(record: &csv::StringRecord) -> bool {
    record.as_slice().trim().is_empty()
}

/// How many of the first rows have each width.
fn widths(text: &str, delimiter: char) -> HashMap<usize, usize> {
    let mut widths = HashMap::new();
    let rows = records(text, delimiter).filter(|record| !is_blank(record));
    for record in rows.take(SAMPLE_ROWS) {
        *widths.entry(record.len()).or_default() += 1;
    }
    widths
}

/// Whether all rows have one width, and then the most delimiters that rows of one width hold
/// between them. The first keeps one long cell full of `;` from outvoting the commas.
fn evidence(text: &str, delimiter: char) -> (bool, usize) {
    let widths = widths(text, delimiter);
    let is_uniform = widths.len() == 1 && widths.iter().all(|(&width, &rows)| width.min(rows) > 1);
    (is_uniform, widths.into_iter().map(|(width, rows)| (width - 1) * rows).max().unwrap_or(0))
}
