//! Delimited text, such as csv and tsv.
//!
//! The tree is a list of rows, and a row is a map of cells named by their column's number, from 1.
//! Quoting, blank rows, a `sep=` line and the [`guard`] against formulas are presentation. So is
//! the delimiter, except that the root of a table with tabs is named [`TABBED`].

mod cells;
mod formula;
mod scan;

#[cfg(test)]
mod tests;

use loreport_ir::{Node, Result, Str, Value};

pub(crate) use cells::is_regular;
pub use cells::{DELIMITERS, delimiter, read_cells, write_cells};
pub use formula::{guard, unguard};

use crate::lines::{print_lines, splice_lines};
use crate::notation::Notation;
use crate::style::Margin;
use crate::{Parsed, Source, Style};

/// The name of the root of a table whose cells are separated by tabs.
pub const TABBED: &str = "tabbed";

const QUOTE: char = '"';

/// A row of these cells, which it names.
pub fn row(cells: impl IntoIterator<Item = Node>) -> Node {
    let named = |(cell, number): (Node, usize)| Node { name: number.to_string().into(), ..cell };
    Node::map("", cells.into_iter().zip(1..).map(named))
}

pub(crate) struct Table;

impl Notation for Table {
    fn parse(&self, source: &Source, file: u32) -> Result<Node> {
        let delimiter = delimiter(&source.text);
        let rows: Result<_> = scan::Rows::new(&source.text, delimiter, file).collect();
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
        let is_quoted = |cell: &Node| text[cell.span.range()].starts_with(QUOTE);
        let quotes_all = rows.last().is_some_and(|row| row.children().iter().all(is_quoted));
        let printer = Printer { text, quotes_all, ..Printer::new(wanted, style) };
        let text =
            splice_lines(template, wanted, style, &|row, old, out| printer.row(row, old, out));
        cells::disambiguate(text, printer.delimiter, &style.newline)
    }

    fn objection(&self, node: &Node) -> Option<String> {
        let is_row = matches!(node.value, Value::Map(_));
        (is_row && scan::is_blank(node.children())).then(|| "a row of a table is empty".to_owned())
    }
}

struct Printer<'a> {
    /// The template.
    text: &'a str,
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
        Self { text: "", delimiter, quotes_all: false }
    }

    fn row(&self, row: &Node, replaced: Option<&Node>, out: &mut String) {
        for (index, cell) in row.children().iter().enumerate() {
            out.extend((index > 0).then_some(self.delimiter));
            let old = replaced.and_then(|row| row.children().get(index));
            match old.map(|old| &self.text[old.span.range()]) {
                Some(raw) if old == Some(cell) => out.push_str(raw),
                raw => {
                    let is_quoted = raw.map_or(self.quotes_all, |raw| raw.starts_with(QUOTE));
                    self.cell(cell.text(), is_quoted, out);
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
