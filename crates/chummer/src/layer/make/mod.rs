//! Makes the `custom_` and `amend_` files that turn one version of a data file into another.
//!
//! Every edit names its operation and every key is an `xpathfilter`. If a later release of the
//! game drops a target, such an amend does nothing, where the usual spelling adds an empty record.

mod selectors;

use foldhash::{HashMap, HashSet};
use loreport_ir::{Identity, Node, Schema, Span, Str, TEXT, Value};
use uuid::Uuid;

use self::selectors::{Selector, Selectors};
use super::controls::{self, OPERATION, keeping, own_key, shell};
use crate::ROOT;
use crate::schema::ChummerSchema;

/// Each edit inside a record, and each record that has no key, costs a search of its siblings.
/// Past this many in one element, which no real file nears, the element is replaced whole.
const MAX_SEARCHES: usize = 256;

/// For each of the new nodes, which of the old ones it was.
pub type PairNodes<'a> = dyn Fn(&[Node], &[Node]) -> Vec<Option<usize>> + 'a;

/// The roots of a layer's files, where it needs them.
#[derive(Debug)]
pub struct LayerFiles {
    /// The new records.
    pub custom: Option<Node>,
    /// The other changes. An edit has the span of what it changes.
    pub amend: Option<Node>,
}

impl LayerFiles {
    /// The sections that the amend file replaces whole, because no smaller edit gives the data.
    pub fn replaced_sections(&self) -> impl Iterator<Item = &str> {
        let sections = self.amend.iter().flat_map(Node::elements);
        let replaced = sections.filter(|section| section.text_of(OPERATION) == Some("replace"));
        replaced
            .filter(|section| section.elements().next().is_some())
            .map(|section| section.name.as_str())
    }
}

/// Makes the layer that turns `base` into `edited`, comparing only what is [`loaded`].
pub fn make(base: &Node, edited: &Node, pair: &PairNodes<'_>) -> LayerFiles {
    let (base, edited) = (loaded(base), loaded(edited));
    let schema = ChummerSchema::new(crate::SR5, None);
    let mut maker = AmendMaker { schema, pair, base: &base, path: Vec::new(), custom: Vec::new() };
    let amends = maker.edits(&base, &edited).unwrap_or_default();
    let file = |sections: Vec<Node>| (!sections.is_empty()).then(|| Node::map(ROOT, sections));
    LayerFiles { custom: file(maker.custom), amend: file(amends) }
}

/// A data file without what Chummer never reads: the root's attributes and text between records.
pub fn loaded(root: &Node) -> Node {
    let section = |section: &Node| match section.elements().next() {
        Some(_) => keeping(section, |child| (child.name != TEXT).then(|| child.clone())),
        None => section.clone(),
    };
    root.with_value(Value::markup(root.elements().map(section).collect()))
}

/// The root of `manifest.xml` for a folder with this name. The GUID follows from the name.
pub fn manifest(folder: &str) -> Node {
    let guid = Uuid::new_v5(&Uuid::NAMESPACE_URL, format!("loreport:layer:{folder}").as_bytes());
    let description = [Node::leaf("text", folder), Node::leaf("lang", "en-us")];
    let fields = [
        Node::leaf("guid", guid.to_string()),
        Node::leaf("version", "1.0"),
        Node::map("descriptions", [Node::map("description", description)]),
    ];
    Node::map("manifest", fields)
}

struct AmendMaker<'a> {
    schema: ChummerSchema,
    pair: &'a PairNodes<'a>,
    base: &'a Node,
    /// The names from the section down to the element whose children are being compared.
    path: Vec<Str>,
    custom: Vec<Node>,
}

