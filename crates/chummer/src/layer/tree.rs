//! A data file while it is being layered: a tree that can be walked in every direction, edited in
//! constant time and searched by key.
//!
//! A node is only ever added at the end of its parent or refilled in place, so among siblings the
//! order of the ids is the order in the document.

use std::borrow::Cow;
use std::iter::successors;

use foldhash::HashMap;
use loreport_ir::limits::MAX_FILE_BYTES;
use loreport_ir::{Diagnostic, Node, Result, Span, Str, TEXT, Value};

/// A node of a [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id(u32);

/// What XPath calls the root: the parent of the root element.
pub(super) const DOCUMENT: Id = Id(0);
/// The root element.
pub(super) const ROOT: Id = Id(1);

/// Up to this many children are searched faster than they are indexed.
const FEW: usize = 16;

#[derive(Default)]
struct TreeNode {
    name: Str,
    /// The content of an attribute or a run of text. An element's text is a child.
    text: Str,
    span: Span,
    parent: Option<Id>,
    first: Option<Id>,
    last: Option<Id>,
    previous: Option<Id>,
    next: Option<Id>,
}

/// The children of one parent by the value of one field.
#[derive(Default)]
struct ByValue {
    /// May also list children that have since changed or gone.
    holders: HashMap<Str, Vec<Id>>,
    /// The fields that are new or changed since the last search.
    unread: Vec<Id>,
}

pub(super) struct Tree {
    slots: Vec<TreeNode>,
    indices: HashMap<Id, HashMap<Str, ByValue>>,
    /// How many more bytes layers may add. Each amend can double the data, so there is a limit.
    room: usize,
}

impl Tree {
    pub(super) fn new(root: &Node) -> Self {
        let mut tree =
            Self { slots: vec![TreeNode::default()], indices: HashMap::default(), room: 0 };
        tree.attach(DOCUMENT, root);
        Self { room: MAX_FILE_BYTES as usize, ..tree }
    }

    /// The data at and under `id`. Each node keeps the span that it came with.
    pub(super) fn node(&self, id: Id) -> Node {
        let TreeNode { name, text, span, .. } = self.slot(id);
        let value = if self.is_element(id) {
            Value::markup(self.children(id).map(|child| self.node(child)).collect())
        } else {
            Value::Text(text.clone())
        };
        Node::new(name.clone(), value).at(*span)
    }

    /// How many nodes there have ever been.
    pub(super) fn size(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn name(&self, id: Id) -> &str {
        &self.slot(id).name
    }

    pub(super) fn span(&self, id: Id) -> Span {
        self.slot(id).span
    }

    pub(super) fn is_element(&self, id: Id) -> bool {
        !matches!(self.name(id).as_bytes().first(), None | Some(b'@' | b'#'))
    }

    pub(super) fn is_attribute(&self, id: Id) -> bool {
        self.name(id).starts_with('@')
    }

    pub(super) fn parent(&self, id: Id) -> Option<Id> {
        self.slot(id).parent
    }

    /// `id`, its parent, and so on up.
    pub(super) fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        successors(Some(id), |&id| self.parent(id))
    }

    /// Attributes, elements and runs of text.
    pub(super) fn children(&self, id: Id) -> impl Iterator<Item = Id> {
        successors(self.slot(id).first, |&id| self.slot(id).next)
    }

    /// Elements and runs of text.
    pub(super) fn content(&self, id: Id) -> impl Iterator<Item = Id> {
        self.children(id).filter(|&child| !self.is_attribute(child))
    }

    pub(super) fn elements(&self, parent: Id) -> impl Iterator<Item = Id> {
        self.children(parent).filter(|&child| self.is_element(child))
    }

    pub(super) fn named(&self, id: Id, name: &str) -> impl Iterator<Item = Id> {
        self.children(id).filter(move |&child| self.name(child) == name)
    }

    /// The siblings after `id`, nearest first.
    pub(super) fn after(&self, id: Id) -> impl Iterator<Item = Id> {
        successors(self.slot(id).next, |&id| self.slot(id).next)
    }

    /// The siblings before `id`, nearest first.
    pub(super) fn before(&self, id: Id) -> impl Iterator<Item = Id> {
        successors(self.slot(id).previous, |&id| self.slot(id).previous)
    }

    /// `top` and the content under it, in document order.
    pub(super) fn subtree(&self, top: Id) -> impl Iterator<Item = Id> {
        successors(Some(top), move |&id| {
            let mut inside = self.lineage(id).take_while(|&above| above != top);
            self.content(id).next().or_else(|| inside.find_map(|above| self.slot(above).next))
        })
    }

