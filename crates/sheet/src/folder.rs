//! One workbook for all the datasets of a folder.
//!
//! Each dataset has its own sheets and its own part of the hidden one. Such a workbook is split into one book for
//! each dataset, and those are imported as any other.

use loreport_ir::Result;

use crate::book::Book;
use crate::export::{Export, reserved_names, sheet_name};
use crate::files::{self, SheetListing};
use crate::hidden::Hidden;
use crate::table::ListSource;

/// One dataset of a folder's workbook.
#[derive(Debug)]
pub struct FolderPart {
    /// Its path inside the folder, with `/` between the names.
    pub file: String,
    /// Its tables.
    pub export: Export,
    /// Its stamps and layout.
    pub hidden: Hidden,
}

/// The bytes of a workbook of `parts`, whose first sheet lists the others.
pub fn write_folder_xlsx(parts: Vec<FolderPart>, examples: &[[&str; 3]]) -> Result<Vec<u8>> {
    let mut taken = reserved_names();
    taken.insert(files::CONTENTS.to_owned());
    let (mut tables, mut all_hidden, mut contents) = (Vec::new(), Vec::new(), Vec::new());
    for FolderPart { file, export, mut hidden } in parts {
        // A pack is named after its folder, if it has one.
        let name = file.rsplit('/').find(|name| !name.starts_with("*."));
        let name =
            name.or(export.tables.first().map(|table| &*table.name)).unwrap_or_default().to_owned();
        let stem = name.split_once('.').map_or(&*name, |(stem, _)| stem);
        // The table that is named as its file is, or else the first, gets that name alone.
        let main = export.tables.iter().position(|table| table.name == stem).unwrap_or(0);
        hidden.sheets.clear();
        for (position, mut table) in export.tables.into_iter().enumerate() {
            let holds = std::mem::take(&mut table.name);
            let wanted = if position == main { stem.to_owned() } else { format!("{stem}_{holds}") };
            table.name = sheet_name(&wanted, &mut taken);
            hidden.sheets.push((table.name.clone(), table.kind.clone()));
            let (sheet, rows) = (table.name.clone(), table.rows.len());
            contents.push(SheetListing { sheet, file: file.clone(), holds, rows });
            // The neighbours are in the workbook too.
            table
                .headings
                .iter_mut()
                .filter(|heading| heading.vocabulary.1 == ListSource::Neighbours)
                .for_each(|heading| heading.vocabulary.1 = ListSource::Own);
            tables.push(table);
        }
        all_hidden.push(Hidden { file: Some(file), ..hidden });
    }
    files::write_workbook(
        Export::of(tables),
        examples,
        &all_hidden.iter().collect::<Vec<_>>(),
        &contents,
    )
}

impl Book {
    /// Whether this is the workbook of a folder, which holds several datasets.
    pub fn is_of_folder(&self) -> bool {
        !self.parts.is_empty()
    }

    /// The book of each dataset of a folder's workbook, with what the hidden sheet says of it.
    pub fn split(mut self) -> Vec<(Self, Hidden)> {
        let mut parts: Vec<_> = std::mem::take(&mut self.parts)
            .into_iter()
            .map(|hidden| {
                let is_own = |name: &str| hidden.sheets.iter().any(|(own, _)| own == name);
                let grids = self.grids.extract_if(.., |grid| is_own(&grid.name)).collect();
                let has_cell_notes = self.has_cell_notes;
                (Self { grids, has_cell_notes, is_part: true, ..Self::default() }, hidden)
            })
            .collect();
        // A sheet that was renamed can be told by its headings, if only one dataset misses a sheet.
        let mut incomplete =
            parts.iter_mut().filter(|(book, hidden)| book.grids.len() < hidden.sheets.len());
        if let (Some((book, _)), None) = (incomplete.next(), incomplete.next()) {
            book.grids.append(&mut self.grids);
        }
        if let Some((first, _)) = parts.first_mut() {
            let others = self.grids.into_iter().filter(|grid| !grid.rows.is_empty());
            first.unclaimed_sheets = others.map(|grid| grid.name).collect();
        }
        parts
    }
}
