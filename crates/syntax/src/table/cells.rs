//! A table's cells without their byte ranges, through the csv crate: for finding the delimiter, and
//! for tables whose bytes need not be kept.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::Result;

use super::{QUOTE, guard, scan, unguard};
use crate::Source;

/// What may separate cells, in rising order of likelihood, which settles a tie.
pub const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

/// Enough rows to get past a title, and few enough to cost nothing.
const SAMPLE_ROWS: usize = 40;

/// The rows that are not blank, each with the number, from 0, that a spreadsheet would give it.
pub fn read_cells(source: &Source) -> Result<Vec<(u32, Vec<String>)>> {
    let (text, delimiter) = (source.text.as_str(), delimiter(&source.text));
    let mut rows = Vec::new();
    let (mut number, mut end) = (0, 0);
    for (start, record) in records(text, delimiter) {
        // The crate guesses at a quote that is out of place, and may swallow rows. The scanner
        // keeps it as text, or says where it is never closed.
        let Some(length) = regular_length(&text[start..], &record, delimiter) else {
            return scan::cells(text, delimiter).map_err(|error| error.map(|p| source.locate(p)));
        };
        number += scan::line_ends(&text[end..start]);
        end = start + length;
        if !is_blank(&record) {
            rows.push((number, record.iter().map(|cell| unguard(cell).to_owned()).collect()));
        }
    }
    Ok(rows)
}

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

/// Each record after any `sep=` line, with the offset of its first byte.
fn records(text: &str, delimiter: char) -> impl Iterator<Item = (usize, csv::StringRecord)> {
    let skipped = declared(text).map_or(0, |(_, length)| length);
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter as u8);
    let reader = builder.from_reader(&text.as_bytes()[skipped..]);
    reader.into_records().map_while(std::result::Result::ok).map(move |record| {
        // The crate's position lies before the line ends and blank lines that it skipped.
        let position = skipped + record.position().map_or(0, |position| position.byte() as usize);
        (text.len() - text[position..].trim_start_matches(['\r', '\n']).len(), record)
    })
}

/// How many bytes of `text` spell `record`, if each cell is either bare or wholly in quotes.
fn regular_length(text: &str, record: &csv::StringRecord, delimiter: char) -> Option<usize> {
    let mut length = 0;
    for cell in record {
        let rest = text.get(length..)?;
        let after = if rest.trim_start_matches(' ').starts_with(QUOTE) {
            let inside = rest.strip_prefix(QUOTE)?;
            inside.strip_prefix(&cell.replace(QUOTE, "\"\""))?.strip_prefix(QUOTE)?
        } else {
            rest.strip_prefix(cell)?
        };
        if !after.is_empty() && !after.starts_with([delimiter, '\r', '\n']) {
            return None;
        }
        length += rest.len() - after.len() + 1;
    }
    length.checked_sub(1)
}

fn is_blank(record: &csv::StringRecord) -> bool {
    record.as_slice().trim().is_empty()
}

/// How many of the first rows have each width.
fn widths(text: &str, delimiter: char) -> HashMap<usize, usize> {
    let mut widths = HashMap::new();
    let rows = records(text, delimiter).filter(|(_, record)| !is_blank(record));
    for (_, record) in rows.take(SAMPLE_ROWS) {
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
