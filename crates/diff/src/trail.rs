//! The way from a record down to the field being looked at, and how a person would say it.

use std::borrow::Cow;
use std::cell::OnceCell;

use foldhash::HashSet;
use loreport_ir::wording::shorten;
use loreport_ir::{Identity, Model, Node, Schema, Str, TEXT, Traits, Value};

pub(crate) struct Trail<'a> {
    pub(crate) schema: &'a dyn Schema,
    /// The record first.
    levels: Vec<Level>,
}

struct Level {
    node: Node,
    /// Whether a sibling has the same name.
    has_namesakes: bool,
    /// The names that were seen to repeat among its children.
    repeated: HashSet<Str>,
    /// Its part in the paths that lead through it. Naming a node may take a look at all its
    /// children, so doing that for each change under it would be quadratic.
    part: OnceCell<Option<String>>,
}

impl<'a> Trail<'a> {
    pub(crate) fn new(schema: &'a dyn Schema) -> Self {
        Self { schema, levels: Vec::new() }
    }

    pub(crate) fn enter(&mut self, node: &Node, has_namesakes: bool) {
        let (node, repeated) = (node.clone(), HashSet::default());
        self.levels.push(Level { node, has_namesakes, repeated, part: OnceCell::new() });
    }

    pub(crate) fn leave(&mut self) {
        self.levels.pop();
    }

    /// Learns from a version of the current field's `children` which of them form a list. A schema
    /// knows only the usual lists.
    pub(crate) fn learn_repeats(&mut self, children: &[Node]) {
        let Some(level) = self.levels.last_mut() else { return };
        let mut seen = HashSet::default();
        for child in children.iter().filter(|child| child.is_element()) {
            if !seen.insert(&child.name) {
                level.repeated.insert(child.name.clone());
            }
        }
    }

    pub(crate) fn is_between_records(&self) -> bool {
        self.levels.is_empty()
    }

    pub(crate) fn is_at_record(&self) -> bool {
        self.levels.len() == 1
    }

    /// The name of the record's own field that the current one is or lies in.
    pub(crate) fn top_level_field(&self) -> Option<Str> {
        self.levels.get(1).map(|level| level.node.name.clone())
    }

    fn names(&self) -> Vec<&str> {
        self.levels.iter().map(|level| level.node.name.as_str()).collect()
    }

    pub(crate) fn names_to<'b>(&'b self, child: &'b Node) -> Vec<&'b str> {
        let mut names = self.names();
        names.push(&child.name);
        names
    }

    pub(crate) fn traits(&self) -> Traits {
        self.schema.traits(&self.names())
    }

    pub(crate) fn child_traits(&self, child: &Node) -> Traits {
        let mut traits = self.schema.traits(&self.names_to(child));
        traits.repeats |= self.has_seen_repeat(child);
        traits
    }

    /// Whether a version of the current field was seen to have several children like `child`.
    pub(crate) fn has_seen_repeat(&self, child: &Node) -> bool {
        self.levels.last().is_some_and(|level| level.repeated.contains(&child.name))
    }

    pub(crate) fn grandchild_traits(&self, child: &Node, grandchild: &Node) -> Traits {
        let mut names = self.names_to(child);
        names.push(&grandchild.name);
        self.schema.traits(&names)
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
        self.schema.caption(&self.names(), &self.levels.last()?.node)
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
        let mut parts = Vec::new();
        for (depth, level) in self.levels.iter().enumerate().skip(1) {
            let path = &names[..=depth];
            let is_implied = if depth + 1 == names.len() {
                // The words for a nameless item follow the path, and say what a label would.
                let node = &level.node;
                depth > 1 && node.name.is_empty() && self.schema.describe(path, node).is_some()
            } else {
                self.schema.traits(path).wrapper
            };
            if !is_implied {
                parts.extend(level.part.get_or_init(|| self.part(level, path)).as_deref());
            }
        }
        parts.join(" > ")
    }

    fn part(&self, Level { node, has_namesakes, .. }: &Level, path: &[&str]) -> Option<String> {
        if let Some(caption) = self.schema.caption(path, node) {
            return Some(caption);
        }
        let identity = self.schema.identify_item(path, node);
        if *has_namesakes && !identity.is_empty() {
            Some(format!("{} \"{}\"", node.name, shorten(identity.label())).trim().to_owned())
        } else {
            (!node.name.is_empty()).then(|| node.name.to_string())
        }
    }
}

pub(crate) fn children_of(node: &Node) -> Cow<'_, [Node]> {
    match node.as_text() {
        Some(text) if !text.is_empty() => Cow::Owned(vec![Node::leaf(TEXT, text)]),
        _ => Cow::Borrowed(node.children()),
    }
}
