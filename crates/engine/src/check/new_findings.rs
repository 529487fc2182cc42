//! Tells the findings that an edit or a new version brings from those that were there before.

use crate::read::Aim;
use loreport_report::notes::Note;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use loreport_ir::{Dataset, Diagnostic, Error, Format, Record, Result, Severity, remove_known};
use loreport_sheet::{Import, Imported};

use super::{Checked, Neighbours, Surroundings, catalog, rules};
use crate::files::{Context, name_in};
use crate::read::{ColumnMatching, Input, Sheet};

/// The errors and warnings on `after` that `before` lacks, with both judged as the file at `output`.
/// Each version has its own context, since an edit may change the files around it too.
pub fn new_findings(
    [then, now]: [Context<'_>; 2],
    format: &'static dyn Format,
    before: Option<&Dataset>,
    after: &Dataset,
    output: &Path,
) -> Vec<Diagnostic> {
    if before == Some(after) {
        return Vec::new();
    }
    let check = |around: &Surroundings<'_>, before| {
        let mut findings = rules::check(around, before);
        findings.retain(|finding| finding.severity > Severity::Note);
        findings
    };
    let (edited, neighbours) =
        (Input::unsaved(output, format, after.clone()), Neighbours::default());
    let around = Surroundings::new(now, &edited, &neighbours);
    let mut new = check(&around, before);
    let Some(before) = before else { return new };
    let pairing = loreport_diff::align_records(&before.records, &after.records);
    if !new.is_empty() {
        let unedited = Input::unsaved(output, format, before.clone());
        let old = check(&Surroundings::new(then, &unedited, &Neighbours::default()), None);
        let labels = pairing
            .pairs()
            .map(|(was, now)| (before.records[was].label(), after.records[now].label()));
        let renames: HashMap<_, _> = labels.filter(|(was, now)| was != now).collect();
        remove_known(&mut new, &old, &|label| renames.get(label).map(|new| (*new).to_owned()));
    }
    new.extend(catalog::still_used(&around, before, &pairing, &new));
    new
}

/// The rows that some data was imported from, by which findings on it get their cells.
pub struct Cells {
    /// The sheet.
    pub sheet: Arc<Sheet>,
    /// What its rows came to.
    pub imported: Imported,
}

impl Cells {
    /// Applies the rows of `sheet` as `how` says.
    pub fn read(context: Context<'_>, sheet: &Arc<Sheet>, how: Import<'_>) -> Result<Self> {
        Self::matched(context, sheet, how, how.base, &mut ColumnMatching::default())
    }

    /// As [`read`](Self::read), for anyone's sheet. Also gives what there is to say of how it was read,
    /// and whether it has its author's own headings.
    pub fn import(
        context: Context<'_>,
        sheet: &Arc<Sheet>,
        how: Import<'_>,
        aim: &Aim,
    ) -> Result<(Self, Vec<Note>, bool)> {
        let mut matching = ColumnMatching::default();
        matching.aim = aim.clone();
        let cells = Self::matched(context, sheet, how, how.base, &mut matching)?;
        let is_foreign = matching.is_foreign();
        Ok((cells, matching.report(how.base), is_foreign))
    }

    /// As [`read`](Self::read), with the fields that `model` shows.
    pub(crate) fn matched(
        context: Context<'_>,
        sheet: &Arc<Sheet>,
        how: Import<'_>,
        model: &Dataset,
        matching: &mut ColumnMatching,
    ) -> Result<Self> {
        let imported = matching
            .apply(sheet, how, model)
            .map_err(|error| error.in_file(sheet.path.display()))?;
        Self::of(context, sheet, how, imported)
    }

