//! The data that an input and its output last agreed on.

use loreport_ir::Dataset;

/// The data that an input and the output last had in common. A workbook's hidden sheet, its sidecar
/// and a residue are ways to store it.
#[derive(Clone, Debug)]
pub struct Baseline {
    /// The data.
    pub dataset: Dataset,
    /// If it is the result of an import, what the input held at earlier ones and at its export, the
    /// latest first.
    pub earlier: Vec<Dataset>,
}

impl Baseline {
    /// Whether this is the result of an import, and not the data as exported.
    pub fn is_import(&self) -> bool {
        !self.earlier.is_empty()
    }
}

impl From<Dataset> for Baseline {
    fn from(dataset: Dataset) -> Self {
        Self { dataset, earlier: Vec::new() }
    }
}
