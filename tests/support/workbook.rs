//! Edits the cells of an xlsx file in memory, as a user would in a spreadsheet program.
//!
//! Only values, sheet names and whether a sheet is hidden survive. Formats are dropped, and
//! loreport reads none of them.

use std::io::Cursor;
use std::ops::{Deref, DerefMut};

use calamine::{DataRef, Reader, SheetVisible, Xlsx};

/// The sheets of a workbook. It dereferences to the first, which holds the main records.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Workbook {
    pub(crate) sheets: Vec<Sheet>,
}

/// One sheet. Row 0 is the header, and a blank cell is empty text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sheet {
    pub(crate) name: String,
    pub(crate) is_hidden: bool,
    pub(crate) rows: Vec<Vec<String>>,
}

impl Workbook {
    #[track_caller]
    pub(crate) fn read(bytes: &[u8]) -> Self {
        let mut file = Xlsx::new(Cursor::new(bytes)).expect("an xlsx file");
        let mut sheets = Vec::new();
        for about in file.sheets_metadata().to_vec() {
            let is_hidden = about.visible != SheetVisible::Visible;
            let mut sheet = Sheet { name: about.name, is_hidden, rows: Vec::new() };
            let mut cells = file.worksheet_cells_reader(&sheet.name).unwrap();
            while let Some(cell) = cells.next_cell().unwrap() {
                let (row, column) = cell.get_position();
                if *cell.get_value() != DataRef::Empty {
                    let text = calamine::Data::from(cell.get_value().clone()).to_string();
                    *sheet.at(row as usize, column as usize) = text;
                }
            }
            sheets.push(sheet);
        }
        Self { sheets }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut file = rust_xlsxwriter::Workbook::new();
        for sheet in &self.sheets {
            let out = file.add_worksheet().set_name(&sheet.name).unwrap();
            out.set_hidden(sheet.is_hidden);
            for (row, cells) in (0..).zip(&sheet.rows) {
                for (column, text) in (0..).zip(cells) {
                    out.write_string(row, column, text).unwrap();
                }
            }
        }
        file.save_to_buffer().unwrap()
    }

    /// The xlsx file `bytes`, after `edit`.
    #[track_caller]
    pub(crate) fn edit(bytes: &[u8], edit: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut book = Self::read(bytes);
        edit(&mut book);
        book.to_bytes()
    }

    #[track_caller]
    pub(crate) fn sheet(&mut self, name: &str) -> &mut Sheet {
        let found = self.sheets.iter_mut().find(|sheet| sheet.name == name);
        found.unwrap_or_else(|| panic!("no sheet is called {name}"))
    }

    pub(crate) fn add_sheet(&mut self, name: &str) -> &mut Sheet {
        self.sheets.push_mut(Sheet { name: name.to_owned(), ..Sheet::default() })
    }

    pub(crate) fn delete_sheet(&mut self, name: &str) {
        self.sheets.retain(|sheet| sheet.name != name);
    }
}

impl Deref for Workbook {
    type Target = Sheet;

    fn deref(&self) -> &Sheet {
        &self.sheets[0]
    }
}

impl DerefMut for Workbook {
    fn deref_mut(&mut self) -> &mut Sheet {
        &mut self.sheets[0]
    }
}

impl Sheet {
    /// The cell at a row and a column, both counted from 0. The sheet grows to hold it.
    pub(crate) fn at(&mut self, row: usize, column: usize) -> &mut String {
        if self.rows.len() <= row {
            self.rows.resize(row + 1, Vec::new());
        }
        let cells = &mut self.rows[row];
        if cells.len() <= column {
            cells.resize(column + 1, String::new());
        }
        &mut cells[column]
    }

    /// The first row under the header that has a cell with exactly this text.
    #[track_caller]
    pub(crate) fn row(&self, label: &str) -> usize {
        let found =
            (1..self.rows.len()).find(|&row| self.rows[row].iter().any(|cell| cell == label));
        found.unwrap_or_else(|| panic!("no row of {} holds {label}", self.name))
    }

    /// The column with this heading, which is added if there is none.
    pub(crate) fn column(&mut self, heading: &str) -> usize {
        let header = self.rows.first().map_or(&[][..], Vec::as_slice);
        let column = header.iter().position(|text| text == heading).unwrap_or(header.len());
        *self.at(0, column) = heading.to_owned();
        column
    }

    /// The cell under `heading` in the row that holds `label`.
    #[track_caller]
    pub(crate) fn cell(&mut self, label: &str, heading: &str) -> &mut String {
        let (row, column) = (self.row(label), self.column(heading));
        self.at(row, column)
    }

    /// Types `text` under `heading` in the row that holds `label`. Empty text clears the cell.
    #[track_caller]
    pub(crate) fn set(&mut self, label: &str, heading: &str, text: &str) {
        *self.cell(label, heading) = text.to_owned();
    }

    /// Fills in a new last row, from pairs of a heading and a text.
    pub(crate) fn add_row(&mut self, cells: &[(&str, &str)]) {
        let row = self.rows.len().max(1);
        for (heading, text) in cells {
            let column = self.column(heading);
            *self.at(row, column) = (*text).to_owned();
        }
    }

    #[track_caller]
    pub(crate) fn delete_row(&mut self, label: &str) {
        self.rows.remove(self.row(label));
    }

    pub(crate) fn delete_column(&mut self, heading: &str) {
        let column = self.column(heading);
        for cells in self.rows.iter_mut().filter(|cells| column < cells.len()) {
            cells.remove(column);
        }
    }

    /// Sorts whole rows by one column.
    pub(crate) fn sort_by(&mut self, heading: &str) {
        let column = self.column(heading);
        self.rows[1..].sort_by_key(|cells| cells.get(column).cloned());
    }
}
