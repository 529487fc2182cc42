//! Lays a language file beside its originals, and lists each text with its translation.

use foldhash::{HashMap, HashSet};
use loreport_ir::translation::{Phrase, State};
use loreport_ir::{Document, Node, Span, Str, TEXT};

use super::entries::{ItemIndex, NESTED, english, identity};
use super::{ENGLISH_STRINGS, STRINGS};
use crate::ROOT;
use crate::language::entries::is_overwriting;

/// The data files that Chummer's own languages translate.
#[rustfmt::skip]
const FILES: [&str; 35] = [
    "armor", "bioware", "books", "complexforms", "contacts", "critterpowers", "critters",
    "cyberware", "drugcomponents", "echoes", "gear", "improvements", "licenses", "lifestyles",
    "martialarts", "mentors", "metamagic", "metatypes", "options", "paragons", "powers",
    "priorities", "programs", "qualities", "ranges", "settings", "skills", "spells", "spiritpowers",
    "streams", "tips", "traditions", "vehicles", "vessels", "weapons",
];

/// The sections of those files that they leave alone.
#[rustfmt::skip]
const UNTRANSLATED_SECTIONS: [&str; 10] = [
    "availmap", "cities", "comforts", "drainattributes", "modifiers", "movementcategories",
    "neighborhoods", "priortysumtotenvalues", "securities", "xpathqueries",
];

/// The fields of an entry besides its name: the entry's field, the record's, and whether every
/// language needs it.
pub(super) const FIELDS: [(&str, &str, bool); 6] = [
    ("altadvantage", "advantage", true),
    ("altdisadvantage", "disadvantage", true),
    ("altnotes", "notes", false),
    ("altcode", "code", false),
    ("altnameonpage", "nameonpage", false),
    ("altpage", "page", false),
];

pub(super) fn is_usually_translated(file: &str) -> bool {
    file.strip_suffix(".xml").is_some_and(|stem| FILES.contains(&stem))
}

/// The phrases of a language file for the data, whose root is `language`.
pub(super) fn of_data(language: &Node, originals: &[Document]) -> Vec<Phrase> {
    let name_of = |original: &Document| original.file_name().to_lowercase();
    let own = language.all(ROOT).filter_map(|part| part.text_of("@file")).map(str::to_owned);
    let mut phrases = Vec::new();
    for file in distinct(own.chain(originals.iter().map(name_of))) {
        let parts = language.all(ROOT).filter(|part| part.text_of("@file") == Some(&file));
        let part = Node::map(ROOT, parts.flat_map(Node::elements).cloned());
        let original = originals.iter().find(|original| name_of(original) == file);
        let original = original.map(|original| &original.root);
        let has_items = |section: &&Node| section.elements().next().is_some();
        let expected = original.into_iter().flat_map(Node::elements).filter(has_items);
        let expected = expected.filter(|section| !UNTRANSLATED_SECTIONS.contains(&&*section.name));
        let sections = part.elements().filter(has_items).chain(expected);
        for table in distinct(sections.map(|section| section.name.as_str())) {
            let address = vec![Node::map(ROOT, [Node::leaf("@file", file.as_str())])];
            Walk::new(&file, table, address, original.is_some(), &mut phrases).list(
                Some(&part),
                original,
                table,
            );
        }
    }
    phrases
}

/// The phrases of a file of interface strings.
pub(super) fn of_strings(language: &Node, original: Option<&Document>) -> Vec<Phrase> {
    let (mut phrases, original) = (Vec::new(), original.map(|original| &original.root));
    Walk::new(ENGLISH_STRINGS, STRINGS, Vec::new(), original.is_some(), &mut phrases).list(
        Some(language),
        original,
        STRINGS,
    );
    phrases
}

fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::default();
    items.filter(|item| seen.insert(item.clone())).collect()
}

/// A walk down one table of the language file and of the original together.
struct Walk<'a> {
    /// What the phrases at this point have in common.
    template: Phrase,
    has_original: bool,
    /// How many items lie on the way here.
    depth: usize,
    phrases: &'a mut Vec<Phrase>,
}

impl<'a> Walk<'a> {
    fn new(
        file: &str,
        table: &str,
        address: Vec<Node>,
        has_original: bool,
        phrases: &'a mut Vec<Phrase>,
    ) -> Self {
        let template = Phrase {
            file: file.into(),
            table: table.into(),
            kind: Str::default(),
            record: Str::default(),
            number: 0,
            part: Str::default(),
            original: Str::default(),
            translation: Str::default(),
            state: State::Translated,
            is_repeated: false,
            address,
            span: Span::default(),
        };
        Self { template, has_original, depth: 0, phrases }
    }

