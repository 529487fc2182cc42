//! Delimited text to rows and cells with byte ranges, which the csv crate does not give.

use loreport_ir::limits::{self, MAX_COLUMNS, ValueCount};
use loreport_ir::{Diagnostic, Node, Result, Span};

use super::cells::declared;
use super::{QUOTE, delimiter, sparse_row, unguard};
use crate::Source;

/// The rows that are not blank, each with the number, from 0, that a spreadsheet would give it.
pub fn read_cells(source: &Source) -> impl Iterator<Item = Result<(u32, Node)>> {
    let (mut number, mut end) = (0, 0);
    RowScanner::new(&source.text, delimiter(&source.text), 0).map(move |row| {
        let row = row.map_err(|error| error.map(|problem| source.locate(problem)))?;
        number += line_ends(&source.text[end..row.span.range().start]);
        end = row.span.range().end;
        Ok((number, row))
    })
}

/// Every cell of `row` with its range, the empty ones too. `row` was parsed from `text`.
pub(super) fn spelt_cells(text: &str, delimiter: char, row: &Node) -> Vec<Node> {
    let at = row.span.range().start;
    let mut rows = RowScanner { text, delimiter, file: 0, at, values: ValueCount::default() };
    let mut cells = Vec::from_iter(rows.cell());
    while rows.take_delimiter() {
        cells.extend(rows.cell());
    }
    cells
}

/// How many lines end in `text`, whichever way they end.
fn line_ends(text: &str) -> u32 {
    (text.matches(['\r', '\n']).count() - text.matches("\r\n").count()) as u32
}

pub(super) fn is_blank(cells: &[Node]) -> bool {
    cells.iter().all(|cell| cell.text().trim().is_empty())
}

/// The rows that are not blank. Nothing follows an error.
pub(super) struct RowScanner<'a> {
    text: &'a str,
    delimiter: char,
    file: u32,
    at: usize,
    values: ValueCount,
}

impl<'a> RowScanner<'a> {
    pub(super) fn new(text: &'a str, delimiter: char, file: u32) -> Self {
        let at = declared(text).map_or(0, |(_, length)| length);
        Self { text, delimiter, file, at, values: ValueCount::default() }
    }

    fn row(&mut self) -> Result<Node> {
        let start = self.at;
        let mut cells = Vec::new();
        for position in 0.. {
            // Most cells of a very wide table are empty.
            if self.take_delimiter() {
                continue;
            }
            cells.push((position, self.cell()?));
            self.values.add(1)?;
            if !self.take_delimiter() {
                break;
            }
        }
        let is_too_wide = cells.last().is_some_and(|(position, _)| *position >= MAX_COLUMNS);
        let row = sparse_row(cells).at(Span::new(self.file, start..self.at));
        if is_too_wide && !is_blank(row.children()) {
            let message = format!("this row has more than the limit of {MAX_COLUMNS} columns");
            return Err(Diagnostic { message, help: None, ..limits::too_large() }
                .at(row.span)
                .into());
        }
        Ok(row)
    }

    fn take_delimiter(&mut self) -> bool {
        let is_next = self.text[self.at..].starts_with(self.delimiter);
        self.at += usize::from(is_next);
        is_next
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

impl Iterator for RowScanner<'_> {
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
