//! Metaphysics in a workbook. A csv or tsv is one of this format's own files, and does not come
//! here.

use loreport_ir::columns::{CellType, Column, EMPTY, Spelling, Tabular};
use loreport_ir::{Dataset, Diagnostic, Node, Value};

use crate::field::Field;
use crate::prerequisites::{self, Requirements};
use crate::{METAPHYSIC, UniForge};

const EXAMPLES: [[&str; 3]; 5] = [
    ["cost", "-2", "Character points. Below zero makes it a vulnerability."],
    ["rate", "2", "Points for each level, up to level 5. rate_after_5 prices the levels above."],
    [
        "prerequisites",
        "Ember Call,3&&Ash Sight,1",
        "Both are needed, each at that level or higher.",
    ],
    ["prerequisites", "Ember Call,3||Ash Sight,1", "One of them is enough."],
    ["book", "WC", "The code of the book. The page has a column of its own."],
];

impl Tabular for UniForge {
    fn kinds(&self, _: &str) -> &'static [&'static str] {
        &[METAPHYSIC]
    }

    fn columns(&self, _: &Dataset, kind: &str) -> Vec<Column> {
        let column = |field: Field| {
            let column = |cell_type| Column::field(field.name(), cell_type).always();
            match field {
                Field::Name => column(CellType::Text).or(&["metaphysic"]),
                Field::Prerequisites => {
                    column(CellType::Spelled(Box::new(PrerequisiteText))).or(&["prereqs"])
                }
                _ if field.is_number() || field == Field::Page => column(CellType::Count),
                _ => column(CellType::Text),
            }
        };
        if kind == METAPHYSIC { Field::all().map(column).collect() } else { Vec::new() }
    }

    fn examples(&self, _: &str) -> &'static [[&'static str; 3]] {
        &EXAMPLES
    }
}

/// Prerequisites as the program writes them. Text that is not in its notation stays text, for the
/// checks to name.
struct PrerequisiteText;

impl Spelling for PrerequisiteText {
    fn write(&self, value: &Value) -> Option<String> {
        let text = prerequisites::spell(&Node::new("", value.clone()))?;
        Some(if text.is_empty() { EMPTY.to_owned() } else { text })
    }

    fn read(&self, cell: &str) -> Result<Value, Box<Diagnostic>> {
        let text = if cell.trim() == EMPTY { "" } else { cell };
        Ok(Requirements::parse(text).map_or_else(|_| text.into(), |parsed| parsed.to_node().value))
    }
}
