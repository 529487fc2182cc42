//! Applies a recipe: gives each table loreport's own headings and words, and takes out what is no data.

use loreport_ir::entry::Ledger;
use loreport_ir::headings::Sureness;
use loreport_ir::map::Map;
use loreport_ir::{DOCUMENT, SECTION_FIELD};
use loreport_sheet::{Book, Cell, Grid, Matched, Row};

use crate::applied::{ADDED_COLUMNS, Rewritten};
use crate::fields::Fields;
use crate::rewrite::Rewriter;
use crate::view::ShownRow;
use crate::words::Maps;
use crate::{Goal, HeadedBy, Recipe, TableMatch, view};

impl Recipe {
    /// `book` as this recipe reads it. Words that a field does not know go through the ledger's map
    /// and then the `built_in` one, and the rest become the ledger's questions.
    pub fn apply(
        &self,
        book: &Book,
        target: Goal<'_>,
        built_in: &Map,
        ledger: &mut Ledger<'_>,
    ) -> Rewritten {
        let (schema, mut applied) = (
            target.format.schema(target.model),
            Rewritten { left_out: self.left_out.clone(), ..Rewritten::default() },
        );
        let is_foreign = self.tables.iter().any(|table| table.is_foreign);
        let mut grids = Vec::new();
        for grid in book.grids() {
            let is_document = grid.name == DOCUMENT && book.grids().len() > 1;
            if is_document && is_foreign {
                applied.left_out.extend(view::lines(grid).iter().skip(1).map(|line| {
                    line.left_out(DOCUMENT, "outside the records", "only records are imported")
                }));
            }
            let stays = target.author == HeadedBy::Loreport || (is_document && !is_foreign);
            grids.push(if stays {
                grid.clone()
            } else {
                Grid { name: grid.name.clone(), ..Grid::default() }
            });
        }
        for table in &self.tables {
            let fields = &Fields::new(target, schema.as_ref(), &table.of);
            if table.is_own {
                let header =
                    grids[table.grid].rows.iter_mut().find(|row| row.index == table.header.index);
                header.into_iter().for_each(|header| rename(header, table, fields));
                continue;
            }
            let (mut rows, mut matched) = if table.is_foreign {
                Rewriter::new(table, fields, &mut applied).rows(&mut Maps { built_in, ledger })
            } else {
                let mut rows: Vec<_> =
                    [&table.header].into_iter().chain(&table.records).map(as_row).collect();
                rename(&mut rows[0], table, fields);
                (rows, Matched::default())
            };
            if let Some(section) = table.of.section.filter(|_| !table.gives(SECTION_FIELD)) {
                let column = ADDED_COLUMNS - 1;
                let texts = [fields.headings.heading(SECTION_FIELD)]
                    .into_iter()
                    .chain(std::iter::repeat(section.to_owned()));
                rows.iter_mut()
                    .zip(texts)
                    .for_each(|(row, text)| row.cells.insert(0, (column, Cell::Text(text))));
                matched.added_columns.push((column, 0));
            }
            let matched = Matched {
                kind: table.kind.clone(),
                sheet: Some(table.grid),
                is_foreign: table.is_foreign,
                ..matched
            };
            let is_delimited = book.grids()[table.grid].is_delimited && !table.is_foreign;
            grids.push(Grid {
                name: table.sheet.clone(),
                rows,
                is_delimited,
                matched: Some(matched),
                ..Grid::default()
            });
        }
        Rewritten { book: book.with_grids(grids), ..applied }
    }
}

fn as_row(line: &ShownRow) -> Row {
    Row {
        index: line.index,
        cells: line.spots.iter().map(|spot| (spot.column, spot.cell.clone())).collect(),
    }
}

/// Gives the matched columns of a table that keeps its cells their own headings.
fn rename(header: &mut Row, table: &TableMatch, fields: &Fields<'_>) {
    for (index, cell) in &mut header.cells {
        let guess = table
            .columns
            .iter()
            .find(|column| column.index == *index)
            .and_then(|column| column.guess.as_ref());
        if let (Cell::Text(old), Some((key, sureness))) = (cell, guess)
            && (*sureness == Sureness::Named || !table.is_own)
        {
            // The blanks around a heading stay, since they show that the values are padded too.
            *old = old.replacen(old.trim(), &fields.headings.heading(key), 1);
        }
    }
}
