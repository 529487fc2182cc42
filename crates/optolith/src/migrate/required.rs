//! Fills in what upstream's schemas require of a patron and of a category.

use foldhash::HashSet;
use loreport_ir::entry::{MappedRecord, Namer, put};
use loreport_ir::map::MapTable;
use loreport_ir::{FILE_NAME_FIELD, Node, Value};

use super::cultures::{self, CULTURE};
use super::dialects::{self, PRIMARY_CULTURES};
use super::entries::{self, ANIMALS, CULTURE_ADVICE};
use super::ids::{Ids, stand_in_uuid};
use super::modifiers::{self, SKILL_COUNT};
use crate::dialect::Generation;
use crate::file_name;
use crate::kind::{CATEGORY, EntityKind, PATRON};
use crate::names::{TRANSLATIONS, main_name, names};
use crate::schema::ENTRY_ORDER;
use crate::terms::{Entity, Referent, spell_word};

const REQUIRED: &str = "the schema requires it";

/// Skills that would suit any spirit, for a patron that has fewer than three.
const PLAIN_SKILLS: [&str; 3] = ["Perception", "Willpower", "Self-Control"];

/// The first of the cultures that the game's own patrons have.
const PLAIN_CULTURE: i64 = 4;

pub(super) fn fill_in(
    records: &mut Vec<MappedRecord>,
    dialect: &'static str,
    ids: &mut Ids<'_, '_>,
) {
    let usual = Generation::all_of(dialect)[0];
    give_ids(records, usual, ids);
    let founds_categories =
        records.iter().any(|record| record.fields.name == CATEGORY && record.from.is_none());
    for record in
        records.iter_mut().filter(|record| !record.is_settled && record.fields.name == PATRON)
    {
        let to = Generation::of(&record.fields, dialect);
        patron(&mut record.fields, to, ids);
    }
    if founds_categories {
        add_missing_categories(records, dialect, ids);
    }
    for record in
        records.iter_mut().filter(|record| !record.is_settled && record.fields.name == CATEGORY)
    {
        category(&mut record.fields, usual, ids);
    }
}

/// The id of an entry, which tsondb keeps in the name of its file.
fn id_of(entry: &Node) -> Option<&str> {
    entry.text_of("id").or_else(|| file_name::uuid(entry.text_of(FILE_NAME_FIELD)?))
}

fn give_ids(records: &mut [MappedRecord], to: Generation, ids: &mut Ids<'_, '_>) {
    let mut taken = Namer::default();
    let mut patrons: Vec<_> =
        records.iter_mut().filter(|record| record.fields.name == PATRON).collect();
    let own: Vec<_> = patrons.iter().filter_map(|patron| id_of(&patron.fields)).collect();
    own.iter().for_each(|id| _ = taken.claim(id));
    let highest = own.into_iter().filter_map(entries::number).max().unwrap_or(0);
    patrons.retain(|patron| !patron.is_settled && id_of(&patron.fields).is_none());
    let label = |patron: &MappedRecord| main_name(&patron.fields).unwrap_or_default().to_owned();
    let is_tsondb = to == Generation::Tsondb;
    let given = patrons.iter().map(|patron| {
        let word = ids.ledger.map.word(MapTable::Ids, &label(patron))?;
        let is_id = if is_tsondb {
            file_name::is_uuid(&word.text)
        } else {
            entries::number(&word.text).is_some()
        };
        if !is_id {
            ids.ledger.mistake(word, "a patron's id is a number from 1, or in tsondb a UUID");
        }
        taken.claim(&word.text).then(|| word.text.clone())
    });
    let given: Vec<_> = given.collect();
    for (patron, given) in patrons.into_iter().zip(given) {
        let id = given.unwrap_or_else(|| {
            let id = taken.unique(|count| {
                if is_tsondb {
                    file_name::invented(EntityKind::Patron, &patron.fields, count - 1)
                        .replace(".json", "")
                } else {
                    (highest + count as i64).to_string()
                }
            });
            ids.ledger.fill(&label(patron), "id", &id, REQUIRED);
            id
        });
        let field = entries::number(&id).map_or_else(
            || Node::leaf(FILE_NAME_FIELD, id + ".json"),
            |number| Node::new("id", number),
        );
        put(&mut patron.fields, field, &ENTRY_ORDER);
    }
}

/// Makes sure that `entry` has a name, and reports further fills under it.
fn name(entry: &mut Node, to: Generation, ids: &mut Ids<'_, '_>) {
    let id = id_of(entry).unwrap_or_default().to_owned();
    main_name(entry).unwrap_or(&id).clone_into(&mut ids.record);
    if main_name(entry).is_none() && to != Generation::V1 {
        let name = format!("{} {id}", if entry.name == PATRON { "Patron" } else { "Category" });
        ids.ledger.fill(&id, TRANSLATIONS, &name, REQUIRED);
        dialects::translations([("en", &*name)].into_iter())
            .into_iter()
            .for_each(|field| put(entry, field, &ENTRY_ORDER));
    }
}

