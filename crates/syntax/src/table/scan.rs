//! Delimited text to rows and cells with byte ranges, which the csv crate does not give.

use loreport_ir::{Diagnostic, Node, Result, Span};

use super::cells::declared;
use super::{QUOTE, row, unguard};

/// The rows of `text` as [`read_cells`](super::read_cells) gives them.
pub(super) fn cells(text: &str, delimiter: char) -> Result<Vec<(u32, Vec<String>)>> {
    let (mut number, mut end) = (0, 0);
    let rows = Rows::new(text, delimiter, 0).map(|row| {
        let row = row?;
        number += line_ends(&text[end..row.span.range().start]);
        end = row.span.range().end;
        Ok((number, row.children().iter().map(|cell| cell.text().to_owned()).collect()))
    });
    rows.collect()
}

/// How many lines end in `text`, whichever way they end.
pub(super) fn line_ends(text: &str) -> u32 {
    (text.matches(['\r', '\n']).count() - text.matches("\r\n").count()) as u32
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
