//! Datasets to and from the cells of workbooks and tables.

mod completion;
mod export;
mod import;
mod matching;

pub(crate) use self::export::{Hidden, View, read_back, table, table_for_translator, workbook};
pub(crate) use self::import::{as_own_file, filled_from, import_matched, match_own_table};
pub use self::import::{has_edits, import, read, read_each};
pub(crate) use self::matching::{Matching, unread_sheets};
