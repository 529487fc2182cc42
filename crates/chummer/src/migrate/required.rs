//! Fills in what Chummer requires of a record and of its file.

use foldhash::HashSet;
use loreport_ir::entry::{Ledger, MappedRecord, Namer, put};
use loreport_ir::map::MapTable;
use loreport_ir::{DOCUMENT, FILE_NAME_FIELD, Node};
use uuid::Uuid;

use super::{modifiers, words};
use crate::file_name::{FileName, Layer};
use crate::schema::{CHOICE_FIELDS, MENTOR_FIELDS};
use crate::{MENTOR, SR4, SR5};

const DOCUMENT_FIELDS: [&str; 3] = ["version", "categories", "mentors"];

/// Ids are made within this namespace, which must never change, or reruns would disagree.
const NAMESPACE: Uuid = Uuid::from_u128(0x6c6f_7265_706f_4274_8d65_6e74_6f72_7321);

pub(super) fn fill_in(
    records: &mut Vec<MappedRecord>,
    dialect: &'static str,
    ledger: &mut Ledger<'_>,
) {
    let position = records.iter().position(|record| record.fields.name == DOCUMENT);
    let mut document =
        position.map_or(MappedRecord::supporting(Node::map(DOCUMENT, [])), |at| records.remove(at));
    let has_categories = dialect != SR5 || document.fields.child("categories").is_some();
    let key = if dialect == SR4 { "name" } else { "id" };
    let mut filler = Filler { dialect, has_categories, keys: Namer::default(), ledger };
    for record in records.iter().filter(|record| record.is_settled || dialect != SR4) {
        filler.keys.claim(record.fields.text_of(key).unwrap_or_default());
    }
    let name = document.fields.text_of(FILE_NAME_FIELD).and_then(FileName::parse);
    let layer = name.and_then(|name| name.layer);
    for record in records.iter_mut().filter(|record| !record.is_settled) {
        // These layers find their target by id or name, and a made-up id would find nothing.
        let names_another = layer == Some(Layer::Amend)
            || (layer == Some(Layer::Override) && record.fields.name != MENTOR);
        if !names_another {
            if let Some(code) = record.fields.text_of("source").filter(|code| !code.is_empty()) {
                words::ask_about_book(code, dialect, filler.ledger);
            }
            filler.record(&mut record.fields);
        }
    }
    if has_categories {
        declare_categories(&mut document.fields, records);
    }
    if dialect == SR4 && !document.is_settled && document.fields.child("version").is_none() {
        ledger.fill(DOCUMENT, "version", "-1000", "an SR4 file needs a version");
        put(&mut document.fields, Node::leaf("version", "-1000"), &DOCUMENT_FIELDS);
    }
    records.push(document);
}

/// Adds the categories of the unsettled mentors to those that `document` declares.
pub(super) fn declare_categories(document: &mut Node, records: &[MappedRecord]) {
    let declared = document.all("categories").flat_map(Node::elements);
    let mut known: HashSet<_> = declared.map(|category| category.text().to_owned()).collect();
    let mentors =
        records.iter().filter(|record| !record.is_settled && record.fields.name == MENTOR);
    let used = mentors.filter_map(|mentor| mentor.fields.text_of("category"));
    let mut section = document.child("categories").cloned().unwrap_or(Node::map("categories", []));
    let new: Vec<_> = used.filter(|&name| known.insert(name.to_owned())).collect();
    if !new.is_empty() {
        section.children_mut().extend(new.into_iter().map(|name| Node::leaf("category", name)));
        put(document, section, &DOCUMENT_FIELDS);
    }
}

struct Filler<'f, 'l> {
    dialect: &'static str,
    has_categories: bool,
    /// What Chummer finds records by: ids, or in SR4 names.
    keys: Namer,
    ledger: &'f mut Ledger<'l>,
}

impl Filler<'_, '_> {
    fn record(&mut self, fields: &mut Node) {
        let name = fields.text_of("name").unwrap_or_default().to_owned();
        let is_mentor = fields.name == MENTOR;
        let set = |this: &mut Self, fields: &mut Node, field, value: String, reason: &str| {
            this.ledger.fill(&name, field, &value, reason);
            put(fields, Node::leaf(field, value), &MENTOR_FIELDS);
        };
        if self.dialect == SR4 && is_mentor && !self.keys.claim(&name) {
            let unique = self.keys.unique(|count| format!("{name} ({})", count + 1));
            set(
                self,
                fields,
                "name",
                unique,
                "SR4 finds a mentor by its name, and this one is taken",
            );
        }
        if self.dialect != SR4 && !name.is_empty() && fields.text_of("id").is_none_or(str::is_empty)
        {
            match self.given_id(&name) {
                Some(id) => put(fields, Node::leaf("id", id), &MENTOR_FIELDS),
                None => {
                    let seed = |count| format!("{} {name} {count}", fields.name);
                    let id = self.keys.unique(|count| {
                        Uuid::new_v5(&NAMESPACE, seed(count).as_bytes()).to_string()
                    });
                    set(
                        self,
                        fields,
                        "id",
                        id,
                        "a GUID is required; this one follows from the name",
                    );
                }
            }
        }
        if !is_mentor {
            return;
        }
        let edition = words::edition(self.dialect);
        let advantage = modifiers::in_words(fields);
        let needed = [
            ("category", "category", "any name", "Other"),
            ("advantage", "advantage", "any text", &advantage),
            ("disadvantage", "disadvantage", "any text", ""),
            ("source", "book", "a code from books.xml", edition),
            ("page", "page", "a page number", "0"),
        ];
        for (field, key, advice, fallback) in needed {
            if fields.child(field).is_none() && (field != "category" || self.has_categories) {
                let value = self.ledger.default_or(key, advice, fallback);
                set(self, fields, field, value, "a mentor requires it");
            }
        }
        if fields.child("category").is_some() {
            self.choices(fields, &name);
        }
        if self.dialect == SR4 {
            crate::sr4::put_in_order(fields, None);
        }
    }

    /// The id that the map has for the record of this name, unless another record has it.
    fn given_id(&mut self, name: &str) -> Option<String> {
        let word = self.ledger.map.word(MapTable::Ids, name)?;
        if Uuid::try_parse(&word.text).is_err() {
            self.ledger.mistake(word, "an id is a GUID");
        }
        self.keys.claim(&word.text).then(|| word.text.clone())
    }

    fn choices(&mut self, mentor: &mut Node, name: &str) {
        let Some(choices) = mentor.child_mut("choices").filter(|list| !list.children().is_empty())
        else {
            return;
        };
        let is_bare = |child: &&mut Node| child.name == "choice" && child.child("bonus").is_none();
        for choice in choices.children_mut().iter_mut().filter(is_bare) {
            self.ledger.fill(
                name,
                "choices > choice > bonus",
                "selecttext",
                "a choice requires a bonus",
            );
            put(choice, Node::map("bonus", [Node::leaf("selecttext", "")]), &CHOICE_FIELDS);
        }
    }
}
