//! A patron as an [`Entry`], and back.

use foldhash::HashMap;
use loreport_ir::entry::{Availability, Entry, Ledger, MappedRecord, Name, Sourced, Text};
use loreport_ir::map::MapTable;
use loreport_ir::wording::fold;
use loreport_ir::{Dataset, FILE_NAME_FIELD, Node, Value};

use super::cultures::{self, Cultures};
use super::ids::Ids;
use super::{dialects, modifiers};
use crate::dialect::Generation;
use crate::kind::{CATEGORY, PATRON};
use crate::names::TRANSLATIONS;
use crate::terms::{Entity, Referent, word_in};
use crate::vocabulary::{CATEGORIES, IMPROVEMENT_COSTS, name_in};

/// The number of the animal spirits, who alone have powers.
pub(super) const ANIMALS: i64 = 1;

pub(super) const CULTURE_ADVICE: &str = "the number of a culture, such as 31";

pub(super) fn read(dataset: &Dataset, ids: &mut Ids<'_, '_>) -> Vec<Entry> {
    let own: HashMap<_, _> =
        dataset.of_kind(CATEGORY).map(|category| (category.key(), category)).collect();
    let patrons = dataset.records.iter().enumerate().filter(|(_, record)| record.kind() == PATRON);
    let entries = patrons.map(|(record, patron)| {
        let fields = &patron.fields;
        let generation = Generation::of(fields, dataset.dialect);
        let category = category_of(fields, generation).and_then(|(id, field)| {
            let name = match own.get(id.scalar()?).filter(|record| !record.identity.name.is_empty())
            {
                Some(category) => {
                    ids.ledger
                        .excuse(&category.fields, "other games have no record for a category");
                    category.label().to_owned()
                }
                None => category_name(ids.number(Referent::PatronCategory, &id)?),
            };
            Some(Text::new(name, field))
        });
        let locales = fields.child(TRANSLATIONS).map_or(&[][..], Node::children).iter();
        let names = locales.filter_map(|translation| {
            Some(Name {
                locale: Some(translation.name.to_string()),
                text: Text::of(translation.child("name")?)?,
            })
        });
        let mut names: Vec<_> = names.collect();
        if names.is_empty() {
            let name = format!("Patron {}", patron.key());
            ids.ledger.fill(
                patron.label(),
                "name",
                &name,
                "the patron has no name in any language",
            );
            names.push(Name::plain(Text { value: name, ..Text::default() }));
        }
        let level_cost = fields.child("improvement_cost").and_then(|field| {
            let letter = field.as_text().or_else(|| word_in(field, generation))?;
            let (factor, _) = (1_i64..).zip(IMPROVEMENT_COSTS).find(|pair| pair.1 == letter)?;
            Some(Sourced::new(factor, field))
        });
        Entry {
            record,
            names,
            category,
            modifiers: modifiers::read(fields, generation, ids),
            cost: fields
                .child("ae_cost")
                .and_then(|field| Some(Sourced::new(field.as_integer()?, field))),
            level_cost,
            availability: Cultures::read(fields, generation).map(availability),
            ..Entry::default()
        }
    });
    entries.collect()
}

/// The id of a patron's category, and the field that holds it.
pub(super) fn category_of(patron: &Node, generation: Generation) -> Option<(Value, &Node)> {
    let field = patron.child("category").or_else(|| patron.child("category_id"))?;
    Some((Entity::parse(field, &[Referent::PatronCategory], generation)?.id, field))
}

/// What to call the category of this number when its record is not at hand.
pub(super) fn category_name(number: i64) -> String {
    match name_in(&CATEGORIES, number) {
        Some(name) => name[..1].to_uppercase() + &name[1..],
        None => format!("Category {number}"),
    }
}

