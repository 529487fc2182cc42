//! Delimited text to rows and cells with byte ranges, which the csv crate does not give.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Diagnostic, Node, Result, Span};

use super::{QUOTE, row, unguard};

/// In rising order of likelihood, which settles a tie.
const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

/// Enough rows to get past a title, and few enough to cost nothing.
const SAMPLE_ROWS: usize = 40;

/// What separates the cells of `text`: what its `sep=` line names, or else what splits the most
/// rows into the same number of cells.
pub fn delimiter(text: &str) -> char {
    let likeliest = || DELIMITERS.into_iter().max_by_key(|&it| evidence(text, it)).unwrap_or(',');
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
fn declared(text: &str) -> Option<(char, usize)> {
    let line = text.split(['\r', '\n']).next()?;
    let (key, rest) = line.trim_matches(QUOTE).split_at_checked("sep=".len())?;
    let delimiter = rest.chars().next().filter(|it| DELIMITERS.contains(it))?;
    key.eq_ignore_ascii_case("sep=").then_some((delimiter, line.len()))
}

/// How many of the first rows have each width.
fn widths(text: &str, delimiter: char) -> HashMap<usize, usize> {
    let mut widths = HashMap::new();
    for row in Rows::new(text, delimiter, 0).take(SAMPLE_ROWS).map_while(Result::ok) {
        *widths.entry(row.children().len()).or_default() += 1;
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

pub(super) fn is_blank(cells: &[Node]) -> bool {
    cells.iter().all(|cell| cell.text().trim().is_empty())
}

/// The rows that are not blank. Nothing follows an error.
pub(super) struct Rows<'a> {
    text: &'a str,
    delimiter: char,
    file: u32,
    at: usize,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, delimiter: char, file: u32) -> Self {
        Self { text, delimiter, file, at: declared(text).map_or(0, |(_, length)| length) }
    }

    fn row(&mut self) -> Result<Node> {
        let start = self.at;
        let mut cells = vec![self.cell()?];
        while self.text[self.at..].starts_with(self.delimiter) {
            self.at += 1;
            cells.push(self.cell()?);
        }
        Ok(row(cells).at(Span::new(self.file, start..self.at)))
    }

    fn cell(&mut self) -> Result<Node> {
        let (start, rest) = (self.at, &self.text[self.at..]);
        // People type a blank after the comma, and do not mean it to undo the quotes.
        let opening = rest.len() - rest.trim_start_matches(' ').len();
        let closing = match rest[opening..].strip_prefix(QUOTE) {
            Some(inside) => {
                let length = quoted_length(inside).ok_or_else(|| self.unclosed(start + opening))?;
                Some(opening + 1 + length)
            }
            None => None,
        };
        let from = closing.map_or(0, |closing| closing + 1);
        let end = rest[from..].find([self.delimiter, '\r', '\n']).map_or(rest.len(), |n| from + n);
        self.at += end;
        let cell = match closing {
            Some(closing) if rest[from..end].trim().is_empty() => {
                Node::leaf("", unguard(&rest[opening + 1..closing].replace("\"\"", "\"")))
            }
            // A quote that closes on a later line in mid-cell is some other cell's opening quote.
            Some(_) if rest[..from].contains(['\r', '\n']) => {
                return Err(self.unclosed(start + opening).into());
            }
            _ => Node::leaf("", unguard(&rest[..end])),
        };
        Ok(cell.at(Span::new(self.file, start..self.at)))
    }

    fn unclosed(&self, quote: usize) -> Diagnostic {
        Diagnostic::error("malformed-table", "the quote that opens this cell is never closed")
            .help("end the cell with `\"`, and write a quote inside it as `\"\"`")
            .at(Span::new(self.file, quote..quote + 1))
    }
}

/// The length of `inside` up to its first quote that is not doubled.
fn quoted_length(inside: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        at += inside[at..].find(QUOTE)?;
        if !inside[at + 1..].starts_with(QUOTE) {
            return Some(at);
        }
        at += 2;
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Node>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let rest = self.text[self.at..].trim_start_matches(['\r', '\n']);
            self.at = self.text.len() - rest.len();
            if rest.is_empty() {
                return None;
            }
            match self.row() {
                Ok(row) if is_blank(row.children()) => {}
                Ok(row) => return Some(Ok(row)),
                Err(error) => {
                    self.at = self.text.len();
                    return Some(Err(error));
                }
            }
        }
    }
}
