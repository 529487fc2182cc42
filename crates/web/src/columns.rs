//! How the columns of somebody's own sheet match the fields of a format.

use loreport::{ColumnMatch, TableMatch};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct SheetMatch {
    sheet: String,
    range: String,
    kind: String,
    columns: Vec<Column>,
    fields: Vec<String>,
    /// Whether a column that is matched to no field is kept under its own heading.
    keeps_others: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(test, ts(rename = "ColumnMatch"))]
pub(crate) struct Column {
    heading: String,
    samples: Vec<String>,
    /// The field that the column is read as.
    field: Option<String>,
    /// A field that it may be, on too little evidence to act on.
    suggestion: Option<String>,
}

impl From<TableMatch> for SheetMatch {
    fn from(table: TableMatch) -> Self {
        Self {
            sheet: table.sheet,
            range: table.range,
            kind: table.kind,
            columns: table.columns.into_iter().map(Column::from).collect(),
            fields: table.fields,
            keeps_others: table.is_open || !table.is_foreign,
        }
    }
}

impl From<ColumnMatch> for Column {
    fn from(column: ColumnMatch) -> Self {
        let (field, suggestion) = match column.guess {
            Some((field, sureness)) if sureness.is_sure() => (Some(field), None),
            guess => (None, guess.map(|(field, _)| field)),
        };
        Self { heading: column.heading, samples: column.samples, field, suggestion }
    }
}
