//! `convert`: from any input to a carrier or to native files.
//!
//! Every conversion takes the same steps: translate the input, settle it against what the output
//! holds, check what the edits did, and render the result.

mod any_sheet;
mod existing;
mod folder;
mod from_records;
mod from_sheet;
mod planned;
mod references;
mod render;
mod target;

use std::iter::once;
use std::path::Path;

use loreport_diff::{Conflict, Diff};
use loreport_ir::{Dataset, Diagnostic, Disk, Error, Format, Result, Severity};
use loreport_report::notes::{Converting, Migrating, Note, Written};
use loreport_report::{Comparison, Presentation};

pub use self::any_sheet::match_columns;
use self::existing::Start;
pub use self::from_sheet::conflicts_in_sheet;
use self::from_sheet::{LaterEdits, SheetEdits};
use self::planned::Planned;
use self::references::Followed;
use self::target::Target;
use crate::carrier::{Carrier, Sidecar};
use crate::context::{Context, Reads};
use crate::discard::discard;
use crate::input::{Input, Origin};
use crate::migrate::{Translation, translate};
use crate::native::StoredLayout;
use crate::new_findings::new_findings;
use crate::open::Opened;
use crate::options::ConvertOptions;
use crate::plan::{Plan, Writes};
use crate::regroup::regroup;
use crate::settle::{self, Baseline, Policy, Settlement, settle};

/// Plans the conversion of `input` to `output`.
pub fn convert(
    context: Context<'_>,
    input: &Path,
    output: &Path,
    options: &ConvertOptions,
) -> Result<Plan> {
    let request = Request::new(context, input, output, options)?;
    let opened = match request.open_input() {
        Err(error)
            if error.has_code("not-a-dataset")
                && context.is_folder(input)
                && request.target.is_workbook(output) =>
        {
            return request.export_folder(input);
        }
        opened => opened?,
    };
    let plan = match &opened {
        Opened::Data(input) => request.run(input, None),
        Opened::Sheet(sheet) if !sheet.parts.is_empty() => request.import_folder(&sheet.parts),
        Opened::Sheet(sheet) => request.run_for_sheet(sheet, None),
    };
    discard(opened);
    plan
}

/// Plans the conversion of data that has been read already, and perhaps edited. `as_read` is the
/// data before those edits.
pub fn write(
    context: Context<'_>,
    input: &Input,
    as_read: &Dataset,
    output: &Path,
    options: &ConvertOptions,
) -> Result<Plan> {
    let request = Request::new(context, &input.path, output, options)?;
    match &input.origin {
        Origin::Sheet(sheet) if sheet.native.is_none() => {
            request.run_for_sheet(sheet, Some(LaterEdits { as_read, edited: &input.dataset }))
        }
        _ => request.run(input, None),
    }
}

/// Plans the conversion of data that was derived from `source`, as layered data is from the game's.
/// A workbook remembers that.
pub fn write_derived(
    context: Context<'_>,
    input: &Input,
    source: &Dataset,
    output: &Path,
    options: &ConvertOptions,
) -> Result<Plan> {
    Request { source: Some(source), ..Request::new(context, &input.path, output, options)? }
        .run(input, None)
}

/// What the user asked for.
#[derive(Clone, Copy)]
struct Request<'a> {
    context: Context<'a>,
    output: &'a Path,
    /// The file named by `--onto`, unless that is the output itself.
    onto: Option<&'a Path>,
    /// What the input was derived from, if it does not stand in a file as it is.
    source: Option<&'a Dataset>,
    options: &'a ConvertOptions,
    target: Target,
    policy: Policy<'a>,
}

impl<'a> Request<'a> {
    fn new(
        context: Context<'a>,
        input: &'a Path,
        output: &'a Path,
        options: &'a ConvertOptions,
    ) -> Result<Self> {
        target::require_usable_delimiter(options, output)?;
        context.will_replace(output);
        let is_output = |onto: &Path| context.is_file(onto) && context.is_same_file(onto, output);
        Ok(Self {
            context,
            output,
            onto: options.onto.as_deref().filter(|onto| !is_output(onto)),
            source: None,
            options,
            target: Target::parse(context.formats, options.to.as_deref())?,
            policy: Policy { force: options.force, input, output },
        })
    }

