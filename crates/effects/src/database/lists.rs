//! Tells the entries of a database's lists from everything else, and names their kinds.
//!
//! Only the structure decides, never what a text says, so editing a value cannot make a record
//! appear or vanish.

use loreport_ir::outline::Part;
use loreport_ir::wording::{plural, singular};
use loreport_ir::{DOCUMENT, Node, Str};

use super::{CATEGORY, ids};
use crate::label::NAME;
use crate::{EDGE, EFFECT, TYPE};

/// The name of an effect list, and the address of the master list.
pub(super) const EFFECTS: &str = "effects";

/// The lists of a Savage Worlds character, with the kind of their entries.
pub(super) const CHARACTER_LISTS: [(&str, &str); 8] = [
    (EFFECTS, EFFECT),
    ("edges", EDGE),
    ("hindrances", "hindrance"),
    ("special", "ability"),
    ("invlist", "item"),
    ("weaponlist", "weapon"),
    ("armorlist", "armor"),
    ("powerlist", "power"),
];

/// Other lists whose names do not say what they hold.
const OTHER_LISTS: [(&str, &str); 2] = [("charsheet", "character"), ("inventorylist", "item")];

/// What a search for entries starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    Root,
    Entry,
}

/// Says what each child of the last of `ancestors` is.
pub(super) fn classify(ancestors: &[&Node], within: Within) -> Vec<Part> {
    let Some(parent) = ancestors.last() else { return Vec::new() };
    let is_known_list =
        parent.name == CATEGORY || kind_in(&CHARACTER_LISTS, &parent.name).is_some();
    let is_entry = |child: &Node| {
        let is_group = has_fields(child) && !child.elements().any(ids::is_numbered);
        let is_named = is_group && child.child(NAME).is_some();
        let has_values = || is_group && child.elements().any(|field| field.child(TYPE).is_some());
        match (within, ancestors.len()) {
            _ if child.name == CATEGORY => false,
            // These are the entry's own fields.
            (Within::Entry, 1) => false,
            _ if ids::is_numbered(child) => true,
            // An exported character stands alone under the root, beside settings and lists.
            (Within::Root, 1) => is_named,
            (Within::Root, _) => is_named || has_values() || (is_known_list && is_group),
            (Within::Entry, _) => is_named || (is_known_list && is_group),
        }
    };
    let part = |child: &Node| {
        if is_entry(child) {
            Part::Record
        } else if has_fields(child) {
            Part::Section
        } else {
            Part::Other
        }
    };
    parent.children().iter().map(part).collect()
}

/// Whether `node` is a list, an entry or a group of fields. The elements inside a typed value,
/// such as formatted text, are part of that value.
pub(super) fn has_fields(node: &Node) -> bool {
    node.elements().next().is_some() && node.child(TYPE).is_none()
}

/// The kind of the entry called `id` in `section`: `disease` in `reference/diseases`.
pub(super) fn kind_at(section: &str, id: &str) -> Str {
    // A list called just `list`, as in the combat tracker, is named by what holds it.
    let mut names = list_address(section).rsplit('/').map(element_name).chain([id]);
    let list = names.find(|name| !matches!(*name, "" | "list") && !name.starts_with("id-"));
    let Some(list) = list else { return "entry".into() };
    if let Some(kind) = kind_in(&CHARACTER_LISTS, list).or_else(|| kind_in(&OTHER_LISTS, list)) {
        return kind.into();
    }
    let stem = ["list", "data"].iter().find_map(|ending| list.strip_suffix(ending));
    let stem = stem.map(|stem| stem.trim_end_matches(['_', '-'])).filter(|stem| stem.len() > 2);
    match singular(stem.unwrap_or(list)) {
        reserved if reserved == EFFECT || reserved == DOCUMENT => {
            format!("{reserved}_entry").into()
        }
        kind => kind.into(),
    }
}

/// The name of a new list for entries of `kind`.
pub(super) fn new_list(kind: &str, within: Within) -> Str {
    let known = match within {
        Within::Root => &OTHER_LISTS[..1],
        Within::Entry => &CHARACTER_LISTS[..],
    };
    match known.iter().find(|(_, known_kind)| *known_kind == kind) {
        Some((list, _)) => (*list).into(),
        // The lists that every ruleset shares have singular names.
        None if within == Within::Root && ["item", "npc", "vehicle"].contains(&kind) => kind.into(),
        None => plural(kind).into(),
    }
}

/// The address of the list that `section` is, or is a category of.
pub(super) fn list_address(section: &str) -> &str {
    match section.rsplit_once('/') {
        Some((list, last)) if element_name(last) == CATEGORY => list,
        _ => section,
    }
}

/// `category` for the step `category[Light]` of an address.
pub(super) fn element_name(step: &str) -> &str {
    step.split_once('[').map_or(step, |(name, _)| name)
}

pub(super) fn kind_in(lists: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    lists.iter().find(|(list, _)| *list == name).map(|(_, kind)| *kind)
}
