//! A dataset: a format's data, complete and in the format's own vocabulary.

use foldhash::{HashMap, HashMapExt};

use crate::node::DOCUMENT;
use crate::record::{Identity, Record};
use crate::{About, Str};

/// What a user thinks of as one thing. It may be stored in several files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dataset {
    /// The format's name.
    pub format: &'static str,
    /// The dialect's name.
    pub dialect: &'static str,
    /// The records in file order, with those of kind `document` last.
    pub records: Vec<Record>,
}

impl Dataset {
    /// A dataset without records, in `dialect` or else in the format's default one.
    pub fn empty(about: &About, dialect: Option<&'static str>) -> Self {
        let dialect = dialect.unwrap_or(about.dialects[0].0);
        Self { format: about.name, dialect, records: Vec::new() }
    }

    /// A dataset of the same format and dialect with other records.
    #[must_use]
    pub fn with_records(&self, records: Vec<Record>) -> Self {
        Self { format: self.format, dialect: self.dialect, records }
    }

    /// The records other than documents.
    pub fn items(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| !record.is_document())
    }

    /// The records of one kind.
    pub fn of_kind<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Record> {
        self.records.iter().filter(move |record| record.kind() == kind)
    }

    /// The first record of kind `document`.
    pub fn document(&self) -> Option<&Record> {
        self.of_kind(DOCUMENT).next()
    }

    /// A key for each record that is unique within its kind: a repeat gets `#2`, `#3` and so on.
    pub fn keys(&self) -> Vec<Str> {
        let mut seen = HashMap::with_capacity(self.records.len());
        let keys = self.records.iter().map(|record| {
            let count = seen.entry((record.kind(), record.key())).or_insert(0_usize);
            *count += 1;
            match *count {
                1 => record.key().into(),
                repeat => compact_str::format_compact!("{}#{repeat}", record.key()),
            }
        });
        keys.collect()
    }

    /// The keys under which version 0.1.0 stored the records that now have a learned key, with
    /// their positions. It counted them: `string`, `string#2` and so on.
    pub fn keys_by_position(&self) -> Vec<(usize, Str)> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let mut keys = Vec::new();
        for (index, record) in self.records.iter().enumerate() {
            if !record.identity.name.is_empty()
                || !Identity::conventional(&record.fields).is_empty()
            {
                continue;
            }
            let (kind, count) = (record.kind(), counts.entry(record.kind()).or_default());
            *count += 1;
            let key = if *count == 1 {
                kind.into()
            } else {
                compact_str::format_compact!("{kind}#{count}")
            };
            keys.push((index, key));
        }
        keys
    }

    /// A stable hash of all the data, in order.
    pub fn fingerprint(&self) -> String {
        crate::fingerprint(self.records.iter().map(|record| &record.fields))
    }
}