    /// Converts `input`. If that is the result of a sheet's `edits`, it is settled as those say.
    fn run(self, input: &Input, mut edits: Option<SheetEdits<'_>>) -> Result<Plan> {
        if self.imports_records(input) {
            return self.run_for_records(input);
        }
        let Self { context, output, options, target, .. } = self;
        let (format, carrier) = (target.format(input.format), target.carrier(input.format, output));
        target::require_fitting_name(context.formats, format, carrier, &input.path, output)?;
        let dialect = target.choice.and_then(|choice| choice.dialect);
        let matching = edits.as_ref().map(|edits| edits.matching);
        let Translation { mut dataset, mut baseline, layout, companions, sidecar, notes } =
            translate(context, input, matching, format, dialect, output, options)?;

        let opened = edits.as_mut().and_then(|edits| edits.start.take());
        let mut start = self.start(format, carrier, &dataset, opened)?;
        let has_baseline =
            baseline.is_some() || edits.as_ref().is_some_and(|edits| edits.baseline.is_some());
        let baselines =
            baseline.iter_mut().chain(edits.iter_mut().flat_map(|edits| &mut edits.baseline));
        let earlier =
            baselines.flat_map(|baseline| once(&mut baseline.dataset).chain(&mut baseline.earlier));
        if carrier.is_none() && !has_baseline {
            // What an overwrite removes is counted in the output's own records.
            regroup(format, start.datasets_mut().chain(once(&mut dataset)));
        } else {
            regroup(format, once(&mut dataset).chain(earlier).chain(start.datasets_mut()));
        }
        let mut conversion = Conversion {
            request: self,
            input,
            format,
            carrier,
            dataset,
            restored_layout: layout,
            applies_edits: false,
            diff: None,
            notes: [input.notes.clone(), notes].concat(),
        };
        if let Some(current) = start.current() {
            conversion.settle_against(current, baseline.as_ref(), edits.as_ref())?;
        }
        if let Some(later_edits) = edits.as_ref().and_then(|edits| edits.later_edits) {
            conversion.apply_later_edits(later_edits, &start);
        }
        let followed = match start.existing() {
            Some(existing) if carrier.is_none() => Followed::renames(
                context,
                format,
                [&existing.dataset, &conversion.dataset],
                output,
            )?,
            _ => None,
        };
        // The edits are judged with the files around the output as they will be.
        let reads = Reads::default();
        let files = Planned::new(context.files, followed.iter().flat_map(Followed::rewritten));
        let afterwards = if followed.is_some() {
            Context { files: &files, reads: &reads, ..context }
        } else {
            context
        };
        conversion.check_edits(afterwards, &start, edits.as_mut())?;

        let mut writes = conversion.render(&start)?;
        let removed = writes.removals().filter(|path| !Sidecar::is_of(output, path));
        conversion.notes.extend(removed.map(|path| Converting::Removed(path.to_owned()).into()));
        if let Some((references, note)) = followed.map(Followed::finish) {
            writes.append(references);
            conversion.notes.push(note);
        }
        writes.append(companions);
        // Last, so that an import is never on record before all of it is in place.
        writes.append(sidecar);
        if let Some(edits) = edits {
            writes.append(edits.sidecar);
        }
        discard(start);
        conversion.finish(writes)
    }
}

/// One conversion on its way from the input to a plan.
struct Conversion<'a> {
    request: Request<'a>,
    input: &'a Input,
    /// The format to write.
    format: &'static dyn Format,
    carrier: Option<Carrier>,
    /// The data to write, in that format.
    dataset: Dataset,
    /// The layout of the original files, if a residue restored them.
    restored_layout: Option<StoredLayout>,
    /// Whether the data is that of the starting point, with a sheet's edits.
    applies_edits: bool,
    /// How the data differs from the starting point, if there is one.
    diff: Option<Diff>,
    notes: Vec<Note>,
}

