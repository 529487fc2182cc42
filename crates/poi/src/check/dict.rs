//! The rules for the dict's entries.

use foldhash::HashSet;
use loreport_ir::wording::series;
use loreport_ir::{Dataset, Diagnostic, FindingList, Node, Record, Value};

use super::{effective, has_dict, is_in_dict, is_list_of_text, words};
use crate::records::{VALUE, dict_key};
use crate::schema::dict_fields;
use crate::vocabulary::{
    ANY_BIOME, BIOMES, CATEGORIES, Category, KNOWN_TAGS, PLAYABLE_BIOMES, RENAMED_TAGS, family,
};
use crate::{BIOME, CATEGORY, TAGS};

const KEYS: [&str; 3] = [CATEGORY, BIOME, TAGS];

pub(super) fn check(dataset: &Dataset, found: &mut FindingList) {
    let places: Vec<_> = dataset.items().filter(|record| is_in_dict(record)).collect();
    let tags_in_use = places.iter().flat_map(|place| words(&place.fields, TAGS)).collect();
    for &record in &places {
        let mut entry = CheckedPlace { record, id: record.key(), found };
        if entry.is_object() {
            entry.keys();
            entry.category();
            entry.biomes();
            entry.tags(&tags_in_use);
        }
    }
    if has_dict(dataset) {
        found.extend(PLAYABLE_BIOMES.iter().filter_map(|biome| shortage(&places, biome)));
    }
}

struct CheckedPlace<'a, 'f> {
    record: &'a Record,
    id: &'a str,
    found: &'f mut FindingList,
}

impl<'a> CheckedPlace<'a, '_> {
    fn report(&mut self, node: &Node, problem: Diagnostic) {
        self.found.push(super::about(self.record, node, problem));
    }

    fn is_object(&mut self) -> bool {
        let whole = self.record.fields.child(VALUE);
        let Some(whole) = whole.filter(|whole| !matches!(whole.value, Value::Map(_))) else {
            return true;
        };
        let message = "the entry must be an object with `category`, `biome` and `tags`";
        self.report(whole, Diagnostic::error("wrong-type", message));
        false
    }

    fn keys(&mut self) {
        let fields = &self.record.fields;
        let mut seen = HashSet::default();
        for field in dict_fields(fields).filter(|field| field.name != VALUE) {
            let key = dict_key(field);
            if !seen.insert(key) {
                let problem = Diagnostic::error("duplicate-key", format!("`{key}` is given twice"));
                self.report(field, problem.help("the game keeps only the last; remove one"));
            } else if !KEYS.contains(&key) {
                let message = format!("the game ignores `{key}`, and its schema forbids it");
                self.report(
                    field,
                    Diagnostic::warning("unknown-field", message).suggest(key, KEYS),
                );
            }
        }
        for key in KEYS.iter().filter(|key| !seen.contains(*key)) {
            let problem =
                Diagnostic::error("missing-field", format!("`{key}` is missing")).about([*key]);
            self.report(fields, problem.help("every entry needs `category`, `biome` and `tags`"));
        }
    }

    fn category(&mut self) {
        let Some(field) = effective(&self.record.fields, CATEGORY) else { return };
        let names = CATEGORIES.map(|category| category.name);
        let choices = format!("use {}", series(names, "or"));
        let Some(word) = field.as_text() else {
            let problem = Diagnostic::error("wrong-type", "`category` must be one word in quotes");
            return self.report(field, problem.help(choices));
        };
        let Some(category) = Category::named(word) else {
            let problem = Diagnostic::error("unknown-category", format!("`{word}` is no category"));
            return self.report(field, problem.help(choices).suggest(word, names));
        };
        if word != category.name {
            self.report(field, ignored_spelling(word, category.name));
        }
        self.prefix(category);
    }

    fn prefix(&mut self, category: &Category) {
        let Category { name, prefix, .. } = category;
        let (start, rest) = self.id.split_once('_').unwrap_or(("", self.id));
        let problem = match Category::of_id(self.id) {
            _ if rest.is_empty() => Diagnostic::error("id-prefix", "the id has only a prefix"),
            _ if start == *prefix => return,
            Some(own) if own == category => {
                let message = format!(
                    "versions of the game that go by the id leave a `{start}_` place out of saves"
                );
                Diagnostic::warning("id-prefix", message).help(format!("use `{prefix}_{rest}`"))
            }
            other => {
                let rest = if other.is_some() { rest } else { self.id };
                let message = format!("the id of a {name} place must start with `{prefix}_`");
                Diagnostic::error("id-prefix", message).help(format!("use `{prefix}_{rest}`"))
            }
        };
        self.report(&self.record.fields, problem);
    }

    /// The first use of each word in the list under `key`.
    fn list(&mut self, key: &str) -> Vec<&'a Node> {
        let Some(field) = effective(&self.record.fields, key) else { return Vec::new() };
        if !is_list_of_text(field) {
            let message = format!("`{key}` must be a list of words in quotes");
            self.report(field, Diagnostic::error("wrong-type", message));
        }
        let mut seen = HashSet::default();
        let items = field.children().iter().filter(|item| item.as_text().is_some());
        let (firsts, repeats): (Vec<_>, Vec<_>) = items.partition(|item| seen.insert(item.text()));
        for item in repeats {
            let message = format!("`{key}` lists `{}` twice", item.text());
            self.report(item, Diagnostic::warning("repeated-item", message).help("remove one"));
        }
        firsts
    }

    fn biomes(&mut self) {
        let field = effective(&self.record.fields, BIOME);
        if let Some(field) =
            field.filter(|field| is_list_of_text(field) && field.children().is_empty())
        {
            let problem = Diagnostic::error("no-biome", "no Clan can draw a place with no biome");
            self.report(field, problem.help("list its biomes, or `any`"));
        }
        for item in self.list(BIOME) {
            let word = item.text();
            let problem = match BIOMES.iter().find(|biome| biome.eq_ignore_ascii_case(word)) {
                Some(biome) if *biome == word => continue,
                Some(biome) => ignored_spelling(word, biome),
                None => Diagnostic::error("unknown-biome", format!("`{word}` is no biome"))
                    .help(format!("use {}", series(BIOMES, "or")))
                    .suggest(word, BIOMES),
            };
            self.report(item, problem);
        }
    }

    fn tags(&mut self, in_use: &HashSet<&str>) {
        let items = self.list(TAGS);
        let members = items.iter().filter_map(|item| Some((family(item.text())?, item.text())));
        let members: foldhash::HashMap<_, _> = members.collect();
        for item in items {
            let tag = item.text();
            let renamed =
                RENAMED_TAGS.iter().find(|(old, new)| *old == tag && in_use.contains(new));
            let problem = if let Some(member) = members.get(tag) {
                Diagnostic::warning("family-tag", format!("`{member}` already counts as `{tag}`"))
                    .help(format!("remove `{tag}`"))
            } else if let Some((_, new)) = renamed {
                let message =
                    format!("events that ask for `{new}`, as other places have it, miss `{tag}`");
                Diagnostic::warning("mixed-spelling", message).help(format!("use `{new}`"))
            } else if !KNOWN_TAGS.contains(&tag) {
                unknown_tag(tag)
            } else {
                continue;
            };
            self.report(item, problem);
        }
    }
}

