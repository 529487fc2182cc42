//! How Chummer finds the record that an entry of a language file translates.

use foldhash::HashMap;
use loreport_ir::{Node, TEXT};

/// The lists inside a record whose items are translated too.
pub const NESTED: [&str; 5] = ["choices", "specs", "metavariants", "talents", "versions"];

/// What an item is called: a record's name, a string's key, a tip's text, or else its own text.
pub fn english(item: &Node) -> &str {
    let field = ["name", "key", "text"].iter().find_map(|field| item.text_of(field));
    field.unwrap_or_else(|| item.text())
}

/// Whether Chummer uses the last of several entries like this one, and not the first. Each interface
/// string and each `translate` attribute overwrites the one before.
pub(super) fn is_overwriting(entry: &Node) -> bool {
    entry.child("key").is_some() || entry.elements().next().is_none()
}

/// `item` with only what identifies it. This is also how a new entry for it starts.
pub(super) fn identity(item: &Node) -> Node {
    Node::element(item.name.clone(), identifying(item).map(|(name, text)| Node::leaf(name, text)))
}

/// The names and texts of the fields that identify `item`, in the order of a new entry.
pub(super) fn identifying(item: &Node) -> impl Iterator<Item = (&'static str, &str)> {
    let field = |name: &'static str| Some((name, item.text_of(name)?));
    let own_text = Some((TEXT, item.text())).filter(|(_, text)| !text.trim().is_empty());
    let label = field("name").or_else(|| field("key")).or_else(|| field("text"));
    [field("id"), label.or(own_text)].into_iter().flatten()
}

/// The items of a list by what an entry can know them by. The first with a key has it.
#[derive(Default)]
pub struct ItemIndex<'a> {
    pub(super) all: Vec<&'a Node>,
    by_id: HashMap<(&'a str, String), usize>,
    by_name: HashMap<(&'a str, &'a str), usize>,
}

impl<'a> ItemIndex<'a> {
    /// The items of every child of `parent` that is called `list`.
    pub fn under(parent: &'a Node, list: &str) -> Self {
        let lists = parent.children().iter().filter(|child| child.name == list);
        let mut items = Self { all: lists.flat_map(Node::elements).collect(), ..Self::default() };
        for (position, &item) in items.all.iter().enumerate() {
            if let Some(id) = Self::id(item) {
                items.by_id.entry(id).or_insert(position);
            }
            items.by_name.entry((&item.name, english(item))).or_insert(position);
        }
        items
    }

    fn id(item: &Node) -> Option<(&str, String)> {
        Some((&item.name, item.text_of("id").filter(|id| !id.is_empty())?.to_lowercase()))
    }

    /// The item that `entry` translates: the first with its id, or else the first with its name.
    pub fn find(&self, entry: &'a Node) -> Option<&'a Node> {
        self.position(entry).map(|position| self.all[position])
    }

    pub(super) fn position(&self, entry: &'a Node) -> Option<usize> {
        let by_id = Self::id(entry).and_then(|id| self.by_id.get(&id));
        by_id.or_else(|| self.by_name.get(&(&entry.name, english(entry)))).copied()
    }
}
