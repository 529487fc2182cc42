//! What a format says about the look of its records in a spreadsheet.

/// A format's records as rows and cells.
pub trait Tabular {}