fn unknown_tag(tag: &str) -> Diagnostic {
    let problem = Diagnostic::warning("unknown-tag", format!("`{tag}` is not a known tag"));
    let is_member = |known: &&&str| known.split_once(':').is_some_and(|(_, member)| member == tag);
    match KNOWN_TAGS.iter().find(is_member) {
        Some(member) => problem.help(format!("did you mean `{member}`?")),
        None => problem.help("only events that ask for it will notice").suggest(tag, KNOWN_TAGS),
    }
}

fn ignored_spelling(word: &str, right: &str) -> Diagnostic {
    Diagnostic::warning("ignored-spelling", format!("the game does not match `{word}`"))
        .help(format!("write `{right}`"))
}

/// Only exact spellings count, as in the game.
fn shortage(places: &[&Record], biome: &str) -> Option<Diagnostic> {
    let lacking = CATEGORIES.iter().filter_map(|category| {
        let is_candidate = |place: &&&Record| {
            effective(&place.fields, CATEGORY).and_then(Node::as_text) == Some(category.name)
                && words(&place.fields, BIOME).any(|word| word == biome || word == ANY_BIOME)
        };
        let ids: HashSet<_> = places.iter().filter(is_candidate).map(|place| place.key()).collect();
        let (have, need) = (ids.len(), category.drawn);
        (have < need).then(|| format!("{have} of {need} {}", category.name))
    });
    let lacking = series(lacking, "and");
    (!lacking.is_empty()).then(|| {
        let message = format!("a {biome} Clan cannot be founded: it has {lacking} places to draw");
        Diagnostic::warning("too-few-places", message)
            .help(format!("unless this dict is partial, add places for `{biome}` or `any`"))
    })
}
