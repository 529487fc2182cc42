//! What is wrong between entries, or between an entry and the file that it is in.

use foldhash::HashMap;
use loreport_ir::{Checker, Dataset, Diagnostic, Document, FindingList, Record, Str, Syntax};

use super::CheckedRecord;
use crate::dialect::Generation;
use crate::entry_files::{FILE_ID_FIELD, is_stray, kind_of_folder};
use crate::kind::CATEGORY;
use crate::list_files::{ListFile, lacks_shared_half};
use crate::names::{TRANSLATIONS, names};
use crate::terms::{Entity, Referent};
use crate::vocabulary::{CATEGORIES, name_in};
use crate::{TSONDB, V1, file_name};

/// Words from the names of the game's own categories, in English and German.
const ANIMALS: [&str; 2] = ["animal", "tier"];
const OTHER_BEINGS: [&str; 5] = ["element", "ancest", "ahnen", "demon", "dämon"];

/// The dataset's own categories.
pub(super) struct Categories {
    /// All of each one's names in lower case, by id.
    names: HashMap<Str, String>,
    has_animals: bool,
    /// Whether any has one of the game's own numbers. If none has, they only add to the game's.
    replaces_the_games: bool,
}

impl Categories {
    pub(super) fn of(dataset: &Dataset) -> Self {
        let entry = |record: &Record| {
            let names: Vec<_> = names(&record.fields).map(|(_, name)| name).collect();
            (record.identity.id.clone(), names.join("\n").to_lowercase())
        };
        let names: HashMap<_, _> = dataset.of_kind(CATEGORY).map(entry).collect();
        Self {
            has_animals: names.values().any(|names| mentions(names, &ANIMALS)),
            replaces_the_games: names.keys().any(|id| name_in_game(id).is_some()),
            names,
        }
    }

    fn is_surely_no_animal(&self, id: &str) -> bool {
        let names = self.names.get(id).map(String::as_str).filter(|names| !names.is_empty());
        names.or_else(|| name_in_game(id)).is_some_and(|names| {
            !mentions(names, &ANIMALS) && (self.has_animals || mentions(names, &OTHER_BEINGS))
        })
    }
}

impl CheckedRecord<'_> {
    pub(super) fn check_category(&mut self, categories: &Categories) {
        let fields = &self.record.fields;
        let Some(node) = fields.child("category").or(fields.child("category_id")) else { return };
        let reference = Entity::parse(node, &[Referent::PatronCategory], self.generation);
        let Some(id) = reference.as_ref().and_then(|reference| reference.id.scalar()) else {
            return;
        };
        if !categories.names.is_empty() && !categories.names.contains_key(id) {
            let message = format!("category {id} is not among the patron categories here");
            let problem = match name_in_game(id) {
                Some(name) if !categories.replaces_the_games => {
                    Diagnostic::note("unknown-category", message)
                        .help(format!("all is well if it is the game's own, which in v1 is {name}"))
                }
                _ => Diagnostic::error("unknown-category", message)
                    .help("add the category, or use the id of one that exists"),
            };
            self.report(node, problem);
        }
        if let Some(powers) = fields.child("powers")
            && self.generation != Generation::V1
            && categories.is_surely_no_animal(id)
        {
            let message = format!("only animals have powers, and category {id} is not of animals");
            let problem = Diagnostic::warning("powers-without-animal", message);
            self.report(powers, problem.help("remove `powers`, or change the category"));
        }
    }
}

