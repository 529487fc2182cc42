//! Chummer's records in a spreadsheet.

use crate::tables::GAME;
use std::collections::BTreeSet;

use loreport_ir::columns::{CellType, Column, EMPTY, IdStyle, Spelling, Tabular};
use loreport_ir::translation::Translations;
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Node, Record, Value, usual_position, wording};

use crate::file_name::Layer;
use crate::language::translates_data;
use crate::{CHUMMER2, Chummer, MENTOR, SR4};

/// The fields of other kinds of record that hold a list of effects or conditions.
const TREES: [&str; 6] =
    ["bonus", "wirelessbonus", "pairbonus", "firstlevelbonus", "forbidden", "required"];

const EXAMPLES: [[&str; 3]; 7] = [
    ["bonus", "specificskill(name: Perception, bonus: 2)", "Two more dice for one skill."],
    [
        "bonus",
        "spellcategory(name: Combat, val: 2)\ndamageresistance: 1",
        "Two bonuses, one a line.",
    ],
    [
        "bonus",
        "selectskill(@limittoskill: \"Diving,Swimming\", val: 2)",
        "A name with @ is a setting of the bonus. A value with a comma goes in quotes.",
    ],
    [
        "choice 1",
        "Adept: 1 free level of Light Body",
        "One thing that the player may pick. What it grants goes under \"choice 1 bonus\". For \
         more choices, add the columns with the next number.",
    ],
    ["choice 1 set", "2", "The choice belongs to a second group, from which one more is picked."],
    ["required", "allof(quality: Deep Roots)", "What a character must have first."],
    ["hide", EMPTY, "The record is left out of Chummer's list. Clear the cell to show it again."],
];

impl Tabular for Chummer {
    fn kinds(&self, _: &str) -> &'static [&'static str] {
        &[MENTOR]
    }

    fn field_names(&self, path: &[&str]) -> Vec<&'static str> {
        match path {
            [_, .., name] if crate::references::is_effect_list(name) => {
                crate::check::effects::names()
            }
            _ => Vec::new(),
        }
    }

    fn columns(&self, dataset: &Dataset, kind: &str) -> Vec<Column> {
        if kind == DOCUMENT {
            return vec![Column::field("categories", CellType::Spelled(Box::new(CategoryLines)))];
        }
        let id = Column::field("id", CellType::Any);
        let id = match Layer::of(dataset) {
            _ if dataset.dialect == SR4 => None,
            // These layers find their target by id or name, and a made-up id would find nothing.
            Some(Layer::Amend | Layer::Override) => Some(id),
            _ => Some(id.id(IdStyle::Guid).always()),
        };
        let others = if kind == MENTOR {
            mentor_columns(dataset)
        } else {
            let plain = [
                Column::field("name", CellType::Any).always(),
                Column::field("page", CellType::Count),
            ];
            plain
                .into_iter()
                .chain(TREES.map(|name| Column::field(name, CellType::Fields)))
                .collect()
        };
        id.into_iter().chain(others).collect()
    }

    fn translations(&self) -> Option<&dyn Translations> {
        Some(self)
    }

    fn takes_fractions(&self, field: &str) -> bool {
        // Chummer reads these as decimals.
        [
            "cost",
            "points",
            "adeptway",
            "value",
            "pointsperlevel",
            "extrapointcost",
            "ess",
            "weight",
            "capacity",
            "armorcapacity",
            "multiplier",
        ]
        .contains(&field)
    }

    fn examples(&self, _: &str) -> &'static [[&'static str; 3]] {
        &EXAMPLES
    }

    fn supplement(&self, dataset: &mut Dataset, before: &Dataset) {
        let declared = declared_categories(dataset);
        let (used, used_before) = (used_categories(dataset), used_categories(before));
        // A near miss of a declared category is a typo. Declaring it would hide it from the checks.
        let new = used.difference(&used_before).copied();
        let new = new.filter(|name| wording::closest(name, declared.iter().copied()).is_none());
        let new: Vec<_> = new.map(|name| Node::leaf("category", name)).collect();
        if new.is_empty() {
            return;
        }
        let schema = crate::schema::ChummerSchema::of(dataset);
        if dataset.document().is_none() {
            dataset.records.push(Record::new(Node::map(DOCUMENT, []), &schema));
        }
        for document in dataset.records.iter_mut().filter(|record| record.is_document()) {
            if let Some(categories) = document.fields.child_mut("categories") {
                categories.children_mut().extend(new.clone());
            } else {
                let fields = document.fields.children_mut();
                let position = usual_position(&["version", "categories"], fields, "categories");
                fields.insert(position, Node::map("categories", new.clone()));
            }
        }
    }
}

