//! Tells what an item is called, what it is about and what else it holds.

use loreport_ir::outline::AFTER;
use loreport_ir::{DOCUMENT, Identity, Node, Str, TEXT, Value, fingerprint};

use crate::trail::Trail;

/// Whether `text` is a number or a formula, and so a quantity and not the name of something.
pub(crate) fn is_amount(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_digit())
        && (!text.starts_with(char::is_alphabetic) || text.contains(['*', '+', '{']))
}

/// What `item`, a record or a child of the trail's current field, is called.
pub(crate) fn identity(trail: &Trail<'_>, item: &Node) -> Identity {
    if trail.is_between_records() { trail.schema.identify(item) } else { trail.identify(item) }
}

/// Whether `item` is one of many: a record or an item of a list, and not a field.
pub(crate) fn is_one_of_many(trail: &Trail<'_>, item: &Node) -> bool {
    if trail.is_between_records() {
        item.name != DOCUMENT
    } else {
        item.name.is_empty() || trail.child_traits(item).repeats
    }
}

/// The part that says what an item without a name is about: its text, or else its first field,
/// such as the `limit` of `{limit: Social, value: 1}`. An amount is left blank, since it says how
/// much and not of what. A list has no subject.
pub(crate) fn subject(trail: &Trail<'_>, item: &Node) -> Option<Node> {
    let part = match &item.value {
        Value::List(_) => return None,
        Value::Map(_) => first_field(item)?.clone(),
        _ if item.name.is_empty() => return Some(item.clone()),
        scalar => Node::new(TEXT, scalar.clone()),
    };
    if trail.grandchild_traits(item, &part).repeats || item.all(&part.name).nth(1).is_some() {
        return None;
    }
    Some(without_amount(&part))
}

/// The first child of `item` that is data. A marker only says where records stand.
pub(crate) fn first_field(item: &Node) -> Option<&Node> {
    item.children().iter().find(|child| !child.is_attribute() && child.name != AFTER)
}

pub(crate) fn without_amount(part: &Node) -> Node {
    let is_quantity = part.name != "id" && is_amount(part.text());
    if is_quantity { Node::leaf(part.name.clone(), "") } else { part.clone() }
}

/// Whether `items` are elements that hold only text, and have no sibling of their name.
pub(crate) fn are_lone_values(trail: &Trail<'_>, items: [&Node; 2]) -> bool {
    let is_lone_value = |item: &&Node| {
        !item.name.is_empty()
            && !item.text().is_empty()
            && item.elements().next().is_none()
            && !trail.has_seen_repeat(item)
    };
    !trail.is_between_records() && items.iter().all(is_lone_value)
}

/// A fingerprint of the [`subject`] of `item`. It is empty if there is none.
pub(crate) fn subject_checksum(trail: &Trail<'_>, item: &Node) -> String {
    subject(trail, item).map(|subject| fingerprint([&subject])).unwrap_or_default()
}

/// How a message refers to `item`, if it has a name or a subject.
pub(crate) fn label(trail: &Trail<'_>, item: &Node) -> Str {
    let identity = identity(trail, item);
    if identity.is_empty() {
        subject(trail, item).map(|subject| subject.text().into()).unwrap_or_default()
    } else {
        identity.label().into()
    }
}

/// A value, and the name of its field.
pub(crate) type Leaf<'a> = (&'a str, &'a str);

/// The values in `item` other than its `identity` and its place, sorted.
pub(crate) fn content<'a>(item: &'a Node, identity: &Identity) -> Vec<Leaf<'a>> {
    let mut leaves = Vec::new();
    item.walk(&mut |node| {
        if let Some(text) = node.value.scalar()
            && !["", identity.id.as_str(), identity.name.as_str()].contains(&text)
            && !node.is_placement()
        {
            leaves.push((node.name.as_str(), text));
        }
    });
    leaves.sort_unstable();
    leaves
}

/// How many values of `before` are in `after`, which is sorted.
pub(crate) fn shared(before: &[Leaf<'_>], after: &[Leaf<'_>]) -> usize {
    before.iter().filter(|leaf| after.binary_search(leaf).is_ok()).count()
}
