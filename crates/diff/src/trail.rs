//! The way from a record down to the field being looked at, and how a person would say it.

use std::borrow::Cow;

use loreport_ir::wording::shorten;
use loreport_ir::{Identity, Model, Node, Schema, Str, TEXT, Traits, Value};

pub(crate) struct Trail<'a> {
    pub(crate) schema: &'a dyn Schema,
    /// The record first. Beside each node, whether a sibling has the same name.
    nodes: Vec<(Node, bool)>,
}

impl<'a> Trail<'a> {
    pub(crate) fn new(schema: &'a dyn Schema) -> Self {
        Self { schema, nodes: Vec::new() }
    }

    pub(crate) fn enter(&mut self, node: &Node, has_namesakes: bool) {
        self.nodes.push((node.clone(), has_namesakes));
    }

    pub(crate) fn leave(&mut self) {
        self.nodes.pop();
    }

    pub(crate) fn is_at_record(&self) -> bool {
        self.nodes.len() == 1
    }

    fn names(&self) -> Vec<&str> {
        self.nodes.iter().map(|(node, _)| node.name.as_str()).collect()
    }

    fn names_to<'b>(&'b self, child: &'b Node) -> Vec<&'b str> {
        let mut names = self.names();
        names.push(&child.name);
        names
    }

    pub(crate) fn traits(&self) -> Traits {
        self.schema.traits(&self.names())
    }

    pub(crate) fn child_traits(&self, child: &Node) -> Traits {
        self.schema.traits(&self.names_to(child))
    }

    pub(crate) fn identify(&self, child: &Node) -> Identity {
        self.schema.identify_item(&self.names_to(child), child)
    }

    pub(crate) fn key(&self, child: &Node) -> Str {
        self.identify(child).key().into()
    }

    /// Plain words for `node`, which is a version of the current field.
    pub(crate) fn describe(&self, node: &Node) -> Option<String> {
        self.schema.describe(&self.names(), node)
    }

    pub(crate) fn describe_child(&self, child: &Node) -> Option<String> {
        self.schema.describe(&self.names_to(child), child)
    }

    /// What the format calls the current field.
    pub(crate) fn caption(&self) -> Option<String> {
        self.schema.caption(&self.names(), &self.nodes.last()?.0)
    }

    /// The children of each of `versions`, if all are the same sort of container. In markup, text
    /// is a container too: an element that gains an attribute keeps its text.
    pub(crate) fn open<'n, const N: usize>(
        &self,
        versions: [&'n Node; N],
    ) -> Option<[Cow<'n, [Node]>; N]> {
        let count = |sort: fn(&Value) -> bool| versions.iter().filter(|v| sort(&v.value)).count();
        let maps = count(|value| matches!(value, Value::Map(_)));
        let lists = count(|value| matches!(value, Value::List(_)));
        let is_markup = self.schema.model() == Model::Markup;
        (maps == N || lists == N || (is_markup && maps > 0)).then(|| versions.map(children_of))
    }

    /// `like`, holding `children` instead.
    pub(crate) fn close(&self, like: &Node, children: Vec<Node>) -> Node {
        like.with_value(match like.value {
            Value::List(_) => Value::List(children.into()),
            _ if self.schema.model() == Model::Markup => Value::markup(children),
            _ => Value::Map(children.into()),
        })
    }

    /// The current field's path for a person. It is empty at the record.
    pub(crate) fn shown(&self) -> String {
        let names = self.names();
        let mut parts: Vec<String> = Vec::new();
        for (depth, (node, has_namesakes)) in self.nodes.iter().enumerate().skip(1) {
            let path = &names[..=depth];
            let is_last = depth + 1 == names.len();
            // The words for a nameless item follow the path, and say what a label would.
            let is_implied = match is_last {
                true => {
                    depth > 1 && node.name.is_empty() && self.schema.describe(path, node).is_some()
                }
                false => self.schema.traits(path).wrapper,
            };
            if is_implied {
                continue;
            }
            let identity = self.schema.identify_item(path, node);
            parts.extend(self.schema.caption(path, node).or_else(|| {
                match (node.name.as_str(), *has_namesakes && !identity.is_empty()) {
                    ("", false) => None,
                    (name, false) => Some(name.to_owned()),
                    (name, true) => {
                        Some(format!("{name} \"{}\"", shorten(identity.label())).trim().to_owned())
                    }
                }
            }));
        }
        parts.join(" > ")
    }
}

pub(crate) fn children_of(node: &Node) -> Cow<'_, [Node]> {
    match node.as_text() {
        Some(text) if !text.is_empty() => Cow::Owned(vec![Node::leaf(TEXT, text)]),
        _ => Cow::Borrowed(node.children()),
    }
}
