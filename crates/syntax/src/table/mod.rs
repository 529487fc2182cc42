//! Delimited text, such as csv and tsv.
//!
//! The tree is a list of rows, and a row is a map of cells named by their column's number, from 1.
//! Of its empty cells it holds only one that ends it, so a mostly blank table costs little.
//! Quoting, blank rows, a `sep=` line and the [`guard`] against formulas are presentation. So is
//! the delimiter, except that the root of a table with tabs is named [`TABBED`].

mod cells;
mod formula;
mod scan;

#[cfg(test)]
mod tests;

pub(crate) use cells::is_regular;
pub use cells::{DELIMITERS, delimiter, write_cells};
pub use formula::{guard, unguard};
use loreport_ir::{Node, Result, Str, Value, fingerprint};
pub use scan::read_cells;

use crate::lines::{print_lines, splice_lines};
use crate::notation::Notation;
use crate::style::Margin;
use crate::{Parsed, Source, Style};

/// The name of the root of a table whose cells are separated by tabs.
pub const TABBED: &str = "tabbed";

const QUOTE: char = '"';

/// A row of these cells, from the first column on.
pub fn row(cells: impl IntoIterator<Item = Node>) -> Node {
    sparse_row(cells.into_iter().enumerate())
}

/// A row of cells with their positions, which count from 0 and rise. The last gives it its width.
pub fn sparse_row(cells: impl IntoIterator<Item = (usize, Node)>) -> Node {
    let mut cells = cells.into_iter().peekable();
    let mut kept = Vec::new();
    while let Some((position, cell)) = cells.next() {
        if !cell.text().is_empty() || cells.peek().is_none() {
            kept.push(Node { name: (position + 1).to_string().into(), ..cell });
        }
    }
    Node::map("", kept)
}

/// The cells that `row` holds, each with its position from 0.
pub fn cells(row: &Node) -> impl Iterator<Item = (usize, &Node)> {
    row.children().iter().filter_map(|cell| Some((cell.name.parse::<usize>().ok()? - 1, cell)))
}

/// Every cell of `row`, the empty ones too.
pub fn all_cells(row: &Node) -> Vec<Node> {
    let mut all = Vec::new();
    for (position, cell) in cells(row) {
        let empty = |index: usize| Node::leaf((index + 1).to_string(), "").at(row.span);
        all.extend((all.len()..position).map(empty));
        all.push(cell.clone());
    }
    all
}

pub(crate) struct Delimited;

impl Notation for Delimited {
    fn parse(&self, source: &Source, file: u32) -> Result<Node> {
        let delimiter = delimiter(&source.text);
        let rows: Result<_> = scan::RowScanner::new(&source.text, delimiter, file).collect();
        let name = if delimiter == '\t' { Str::from(TABBED) } else { Str::default() };
        Ok(Node::new(name, Value::List(rows?)))
    }

    fn learn(&self, file: &Parsed, style: &mut Style) {
        style.delimiter = delimiter(file.text());
    }

    fn print(&self, root: &Node, style: &Style) -> String {
        let printer = Printer::new(root, style);
        let text = print_lines(root, style, &|row, _, out| printer.row(row, None, out));
        cells::disambiguate(text, printer.delimiter, &style.newline)
    }

    fn print_child(&self, root: &Node, row: &Node, _: Margin<'_>, style: &Style, out: &mut String) {
        // A layout's holes are filled in its own delimiter, whatever the data is bound for.
        let printer = Printer { delimiter: style.delimiter, ..Printer::new(root, style) };
        printer.row(row, None, out);
    }

    fn splice(&self, template: &Parsed, wanted: &Node, style: &Style) -> String {
        if template.root.name != wanted.name {
            return self.print(wanted, style);
        }
        let (text, rows) = (template.text(), template.root.children());
        let old_delimiter = delimiter(text);
        let is_quoted = |cell: &Node| text[cell.span.range()].starts_with(QUOTE);
        let last_row = rows.last().map(|row| scan::spelt_cells(text, old_delimiter, row));
        let quotes_all = last_row.is_some_and(|cells| cells.iter().all(is_quoted));
        let printer = Printer { text, old_delimiter, quotes_all, ..Printer::new(wanted, style) };
        let text =
            splice_lines(template, wanted, style, &|row, old, out| printer.row(row, old, out));
        cells::disambiguate(text, printer.delimiter, &style.newline)
    }

    fn fingerprint(&self, row: &Node) -> String {
        // Stored layouts know a row by all its cells.
        if row.children().is_empty() {
            return fingerprint([row]);
        }
        fingerprint([&Node::map("", all_cells(row))])
    }

    fn objection(&self, node: &Node) -> Option<String> {
        let is_row = matches!(node.value, Value::Map(_));
        (is_row && scan::is_blank(node.children())).then(|| "a row of a table is empty".to_owned())
    }
}

struct Printer<'a> {
    /// The template.
    text: &'a str,
    old_delimiter: char,
    delimiter: char,
    quotes_all: bool,
}

impl Printer<'_> {
    fn new(root: &Node, style: &Style) -> Self {
        let delimiter = match style.delimiter {
            _ if root.name == TABBED => '\t',
            '\t' => ',',
            other => other,
        };
        Self { text: "", old_delimiter: delimiter, delimiter, quotes_all: false }
    }

    fn row(&self, row: &Node, replaced: Option<&Node>, out: &mut String) {
        let old_cells = replaced.map(|old| scan::spelt_cells(self.text, self.old_delimiter, old));
        let mut texts = Vec::new();
        for (position, cell) in cells(row) {
            texts.resize(position, "");
            texts.push(cell.text());
        }
        for (index, text) in texts.into_iter().enumerate() {
            if index > 0 {
                out.push(self.delimiter);
            }
            let old = old_cells.as_ref().and_then(|cells| cells.get(index));
            match old.map(|old| &self.text[old.span.range()]) {
                Some(raw) if old.map(Node::text) == Some(text) => out.push_str(raw),
                raw => {
                    let is_quoted = raw.map_or(self.quotes_all, |raw| raw.starts_with(QUOTE));
                    self.cell(text, is_quoted, out);
                }
            }
        }
    }

    fn cell(&self, text: &str, is_quoted: bool, out: &mut String) {
        let text = guard(text);
        if is_quoted || text.contains([self.delimiter, QUOTE, '\t', '\r', '\n']) {
            out.extend(["\"", &text.replace(QUOTE, "\"\""), "\""]);
        } else {
            out.push_str(&text);
        }
    }
}
