//! How an edit names a field of a record.

use loreport_ir::{Node, Span, Str};
use serde::{Deserialize, Serialize};

/// One child: its name, and how many siblings of that name come before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
pub struct Step(pub String, pub usize);

/// The way from a record to one of its fields, which need not exist yet.
pub type Address = Vec<Step>;

/// The address that `path` spells: `cost`, `bonus/dodge`, or `choices/choice[2]/name` in the second choice.
pub fn address(path: &str) -> Address {
    path.split('/').map(Step::parse).collect()
}

impl Step {
    /// The first child called `name`.
    pub(crate) fn first(name: &str) -> Self {
        Self(name.to_owned(), 0)
    }

    /// `name`, or `name[2]` for the second of that name.
    pub(crate) fn parse(text: &str) -> Self {
        let counted = text.strip_suffix(']').and_then(|text| text.rsplit_once('['));
        let step = counted.and_then(|(name, number)| {
            Some(Self(name.to_owned(), number.parse::<usize>().ok()?.checked_sub(1)?))
        });
        step.unwrap_or_else(|| Self::first(text))
    }

    /// Where this child stands among the children of `parent`.
    pub(crate) fn index_in(&self, parent: &Node) -> Option<usize> {
        let children = parent.children().iter().enumerate();
        children.filter(|(_, child)| child.name == self.0).nth(self.1).map(|(index, _)| index)
    }
}

/// Each of `children`, with the step that leads to it.
pub(crate) fn steps(children: &[Node]) -> impl Iterator<Item = (Step, &Node)> {
    let mut counts = std::collections::HashMap::<&Str, usize>::new();
    children.iter().map(move |child| {
        let count = counts.entry(&child.name).or_default();
        *count += 1;
        (Step(child.name.to_string(), *count - 1), child)
    })
}

/// `address` and one step more.
pub(crate) fn extended(address: &[Step], step: Step) -> Address {
    [address, &[step]].concat()
}

/// The names from a record's `kind` down to the field at `address`.
pub(crate) fn path_of<'a>(kind: &'a str, address: &'a [Step]) -> Vec<&'a str> {
    std::iter::once(kind).chain(address.iter().map(|step| step.0.as_str())).collect()
}

pub(crate) fn find<'a>(fields: &'a Node, address: &[Step]) -> Option<&'a Node> {
    address.iter().try_fold(fields, |node, step| node.children().get(step.index_in(node)?))
}

/// The address of the innermost field whose source holds `span`.
pub(crate) fn locate(fields: &Node, span: Span) -> Option<Address> {
    // A record may be gathered from several files, so a child can lie outside its parent.
    for (step, child) in steps(fields.children()) {
        if let Some(rest) = locate(child, span) {
            return Some([vec![step], rest].concat());
        }
    }
    let own = fields.span;
    let holds_span = own.file == span.file && own.start <= span.start && span.end <= own.end;
    (span.is_known() && holds_span).then(Vec::new)
}