fn patron(patron: &mut Node, to: Generation, ids: &mut Ids<'_, '_>) {
    name(patron, to, ids);
    if entries::category_of(patron, to).is_none() {
        let given =
            ids.ledger.defaults("category", "the number of a category", entries::category_number);
        let number = given.first().copied().unwrap_or(ANIMALS);
        ids.ledger.fill(&ids.record, "category", &entries::category_name(number), REQUIRED);
        put(patron, entries::category_field(number.into(), to, ids), &ENTRY_ORDER);
    }
    skills(patron, to, ids);
    if to != Generation::V1 && patron.child(CULTURE).is_none() {
        let given = ids.ledger.defaults("availability", CULTURE_ADVICE, entries::culture);
        let value = if given.is_empty() { "all cultures" } else { "the map's default" };
        ids.ledger.fill(&ids.record, CULTURE, value, REQUIRED);
        cultures::spell(given.is_empty(), &given, to, ids)
            .into_iter()
            .for_each(|field| put(patron, field, &ENTRY_ORDER));
    }
    complete_cultures(patron, to, ids);
    if to == Generation::Tsondb && patron.child("src").is_none() {
        let src = source(patron, ids);
        put(patron, src, &ENTRY_ORDER);
    }
}

/// A sheet may list a patron's cultures without saying what the list means.
fn complete_cultures(patron: &mut Node, to: Generation, ids: &mut Ids<'_, '_>) {
    let Some(culture) = patron.child_mut(CULTURE) else { return };
    if culture.children().len() == 1 && culture.child("set").is_some() {
        const ONLY_THESE: &str = "Intersection";
        ids.ledger.fill(&ids.record, "culture > operation", ONLY_THESE, REQUIRED);
        culture.children_mut().push(Node::new("operation", spell_word(ONLY_THESE, to)));
    }
}

fn skills(patron: &mut Node, to: Generation, ids: &mut Ids<'_, '_>) {
    let own = patron.child("skills").map_or(&[][..], Node::children);
    let mut skills: Vec<_> = own.iter().map(|skill| skill.value.clone()).collect();
    if skills.len() >= SKILL_COUNT {
        return;
    }
    let named = |word: &str| Some((word.to_owned(), modifiers::skill(word)?));
    let given = ids.ledger.defaults("skills", "up to three skills of The Dark Eye", named);
    for (word, skill) in given.into_iter().chain(PLAIN_SKILLS.into_iter().filter_map(named)) {
        let spelt = (skills.len() < SKILL_COUNT).then(|| ids.spell(&skill, "skills", to));
        if let Some(spelt) = spelt.filter(|spelt| !skills.contains(spelt)) {
            ids.ledger.fill(&ids.record, "skills", &word, "a patron has exactly three skills");
            skills.push(spelt);
        }
    }
    put(patron, Node::list("skills", skills), &ENTRY_ORDER);
}

/// The book and page that tsondb requires.
fn source(patron: &Node, ids: &mut Ids<'_, '_>) -> Node {
    let uuid = |word: &str| file_name::is_uuid(word).then(|| word.to_owned());
    let book = ids.ledger.defaults("book", "the UUID of a publication", uuid).pop();
    let book = book.unwrap_or_else(|| stand_in_uuid("publication"));
    let page = ids.ledger.defaults("page", "a page number", entries::number).pop().unwrap_or(1);
    ids.ledger.fill(&ids.record, "src", &format!("{book}, page {page}"), REQUIRED);
    let page =
        Node::map("first_page", [Node::leaf("kind", "Numbered"), Node::new("Numbered", page)]);
    let initial = Node::map("initial", [Node::list("pages", [Node::map("", [page]).value])]);
    let locale = names(patron).next().map_or("en-US", |(locale, _)| locale);
    let occurrences = Node::map("occurrences", [Node::map(locale, [initial])]);
    Node::list("src", [Node::map("", [Node::leaf("id", book), occurrences]).value])
}

/// Once a dataset has categories of its own, it has to have all that its patrons use.
fn add_missing_categories(records: &mut Vec<MappedRecord>, dialect: &str, ids: &mut Ids<'_, '_>) {
    let of_kind = |kind| {
        records.iter().map(|record| &record.fields).filter(move |fields| fields.name == kind)
    };
    let mut known: HashSet<_> = of_kind(CATEGORY).filter_map(id_of).map(str::to_owned).collect();
    let used = of_kind(PATRON)
        .filter_map(|patron| entries::category_of(patron, Generation::of(patron, dialect)));
    let missing = used
        .map(|category| category.0)
        .filter(|id| id.scalar().is_some_and(|id| known.insert(id.to_owned())));
    for id in missing.collect::<Vec<Value>>() {
        let name = entries::category_name(id.scalar().and_then(entries::number).unwrap_or(ANIMALS));
        records.push(entries::category_record(&id, &name, Generation::all_of(dialect)[0], ids));
    }
}

fn category(category: &mut Node, to: Generation, ids: &mut Ids<'_, '_>) {
    name(category, to, ids);
    let field = if to == Generation::V1 { "primaryPatronCultures" } else { PRIMARY_CULTURES };
    if category.child(field).is_some_and(|list| !list.children().is_empty()) {
        return;
    }
    let mut given = ids.ledger.defaults("availability", CULTURE_ADVICE, entries::culture);
    if given.is_empty() {
        given.push(Entity { target: Referent::Culture, id: PLAIN_CULTURE.into() });
    }
    let numbers: Vec<_> = given.iter().filter_map(|culture| culture.id.scalar()).collect();
    ids.ledger.fill(
        &ids.record,
        field,
        &numbers.join(", "),
        "a category needs at least one culture",
    );
    let cultures: Vec<_> = given.iter().map(|culture| ids.spell(culture, field, to)).collect();
    put(category, Node::list(field, cultures), &ENTRY_ORDER);
}
