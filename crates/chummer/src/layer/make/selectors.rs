//! Chooses the filter that leads an amend to one child and to none of its siblings.

use foldhash::HashMap;
use loreport_ir::{Node, Str};

use crate::layer::controls::{self, FILTER};

/// The fields that can be keys, the most dependable first.
const KEYS: [&str; 2] = ["id", "name"];

/// The operand for all the text in a child. It changes with every edit inside.
const OWN_TEXT: &str = ".";

/// How an amend finds its target.
pub(super) struct Selector {
    /// `None` for a child that is the only one with its tag.
    filter: Option<String>,
    /// The field that the filter tests, if it tests one.
    pub(super) key: Option<Str>,
}

impl Selector {
    /// `amend` with the filter that leads it to its target.
    pub(super) fn aim(&self, mut amend: Node) -> Node {
        // Without an explicit filter, Chummer would look for the record by its new id or name.
        let has_own_key = controls::filter(&amend).is_ok_and(|filter| !filter.is_empty());
        if let Some(filter) = self.filter.as_deref().or(has_own_key.then_some("1")) {
            amend.children_mut().insert(0, Node::leaf(FILTER, filter));
        }
        amend
    }
}

/// A test that a filter can make of a child: an XPath operand and its value.
type Trait = (Str, String);

/// What tells the children of one element apart, both before and while they are edited.
pub(super) struct Selectors<'a> {
    old: &'a [Node],
    /// Each child's position among those with its tag, from 1.
    positions: Vec<usize>,
    /// The one child that has a tag and a trait, or `None` where several do.
    owners: HashMap<(&'a str, Option<Trait>), Option<usize>>,
}

impl<'a> Selectors<'a> {
    pub(super) fn new(old: &'a [Node], became: &[Option<&'a Node>], added: &[&'a Node]) -> Self {
        let later = became.iter().enumerate().filter_map(|(at, new)| Some((at, (*new)?)));
        let versions =
            old.iter().enumerate().chain(later).chain((old.len()..).zip(added.iter().copied()));
        let mut owners = HashMap::default();
        for (at, child) in versions {
            for fact in traits(child).into_iter().map(Some).chain([None]) {
                let owner = owners.entry((child.name.as_str(), fact)).or_insert(Some(at));
                *owner = owner.filter(|&owner| owner == at);
            }
        }
        let mut counts: HashMap<&str, usize> = HashMap::default();
        let position = |child: &'a Node| {
            *counts.entry(&child.name).and_modify(|count| *count += 1).or_insert(1)
        };
        Self { old, positions: old.iter().map(position).collect(), owners }
    }

    /// An item of a list is picked by what it holds even where it stands alone, because another
    /// layer may add to the list.
    pub(super) fn of(&self, at: usize, is_list_item: bool) -> Selector {
        let child = &self.old[at];
        let owns = |fact: Option<Trait>| self.owners.get(&(&child.name, fact)) == Some(&Some(at));
        let is_alone = owns(None);
        let is_usable = |fact: &Trait| {
            // Chummer would unescape these once more.
            let is_plain = !fact.1.contains("&amp;") && !fact.1.contains("&quot;");
            let is_steady = fact.0 != OWN_TEXT || child.elements().next().is_none();
            is_plain && is_steady && !fact.1.is_empty() && owns(Some(fact.clone()))
        };
        let own = if is_alone && !is_list_item {
            None
        } else {
            traits(child).into_iter().find(is_usable)
        };
        match own {
            Some((operand, value)) => Selector {
                filter: Some(format!("{operand} = {}", literal(&value))),
                key: KEYS.contains(&&*operand).then_some(operand),
            },
            None => {
                Selector { filter: (!is_alone).then(|| self.positions[at].to_string()), key: None }
            }
        }
    }
}

/// What a filter can ask of `child`, the most dependable first.
fn traits(child: &Node) -> Vec<Trait> {
    let keys = KEYS.into_iter().flat_map(|key| child.all(key));
    let keys = keys.map(|field| (field.name.clone(), controls::string(field)));
    let attributes =
        child.children().iter().filter(|child| child.is_attribute() && !child.name.contains(':'));
    let attributes =
        attributes.map(|attribute| (attribute.name.clone(), attribute.text().to_owned()));
    keys.chain([(OWN_TEXT.into(), controls::string(child))]).chain(attributes).collect()
}

/// `text` as an XPath string. Those have no escapes, so one with both quotes is put together.
fn literal(text: &str) -> String {
    match ['\'', '"'].into_iter().find(|quote| !text.contains(*quote)) {
        Some(quote) => format!("{quote}{text}{quote}"),
        None => format!("concat('{}')", text.replace('\'', "', \"'\", '")),
    }
}
