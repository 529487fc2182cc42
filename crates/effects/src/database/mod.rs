//! A Fantasy Grounds database as records, and back.
//!
//! The entries of every `effects` list are records, at any depth, and so are Edges, items and the
//! like. All else stays in the document record. Effects in prose are typed wherever they stand.

mod entry;
pub(crate) mod guest;
pub(crate) mod ids;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::outline::{self, Part, Placed};
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Node, Record, Result, SECTION_FIELD, Str, Value};

use crate::schema::Fields;
use crate::{EDGE, EFFECT, prose};

const ROOT: &str = "root";
/// The document's field for a root element of another name.
const ROOT_FIELD: &str = "#root";

/// The name of an effect list, and the address of the master list.
pub(crate) const EFFECTS: &str = "effects";
const CATEGORY: &str = "category";

/// The lists whose entries are always records, with the kind of those records.
const LISTS: [(&str, &str); 8] = [
    (EFFECTS, EFFECT),
    ("edges", EDGE),
    ("hindrances", "hindrance"),
    ("special", "ability"),
    ("invlist", "item"),
    ("weaponlist", "weapon"),
    ("armorlist", "armor"),
    ("powerlist", "power"),
];

/// Lists that other rulesets have too. Their entries are records if one of them has an effect.
const LIBRARIES: [(&str, &str); 11] = [
    ("edge", EDGE),
    ("hindrance", "hindrance"),
    ("item", "item"),
    ("items", "item"),
    ("inventorylist", "item"),
    ("weapon", "weapon"),
    ("weapons", "weapon"),
    ("armor", "armor"),
    ("armors", "armor"),
    ("power", "power"),
    ("powers", "power"),
];

pub(crate) fn recognises(root: &Node) -> bool {
    let mut has_ids = false;
    let is_marked = ["@release", "@dataversion", EFFECTS].iter().any(|it| root.child(it).is_some());
    if root.name == ROOT && !is_marked {
        root.walk(&mut |node| has_ids |= ids::number(node).is_some());
    }
    root.name == ROOT && (is_marked || has_ids)
}

pub(crate) fn read(root: &Node) -> Vec<Record> {
    let (mut frame, placed) = outline::split(&prose::read_all(root), &classify);
    let mut taken = ids::Taken::default();
    let mut records = Vec::with_capacity(placed.len() + 1);
    for Placed { section, node } in placed {
        let mut fields = entry::read(kind_at(&section).unwrap_or(EFFECT), &node);
        let placement = fields.children_mut();
        placement.extend(taken.fields(&section, &node.name));
        placement.extend((section != EFFECTS).then(|| Node::leaf(SECTION_FIELD, section)));
        records.push(Record::new(fields, &Fields));
    }
    let name = std::mem::replace(&mut frame.name, DOCUMENT.into());
    frame.children_mut().extend((name != ROOT).then(|| Node::leaf(ROOT_FIELD, name)));
    records.push(Record::new(frame, &Fields));
    records
}

pub(crate) fn write(dataset: &Dataset) -> Result<Node> {
    let mut frame = dataset.document().map_or_else(fresh_frame, |it| it.fields.clone());
    frame.name = frame.remove(ROOT_FIELD).map_or(ROOT.into(), |name| name.text().into());
    frame.value = Value::markup(frame.children().to_vec());

    let mut taken = ids::Taken::default();
    let mut last_sections: HashMap<&str, Str> = HashMap::new();
    let placed = dataset.items().map(|record| {
        let mut fields = record.fields.clone();
        let section = match fields.remove(SECTION_FIELD) {
            Some(section) => section.text().into(),
            None if record.kind() == EFFECT => EFFECTS.into(),
            None => last_sections.get(record.kind()).cloned().unwrap_or_default(),
        };
        if kind_at(&section) != Some(record.kind()) {
            return Err(homeless(record).into());
        }
        last_sections.insert(record.kind(), section.clone());
        let name = taken.element_name(&section, &mut fields);
        Ok(Placed { section, node: Node { name, ..entry::write(&fields)? } })
    });
    let mut root = outline::join(&frame, placed.collect::<Result<Vec<_>>>()?);
    ids::name_new_entries(&mut root);
    prose::write_all(&root)
}

/// The root's attributes are those that Savage Worlds exporters write.
fn fresh_frame() -> Node {
    let attributes = [Node::leaf("@version", "4"), Node::leaf("@release", "5.2|CoreRPG:4")];
    Node::map(ROOT, attributes.into_iter().chain([Node::leaf(EFFECTS, "")]))
}

fn homeless(record: &Record) -> Diagnostic {
    Diagnostic::error("unwritable", format!("there is no list for {}", record.title()))
        .help("give it the `#section` of a list of its kind, such as `character/edges`")
        .on(record, &record.fields)
}

pub(crate) fn is_in_master_list(record: &Record) -> bool {
    let section = record.fields.text_of(SECTION_FIELD);
    record.kind() == EFFECT && section.is_none_or(|section| list_address(section) == EFFECTS)
}

/// The address of the list that `section` is, or is a category of.
fn list_address(section: &str) -> &str {
    let is_category = |step: &str| step.split('[').next() == Some(CATEGORY);
    section.rsplit_once('/').filter(|(_, last)| is_category(last)).map_or(section, |(list, _)| list)
}

fn kind_at(section: &str) -> Option<&'static str> {
    let name = list_address(section).rsplit('/').next()?.split('[').next()?;
    kind_in(&LISTS, name).or_else(|| kind_in(&LIBRARIES, name))
}

fn kind_in(lists: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    lists.iter().find(|(list, _)| *list == name).map(|(_, kind)| *kind)
}

fn classify(ancestors: &[&Node]) -> Vec<Part> {
    let (list, parent) = match *ancestors {
        [_, .., list, parent] if parent.name == CATEGORY => (list.name.as_str(), parent),
        [_, .., parent] => (parent.name.as_str(), parent),
        [root] => ("", root),
        [] => return Vec::new(),
    };
    let holds_records = kind_in(&LISTS, list).is_some()
        || (kind_in(&LIBRARIES, list).is_some() && holds(parent, prose::is_effect));
    let part = |child: &Node| {
        let has_fields = child.elements().next().is_some() && child.child("@type").is_none();
        let is_entry = (has_fields || ids::number(child).is_some()) && child.name != CATEGORY;
        // An item with an effect list of its own stays in the frame, so that the list is lifted.
        let is_whole = || list == EFFECTS || !holds(child, is_effect_list);
        match holds_records && is_entry && is_whole() {
            true => Part::Record,
            false if has_fields => Part::Section,
            false => Part::Other,
        }
    };
    parent.children().iter().map(part).collect()
}

fn is_effect_list(node: &Node) -> bool {
    node.name == EFFECTS && node.elements().any(|entry| entry.elements().next().is_some())
}

fn holds(node: &Node, wanted: fn(&Node) -> bool) -> bool {
    node.elements().any(|child| wanted(child) || holds(child, wanted))
}
