//! Fills in what the game requires of a point of interest.

use loreport_ir::entry::{Ledger, MappedRecord, Namer, put};
use loreport_ir::map::MapTable;
use loreport_ir::wording::series;
use loreport_ir::{Node, Schema, Value};

use super::entries::{CATEGORY_ADVICE, slug};
use crate::schema::PoiSchema;
use crate::vocabulary::{ANY_BIOME, BIOMES, CATEGORIES, Category};
use crate::{BIOME, CATEGORY, ENGLISH, ID, NAMES, POI, TAGS};

const REQUIRED: &str = "a point of interest requires it";

pub(super) fn fill_in(records: &mut [MappedRecord], ledger: &mut Ledger<'_>) {
    let mut ids = Namer::default();
    records.iter().filter_map(|record| record.fields.text_of(ID)).for_each(|id| _ = ids.claim(id));
    for record in
        records.iter_mut().filter(|record| !record.is_settled && record.fields.name == POI)
    {
        match record.fields.child(ID) {
            None => complete(&mut record.fields, &mut ids, ledger),
            Some(_) => remark_on_prefix(&record.fields, ledger),
        }
    }
}

fn complete(fields: &mut Node, ids: &mut Namer, ledger: &mut Ledger<'_>) {
    let order = PoiSchema.usual_order(&[POI]);
    let name = PoiSchema.identify(fields).name;
    let category = fields.text_of(CATEGORY).and_then(Category::named).unwrap_or_else(|| {
        let [.., terrain] = &CATEGORIES;
        let category =
            ledger.defaults("category", CATEGORY_ADVICE, Category::named).pop().unwrap_or(terrain);
        ledger.fill(&name, CATEGORY, category.name, REQUIRED);
        category
    });
    put(fields, Node::leaf(CATEGORY, category.name), order);

    if fields.child(BIOME).is_none() {
        let advice = format!("biomes: {}", series(BIOMES, "or"));
        let mut biomes = ledger.defaults("availability", &advice, |word| {
            BIOMES.into_iter().find(|biome| *biome == word)
        });
        if biomes.is_empty() {
            biomes.push(ANY_BIOME);
        }
        ledger.fill(&name, BIOME, &biomes.join(", "), REQUIRED);
        put(fields, Node::list(BIOME, biomes.into_iter().map(Value::from)), order);
    }

    if fields.child(TAGS).is_none() {
        put(fields, Node::list(TAGS, []), order);
    }

    if let Some(names) = fields.child_mut(NAMES).filter(|names| names.child(ENGLISH).is_none()) {
        ledger.fill(&name, "names > en", &name, "the game falls back on the English name");
        names.children_mut().insert(0, Node::leaf(ENGLISH, name.clone()));
    }

    let given = ledger.map.word(MapTable::Ids, &name);
    if let Some(word) = given.filter(|word| Category::of_id(&word.text) != Some(category)) {
        ledger.mistake(word, &format!("the id of this place starts with `{}_`", category.prefix));
    }
    let id = given.map(|word| word.text.clone()).filter(|id| ids.claim(id)).unwrap_or_else(|| {
        let slug = slug(&name);
        let bare = ["the_", "a_", "an_"].iter().find_map(|article| slug.strip_prefix(article));
        let stem = format!("{}_{}", category.prefix, bare.unwrap_or(&slug));
        let id =
            ids.unique(|count| if count == 1 { stem.clone() } else { format!("{stem}_{count}") });
        ledger.fill(&name, ID, &id, "an id is required; this one follows from the name");
        id
    });
    put(fields, Node::leaf(ID, id), order);
}

/// Saved games hold ids, so an id is never changed on the user's behalf.
fn remark_on_prefix(fields: &Node, ledger: &mut Ledger<'_>) {
    let stated = fields.text_of(CATEGORY).and_then(Category::named);
    if stated.is_some() && stated != fields.text_of(ID).and_then(Category::of_id) {
        ledger.notes.insert("an id's prefix no longer fits its category; a check shows which");
    }
}
