//! Converts a workbook or a table, whose edits are made in what the output holds now.
//!
//! A workbook that we exported knows what it started from, so its edits are merged three ways and
//! never undo newer work. Any other sheet is applied to the output's records directly.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use loreport_diff::{Conflict, Side};
use loreport_ir::{
    DOCUMENT, Dataset, Diagnostic, Error, FILE_NAME_FIELD, Format, Node, Record, Result, wording,
};
use loreport_sheet::{Import, Imported};

use super::{Job, Target, existing};
use crate::carrier::{self, Carrier, Exported, Sheet, Sidecar};
use crate::commit::Plan;
use crate::discard::discard;
use crate::input::Input;
use crate::store::is_standard_stream;
use crate::{ConvertOptions, Outcome, ReadOptions};

/// What a sheet comes to.
struct Edits {
    format: &'static dyn Format,
    imported: Imported,
    /// The starting point, if the edits were made in its data.
    start: Option<Input>,
    /// What records the import beside the workbook.
    sidecar: Plan,
}

pub(super) fn convert(
    sheet: &Arc<Sheet>,
    output: &Path,
    options: &ConvertOptions,
) -> Result<Outcome> {
    if sheet.native.is_some() {
        return Job::new(&Arc::clone(sheet).open()?, output, options)?.run();
    }
    let target = Target::of(options)?;
    let own_format = sheet.recognise().ok().map(|(format, _)| format);
    let is_to_sheet = |format| target.carrier(format, output).is_some_and(|it| it != Carrier::Ir);
    let start = match &options.onto {
        Some(onto) => {
            let from =
                target.choice.map(|it| it.format).or(sheet.exported.as_ref().map(|it| it.format));
            let from = from.map(|format| format.about().name.to_owned());
            Some(Input::open(onto, &ReadOptions { from, ..options.read.clone() })?)
        }
        // What is wrong with an output that cannot be read is said later, as for any input.
        None => existing::occupied(own_format, output)
            .and_then(|it| {
                Input::open(&it, &ReadOptions { from: None, ..options.read.clone() }).ok()
            })
            .filter(|existing| !is_to_sheet(existing.format)),
    };
    // Data that is still to be translated cannot be laid over the starting point.
    let start = start.filter(|start| {
        target.choice.is_none_or(|choice| {
            choice.format.about().name == start.dataset.format
                && choice.dialect.is_none_or(|dialect| dialect == start.dataset.dialect)
        })
    });
    if start.is_none()
        && target.choice.is_none()
        && let Some(input) = sheet.as_own_file()
    {
        return Job::new(&input, output, options)?.run();
    }
    let edits = match &sheet.exported {
        Some(exported) => merge_workbook(sheet, exported, start, output, options)?,
        None => apply_table(sheet, start, target, output, options)?,
    };
    // A sheet is where errors get corrected, and is no place for edits to be saved.
    let (errors, sidecar) = match is_to_sheet(edits.format) {
        true => (Vec::new(), Plan::default()),
        false => {
            let before = edits.start.as_ref().map(|start| &start.dataset);
            let before = before.or(sheet.exported.as_ref().map(|exported| &exported.dataset));
            let errors = carrier::new_errors(sheet, edits.format, before, &edits.imported, output);
            (errors, edits.sidecar)
        }
    };
    let Edits { format, imported, start, .. } = edits;
    let input = Input { notes: imported.notes, ..sheet.input(format, imported.dataset) };
    let mut job = Job::new(&input, output, options)?;
    if let Some(start) = start.as_ref().filter(|_| sheet.exported.is_none() && !options.update) {
        job.require_same_kinds(&start.dataset, &imported.kinds)?;
    }
    job.require_no_errors(errors, start.as_ref())?;
    (job.edited, job.sidecar) = (start, sidecar);
    let outcome = job.run();
    discard(input);
    outcome
}

impl Job<'_> {
    /// Refuses, unless they are allowed, to write the `errors` that the edits introduce.
    fn require_no_errors(
        &mut self,
        mut errors: Vec<Diagnostic>,
        start: Option<&Input>,
    ) -> Result<()> {
        if errors.is_empty() {
            return Ok(());
        } else if self.options.allow_errors {
            let count = wording::count(errors.len(), "error");
            self.extras
                .notes
                .push(format!("the edits introduce {count}; `loreport check` lists them"));
            return Ok(());
        }
        // If the output is the wrong file, that is the cause of the errors.
        if let Some(existing) = start.filter(|_| self.options.onto.is_none()) {
            self.require_related(&existing.dataset, &self.diff_from(start))?;
        }
        let message = "nothing was written, because the edits introduce errors";
        let help = "correct the cells and convert again, or write anyway with --allow-errors";
        errors.push(Diagnostic::note("edits-refused", message).help(help));
        Err(Error::verdict(errors))
    }
}

/// `nothing`, with what the name of `output` says of the data: that it is an amend file, say.
fn named_as(output: &Path, format: &dyn Format, nothing: Dataset) -> Dataset {
    let mut documents = format.write(&nothing).unwrap_or_default();
    documents.iter_mut().for_each(|document| document.path = output.to_owned());
    let read = format.read(&documents, &format.hints_for(&nothing)).ok();
    let name = read.and_then(|read| read.document()?.fields.child(FILE_NAME_FIELD).cloned());
    let schema = format.schema(&nothing);
    let document = name.map(|name| Record::new(Node::map(DOCUMENT, [name]), schema.as_ref()));
    nothing.with_records(document.into_iter().collect())
}

