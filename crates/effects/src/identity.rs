//! What identifies an effect or another entry.

use loreport_ir::{
    DOCUMENT, FieldPath, Identity, Model, Node, Record, SECTION_FIELD, Schema, Traits,
};

use crate::expression::fields::EXPRESSION;
use crate::{EFFECT, ID_FIELD, label};

/// The record that has these fields.
pub(crate) fn record(fields: Node) -> Record {
    Record::new(fields, &Identities)
}

/// The part of the schema that needs no other record.
pub(crate) struct Identities;

impl Schema for Identities {
    fn model(&self) -> Model {
        Model::Markup
    }

    fn traits(&self, _: &FieldPath<'_>) -> Traits {
        Traits::default()
    }

    /// An id is unique only within its list, so outside the master list it comes with its path.
    fn identify(&self, fields: &Node) -> Identity {
        if fields.name == DOCUMENT {
            return Identity::default();
        }
        let id = match (fields.text_of(SECTION_FIELD), fields.text_of(ID_FIELD)) {
            (Some(section), Some(id)) if !section.is_empty() => format!("{section}/{id}"),
            (_, id) => id.unwrap_or_default().to_owned(),
        };
        let name = fields.text_of(label::NAME).or_else(|| fields.text_of("label"));
        let name = name.unwrap_or_default();
        // An effect keeps its name while a mistake in its brackets makes them part of the text.
        let is_mistyped = fields.name == EFFECT && fields.child(EXPRESSION).is_none();
        match name.split_once('[') {
            Some((before, _)) if is_mistyped && !before.is_empty() => {
                Identity::new(id, label::name(before))
            }
            _ => Identity::new(id, name),
        }
    }
}