impl AmendMaker<'_> {
    /// The amends that give `old` the children of `new`, unless it must be replaced whole. Changes
    /// come first and removals run backwards, so a position holds until it is used.
    fn edits(&mut self, old: &Node, new: &Node) -> Option<Vec<Node>> {
        let has_text = |node: &Node| node.child(TEXT).is_some() || !node.text().is_empty();
        if has_text(old) || has_text(new) || attributes(old) != attributes(new) {
            return None;
        }
        let [was, now] = [old, new].map(|node| node.elements().cloned().collect::<Vec<_>>());
        let (became, mut added) = self.match_up(&was, &now);
        let selectors = Selectors::new(&was, &became, &added);
        let touched = (0..was.len())
            .filter(|&at| became[at].is_none_or(|counterpart| !self.same(&was[at], counterpart)));
        let touched: Vec<_> =
            touched.map(|at| (at, selectors.of(at, self.repeats(&was[at])))).collect();
        let searches = match self.path.len() {
            0 => 0,
            1 => touched.iter().filter(|(_, selector)| selector.key.is_none()).count(),
            _ => touched.len() + added.len(),
        };
        if searches > MAX_SEARCHES {
            return None;
        }
        let (mut changes, mut removals) = (Vec::new(), Vec::new());
        for (at, selector) in touched {
            match became[at] {
                Some(new) => changes.extend(self.change(&was[at], new, &selector)),
                None => removals.push(selector.aim(edit(&was[at].with_value("".into()), "remove"))),
            }
        }
        self.move_to_custom(old, &mut added);
        let additions =
            added.into_iter().map(|addition| edit(addition, "addnode").at(Span::default()));
        Some(changes.into_iter().chain(removals.into_iter().rev()).chain(additions).collect())
    }

    /// What each old child becomes, and the children to add. An amend can only add at the end, so
    /// where order counts, whatever follows a new or moved child is removed and added again.
    fn match_up<'n>(
        &self,
        was: &[Node],
        now: &'n [Node],
    ) -> (Vec<Option<&'n Node>>, Vec<&'n Node>) {
        let is_records =
            self.path.len() == 1 && now.iter().any(|item| item.elements().next().is_some());
        let is_keyed = self.is_keyed(&[]);
        let (mut became, mut added) = (vec![None; was.len()], Vec::new());
        let mut earliest: HashMap<&str, usize> = HashMap::default();
        for (new, old) in now.iter().zip((self.pair)(was, now)) {
            let earliest = earliest.entry(if is_keyed { &new.name } else { "" }).or_default();
            match old.filter(|&old| may_become(&was[old], new) && (is_records || old >= *earliest))
            {
                Some(old) => (became[old], *earliest) = (Some(new), old + 1),
                None => {
                    added.push(new);
                    *earliest = usize::MAX;
                }
            }
        }
        (became, added)
    }

    /// Makes the amend that turns `old` into `new`. `None` if the custom file covers the whole
    /// change.
    fn change(&mut self, old: &Node, new: &Node, selector: &Selector) -> Option<Node> {
        let whole = selector.aim(edit(new, "replace")).at(old.span);
        self.path.push(old.name.clone());
        let edits = self.edits(old, new);
        let is_inside_record = self.path.len() > 2;
        self.path.pop();
        let Some(mut edits) = edits else { return Some(whole) };
        if edits.is_empty() {
            return None;
        }
        if let Some(key) = &selector.key {
            // The element is lost to the amend once its key has changed.
            edits.sort_by_key(|edit| edit.name == key);
            if edits.iter().filter(|edit| edit.name == key).map(steps).sum::<usize>() > 1 {
                return Some(whole);
            }
        }
        let piecemeal = selector.aim(Node::element(old.name.clone(), edits)).at(old.span);
        Some(if is_inside_record && size(&whole) < size(&piecemeal) { whole } else { piecemeal })
    }

    /// Moves out of `added`, the new children of `parent`, those that can go in the custom file.
    fn move_to_custom(&mut self, parent: &Node, added: &mut Vec<&Node>) {
        let namesakes = |name| self.base.all(name);
        match self.path.len() {
            0 => {
                let mut seen = HashSet::default();
                let is_new = |section: &mut &Node| {
                    self.base.child(&section.name).is_none() && seen.insert(section.name.clone())
                };
                self.custom.extend(added.extract_if(.., is_new).cloned());
            }
            1 if !added.is_empty() && namesakes(&parent.name).count() == 1 => {
                let fields = parent.elements().flat_map(Node::elements);
                let keys = fields.filter(|field| matches!(&*field.name, "id" | "name"));
                let taken: HashSet<(Str, Str)> =
                    keys.map(|key| (key.name.clone(), controls::string(key).into())).collect();
                let is_free =
                    |record: &mut &Node| own_key(record).is_none_or(|key| !taken.contains(&key));
                let mut section = shell(parent);
                section.children_mut().extend(added.extract_if(.., is_free).cloned());
                if section.elements().next().is_some() {
                    self.custom.push(section);
                }
            }
            _ => {}
        }
    }

    /// Whether two children hold the same data, whatever the order of their named fields.
    fn same(&self, old: &Node, new: &Node) -> bool {
        old == new || self.sorted(old, &mut Vec::new()) == self.sorted(new, &mut Vec::new())
    }

    fn sorted<'n>(&self, node: &'n Node, below: &mut Vec<&'n str>) -> Node {
        if node.children().is_empty() {
            return node.clone();
        }
        below.push(&node.name);
        let mut children: Vec<_> =
            node.children().iter().map(|child| self.sorted(child, below)).collect();
        let is_keyed = self.is_keyed(below) && node.child(TEXT).is_none();
        children.sort_by_key(|child| {
            (child.is_element(), (is_keyed || child.is_attribute()).then(|| child.name.clone()))
        });
        below.pop();
        Node::map(node.name.clone(), children)
    }

    fn is_keyed(&self, below: &[&str]) -> bool {
        self.schema.traits(&self.field_path(below)).keyed
    }

    fn repeats(&self, child: &Node) -> bool {
        let path: Vec<_> = self.path.iter().chain([&child.name]).map(Str::as_str).collect();
        self.schema.traits(&path).repeats
    }

    /// The path as the schema knows it, from the record down.
    fn field_path<'p>(&'p self, below: &[&'p str]) -> Vec<&'p str> {
        self.path.iter().map(Str::as_str).chain(below.iter().copied()).skip(1).collect()
    }
}

/// `content` as an amend with this operation.
fn edit(content: &Node, operation: &str) -> Node {
    let mut edit = content.clone();
    edit.children_mut().insert(0, Node::leaf(OPERATION, operation));
    edit
}

/// A record with another id and another name is a new one, however alike the rest is. Saved
/// characters that have the old one must not be handed the new.
fn may_become(old: &Node, new: &Node) -> bool {
    let [was, now] = [old, new].map(Identity::conventional);
    old.name == new.name && (was.id.is_empty() || was.id == now.id || was.name == now.name)
}

fn attributes(element: &Node) -> HashSet<&Node> {
    element.children().iter().filter(|child| child.is_attribute()).collect()
}

/// How many operations Chummer carries out for an amend.
fn steps(amend: &Node) -> usize {
    if amend.child(OPERATION).is_some() { 1 } else { amend.elements().map(steps).sum() }
}

/// How many values an amend sets or removes. Each is one that a later release cannot correct.
fn size(amend: &Node) -> usize {
    amend.elements().map(size).sum::<usize>().max(1)
}
