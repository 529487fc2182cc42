//! Finds the errors and warnings that edits introduce, as against those that were there before.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use loreport_ir::{Dataset, Diagnostic, Format, Record, Severity};
use loreport_sheet::Imported;

use crate::carrier::Sheet;
use crate::context::Context;
use crate::input::{Input, Origin};
use crate::surroundings::{Neighbours, Surroundings};
use crate::{library, rules};

/// The errors and warnings on `after` that `before` lacks, with both judged as the file at `output`.
pub fn new_findings(
    context: Context<'_>,
    format: &'static dyn Format,
    before: Option<&Dataset>,
    after: &Dataset,
    output: &Path,
) -> Vec<Diagnostic> {
    if before == Some(after) {
        return Vec::new();
    }
    let neighbours = Neighbours::default();
    let as_output = |dataset: &Dataset| {
        let (path, dataset) = (output.to_owned(), dataset.clone());
        Input { path, format, dataset, origin: Origin::Unsaved, notes: Vec::new() }
    };
    let check = |input: &Input, before| {
        let mut findings = rules::check(&Surroundings::new(context, input, &neighbours), before);
        findings.retain(|finding| finding.severity > Severity::Note);
        findings
    };
    let edited = as_output(after);
    let check_before = || before.map(|before| check(&as_output(before), None)).unwrap_or_default();
    let (old, mut new) = rayon::join(check_before, || check(&edited, before));
    if let Some(before) = before
        && !old.is_empty()
    {
        let changes = loreport_diff::diff(before, after, format.schema(after).as_ref()).changes;
        let renames =
            changes.iter().filter_map(|change| Some((change.renamed_from()?, change.label())));
        remove_known(&mut new, &old, &renames.collect());
    }
    if let Some(before) = before {
        let around = Surroundings::new(context, &edited, &neighbours);
        new.extend(library::still_used(&around, before, &new));
    }
    new
}

/// As [`new_findings`], for data that was `imported` from `sheet`. Each finding names its cell.
pub(crate) fn new_findings_in_sheet(
    context: Context<'_>,
    sheet: &Arc<Sheet>,
    format: &'static dyn Format,
    before: Option<&Dataset>,
    imported: &Imported,
    output: &Path,
) -> Vec<Diagnostic> {
    if before == Some(&imported.dataset) {
        return Vec::new();
    }
    let mut found = new_findings(context, format, before, &imported.dataset, output);
    // The sheet's own finding on a copied id names the other row, and so is the more useful.
    let covered: HashSet<_> = imported.findings.iter().map(|finding| finding.code).collect();
    found.retain(|finding| !covered.contains(finding.code));
    found.extend(imported.findings.iter().cloned());
    let mut found: Vec<_> = found.into_iter().map(|finding| sheet.places.locate(finding)).collect();
    // A table by itself answers for its cells, and not for what other files would have held.
    found.retain(|finding| {
        !imported.excuses(finding) && (before.is_some() || finding.cell.is_some())
    });
    // A row without a name is labelled with the id that it was given, which the user never saw.
    let nameless = imported.dataset.records.iter().filter(|record| record.identity.name.is_empty());
    let nameless: HashSet<_> = nameless.map(Record::label).collect();
    for finding in found.iter_mut().filter(|finding| finding.cell.is_some()) {
        finding.record.take_if(|label| nameless.contains(label.as_str()));
        finding.file = Some(sheet.path.display().to_string());
    }
    found.sort_by_key(|finding| (finding.span.file, finding.span.start));
    found
}

/// Removes from `new` one finding for each equal one in `old`. `renames` has each new label by the
/// old one, since a renamed record keeps its old faults.
fn remove_known(new: &mut Vec<Diagnostic>, old: &[Diagnostic], renames: &HashMap<&str, &str>) {
    // Of a code whose findings were not all kept, only the numbers can be compared.
    for Diagnostic { code, .. } in old.iter().filter(|finding| finding.more > 0) {
        let total = |all: &[Diagnostic]| -> usize {
            all.iter().filter(|finding| finding.code == *code).map(Diagnostic::count).sum()
        };
        if total(new) <= total(old) {
            new.retain(|finding| finding.code != *code);
        }
    }
    let key = |finding: &Diagnostic, label: &str| {
        let quoted_label = format!("\"{}\"", finding.record.as_deref().unwrap_or_default());
        (finding.code, label.to_owned(), finding.message.replace(&quoted_label, ""))
    };
    let mut counts: HashMap<_, usize> = HashMap::default();
    for finding in old {
        let label = finding.record.as_deref().unwrap_or_default();
        *counts.entry(key(finding, renames.get(label).unwrap_or(&label))).or_default() += 1;
    }
    new.retain(|finding| {
        match counts.get_mut(&key(finding, finding.record.as_deref().unwrap_or_default())) {
            Some(count) if *count > 0 => {
                *count -= 1;
                false
            }
            _ => true,
        }
    });
}
