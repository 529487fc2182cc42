//! What the differ and the reports need to know of patrons: who is who, and plain words for the
//! references and powers that the files wrap in tags.

use foldhash::HashMap;
use loreport_ir::{
    DOCUMENT, Dataset, FILE_NAME_FIELD, FieldPath, Identity, Model, Node, Schema, Str, Traits,
    Value, usual_position,
};

use crate::dialect::{Generation, V2};
use crate::entry_files::FILE_ID_FIELD;
use crate::kind::{CATEGORY, PATRON};
use crate::list_files::FILES_FIELD;
use crate::names::{TRANSLATIONS, main_name};
use crate::terms::{Entity, Power, Referent, spell_word, word_in};
use crate::vocabulary::{CATEGORIES, LEVELS, V1_CULTURES, name_in};
use crate::words::{Openness, power_words, reference_words, subject_words};
use crate::{TSONDB, V1, file_name};

/// The keys of an entry in the order of upstream's schemas. No dialect has all of them.
pub(crate) const ENTRY_ORDER: [&str; 17] = [
    "id",
    "category",
    "category_id",
    "skills",
    "culture",
    "limitedToCultures",
    "isLimitedToCulturesReverse",
    "primary_patron_cultures",
    "primaryPatronCultures",
    "powers",
    "ae_cost",
    "improvement_cost",
    "common_advantages",
    "common_disadvantages",
    "common_spellworks",
    "src",
    TRANSLATIONS,
];

const CULTURE_ORDER: [&str; 4] = ["tag", "list", "set", "operation"];

pub(crate) struct OptolithSchema {
    dialect: &'static str,
    /// The names of the dataset's own categories, by id.
    categories: HashMap<Str, Str>,
}

impl OptolithSchema {
    pub(crate) fn new(dialect: &'static str) -> Self {
        Self { dialect, categories: HashMap::default() }
    }

    pub(crate) fn of(dataset: &Dataset) -> Self {
        let named = dataset.of_kind(CATEGORY).filter(|category| !category.identity.name.is_empty());
        let categories =
            named.map(|category| (category.identity.id.clone(), category.identity.name.clone()));
        Self { dialect: dataset.dialect, categories: categories.collect() }
    }

    fn in_any_generation<T>(&self, parse: impl Fn(Generation) -> Option<T>) -> Option<T> {
        Generation::all_of(self.dialect).iter().copied().find_map(parse)
    }

    fn reference(&self, path: &FieldPath<'_>, node: &Node) -> Option<Entity> {
        let ([_, field @ ("category" | "category_id")]
        | [_, field, ""]
        | [_, field @ "culture", "set" | "list", ""]) = path
        else {
            return None;
        };
        self.in_any_generation(|generation| {
            Entity::parse(node, Referent::of_field(field), generation)
        })
    }

    fn power(&self, path: &FieldPath<'_>, node: &Node) -> Option<Power> {
        let [_, "powers", _, ""] = path else { return None };
        self.in_any_generation(|generation| Power::parse(node, generation))
    }

    fn reference_words(&self, reference: &Entity) -> String {
        let id = reference.id.scalar().unwrap_or_default();
        let in_v1 = if self.dialect == V1 { reference.number() } else { None };
        let name = match reference.target {
            Referent::PatronCategory => {
                let own = self.categories.get(id).map(Str::as_str);
                own.or_else(|| name_in(&CATEGORIES, in_v1?))
            }
            Referent::Culture => {
                V1_CULTURES.iter().find(|culture| Some(culture.0) == in_v1).map(|culture| culture.1)
            }
            _ => None,
        };
        name.map_or_else(|| reference_words(reference), |name| format!("{name} ({id})"))
    }
}

impl Schema for OptolithSchema {
    fn model(&self) -> Model {
        Model::Typed
    }

    fn identify(&self, fields: &Node) -> Identity {
        let id = match self.dialect {
            TSONDB => fields.text_of(FILE_NAME_FIELD).and_then(file_name::uuid),
            _ => fields.text_of("id"),
        };
        Identity::new(id.unwrap_or_default(), main_name(fields).unwrap_or_default())
    }