    /// Walks the list called `name` in an entry and in its record, either of which may be absent.
    fn list(&mut self, entry: Option<&Node>, record: Option<&Node>, name: &str) {
        let items_in = |parent: Option<_>| {
            parent.map_or_else(ItemIndex::default, |parent| ItemIndex::under(parent, name))
        };
        let (entries, items) = (items_in(entry), items_in(record));
        let mut entries_of = vec![Vec::new(); items.all.len()];
        let (mut orphans, mut positions) = (Vec::<Vec<_>>::new(), HashMap::default());
        for &entry in &entries.all {
            if let Some(position) = items.position(entry) {
                entries_of[position].push(entry);
            } else {
                let position = *positions.entry(identity(entry)).or_insert(orphans.len());
                orphans.resize_with(orphans.len().max(position + 1), Vec::new);
                orphans[position].push(entry);
            }
        }
        self.template.address.push(Node::leaf(name, ""));
        for (position, (&item, entries)) in items.all.iter().zip(entries_of).enumerate() {
            // No entry can reach an item that has the same id, or name, as an earlier one.
            let is_reachable = items.position(item) == Some(position) && !english(item).is_empty();
            if !entries.is_empty() || is_reachable {
                self.item(&entries, Some(item), item);
            }
        }
        orphans.iter().for_each(|entries| self.item(entries, None, entries[0]));
        self.template.address.pop();
    }

    /// Adds the phrases of a record and the one of its `entries` that counts. `either` is the record, or else an entry.
    fn item(&mut self, entries: &[&Node], record: Option<&Node>, either: &Node) {
        let entry = entries.last().filter(|last| is_overwriting(last)).or(entries.first()).copied();
        let (outer_span, is_nested) = (self.template.span, self.depth > 0);
        if !is_nested {
            self.template.kind = either.name.clone();
            self.template.record = english(either).into();
            self.template.number += 1;
        }
        self.template.span = entry.map_or(outer_span, |entry| entry.span);
        self.template.address.push(identity(entry.unwrap_or(either)));
        self.depth += 1;

        let is_string = either.child("key").is_some();
        let (field, part, original) = if is_string {
            ("text", "text", record.and_then(|record| record.text_of("text")).unwrap_or_default())
        } else if entry.unwrap_or(either).elements().next().is_none() {
            ("@translate", TEXT, english(either))
        } else {
            ("translate", "name", english(either))
        };
        let part = if is_nested || part == TEXT { &either.name } else { part };
        let is_needed = !original.is_empty();
        self.template.is_repeated =
            entries.iter().any(|other| other.text_of(field) != entries[0].text_of(field));
        self.push(entry, record.is_some(), field, part, original, is_needed);
        self.template.is_repeated = false;
        for (field, source, is_needed) in FIELDS {
            let original = record.and_then(|record| record.text_of(source)).unwrap_or_default();
            if !original.is_empty() || entry.is_some_and(|entry| entry.child(field).is_some()) {
                let part =
                    if is_nested { format!("{} {source}", either.name) } else { source.into() };
                self.push(
                    entry,
                    record.is_some(),
                    field,
                    &part,
                    original,
                    is_needed && !original.is_empty(),
                );
            }
        }
        for list in NESTED {
            self.list(entry, record, list);
        }

        self.depth -= 1;
        self.template.address.pop();
        self.template.span = outer_span;
    }

    fn push(
        &mut self,
        entry: Option<&Node>,
        has_record: bool,
        field: &str,
        part: &str,
        original: &str,
        is_needed: bool,
    ) {
        let translation = entry.and_then(|entry| entry.text_of(field)).unwrap_or_default();
        let state = match (has_record, translation.trim().is_empty()) {
            _ if !self.has_original => State::Unchecked,
            (false, _) => State::Orphaned,
            (true, false) => State::Translated,
            (true, true) if is_needed => State::Missing,
            (true, true) => State::Optional,
        };
        let mut phrase = Phrase {
            part: part.into(),
            original: original.into(),
            translation: translation.into(),
            state,
            ..self.template.clone()
        };
        phrase.address.push(Node::leaf(field, ""));
        self.phrases.push(phrase);
    }
}
