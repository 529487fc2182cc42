//! How Chummer's fields show in someone's own sheet, and what an output's name says that it holds.

use std::path::Path;

use loreport_ir::headings::spellings::{BOOK, CATEGORY, NAME, NOTES, PAGE};
use loreport_ir::headings::{Clue, Values};
use loreport_ir::map::Table;
use loreport_ir::wording::fold;

use crate::file_name::FileName;
use crate::{MENTOR, SR5};

const MENTOR_NAMES: &str =
    "totem mentor mentorspirit spirit paragon idol patron schutzgeist schutzpatron geist";
const ADVANTAGES: &str = "boon benefit gift blessing perk pro upside strength adv bonus bonuses \
    gives grants vorteil vorteile segen gabe";
const DISADVANTAGES: &str = "bane drawback curse flaw penalty penalties con downside weakness \
    taboo disadv demands costs malus nachteil nachteile fluch tabu schwäche";

/// What people call the other kinds of record, besides Chummer's own word.
const ITEM_NAMES: &str = "item gegenstand waffe zauber zauberspruch panzerung ausrüstung fahrzeug \
    kraft fertigkeit";

/// The tables that hold mainly one kind of record, each with that kind.
const TABLES: [(&str, &str); 24] = [
    ("armor", "armor"),
    ("bioware", "bioware"),
    ("books", "book"),
    ("complexforms", "complexform"),
    ("critterpowers", "power"),
    ("critters", "metatype"),
    ("cyberware", "cyberware"),
    ("echoes", "echo"),
    ("gear", "gear"),
    ("lifestyles", "lifestyle"),
    ("martialarts", "martialart"),
    ("mentors", MENTOR),
    ("metamagic", "metamagic"),
    ("metatypes", "metatype"),
    ("paragons", MENTOR),
    ("powers", "power"),
    ("programs", "program"),
    ("qualities", "quality"),
    ("skills", "skill"),
    ("spells", "spell"),
    ("streams", "tradition"),
    ("traditions", "tradition"),
    ("vehicles", "vehicle"),
    ("weapons", "weapon"),
];

/// The kind of record that a file of this name holds: `quality` for `custom_qualities.xml`.
pub(super) fn kind_in(path: &Path) -> Option<&'static str> {
    let name = path.file_name()?.to_str()?.to_lowercase();
    let stem = name.strip_suffix(".xml")?;
    let table = FileName::parse(&name).map_or(stem.to_owned(), |name| name.table);
    TABLES.iter().find(|(known, _)| *known == table).map(|(_, kind)| *kind)
}

pub(super) fn clues(dialect: &str, kind: &str) -> Vec<Clue> {
    let name = match kind {
        MENTOR => Clue::new("name", &[NAME, MENTOR_NAMES]),
        _ => Clue::new("name", &[NAME, ITEM_NAMES]).or_called(kind),
    };
    let mut clues = vec![name.holding(Values::Names).required()];
    if kind == "book" {
        clues.push(Clue::new("code", &["code abbreviation short kürzel"]).required());
        return clues;
    }
    let mut category = Clue::new("category", &[CATEGORY, "sort art posneg positivenegative"])
        .translated_by(Table::Categories);
    category.is_required = kind == MENTOR && dialect != SR5;
    clues.push(category);
    match kind {
        MENTOR => {
            let prose = |clue: Clue| clue.holding(Values::Prose).required();
            let advantage = Clue::new("advantage", &[ADVANTAGES]);
            clues.push(prose(advantage.or_perhaps("description effect text beschreibung wirkung")));
            clues.push(prose(Clue::new("disadvantage", &[DISADVANTAGES])));
        }
        "quality" => {
            clues.push(Clue::new("karma", &["karma karmacost cost points bp kosten"]));
        }
        "armor" | "bioware" | "cyberware" | "gear" | "vehicle" | "weapon" => clues.extend([
            Clue::new("avail", &["avail availability verfügbarkeit"]),
            Clue::new("cost", &["cost price nuyen kosten preis"]).respelled_by(bare_price),
        ]),
        "spell" => clues.extend([
            Clue::new("range", &["range reichweite"]),
            Clue::new("damage", &["damage dmg schaden"]),
            Clue::new("duration", &["duration dauer"]),
            Clue::new("dv", &["dv drain drainvalue entzug"]),
        ]),
        _ => {}
    }
    if kind == "weapon" {
        clues.push(Clue::new("damage", &["damage dmg dv damagevalue schaden"]));
        clues.push(Clue::new("accuracy", &["accuracy acc präzision"]));
    }
    clues.extend([
        Clue::new("source", &[BOOK]).translated_by(Table::Books).required(),
        Clue::new("page", &[PAGE, "p pp s"])
            .holding(Values::Numbers)
            .respelled_by(|cell| page_number(cell).map(str::to_owned))
            .required(),
        Clue::new("notes", &[NOTES]),
    ]);
    clues
}

/// `12` for `p. 12`, `pg 12` or `S. 12`.
pub(super) fn page_number(text: &str) -> Option<&str> {
    let (word, number) = text.split_at(text.find(|letter: char| letter.is_ascii_digit())?);
    let is_page = ["", "p", "pp", "pg", "page", "s", "seite"].contains(&fold(word).as_str());
    (is_page && number.parse::<u16>().is_ok()).then_some(number)
}

/// `1200` for `1,200¥`. Prices are whole, so a separator before three digits marks thousands.
fn bare_price(cell: &str) -> Option<String> {
    let groups: Vec<_> = cell.trim_matches(['¥', ' ']).split([',', '.', ' ']).collect();
    let digits = groups.concat();
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    (is_number && groups[1..].iter().all(|group| group.len() == 3)).then_some(digits)
}
