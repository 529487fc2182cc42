//! Stops a write if the edits in a sheet introduce errors. Those that were there before pass.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use loreport_ir::{Dataset, Diagnostic, Error, Result, Severity, wording};

use super::from_sheet::Edits;
use crate::carrier::Sheet;
use crate::check::check_input;
use crate::input::Input;

/// Fails with the errors that `edits` introduce or, if they are allowed, returns a remark on them.
pub(super) fn require_none(
    sheet: &Arc<Sheet>,
    edits: &Edits,
    output: &Path,
    are_allowed: bool,
) -> Result<Option<String>> {
    let mut errors = introduced(sheet, edits, output);
    if are_allowed || errors.is_empty() {
        let count = wording::count(errors.len(), "error");
        let remark = format!("the edits introduce {count}; `loreport check` lists them");
        return Ok((!errors.is_empty()).then_some(remark));
    }
    let message = "nothing was written, because the edits introduce errors";
    let help = "correct the cells and convert again, or write anyway with --allow-errors";
    errors.push(Diagnostic::note("edits-refused", message).help(help));
    Err(Error::verdict(errors))
}

fn introduced(sheet: &Arc<Sheet>, edits: &Edits, output: &Path) -> Vec<Diagnostic> {
    let Edits { format, imported, start, .. } = edits;
    let after = &imported.dataset;
    let exported = sheet.exported.as_ref().map(|exported| &exported.dataset);
    let before = start.as_ref().map(|start| &start.dataset).or(exported);
    if before == Some(after) {
        return Vec::new();
    }
    // Both are judged as the output, whose name and neighbours some rules look at.
    let errors = |dataset: &Dataset| {
        let input = Input { path: output.to_owned(), ..sheet.input(*format, dataset.clone()) };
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
    for error in new.iter_mut().filter(|error| error.cell.is_some()) {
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
