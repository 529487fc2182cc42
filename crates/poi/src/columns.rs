//! Points of interest in a spreadsheet.

use loreport_ir::columns::{CellType, Column, HOLE, IdStyle, Tabular};
use loreport_ir::{Dataset, Node};

use crate::vocabulary::{BIOMES, CATEGORIES, Category};
use crate::{BIOME, CATEGORY, ENGLISH, ID, NAMES, POI, Poi, TAGS};

const EXAMPLES: [[&str; 3]; 4] = [
    ["id", "terrain_pond", "Saved games hold the id, so changing one breaks them."],
    ["name en", "the reed pond", "The name in one language. For another, add a column: name de."],
    ["biome", "forest, plains", "A list with commas, or: any."],
    ["tags", "water:still, prey:flying", "A list with commas. For no tags, write (empty)."],
];

impl Tabular for Poi {
    fn kinds(&self, _: &str) -> &'static [&'static str] {
        &[POI]
    }

    fn columns(&self, _: &Dataset, kind: &str) -> Vec<Column> {
        if kind != POI {
            return Vec::new();
        }
        let name = Column::at("name {}", &[NAMES, HOLE], CellType::Text).keyed(ENGLISH, language);
        vec![
            Column::field(ID, CellType::Text).id(IdStyle::Derived(new_id)).always(),
            name.or(&["name", "display name", "names {}"]).always(),
            Column::field(CATEGORY, CellType::Text)
                .one_of(CATEGORIES.map(|category| category.name))
                .always(),
            Column::field(BIOME, CellType::List).or(&["biomes"]).one_of(BIOMES).always(),
            Column::field(TAGS, CellType::List).always(),
        ]
    }

    fn examples(&self, _: &str) -> &'static [[&'static str; 3]] {
        &EXAMPLES
    }
}

/// `de` or `pt-BR`, from a heading in any case.
fn language(typed: &str) -> Option<String> {
    let (code, region) = typed.split_at(typed.find(['-', '_']).unwrap_or(typed.len()));
    let is_code =
        matches!(code.len(), 2 | 3) && code.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_code.then(|| code.to_lowercase() + region)
}

/// `terrain_reed_pond` for the terrain called "the reed pond".
fn new_id(fields: &Node) -> Option<String> {
    let names = fields.child(NAMES)?;
    let name = names.child(ENGLISH).or(names.children().first())?.text().to_lowercase();
    let name = name.replace(['\'', '’'], "");
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let words = words.filter(|word| !matches!(*word, "" | "the" | "a" | "an"));
    let prefix = fields.text_of(CATEGORY).and_then(Category::named).map(|category| category.prefix);
    Some(prefix.into_iter().chain(words).collect::<Vec<_>>().join("_")).filter(|id| !id.is_empty())
}
