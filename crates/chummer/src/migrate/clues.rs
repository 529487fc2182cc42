//! How Chummer's records show in someone's own sheet: the game's shapes, under people's headings.

use std::path::Path;

use loreport_ir::entry::{Entry, Ledger, phrases};
use loreport_ir::headings::{Clue, Glossary, Kind, Values};
use loreport_ir::map::{Map, MapTable};
use loreport_ir::wording::{fold, plural};
use loreport_ir::{Document, Node, Value};

use super::headings::{CODES, FIELDS, KINDS};
use super::{modifiers, spellings, words};
use crate::file_name::FileName;
use crate::tables::{BuiltInField, BuiltInShape, GAME};
use crate::{MENTOR, SR5};

/// The files whose records grant their bonus for good, so that a description may state it.
const WITH_FIXED_BONUSES: [&str; 3] = ["qualities", "cyberware", "bioware"];

const METATYPES: [&str; 5] = ["Human", "Elf", "Dwarf", "Ork", "Troll"];

/// Mentors come first, since a table that shows nothing else is taken for theirs.
pub(super) fn kinds() -> Vec<Kind> {
    let kind = |shape: &'static BuiltInShape| Kind {
        name: shape.kind.to_owned(),
        file: shape.file,
        section: (shape.section != plural(shape.kind)).then_some(shape.section),
        words: KINDS
            .iter()
            .find(|(file, kind, _)| (*file, *kind) == (shape.file, shape.kind))
            .map_or("", |found| found.2),
    };
    let mut kinds: Vec<_> = GAME.shapes.iter().map(kind).collect();
    // Where a table's columns fit both, the commoner one is meant.
    kinds.sort_by_key(|kind| {
        ["mentors", "qualities", "gear", "cyberware", "powers"]
            .iter()
            .position(|file| *file == kind.file)
            .unwrap_or(usize::MAX)
    });
    kinds
}

/// `qualities` for `custom_qualities.xml`.
pub(super) fn file_named(path: &Path) -> Option<&'static str> {
    let name = path.file_name()?.to_str()?.to_lowercase();
    let stem = name.strip_suffix(".xml")?;
    let table = FileName::parse(&name).map_or(stem.to_owned(), |name| name.table);
    GAME.shapes.iter().map(|shape| shape.file).find(|file| *file == table)
}

pub(super) fn clues(dialect: &str, kind: &Kind) -> Vec<Clue> {
    let shape = BuiltInShape::of(kind.file, &kind.name);
    let known = shape
        .iter()
        .flat_map(|shape| &shape.fields)
        .filter(|field| !matches!(field.name, "id" | "notes"));
    let mut clues: Vec<_> = known.map(|field| clue(kind, field.name, Some(field))).collect();
    let has_category = shape.is_none() || kind.name == MENTOR;
    for name in ["name", "category", "source", "page", "notes"] {
        if clues.iter().all(|clue| clue.field != name) && (name != "category" || has_category) {
            clues.push(clue(kind, name, None));
        }
    }
    if kind.name == MENTOR {
        for clue in &mut clues {
            clue.is_required = match clue.field {
                "category" => dialect != SR5,
                name => ["name", "advantage", "disadvantage", "source", "page"].contains(&name),
            };
        }
    }
    clues
}

fn clue(kind: &Kind, name: &'static str, field: Option<&'static BuiltInField>) -> Clue {
    let line = FIELDS
        .iter()
        .find(|(file, own, ..)| *own == name && (file.is_empty() || *file == kind.file));
    let (label, headings) = line.map_or((name, &[][..]), |(.., label, headings)| (label, headings));
    let own_names = BuiltInShape::of(kind.file, &kind.name).map_or("", |shape| shape.kind);
    let more = match name {
        "name" if kind.name == MENTOR => ["mentor totem spirit paragon geist", kind.words],
        // `Armor` heads a number, and `Vorteil` a category.
        "name" if kind.file != "armor" => [own_names, kind.words],
        "armor" if kind.file == "armor" => ["rating ar stufe", ""],
        "bonus" if WITH_FIXED_BONUSES.contains(&kind.file) => ["bonuses boni mechanics", ""],
        _ => ["", ""],
    };
    let mut clue = Clue::new(name, &[headings, &more].concat()).holding(values(name, field));
    clue.label = label;
    clue.is_required = name == "name" || field.is_some_and(|field| field.is_always_present);
    clue.words = field.map_or(&[], |field| &field.words);
    clue.codes = CODES
        .iter()
        .find(|(file, own, _)| (*file, *own) == (kind.file, name))
        .map_or(&[], |found| found.2);
    match name {
        "category" => clue.translated_by(MapTable::Categories),
        "source" => {
            clue.words = &GAME.book_codes;
            clue.translated_by(MapTable::Books)
        }
        "advantage" => {
            clue.or_perhaps("description effect text beschreibung wirkung").stating("bonus", bonus)
        }
        "notes" | "bonus" if WITH_FIXED_BONUSES.contains(&kind.file) => {
            clue.or_perhaps("effect effects gameeffect wirkung effekt").stating("bonus", bonus)
        }
        "mode" => clue.respelled_by(spellings::modes),
        "dv" | "fv" => clue.respelled_by(spellings::drain),
        "rating" | "maxrating" => clue.respelled_by(spellings::highest_rating),
        "cost" | "ess" | "avail" if !["qualities", "powers"].contains(&kind.file) => {
            clue.respelled_by(spellings::by_rating)
        }
        "required" if kind.file == "qualities" => clue.stating("required", required),
        _ => clue,
    }
}