/// The number that `word` stands for: one of the game's own categories, or a number outright.
pub(super) fn category_number(word: &str) -> Option<i64> {
    let folded = fold(word);
    let is_it = |name: &str| fold(name) == folded || name.split(' ').next() == Some(&folded);
    let known = (1..).zip(CATEGORIES).find(|(_, name)| is_it(name)).map(|(number, _)| number);
    known.or_else(|| number(word.strip_prefix("Category ").unwrap_or(word)))
}

/// `word` as an id, which counts from 1.
pub(super) fn number(word: &str) -> Option<i64> {
    word.parse::<u32>().ok().filter(|number| *number > 0).map(i64::from)
}

fn availability(cultures: Cultures<'_>) -> Sourced<Availability> {
    let among = cultures
        .listed
        .iter()
        .filter_map(|(culture, item)| Some(Text::new(culture.id.scalar()?, item)));
    let value = Availability { is_exclusion: cultures.is_exclusion, among: among.collect() };
    Sourced { value, place: cultures.field.map(Into::into).unwrap_or_default() }
}

pub(super) fn write(
    entries: &[Entry],
    dialect: &'static str,
    ids: &mut Ids<'_, '_>,
) -> Vec<MappedRecord> {
    let mut categories = CategoryFinder::at_home(ids.ledger.home);
    let patrons = entries.iter().map(|entry| {
        entry.label().clone_into(&mut ids.record);
        let to = super::generation(dialect, entry.record, ids.ledger);
        MappedRecord::new(entry.record, patron(entry, &mut categories, to, ids))
    });
    let mut mapped: Vec<_> = patrons.collect();
    let to = Generation::all_of(dialect)[0];
    mapped.extend(
        categories
            .new
            .iter()
            .map(|(number, name)| category_record(&(*number).into(), name, to, ids)),
    );
    mapped
}

/// The record of a category, without the cultures that it needs.
pub(super) fn category_record(
    id: &Value,
    name: &str,
    to: Generation,
    ids: &mut Ids<'_, '_>,
) -> MappedRecord {
    name.clone_into(&mut ids.record);
    let id = match ids.id(CATEGORY, id, "id", to) {
        Value::Text(uuid) => Node::leaf(FILE_NAME_FIELD, format!("{uuid}.json")),
        number => Node::new("id", number),
    };
    let translations = dialects::translations([("en", name)].into_iter());
    MappedRecord::supporting(Node::map(CATEGORY, [id].into_iter().chain(translations)))
}

fn patron(
    entry: &Entry,
    categories: &mut CategoryFinder,
    to: Generation,
    ids: &mut Ids<'_, '_>,
) -> Node {
    let mut fields = Vec::new();
    let category = entry.category.as_ref().map(|word| categories.id(&word.value, ids.ledger));
    let is_animal = match &category {
        Some(id) => *id == Value::from(ANIMALS),
        None => ids
            .ledger
            .map
            .word(MapTable::Defaults, "category")
            .is_none_or(|default| category_number(&default.text) == Some(ANIMALS)),
    };
    fields.extend(category.map(|id| category_field(id, to, ids)));

    let (skills, powers) = modifiers::write(entry, is_animal && to != Generation::V1, ids.ledger);
    let skills: Vec<_> = skills.iter().map(|skill| ids.spell(skill, "skills", to)).collect();
    fields.push(Node::list("skills", skills));
    if let Some(Sourced { value: Availability { is_exclusion, among }, .. }) = &entry.availability {
        let listed = cultures_named(among, ids.ledger);
        if among.is_empty() || !listed.is_empty() {
            fields.extend(cultures::spell(*is_exclusion, &listed, to, ids));
        }
    }
    fields.extend(powers.map(|levels| dialects::powers(levels, to, ids)));

    for cost in costs(entry, ids.ledger) {
        fields.extend(dialects::respell_field(&cost, &cost, [Generation::V2, to], ids));
    }
    let locale = entry.names.iter().any(|name| name.locale.is_none()).then(|| {
        let advice = "the language of the names, such as en-US";
        ids.ledger.defaults("locale", advice, dialects::full_locale).pop().unwrap_or("en-US".into())
    });
    ids.ledger.assume_locale(entry, TRANSLATIONS, locale.as_deref().unwrap_or_default());
    let names = entry.names.iter().filter_map(|name| {
        Some((name.locale.as_deref().or(locale.as_deref())?, &*name.text.value))
    });
    fields.extend(dialects::translations(names));
    Node::map(PATRON, fields)
}

