//! How the fields of a point of interest show in someone's own sheet.

use loreport_ir::headings::spellings::{self, ENGLISH_NAME, GERMAN_NAME, NAME};
use loreport_ir::headings::{Clue, Values};
use loreport_ir::map::MapTable;

use crate::{BIOME, CATEGORY, ID, TAGS};

const PLACES: &str = "place location landmark site spot poi pointofinterest ort ortsname platz";
const BIOMES: &str = "biome foundin habitat environment landscape availability \
    biom lebensraum landschaft vorkommen umgebung";
const TAG_WORDS: &str = "tag keyword feature trait label properties \
    merkmale merkmal stichworte stichwörter schlagworte eigenschaften";

pub(super) fn clues() -> Vec<Clue> {
    vec![
        Clue::new(ID, &["key identifier schlüssel kennung"]),
        Clue::new("name", &[NAME, PLACES, ENGLISH_NAME]).holding(Values::Names).required(),
        Clue::new("name de", &[GERMAN_NAME]).holding(Values::Names),
        Clue::new(CATEGORY, &[spellings::CATEGORY, "sort art"])
            .translated_by(MapTable::Categories)
            .required(),
        Clue::new(BIOME, &[BIOMES])
            .or_perhaps("where region terrain area wo gebiet")
            .translated_by(MapTable::Availability)
            .required(),
        Clue::new(TAGS, &[TAG_WORDS]).translated_by(MapTable::Tags),
    ]
}
