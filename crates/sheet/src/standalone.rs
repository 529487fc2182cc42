//! The columns that tell, in a table without a hidden sheet, what that sheet would.

use foldhash::HashMap;
use loreport_ir::{Dataset, Diagnostic, Format, Result};

use crate::Export;
use crate::columns::{Columns, KNOWN_ERRORS, ORDER};
use crate::import::{Import, print_names};
use crate::kinds::group_by_kind;
use crate::place::sheet_and_row;

impl Export {
    /// Lists the fields of each record that would not come back the same from its cells alone:
    /// one whose order counts, or which lacks what a new record would be given.
    pub fn state_order(&mut self, format: &'static dyn Format, dataset: &Dataset) -> Result<()> {
        let schema = format.schema(dataset);
        let nothing = dataset.with_records(Vec::new());
        let back = Import::onto(format, &nothing).run(&self.as_book())?.dataset;
        let back: HashMap<_, _> = back
            .records
            .iter()
            .map(|record| (sheet_and_row(record.fields.span), &record.fields))
            .collect();
        let groups: HashMap<_, _> = group_by_kind(dataset).into_iter().collect();
        for (sheet, table) in self.tables.iter_mut().enumerate() {
            let positions = groups.get(table.kind.as_str()).into_iter().flatten();
            let kind = table.kind.clone();
            let columns = Columns::new(format, dataset, schema.as_ref(), &kind, []);
            let cells = positions.enumerate().filter_map(|(row, &index)| {
                let fields = &dataset.records[index].fields;
                let back = back.get(&Some((sheet, row as u32 + 1)))?;
                let flat = columns.flatten(fields);
                let names = flat.children().iter().map(|field| field.name.as_str());
                (!loreport_diff::same_fields(fields, back, schema.as_ref()))
                    .then(|| (row, print_names(names)))
            });
            table.add_column(ORDER, cells.collect());
        }
        Ok(())
    }

    /// Lists beside each row the `errors` that it has already. They are findings on the data of
    /// [`as_book`](Self::as_book).
    pub fn state_errors(&mut self, errors: &[Diagnostic]) {
        let mut places: Vec<_> = errors
            .iter()
            .filter_map(|error| Some((sheet_and_row(error.span)?, error.code)))
            .collect();
        places.sort_unstable();
        places.dedup();
        for on_sheet in places.chunk_by(|a, b| a.0.0 == b.0.0) {
            let cells = on_sheet.chunk_by(|a, b| a.0 == b.0).map(|on_row| {
                (on_row[0].0.1 as usize - 1, print_names(on_row.iter().map(|(_, code)| *code)))
            });
            self.tables[on_sheet[0].0.0].add_column(KNOWN_ERRORS, cells.collect());
        }
    }
}
