//! A dataset with what has been learned from it alone. Catalogs share these, so a run learns each
//! file's shape and names once, however many files it is a neighbour of.

use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use loreport_ir::{Dataset, Schema, digest};

use super::links::possible_names;
use super::lists::{self, Names, comparable};
use crate::Shape;
use crate::departures::Sorts;

/// A dataset whose shape and names are worked out when they are first needed, and then kept.
pub struct Indexed {
    pub(super) dataset: Dataset,
    pub(super) schema: Arc<dyn Schema>,
    shape: OnceLock<Shape>,
    sorts: OnceLock<Option<Sorts>>,
    names: OnceLock<Vec<Names>>,
    /// The digest of every name that one of its values may be.
    mentions: OnceLock<HashSet<u64>>,
}

impl Indexed {
    /// Learns nothing yet.
    pub fn new(dataset: Dataset, schema: impl Into<Arc<dyn Schema>>) -> Arc<Self> {
        let (shape, sorts, names, mentions) = Default::default();
        Arc::new(Self { dataset, schema: schema.into(), shape, sorts, names, mentions })
    }

    pub(super) fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| Shape::of(&self.dataset))
    }

    pub(super) fn sorts(&self) -> Option<&Sorts> {
        let learn = || self.schema.has_mixed_records().then(|| Sorts::learn(&self.dataset))?;
        self.sorts.get_or_init(learn).as_ref()
    }

    /// Whether some value may be `name`, which is [`comparable`]. A release renames records of many
    /// tables, and this spares each of them a search of all the files.
    pub(super) fn may_mention(&self, name: &str) -> bool {
        let collect = || {
            let mut mentions = HashSet::default();
            for record in &self.dataset.records {
                record.fields.walk(&mut |node| {
                    let names = node.value.scalar().into_iter().flat_map(possible_names);
                    names.for_each(|name| _ = mentions.insert(digest(comparable(name).as_bytes())));
                });
            }
            mentions
        };
        self.mentions.get_or_init(collect).contains(&digest(name.as_bytes()))
    }

    pub(super) fn names(&self) -> &[Names] {
        self.names.get_or_init(|| lists::names_in(&self.dataset, self.schema.as_ref()))
    }
}
