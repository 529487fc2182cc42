//! Effects in a spreadsheet, where they stand in their own notation.

use loreport_ir::columns::{CellType, Column, IdStyle, Tabular};
use loreport_ir::{DOCUMENT, Dataset, Node, Record, SECTION_FIELD};

use crate::database::owners::{self, Owners};
use crate::database::types::{self, TYPES_FIELD};
use crate::expression::fields::{EXPRESSION, print_brackets};
use crate::label::NAME;
use crate::{EFFECT, Effects, ID_FIELD, XML, prose, schema};

const EXAMPLES: [[&str; 3]; 6] = [
    ["name", "Off Balance", "What stands before the brackets."],
    [
        "expression",
        "Parry -2, Strength|Agility +1",
        "What stands inside the brackets, as Fantasy Grounds writes it.",
    ],
    ["description", "Hard to surprise. [Notice +2]", "In a text, an effect keeps its brackets."],
    ["text", "<b>Heavy.</b> Sinks.", "In formatted text, each line is a paragraph."],
    ["#section", "Odile Fenn", "Whose list the entry is in. Type a name to choose."],
    ["#types", "number: weight", "What Fantasy Grounds calls each value. It may be left blank."],
];

impl Tabular for Effects {
    fn kinds(&self, _: &str) -> &'static [&'static str] {
        &[EFFECT]
    }

    fn columns(&self, dataset: &Dataset, kind: &str) -> Vec<Column> {
        let expression = Column::field(EXPRESSION, CellType::Text);
        let name = Column::field(NAME, CellType::Text).always();
        let mut columns = match kind {
            DOCUMENT if dataset.dialect == XML => {
                return vec![Column::field(TYPES_FIELD, CellType::Any)];
            }
            DOCUMENT => return Vec::new(),
            EFFECT => vec![
                name.or(&["label"]),
                expression.or(&["expressions", "effect", "effects"]).always(),
            ],
            _ => vec![name],
        };
        if dataset.dialect == XML {
            columns.push(Column::field(ID_FIELD, CellType::Text).id(IdStyle::OnWriting));
            let owners = CellType::Spelled(Box::new(Owners::of(&dataset.records)));
            columns.push(Column::field(SECTION_FIELD, owners).or(&["#owner"]));
            columns.push(Column::field(TYPES_FIELD, CellType::Text));
        }
        columns
    }

    /// An effect's expressions become one text, prose gets its brackets back, and values lose
    /// their types.
    fn flatten(&self, fields: &Node) -> Option<Node> {
        let mut flat = prose::write_all(fields).ok()?;
        let first = flat.children().iter().position(|field| field.name == EXPRESSION);
        if let Some(first) = first
            && fields.name == EFFECT
        {
            let brackets = print_brackets(fields).ok()?;
            let inside = brackets.strip_prefix('[')?.strip_suffix(']')?;
            let children = flat.children_mut();
            children.retain(|field| field.name != EXPRESSION);
            children.insert(first, Node::leaf(EXPRESSION, inside));
        }
        let flat = types::strip(&flat);
        (flat != *fields).then_some(flat)
    }

    fn unflatten(&self, row: &Node) -> Option<Node> {
        let mut row = types::restore(row);
        // People who know the notation type the brackets too.
        if let Some(cell) = row.child_mut(EXPRESSION)
            && let Some(text) = cell.as_text().map(str::trim)
            && let Some(inside) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'))
        {
            *cell = Node::leaf(EXPRESSION, inside);
        }
        Some(schema::with_typed_effects(&row).unwrap_or(row))
    }

    fn supplement(&self, dataset: &mut Dataset, before: &Dataset) {
        if before.records.is_empty() {
            owners::add_missing_owners(dataset);
        }
    }

    fn cascade(&self, records: &mut Vec<Record>, before: &[Record]) {
        owners::follow_owners(records, before);
    }

    fn takes_fractions(&self, field: &str) -> bool {
        ["weight", "cost"].contains(&field)
    }

    fn examples(&self, _: &str) -> &'static [[&'static str; 3]] {
        &EXAMPLES
    }
}
