//! What games share, and how a format's records translate to and from it.
//!
//! A conversion between games is records to [`Entry`] to records, so each format has one mapping
//! and knows no other format. A mapping says in a [`Ledger`] what it approximates or fills in. It
//! need not say what it leaves out: that is found by converting back and comparing.

mod ledger;
mod meaning;
pub mod phrases;
mod rules_text;

use crate::headings::{Glossary, Kind};
use crate::{Disk, Document};
use std::path::Path;
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

pub use self::ledger::{Fill, Ledger, Mark, NOT_RESCALED, Verdict};
pub use self::meaning::{
    Availability, Choice, Entry, Modifier, Name, Need, Place, Prerequisites, Sourced, Text,
};
use crate::headings::Clue;
use crate::{Dataset, FieldPath, Node, Result, usual_position};

/// A record that a mapping has built. Its required fields and its identity come later.
#[derive(Clone, Debug)]
pub struct MappedRecord {
    /// The position of the record that it stands for. Where several stand for one, the first
    /// holds its name and the rest hold only modifiers.
    pub from: Option<usize>,
    /// The fields, named after the record's kind.
    pub fields: Node,
    /// Whether it is the user's own record, unchanged, so that nothing may be filled into it.
    pub is_settled: bool,
}

impl MappedRecord {
    /// A record that stands for the one at `from`.
    pub fn new(from: usize, fields: Node) -> Self {
        Self { from: Some(from), fields, is_settled: false }
    }

    /// A record that the others need, such as the one that declares their categories.
    pub fn supporting(fields: Node) -> Self {
        Self { from: None, fields, is_settled: false }
    }
}

/// Makes names unique, in time that does not grow with the number of namesakes.
#[derive(Debug, Default)]
pub struct Namer {
    taken: HashSet<String>,
    tried: HashMap<String, usize>,
}

impl Namer {
    /// Marks `name` as taken, and says whether it was free.
    pub fn claim(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_owned())
    }

    /// The first free one of `spell(1)`, `spell(2)` and so on, which is then taken.
    pub fn unique(&mut self, spell: impl Fn(usize) -> String) -> String {
        let count = self.tried.entry(spell(1)).or_default();
        loop {
            *count += 1;
            if self.taken.insert(spell(*count)) {
                return spell(*count);
            }
        }
    }
}

/// Puts `field` into `fields` where `order` says, in place of any other of its name.
pub fn put(fields: &mut Node, field: Node, order: &[&str]) {
    match fields.child_mut(&field.name) {
        Some(old) => *old = field,
        None => {
            let position = usual_position(order, fields.children(), &field.name);
            fields.children_mut().insert(position, field);
        }
    }
}

/// A format's conversions to other dialects and to other games.
pub trait Migrate: Sync {
    /// The shared meaning of each record that has one, in order. The records may be incomplete.
    fn to_entries(&self, dataset: &Dataset, ledger: &mut Ledger<'_>) -> Vec<Entry>;

    /// Records of `dialect` that hold as much of `entries` as they can. What is required and
    /// lacking is left to [`fill_in`](Self::fill_in), so that it cannot pass for something kept.
    fn to_records(
        &self,
        entries: &[Entry],
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) -> Vec<MappedRecord>;

    /// The records of `dataset` in another `dialect`, again without filling anything in.
    fn to_dialect(
        &self,
        dataset: &Dataset,
        _dialect: &'static str,
        _ledger: &mut Ledger<'_>,
    ) -> Result<Vec<MappedRecord>> {
        let records = dataset.records.iter().enumerate();
        Ok(records.map(|(index, record)| MappedRecord::new(index, record.fields.clone())).collect())
    }

    /// Gives the records that are not settled whatever `dialect` requires and they lack.
    fn fill_in(
        &self,
        _records: &mut Vec<MappedRecord>,
        _dialect: &'static str,
        _ledger: &mut Ledger<'_>,
    ) {
    }

    /// Adds to `converted` the parts of `existing` that a conversion cannot produce, such as
    /// Fantasy Grounds ids. `None` if the format has no such parts.
    fn adopt(&self, _converted: &Dataset, _existing: &Dataset) -> Option<Dataset> {
        None
    }

    /// `dataset`, which is made from a table or another format, with what the game needs to show it when
    /// it is written to `out`. That holds `existing` now. New records come after those that there are.
    fn furnish(
        &self,
        _dataset: &Dataset,
        _existing: Option<&Dataset>,
        _out: &Path,
        _disk: &dyn Disk,
    ) -> Option<Dataset> {
        None
    }

    /// The kinds of record that someone's table may hold, if they are more than a typed sheet's. Of each
    /// file, the main kind comes first.
    fn kinds(&self, _dialect: &str) -> Vec<Kind> {
        Vec::new()
    }

    /// What helps to find the fields of `kind` in a table with someone's own headings.
    fn clues(&self, _dialect: &str, _kind: &Kind) -> Vec<Clue> {
        Vec::new()
    }

    /// The [file](Kind::file) that one of this name is or adds to, if the name is one of this format's.
    fn file_named(&self, _path: &Path) -> Option<&'static str> {
        None
    }

    /// The language files of the installation that has its `data` in this folder.
    fn language_files(&self, _data: &Path, _disk: &dyn Disk) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The other names of the game's words, with those that these language files have.
    fn glossary(&self, _languages: &[Document]) -> Glossary {
        Glossary::default()
    }

    /// The text of a map that leads from other games' words to this one's.
    fn built_in_map(&self) -> Option<&'static str> {
        None
    }

    /// What the map makes of the scalar at `path`, if that holds vocabulary and it changes.
    fn reword(&self, path: &FieldPath<'_>, text: &str, ledger: &mut Ledger<'_>) -> Option<String>;
}

/// The migration of a format whose records mean nothing to another game.
pub(crate) struct NoMigration;

impl Migrate for NoMigration {
    fn to_entries(&self, _: &Dataset, _: &mut Ledger<'_>) -> Vec<Entry> {
        Vec::new()
    }

    fn to_records(&self, _: &[Entry], _: &'static str, _: &mut Ledger<'_>) -> Vec<MappedRecord> {
        Vec::new()
    }

    fn reword(&self, _: &FieldPath<'_>, _: &str, _: &mut Ledger<'_>) -> Option<String> {
        None
    }
}