    fn traits(&self, path: &FieldPath<'_>) -> Traits {
        let is_list = match path {
            [_, "powers"] => !matches!(self.dialect, V2 | TSONDB),
            [_, "powers", _] | [_, "culture", "set" | "list"] | [DOCUMENT, FILES_FIELD] => true,
            [_, "category" | "culture"] => false,
            [_, field] => *field == "src" || !Referent::of_field(field).is_empty(),
            _ => false,
        };
        Traits { keyed: !is_list, wrapper: matches!(path, [_, _, .., "id"]), ..Traits::default() }
    }

    fn usual_order(&self, path: &FieldPath<'_>) -> &[&str] {
        match path {
            [_] => &ENTRY_ORDER,
            [_, "culture"] => &CULTURE_ORDER,
            [_, "powers"] => &LEVELS,
            [_, "powers", _, "", ..] => &["tag", "id", "level", "option", "points", "value"],
            _ => &[],
        }
    }

    /// A new patron is open to all cultures unless it lists some, and then only to those.
    fn complete(&self, fields: &Node, before: Option<&Node>) -> Option<Node> {
        let generation = Generation::of(fields, self.dialect);
        let is_optional = matches!(generation, Generation::V1 | Generation::Flat);
        if before.is_some() || fields.name != PATRON || is_optional {
            return None;
        }
        let mut completed = fields.clone();
        let culture = add_missing(&mut completed, &ENTRY_ORDER, Node::map("culture", []))?;
        let set = add_missing(culture, &CULTURE_ORDER, Node::list("set", []))?;
        let operation = if set.children().is_empty() { "Difference" } else { "Intersection" };
        // In tsondb an absent operation is valid, and what it means is not known.
        if generation != Generation::Tsondb || fields.child("culture").is_none() {
            let operation = Node::new("operation", spell_word(operation, generation));
            add_missing(culture, &CULTURE_ORDER, operation)?;
        }
        (completed != *fields).then_some(completed)
    }

    fn identify_item(&self, path: &FieldPath<'_>, item: &Node) -> Identity {
        // A patron has three skills, so one that differs has replaced the one in its place.
        let words = match path {
            [_, "skills", ""] | [_, _] => None,
            [_, "powers", ..] => self.power(path, item).map(|power| subject_words(&power.subject)),
            _ => self.reference(path, item).map(|reference| self.reference_words(&reference)),
        };
        Identity::new(words.unwrap_or_default(), "")
    }

    fn caption(&self, path: &FieldPath<'_>, field: &Node) -> Option<String> {
        let caption = match path {
            [_, FILE_NAME_FIELD] => "file name",
            [_, FILE_ID_FIELD] => "id in the file name",
            [DOCUMENT, FILES_FIELD] => "files",
            [_, "powers", ""] => level_of(field)?,
            _ => return None,
        };
        Some(caption.to_owned())
    }

    fn describe(&self, path: &FieldPath<'_>, field: &Node) -> Option<String> {
        match path {
            [_, "powers", ..] => self.power(path, field).map(|power| power_words(&power)),
            [_, "improvement_cost"] | [_, "culture", "operation"] => {
                let word = self.in_any_generation(|generation| word_in(field, generation))?;
                word.chars().all(char::is_alphabetic).then(|| word.to_owned())
            }
            [_, "culture"] => {
                let is_all = field.children() == [Node::leaf("tag", "All")];
                is_all.then(|| "All".to_owned())
            }
            _ => self.reference(path, field).map(|reference| self.reference_words(&reference)),
        }
    }

    fn explain(&self, path: &FieldPath<'_>, field: &Node) -> Option<String> {
        match path {
            [_, "culture"] => Openness::of_culture(field).map(Openness::words),
            [_, "powers", ""] => level_of(field),
            _ => None,
        }
        .map(str::to_owned)
    }
}

/// The key of `mapping` that is named as `default`, which is added if there is none.
fn add_missing<'a>(mapping: &'a mut Node, order: &[&str], default: Node) -> Option<&'a mut Node> {
    let Value::Map(keys) = &mut mapping.value else { return None };
    let keys = keys.edit();
    let index = keys.iter().position(|key| key.name == default.name).unwrap_or_else(|| {
        let index = usual_position(order, keys, &default.name);
        keys.insert(index, default);
        index
    });
    keys.get_mut(index)
}

/// A list of powers has no name before v2, but the sort of its powers gives its level away.
fn level_of(powers: &Node) -> Option<&'static str> {
    match powers.children().first()?.text_of("tag")? {
        "Combat" => Some(LEVELS[1]),
        "Attribute" => Some(LEVELS[2]),
        _ => Some(LEVELS[0]),
    }
}
