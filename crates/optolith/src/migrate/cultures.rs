//! The cultures that a patron is open to, which the generations spell in three ways.

use foldhash::HashSet;
use loreport_ir::{Node, Value};

use super::ids::Ids;
use crate::dialect::Generation;
use crate::dialect::Generation::Tsondb;
use crate::terms::{Entity, Referent, spell_word, word_in};

pub(super) const CULTURE: &str = "culture";
pub(super) const V1_LIST: &str = "limitedToCultures";
pub(super) const V1_REVERSE: &str = "isLimitedToCulturesReverse";

const ONLY: &str = "Intersection";
const ALL_BUT: &str = "Difference";
const ALL: &str = "All";

pub(super) struct Cultures<'a> {
    /// It is open to all but these.
    pub(super) is_exclusion: bool,
    /// Each culture, and the item that names it.
    pub(super) listed: Vec<(Entity, &'a Node)>,
    /// The field that says so. In v1 a patron that is open to all has none.
    pub(super) field: Option<&'a Node>,
}

impl<'a> Cultures<'a> {
    pub(super) fn read(patron: &'a Node, generation: Generation) -> Option<Self> {
        let (field, list, is_exclusion) = match generation {
            Generation::V1 => {
                let list = patron.child(V1_LIST);
                (list, list, list.is_none() || patron.text_of(V1_REVERSE) == Some("true"))
            }
            Generation::Flat => {
                let field = patron.child(CULTURE)?;
                (Some(field), field.child("list"), field.text_of("tag")? != ONLY)
            }
            _ => {
                let field = patron.child(CULTURE)?;
                let set = field.child("set");
                // What tsondb means by no operation is unknown. A list most plainly means "these".
                let is_exclusion = match field.child("operation") {
                    Some(operation) => word_in(operation, generation)? != ONLY,
                    None => set.is_none_or(|list| list.children().is_empty()),
                };
                (Some(field), set, is_exclusion)
            }
        };
        let items = list.map_or(&[][..], Node::children).iter();
        let listed = items.filter_map(|item| {
            Some((Entity::parse(item, &[Referent::Culture], generation)?, item))
        });
        Some(Self { is_exclusion, listed: listed.collect(), field })
    }
}

/// The fields that say "only `listed`" or "all but `listed`" in `to`.
pub(super) fn spell<'r>(
    is_exclusion: bool,
    listed: impl IntoIterator<Item = &'r Entity>,
    to: Generation,
    ids: &mut Ids<'_, '_>,
) -> Vec<Node> {
    let items: Vec<_> = listed.into_iter().map(|culture| ids.spell(culture, CULTURE, to)).collect();
    let is_open = is_exclusion && items.is_empty();
    let operation = if is_exclusion { ALL_BUT } else { ONLY };
    let items = crate::migrate::cultures::without_forbidden_repeats(items, to);
    match to {
        Generation::V1 if is_open => Vec::new(),
        Generation::V1 => {
            let reverse = is_exclusion.then(|| Node::new(V1_REVERSE, Value::Bool(true)));
            [Node::list(V1_LIST, items)].into_iter().chain(reverse).collect()
        }
        Generation::Flat if is_open => vec![Node::map(CULTURE, [Node::leaf("tag", ALL)])],
        Generation::Flat => {
            vec![Node::map(CULTURE, [Node::leaf("tag", operation), Node::list("list", items)])]
        }
        _ => {
            let operation = Node::new("operation", spell_word(operation, to));
            vec![Node::map(CULTURE, [Node::list("set", items), operation])]
        }
    }
}

pub(super) fn without_forbidden_repeats(mut items: Vec<Value>, to: Generation) -> Vec<Value> {
    let mut seen = HashSet::default();
    items.retain(|item| to != Tsondb || seen.insert(item.clone()));
    items
}
