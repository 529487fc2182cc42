//! How the fields of a patron show in someone's own sheet.

use loreport_ir::headings::spellings::{CATEGORY, ENGLISH_NAME, GERMAN_NAME, NAME};
use loreport_ir::headings::{Clue, Values};
use loreport_ir::map::MapTable;
use loreport_ir::wording::fold;

use super::entries::{CULTURE_ADVICE, category_number};
use crate::V1;
use crate::kind::PATRON;

const PATRONS: &str = "patron totem spirit animal";
const GERMAN_PATRONS: &str = "schutzgeist geist tier tiergeist totemtier";
const SKILLS: &str = "skill favouredskills favoredskills talent talente fertigkeiten \
    lieblingstalente";
const CULTURES: &str = "culture tribe people availability kultur kulturen stamm stämme volk völker";

pub(super) fn clues(dialect: &str, kind: &str) -> Vec<Clue> {
    let names: &[_] = if kind == PATRON { &[NAME, PATRONS, ENGLISH_NAME] } else { &[NAME] };
    let german: &[_] = if kind == PATRON { &[GERMAN_NAME, GERMAN_PATRONS] } else { &[GERMAN_NAME] };
    let mut clues = vec![
        Clue::new("name", names).holding(Values::Names).required(),
        Clue::new("name de-DE", german).holding(Values::Names),
    ];
    if kind != PATRON {
        return clues;
    }
    let cultures = if dialect == V1 { "limitedToCultures" } else { "culture set" };
    clues.extend([
        Clue::new("category", &[CATEGORY, "sort art"])
            .translated_by(MapTable::Categories)
            .respelled_by(|word| Some(category_number(word)?.to_string()))
            .advising("use Animal, Elemental, Ancestor or Demonic, or a category's id")
            .required(),
        Clue::new("skills", &[SKILLS])
            .translated_by(MapTable::Skills)
            .advising("a skill of The Dark Eye in English, such as Perception, or its id")
            .required(),
        Clue::new(cultures, &[CULTURES])
            .translated_by(MapTable::Availability)
            .respelled_by(no_list_for_all)
            .advising(CULTURE_ADVICE),
    ]);
    if dialect != V1 {
        clues.extend([
            Clue::new("ae_cost", &["ae aecost asp aspkosten"])
                .or_perhaps("cost kosten")
                .holding(Values::Numbers),
            Clue::new("improvement_cost", &["ic improvement steigerungsfaktor sf steigerung"]),
        ]);
    }
    clues
}

/// A patron without a list of cultures is open to all of them.
fn no_list_for_all(cell: &str) -> Option<String> {
    ["all", "any", "allcultures", "alle"].contains(&fold(cell).as_str()).then(String::new)
}
