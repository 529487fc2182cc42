//! Writes a conversion's result into a carrier.

use loreport_ir::Result;

use super::Job;
use crate::Outcome;
use crate::carrier::Carrier;
use crate::commit::Plan;
use crate::input::{Input, Origin};
use crate::native::{self, Basis};
use crate::stored::ir_file::{self, StoredLayout};

impl Job<'_> {
    pub(super) fn write_carrier(mut self, carrier: Carrier) -> Result<Outcome> {
        let existing = self.existing()?;
        let onto = self.onto()?;
        let start = onto.as_ref().or(existing.as_ref());
        let diff = self.settle(start)?;
        if let Some(existing) = existing.as_ref().filter(|_| !diff.is_empty()) {
            self.require_saved(existing)?;
            self.require_related(&existing.dataset, &diff)?;
        }
        // A carrier has no look of its own to keep: its layout is that of the data's source.
        let layout = self.layout(onto.as_ref().or(start.filter(|_| self.options.update)))?;
        let bytes = match carrier {
            Carrier::Ir => {
                ir_file::write(self.format, &self.dataset, layout.as_ref())?.into_bytes()
            }
        };
        self.finish(Plan::file(self.output, bytes), start.is_some(), diff)
    }

    fn layout(&self, start: Option<&Input>) -> Result<Option<StoredLayout>> {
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
        let (input, output) = (self.input.path.display(), self.output.display());
        let reason = format!("it may have been edited, and its data is not that of {input}");
        self.require_force(
            &reason,
            &format!("`loreport diff \"{input}\" \"{output}\"` shows how; "),
        )
    }
}
