//! What a check finds in the open dataset, each with the record and the field that it is about.

use loreport_ir::{Diagnostic, Record, Severity, Str};
use serde::Serialize;

use super::Editor;
use crate::workspace::RecordId;
use crate::workspace::address::{self, Address, Step, path_of};

/// A finding with all its parts, and with the record and the field that it is about where those are open.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PlacedFinding {
    /// A stable name such as `duplicate-id`.
    pub code: &'static str,
    /// How much it matters.
    #[cfg_attr(feature = "schemas", ts(type = r#""note" | "warning" | "error""#))]
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The file, with the line or the cell.
    pub place: Option<String>,
    /// The file alone.
    pub file: Option<String>,
    /// The line alone.
    pub line: Option<usize>,
    /// The cell alone, as `mentors!F12`.
    pub cell: Option<String>,
    /// The options that would help, by their names on the command line.
    pub flags: Vec<&'static str>,
    /// The name of the record concerned.
    pub label: Option<String>,
    /// The name of the field concerned.
    pub field: Option<String>,
    /// The values or names that are at fault.
    pub arguments: Vec<String>,
    /// The record concerned.
    pub record: Option<RecordId>,
    /// The field in that record.
    pub address: Address,
}

impl From<crate::Finding<'_>> for PlacedFinding {
    fn from(finding: crate::Finding<'_>) -> Self {
        let cell_or_line =
            finding.cell().map(str::to_owned).or(finding.line().map(|line| format!("line {line}")));
        let parts: Vec<_> =
            finding.file().map(str::to_owned).into_iter().chain(cell_or_line).collect();
        Self {
            code: finding.0.code,
            severity: finding.severity(),
            message: finding.message().to_owned(),
            help: finding.help().map(str::to_owned),
            place: (!parts.is_empty()).then(|| parts.join(", ")),
            file: finding.file().map(str::to_owned),
            line: finding.line(),
            cell: finding.cell().map(str::to_owned),
            flags: finding.flags().collect(),
            label: finding.record().map(str::to_owned),
            field: finding.field().map(str::to_owned),
            arguments: finding.arguments().map(str::to_owned).collect(),
            record: None,
            address: Vec::new(),
        }
    }
}

impl Editor<'_> {
    /// `ids` are those of the records, where they have one.
    pub(crate) fn placed(
        &self,
        diagnostic: &Diagnostic,
        ids: &[Option<RecordId>],
    ) -> PlacedFinding {
        let mut finding = PlacedFinding::from(crate::Finding(diagnostic));
        let records = self.input.dataset.records.iter().enumerate();
        let is_named = |record: &Record| {
            diagnostic.record.as_deref().is_none_or(|name| name == record.label())
        };
        let mut candidates = records.filter(|(_, record)| is_named(record));
        let holder = candidates.clone().find_map(|(index, record)| {
            Some((index, address::locate(&record.fields, diagnostic.span)?))
        });
        if let Some((index, address)) = holder {
            (finding.record, finding.address) = (ids[index], address);
            // Several fields may share one input, as an effect's expressions do.
            if let Some(step) = finding.address.first_mut()
                && step.index_in(&self.shown(&self.dataset().records[index])).is_none()
            {
                step.1 = 0;
            }
            finding.address.extend(self.missing_field(
                index,
                &finding.address,
                &diagnostic.arguments,
            ));
        } else if diagnostic.record.is_some() {
            finding.record = candidates.next().and_then(|(index, _)| ids[index]);
        }
        finding
    }

    /// The one field that is among `arguments` and that the group at `address` lacks. A finding on it can only
    /// point at the group, but the form has an empty input to put it beside.
    fn missing_field(&self, index: usize, address: &[Step], arguments: &[Str]) -> Option<Step> {
        let shown = self.shown(&self.dataset().records[index]);
        let group = address::find(&shown, address)?;
        let absent: Vec<_> = arguments
            .iter()
            .map(Str::as_str)
            .filter(|name| *name != group.name && group.child(name).is_none())
            .collect();
        let [name] = absent[..] else { return None };
        let kind = self.input.dataset.records[index].kind();
        let usual = self.shape_for(kind).field(&path_of(kind, address))?;
        usual.child(name).map(|_| Step::first(name))
    }
}