/// Finds repeated ids, ids that the file's name contradicts, and v1 halves without a partner.
pub(super) fn check_identities(dataset: &Dataset, checker: &dyn Checker, found: &mut FindingList) {
    let (mut ids, mut labels) = (HashMap::default(), HashMap::default());
    for record in dataset.items() {
        let (fields, identity) = (&record.fields, &record.identity);
        let mut report = |problem: Diagnostic, key| {
            found.push(problem.on(record, fields.child(key).unwrap_or(fields)));
        };
        let first = *ids.entry((record.kind(), identity.id.clone())).or_insert(record);
        if !identity.id.is_empty() && !std::ptr::eq(first, record) {
            let message = format!("{} has the id {} too", whose(first, checker), identity.id);
            let problem = Diagnostic::error("duplicate-id", message);
            report(problem.help("give one of them an id of its own"), "id");
        }
        if let Some(in_name) = fields.text_of(FILE_ID_FIELD).filter(|id| *id != identity.id) {
            let message = format!("the id is {}, and the file's name says {in_name}", identity.id);
            let help = "Optolith goes by the name; change the id or rename the file";
            report(Diagnostic::error("id-mismatch", message).help(help), "id");
        }
        if dataset.dialect != TSONDB {
            continue;
        }
        for name in names(fields) {
            let first = *labels.entry((record.kind(), name)).or_insert(record);
            if !std::ptr::eq(first, record) {
                let message = format!("{} has this name in {} too", whose(first, checker), name.0);
                let problem = Diagnostic::warning("duplicate-name", message);
                report(problem.help("from schema 0.25 on, names must be unique"), TRANSLATIONS);
            }
        }
    }
    if dataset.dialect == V1 {
        check_halves(dataset, found);
    }
}

/// Finds files that upstream's loader would not take for what they hold.
pub(super) fn check_files(documents: &[Document], found: &mut FindingList) {
    for document in documents.iter().filter(|document| ListFile::of(document).is_none()) {
        let name = document.file_name();
        let problem = if is_stray(document) {
            Diagnostic::error("not-an-entry", "this file is named as an entry, but holds none")
                .help("rename it, or move it out of the database")
        } else if file_name::is_valid(name, document.syntax) {
            continue;
        } else if kind_of_folder(document).is_some() || file_name::syntax(name).is_some() {
            let better = match document.syntax {
                Syntax::Json => "a UUID with .json after it".to_owned(),
                _ => file_name::usual(&document.root),
            };
            Diagnostic::warning("bad-file-name", "the file's name breaks Optolith's rules")
                .help(format!("rename it to {better}"))
        } else {
            // A working copy outside a database may be called anything.
            continue;
        };
        found.push(problem.in_file(document.path.display()));
    }
}

/// Reports an entry that is in the shared list and not in a list of names, or the reverse. A list
/// that is absent is not checked.
fn check_halves(dataset: &Dataset, found: &mut FindingList) {
    let files = crate::list_files::listed(dataset);
    for record in dataset.items() {
        let has_file = |is_shared: bool| {
            let mut own = files.iter().filter(|file| file.kind.name() == record.kind());
            own.any(|file| file.locale.is_none() == is_shared)
        };
        let problem = if lacks_shared_half(&record.fields) && has_file(true) {
            let message = format!("the id {} has a name, but no entry in univ", record.identity.id);
            Diagnostic::warning("orphaned-name", message).help("add the entry or remove the name")
        } else if record.fields.child(TRANSLATIONS).is_none() && has_file(false) {
            Diagnostic::warning("missing-name", "the entry has a name in no locale")
                .help("add its id and a `name` to a locale's list")
        } else {
            continue;
        };
        found.push(problem.on(record, &record.fields));
    }
}

/// `record`'s title, with its file or its line where that is known.
fn whose(record: &Record, checker: &dyn Checker) -> String {
    let (span, title) = (record.fields.span, record.title());
    let document = checker.documents().get(span.file as usize);
    match (document.filter(|document| ListFile::at(&document.path).is_none()), checker.line(span)) {
        (Some(document), _) => format!("{title} in {}", document.file_name()),
        (None, Some(line)) => format!("{title} on line {line}"),
        (None, None) => title,
    }
}

fn name_in_game(category: &str) -> Option<&'static str> {
    name_in(&CATEGORIES, category.parse().ok()?)
}

fn mentions(names: &str, words: &[&str]) -> bool {
    words.iter().any(|word| names.contains(word))
}
