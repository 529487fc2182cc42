//! The user's translations of vocabulary, from the file given with `--map`.

use std::collections::BTreeMap;

/// Tables of words and what each becomes.
#[derive(Clone, Debug, Default)]
pub struct Map {
    /// The user's own element, attribute or column name for each field of the format: the
    /// `[fields]` table, as in `level = "Rank"`.
    pub fields: BTreeMap<String, String>,
}
