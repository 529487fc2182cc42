//! Converts a folder of datasets to one workbook, and back.
//!
//! On the way back each dataset takes the ordinary import of a workbook, with its own baseline and
//! sidecar. Only the plans are joined, so that all files are written or none.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use loreport_ir::map::Map;
use loreport_ir::{Dataset, Diagnostic, Disk, Error, Result};
use loreport_report::notes::{Converting, Note, Risk, Written};
use loreport_sheet::Part;
use rayon::prelude::*;

use super::Request;
use super::planned::Planned;
use crate::carrier::{Carrier, Sheet, Sidecar, has_own_tables};
use crate::context::Context;
use crate::discover::{discover, may_be_data};
use crate::formats::UNRECOGNISED;
use crate::input::Input;
use crate::library;
use crate::native::StoredLayout;
use crate::open::{Opened, open_any};
use crate::options::ConvertOptions;
use crate::plan::{Plan, Writes};
use crate::sheets::{self, View};
use crate::surroundings::Neighbours;

impl Request<'_> {
    /// Plans one workbook of all the datasets under `folder`.
    pub(super) fn export_folder(self, folder: &Path) -> Result<Plan> {
        let Self { context, output, options, .. } = self;
        self.require_plain_options(&[(options.update, "--update"), (options.fresh, "--fresh")])?;
        let datasets = self.datasets_under(folder)?;
        self.require_replaceable(&datasets)?;

        let neighbours = Neighbours::default();
        let part = |(file, input): &(String, Input)| {
            let layout = || StoredLayout::of(input.format, &input.dataset, input.files()).map(Some);
            let choices = library::choices(context, input, &neighbours);
            let view = View::Records(&choices);
            let (export, baseline) = view.with_baseline(input.format, &input.dataset, &layout)?;
            Ok(Part { file: file.clone(), export, baseline })
        };
        let parts = all_or_errors(datasets.par_iter().map(part).collect())?;
        let first = &datasets[0].1;
        let examples = first.format.tabular().examples(first.dataset.dialect);
        let bytes = loreport_sheet::write_folder_xlsx(parts, examples)?;
        let back = Sheet::workbook(context.formats, output, &bytes, None, Map::default())?;
        let pairs = back.parts.par_iter().zip(&datasets);
        all_or_errors(
            pairs
                .map(|(part, (_, input))| sheets::read_back(context, part, &input.dataset))
                .collect(),
        )?;

        let mut writes = Writes::file(output, bytes);
        Sidecar::remove_all(context, output, &mut writes);
        let mut plan = Plan::new(context, output, writes)?;
        plan.notes.extend(datasets.iter().flat_map(|(_, input)| input.notes.iter().cloned()));
        let records = datasets.iter().map(|(_, input)| input.dataset.items().count()).sum();
        let written = Written::Datasets { datasets: datasets.len(), records };
        plan.is_dry_run = options.dry_run;
        if options.dry_run {
            plan.output.clear();
            plan.note(Converting::DryRun(output.to_owned()));
        } else if !plan.steps.is_empty() {
            plan.note(Converting::Wrote(output.to_owned(), written));
        } else if plan.output.is_empty() {
            plan.note(Converting::UpToDate(output.to_owned()));
        }
        Ok(plan)
    }

    /// The game's own datasets under `folder`, each after its path from there. There is at least one.
    fn datasets_under(self, folder: &Path) -> Result<Vec<(String, Input)>> {
        let context = self.context;
        let is_native = |path: &Path| match Carrier::of(path) {
            Some(Carrier::Csv | Carrier::Tsv) => context.formats.iter().any(has_own_tables),
            Some(_) => false,
            None => may_be_data(context.formats, path),
        };
        let mut found = discover(context, folder);
        found.retain(|found| found.files.len() > 1 || is_native(&found.files[0]));
        let opened = found.par_iter().filter_map(|found| {
            match open_any(context, &found.path, &self.options.read) {
                Ok(Opened::Data(input)) if !input.files().is_empty() => Some(Ok(input)),
                Err(error) if !error.has_code(UNRECOGNISED) => Some(Err(error)),
                _ => None,
            }
        });
        let inputs = all_or_errors(opened.collect())?;
        if inputs.is_empty() {
            let message = format!("there is no data that loreport knows in {}", folder.display());
            return Err(Diagnostic::error(UNRECOGNISED, message).into());
        }
        let named = |input: Input| {
            let inside = input.path.strip_prefix(folder).unwrap_or(&input.path);
            let names: Vec<_> = inside.iter().map(|name| name.to_string_lossy()).collect();
            (names.join("/"), input)
        };
        Ok(inputs.into_iter().map(named).collect())
    }

    /// Refuses, unless forced, to overwrite anything but a folder's workbook whose edits are saved.
    fn require_replaceable(self, datasets: &[(String, Input)]) -> Result<()> {
        let Self { context, output, policy, .. } = self;
        if policy.force || !context.has_content(output) {
            return Ok(());
        }
        let (input, output) = (policy.input.to_owned(), output.to_owned());
        let parts = match open_any(context, &output, &self.options.read.for_other_file(None)) {
            Ok(Opened::Sheet(sheet)) if !sheet.parts.is_empty() => sheet.parts.clone(),
            _ => return policy.permit(Risk::UnsavedEdits { input, output }),
        };
        let by_file: HashMap<_, _> =
            datasets.iter().map(|(file, input)| (file, &input.dataset)).collect();
        let risk = |part: &Arc<Sheet>| {
            let (format, empty) = part.recognise()?;
            let newer = part.path_in_folder.as_ref().and_then(|file| by_file.get(file));
            let dataset: &Dataset = newer.copied().unwrap_or(&empty);
            self.unsaved_work_in_sheet(part, format, dataset)
        };
        let risks = all_or_errors(parts.par_iter().map(risk).collect())?;
        risks.into_iter().flatten().try_for_each(|risk| policy.permit(risk))
    }

    /// Plans the import of a folder's workbook, whose datasets are `parts`.
    pub(super) fn import_folder(self, parts: &[Arc<Sheet>]) -> Result<Plan> {
        let Self { context, output, options, .. } = self;
        self.require_plain_options(&[(options.to.is_some(), "--to")])?;
        if context.is_stream(output) || context.is_file(output) || self.is_named_as_file() {
            let problem =
                Diagnostic::error("several-files", "this workbook holds a whole folder of files");
            return Err(problem
                .help("name a folder as the output")
                .in_file(self.policy.input.display())
                .into());
        }
        let path_of =
            |part: &Sheet| output.join(part.path_in_folder.as_deref().unwrap_or_default());
        let exists = |part: &Sheet| context.files.kind(&path_of(part)).is_some();
        let is_in_use = parts.iter().any(|part| exists(part));
        let mut notes = Vec::new();
        let mut wanted = Vec::new();
        for part in parts {
            let path = path_of(part);
            if is_in_use && !exists(part) && !sheets::has_edits(context, part) {
                notes.push(Converting::StaysRemoved(path).into());
                continue;
            }
            // The rules for one file may read its neighbours, which are outputs too.
            context.will_replace(&path);
            wanted.push((part, path));
        }
        let import = |context: Context<'_>,
                      (part, path): &(&Arc<Sheet>, PathBuf),
                      options: &ConvertOptions| {
            Request::new(context, &part.path, path, options)?.run_for_sheet(part, None)
        };

        // An edit is checked against the other files as they will be, since it may name a record that
        // another sheet adds. So the files are first worked out without the checks.
        let unchecked = ConvertOptions { allow_errors: true, ..options.clone() };
        let drafts = all_or_errors(
            wanted.par_iter().map(|part| import(context, part, &unchecked)).collect(),
        )?;
        let checked = wanted.par_iter().enumerate().map(|(position, part)| {
            if drafts[position].steps.is_empty() {
                return Ok(None);
            }
            let others = drafts.iter().enumerate().filter(|(other, _)| *other != position);
            let steps = others.flat_map(|(_, draft)| &draft.steps);
            let writes = steps.filter_map(|step| Some((&*step.path, step.content.as_deref()?)));
            let files = Planned::new(context.files, writes);
            import(Context { files: &files, ..context }, part, options).map(Some)
        });
        let checked = all_or_errors(checked.collect())?;
        let plans =
            checked.into_iter().zip(drafts).map(|(checked, draft)| checked.unwrap_or(draft));
        Ok(self.join(plans, notes))
    }

    fn is_named_as_file(self) -> bool {
        !self.context.is_folder(self.output) && may_be_data(self.context.formats, self.output)
    }

    /// One plan for the whole folder, which mentions only the files that change.
    fn join(self, plans: impl Iterator<Item = Plan>, notes: Vec<Note>) -> Plan {
        let output = self.output.to_owned();
        let mut joined = Plan { target: output.clone(), notes, ..Plan::default() };
        for mut plan in plans {
            let is_idle = |note: &Note| {
                matches!(note, Note::Converting(Converting::UpToDate(_) | Converting::DryRun(_)))
            };
            plan.notes.retain(|note| !is_idle(note));
            if self.options.dry_run && !plan.steps.is_empty() {
                joined.output.extend(format!("{}\n", plan.target.display()).bytes());
                joined.output.append(&mut plan.output);
            }
            joined.steps.append(&mut plan.steps);
            joined.notes.append(&mut plan.notes);
        }
        let is_sidecar = |path: &Path| Sidecar::is_of(self.policy.input, path);
        // Last, so that no import is on record before all the files are in place.
        joined.steps.sort_by_key(|step| is_sidecar(&step.path));
        joined.is_dry_run = self.options.dry_run;
        if joined.is_dry_run {
            joined.note(Converting::DryRun(output));
        } else if joined.steps.iter().all(|step| is_sidecar(&step.path)) {
            joined.note(Converting::UpToDate(output));
        }
        joined
    }

    /// Refuses the options that are for one dataset, and `more` such options if they are set.
    fn require_plain_options(self, more: &[(bool, &str)]) -> Result<()> {
        let options = self.options;
        let for_one = [
            (self.target.choice.is_some(), "--to"),
            (options.onto.is_some(), "--onto"),
            (options.kind.is_some(), "--kind"),
            (options.base.is_some(), "--base"),
            (options.report.is_some(), "--report"),
            (options.write_map.is_some(), "--write-map"),
        ];
        let Some((_, flag)) = for_one.iter().chain(more).find(|(is_set, _)| *is_set) else {
            return Ok(());
        };
        let message = format!("{flag} works on one dataset, and this is a whole folder of them");
        let problem =
            Diagnostic::error("not-a-dataset", message).in_file(self.policy.input.display());
        Err(problem.help(format!("leave out {flag}, or convert one file")).into())
    }
}

/// All the values, or else the problems of all that failed, so that they can be corrected at once.
fn all_or_errors<T>(results: Vec<Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() {
        return Ok(values);
    }
    let is_verdict = errors.iter().all(|error| error.is_verdict);
    let mut diagnostics: Vec<_> = errors.into_iter().flat_map(|error| error.diagnostics).collect();
    // Each refused import ends with the same remark, which is needed once.
    diagnostics.sort_by_key(|problem| problem.code == "edits-refused");
    diagnostics.dedup();
    Err(Error { diagnostics, is_verdict })
}
