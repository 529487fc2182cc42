//! The children of a node, which trees share until one of them edits them.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use crate::Node;

/// A sequence of nodes that is shared until it is edited, so cloning a tree is cheap.
#[derive(Clone, Debug)]
pub struct Children(Storage);

#[derive(Clone, Debug)]
enum Storage {
    /// As parsed. A walk of a large tree waits for memory, and this is one read where a `Vec` is two.
    Fixed(Arc<[Node]>),
    Growable(Arc<Vec<Node>>),
}

impl Children {
    /// The nodes for editing, copied first if another tree shares them.
    pub fn edit(&mut self) -> &mut Vec<Node> {
        if let Storage::Fixed(nodes) = &self.0 {
            *self = nodes.to_vec().into();
        }
        match &mut self.0 {
            Storage::Growable(nodes) => Arc::make_mut(nodes),
            Storage::Fixed(_) => unreachable!("fixed nodes were just copied"),
        }
    }
}

impl Default for Children {
    fn default() -> Self {
        Self(Storage::Fixed(Arc::default()))
    }
}

impl Deref for Children {
    type Target = [Node];

    #[inline]
    fn deref(&self) -> &[Node] {
        match &self.0 {
            Storage::Fixed(nodes) => nodes,
            Storage::Growable(nodes) => nodes,
        }
    }
}

impl From<Vec<Node>> for Children {
    fn from(nodes: Vec<Node>) -> Self {
        Self(Storage::Growable(Arc::new(nodes)))
    }
}

impl FromIterator<Node> for Children {
    fn from_iter<I: IntoIterator<Item = Node>>(nodes: I) -> Self {
        Self(Storage::Fixed(nodes.into_iter().collect()))
    }
}

impl PartialEq for Children {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<[Node]>(&**self, &**other) || **self == **other
    }
}

impl Eq for Children {}

impl Hash for Children {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}