    /// XPath's string value: all the text at and under `id`.
    pub(super) fn string(&self, id: Id) -> Cow<'_, str> {
        let slot = self.slot(id);
        match slot.first {
            None => slot.text.as_str().into(),
            Some(only) if slot.first == slot.last && self.name(only) == TEXT => self.string(only),
            _ => self.subtree(id).map(|id| self.slot(id).text.as_str()).collect(),
        }
    }

    /// Narrows the children of `parent` down for a search. The result is in order, and includes
    /// every child whose `field` has this value.
    pub(super) fn candidates(&mut self, parent: Id, field: &str, value: &str) -> Vec<Id> {
        if self.children(parent).nth(FEW).is_none() {
            return self.children(parent).collect();
        }
        let known = self.indices.get_mut(&parent).and_then(|fields| fields.remove(field));
        let mut index = known.unwrap_or_else(|| {
            let fields = self.children(parent).flat_map(|child| self.named(child, field));
            ByValue { unread: fields.collect(), ..ByValue::default() }
        });
        for field in index.unread.drain(..) {
            index.holders.entry(self.string(field).into()).or_default().extend(self.parent(field));
        }
        let found = index.holders.get_mut(value).map(|holders| {
            holders.retain(|&holder| self.parent(holder) == Some(parent));
            holders.sort_unstable();
            holders.dedup();
            holders.clone()
        });
        self.indices.entry(parent).or_default().insert(field.into(), index);
        found.unwrap_or_default()
    }

    /// Adds a copy of `node` at the end of `parent`.
    pub(super) fn append(&mut self, parent: Id, node: &Node) -> Result<()> {
        self.make_room_for(node)?;
        let id = self.attach(parent, node);
        self.changed(id);
        self.children(id).collect::<Vec<_>>().into_iter().for_each(|field| self.reread(field));
        Ok(())
    }

    /// Gives `id` the attributes and content of `node`.
    pub(super) fn refill(&mut self, id: Id, node: &Node) -> Result<()> {
        // An amend also rewrites its own key field. Keeping the old span stops findings from
        // blaming the layer.
        if self.node(id) == *node {
            return Ok(());
        }
        self.children(id).collect::<Vec<_>>().into_iter().for_each(|child| self.remove(child));
        self.slot_mut(id).span = node.span;
        parts(node).iter().try_for_each(|part| self.append(id, part))
    }

    /// Replaces a run of text.
    pub(super) fn set_text(&mut self, id: Id, text: &str) -> Result<()> {
        self.make_room(text.len().saturating_sub(self.slot(id).text.len()))?;
        self.slot_mut(id).text = text.into();
        self.changed(id);
        Ok(())
    }

    pub(super) fn remove(&mut self, id: Id) {
        let TreeNode { parent: Some(parent), previous, next, .. } = *self.slot(id) else { return };
        match previous {
            Some(previous) => self.slot_mut(previous).next = next,
            None => self.slot_mut(parent).first = next,
        }
        match next {
            Some(next) => self.slot_mut(next).previous = previous,
            None => self.slot_mut(parent).last = previous,
        }
        self.slot_mut(id).parent = None;
        self.changed(parent);
    }

    fn slot(&self, id: Id) -> &TreeNode {
        &self.slots[id.0 as usize]
    }

    fn slot_mut(&mut self, id: Id) -> &mut TreeNode {
        &mut self.slots[id.0 as usize]
    }

    fn attach(&mut self, parent: Id, node: &Node) -> Id {
        let id = Id(self.slots.len() as u32);
        let previous = self.slot_mut(parent).last.replace(id);
        match previous {
            Some(previous) => self.slot_mut(previous).next = Some(id),
            None => self.slot_mut(parent).first = Some(id),
        }
        let (name, span, parent) = (node.name.clone(), node.span, Some(parent));
        self.slots.push(TreeNode { name, span, parent, previous, ..TreeNode::default() });
        if node.is_element() {
            for part in parts(node).iter() {
                self.attach(id, part);
            }
        } else {
            self.slot_mut(id).text = node.text().into();
        }
        id
    }

    /// Drops the indexes that depend on the text of `id` or of its ancestors.
    fn changed(&mut self, id: Id) {
        let mut above = Some(id);
        while let Some(field) = above {
            self.reread(field);
            above = self.parent(field);
        }
    }

    fn reread(&mut self, field: Id) {
        let Some(grandparent) = self.lineage(field).nth(2) else { return };
        let name = &self.slots[field.0 as usize].name;
        if let Some(index) =
            self.indices.get_mut(&grandparent).and_then(|by_name| by_name.get_mut(name))
            && index.unread.last() != Some(&field)
        {
            index.unread.push(field);
        }
    }

    fn make_room_for(&mut self, node: &Node) -> Result<()> {
        let mut bytes = 0;
        node.walk(&mut |it| bytes += size_of::<TreeNode>() + it.name.len() + it.text().len());
        self.make_room(bytes)
    }

    fn make_room(&mut self, bytes: usize) -> Result<()> {
        self.room = self.room.checked_sub(bytes).ok_or_else(overgrown)?;
        Ok(())
    }
}

/// The children of an element, with its text as one of them even where it stands alone.
pub(super) fn parts(element: &Node) -> Cow<'_, [Node]> {
    match element.as_text() {
        Some("") | None => element.children().into(),
        Some(text) => vec![Node::leaf(TEXT, text).at(element.span)].into(),
    }
}

/// The refusal for layers that multiply the data.
pub(super) fn overgrown() -> Diagnostic {
    let limit = MAX_FILE_BYTES >> 20;
    Diagnostic::error("too-large", format!("the layers add more than the limit of {limit} MiB"))
        .help("look for an amend that adds to everything that earlier ones added")
}
