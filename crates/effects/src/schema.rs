//! What is known of the fields of effects and of the entries that hold them.

use loreport_ir::{DOCUMENT, FieldPath, Identity, Model, Node, SECTION_FIELD, Schema, Traits};

use crate::database::ids::ID_FIELD;
use crate::expression::Expression;
use crate::expression::fields::{EITHER, EXPRESSION, TERM};
use crate::{EFFECT, label, meaning, prose};

/// The schema of both dialects.
pub(crate) struct Fields;

impl Schema for Fields {
    fn model(&self) -> Model {
        Model::Markup
    }

    /// An id is unique only within its list, so outside the master list it comes with its path.
    fn identify(&self, fields: &Node) -> Identity {
        if fields.name == DOCUMENT {
            return Identity::default();
        }
        let id = match (fields.text_of(SECTION_FIELD), fields.text_of(ID_FIELD)) {
            (Some(section), Some(id)) => format!("{section}/{id}"),
            (_, id) => id.unwrap_or_default().to_owned(),
        };
        let name = fields.text_of(label::NAME).unwrap_or_default();
        // An effect keeps its name while a mistake in its brackets makes them part of the text.
        let is_mistyped = fields.name == EFFECT && fields.child(EXPRESSION).is_none();
        let before = name.split_once('[').filter(|_| is_mistyped).map(|(before, _)| before);
        Identity::new(id, before.filter(|it| !it.is_empty()).map_or(name, label::name))
    }

    fn traits(&self, path: &FieldPath<'_>) -> Traits {
        let is_paragraph = |name| matches!(name, "p" | "h" | "li" | "link" | "tr" | "td");
        match *path {
            [.., EXPRESSION] | [.., EXPRESSION, TERM] | [.., TERM, EITHER] => {
                Traits { repeats: true, keyed: true, wrapper: false }
            }
            [_, _, .., EFFECT] => Traits { wrapper: true, ..Traits::default() },
            [_, .., name] if is_paragraph(name) => Traits { repeats: true, ..Traits::default() },
            // The game finds a node by its name, but formatted text is read in order.
            _ => Traits {
                keyed: !path.iter().skip(1).any(|it| prose::is_name(it)),
                ..Traits::default()
            },
        }
    }

    fn usual_order(&self, path: &FieldPath<'_>) -> &[&str] {
        match *path {
            [EFFECT] => &["public", "apply", "duration", "init", "isactive", "isgmonly", "name"],
            _ => &[],
        }
    }

    /// Types whatever was entered as plain notation, by printing it and reading it again.
    fn complete(&self, fields: &Node, _before: Option<&Node>) -> Option<Node> {
        let mut typed = prose::read_all(&prose::write_all(fields).ok()?);
        if fields.name == EFFECT && fields.children().iter().any(label::is_part) {
            let text = Node::leaf("", label::write(fields).ok()?).at(fields.span);
            typed = label::replaced(&typed, label::read(&text));
        }
        (typed != *fields).then_some(typed)
    }

    fn identify_item(&self, _: &FieldPath<'_>, item: &Node) -> Identity {
        match Expression::of(item) {
            Some(expression) => Identity::new("", expression.subject()),
            None => Identity::conventional(item),
        }
    }

    fn serial_id<'a>(&self, entry: &'a Node) -> Option<&'a str> {
        let id =
            if entry.name.starts_with("id-") { &entry.name } else { entry.text_of(ID_FIELD)? };
        id.strip_prefix("id-")?.parse::<u32>().is_ok().then_some(id)
    }

    fn caption(&self, _: &FieldPath<'_>, field: &Node) -> Option<String> {
        match Expression::of(field) {
            Some(expression) => expression.amount.map(|_| expression.subject()),
            None if field.name.starts_with("id-") => {
                let name = field.text_of(label::NAME)?;
                Some(format!("{} \"{}\"", field.name, loreport_ir::wording::shorten(name)))
            }
            None => None,
        }
    }

    fn describe(&self, _: &FieldPath<'_>, field: &Node) -> Option<String> {
        Expression::of(field).map(|expression| expression.to_string())
    }

    fn explain(&self, _: &FieldPath<'_>, field: &Node) -> Option<String> {
        Expression::of(field).map(|expression| meaning::explain(&expression))
    }
}