pub(super) fn category_field(id: Value, to: Generation, ids: &mut Ids<'_, '_>) -> Node {
    let name = if to == Generation::Flat { "category_id" } else { "category" };
    Node::new(name, ids.spell(&Entity { target: Referent::PatronCategory, id }, name, to))
}

/// The culture that `word` is the number or the UUID of.
pub(super) fn culture(word: &str) -> Option<Entity> {
    let id = number(word)
        .map(Value::from)
        .or_else(|| crate::file_name::is_uuid(word).then(|| word.into()));
    Some(Entity { target: Referent::Culture, id: id? })
}

fn cultures_named(words: &[Text], ledger: &mut Ledger<'_>) -> Vec<Entity> {
    let mut seen = foldhash::HashSet::default();
    let cultures = words.iter().filter_map(|word| {
        let culture = culture(&word.value);
        if culture.is_none() {
            ledger.reject(MapTable::Availability, &word.value, CULTURE_ADVICE);
            ledger.excuse(word.place, "the map gives no culture for it");
        }
        culture
    });
    cultures.filter(|culture| seen.insert(culture.clone())).collect()
}

/// The costs that a patron can have, as v2 spells them. The letters A to D cost 1 to 4 a level.
fn costs(entry: &Entry, ledger: &mut Ledger<'_>) -> impl Iterator<Item = Node> + use<> {
    let cost = entry.cost.as_ref().and_then(|cost| {
        ledger.excuse(cost.place, "an AE cost is an even number from 2");
        (cost.value >= 2 && cost.value % 2 == 0).then(|| Node::new("ae_cost", cost.value))
    });
    let level_cost = entry.level_cost.as_ref().and_then(|cost| {
        ledger.excuse(cost.place, "an improvement cost is one rate from 1 (A) to 4 (D)");
        Some(Node::leaf("improvement_cost", name_in(&IMPROVEMENT_COSTS, cost.value)?))
    });
    cost.into_iter().chain(level_cost)
}

/// Finds the category of each name, and founds those that are missing.
struct CategoryFinder {
    by_name: HashMap<String, Value>,
    highest: i64,
    new: Vec<(i64, String)>,
}

impl CategoryFinder {
    fn at_home(home: Option<&Dataset>) -> Self {
        let mut this =
            Self { by_name: HashMap::default(), highest: CATEGORIES.len() as i64, new: Vec::new() };
        for record in home.into_iter().flat_map(|dataset| dataset.of_kind(CATEGORY)) {
            let number = number(record.key());
            this.highest = this.highest.max(number.unwrap_or_default());
            this.by_name.insert(
                record.label().to_owned(),
                number.map_or_else(|| record.key().into(), Value::from),
            );
        }
        this
    }

    fn id(&mut self, name: &str, ledger: &mut Ledger<'_>) -> Value {
        if let Some(id) = self.by_name.get(name) {
            return id.clone();
        }
        let number = match category_number(name) {
            Some(number) => {
                let own = ledger
                    .way_back
                    .word(MapTable::Categories, name)
                    .map_or(name, |word| &word.text)
                    .to_owned();
                ledger.way_back.decide(MapTable::Categories, &category_name(number), &own);
                number
            }
            None => {
                let advice = "the number of a category; otherwise a new one of this name is made";
                ledger.ask(MapTable::Categories, name, advice);
                self.highest += 1;
                self.new.push((self.highest, name.to_owned()));
                self.highest
            }
        };
        self.by_name.insert(name.to_owned(), number.into());
        number.into()
    }
}
