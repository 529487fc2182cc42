//! The small values that entries are made of, and how each generation spells them.
//!
//! `parse` succeeds only if `spell` gives the same value back, apart from the order of keys. So
//! converting a value to a term never loses anything.

use loreport_ir::{Node, Value};

use crate::dialect::Generation;
use crate::vocabulary::COMBAT_VALUES;

/// What a reference points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Referent {
    PatronCategory,
    Skill,
    Attribute,
    Culture,
    Advantage,
    Disadvantage,
    Spell,
    Ritual,
}

impl Referent {
    /// The `tag` of its identifiers.
    pub(crate) fn tag(self) -> &'static str {
        self.spellings().0
    }

    /// The key that holds an identifier's number.
    pub(crate) fn key(self) -> &'static str {
        self.spellings().1
    }

    /// What the references in the patron's or category's field of this name may point at.
    pub(crate) fn of_field(name: &str) -> &'static [Self] {
        match name {
            "category" | "category_id" => &[Self::PatronCategory],
            "skills" => &[Self::Skill],
            "culture" | "limitedToCultures" => &[Self::Culture],
            "primary_patron_cultures" | "primaryPatronCultures" => &[Self::Culture],
            "common_advantages" => &[Self::Advantage],
            "common_disadvantages" => &[Self::Disadvantage],
            "common_spellworks" => &[Self::Spell, Self::Ritual],
            _ => &[],
        }
    }

    fn spellings(self) -> (&'static str, &'static str) {
        match self {
            Self::PatronCategory => ("PatronCategory", "patron_category"),
            Self::Skill => ("Skill", "skill"),
            Self::Attribute => ("Attribute", "attribute"),
            Self::Culture => ("Culture", "culture"),
            Self::Advantage => ("Advantage", "advantage"),
            Self::Disadvantage => ("Disadvantage", "disadvantage"),
            Self::Spell => ("Spell", "spell"),
            Self::Ritual => ("Ritual", "ritual"),
        }
    }
}

/// The kind and the number of each entity that `node` names. It is, or lies in, an entry's field called `field`.
pub fn numbered_entities<'a>(field: &str, node: &'a Node) -> Vec<(&'static str, &'a str)> {
    use Referent::{Advantage, Culture, Disadvantage, Ritual, Spell};
    fn search<'a>(
        node: &'a Node,
        kind: Option<Referent>,
        found: &mut Vec<(&'static str, &'a str)>,
    ) {
        let own = [Culture, Advantage, Disadvantage, Spell, Ritual]
            .into_iter()
            .find(|own| node.name == own.key());
        // An advantage's level is a number too.
        let kind = own.or(kind.filter(|_| !["level", "option"].contains(&node.name.as_str())));
        found.extend(
            kind.filter(|_| node.as_integer().is_some()).map(|kind| (kind.key(), node.text())),
        );
        node.children().iter().for_each(|child| search(child, kind, found));
    }
    let (kinds, mut found) = (Referent::of_field(field), Vec::new());
    search(node, kinds.first().copied().filter(|_| kinds.len() == 1), &mut found);
    found
}

/// One skill, culture or the like.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Entity {
    pub(crate) target: Referent,
    /// A number, or in tsondb the text of a UUID.
    pub(crate) id: Value,
}

impl Entity {
    /// The reference that `node` is, to one of `targets`.
    pub(crate) fn parse(node: &Node, targets: &[Referent], generation: Generation) -> Option<Self> {
        let id = id_in(node, generation)?;
        let mut candidates = targets.iter().map(|&target| Self { target, id: id.clone() });
        candidates.find(|reference| same(&reference.spell(generation), &node.value))
    }

    /// The reference as an item of a list, or as the value of `category` or `category_id`.
    pub(crate) fn spell(&self, generation: Generation) -> Value {
        let id = self.id.clone();
        match (generation, self.target) {
            (Generation::Tsondb, Referent::Spell | Referent::Ritual) => {
                variant(self.target.tag(), id, generation)
            }
            (Generation::V1 | Generation::Tsondb, _) => id,
            (Generation::Flat, Referent::PatronCategory) => id,
            _ => map([Node::new("id", self.identifier(generation))]),
        }
    }

    /// The number, where references are numbers.
    pub(crate) fn number(&self) -> Option<i64> {
        Node::new("", self.id.clone()).as_integer()
    }

    /// What stands under `id`.
    fn identifier(&self, generation: Generation) -> Value {
        match generation {
            Generation::Tuple | Generation::V2 => {
                variant(self.target.tag(), self.id.clone(), generation)
            }
            _ => self.id.clone(),
        }
    }
}

/// What a power raises or grants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// An advantage, a skill or an attribute.
    Entry(Entity),
    /// One of [`COMBAT_VALUES`].
    Combat(String),
}

