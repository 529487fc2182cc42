//! A dataset with what has been learned from it alone. Catalogs share these, so a run learns each
//! file's shape and names once, however many files it is a neighbour of.

use std::sync::{Arc, OnceLock};

use loreport_ir::{Dataset, Schema};

use super::lists::{self, Names};
use crate::Shape;

/// A dataset whose shape and names are worked out when they are first needed, and then kept.
pub struct Indexed {
    pub(super) dataset: Dataset,
    pub(super) schema: Arc<dyn Schema>,
    shape: OnceLock<Shape>,
    names: OnceLock<Vec<Names>>,
}

impl Indexed {
    /// Learns nothing yet.
    pub fn new(dataset: Dataset, schema: impl Into<Arc<dyn Schema>>) -> Arc<Self> {
        let schema = schema.into();
        Arc::new(Self { dataset, schema, shape: OnceLock::new(), names: OnceLock::new() })
    }

    pub(super) fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| Shape::of(&self.dataset))
    }

    pub(super) fn names(&self) -> &[Names] {
        self.names.get_or_init(|| lists::names_in(&self.dataset, self.schema.as_ref()))
    }
}
