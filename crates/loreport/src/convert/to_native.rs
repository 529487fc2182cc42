//! Writes a conversion's result as the format's own files.

use loreport_diff::Diff;
use loreport_ir::{Result, wording};
use loreport_report::{Comparison, Presentation};

use super::{Job, existing};
use crate::carrier::Sidecar;
use crate::commit::Plan;
use crate::discard::discard;
use crate::input::Input;
use crate::native::{self, Basis};
use crate::{Outcome, ReadOptions};

impl Job<'_> {
    pub(super) fn write_native(&mut self) -> Result<Outcome> {
        let is_edit = self.edited.is_some();
        let (existing, onto) = self.starting_points()?;
        let start = onto.as_ref().or(existing.as_ref());
        let diff = self.settle(start, is_edit)?;
        if let Some(existing) = &existing {
            let own = onto.is_some().then(|| self.diff_from(Some(existing)));
            self.require_related(&existing.dataset, own.as_ref().unwrap_or(&diff))?;
        }
        let files = native::render(self.format, &self.dataset, self.basis(start))
            .map_err(|error| self.input.locate_all(error))?;
        let replaced = existing.as_ref().map_or(&[][..], Input::files);
        let plan = native::plan(self.format, &files, self.output, replaced)?;
        let had_start = start.is_some();
        discard((files, existing, onto));
        self.finish(plan, had_start, diff)
    }

    /// What the output holds, and the file named by `--onto`.
    pub(super) fn starting_points(&mut self) -> Result<(Option<Input>, Option<Input>)> {
        Ok(match self.edited.take() {
            None => (self.existing()?, self.onto()?),
            onto if self.options.onto.is_some() => (self.existing()?, onto),
            existing => (existing, None),
        })
    }

    /// The file named by `--onto`.
    pub(super) fn onto(&self) -> Result<Option<Input>> {
        let Some(path) = &self.options.onto else { return Ok(None) };
        let from = Some(self.dataset.format.to_owned());
        Input::open(path, &ReadOptions { from, ..self.options.read.clone() }).map(Some)
    }

    /// Decides the data to write, given what the job starts from, and returns how it differs.
    /// Data that `is_edit` of the start is settled already.
    pub(super) fn settle(&mut self, start: Option<&Input>, is_edit: bool) -> Result<Diff> {
        if let Some(start) = start.filter(|_| !is_edit) {
            self.keep_lacking_files(&start.dataset)?;
            self.reconcile(&start.dataset);
            if self.options.update {
                self.dataset =
                    existing::update(&start.dataset, &self.dataset, start.schema().as_ref())?;
            }
        }
        Ok(if start.is_some() || self.options.dry_run {
            self.diff_from(start)
        } else {
            Diff::default()
        })
    }

    pub(super) fn diff_from(&self, start: Option<&Input>) -> Diff {
        let nothing = self.dataset.with_records(Vec::new());
        let schema = self.format.schema(&self.dataset);
        loreport_diff::diff(
            start.map_or(&nothing, |it| &it.dataset),
            &self.dataset,
            schema.as_ref(),
        )
    }

    /// The layout to write in: that of the starting point, or else the input's own.
    pub(super) fn basis<'s>(&'s self, start: Option<&'s Input>) -> Basis<'s> {
        let same_format = Some(self.input).filter(|it| it.dataset.format == self.dataset.format);
        match start.or(same_format) {
            _ if self.options.fresh => Basis::Fresh,
            Some(source) if start.is_some() || self.extras.layout.is_none() => source.basis(),
            _ => self.extras.layout.as_ref().map_or(Basis::Fresh, Basis::Layout),
        }
    }

    /// Carries out `plan`, or describes it in a dry run.
    pub(super) fn finish(
        &mut self,
        mut plan: Plan,
        had_start: bool,
        diff: Diff,
    ) -> Result<Outcome> {
        let output = self.output.display();
        let summary = match had_start {
            true if diff.is_empty() => "the data is unchanged".to_owned(),
            true => diff.summary().to_string(),
            false => wording::count(self.dataset.items().count(), "record"),
        };
        if self.options.dry_run {
            let schema = self.format.schema(&self.dataset);
            let comparison = Comparison { diff, presentation: Presentation::default(), schema };
            let text = loreport_report::diff_text(&comparison, self.options.colour.paint());
            let mut outcome = Outcome { output: text.into_bytes(), ..Outcome::default() };
            outcome.note(format!("dry run: {output} was not written"));
            return Ok(outcome);
        }
        let removals = plan.removals.iter().map(|path| format!("removed {}", path.display()));
        self.extras.notes.extend(removals);
        plan.writes.extend(self.extras.files.iter().cloned());
        // Last, so that after a kill the same edits are found again, and merge as the same.
        for sidecar in [&mut self.sidecar, &mut self.extras.sidecar] {
            plan.extend(std::mem::take(sidecar));
        }
        let mut outcome = plan.commit()?;
        let sidecar = Sidecar::path_for(&self.input.path);
        if outcome.changed.iter().any(|path| *path != sidecar) {
            outcome.note(format!("wrote {output}: {summary}"));
        } else if outcome.output.is_empty() {
            outcome.note(format!("{output} is up to date"));
        }
        Ok(outcome)
    }
}
