//! Patrons in a spreadsheet, where a skill reads `Perception` in every dialect.

mod names;
mod spellings;

use loreport_ir::columns::{CellType, Column, HOLE, IdStyle, Spelling, Tabular};
use loreport_ir::{Dataset, FILE_NAME_FIELD, Node};
use spellings::{EnumWord, FileStem, Levels, One, Powers, References};

use crate::dialect::Generation;
use crate::kind::{CATEGORY, EntityKind, PATRON};
use crate::names::TRANSLATIONS;
use crate::terms::Referent;
use crate::vocabulary::{IMPROVEMENT_COSTS, LEVELS};
use crate::{Optolith, file_name};

const OPERATIONS: [&str; 2] = ["Intersection", "Difference"];

const EXAMPLES: [[&str; 3]; 7] = [
    ["name en-US", "Marsh Heron", "The name in one locale. For another, add a column: name de-DE."],
    ["category", "Bog Spirits", "A patron category, by name or by id."],
    ["skills", "Perception, Fishing, Stealth", "Three skills, by name or by id."],
    ["culture set", "10, 31", "The ids of cultures. For none, write (empty)."],
    [
        "culture operation",
        "Intersection",
        "Intersection: only the cultures in the set. Difference: all but those.",
    ],
    [
        "powers",
        "Advantage 18 level 2 option 1, Fishing +2",
        "An advantage by its id, or a skill, a combat value or an attribute with its bonus.",
    ],
    ["common_spellworks", "Spell 5, Ritual 2", "Spells and rituals, by id."],
];

/// How many of the examples apply to v1, which has no culture set and no powers.
const V1_EXAMPLES: usize = 3;

impl Tabular for Optolith {
    fn kinds(&self, _: &str) -> &'static [&'static str] {
        &[PATRON, CATEGORY]
    }

    fn columns(&self, dataset: &Dataset, kind: &str) -> Vec<Column> {
        let generation = Generation::all_of(dataset.dialect)[0];
        let id = match generation {
            Generation::Tsondb => Column::at("id", &[FILE_NAME_FIELD], spelled(FileStem))
                .id(IdStyle::Derived(new_file_name)),
            _ => Column::field("id", CellType::Any).id(IdStyle::NextInteger),
        };
        let name = Column::at("name {}", &[TRANSLATIONS, HOLE, "name"], CellType::Text);
        let name = name.keyed("en-US", locale).or(&["name", "translations {} name"]);
        let own = match (kind, generation) {
            (PATRON, _) => patron_columns(dataset, generation),
            (CATEGORY, Generation::V1) => vec![list("primaryPatronCultures", generation).always()],
            (CATEGORY, _) => vec![list("primary_patron_cultures", generation).always()],
            _ => return Vec::new(),
        };
        [id.always(), name.always()].into_iter().chain(own).collect()
    }

    fn examples(&self, dialect: &str) -> &'static [[&'static str; 3]] {
        match Generation::all_of(dialect)[0] {
            Generation::V1 => &EXAMPLES[..V1_EXAMPLES],
            _ => &EXAMPLES,
        }
    }
}

fn patron_columns(dataset: &Dataset, generation: Generation) -> Vec<Column> {
    let category = References::new(&[Referent::PatronCategory], generation)
        .with_names(names::categories(dataset, generation));
    let categories = category.choices();
    let mut columns = vec![
        Column::field("category", spelled(One(category))).one_of(categories).always(),
        list("skills", generation).always(),
    ];
    if generation == Generation::V1 {
        let reverse = Column::field("isLimitedToCulturesReverse", CellType::Any);
        columns.push(list("limitedToCultures", generation).always());
        columns.push(reverse.one_of(["true", "false"]).always());
        return columns;
    }
    let cultures = || spelled(References::new(&[Referent::Culture], generation));
    let word = |words| spelled(EnumWord { words, generation });
    let operation = Column::at("culture operation", &["culture", "operation"], word(&OPERATIONS));
    columns.extend([
        Column::at("culture set", &["culture", "set"], cultures()).or(&["cultures"]).always(),
        operation.or(&["operation"]).one_of(OPERATIONS).always(),
        list("primary_patron_cultures", generation).always(),
    ]);
    if matches!(generation, Generation::V2 | Generation::Tsondb) {
        let headings = ["powers level1", "powers level2", "powers level3"];
        columns.extend(headings.into_iter().zip(LEVELS).map(|(heading, level)| {
            Column::at(heading, &["powers", level], spelled(Powers::new(generation))).always()
        }));
    } else {
        columns.push(Column::field("powers", spelled(Levels(Powers::new(generation)))).always());
    }
    if generation == Generation::Early {
        // The first schemas, which share this dialect.
        columns.insert(1, Column::field("category_id", CellType::Any));
        columns.push(Column::at("culture list", &["culture", "list"], cultures()));
        columns.push(
            Column::at("culture tag", &["culture", "tag"], CellType::Text).one_of(OPERATIONS),
        );
    }
    let cost =
        if generation == Generation::Tsondb { word(&IMPROVEMENT_COSTS) } else { CellType::Text };
    columns.push(Column::field("ae_cost", CellType::Any).always());
    columns.push(Column::field("improvement_cost", cost).one_of(IMPROVEMENT_COSTS).always());
    let common = ["common_advantages", "common_disadvantages", "common_spellworks"];
    columns.extend(common.map(|field| list(field, generation)));
    columns
}

fn list(field: &'static str, generation: Generation) -> Column {
    let references = References::new(Referent::of_field(field), generation);
    let choices = references.choices();
    Column::field(field, spelled(references)).one_of(choices)
}

fn spelled(spelling: impl Spelling + 'static) -> CellType {
    CellType::Spelled(Box::new(spelling))
}

/// `de-DE`, from a heading in any case.
fn locale(typed: &str) -> Option<String> {
    let (language, region) = typed.split_once(['-', '_', ' '])?;
    let is_code =
        |code: &str| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_code(language) && is_code(region))
        .then(|| format!("{}-{}", language.to_lowercase(), region.to_uppercase()))
}

fn new_file_name(entry: &Node) -> Option<String> {
    let kind = EntityKind::ALL.into_iter().find(|kind| kind.name() == entry.name)?;
    Some(file_name::invented(kind, entry, 0))
}
