//! What the user named as the output, from the moment it is opened until there is a plan.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use loreport_ir::{Diagnostic, Result};
use loreport_report::Comparison;
use loreport_report::notes::{Converting, Note, Risk, Written};

use super::edits::Edits;
use super::plan::Plan;
use super::renamed::Renamed;
use crate::files::{Carrier, Context, Writes};
use crate::options::{Colour, ConvertOptions, OnConflict, ReadOptions};
use crate::stored::sidecar::Sidecar;

/// How to write. Each command sets those that it has flags for.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "each is the option of its name")]
pub struct Settings {
    pub read: ReadOptions,
    pub force: bool,
    pub dry_run: bool,
    pub allow_errors: bool,
    pub on_conflict: OnConflict,
    pub taken_cells: Vec<String>,
    pub colour: Colour,
    pub fresh: bool,
    pub kind: Option<String>,
    pub delimiter: Option<char>,
    pub base: Option<PathBuf>,
    /// The carrier to write, where the output's name does not say.
    pub carrier: Option<Carrier>,
}

impl From<&ConvertOptions> for Settings {
    fn from(options: &ConvertOptions) -> Self {
        let ConvertOptions {
            force,
            dry_run,
            allow_errors,
            on_conflict,
            colour,
            fresh,
            delimiter,
            ..
        } = *options;
        Self {
            read: options.read.clone(),
            kind: options.kind.clone(),
            taken_cells: options.taken_cells.clone(),
            base: options.base.clone(),
            carrier: options.to.as_deref().and_then(Carrier::named),
            force,
            dry_run,
            allow_errors,
            on_conflict,
            colour,
            fresh,
            delimiter,
        }
    }
}

/// A file, a module, a game's folder or a layer that is to be written.
pub struct Destination<'a> {
    /// What the operation reads through.
    pub context: Context<'a>,
    /// Where the incoming data is from, for messages.
    pub input: &'a Path,
    /// What the user named.
    pub output: &'a Path,
    /// How to write.
    pub settings: Settings,
    pub(super) deliveries: Vec<Delivery>,
    /// The folder that the deliveries are addressed to, if the output is to be a copy of it.
    pub(super) original: Option<&'a Path>,
    /// The folders that have other versions of the output's files.
    pub(super) versions: Vec<&'a Path>,
    notes: Vec<Note>,
    /// The sidecars nearby, once they have been searched for.
    pub(super) sidecars: OnceLock<Vec<(PathBuf, Result<Sidecar>)>>,
}

/// What is ready to go to one place in a [`Destination`].
#[derive(Default)]
pub struct Delivery {
    /// The files.
    pub writes: Writes,
    /// What is only on record once all files are in place, such as that a residue was used.
    pub records: Writes,
    /// The import that brought the data, if a stamped carrier did.
    pub import: Option<crate::write::import_record::ImportRecord>,
    /// What there is to say before the summary.
    pub notes: Vec<Note>,
    /// The edits to check.
    pub edits: Option<Edits>,
    /// How the data at this path changes, for a dry run.
    pub changes: Option<(PathBuf, Comparison)>,
    /// What to say that this path got, unless the operation says so itself.
    pub summary: Option<(PathBuf, Written)>,
    /// Whether the result still needs a person.
    pub needs_attention: bool,
    /// The new names and ids that other records are to follow.
    pub renamed: Option<Renamed>,
}

impl Delivery {
    /// The delivery of files that hold no dataset.
    pub fn of(writes: Writes) -> Self {
        Self { writes, ..Self::default() }
    }
}

impl<'a> Destination<'a> {
    /// Opens `output`, which the operation may from now on replace.
    pub fn open(
        context: Context<'a>,
        input: &'a Path,
        output: &'a Path,
        settings: Settings,
    ) -> Self {
        context.will_replace(output);
        let (deliveries, versions, notes, sidecars) = Default::default();
        Self {
            context,
            input,
            output,
            settings,
            deliveries,
            original: None,
            versions,
            notes,
            sidecars,
        }
    }

    /// The plan that saves `bytes`, which are no dataset, at `output`. That may be no input.
    pub fn save(context: Context<'_>, output: &Path, bytes: Vec<u8>) -> Result<Plan> {
        Plan::new(context, output, Writes::file(output, bytes))
    }

