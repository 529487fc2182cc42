//! The tables of an HTML page, for reading only.
//!
//! The tree is a list of tables, each a list of rows as in [`crate::table`]. Real pages leave tags
//! unclosed and nest tables for layout, so nothing here is an error but nesting past the limit.

use html5gum::{DefaultEmitter, EndTag, StartTag, State, Token, Tokenizer};
use loreport_ir::{Node, Result, Span, Value, limits};

use crate::notation::Notation;
use crate::style::Margin;
use crate::{Parsed, Source, Style, table};

/// No table of data has a wider cell, and a huge `colspan` must not cost memory.
const MAX_COLSPAN: usize = 32;

pub(crate) struct Html;

impl Notation for Html {
    fn parse(&self, source: &Source, file: u32) -> Result<Node> {
        let mut open: Vec<OpenTable> = Vec::new();
        let mut tables = Vec::new();
        let mut values = limits::ValueCount::default();
        for token in tokens(&source.text) {
            match token {
                Token::StartTag(tag) => {
                    let span = Span::new(file, tag.span.start..tag.span.end);
                    if matches!(&tag.name[..], b"table" | b"tr" | b"td" | b"th") {
                        values.add(1)?;
                    }
                    if tag.name == b"table" {
                        if open.len() == limits::MAX_DEPTH {
                            return Err(limits::too_deep().at(span).into());
                        }
                        open.push(OpenTable::default());
                    } else if let Some(table) = open.last_mut() {
                        table.start(&tag, span);
                    }
                }
                Token::EndTag(tag) if tag.name == b"table" => {
                    tables.extend(open.pop().map(OpenTable::finish));
                }
                Token::EndTag(EndTag { name, .. }) => {
                    open.last_mut().into_iter().for_each(|table| table.separate(&name));
                }
                Token::String(text) => {
                    if let Some(OpenTable { cell: Some(cell), .. }) = open.last_mut() {
                        cell.text += &String::from_utf8_lossy(&text.value).replace('\n', " ");
                        cell.span.end = source.text.floor_char_boundary(text.span.end) as u32;
                    }
                }
                _ => {}
            }
        }
        tables.extend(open.into_iter().map(OpenTable::finish));
        Ok(Node::list("", tables))
    }

    fn learn(&self, _: &Parsed, _: &mut Style) {}

    fn print(&self, _: &Node, _: &Style) -> String {
        String::new()
    }

    fn print_child(&self, _: &Node, _: &Node, _: Margin<'_>, _: &Style, _: &mut String) {}

    fn splice(&self, template: &Parsed, _: &Node, _: &Style) -> String {
        template.text().to_owned()
    }

    fn objection(&self, _: &Node) -> Option<String> {
        Some("loreport reads HTML, and does not write it".to_owned())
    }
}

/// Whether `text` starts as only a web page does.
pub(crate) fn is_page(text: &str) -> bool {
    let first_tag = tokens(text).find_map(|token| match token {
        Token::StartTag(tag) => Some(tag.name),
        _ => None,
    });
    first_tag.is_some_and(|name| matches!(&name[..], b"html" | b"head" | b"body"))
}

/// The tokens of `text`, without the content of scripts and styles.
fn tokens(text: &str) -> impl Iterator<Item = Token<usize>> {
    let mut tokenizer = Tokenizer::new_with_emitter(text, DefaultEmitter::new_with_span());
    std::iter::from_fn(move || {
        let Ok(token) = tokenizer.next()?;
        // XHTML's `<script/>` has no content and no end tag.
        if let Token::StartTag(StartTag { name, self_closing: false, .. }) = &token
            && matches!(&name[..], b"script" | b"style")
        {
            tokenizer.set_state(State::RawText);
            tokenizer.find(|token| matches!(token, Ok(Token::EndTag(_))));
        }
        Some(token)
    })
}

#[derive(Default)]
struct OpenTable {
    rows: Vec<Node>,
    cells: Vec<Node>,
    cell: Option<OpenCell>,
}

struct OpenCell {
    /// The text, in which only a line feed that stands for a tag is left as one.
    text: String,
    columns: usize,
    span: Span,
}

impl OpenTable {
    fn start(&mut self, tag: &StartTag<usize>, span: Span) {
        self.separate(&tag.name);
        if matches!(&tag.name[..], b"td" | b"th") {
            let colspan = tag.attributes.get(b"colspan".as_slice());
            let colspan = colspan.and_then(|text| str::from_utf8(text).ok()?.trim().parse().ok());
            let columns = colspan.unwrap_or(1).min(MAX_COLSPAN);
            self.cell = Some(OpenCell { text: String::new(), columns, span });
        }
    }

