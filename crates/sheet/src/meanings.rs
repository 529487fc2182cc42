//! What the help sheet says that each sort of column holds.

// What a column holds.
pub(crate) const ID: &str = "Tells the record from all others. Leave it blank in a new row.";

pub(crate) const PARENT: &str =
    "The record that this row belongs to. Pick it from the cell's list.";

pub(crate) const PLACE: &str = "Says where things stand in the file. Leave it alone.";

pub(crate) const TEXT: &str = "Text, taken as you type it.";

pub(crate) const LIST: &str = "A list with commas.";

pub(crate) const FIELDS: &str = "Fields, as under \"Write fields in a cell\".";

pub(crate) const STAMP: &str =
    "Says which record the row is. Keep it with its row, and leave it blank in a new one.";

pub(crate) const COMMENTS: &str =
    "The file's comments on this record. They are only shown: edit them in the file.";

pub(crate) const OUTLINE: &str = "The rest of the language file. Leave it alone.";

pub(crate) const NUMBER: &str =
    "A number. You can sum it, sort by it, and calculate it with a formula.";