impl Conversion<'_> {
    /// Whether the data has gone to another format or dialect.
    fn is_translated(&self) -> bool {
        let source = &self.input.dataset;
        (source.format, source.dialect) != (self.dataset.format, self.dataset.dialect)
    }

    /// Decides the data to write, given the `current` data that the conversion starts from.
    fn settle_against(
        &mut self,
        current: &Input,
        from_residue: Option<&Baseline>,
        edits: Option<&SheetEdits<'_>>,
    ) -> Result<()> {
        let edits = edits.filter(|edits| edits.baseline.is_some() && !self.is_translated());
        let baseline = match edits {
            Some(edits) => edits.baseline.as_ref(),
            None => {
                self.complete_from(&current.dataset)?;
                from_residue
            }
        };
        // The file named by --onto is only read, so nothing in it is at risk.
        let force = self.request.policy.force || self.request.onto.is_some();
        let policy = Policy { force, ..self.request.policy };
        let (incoming, schema) = (self.dataset.clone(), current.schema());
        let settled = match settle(baseline, &current.dataset, incoming, schema.as_ref(), policy)? {
            Settlement::Write(settled) => settled,
            Settlement::Conflicts(conflicts) => {
                return Err(match edits {
                    Some(edits) => {
                        conflicts_in_sheet(&conflicts, edits.sheet, &current.path, &self.dataset)
                    }
                    None => conflicts_in_file(&conflicts, &current.path, &self.input.path),
                });
            }
        };
        if let Some(edits) = edits {
            self.notes.extend(edits.notes(self.format, &self.dataset, current, &settled));
        } else if settled.is_merged {
            let kept = loreport_diff::diff(&self.dataset, &settled.dataset, schema.as_ref());
            // Writing a file adds to its `document` record, which is no news.
            if kept.changes.iter().any(|change| change.kind != loreport_ir::DOCUMENT) {
                self.notes.push(Migrating::NewerWorkStays(current.path.clone()).into());
            }
        }
        self.applies_edits = edits.is_some();
        (self.dataset, self.diff) = (settled.dataset, Some(settled.diff));
        Ok(())
    }

    /// Makes the edits that a program made to a sheet's data after reading it.
    fn apply_later_edits(&mut self, later_edits: LaterEdits<'_>, start: &Start) {
        self.dataset = later_edits.apply(self.format, &self.dataset);
        let schema = self.format.schema(&self.dataset);
        let diff =
            |current: &Input| loreport_diff::diff(&current.dataset, &self.dataset, schema.as_ref());
        self.diff = start.current().map(diff);
    }

    /// Stops at the errors that a sheet's edits or a map introduce, and passes on the warnings.
    fn check_edits(
        &mut self,
        context: Context<'_>,
        start: &Start,
        edits: Option<&mut SheetEdits<'_>>,
    ) -> Result<()> {
        let request = Request { context, ..self.request };
        let Request { output, options, target, .. } = request;
        // A sheet is where errors get corrected.
        if target.is_sheet(self.input.format, output) {
            return Ok(());
        }
        let findings = match edits {
            Some(edits) if self.is_translated() => {
                edits.new_findings(request, self.input.format, None, &self.input.dataset)
            }
            Some(edits) => {
                let before = if self.applies_edits { start.current() } else { None };
                edits.new_findings(request, self.format, before, &self.dataset)
            }
            None if options.read.map.is_some() && !self.is_translated() => {
                new_findings(context, self.format, Some(&self.input.dataset), &self.dataset, output)
            }
            None => Vec::new(),
        };
        let (mut errors, warnings): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|finding| finding.severity == Severity::Error);
        if !errors.is_empty() && !options.allow_errors {
            let (cause, remedy) = match self.input.origin {
                Origin::Sheet(_) => ("the edits introduce", "the cells"),
                _ => ("the map introduces", "the map"),
            };
            let message = format!("nothing was written, because {cause} errors");
            let help =
                format!("correct {remedy} and convert again, or write anyway with --allow-errors");
            errors.push(Diagnostic::note("edits-refused", message).help(help));
            return Err(Error::verdict(errors));
        }
        if !errors.is_empty() {
            self.notes.push(Converting::AllowedErrors(errors.len()).into());
        }
        if !warnings.is_empty() {
            self.notes.push(Note::Findings(warnings));
        }
        Ok(())
    }

    /// Refuses, unless forced, to replace an output whose data the conversion did not start from.
    fn replace(&self, existing: &Input) -> Result<Diff> {
        let schema = self.format.schema(&self.dataset);
        settle::replace(&existing.dataset, &self.dataset, schema.as_ref(), self.request.policy)
    }

    fn finish(self, writes: Writes) -> Result<Plan> {
        let Request { context, output, options, .. } = self.request;
        let mut plan = Plan::new(context, output, writes)?;
        plan.notes = self.notes;
        if options.dry_run {
            let schema = self.format.schema(&self.dataset);
            let empty = self.dataset.with_records(Vec::new());
            let diff = (self.diff)
                .unwrap_or_else(|| loreport_diff::diff(&empty, &self.dataset, schema.as_ref()));
            let comparison = Comparison { diff, presentation: Presentation::default(), schema };
            plan.output = loreport_report::diff_text(&comparison, options.colour.into()).into();
            plan.is_dry_run = true;
            plan.notes.retain(|note| !matches!(note, Note::Converting(Converting::Removed(_))));
            plan.note(Converting::DryRun(output.to_owned()));
            return Ok(plan);
        }
        let written = match self.diff {
            Some(diff) => Written::Changes(diff.summary()),
            None => Written::Records(self.dataset.items().count()),
        };
        if plan.steps.iter().any(|step| !Sidecar::is_of(&self.input.path, &step.path)) {
            plan.note(Converting::Wrote(output.to_owned(), written));
        } else if plan.output.is_empty() {
            plan.note(Converting::UpToDate(output.to_owned()));
        }
        Ok(plan)
    }
}

fn conflicts_in_file(conflicts: &[Conflict], current: &Path, input: &Path) -> Error {
    let [current, input] = [current, input].map(|path| path.display().to_string());
    let help =
        "nothing was written; make the two agree, or name another output; --force overwrites it";
    let problem = |conflict: &Conflict| {
        Diagnostic::error("conflict", conflict.message([&current, &input])).help(help)
    };
    Error::verdict(conflicts.iter().map(problem).collect()).in_file(&current)
}
