//! The names by which cells refer to skills, attributes, cultures and categories.
//!
//! The game's fixed names stand alone: `Perception`. A category's name comes from the dataset, so
//! its cell keeps the id too, as in `Bog Spirits (1)`, and still reads without that dataset or after
//! the category is renamed.

use loreport_ir::Dataset;

use crate::dialect::Generation;
use crate::kind::CATEGORY;
use crate::names::names;
use crate::terms::Referent;
use crate::vocabulary::{ATTRIBUTES, CATEGORIES, SKILLS, V1_CULTURES};

/// One name of something that a reference can point at.
#[derive(Clone)]
pub(super) struct KnownName {
    pub(super) target: Referent,
    pub(super) id: String,
    pub(super) text: String,
    is_fixed: bool,
}

impl KnownName {
    /// How a cell shows it.
    pub(super) fn shown(&self) -> String {
        if self.is_fixed { self.text.clone() } else { format!("{} ({})", self.text, self.id) }
    }
}

/// The game's own names for `targets`, where they are public.
pub(super) fn fixed(targets: &[Referent], generation: Generation) -> Vec<KnownName> {
    let of = |&target: &Referent| {
        let numbered = |names: &[&'static str]| (1..).zip(names.iter().copied()).collect();
        let names: Vec<(i64, &str)> = match (target, generation) {
            (_, Generation::Tsondb) => Vec::new(),
            (Referent::Skill, _) => numbered(&SKILLS),
            (Referent::Attribute, _) => numbered(&ATTRIBUTES),
            (Referent::Culture, Generation::V1) => V1_CULTURES.to_vec(),
            _ => Vec::new(),
        };
        names.into_iter().map(move |(id, text)| KnownName {
            target,
            id: id.to_string(),
            text: text.to_owned(),
            is_fixed: true,
        })
    };
    targets.iter().flat_map(of).collect()
}

/// The names of the dataset's categories in every locale. The first for an id is its main name.
pub(super) fn categories(dataset: &Dataset, generation: Generation) -> Vec<KnownName> {
    let name = |id: &str, text: &str| KnownName {
        target: Referent::PatronCategory,
        id: id.to_owned(),
        text: text.to_owned(),
        is_fixed: false,
    };
    let mut found = Vec::new();
    for category in dataset.of_kind(CATEGORY).filter(|category| !category.identity.name.is_empty())
    {
        let id = &category.identity.id;
        found.push(name(id, &category.identity.name));
        found.extend(names(&category.fields).map(|(_, text)| name(id, text)));
    }
    if found.is_empty() && generation == Generation::V1 {
        found.extend((1..).zip(CATEGORIES).map(|(id, text): (i64, _)| name(&id.to_string(), text)));
    }
    found
}
