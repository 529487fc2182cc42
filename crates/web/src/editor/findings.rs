//! What a check finds in the open dataset, each with the record and the field that it is about.

use std::path::Path;

use loreport::{Session, internal};
use loreport_engine::check::{check_input, new_findings};
use loreport_ir::{Diagnostic, Record, Result, Str};

use super::{Editor, read};
use crate::address::{self, Step, path_of};
use crate::finding::Finding;

impl Editor {
    pub(crate) fn findings(&self, session: &Session<'_>) -> Vec<Finding> {
        let found = check_input(internal::context(session), &self.input);
        found.iter().map(|diagnostic| self.placed(diagnostic)).collect()
    }

    /// The errors and warnings that the dataset's earlier version, which is at `old`, lacks.
    pub(crate) fn findings_since(&self, session: &Session<'_>, old: &Path) -> Result<Vec<Finding>> {
        let (context, before) = (internal::context(session), read(session, old)?.dataset);
        let (format, after) = (self.input.format, &self.input.dataset);
        let found = new_findings([context; 2], format, Some(&before), after, self.path());
        Ok(found.iter().map(|diagnostic| self.placed(diagnostic)).collect())
    }

    fn placed(&self, diagnostic: &Diagnostic) -> Finding {
        let mut finding = Finding::from(diagnostic);
        let records = self.input.dataset.records.iter().enumerate();
        let is_named = |record: &Record| {
            diagnostic.record.as_deref().is_none_or(|name| name == record.label())
        };
        let mut candidates = records.filter(|(_, record)| is_named(record));
        let holder = candidates.clone().find_map(|(index, record)| {
            Some((index, address::locate(&record.fields, diagnostic.span)?))
        });
        if let Some((index, address)) = holder {
            (finding.record, finding.address) = (Some(index), address);
            // Several fields may share one input, as an effect's expressions do.
            if let Some(step) = finding.address.first_mut()
                && step.index_in(&self.shown[index]).is_none()
            {
                step.1 = 0;
            }
            finding.address.extend(self.missing_field(
                index,
                &finding.address,
                &diagnostic.arguments,
            ));
        } else if diagnostic.record.is_some() {
            finding.record = candidates.next().map(|(index, _)| index);
        }
        finding
    }

    /// The one field that is among `arguments` and that the group at `address` lacks. A finding on it can only
    /// point at the group, but the form has an empty input to put it beside.
    fn missing_field(&self, index: usize, address: &[Step], arguments: &[Str]) -> Option<Step> {
        let group = address::find(&self.shown[index], address)?;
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