fn apply_table(
    sheet: &Arc<Sheet>,
    start: Option<Input>,
    target: Target,
    output: &Path,
    options: &ConvertOptions,
) -> Result<Edits> {
    let start = start.filter(|start| sheet.suits(start.format, &start.dataset));
    let wanted = target.choice.map(|it| (it.format, carrier::nothing(it.format, it.dialect)));
    let (format, base) = match (&start, wanted) {
        (Some(start), _) => (start.format, start.dataset.clone()),
        (None, Some((format, nothing))) if sheet.suits(format, &nothing) => (format, nothing),
        _ => sheet.recognise()?,
    };
    let base = if start.is_some() { base } else { named_as(output, format, base) };
    let kind = options
        .kind
        .as_deref()
        .map(|kind| super::to_sheet::kind_named(format, &base, kind).unwrap_or(kind));
    let import = Import { kind, keep_missing: options.update, ..Import::onto(format, &base) };
    Ok(Edits { format, imported: sheet.import(import)?, start, sidecar: Plan::default() })
}

fn merge_workbook(
    sheet: &Arc<Sheet>,
    exported: &Exported,
    start: Option<Input>,
    output: &Path,
    options: &ConvertOptions,
) -> Result<Edits> {
    let sidecar = Sidecar::read(&sheet.path, exported)?;
    let last =
        start.as_ref().map(|_| sidecar.last_import(options.onto.as_deref().unwrap_or(output)));
    let last = last.transpose()?.flatten();
    let base = last.as_ref().unwrap_or(&exported.dataset);
    let start = start.filter(|start| is_version_of(base, &start.dataset));
    let mut imported = sheet.import(Import {
        keep_missing: options.update && start.is_some(),
        others: start.as_ref().map_or(&[], |start| &start.dataset.records),
        ..exported.import_since(last.as_ref().filter(|_| start.is_some()))
    })?;

    let sidecar_path = sidecar.path().to_owned();
    let record = match is_standard_stream(&sheet.path) || is_standard_stream(output) {
        true => Plan::default(),
        false => sidecar.record(output, &imported.dataset),
    };
    if let Some(start) = start.as_ref().filter(|start| start.dataset != *base) {
        let (ours, theirs) = (start.path.display(), sheet.path.display());
        let sides = [base, &start.dataset, &imported.dataset];
        let schema = start.schema();
        let merged = loreport_diff::merge(sides, schema.as_ref(), Side::Ours);
        if !merged.conflicts.is_empty() {
            let problems = merged.conflicts.iter();
            let problems = problems.map(|it| collision(it, sheet, start, &imported.dataset));
            return Err(Error::verdict(problems.collect()));
        }
        if has_other_changes(exported.format, &imported.dataset, &merged.dataset) {
            let since = if last.is_some() { "last imported" } else { "exported" };
            let note = format!("{ours} has changed since {theirs} was {since}; those changes stay");
            imported.notes.push(note);
        }
        if last.is_some() && start.dataset == exported.dataset {
            let sidecar = sidecar_path.display();
            imported.notes.push(format!("to apply the earlier edits again, delete {sidecar}"));
        }
        imported.dataset = merged.dataset;
    }
    Ok(Edits { format: exported.format, imported, start, sidecar: record })
}

/// Whether `merged` has more than the workbook's data and what writing that adds, such as ids.
fn has_other_changes(format: &dyn Format, imported: &Dataset, merged: &Dataset) -> bool {
    let written = format.write(imported).and_then(|it| format.read(&it, &format.hints_for(merged)));
    let schema = format.schema(merged);
    let differs = |data: &Dataset| !loreport_diff::diff(data, merged, schema.as_ref()).is_empty();
    differs(imported) && written.as_ref().map_or(true, differs)
}

/// Whether `other` is the same dataset as `base` at another time, and not a stranger.
fn is_version_of(base: &Dataset, other: &Dataset) -> bool {
    if (base.format, base.dialect) != (other.format, other.dialect) {
        return false;
    }
    let (ours, theirs) = (base.items().count(), other.items().count());
    let shared = || {
        let pairing = loreport_diff::align_records(&base.records, &other.records);
        let pairs = pairing.pairs().map(|(was, now)| (&base.records[was], &other.records[now]));
        pairs
            .filter(|(was, now)| !was.is_document() && has_half_of(&was.fields, &now.fields))
            .count()
    };
    base == other || ours == 0 || 2 * shared() >= ours.min(theirs).max(1)
}

/// An id alone proves little: a translation or an amendment of a record has the same one.
fn has_half_of(old: &Node, new: &Node) -> bool {
    let kept: HashSet<_> = new.children().iter().collect();
    2 * old.children().iter().filter(|field| kept.contains(field)).count() >= old.children().len()
}

fn collision(conflict: &Conflict, sheet: &Sheet, start: &Input, edited: &Dataset) -> Diagnostic {
    let file = start.path.display().to_string();
    let help = format!(
        "nothing was written; make the cell agree with {file}, or undo its edit, and convert again"
    );
    let problem =
        Diagnostic::error("conflict", conflict.message([&file, "the workbook"])).help(help);
    let record = edited.of_kind(&conflict.kind).find(|record| record.label() == conflict.label);
    let problem = match record {
        Some(record) => {
            let top = conflict.path.split(' ').next().unwrap_or_default();
            let fields = &record.fields;
            let field = fields.child(top).or_else(|| fields.child(&wording::plural(top)));
            problem.on(record, field.unwrap_or(fields))
        }
        None => problem,
    };
    sheet.places.locate(problem).in_file(sheet.path.display())
}
