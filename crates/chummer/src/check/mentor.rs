//! The fields that a record must have, and must have only once.

use loreport_ir::{Diagnostic, Node, Record, Severity};

use super::Rules;
use crate::schema::{CHOICE_FIELDS, MENTOR_FIELDS};
use crate::{MENTOR, SR5};

const REQUIRED: [&str; 5] = ["name", "advantage", "disadvantage", "source", "page"];

/// Fields that are single in every table.
const SINGLE: [&str; 6] = ["id", "name", "category", "bonus", "source", "page"];

/// Fields that any record may have, besides its own: notes and what translation adds.
const GENERAL: [&str; 9] = [
    "notes",
    "notesColor",
    "nameonpage",
    "translate",
    "altpage",
    "altnotes",
    "altadvantage",
    "altdisadvantage",
    "altnameonpage",
];

impl Rules<'_> {
    pub(super) fn repeated_fields(&mut self, record: &Record) {
        let single: &[_] = if record.kind() == MENTOR { &MENTOR_FIELDS } else { &SINGLE };
        self.repeats_among(record, &record.fields, single);
    }

    /// Reports each child of `parent` that repeats one of the names in `single`.
    pub(super) fn repeats_among(&mut self, record: &Record, parent: &Node, single: &[&str]) {
        let mut seen = 0_u32;
        for child in parent.children() {
            let Some(index) = single.iter().position(|name| *name == child.name) else { continue };
            if seen & (1 << index) != 0 {
                let (name, parent) = (&child.name, &parent.name);
                let message =
                    format!("this {parent} has a second `{name}`; only the first is read");
                let finding = Diagnostic::error("repeated-field", message);
                self.report(record, child, finding.help("merge the two into one"));
            }
            seen |= 1 << index;
        }
    }

    pub(super) fn mentor(&mut self, record: &Record, choices_need_a_bonus: bool) {
        let fields = &record.fields;
        let declares_categories = || {
            self.dataset
                .records
                .last()
                .is_some_and(|last| last.fields.child("categories").is_some())
        };
        let needs_category = self.dataset.dialect != SR5 || declares_categories();
        for name in REQUIRED.into_iter().chain(needs_category.then_some("category")) {
            self.require(record, fields, name);
        }
        self.unknown_fields(record, fields, &MENTOR_FIELDS);
        let mut names = foldhash::HashSet::default();
        for choices in fields.all("choices") {
            self.unknown_fields(record, choices, &["choice"]);
            for choice in choices.all("choice") {
                self.require(record, choice, "name");
                if choices_need_a_bonus {
                    self.require(record, choice, "bonus");
                }
                self.repeats_among(record, choice, &CHOICE_FIELDS);
                self.unknown_fields(record, choice, &CHOICE_FIELDS);
                if let Some(name) = choice.child("name").filter(|name| !names.insert(name.text())) {
                    let message = "two choices have this name, so the second can never be picked";
                    self.report(record, name, Diagnostic::warning("duplicate-name", message));
                }
            }
        }
    }

    fn require(&mut self, record: &Record, parent: &Node, name: &str) {
        let (node, message) = match parent.child(name) {
            None => (parent, format!("this {} has no `{name}`", parent.name)),
            Some(field) if matches!(name, "name" | "source") && field.text().trim().is_empty() => {
                (field, format!("`{name}` is empty"))
            }
            Some(_) => return,
        };
        // Chummer5a finds a record by its name and lists it by its book. It shows "Unknown" for
        // any other field that is missing, where the older programs stop.
        let is_fatal = matches!(name, "name" | "source") || self.dataset.dialect != SR5;
        let severity = if is_fatal { Severity::Error } else { Severity::Warning };
        let finding = Diagnostic::new(severity, "missing-field", message).about([name]);
        let finding = match name {
            "bonus" => finding.help("with nothing to grant, use `<bonus><selecttext /></bonus>`"),
            _ => finding,
        };
        self.report(record, node, finding);
    }

    fn unknown_fields(&mut self, record: &Record, parent: &Node, known: &[&str]) {
        let is_known =
            |field: &&Node| known.contains(&&*field.name) || GENERAL.contains(&&*field.name);
        for field in parent.elements().filter(|field| !is_known(field)) {
            let (name, parent) = (&field.name, &parent.name);
            let message = format!("Chummer does not read `{name}` in `{parent}`");
            let finding = Diagnostic::warning("unknown-field", message);
            let finding = if super::effects::is_known(name) {
                finding.help("it is an effect, and belongs inside `bonus`")
            } else {
                finding.suggest(name, known.iter().copied())
            };
            self.report(record, field, finding);
        }
    }
}
