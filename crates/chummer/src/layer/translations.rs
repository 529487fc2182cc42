//! Finds the entries of a language file that translate nothing.

use foldhash::HashMap;
use loreport_ir::wording::shorten;
use loreport_ir::{Diagnostic, Node, Span};

use crate::ROOT;

/// The lists inside a record whose items are translated too.
const NESTED: [&str; 5] = ["choices", "specs", "metavariants", "talents", "versions"];

/// A finding for each entry of `language` that translates something in `old`, a version of the
/// data file `table`, and nothing in `new`.
pub fn orphaned_translations(
    language: &Node,
    table: &str,
    old: &Node,
    new: &Node,
) -> Vec<Diagnostic> {
    let file = format!("{table}.xml");
    let mut found = Vec::new();
    for part in language.all(ROOT).filter(|part| part.text_of("@file") == Some(&file)) {
        for section in part.elements() {
            orphans(section, [old, new], None, &mut found);
        }
    }
    found
}

fn orphans(list: &Node, parents: [&Node; 2], record: Option<&str>, found: &mut Vec<Diagnostic>) {
    let [old, new] = parents.map(|parent| Items::under(parent, &list.name));
    for entry in list.elements() {
        let Some(was) = old.find(entry) else { continue };
        let name = english(entry);
        let record = record.unwrap_or(name);
        match new.find(entry) {
            Some(now) => (entry.elements().filter(|child| NESTED.contains(&&*child.name)))
                .for_each(|nested| orphans(nested, [was, now], Some(record), found)),
            None => found.push(orphan(&entry.name, name, record, entry.span)),
        }
    }
}

fn orphan(tag: &str, name: &str, record: &str, span: Span) -> Diagnostic {
    let message =
        format!("the {tag} \"{}\" is gone or renamed, so its translation is lost", shorten(name));
    let problem = Diagnostic::warning("orphaned-translation", message)
        .about([name])
        .help("give the entry the new English name, or delete it");
    Diagnostic { record: Some(record.to_owned()), ..problem.at(span) }
}

/// A record goes by its name, and an item of a plain list by its text.
fn english(item: &Node) -> &str {
    item.text_of("name").unwrap_or_else(|| item.text())
}

/// Indexes the items of a list by id and by name. Where two share a key, the first wins.
#[derive(Default)]
struct Items<'a> {
    by_id: HashMap<(&'a str, String), &'a Node>,
    by_name: HashMap<(&'a str, &'a str), &'a Node>,
}

impl<'a> Items<'a> {
    fn under(parent: &'a Node, list: &'a str) -> Self {
        let mut items = Self::default();
        for item in parent.all(list).flat_map(Node::elements) {
            if let Some(id) = Self::id(item) {
                items.by_id.entry(id).or_insert(item);
            }
            items.by_name.entry((&item.name, english(item))).or_insert(item);
        }
        items
    }

    fn id(item: &Node) -> Option<(&str, String)> {
        Some((&item.name, item.text_of("id").filter(|id| !id.is_empty())?.to_lowercase()))
    }

    fn find(&self, entry: &'a Node) -> Option<&'a Node> {
        let by_id = Self::id(entry).and_then(|id| self.by_id.get(&id));
        by_id.or_else(|| self.by_name.get(&(&entry.name, english(entry)))).copied()
    }
}
