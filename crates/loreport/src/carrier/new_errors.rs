//! Finds the errors that the edits in a sheet introduce, as against those that were there before.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use loreport_ir::{Dataset, Diagnostic, Format, Record, Severity};
use loreport_sheet::Imported;

use super::Sheet;
use crate::check::check_input;
use crate::input::Input;

/// The errors in `imported` that `before` lacks, with both judged as the file at `output`.
pub(crate) fn new_errors(
    sheet: &Arc<Sheet>,
    format: &'static dyn Format,
    before: Option<&Dataset>,
    imported: &Imported,
    output: &Path,
) -> Vec<Diagnostic> {
    let after = &imported.dataset;
    if before == Some(after) {
        return Vec::new();
    }
    let errors = |dataset: &Dataset| {
        let input = Input { path: output.to_owned(), ..sheet.input(format, dataset.clone()) };
        let mut findings = check_input(&input);
        findings.retain(|finding| finding.severity == Severity::Error);
        findings
    };
    let (old, mut new) = rayon::join(|| before.map(errors).unwrap_or_default(), || errors(after));
    // The sheet's own word on a copied id names the other row, and so is the more useful.
    let copied: Vec<_> =
        imported.findings.iter().map(|it| sheet.places.locate(it.clone())).collect();
    new.retain(|error| copied.first().is_none_or(|copied| copied.code != error.code));
    if let Some(before) = before.filter(|_| !old.is_empty()) {
        let diff = loreport_diff::diff(before, after, format.schema(after).as_ref());
        let renamed = diff.changes.iter().filter_map(|it| Some((it.renamed_from()?, it.label())));
        forgive(&old, &mut new, &renamed.collect());
    }
    new.extend(copied);
    // A table by itself answers for its cells, and not for what other files would have held.
    new.retain(|error| !imported.excuses(error) && (before.is_some() || error.cell.is_some()));
    // A row without a name is labelled with the id that it was given, which the user never saw.
    let nameless = after.records.iter().filter(|record| record.identity.name.is_empty());
    let nameless: HashSet<_> = nameless.map(Record::label).collect();
    for error in new.iter_mut().filter(|error| error.cell.is_some()) {
        error.record.take_if(|label| nameless.contains(label.as_str()));
        error.file = Some(sheet.path.display().to_string());
    }
    new.sort_by_key(|error| (error.span.file, error.span.start));
    new
}

/// Takes out of `new` one error for each equal one in `old`, whose records may have been renamed.
fn forgive(old: &[Diagnostic], new: &mut Vec<Diagnostic>, renamed: &HashMap<&str, &str>) {
    let key = |error: &Diagnostic, label: &str| {
        let own = error.record.as_deref().unwrap_or_default();
        (error.code, label.to_owned(), error.message.replace(&format!("\"{own}\""), ""))
    };
    let mut counts: HashMap<_, usize> = HashMap::default();
    for error in old {
        let label = error.record.as_deref().unwrap_or_default();
        *counts.entry(key(error, renamed.get(label).unwrap_or(&label))).or_default() += 1;
    }
    new.retain(|error| {
        let count = counts.get_mut(&key(error, error.record.as_deref().unwrap_or_default()));
        count.filter(|count| **count > 0).map(|count| *count -= 1).is_none()
    });
}
