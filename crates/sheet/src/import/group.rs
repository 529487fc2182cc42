//! The rows that are imported together, and what each of them comes to.

use loreport_ir::{Node, Record};

use crate::import::edits::CellEdit;
use crate::import::table::ReadRow;
use crate::stamps::{Known, Located};

/// What one line comes to.
pub(super) struct RowResult<'l> {
    pub(super) line: &'l ReadRow<'l>,
    /// The key of its row. A new line has none until it is remembered.
    pub(super) key: u64,
    pub(super) known: Option<&'l Known>,
    /// The position in the group of the record that it is, unless it is a new one.
    pub(super) was: Option<usize>,
    pub(super) fields: Node,
    pub(super) edits: Vec<CellEdit<'l>>,
    pub(super) is_edited: bool,
    /// Whether the row lists its fields in `#order`, so that none is to be added, not even an id.
    pub(super) is_verbatim: bool,
    /// Whether other files may follow a change of its id.
    pub(super) is_sure: bool,
}

/// The rows of one table, or of one record's list, and the records that are there now.
pub(super) struct RowSet<'a> {
    pub(super) known: Vec<(u64, &'a Known)>,
    pub(super) located: Vec<Located>,
    pub(super) is_claimed: Vec<bool>,
    /// Whether the rows are those that the lines were stamped for.
    pub(super) reads_stamps: bool,
    pub(super) records: Vec<&'a Record>,
    /// The records as rows.
    pub(super) now: Vec<Known>,
    /// The records that no row has become, and no line has taken.
    pub(super) newcomers: Vec<usize>,
}
