//! The field table of each generation, after upstream's JSON Schemas.
//!
//! No schema of v1 is known, so its table follows the game's own files.

use super::shape::{Property, ValueRule};
use crate::dialect::Generation::{self, Early, Flat, Tsondb, Tuple, V1, V2, Wrapped};
use crate::kind::EntityKind;
use crate::names::TRANSLATIONS;
use crate::terms::{Referent, payload_key, tag_key};
use crate::vocabulary::{ATTRIBUTES, COMBAT_VALUES, IMPROVEMENT_COSTS, LEVELS};

/// The tables of the generations of one dialect.
pub(super) struct Tables(Vec<((EntityKind, Generation), Vec<Property>)>);

impl Tables {
    pub(super) fn of(dialect: &str) -> Self {
        let tables = Generation::all_of(dialect).iter().flat_map(|&generation| {
            [
                ((EntityKind::Patron, generation), ShapesOf(generation).patron()),
                ((EntityKind::Category, generation), ShapesOf(generation).category()),
            ]
        });
        Self(tables.collect())
    }

    pub(super) fn shape(&self, kind: EntityKind, generation: Generation) -> &[Property] {
        let table = self.0.iter().find(|(of, _)| *of == (kind, generation));
        table.map_or(&[], |(_, keys)| keys)
    }
}

#[derive(Clone, Copy)]
struct ShapesOf(Generation);

impl ShapesOf {
    fn patron(self) -> Vec<Property> {
        let category = if self.0 == Flat { "category_id" } else { "category" };
        let mut keys = self.identity();
        keys.push(required(category, self.reference(category)));
        keys.push(required("skills", ValueRule::Tuple(vec![self.reference("skills"); 3])));
        if self.0 == V1 {
            keys.push(optional("limitedToCultures", list(from(1), 0, false)));
            keys.push(optional("isLimitedToCulturesReverse", ValueRule::Boolean));
            return keys;
        }
        let is_tsondb = self.0 == Tsondb;
        let costs = if is_tsondb {
            self.word(&IMPROVEMENT_COSTS)
        } else {
            ValueRule::Word(IMPROVEMENT_COSTS.into())
        };
        keys.extend([
            required("culture", self.culture()),
            optional("powers", self.powers()),
            optional("ae_cost", ValueRule::Integer { least: 2, most: None, is_even: true }),
            optional("improvement_cost", costs),
            if is_tsondb {
                required("src", list(ValueRule::Any, 1, false))
            } else {
                self.references("primary_patron_cultures", (self.0 == Flat).into(), true)
            },
        ]);
        if matches!(self.0, Tuple | V2 | Tsondb) {
            let lists = ["common_advantages", "common_disadvantages", "common_spellworks"];
            keys.extend(lists.map(|name| self.references(name, is_tsondb.into(), is_tsondb)));
        }
        keys
    }

    fn category(self) -> Vec<Property> {
        let name = if self.0 == V1 { "primaryPatronCultures" } else { "primary_patron_cultures" };
        let mut keys = self.identity();
        keys.push(Property { is_required: true, ..self.references(name, 1, true) });
        keys
    }

    fn identity(self) -> Vec<Property> {
        let names =
            ValueRule::Locales(ValueRule::Mapping(vec![required("name", ValueRule::Name)]).into());
        let id = (self.0 != Tsondb).then(|| required("id", from(1)));
        let names = Property { is_required: self.0 != V1, ..required(TRANSLATIONS, names) };
        id.into_iter().chain([names]).collect()
    }

    fn culture(self) -> ValueRule {
        let cultures = list(self.reference("culture"), 0, self.0 == Tsondb);
        if self.0 == Flat {
            let listed = vec![required("list", cultures)];
            let variants =
                vec![("All", vec![]), ("Intersection", listed.clone()), ("Difference", listed)];
            return ValueRule::Union { tag: "tag", variants };
        }
        let operation = required("operation", self.word(&["Intersection", "Difference"]));
        let operation = Property { is_required: self.0 != Tsondb, ..operation };
        ValueRule::Mapping(vec![required("set", cultures), operation])
    }

    fn powers(self) -> ValueRule {
        let id = |target| required("id", self.identifier(target));
        let value = required("value", from(1));
        let advantage =
            vec![id(Referent::Advantage), optional("level", from(2)), optional("option", from(1))];
        let combat = vec![
            required("id", self.word(&COMBAT_VALUES)),
            Property { is_required: self.0 != Tsondb, ..value.clone() },
        ];
        let skill = vec![id(Referent::Skill), required("points", from(1))];
        let levels = [
            vec![("Advantage", advantage), ("Skill", skill)],
            vec![("Combat", combat)],
            vec![("Attribute", vec![id(Referent::Attribute), value])],
        ];
        let levels = levels.map(|variants| {
            let power = match self.0 {
                Flat => ValueRule::Union { tag: "tag", variants },
                _ => self.union(
                    variants.into_iter().map(|(tag, variant)| (tag, ValueRule::Mapping(variant))),
                ),
            };
            list(power, 1, self.0 == Tsondb)
        });
        match self.0 {
            V2 | Tsondb => ValueRule::Mapping(
                LEVELS.into_iter().zip(levels).map(|level| required(level.0, level.1)).collect(),
            ),
            _ => ValueRule::Tuple(levels.into()),
        }
    }

    fn references(self, field: &str, least: usize, is_unique: bool) -> Property {
        optional(field, list(self.reference(field), least, is_unique))
    }

    /// One of the references that `field` holds.
    fn reference(self, field: &str) -> ValueRule {
        let id = match Referent::of_field(field) {
            &[target] => self.identifier(target),
            targets => {
                self.union(targets.iter().map(|target| (target.tag(), self.number(*target))))
            }
        };
        match self.0 {
            V1 | Tsondb => id,
            Flat if field == "category_id" => id,
            _ => ValueRule::Mapping(vec![required("id", id)]),
        }
    }

    fn identifier(self, target: Referent) -> ValueRule {
        match self.0 {
            Tuple | V2 => self.union([(target.tag(), self.number(target))]),
            _ => self.number(target),
        }
    }

    fn number(self, target: Referent) -> ValueRule {
        let most = (target == Referent::Attribute).then_some(ATTRIBUTES.len() as i64);
        if self.0 == Tsondb {
            ValueRule::Uuid
        } else {
            ValueRule::Integer { least: 1, most, is_even: false }
        }
    }

    fn word(self, words: &[&'static str]) -> ValueRule {
        match self.0 {
            V1 | Early | Tuple | V2 => ValueRule::Word(words.into()),
            Flat | Wrapped | Tsondb => {
                ValueRule::Mapping(vec![required(tag_key(self.0), ValueRule::Word(words.into()))])
            }
        }
    }

    /// A tag, and the payload under the key that goes with it.
    fn union(self, variants: impl IntoIterator<Item = (&'static str, ValueRule)>) -> ValueRule {
        let variant = |(tag, payload)| (tag, vec![required(&payload_key(tag, self.0), payload)]);
        ValueRule::Union {
            tag: tag_key(self.0),
            variants: variants.into_iter().map(variant).collect(),
        }
    }
}

fn required(name: &str, shape: ValueRule) -> Property {
    Property { name: name.to_owned(), shape, is_required: true }
}

fn optional(name: &str, shape: ValueRule) -> Property {
    Property { is_required: false, ..required(name, shape) }
}

fn from(least: i64) -> ValueRule {
    ValueRule::Integer { least, most: None, is_even: false }
}

fn list(item: ValueRule, least: usize, is_unique: bool) -> ValueRule {
    ValueRule::List { item: item.into(), least, is_unique }
}