fn values(name: &str, field: Option<&BuiltInField>) -> Values {
    match (name, field.map_or("text", |field| field.class)) {
        ("name", _) => Values::Names,
        ("source", _) => Values::Books,
        ("page", _) => Values::Pages,
        ("cost", _) => Values::Prices,
        ("notes" | "advantage" | "disadvantage", _) => Values::Prose,
        ("choices", _) | (_, "tree") => Values::Tree,
        ("karma" | "points" | "ess" | "armor", _) | (_, "number") => Values::Numbers,
        (_, "formula") => Values::Formulas,
        (_, class) => class.strip_prefix("list ").map_or(Values::Any, Values::List),
    }
}

/// The bonus that `text` grants for certain.
fn bonus(text: &str) -> Option<Value> {
    let subject = |word: &str| {
        let others = words::ATTRIBUTES.iter().chain(&words::PLAIN_EFFECTS).map(|(_, name)| *name);
        let attribute =
            || words::ATTRIBUTES.iter().find(|(code, _)| *code == word).map(|(_, name)| *name);
        words::skill(word)
            .or_else(|| others.clone().find(|name| fold(name) == fold(word)))
            .or_else(attribute)
            .map(str::to_owned)
    };
    let mut modifiers = phrases::modifiers(text, &subject).modifiers;
    // Dice for the tests of an attribute do not raise it, and Shadowrun has one size of die.
    let has_dice =
        ["dice", "die", "test", "würfel"].iter().any(|word| text.to_lowercase().contains(word));
    let is_rating = |name: &str| {
        ["Initiative", "Armor"].contains(&name)
            || words::ATTRIBUTES.iter().any(|(_, own)| *own == name)
    };
    modifiers.retain(|modifier| {
        modifier.form.is_empty() && !(has_dice && is_rating(&modifier.subject.value))
    });
    let entry = Entry { modifiers, ..Entry::default() };
    Some(modifiers::write(&entry, SR5, &mut Ledger::new(&Map::default(), None)).0?.value)
}

/// The qualities and metatypes that `text` requires, if it requires nothing else.
fn required(text: &str) -> Option<Value> {
    let found = phrases::prerequisites(text)?;
    let needs = found.needs.iter().map(|need| {
        let is_rated = words::skill(&need.name).is_some()
            || words::ATTRIBUTES.iter().any(|(_, name)| *name == need.name);
        let sort = if METATYPES.contains(&need.name.as_str()) { "metatype" } else { "quality" };
        (need.level == 1 && !is_rated).then(|| Node::leaf(sort, need.name.as_str()))
    });
    let list =
        Node::map(if found.is_any { "oneof" } else { "allof" }, needs.collect::<Option<Vec<_>>>()?);
    Some(Value::markup(vec![list]))
}

pub(super) fn glossary(languages: &[Document]) -> Glossary {
    let mut glossary = Glossary::default();
    let books = || GAME.book_codes.iter().zip(&GAME.book_titles);
    for (code, title) in books() {
        glossary.add("", "source", title.trim_end_matches(" (German-Only)"), code);
    }
    for table in languages.iter().flat_map(|language| language.root.all("chummer")) {
        let file = table.text_of("@file").unwrap_or_default().trim_end_matches(".xml");
        for category in table.all("categories").flat_map(Node::elements) {
            glossary.add(
                file,
                "category",
                category.text_of("@translate").unwrap_or_default(),
                category.text(),
            );
        }
        for section in table
            .elements()
            .filter(|section| ["accessories", "mods", "books"].contains(&&*section.name))
        {
            for (name, entry) in
                section.elements().filter_map(|entry| Some((entry.text_of("name")?, entry)))
            {
                let local = entry.text_of("translate").unwrap_or(name);
                match books().find(|(_, title)| section.name == "books" && **title == name) {
                    Some((code, _)) => {
                        glossary.add("", "source", local.split(" (").next().unwrap_or(local), code)
                    }
                    None => [local, name]
                        .iter()
                        .for_each(|local| glossary.add(file, &section.name, local, name)),
                }
            }
        }
    }
    glossary
}