    /// Ends the cell, the row or the line at a start or end tag of this `name`.
    fn separate(&mut self, name: &[u8]) {
        match (name, &mut self.cell) {
            (b"td" | b"th", _) => self.end_cell(),
            (b"tr" | b"thead" | b"tbody" | b"tfoot", _) => self.end_row(),
            (b"br" | b"p" | b"div" | b"li", Some(cell)) => cell.text.push('\n'),
            _ => {}
        }
    }

    fn end_cell(&mut self) {
        let Some(OpenCell { text, columns, span }) = self.cell.take() else { return };
        let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
        self.cells.push(Node::leaf("", lines.join("\n")).at(span));
        // Null marks a column that the cell before it covers.
        self.cells.extend((1..columns).map(|_| Node::default()));
    }

    /// A row that is one cell across several columns is a caption, and is left out.
    fn end_row(&mut self) {
        self.end_cell();
        let cells = std::mem::take(&mut self.cells);
        let [first, others @ ..] = cells.as_slice() else { return };
        let is_caption = !others.is_empty() && others.iter().all(|cell| cell.value == Value::Null);
        let is_blank = cells.iter().all(|cell| cell.as_text().is_none_or(str::is_empty));
        if !is_caption && !is_blank {
            let span = first.span;
            let filled = |cell: &Node| cell.with_value(cell.as_text().unwrap_or_default().into());
            self.rows.push(table::row(cells.iter().map(filled)).at(span));
        }
    }

    fn finish(mut self) -> Value {
        self.end_row();
        Value::List(self.rows.into())
    }
}

#[cfg(test)]
mod tests {
    use loreport_ir::{Node, Syntax};

    use crate::testing::{check_refusal, parse};

    fn rows(table: &Node) -> Vec<String> {
        let row = |row: &Node| {
            crate::table::all_cells(row).iter().map(Node::text).collect::<Vec<_>>().join("|")
        };
        table.children().iter().map(row).collect()
    }

    #[test]
    fn tag_soup_gives_its_tables() {
        let page = "<!DOCTYPE html><script>'<table>'</script><TABLE><tr><td>layout<!-- <td> -->
            <table title='a>b'><tr><th colspan=2>Caption<tr><th>A<th COLSPAN=\"2\">B<th>C
            <tr><td><b>x</b>\n y<br/>z</td><td>&nbsp;<td>1 < 2 && 3<td>&eacute;&#150;&#x41;&no;
            </table>";
        let root = parse(Syntax::Html, page).root;
        let tables: Vec<_> = root.children().iter().map(rows).collect();
        assert_eq!(tables, [vec!["A|B||C", "x y\nz||1 < 2 && 3|é–A&no;"], vec!["layout"]]);
    }

    #[test]
    fn scripts_and_styles_are_no_text() {
        let page = "<script src=a /><table><tr><td>a<style>b{}</style><script>if (c<d) e</script>\r\n\
                    &Zcaron;";
        assert_eq!(rows(&parse(Syntax::Html, page).root.children()[0]), ["a Ž"]);
    }

    #[test]
    fn endless_nesting_is_refused() {
        check_refusal(Syntax::Html, &"<table>".repeat(200), (1, 897), "deeper than the limit");
    }
}
