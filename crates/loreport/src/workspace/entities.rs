//! The names of the cultures, advantages and spells that a patron has only numbers for. They are known if
//! Optolith's tables of those are open too.

use loreport_ir::Node;

use super::address::find;
use super::{FormField, Workspace};

impl Workspace {
    /// Adds to the hint of each input in `field` what its numbers stand for. `fields` are the record's.
    pub(super) fn name_entities(&self, fields: &Node, field: &mut FormField) {
        field.children.iter_mut().for_each(|child| self.name_entities(fields, child));
        let Some(node) = find(fields, &field.address).filter(|_| field.input.is_some()) else {
            return;
        };
        let names = loreport_optolith::numbered_entities(&field.address[0].0, node)
            .into_iter()
            .filter_map(|(kind, number)| {
                let is_table =
                    |name: &std::ffi::OsStr| name.eq_ignore_ascii_case(format!("{kind}s"));
                let table = self.open.iter().find(|open| open.input.path.iter().any(is_table))?;
                let entity = table
                    .input
                    .dataset
                    .items()
                    .find(|record| record.fields.text_of("id") == Some(number))?;
                Some(format!("{kind} {number} is {}", entity.label()))
            });
        let lines: Vec<_> = field.hint.take().into_iter().chain(names).collect();
        field.hint = (!lines.is_empty()).then(|| lines.join("\n"));
    }
}
