//! Puts an effect's expressions back into the prose of the Edge or item that they were taken from.

use std::collections::VecDeque;

use foldhash::HashMap;
use loreport_ir::{Node, Value};

use super::ability::DESCRIPTION;
use crate::expression::Expression;
use crate::expression::fields::EXPRESSION;
use crate::{EFFECT, label, prose};

/// The expressions of a record: an effect's own, or else those in its prose.
pub(super) fn expressions(fields: &Node) -> Vec<&Node> {
    if fields.name == EFFECT {
        return fields.all(EXPRESSION).collect();
    }
    let mut found = Vec::new();
    fields.walk(&mut |node| {
        if prose::is_effect(node) {
            found.extend(node.children());
        }
    });
    found
}

/// `original` with the name and expressions of `effect`, or just `effect` if it is no such record.
pub(super) fn onto(original: Option<&Node>, effect: Node) -> Node {
    let Some(original) = original.filter(|record| record.name != EFFECT) else { return effect };
    let mut waiting: Vec<_> = effect.all(EXPRESSION).cloned().map(Some).collect();
    let mut by_subject: HashMap<String, VecDeque<usize>> = HashMap::default();
    for (index, expression) in effect.all(EXPRESSION).enumerate() {
        by_subject.entry(subject(expression)).or_default().push_back(index);
    }
    let mut brackets = Vec::new();
    original.walk(&mut |node| {
        if prose::is_effect(node) {
            let successor = |old| waiting[by_subject.get_mut(&subject(old))?.pop_front()?].take();
            brackets.push(node.children().iter().filter_map(successor).collect::<Vec<_>>());
        }
    });
    let new: Vec<_> = waiting.into_iter().flatten().collect();
    let mut grafted = match brackets.last_mut() {
        Some(last) => {
            last.extend(new);
            refill(original, &mut brackets.into_iter())
        }
        None => append(original, new),
    };
    if let Some((own, name)) = grafted.child_mut(label::NAME).zip(effect.child(label::NAME)) {
        own.value = name.value.clone();
    }
    grafted
}

fn subject(expression: &Node) -> String {
    Expression::of(expression).map(|parsed| parsed.subject()).unwrap_or_default()
}

/// `node` with each pair of brackets holding the next of `brackets`, or gone if that is empty.
fn refill(node: &Node, brackets: &mut impl Iterator<Item = Vec<Node>>) -> Node {
    if node.children().is_empty() {
        return node.clone();
    }
    let children = node.children().iter().filter_map(|child| {
        if !prose::is_effect(child) {
            return Some(refill(child, brackets));
        }
        let expressions = brackets.next()?;
        (!expressions.is_empty()).then(|| Node::map(EFFECT, expressions))
    });
    node.with_value(Value::markup(children.collect()))
}

/// `record`, which has no brackets yet, with `expressions` at the end of its description.
fn append(record: &Node, expressions: Vec<Node>) -> Node {
    let mut record = record.clone();
    if !expressions.is_empty() {
        let mut description =
            record.child(DESCRIPTION).cloned().unwrap_or(Node::leaf(DESCRIPTION, ""));
        description.children_mut().push(Node::map(EFFECT, expressions));
        loreport_ir::entry::put(&mut record, description, &[]);
    }
    record
}
