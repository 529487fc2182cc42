//! What a format knows about its fields. The differ, the reports and the IR file ask here, and so
//! need no knowledge of any game.

use crate::{Identity, Node, Record, Reference, Str, Value};

/// The names from a record's kind down to a field: `["mentor", "choices", "choice"]`. A list item
/// adds an empty name. Meaning depends on the whole path, never on the last name alone.
pub type FieldPath<'a> = [&'a str];

/// Which values a format's fields can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// As in XML: every leaf is text, and a list is a name that repeats.
    Markup,
    /// As in YAML and JSON: scalars have types, and lists are values.
    Typed,
}

/// What is known of one field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    /// The name may occur several times under its parent ([`Model::Markup`] only).
    pub repeats: bool,
    /// The game looks the children up by name, so their order is presentation. Children that
    /// share a name still keep their order as data.
    pub keyed: bool,
    /// A mere wrapper, left out where a path is shown to a person.
    pub wrapper: bool,
}

/// A format's knowledge of the fields of one dataset.
pub trait Schema: Send + Sync {
    /// Which values the fields can hold.
    fn model(&self) -> Model;

    /// The id and name of a record with these fields.
    fn identify(&self, fields: &Node) -> Identity {
        Identity::conventional(fields)
    }

    /// What is known of the field at `path`, or of the record itself for a path of one name.
    fn traits(&self, path: &FieldPath<'_>) -> Traits;

    /// Whether the order of the records has an effect in the game.
    fn records_are_ordered(&self) -> bool {
        false
    }

    /// The usual order of the children of the field at `path`.
    fn usual_order(&self, _path: &FieldPath<'_>) -> &[&str] {
        &[]
    }

    /// Adds the fields that the game requires and a user need not type. `None` if none is missing.
    /// A field that was missing in `before`, the record before the edit, is not added.
    fn complete(&self, _fields: &Node, _before: Option<&Node>) -> Option<Node> {
        None
    }

    /// What tells the field at `path` from siblings of the same name.
    fn identify_item(&self, _path: &FieldPath<'_>, item: &Node) -> Identity {
        Identity::conventional(item)
    }

    /// The id of a record or a nested entry, if it is merely the next free number, as `id-00002`
    /// is. It must be the entry's name, or the text of one of its `#` fields. A merge may change it.
    fn serial_id<'a>(&self, _entry: &'a Node) -> Option<&'a str> {
        None
    }

    /// What to call the field at `path` for a person, where its name will not do.
    fn caption(&self, _path: &FieldPath<'_>, _field: &Node) -> Option<String> {
        None
    }

    /// The whole field in plain words on one line, such as `Perception (10)`. A diff shows a
    /// changed field in these words, unless they are the same for both versions.
    fn describe(&self, _path: &FieldPath<'_>, _field: &Node) -> Option<String> {
        None
    }

    /// A remark that `show` prints beside the field, or beside the record's title.
    fn explain(&self, _path: &FieldPath<'_>, _field: &Node) -> Option<String> {
        None
    }

    /// What the field at `path` names, or `None` to leave that to be learned. `nodes` lead from the
    /// record to the field. There are none when the question is about the field in general.
    fn reference(&self, _path: &FieldPath<'_>, _nodes: &[&Node]) -> Option<Reference> {
        None
    }

    /// The id and the name by which other records refer to `record`.
    fn referred_to_as(&self, record: &Record) -> Identity {
        record.identity.clone()
    }

    /// Whether `field` holds formatted text, whose paragraphs and tags follow no rule.
    fn is_prose(&self, _field: &Node) -> bool {
        false
    }

    /// Whether the records are whole, so that one may be judged by the shape of the others. The
    /// records of an amend file are only fragments.
    fn has_whole_records(&self) -> bool {
        true
    }

    /// Whether one table may hold things of several sorts, which a field such as `type` tells apart.
    fn has_mixed_records(&self) -> bool {
        false
    }

    /// If the nested values of this kind of record are columns, such as `system.cost`: the paths of
    /// the groups that stay in one cell all the same.
    fn whole_groups(&self, _kind: &str) -> Option<&[Vec<Str>]> {
        None
    }

    /// Describes what breaks when `old` becomes `new`, or is removed.
    fn breakage(&self, old: &Record, new: Option<&Record>) -> Option<String> {
        match new {
            _ if old.is_document() => None,
            None => Some("removed".to_owned()),
            Some(new) => (!old.identity.id.is_empty() && old.identity.id != new.identity.id)
                .then(|| format!("its id is no longer {}", old.identity.id)),
        }
    }
}

/// Where a new child called `name` belongs among `siblings`: after the last one that `order` puts
/// no later. A name that `order` lacks goes at the end.
pub fn usual_position(order: &[&str], siblings: &[Node], name: &str) -> usize {
    let rank = |name: &str| order.iter().position(|usual| *usual == name);
    let Some(own) = rank(name) else { return siblings.len() };
    let precedes = |node: &Node| node.is_attribute() || rank(&node.name).is_some_and(|r| r <= own);
    siblings.iter().rposition(precedes).map_or(0, |index| index + 1)
}

/// `fields` with children that were tacked on at the end moved to their usual place, at any
/// depth. `None` if all are in place.
pub fn place_new_fields(schema: &dyn Schema, fields: &Node) -> Option<Node> {
    place_under(schema, &mut Vec::new(), fields)
}

fn place_under<'a>(schema: &dyn Schema, path: &mut Vec<&'a str>, node: &'a Node) -> Option<Node> {
    if node.children().is_empty() {
        return None;
    }
    path.push(&node.name);
    let mut placed: Option<Node> = None;
    for (index, child) in node.children().iter().enumerate() {
        if let Some(child) = place_under(schema, path, child) {
            placed.get_or_insert_with(|| node.clone()).children_mut()[index] = child;
        }
    }
    let order = schema.usual_order(path);
    path.pop();
    let rank = |node: &Node| order.iter().position(|usual| *usual == node.name);
    let mut highest = None;
    let first_misplaced = node.children().iter().position(|child| {
        let own = rank(child);
        highest = highest.max(own);
        own.is_some() && own < highest
    });
    // Anything more than a short run at the end is an order that somebody chose.
    let is_tacked_on = |&first: &usize| {
        let (settled, added) = node.children().split_at(first);
        let highest = settled.iter().filter_map(rank).max();
        added.len() <= settled.len() && added.iter().all(|child| rank(child) < highest)
    };
    if let Some(first) = first_misplaced.filter(is_tacked_on) {
        let children = placed.get_or_insert_with(|| node.clone()).children_mut();
        for child in children.split_off(first) {
            children.insert(usual_position(order, children, &child.name), child);
        }
    }
    placed
}

impl Record {
    /// A record of the kind that `fields` is named after. Bare text becomes a `#text` field.
    pub fn new(mut fields: Node, schema: &dyn Schema) -> Self {
        if !matches!(fields.value, Value::Map(_)) {
            fields.children_mut();
        }
        Self { identity: schema.identify(&fields), fields }
    }
}
