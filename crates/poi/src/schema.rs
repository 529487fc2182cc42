//! What is known of the fields of a point of interest.

use loreport_ir::{DOCUMENT, FieldPath, Identity, Model, Node, Record, Schema, Traits, Value};

use crate::file_name::FileRole;
use crate::{BIOME, CATEGORY, ENGLISH, ID, NAMES, POI, TAGS};

pub(crate) struct PoiSchema;

impl Schema for PoiSchema {
    fn model(&self) -> Model {
        Model::Typed
    }

    fn identify(&self, fields: &Node) -> Identity {
        if fields.name == DOCUMENT {
            let role = FileRole::stated(fields).map(|role| role.to_string());
            return Identity::new(role.unwrap_or_default(), "");
        }
        let names = display_names(fields);
        let name = names.iter().find(|name| name.name == ENGLISH).or(names.first());
        let id = fields.text_of(ID).unwrap_or_default();
        Identity::new(id, name.and_then(Node::as_text).unwrap_or_default())
    }

    fn traits(&self, _: &FieldPath<'_>) -> Traits {
        Traits { keyed: true, ..Traits::default() }
    }

    fn usual_order(&self, path: &FieldPath<'_>) -> &[&str] {
        if path == [POI] { &[ID, CATEGORY, BIOME, TAGS, NAMES] } else { &[] }
    }

    /// The game requires `tags`, which a spreadsheet's blank cell does not give.
    fn complete(&self, fields: &Node, before: Option<&Node>) -> Option<Node> {
        let lacks_tags =
            |fields: &Node| fields.child(CATEGORY).is_some() && fields.child(TAGS).is_none();
        (fields.name == POI && lacks_tags(fields) && !before.is_some_and(lacks_tags)).then(|| {
            let mut fields = fields.clone();
            let at = loreport_ir::usual_position(self.usual_order(&[POI]), fields.children(), TAGS);
            fields.children_mut().insert(at, Node::new(TAGS, Value::List(Vec::new().into())));
            fields
        })
    }

    /// A display name alone is no place that an event can be set in.
    fn referred_to_as(&self, record: &Record) -> Identity {
        dict_fields(&record.fields).next().map(|_| record.identity.clone()).unwrap_or_default()
    }

    fn breakage(&self, old: &Record, new: Option<&Record>) -> Option<String> {
        let is_in_dict =
            |record: &Record| !record.is_document() && dict_fields(&record.fields).count() > 0;
        let id = &old.identity.id;
        let fate = match new.filter(|new| is_in_dict(new)) {
            _ if !is_in_dict(old) => return None,
            Some(new) if new.identity.id == *id => return None,
            Some(new) => format!("is now {}", new.identity.id),
            None => "is gone from the dict".to_owned(),
        };
        Some(format!("the id {id} {fate}, so saved games that hold it no longer load"))
    }
}

/// The fields of a record that are stored in the dict. It has no entry there if there are none.
pub(crate) fn dict_fields(fields: &Node) -> impl Iterator<Item = &Node> {
    fields.children().iter().filter(|field| field.name != ID && field.name != NAMES)
}

/// A record's display names, each named after its language.
pub(crate) fn display_names(fields: &Node) -> &[Node] {
    fields.child(NAMES).map_or(&[], Node::children)
}
