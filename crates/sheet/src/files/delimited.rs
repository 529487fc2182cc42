//! csv and tsv. The table syntax finds the delimiter, and guards text that looks like a formula.

use loreport_ir::{HouseStyle, Node, Result, Syntax, Value};
use loreport_syntax::{Parsed, Source, Style, table};

use crate::book::{Cell, Collector, Grid};
use crate::export::Table;

pub(crate) fn read(name: &str, source: Source) -> Result<Grid> {
    let parsed = Parsed::new(Syntax::Table, source, 0)?;
    let mut collector = Collector::default();
    collector.start_sheet(name);
    let (mut index, mut end) = (0, 0);
    for row in parsed.root.children() {
        // Blank rows are not in the tree, but a spreadsheet numbers them.
        let gap = &parsed.text()[end..row.span.range().start];
        index += gap.matches('\n').count().max(gap.matches('\r').count()) as u32;
        end = row.span.range().end;
        for (column, cell) in (0..).zip(row.children()) {
            collector.add(index, column, Cell::Text(cell.text().to_owned()))?;
        }
    }
    Ok(Grid { is_delimited: true, ..collector.grids.remove(0) })
}

/// The bytes of `table` as csv, or with tabs. Without its byte order mark, Excel would not take
/// the file for UTF-8.
pub fn write(table: &Table, is_tabbed: bool) -> Result<Vec<u8>> {
    let header = table::row(table.headings.iter().map(|it| Node::leaf("", &*it.text)));
    let rows = table.rows.iter().map(|cells| {
        let mut row = vec![Node::leaf("", ""); table.headings.len()];
        cells.iter().for_each(|(column, text)| row[*column] = Node::leaf("", &**text));
        table::row(row)
    });
    let rows = Value::List(std::iter::once(header).chain(rows).collect());
    let root = Node::new(if is_tabbed { table::TABBED } else { "" }, rows);
    let mut style = Style::from(HouseStyle::default());
    style.encoding.bom = true;
    loreport_syntax::write(Syntax::Table, &root, None, &style)?.source.bytes()
}
