//! The field table of each generation, after upstream's JSON Schemas.
//!
//! No schema of v1 is known, so its table follows the game's own files.

use super::shape::{Key, Shape};
use crate::dialect::Generation::{self, Early, Flat, Tsondb, Tuple, V1, V2, Wrapped};
use crate::kind::Kind;
use crate::names::TRANSLATIONS;
use crate::terms::{Target, payload_key, tag_key};
use crate::vocabulary::{ATTRIBUTES, COMBAT_VALUES, IMPROVEMENT_COSTS, LEVELS};

/// The tables of the generations of one dialect.
pub(super) struct Tables(Vec<((Kind, Generation), Vec<Key>)>);

impl Tables {
    pub(super) fn of(dialect: &str) -> Self {
        let tables = Generation::all_of(dialect).iter().flat_map(|&generation| {
            [
                ((Kind::Patron, generation), Table(generation).patron()),
                ((Kind::Category, generation), Table(generation).category()),
            ]
        });
        Self(tables.collect())
    }

    pub(super) fn shape(&self, kind: Kind, generation: Generation) -> &[Key] {
        let table = self.0.iter().find(|(of, _)| *of == (kind, generation));
        table.map_or(&[], |(_, keys)| keys)
    }
}

#[derive(Clone, Copy)]
struct Table(Generation);

impl Table {
    fn patron(self) -> Vec<Key> {
        let category = if self.0 == Flat { "category_id" } else { "category" };
        let mut keys = self.identity();
        keys.push(required(category, self.reference(category)));
        keys.push(required("skills", Shape::Tuple(vec![self.reference("skills"); 3])));
        if self.0 == V1 {
            keys.push(optional("limitedToCultures", list(from(1), 0, false)));
            keys.push(optional("isLimitedToCulturesReverse", Shape::Boolean));
            return keys;
        }
        let is_tsondb = self.0 == Tsondb;
        let costs = if is_tsondb {
            self.word(&IMPROVEMENT_COSTS)
        } else {
            Shape::Word(IMPROVEMENT_COSTS.into())
        };
        keys.extend([
            required("culture", self.culture()),
            optional("powers", self.powers()),
            optional("ae_cost", Shape::Integer { least: 2, most: None, is_even: true }),
            optional("improvement_cost", costs),
            if is_tsondb {
                required("src", list(Shape::Any, 1, false))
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

    fn category(self) -> Vec<Key> {
        let name = if self.0 == V1 { "primaryPatronCultures" } else { "primary_patron_cultures" };
        let mut keys = self.identity();
        keys.push(Key { is_required: true, ..self.references(name, 1, true) });
        keys
    }

    fn identity(self) -> Vec<Key> {
        let names = Shape::Locales(Shape::Mapping(vec![required("name", Shape::Name)]).into());
        let id = (self.0 != Tsondb).then(|| required("id", from(1)));
        let names = Key { is_required: self.0 != V1, ..required(TRANSLATIONS, names) };
        id.into_iter().chain([names]).collect()
    }

    fn culture(self) -> Shape {
        let cultures = list(self.reference("culture"), 0, self.0 == Tsondb);
        if self.0 == Flat {
            let listed = vec![required("list", cultures)];
            let variants =
                vec![("All", vec![]), ("Intersection", listed.clone()), ("Difference", listed)];
            return Shape::Union { tag: "tag", variants };
        }
        let operation = required("operation", self.word(&["Intersection", "Difference"]));
        let operation = Key { is_required: self.0 != Tsondb, ..operation };
        Shape::Mapping(vec![required("set", cultures), operation])
    }

    fn powers(self) -> Shape {
        let id = |target| required("id", self.identifier(target));
        let value = required("value", from(1));
        let advantage =
            vec![id(Target::Advantage), optional("level", from(2)), optional("option", from(1))];
        let combat = vec![
            required("id", self.word(&COMBAT_VALUES)),
            Key { is_required: self.0 != Tsondb, ..value.clone() },
        ];
        let skill = vec![id(Target::Skill), required("points", from(1))];
        let levels = [
            vec![("Advantage", advantage), ("Skill", skill)],
            vec![("Combat", combat)],
            vec![("Attribute", vec![id(Target::Attribute), value])],
        ];
        let levels = levels.map(|variants| {
            let power = match self.0 {
                Flat => Shape::Union { tag: "tag", variants },
                _ => self.union(
                    variants.into_iter().map(|(tag, variant)| (tag, Shape::Mapping(variant))),
                ),
            };
            list(power, 1, self.0 == Tsondb)
        });
        match self.0 {
            V2 | Tsondb => Shape::Mapping(
                LEVELS.into_iter().zip(levels).map(|level| required(level.0, level.1)).collect(),
            ),
            _ => Shape::Tuple(levels.into()),
        }
    }

    fn references(self, field: &str, least: usize, is_unique: bool) -> Key {
        optional(field, list(self.reference(field), least, is_unique))
    }

    /// One of the references that `field` holds.
    fn reference(self, field: &str) -> Shape {
        let id = match Target::of_field(field) {
            &[target] => self.identifier(target),
            targets => {
                self.union(targets.iter().map(|target| (target.tag(), self.number(*target))))
            }
        };
        match self.0 {
            V1 | Tsondb => id,
            Flat if field == "category_id" => id,
            _ => Shape::Mapping(vec![required("id", id)]),
        }
    }

    fn identifier(self, target: Target) -> Shape {
        match self.0 {
            Tuple | V2 => self.union([(target.tag(), self.number(target))]),
            _ => self.number(target),
        }
    }

    fn number(self, target: Target) -> Shape {
        let most = (target == Target::Attribute).then_some(ATTRIBUTES.len() as i64);
        if self.0 == Tsondb {
            Shape::Uuid
        } else {
            Shape::Integer { least: 1, most, is_even: false }
        }
    }

    fn word(self, words: &[&'static str]) -> Shape {
        match self.0 {
            V1 | Early | Tuple | V2 => Shape::Word(words.into()),
            Flat | Wrapped | Tsondb => {
                Shape::Mapping(vec![required(tag_key(self.0), Shape::Word(words.into()))])
            }
        }
    }

    /// A tag, and the payload under the key that goes with it.
    fn union(self, variants: impl IntoIterator<Item = (&'static str, Shape)>) -> Shape {
        let variant = |(tag, payload)| (tag, vec![required(&payload_key(tag, self.0), payload)]);
        Shape::Union { tag: tag_key(self.0), variants: variants.into_iter().map(variant).collect() }
    }
}

fn required(name: &str, shape: Shape) -> Key {
    Key { name: name.to_owned(), shape, is_required: true }
}

fn optional(name: &str, shape: Shape) -> Key {
    Key { is_required: false, ..required(name, shape) }
}

fn from(least: i64) -> Shape {
    Shape::Integer { least, most: None, is_even: false }
}

fn list(item: Shape, least: usize, is_unique: bool) -> Shape {
    Shape::List { item: item.into(), least, is_unique }
}
