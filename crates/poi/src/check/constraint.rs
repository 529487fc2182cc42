//! An event's `poi` constraint, and the places that it and the markers can ask for.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};
use loreport_ir::{Dataset, Diagnostic, Node, Value};

use super::{effective, is_in_dict, is_list_of_text, words};
use crate::vocabulary::{CATEGORIES, Category, KNOWN_TAGS, family};
use crate::{CATEGORY, TAGS};

const NAME: &str = "name";

/// With more words than this to choose from, a search for a near one is not worth its time.
const SUGGESTIONS_UP_TO: usize = 500;

/// A way to ask for a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum By {
    Name,
    /// A tag, or the family that a tag such as `water:still` belongs to.
    Tag,
    /// A tag as it is written, which is what a marker asks for in upstream's game.
    WholeTag,
    Category,
}

/// Any place that has one of the words.
pub(super) type Wanted = (By, Vec<String>);

/// The dict, indexed by everything that can be asked for. Without a dict nothing is known, and
/// so nothing is reported as missing.
pub(super) struct KnownPlaces<'a> {
    index: Option<HashMap<(By, &'a str), Vec<usize>>>,
    /// Many events ask the same, and the answer takes a pass over the places concerned.
    guarantees: RefCell<HashMap<(Vec<Wanted>, Wanted), bool>>,
}

impl<'a> KnownPlaces<'a> {
    pub(super) fn of(dataset: &'a Dataset) -> Self {
        let mut index: HashMap<_, Vec<_>> = HashMap::default();
        for (position, place) in dataset.items().filter(|record| is_in_dict(record)).enumerate() {
            let tags = words(&place.fields, TAGS).flat_map(|tag| [Some(tag), family(tag)]);
            let category =
                effective(&place.fields, CATEGORY).map(|field| (By::Category, field.text()));
            let keys = tags.flatten().map(|tag| (By::Tag, tag)).chain(category);
            let whole_tags = words(&place.fields, TAGS).map(|tag| (By::WholeTag, tag));
            for key in keys.chain(whole_tags).chain([(By::Name, place.key())]) {
                index.entry(key).or_default().push(position);
            }
        }
        Self { index: super::has_dict(dataset).then_some(index), guarantees: RefCell::default() }
    }

    fn has(&self, by: By, word: &str) -> bool {
        self.index.as_ref().is_some_and(|index| index.contains_key(&(by, word)))
    }

    fn matching(&self, (by, words): &Wanted) -> HashSet<usize> {
        let found = words.iter().filter_map(|word| self.index.as_ref()?.get(&(*by, word.as_str())));
        found.flatten().copied().collect()
    }

    /// Whether every place that satisfies `constraint` also satisfies `marker`.
    pub(super) fn guarantees(&self, constraint: &[Wanted], marker: &Wanted) -> bool {
        let key = (constraint.to_vec(), marker.clone());
        *self.guarantees.borrow_mut().entry(key).or_insert_with(|| {
            let sets = constraint.iter().map(|request| self.matching(request));
            let allowed = sets.reduce(|a, b| &a & &b).unwrap_or_default();
            allowed.is_subset(&self.matching(marker))
        })
    }

    /// The finding for an event that asks for `word`, if no place has that id, tag or category.
    pub(super) fn dangling(&self, by: By, word: &str) -> Option<Diagnostic> {
        let mixed = |what: &str, asked: &str| {
            let message = format!("`{word}` is {what}, and stands where {asked} belongs");
            Diagnostic::error("mixed-reference", message).help("ask by name or by tag, not both")
        };
        let is_known_tag = KNOWN_TAGS.contains(&word);
        let problem = match by {
            By::Category => return unknown_category(word),
            _ if self.index.is_none() || self.has(by, word) => return None,
            By::Name if is_known_tag || self.has(By::Tag, word) => {
                return Some(mixed("a tag", "an id"));
            }
            By::Tag if self.has(By::Name, word) => return Some(mixed("an id", "a tag")),
            By::Name => Diagnostic::error("unknown-place", format!("no place has the id `{word}`"))
                .help("use an id from the dict, or add the place"),
            By::Tag if is_known_tag => {
                let message = format!("no place has the tag `{word}`");
                return Some(Diagnostic::warning("unused-tag", message).help("give it to a place"));
            }
            By::Tag | By::WholeTag => {
                Diagnostic::error("unused-tag", format!("no place has the tag `{word}`"))
                    .help("use a tag from the dict, or give this one to a place")
            }
        };
        let index = self.index.iter().filter(|index| index.len() <= SUGGESTIONS_UP_TO);
        let known = index.flat_map(HashMap::keys).filter(|key| key.0 == by).map(|key| key.1);
        Some(problem.suggest(word, known))
    }
}

fn unknown_category(word: &str) -> Option<Diagnostic> {
    let names = CATEGORIES.map(|category| category.name);
    (!names.contains(&word)).then(|| {
        let problem = Diagnostic::error("unknown-category", format!("`{word}` is no category"));
        match Category::named(word) {
            Some(category) => problem.help(format!("the game calls it `{}`", category.name)),
            None => problem.help("use gathering, moonplace or terrain").suggest(word, names),
        }
    })
}

/// Reads the constraint `poi`, and adds its mistakes to `found`. An empty one asks for nothing.
pub(super) fn read(
    poi: &Node,
    places: &KnownPlaces<'_>,
    found: &mut Vec<Diagnostic>,
) -> Vec<Wanted> {
    let wrong_type =
        |node: &Node, message: &str| Diagnostic::error("wrong-type", message).at(node.span);
    if !matches!(poi.value, Value::Map(_) | Value::Null) {
        found.push(wrong_type(poi, "`poi` must be an object with `name`, `tags` or `category`"));
        return Vec::new();
    }
    let mut requests = Vec::new();
    for field in poi.children().iter().filter(|field| field.value != Value::Null) {
        let (by, is_well_formed, shape) = match field.name.as_str() {
            NAME => (By::Name, is_list_of_text(field), "a list of ids"),
            TAGS => (By::Tag, is_list_of_text(field), "a list of tags"),
            CATEGORY => (By::Category, field.as_text().is_some(), "one word in quotes"),
            other => {
                let message = format!("the game ignores `{other}` in a `poi` constraint");
                let problem = Diagnostic::warning("unknown-field", message).at(field.span);
                found.push(problem.suggest(other, [NAME, TAGS, CATEGORY]));
                continue;
            }
        };
        if !is_well_formed {
            found.push(wrong_type(field, &format!("`{}` must be {shape}", field.name)));
        }
        let items = [field].into_iter().chain(field.children());
        let items: Vec<_> =
            items.filter(|item| item.as_text().is_some_and(|text| !text.is_empty())).collect();
        for item in &items {
            // Some versions read a leading hyphen as "without this tag".
            let word = if by == By::Tag { item.text().strip_prefix('-') } else { None };
            let problem = places.dangling(by, word.unwrap_or(item.text()));
            found.extend(problem.map(|problem| problem.at(item.span)));
        }
        if !items.is_empty() {
            requests.push((by, items.iter().map(|item| item.text().to_owned()).collect()));
        }
    }
    if [By::Name, By::Tag].iter().all(|by| requests.iter().any(|request| request.0 == *by)) {
        let message =
            "the constraint has both names and tags, which versions of the game read differently";
        let problem = Diagnostic::warning("mixed-reference", message).help("keep one of the two");
        found.push(problem.at(poi.span));
    }
    requests
}
