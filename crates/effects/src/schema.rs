//! What is known of the fields of effects and of the entries that hold them.

use std::sync::OnceLock;

use loreport_ir::{
    Dataset, FieldPath, Identity, Model, Node, Record, SECTION_FIELD, Schema, TEXT, Traits,
};

use crate::database::owners::Owners;
use crate::database::types::{FORMATTED, ValueTypes};
use crate::expression::Expression;
use crate::expression::fields::{EITHER, EXPRESSION, TERM};
use crate::identity::Identities;
use crate::{EFFECT, ID_FIELD, TYPE, XML, label, meaning, prose};

/// The schema of both dialects.
#[derive(Default)]
pub(crate) struct EffectsSchema {
    /// The records of a database. A text list has no types and no owners to learn.
    database: Option<Vec<Record>>,
    habits: OnceLock<ValueTypes>,
    owners: OnceLock<Owners>,
}

impl EffectsSchema {
    pub(crate) fn of(dataset: &Dataset) -> Self {
        let database = (dataset.dialect == XML).then(|| dataset.records.clone());
        Self { database, ..Self::default() }
    }

    fn owner_name(&self, section: &str) -> Option<&str> {
        let records = self.database.as_ref()?;
        self.owners.get_or_init(|| Owners::of(records)).name_of(section)
    }
}

/// `fields` with the effects typed that were entered as plain notation. `None` if some do not parse.
pub(crate) fn with_typed_effects(fields: &Node) -> Option<Node> {
    let typed = prose::read_all(&prose::write_all(fields).ok()?);
    if fields.name != EFFECT || !fields.children().iter().any(label::is_part) {
        return Some(typed);
    }
    let text = Node::leaf("", label::write(fields).ok()?).at(fields.span);
    Some(label::replaced(&typed, label::read(&text)))
}

impl Schema for EffectsSchema {
    fn model(&self) -> Model {
        Model::Markup
    }

    fn referred_to_as(&self, record: &Record) -> Identity {
        let path = crate::database::links::path_of(record);
        path.map_or_else(
            || record.identity.clone(),
            |path| Identity::new(path, record.identity.name.clone()),
        )
    }

    fn identify(&self, fields: &Node) -> Identity {
        Identities.identify(fields)
    }

    fn is_prose(&self, field: &Node) -> bool {
        field.text_of(TYPE) == Some(FORMATTED)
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
                keyed: !path.iter().skip(1).any(|step| prose::is_description(step)),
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

    /// Gives plain values their `type`, and types the effects that were entered as notation.
    fn complete(&self, fields: &Node, before: Option<&Node>) -> Option<Node> {
        let mut printed = prose::write_all(fields).ok()?;
        if let Some(records) = &self.database {
            printed =
                self.habits.get_or_init(|| ValueTypes::learn(records)).supply(&printed, before);
        }
        with_typed_effects(&printed).filter(|completed| completed != fields)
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
        match field.children() {
            [attribute, text] if attribute.name == TYPE && text.name == TEXT => {
                Some(text.text().to_owned())
            }
            _ => Expression::of(field).map(|expression| expression.to_string()),
        }
    }

    fn explain(&self, path: &FieldPath<'_>, field: &Node) -> Option<String> {
        if let [_] = path {
            return Some(format!("of {}", self.owner_name(field.text_of(SECTION_FIELD)?)?));
        }
        Expression::of(field).map(|expression| meaning::explain(&expression))
    }
}
