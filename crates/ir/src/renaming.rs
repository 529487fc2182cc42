//! Records that have another name or id now, and a format's part in carrying that to what names them.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::{Dataset, Disk, Identity, Node, Record, Schema, Str};

/// One record's old and new name and id, as other records refer to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    /// The record's kind.
    pub kind: Str,
    /// What it was called.
    pub old: Identity,
    /// What it is called.
    pub new: Identity,
    /// Whether another record has or had one of the names, so that a mention of it may mean either.
    pub is_shared: bool,
    /// Whether another record has taken over the old name, as in a swap.
    pub is_succeeded: bool,
}

impl Rename {
    /// The renames among `pairs`, which are the positions of one record in `old` and in `new`.
    pub fn between(
        [old, new]: [&Dataset; 2],
        pairs: impl Iterator<Item = (usize, usize)>,
        schema: &dyn Schema,
    ) -> Vec<Self> {
        let pairs = pairs.map(|(was, now)| [&old.records[was], &new.records[now]]);
        let pairs = pairs
            .filter(|[was, now]| schema.has_whole_records() && !was.is_document() && was != now);
        // A book is cited by its code, and translated or amended by its name.
        let identities = |record: &Record| [schema.referred_to_as(record), record.identity.clone()];
        let mut renames: Vec<Self> = Vec::new();
        for [was, now] in pairs {
            let mut changes: Vec<_> = identities(was).into_iter().zip(identities(now)).collect();
            changes.dedup();
            changes.retain(|(old, new)| old != new && !old.is_empty() && !new.is_empty());
            let kind = &was.fields.name;
            renames.extend(changes.into_iter().map(|(old, new)| Self {
                kind: kind.clone(),
                old,
                new,
                is_shared: false,
                is_succeeded: false,
            }));
        }
        if renames.is_empty() {
            return renames;
        }
        let holders = [old, new].map(|dataset| {
            let mut counts = HashMap::<_, usize>::default();
            for record in dataset.items() {
                let mut labels =
                    identities(record).map(|identity| Str::from(identity.label())).to_vec();
                labels.dedup();
                labels.into_iter().for_each(|label| {
                    *counts.entry((record.fields.name.clone(), label)).or_default() += 1
                });
            }
            counts
        });
        // Namesakes that all get the same new name are no more in doubt than they were.
        let mut alike = HashMap::<_, usize>::default();
        let names = |rename: &Self| {
            [rename.kind.as_str(), rename.old.label(), rename.new.label()].map(Str::from)
        };
        renames.iter().for_each(|rename| *alike.entry(names(rename)).or_default() += 1);
        for rename in &mut renames {
            let (count, [kind, old, new]) = (alike[&names(rename)], names(rename));
            let held = |version: usize, label: &Str| {
                holders[version].get(&(kind.clone(), label.clone())).copied().unwrap_or(0)
            };
            rename.is_shared = held(0, &old) > count || held(1, &new) > count;
            rename.is_succeeded = old != new && held(1, &old) > 0;
        }
        renames
    }

    /// The old and the new id, and the same of the name, where they differ.
    pub fn changes(&self) -> impl Iterator<Item = (&str, &str)> {
        let both = [(&self.old.id, &self.new.id), (&self.old.name, &self.new.name)];
        let changed =
            both.into_iter().filter(|(old, new)| old != new && !old.is_empty() && !new.is_empty());
        changed.map(|(old, new)| (old.as_str(), new.as_str()))
    }

    /// What a mention of `text` becomes, if that is the old id or can only be the old name.
    pub fn of(&self, text: &str) -> Option<&str> {
        let is_id = |old: &str| old == self.old.id;
        let is_meant = |old: &str| {
            if is_id(old) { old.eq_ignore_ascii_case(text) } else { old == text && !self.is_shared }
        };
        self.changes().find(|(old, _)| is_meant(old)).map(|(_, new)| new)
    }
}

/// What a format knows of the references that its [`Schema`] cannot declare.
pub trait Renaming: Sync {
    /// Changes the references in the `fields` of a record, which is in the same dataset as the renamed ones.
    fn rename_in_record(&self, _fields: &mut Node, _renames: &[Rename]) {}

    /// What is left of `name` when a reference is compared with it. No two records may have that in common.
    fn comparable(&self, name: &str) -> String {
        name.to_owned()
    }

    /// The other files that may name the records of the dataset at `path`.
    fn referring_files(&self, _path: &Path, _disk: &dyn Disk) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Changes the references in `root`, the tree of that `file`, to the dataset at `path`.
    fn rename_in_file(&self, _root: &mut Node, _file: &Path, _path: &Path, _renames: &[Rename]) {}
}
