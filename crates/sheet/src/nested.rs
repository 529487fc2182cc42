//! Lists of records inside records, such as a metatype's metavariants, which get a sheet of their
//! own.
//!
//! Each item is shown as a record with one more field, which names its parent. The heading of that
//! column says which list the sheet holds, so the sheet is understood under any name.

use foldhash::HashMap;
use loreport_ir::{Identity, Model, Node, Record, Schema, Str, Value};
use loreport_shape::{Field, Form};

use crate::columns::{Columns, PARENT};
use crate::row::parts;

const HEADING_START: &str = "belongs to ";

/// One list field of one kind of record.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NestedList {
    /// The kind of the records that have the list.
    pub(crate) parent: Str,
    pub(crate) field: Str,
    /// The element name of the items. It is empty in JSON and YAML.
    pub(crate) item: Str,
}

impl NestedList {
    /// The lists of `records` that deserve a sheet. `shape` is learned from those records.
    pub(crate) fn find(records: &[&Record], shape: &Field, columns: &Columns<'_>) -> Vec<Self> {
        let lists = shape.children().iter().filter_map(|field| {
            let item = field.item().filter(|item| holds_records(field, item))?;
            let (field, item) = (field.name().into(), item.name().into());
            Some(Self { parent: columns.kind.into(), field, item })
        });
        lists.filter(|list| list.suits_a_sheet(records, columns)).collect()
    }

    fn suits_a_sheet(&self, records: &[&Record], columns: &Columns<'_>) -> bool {
        let owners = || records.iter().filter(|record| !self.items(&record.fields).is_empty());
        let holds_only_items = |record: &&Record| {
            let (fields, flat) = (&record.fields, columns.flatten(&record.fields));
            !record.identity.is_empty()
                && flat.child(&self.field) == fields.child(&self.field)
                && self.items(fields).iter().all(|child| self.is_item(child))
        };
        let has_text = |record: &&Record| {
            record
                .fields
                .child(&self.field)
                .is_some_and(|list| list.value.scalar().is_some_and(|text| !text.is_empty()))
        };
        // Where the order of the items has an effect, sorting their rows would seem to change it.
        let is_unordered = columns.model() == Model::Typed
            || columns.schema.traits(&[&self.parent, &self.field]).keyed;
        let declared: Vec<_> =
            columns.declared.iter().filter(|column| column.path[0] == self.field).collect();
        // A mentor's choices fit its numbered columns, and the choices of a translation do not.
        let has_own_columns = || {
            let is_spread = |record: &&&Record| {
                let parts = parts(&record.fields, columns);
                parts
                    .iter()
                    .any(|part| part.address.len() > 1 && part.address[0].name == self.field)
            };
            let half = owners().count().div_ceil(2);
            declared.iter().all(|column| column.path.len() == 1)
                || owners().filter(is_spread).take(half).count() == half
        };
        is_unordered
            // A list inside a group has a dotted name, which no record has.
            && records.iter().any(|record| record.fields.child(&self.field).is_some())
            && Self::from_heading(&self.heading()).as_ref() == Some(self)
            && !records.iter().any(has_text)
            && owners().all(holds_only_items)
            && (declared.is_empty() || !has_own_columns())
    }

    /// The heading of the parent's column: `belongs to metatype (metavariants/metavariant)`.
    pub(crate) fn heading(&self) -> String {
        let slash = if self.item.is_empty() { "" } else { "/" };
        format!("{HEADING_START}{} ({}{slash}{})", self.parent, self.field, self.item)
    }

    pub(crate) fn from_heading(heading: &str) -> Option<Self> {
        let inside = heading.trim().strip_prefix(HEADING_START)?.strip_suffix(')')?;
        let (parent, path) = inside.rsplit_once(" (")?;
        let (field, item) = path.split_once('/').unwrap_or((path, ""));
        Some(Self { parent: parent.into(), field: field.into(), item: item.into() })
    }

    /// The kind of the list's table: `metatype/metavariants`.
    pub(crate) fn table(&self) -> String {
        format!("{}/{}", self.parent, self.field)
    }

    /// The records that may have the list, each with its position.
    pub(crate) fn parents<'r>(
        &self,
        records: &'r [Record],
    ) -> impl Iterator<Item = (usize, &'r Record)> {
        records.iter().enumerate().filter(|(_, record)| record.kind() == self.parent)
    }

    /// What an item is called while it is a row.
    pub(crate) fn kind(&self) -> &str {
        if self.item.is_empty() { &self.field } else { &self.item }
    }

    /// The items in the record that has these `fields`.
    pub(crate) fn items<'a>(&self, fields: &'a Node) -> &'a [Node] {
        fields.child(&self.field).map_or(&[], Node::children)
    }

    /// Whether `child`, which stands in the list, is shown as a row.
    pub(crate) fn is_item(&self, child: &Node) -> bool {
        child.name == self.item && matches!(child.value, Value::Map(_))
    }

    /// The items in `fields` as records, whose parent is called `reference`.
    pub(crate) fn rows(&self, fields: &Node, reference: &str, schema: &dyn Schema) -> Vec<Record> {
        let row = |item: &Node| {
            let mut row = Node { name: self.kind().into(), ..item.clone() };
            row.children_mut().push(Node::leaf(PARENT, reference));
            Record::new(row, schema)
        };
        self.items(fields).iter().filter(|child| self.is_item(child)).map(row).collect()
    }

    /// The item that a row stands for.
    pub(crate) fn item_of(&self, mut row: Node) -> Node {
        row.remove(PARENT);
        if !self.item.is_empty() {
            row.value = Value::markup(row.children().to_vec());
        }
        Node { name: self.item.clone(), ..row }
    }
}

/// Whether the items of a list are records of their own. Those that are little more than a name,
/// as a weapon's accessories are, read better in one cell beside their owner.
fn holds_records(list: &Field, item: &Field) -> bool {
    let usual_fields = item.children().iter().filter(|field| field.presence() >= 0.5).count();
    list.form() == Form::List && !list.repeats() && item.key().is_some() && usual_fields >= 2
}

/// What each of some records is called in the parent's column: its name, with its id where another
/// has that name, and with a number where even that does not tell them apart.
pub(crate) fn references<'a>(identities: impl IntoIterator<Item = &'a Identity>) -> Vec<String> {
    let identities: Vec<_> = identities.into_iter().collect();
    let mut namesakes: HashMap<&str, usize> = HashMap::default();
    for identity in &identities {
        *namesakes.entry(identity.label()).or_default() += 1;
    }
    let mut seen: HashMap<String, usize> = HashMap::default();
    let reference = |identity: &Identity| {
        let is_shared = namesakes[identity.label()] > 1;
        let text = if is_shared { with_id(identity) } else { identity.label().to_owned() };
        let count = seen.entry(text.clone()).or_default();
        *count += 1;
        if *count == 1 { text } else { format!("{text} ({count})") }
    };
    identities.iter().copied().map(reference).collect()
}

/// `Elf (its id)`.
pub(crate) fn with_id(identity: &Identity) -> String {
    if identity.id.is_empty() || identity.name.is_empty() {
        return identity.label().to_owned();
    }
    format!("{} ({})", identity.name, identity.id)
}
