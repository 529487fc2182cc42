//! How the fields of a patron show in someone's own sheet.

use loreport_ir::headings::spellings::{CATEGORY, ENGLISH_NAME, GERMAN_NAME, NAME};
use loreport_ir::headings::{Clue, Values};
use loreport_ir::map::Table;

use crate::dialect::V1;
use crate::kind::PATRON;

const PATRONS: &str = "patron totem spirit animal schutzgeist geist tier tiergeist totemtier";
const SKILLS: &str = "skill favouredskills favoredskills talent talente fertigkeiten \
    lieblingstalente";
const CULTURES: &str = "culture tribe people availability kultur kulturen stamm stämme volk völker";

pub(super) fn clues(dialect: &str, kind: &str) -> Vec<Clue> {
    let names: &[_] = if kind == PATRON { &[NAME, PATRONS, ENGLISH_NAME] } else { &[NAME] };
    let mut clues = vec![
        Clue::new("name", names).holding(Values::Names).required(),
        Clue::new("name de-DE", &[GERMAN_NAME]).holding(Values::Names),
    ];
    if kind != PATRON {
        return clues;
    }
    let cultures = if dialect == V1 { "limitedToCultures" } else { "culture set" };
    clues.extend([
        Clue::new("category", &[CATEGORY, "sort art"]).translated_by(Table::Categories).required(),
        Clue::new("skills", &[SKILLS]).translated_by(Table::Skills).required(),
        Clue::new(cultures, &[CULTURES]).translated_by(Table::Availability),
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
