//! A character's attributes, which are named in many effects and defined in no data file.

use loreport_ir::wording::series;
use loreport_ir::{Diagnostic, Node, Record};

use super::Rules;

/// `INI` is the original Chummer's.
const ATTRIBUTES: [&str; 15] = [
    "BOD", "AGI", "REA", "STR", "CHA", "INT", "LOG", "WIL", "EDG", "MAG", "MAGAdept", "RES", "ESS",
    "DEP", "INI",
];

/// Whether `child` of `parent` holds the abbreviation of an attribute.
fn names_an_attribute(parent: &str, child: &str) -> bool {
    match child {
        "name" => matches!(
            parent,
            "attribute"
                | "specificattribute"
                | "replaceattribute"
                | "enableattribute"
                | "skillattribute"
                | "skilllinkedattribute"
        ),
        "attribute" | "excludeattribute" => matches!(
            parent,
            "skill" | "selectattribute" | "swapskillattribute" | "swapskillspecattribute"
        ),
        _ => false,
    }
}

impl Rules<'_> {
    pub(super) fn attribute(&mut self, record: &Record, parent: &Node, child: &Node) {
        let name = child.text();
        if !names_an_attribute(&parent.name, &child.name)
            || name.is_empty()
            || ATTRIBUTES.contains(&name)
        {
            return;
        }
        let message = format!("`{name}` is not an attribute that Chummer knows");
        let help = format!("use {}", series(&ATTRIBUTES[..ATTRIBUTES.len() - 1], "or"));
        let finding = Diagnostic::warning("unknown-attribute", message).help(help);
        self.report(record, child, finding.suggest(name, ATTRIBUTES));
    }
}
