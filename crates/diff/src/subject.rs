//! Tells what an item is about, and whether an edited item is clearly still the same one.
//!
//! The matcher pairs generously, because a diff reads best that way and loses nothing by a wrong
//! guess. A merge or a patch that follows a wrong guess puts one side's edit on something that the
//! other side wrote, so they ask here first.

use loreport_ir::wording::closest;
use loreport_ir::{DOCUMENT, Identity, Node, SECTION_FIELD, Str, TEXT, Value, fingerprint};

use crate::similarity::name_likeness;
use crate::trail::Trail;

/// Above this likeness a name was extended, as `Moth` to `Lantern Moth`. Two names that only share
/// one word of two, as `Fire Bolt` and `Ice Bolt`, reach 0.4.
const ALIKE_NAMES: f32 = 0.5;

/// A new name is a rename if this many values, or this many words of text, stayed the same. Fewer
/// agree by chance: many rows of a table have the same level, cost and book.
const TELLING_VALUES: usize = 6;
const TELLING_WORDS: usize = 4;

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
        Value::Map(children) => children.iter().find(|child| !child.is_attribute())?.clone(),
        _ if item.name.is_empty() => return Some(item.clone()),
        scalar => Node::new(TEXT, scalar.clone()),
    };
    if trail.grandchild_traits(item, &part).repeats || item.all(&part.name).nth(1).is_some() {
        return None;
    }
    let is_quantity = part.name != "id" && is_amount(part.text());
    Some(if is_quantity { Node::leaf(part.name, "") } else { part })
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

/// How sure it is that two paired items are versions of one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    /// The id or the name says so.
    Named,
    /// The name is another, but enough of the content stayed.
    Content,
    /// The one may as well have replaced the other.
    Weak,
}

/// How sure it is that `new` is `old`, edited.
pub(crate) fn evidence(trail: &Trail<'_>, old: &Node, new: &Node) -> Evidence {
    let (was, now) = (identity(trail, old), identity(trail, new));
    if was.is_empty() && !is_one_of_many(trail, old) {
        return Evidence::Named;
    }
    let has_same_id = !was.id.is_empty() && was.id == now.id;
    let is_named = match (was.is_empty(), subject(trail, old)) {
        (true, None) => true,
        (true, before) if before == subject(trail, new) => true,
        _ => names_are_alike(&label(trail, old), &label(trail, new)),
    };
    // A serial id is handed out again once its entry is deleted.
    if is_named || (has_same_id && trail.schema.serial_id(old).is_none()) {
        return Evidence::Named;
    }
    let (before, after) = (content(trail, old), content(trail, new));
    let kept = shared(&before, &after);
    let words = kept.iter().flat_map(|(_, text)| text.split_whitespace());
    let words = words.filter(|word| !is_amount(word)).count();
    let is_telling = has_same_id || kept.len() >= TELLING_VALUES || words >= TELLING_WORDS;
    let is_mostly_kept = 3 * kept.len() >= 2 * before.len();
    if is_telling && is_mostly_kept { Evidence::Content } else { Evidence::Weak }
}

fn names_are_alike(old: &str, new: &str) -> bool {
    let is_respelt = || !is_amount(old) && closest(new, [old]).is_some();
    name_likeness(old, new) > ALIKE_NAMES || is_respelt()
}

/// A value, and the name of its field.
pub(crate) type Leaf<'a> = (&'a str, &'a str);

/// The values in `item` other than its name, its id and its place, sorted.
pub(crate) fn content<'a>(trail: &Trail<'_>, item: &'a Node) -> Vec<Leaf<'a>> {
    let (id, label) = (identity(trail, item).id, label(trail, item));
    let serial = trail.schema.serial_id(item).unwrap_or_default();
    let mut leaves = Vec::new();
    item.walk(&mut |node| {
        if let Some(text) = node.value.scalar()
            && node.name != SECTION_FIELD
            && !["", id.as_str(), serial, label.as_str()].contains(&text)
        {
            leaves.push((node.name.as_str(), text));
        }
    });
    leaves.sort_unstable();
    leaves
}

/// The values of `before` that `after`, which is sorted, has too.
pub(crate) fn shared<'a>(before: &[Leaf<'a>], after: &[Leaf<'a>]) -> Vec<Leaf<'a>> {
    before.iter().filter(|leaf| after.binary_search(leaf).is_ok()).copied().collect()
}
