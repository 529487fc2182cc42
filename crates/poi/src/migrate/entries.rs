//! A point of interest as an [`Entry`], and back.

use foldhash::HashSet;
use loreport_ir::entry::{Availability, Entry, Ledger, Name, Sourced, Text};
use loreport_ir::map::MapTable;
use loreport_ir::wording::fold;
use loreport_ir::{Dataset, Node, Value};

use crate::schema::display_names;
use crate::vocabulary::{ANY_BIOME, BIOMES, Category};
use crate::{BIOME, CATEGORY, ENGLISH, ID, NAMES, POI, TAGS};

pub(super) const CATEGORY_ADVICE: &str = "use gathering, moonplace or terrain";

pub(super) fn read(dataset: &Dataset, ledger: &mut Ledger<'_>) -> Vec<Entry> {
    let texts = |list: &Node| list.children().iter().filter_map(Text::of).collect::<Vec<_>>();
    let places = dataset.records.iter().enumerate().filter(|(_, record)| record.kind() == POI);
    let entries = places.map(|(record, place)| {
        let fields = &place.fields;
        let names = display_names(fields).iter().filter_map(|name| {
            Some(Name { locale: Some(name.name.to_string()), text: Text::of(name)? })
        });
        let mut names: Vec<_> = names.collect();
        if names.is_empty()
            && let Some(id) = fields.child(ID)
        {
            ledger.approximate(id, "there is no display name, so the name is made from the id");
            names.push(Name::plain(Text::new(name_from(id.text()), id)));
        }
        let availability = fields.child(BIOME).map(|biomes| {
            let mut among = texts(biomes);
            let is_exclusion = among.iter().any(|biome| biome.value == ANY_BIOME);
            among.retain(|_| !is_exclusion);
            Sourced::new(Availability { is_exclusion, among }, biomes)
        });
        Entry {
            record,
            names,
            category: fields.child(CATEGORY).and_then(Text::of),
            tags: fields.child(TAGS).map(texts).unwrap_or_default(),
            availability,
            ..Entry::default()
        }
    });
    entries.collect()
}

/// `Old Oak` for `terrain_old_oak`.
fn name_from(id: &str) -> String {
    let words = id.split('_').skip(usize::from(Category::of_id(id).is_some()));
    let capitalised = words.filter_map(|word| {
        let mut letters = word.chars();
        Some(letters.next()?.to_uppercase().chain(letters).collect::<String>())
    });
    Some(capitalised.collect::<Vec<_>>().join(" "))
        .filter(|name| !name.is_empty())
        .unwrap_or(id.into())
}

pub(super) fn write(entry: &Entry, ledger: &mut Ledger<'_>) -> Node {
    let mut tags: Vec<_> = entry.tags.iter().map(|tag| tag.value.clone()).collect();
    let category = entry.category.as_ref().and_then(|word| {
        let known = Category::named(&word.value);
        if known.is_none() {
            ledger.reject(MapTable::Categories, &word.value, CATEGORY_ADVICE);
            ledger.approximate(word.place, "ClanGen has no such category, so it has become a tag");
            let tag = ledger.translate(MapTable::Tags, &word.value);
            tags.push(tag.unwrap_or_else(|| slug(&word.value)));
        }
        // The original's own spelling is not an edit to carry back.
        Some(Node::leaf(
            CATEGORY,
            if ledger.home.is_some() { known.and(Some(&*word.value))? } else { known?.name },
        ))
    });
    let biomes = entry
        .availability
        .as_ref()
        .map(|availability| biomes(availability, ledger))
        .filter(|list| !list.is_empty());
    ledger.assume_locale(entry, NAMES, ENGLISH);
    let fields = [
        category,
        biomes.map(|biomes| Node::list(BIOME, biomes.into_iter().map(Value::from))),
        Some(Node::list(TAGS, tags.iter().map(|tag| Value::from(tag.as_str())))),
        Some(Node::map(NAMES, names(entry))),
    ];
    Node::map(POI, fields.into_iter().flatten())
}

fn biomes(availability: &Sourced<Availability>, ledger: &mut Ledger<'_>) -> Vec<&'static str> {
    let Availability { is_exclusion, among } = &availability.value;
    let mut listed = Vec::new();
    for word in among {
        match ledger.choose(MapTable::Availability, &word.value, &BIOMES).map(|at| BIOMES[at]) {
            Some(biome) if !listed.contains(&biome) => listed.push(biome),
            Some(_) => {}
            None => ledger.excuse(word.place, "the map gives no biome for it"),
        }
    }
    match is_exclusion {
        true if among.is_empty() => vec![ANY_BIOME],
        true if !listed.is_empty() => {
            ledger.approximate(
                availability.place,
                "ClanGen excludes no biome, so the others are listed",
            );
            BIOMES
                .into_iter()
                .filter(|biome| *biome != ANY_BIOME && !listed.contains(biome))
                .collect()
        }
        _ => listed,
    }
}

/// One name a language, since the game's languages have no regions.
fn names(entry: &Entry) -> Vec<Node> {
    let mut seen = HashSet::default();
    let names = entry.names.iter().map(|name| (name.language().unwrap_or(ENGLISH), name));
    let is_usable = |language: &str| crate::file_name::is_safe_language(language);
    let names = names.filter(|(language, _)| is_usable(language) && seen.insert(*language));
    names.map(|(language, name)| Node::leaf(language, name.text.value.as_str())).collect()
}

/// `words` in lower case, joined by underscores.
pub(super) fn slug(words: &str) -> String {
    let parts =
        words.split(|letter: char| !letter.is_alphanumeric() && !"'’".contains(letter)).map(fold);
    let slug = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
    if slug.is_empty() { "unnamed".to_owned() } else { slug }
}