    /// The rows of `sheet`, which were `imported` as `how` says. A cell that could not be read is an error,
    /// which lists those of the other rows too, so that all can be corrected at once.
    pub(crate) fn of(
        context: Context<'_>,
        sheet: &Arc<Sheet>,
        how: Import<'_>,
        mut imported: Imported,
    ) -> Result<Self> {
        if let Some([_, data]) = sheet.exported.as_ref().and_then(|exported| exported.copy.as_ref())
        {
            imported.unedited = Some(data.clone());
        }
        let cells = Self { sheet: Arc::clone(sheet), imported };
        let imported = &cells.imported;
        if imported.unreadable.is_empty() {
            return Ok(cells);
        }
        let before = how.base.items().next().map(|_| how.base).or(imported.unedited.as_ref());
        let found = new_findings([context; 2], how.format, before, &imported.dataset, &sheet.path);
        let mut problems = cells.place(found, before.is_none());
        problems.retain(|problem| {
            problem.severity == Severity::Error && imported.is_on_readable_row(problem)
        });
        problems
            .extend(imported.unreadable.iter().map(|problem| sheet.places.locate(problem.clone())));
        problems.sort_by_key(|problem| (problem.span.file, problem.span.start));
        Err(Error::failure(problems).in_file(sheet.path.display()))
    }
    /// `found` with the findings that only the rows show, each with its cell. Without an earlier
    /// version to compare with, the sheet `stands_alone`.
    pub fn place(&self, mut found: Vec<Diagnostic>, stands_alone: bool) -> Vec<Diagnostic> {
        let Self { sheet, imported } = self;
        // The sheet's own finding on a copied id names the other row, and so is the more useful.
        let covered: HashSet<_> = imported.findings.iter().map(|finding| finding.code).collect();
        found.retain(|finding| !covered.contains(finding.code));
        found.extend(imported.findings.iter().cloned());
        let mut found: Vec<_> =
            found.into_iter().map(|finding| sheet.places.locate(finding)).collect();
        // A table by itself answers for its cells, and not for what other files would have held.
        found.retain(|finding| {
            !imported.excuses(finding) && (!stands_alone || finding.cell.is_some())
        });
        // A row without a name is labelled with the id that it was given, which the user never saw.
        let nameless =
            imported.dataset.records.iter().filter(|record| record.identity.name.is_empty());
        let nameless: HashSet<_> = nameless.map(Record::label).collect();
        for finding in found.iter_mut().filter(|finding| finding.cell.is_some()) {
            finding.record.take_if(|label| nameless.contains(label.as_str()));
            finding.file = Some(sheet.path.display().to_string());
        }
        found.sort_by_key(|finding| (finding.span.file, finding.span.start));
        found
    }
}

/// The findings on one version, and the files or folders that were checked for them.
#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    /// What was found.
    pub findings: &'a [Diagnostic],
    /// Where.
    pub paths: &'a [&'a Path],
    /// What they were read through.
    pub context: Context<'a>,
}

/// Removes from `checked`, the findings on `paths`, those that were there `earlier`. `renames` gives
/// each record's new label by its old one, and is called only if a rename may explain a finding.
pub fn remove_earlier(
    context: Context<'_>,
    checked: &mut Checked,
    paths: &[&Path],
    earlier: Earlier<'_>,
    renames: impl FnOnce() -> HashMap<String, String>,
) {
    // Each earlier finding is moved to where its file is now.
    let moved = |finding: &Diagnostic| {
        let file = Path::new(finding.file.as_deref().unwrap_or_default());
        let place = earlier.paths.iter().find(|old| file.starts_with(old)).map(|old| {
            let new = paths.iter().find(|new| *new == old).or(paths.first()).unwrap_or(old);
            match name_in(old, file) {
                inside if inside.is_empty() => new.display().to_string(),
                inside => new.join(inside).display().to_string(),
            }
        });
        Diagnostic { file: place.or(finding.file.clone()), ..finding.clone() }
    };
    // A file that still cannot be read has not been checked, so any change to it may be a new fault.
    let unreadable: HashSet<_> =
        checked.unreadable.iter().flat_map(|reason| reason.file.clone()).collect();
    let known = |finding: &Diagnostic| {
        let now = moved(finding);
        let has_changed = finding.file.as_ref().zip(now.file.as_ref()).is_some_and(|(old, new)| {
            unreadable.contains(new)
                && earlier.context.peek(Path::new(old)).ok() != context.peek(Path::new(new)).ok()
        });
        (!has_changed).then_some(now)
    };
    let old: Vec<_> = earlier.findings.iter().filter_map(known).collect();
    let renames = std::cell::LazyCell::new(renames);
    remove_known(&mut checked.findings, &old, &|label| renames.get(label).cloned());
    checked.unreadable.retain(|reason| checked.findings.contains(reason));
}
