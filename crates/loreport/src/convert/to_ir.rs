//! Writes a conversion's result into the IR file.

use loreport_ir::Result;

use super::Job;
use crate::Outcome;
use crate::commit::Plan;
use crate::input::{Input, Origin};
use crate::native::{self, Basis};
use crate::stored::ir_file::{self, StoredLayout};

impl Job<'_> {
    pub(super) fn write_ir(&mut self) -> Result<Outcome> {
        let is_edit = self.edited.is_some();
        let (existing, onto) = self.starting_points()?;
        let start = onto.as_ref().or(existing.as_ref());
        let diff = self.settle(start, is_edit)?;
        if let Some(existing) = existing.as_ref().filter(|_| !diff.is_empty()) {
            if !is_edit || onto.is_some() {
                self.require_saved(existing)?;
            }
            self.require_related(&existing.dataset, &diff)?;
        }
        // A carrier has no look of its own to keep: its layout is that of the data's source.
        let layout =
            self.layout(onto.as_ref().or(start.filter(|_| self.options.update || is_edit)))?;
        let bytes = ir_file::write(self.format, &self.dataset, layout.as_ref())?.into_bytes();
        self.finish(Plan::file(self.output, bytes), start.is_some(), diff)
    }

    /// The layout for a carrier to hold.
    pub(super) fn layout(&self, start: Option<&Input>) -> Result<Option<StoredLayout>> {
        let is_as_read = start.is_none() && self.dataset == self.input.dataset;
        let of = |files| StoredLayout::of(self.format, &self.dataset, files).map(Some);
        match self.basis(start) {
            Basis::Fresh => Ok(None),
            Basis::Files(files) if is_as_read => of(files),
            basis => of(&native::render(self.format, &self.dataset, basis)?),
        }
    }

    /// Refuses, unless forced, to overwrite a carrier whose edits may be saved nowhere else.
    fn require_saved(&self, existing: &Input) -> Result<()> {
        let Origin::Ir { layout, .. } = &existing.origin else { return Ok(()) };
        let is_as_exported = |it: &StoredLayout| it.exported == existing.dataset.fingerprint();
        if self.options.update || layout.as_ref().is_some_and(is_as_exported) {
            return Ok(());
        }
        self.require_force_over_edits()
    }

    pub(super) fn require_force_over_edits(&self) -> Result<()> {
        let (input, output) = (self.input.path.display(), self.output.display());
        let reason = format!("it may have been edited, and its data is not that of {input}");
        self.require_force(
            &reason,
            &format!("`loreport diff \"{input}\" \"{output}\"` shows how; "),
        )
    }
}
