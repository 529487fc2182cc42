//! A table whose columns have been matched to fields.

use loreport_ir::headings::Values;
use loreport_ir::map::TableChoice;

use crate::ColumnMatch;
use crate::fields::Fields;

/// One table, with what has been decided of it.
pub(crate) struct MatchedTable<'s> {
    pub(crate) sheet: &'s str,
    pub(crate) fields: &'s Fields<'s>,
    pub(crate) columns: &'s [ColumnMatch],
    pub(crate) choice: &'s TableChoice,
    /// Whether its sheet has other tables, so that its title sets it apart from those.
    pub(crate) has_neighbours: bool,
}

impl MatchedTable<'_> {
    /// Whether the column holds names or ids.
    pub(crate) fn identifies(&self, column: u32) -> bool {
        let key = self.columns.iter().find(|own| own.index == column).and_then(ColumnMatch::field);
        key.is_some_and(|key| {
            self.fields.headings.id_style(key).is_some()
                || key.starts_with("name")
                || self.fields.get(key).is_some_and(|field| matches!(field.values(), Values::Names))
        })
    }
}
