//! Carries the new name of an effect or an Edge into `#Dim` and `$Elan`.

use loreport_ir::{Node, Rename, Renaming};

use crate::check::comparable;
use crate::expression::fields::EXPRESSION;
use crate::{EDGE, EFFECT, Effects};

impl Renaming for Effects {
    fn comparable(&self, name: &str) -> String {
        comparable(name)
    }

    fn rename_in_record(&self, fields: &mut Node, renames: &[Rename]) {
        rename_under(fields, false, renames);
    }
}

/// In an expression, a reference is a field that is named for the kind which it means.
fn rename_under(node: &mut Node, is_in_expression: bool, renames: &[Rename]) {
    if !node.children().is_empty() {
        let is_in_expression = is_in_expression || node.name == EXPRESSION;
        node.children_mut()
            .iter_mut()
            .for_each(|child| rename_under(child, is_in_expression, renames));
    } else if is_in_expression && [EFFECT, EDGE].contains(&node.name.as_str()) {
        let is_meant = |rename: &&Rename| {
            rename.kind == node.name && comparable(&rename.old.name) == comparable(node.text())
        };
        if let Some(rename) = renames.iter().find(is_meant) {
            let word: String =
                rename.new.name.chars().filter(|letter| letter.is_alphanumeric()).collect();
            node.value = word.as_str().into();
        }
    }
}
