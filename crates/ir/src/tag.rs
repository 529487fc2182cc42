//! YAML's application tags, such as the `!dice` of `!dice 2d6`. They are data, and stand in the
//! tree as a first child called [`TAG`]. A merge key is data too, and stands as it is written.

use crate::{Node, TAG, TEXT, VALUE, Value};

impl Value {
    /// This value under `tag`, which is a node called [`TAG`].
    #[must_use]
    pub fn tagged(self, tag: Node) -> Self {
        let rest = match self {
            Self::Map(children) => children.to_vec(),
            // An application decides what its scalars mean, so to YAML they are all text.
            other => vec![match other.scalar().filter(|_| other != Self::Null) {
                Some(text) => Node::leaf(TEXT, text).at(tag.span),
                None => Node::new(VALUE, other).at(tag.span),
            }],
        };
        Self::Map(std::iter::once(tag).chain(rest).collect())
    }

    /// The node that holds this value's tag.
    pub fn tag(&self) -> Option<&Node> {
        let Self::Map(children) = self else { return None };
        children.first().filter(|first| first.name == TAG && first.text().starts_with('!'))
    }

    /// This value without its own tag.
    #[must_use]
    pub fn untagged(&self) -> Self {
        match self.children() {
            _ if self.tag().is_none() => self.clone(),
            [_, only] if only.name == TEXT || only.name == VALUE => only.value.clone(),
            children => Self::Map(children[1..].iter().cloned().collect()),
        }
    }
}

impl Node {
    /// The maps that this node brings into its parent, the strongest first, if it is a merge key.
    pub fn merged_maps(&self) -> Option<&[Self]> {
        let is_map = |node: &Self| matches!(node.value, Value::Map(_));
        let maps = if is_map(self) { std::slice::from_ref(self) } else { self.children() };
        (self.name == "<<" && !maps.is_empty() && maps.iter().all(is_map)).then_some(maps)
    }

    /// Whether there is a tag on this node or under it.
    pub fn has_tags(&self) -> bool {
        self.value.tag().is_some() || self.children().iter().any(Self::has_tags)
    }

    /// This node without any tag, at any depth.
    #[must_use]
    pub fn without_tags(&self) -> Self {
        let mut node = self.with_value(self.value.untagged());
        if node.children().iter().any(Self::has_tags) {
            node.children_mut().iter_mut().for_each(|child| *child = child.without_tags());
        }
        node
    }
}
