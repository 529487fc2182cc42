//! This format's records in a spreadsheet.

impl loreport_ir::columns::Tabular for crate::Poi {}
