//! The two kinds of entry, and what each is called on disk.

use loreport_ir::{Diagnostic, Node, Record, Result};

/// The kind of a patron's record.
pub(crate) const PATRON: &str = "patron";

/// The kind of a patron category's record.
pub(crate) const CATEGORY: &str = "patron_category";

/// Keys that a patron has and a category lacks.
const PATRON_KEYS: [&str; 5] = ["category", "category_id", "skills", "culture", "powers"];

const CULTURE_LISTS: [&str; 2] = ["primary_patron_cultures", "primaryPatronCultures"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum EntityKind {
    Patron,
    Category,
}

impl EntityKind {
    pub(crate) const ALL: [Self; 2] = [Self::Patron, Self::Category];

    /// The kind of its records.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Patron => PATRON,
            Self::Category => CATEGORY,
        }
    }

    /// The name of its folder in v2, and the stem of its files in v1.
    pub(crate) fn plural(self) -> &'static str {
        match self {
            Self::Patron => "Patrons",
            Self::Category => "PatronCategories",
        }
    }

    /// The name of its folder in tsondb.
    pub(crate) fn singular(self) -> &'static str {
        match self {
            Self::Patron => "Patron",
            Self::Category => "PatronCategory",
        }
    }

    /// The kind that a folder or a v1 file is named after.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let names = |kind: &Self| [kind.plural(), kind.singular()];
        Self::ALL
            .into_iter()
            .find(|kind| names(kind).iter().any(|known| known.eq_ignore_ascii_case(name)))
    }

    /// The kind that an entry's keys leave no doubt of. One key is not enough for a patron, since
    /// the database's other entities have a `category` or `skills` too.
    pub(crate) fn shown_by(entry: &Node) -> Option<Self> {
        let count = |keys: &[&str]| keys.iter().filter(|key| entry.child(key).is_some()).count();
        match (count(&PATRON_KEYS), count(&CULTURE_LISTS)) {
            (0, 0) | (1, 0) => None,
            (0, _) => Some(Self::Category),
            _ => Some(Self::Patron),
        }
    }

    /// The kind of `record`, or an error if Optolith has no such kind.
    pub(crate) fn of(record: &Record) -> Result<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == record.kind()).ok_or_else(|| {
            let message = format!("Optolith has no records of kind `{}`", record.kind());
            let problem = Diagnostic::error("unwritable", message).on(record, &record.fields);
            problem.help(format!("use {PATRON} or {CATEGORY}")).into()
        })
    }
}
