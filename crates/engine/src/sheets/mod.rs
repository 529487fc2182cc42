//! Datasets to and from the cells of workbooks and tables.

mod export;
mod import;

pub(crate) use self::export::{Hidden, table, workbook};
pub(crate) use self::import::{as_own_file, filled_from};
pub use self::import::{import, read};