    /// Refuses to take `risk` with the file at `path`, unless forced. This is the only source of
    /// `needs-force`, and the only place that reads `--force`.
    pub fn permit(&self, path: &Path, risk: Risk) -> Result<()> {
        if self.settings.force {
            return Ok(());
        }
        Err(Diagnostic::from(risk).in_file(path.display()).into())
    }

    /// Makes the output what `original` would be after the deliveries, which are addressed to that.
    /// `versions` are other folders whose files may be in the output without being anyone's work.
    pub fn copy_of(&mut self, original: &'a Path, versions: &[&'a Path]) {
        if !self.context.is_same_file(original, self.output) {
            (self.original, self.versions) = (Some(original), versions.to_vec());
        }
    }

    /// Adds to what is to be written.
    pub fn add(&mut self, delivery: Delivery) {
        self.deliveries.push(delivery);
    }

    /// The plan that makes `deliveries`, and nothing else.
    pub fn plan_of(mut self, deliveries: impl IntoIterator<Item = Delivery>) -> Result<Plan> {
        self.deliveries.extend(deliveries);
        self.plan()
    }

    /// Adds a note on the whole operation.
    pub fn note(&mut self, note: impl Into<Note>) {
        self.notes.push(note.into());
    }

    /// Checks all that was added, and gives the plan.
    pub fn plan(mut self) -> Result<Plan> {
        let mut writes = Writes::default();
        self.deliveries
            .iter_mut()
            .for_each(|delivery| writes.append(std::mem::take(&mut delivery.writes)));
        let mut remarks = Vec::new();
        let mut records = self.record_imports(&mut remarks)?;
        remarks.extend(self.follow_renames(&mut writes)?);
        remarks.extend(self.check_edits(&writes)?);
        if let Some(original) = self.original {
            writes = self.copy(original, writes, &mut remarks)?;
        }
        let mut plan = Plan::new(self.context, self.output, writes)?;
        let is_idle = plan.steps.is_empty() && plan.output.is_empty();
        self.deliveries
            .iter_mut()
            .for_each(|delivery| records.append(std::mem::take(&mut delivery.records)));
        plan.steps.append(&mut Plan::new(self.context, self.output, records)?.steps);
        plan.needs_attention = self.deliveries.iter().any(|delivery| delivery.needs_attention);
        plan.notes.extend(self.deliveries.iter_mut().flat_map(|delivery| delivery.notes.drain(..)));
        plan.notes.extend(self.notes.drain(..).chain(remarks));
        self.sum_up(&mut plan, is_idle);
        Ok(plan)
    }

    fn sum_up(&self, plan: &mut Plan, is_idle: bool) {
        let output = self.output.to_owned();
        if self.settings.dry_run {
            (plan.is_dry_run, plan.output) = (true, self.preview().into_bytes());
            plan.notes.retain(|note| !note.reports_a_write());
            return plan.note(Converting::DryRun(output));
        }
        let summaries: Vec<_> =
            self.deliveries.iter().filter_map(|delivery| delivery.summary.clone()).collect();
        if is_idle && !summaries.is_empty() {
            return plan.note(Converting::UpToDate(output));
        }
        let is_alone = summaries.len() == 1;
        for (path, written) in summaries {
            if !plan.steps.is_empty() && (is_alone || !written.is_nothing()) {
                plan.note(Converting::Wrote(path, written));
            }
        }
    }

    /// The diff of a dry run. Of several datasets, each that changes stands under its path.
    fn preview(&self) -> String {
        let all: Vec<_> =
            self.deliveries.iter().filter_map(|delivery| delivery.changes.as_ref()).collect();
        let text = |comparison| loreport_report::diff_text(comparison, self.settings.colour.into());
        let mut changed =
            all.iter().filter(|(_, comparison)| !comparison.diff.is_empty()).peekable();
        match all[..] {
            [] => String::new(),
            [(_, first), ..] if all.len() == 1 || changed.peek().is_none() => text(first),
            _ => changed
                .map(|(path, changes)| format!("{}\n{}", path.display(), text(changes)))
                .collect(),
        }
    }
}
