//! Findings and notes as the page shows them.

use loreport_ir::{Diagnostic, Severity};
use serde::Serialize;

use crate::address::Address;

#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    code: &'static str,
    severity: Severity,
    message: String,
    help: Option<String>,
    /// The file, with the line or the cell.
    place: Option<String>,
    /// The name of the record concerned.
    label: Option<String>,
    /// That record's position in the open dataset, and the field in it.
    pub(crate) record: Option<usize>,
    pub(crate) address: Address,
}

impl From<&Diagnostic> for Finding {
    fn from(diagnostic: &Diagnostic) -> Self {
        let line = diagnostic.location.as_ref().map(|location| format!("line {}", location.line));
        let parts = [diagnostic.file.clone(), diagnostic.cell.clone().or(line)];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        Self {
            code: diagnostic.code,
            severity: diagnostic.severity,
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            place: (!parts.is_empty()).then(|| parts.join(", ")),
            label: diagnostic.record.clone(),
            record: None,
            address: Vec::new(),
        }
    }
}