fn mentor_columns(dataset: &Dataset) -> Vec<Column> {
    let text = |name| Column::field(name, CellType::Text);
    let tree = |name| Column::field(name, CellType::Fields);
    let choice =
        |heading, field, cell_type| Column::at(heading, &["choices", "choice{}", field], cell_type);
    let mut columns = vec![
        text("name").always(),
        text("category").one_of(declared_categories(dataset)),
        text("advantage").always(),
        text("disadvantage").always(),
        tree("bonus").always(),
        choice("choice {}", "name", CellType::Text).or(&["choice {} name", "choice"]).always(),
        choice("choice {} bonus", "bonus", CellType::Fields).or(&["choice bonus"]).always(),
        choice("choice {} set", "@set", CellType::Count),
        tree("choices"),
        tree("forbidden"),
        tree("required"),
        text("source").always(),
        Column::field("page", CellType::Count).always(),
        text("hide").one_of([EMPTY]),
        text("ignoresourcedisabled").one_of([EMPTY]),
    ];
    if dataset.dialect == CHUMMER2 {
        columns.splice(5..5, [tree("bonusm"), tree("bonusa")]);
        columns.splice(3..3, [text("magician"), text("adept")]);
    }
    let translated = ["translate", "altadvantage", "altdisadvantage", "altpage", "@translated"];
    columns.splice(1..1, translated.map(text));
    // The entries of a language file have no rules, so none of those columns is offered.
    if translates_data(dataset) {
        columns[1..].iter_mut().for_each(|column| column.is_always_shown = false);
    }
    columns
}

fn declared_categories(dataset: &Dataset) -> Vec<&str> {
    let sections =
        dataset.document().into_iter().flat_map(|document| document.fields.all("categories"));
    sections.flat_map(|section| section.all("category")).map(Node::text).collect()
}

/// The categories that the records name and a file would have to declare, or Chummer would not list them.
fn used_categories(dataset: &Dataset) -> BTreeSet<&str> {
    let is_new = |kind: &str, name: &str| {
        let main = GAME
            .shapes
            .chunk_by(|a, b| a.file == b.file)
            .map(|file| &file[0])
            .filter(|shape| shape.kind == kind && kind != "quality");
        let known: Vec<_> = main
            .filter_map(|shape| shape.field("category"))
            .flat_map(|field| field.words.iter().copied())
            .collect();
        kind == MENTOR || (!known.is_empty() && wording::closest(name, known).is_none())
    };
    let used: BTreeSet<_> = dataset
        .items()
        .filter_map(|record| Some((record.kind(), record.fields.text_of("category")?)))
        .collect();
    used.into_iter()
        .filter(|(kind, name)| !name.is_empty() && is_new(kind, name))
        .map(|(_, name)| name)
        .collect()
}

/// The declared categories, one a line.
struct CategoryLines;

impl Spelling for CategoryLines {
    fn write(&self, value: &Value) -> Option<String> {
        let names: Vec<_> = value.children().iter().map(Node::text).collect();
        Some(if names.is_empty() { EMPTY.to_owned() } else { names.join("\n") })
    }

    fn read(&self, cell: &str) -> Result<Value, Box<Diagnostic>> {
        let names = cell.lines().map(str::trim).filter(|name| !name.is_empty() && *name != EMPTY);
        Ok(Value::markup(names.map(|name| Node::leaf("category", name)).collect()))
    }
}
