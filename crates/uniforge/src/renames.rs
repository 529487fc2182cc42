//! Carries a metaphysic's new name into the prerequisites of the others.

use loreport_ir::{Node, Rename, Renaming};

use crate::UniForge;
use crate::field::Field;

impl Renaming for UniForge {
    fn rename_in_record(&self, fields: &mut Node, renames: &[Rename]) {
        let needs = fields
            .child_mut(Field::Prerequisites.name())
            .filter(|needs| !needs.children().is_empty());
        for name in
            needs.into_iter().flat_map(Node::children_mut).filter_map(|need| need.child_mut("name"))
        {
            // As in the check, the case of a name does not count.
            let is_meant =
                |rename: &&Rename| rename.old.name.to_lowercase() == name.text().to_lowercase();
            if let Some(rename) = renames.iter().find(is_meant) {
                name.value = rename.new.name.as_str().into();
            }
        }
    }
}
