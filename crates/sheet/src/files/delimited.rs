//! csv and tsv as carriers, whose bytes need not be kept.

use loreport_ir::Result;
use loreport_syntax::{Source, table};

use crate::grid::{Cell, Collector, Grid};
use crate::table::Table;

pub(crate) fn read(name: &str, source: Source) -> Result<Grid> {
    let mut collector = Collector::default();
    collector.start_sheet(name);
    for row in table::read_cells(&source) {
        let (index, row) = row?;
        collector
            .look()
            .widths
            .extend(table::cells(&row).last().map(|(column, _)| (index, column as u32 + 1)));
        for (column, cell) in table::cells(&row) {
            collector.add(index, column as u32, Cell::Text(cell.text().to_owned()))?;
        }
    }
    Ok(Grid { is_delimited: true, ..collector.grids.remove(0) })
}

/// The bytes of `table` with `delimiter` between its cells. Without its byte order mark, Excel
/// would not take the file for UTF-8.
pub fn write(table: &Table, delimiter: char) -> Vec<u8> {
    let header = table.headings.iter().map(|heading| &*heading.text).collect();
    let rows = table.rows.iter().map(|cells| {
        let mut row = vec![""; table.headings.len()];
        cells.iter().for_each(|(column, text)| row[*column] = text);
        row
    });
    let text = table::write_cells(std::iter::once(header).chain(rows), delimiter);
    format!("\u{FEFF}{text}").into_bytes()
}