/// One of an animal patron's powers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Power {
    pub(crate) subject: Subject,
    /// An advantage's `level`, a skill's `points`, or the others' `value`.
    pub(crate) amount: Option<i64>,
    /// An advantage's `option`.
    pub(crate) option: Option<i64>,
}

impl Power {
    pub(crate) fn parse(node: &Node, generation: Generation) -> Option<Self> {
        let tag = node.text_of(tag_key(generation))?;
        let payload = match generation {
            Generation::Flat => node,
            _ => node.child(&payload_key(tag, generation))?,
        };
        let id = payload.child("id")?;
        let targets = [Referent::Advantage, Referent::Skill, Referent::Attribute];
        let subject = match targets.into_iter().find(|target| target.tag() == tag) {
            Some(target) => Subject::Entry(Entity { target, id: id_in(id, generation)? }),
            None => {
                let word = word_in(id, generation).filter(|word| COMBAT_VALUES.contains(word))?;
                Subject::Combat(word.to_owned())
            }
        };
        let number = |key| payload.child(key).and_then(Node::as_integer);
        let (amount, option) = (number(subject.amount_key()), number("option"));
        let power = Self { subject, amount, option };
        same(&power.spell(generation), &node.value).then_some(power)
    }

    pub(crate) fn spell(&self, generation: Generation) -> Value {
        let (tag, id) = match &self.subject {
            Subject::Entry(entry) => (entry.target.tag(), entry.identifier(generation)),
            Subject::Combat(value) => ("Combat", spell_word(value, generation)),
        };
        let numbers = [(self.subject.amount_key(), self.amount), ("option", self.option)];
        let numbers = numbers.into_iter().filter_map(|(key, number)| Some(Node::new(key, number?)));
        let payload = std::iter::once(Node::new("id", id)).chain(numbers);
        match generation {
            Generation::Flat => map(std::iter::once(Node::leaf("tag", tag)).chain(payload)),
            _ => variant(tag, map(payload), generation),
        }
    }
}

impl Subject {
    fn amount_key(&self) -> &'static str {
        match self {
            Self::Entry(Entity { target: Referent::Advantage, .. }) => "level",
            Self::Entry(Entity { target: Referent::Skill, .. }) => "points",
            _ => "value",
        }
    }
}

/// The word of an enumeration, such as a culture's `operation` or a combat power's `id`.
pub(crate) fn word_in(node: &Node, generation: Generation) -> Option<&str> {
    let word = node.child(tag_key(generation)).unwrap_or(node).as_text()?;
    same(&spell_word(word, generation), &node.value).then_some(word)
}

/// How `generation` spells the word of an enumeration. Only tsondb wraps an improvement cost too.
pub(crate) fn spell_word(word: &str, generation: Generation) -> Value {
    match generation {
        Generation::Flat | Generation::Wrapped | Generation::Tsondb => {
            map([Node::leaf(tag_key(generation), word)])
        }
        _ => word.into(),
    }
}

/// The key that says which variant of a union a mapping is.
pub(crate) fn tag_key(generation: Generation) -> &'static str {
    if generation == Generation::Tsondb { "kind" } else { "tag" }
}

/// The key that holds the content of the variant `tag`.
pub(crate) fn payload_key(tag: &str, generation: Generation) -> String {
    match generation {
        Generation::Tsondb => tag.to_owned(),
        _ if tag == Referent::PatronCategory.tag() => Referent::PatronCategory.key().to_owned(),
        _ => tag.to_lowercase(),
    }
}

fn variant(tag: &str, payload: Value, generation: Generation) -> Value {
    map([Node::leaf(tag_key(generation), tag), Node::new(payload_key(tag, generation), payload)])
}

fn map(keys: impl IntoIterator<Item = Node>) -> Value {
    Value::Map(keys.into_iter().collect())
}

/// The number or UUID inside whatever wraps it.
fn id_in(node: &Node, generation: Generation) -> Option<Value> {
    let inner = |node: &&Node| node.name != tag_key(generation);
    let id =
        std::iter::successors(Some(node), |inner_node| inner_node.children().iter().find(inner))
            .last()?;
    let is_id = match generation {
        Generation::Tsondb => id.as_text().is_some_and(crate::file_name::is_uuid),
        _ => id.as_integer().is_some(),
    };
    is_id.then(|| id.value.clone())
}

/// Whether `found` is `spelt`, with its keys in any order.
fn same(spelt: &Value, found: &Value) -> bool {
    match (spelt, found) {
        (Value::Map(spelt), Value::Map(found)) => {
            let is_found = |key: &Node| {
                found.iter().any(|other| other.name == key.name && same(&key.value, &other.value))
            };
            spelt.len() == found.len() && spelt.iter().all(is_found)
        }
        _ => spelt == found,
    }
}
