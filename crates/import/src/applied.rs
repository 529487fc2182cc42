//! What applying a recipe gives.

use loreport_sheet::Book;

/// A book under loreport's own headings.
#[derive(Debug, Default)]
pub struct Rewritten {
    /// The tables, whose cells have the places that they had.
    pub book: Book,
    /// What is not in them.
    pub left_out: Vec<Remark>,
    /// What is in them in another form.
    pub reworded: Vec<Remark>,
    /// The headings of the columns that have become fields of their own name.
    pub new_fields: Vec<String>,
}

/// The columns from here on are past any that a sheet has.
pub(crate) const ADDED_COLUMNS: u32 = 1 << 15;

/// Something in a book that does not arrive as it stood.
#[derive(Clone, Debug)]
pub struct Remark {
    /// The name in its row, or else its place.
    pub record: String,
    /// The heading of its column, or else what it is.
    pub heading: String,
    /// Its text.
    pub value: String,
    /// What happens to it, and why.
    pub reason: String,
}
