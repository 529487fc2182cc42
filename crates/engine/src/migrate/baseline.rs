//! Finds the baseline of a migration's output, so that work done there since is kept.
//!
//! A residue says what the output started from. Without one, the output may hold data that the
//! conversion could not have made, and that is at risk.

use std::path::Path;

use foldhash::HashSet;
use loreport_diff::{align_records, are_versions};
use loreport_ir::entry::Ledger;
use loreport_ir::{Dataset, Node, Result};
use loreport_report::notes::Risk;

use super::Migration;
use super::residue::{self, Residue};
use crate::Origin;
use crate::files::folder_of;
use crate::stored::sidecar::Sidecar;

impl<'a> Migration<'a> {
    fn start_path(&self) -> &Path {
        self.options.onto.as_deref().unwrap_or(self.output)
    }

    /// What the output starts from, if that is data of the target's own dialect. A workbook or a
    /// table is always made anew.
    pub(super) fn start(&self) -> Option<&'a Dataset> {
        let (start, wanted) = (self.start?, (self.route.target.about().name, self.route.dialect));
        let fits = (start.dataset.format, start.dataset.dialect) == wanted;
        (fits && !matches!(start.origin, Origin::Sheet(_))).then_some(&start.dataset)
    }

    /// On the way back, the baseline is the residue's original, or what was `restored` last time.
    pub(super) fn use_original_as_baseline(
        &mut self,
        residue: &Residue,
        restored: &Dataset,
    ) -> Result<()> {
        let path = Sidecar::path_for(&residue.path);
        let mut sidecar = Sidecar::open(self.context, &path)?;
        let names = [self.start_path(), self.output]
            .map(|file| self.context.relative(folder_of(&path), file));
        let baseline =
            sidecar.exchange(self.route.target, [&residue.original, restored], names, &path)?;
        // An output that is the original again has no work to keep, and gets all the edits.
        if self.start().is_some_and(|start| *start != residue.original) {
            self.baseline = Some(baseline);
        }
        if !self.context.is_stream(self.output) {
            self.sidecar = sidecar.writes(&path);
        }
        Ok(())
    }

    /// On the way to another game, the baseline is the earlier output that the residue beside
    /// `start` holds. Without one, refuses to lose what `new` could not have brought.
    pub(super) fn find_baseline(&mut self, start: &Dataset, new: &Dataset) -> Result<()> {
        if let Some(path) = self.residue_of(self.start_path())
            && let Ok(earlier) = Residue::read(self.context, &path)
            && are_versions(&earlier.original, &self.input.dataset)
            && are_versions(&earlier.converted, start)
        {
            self.baseline = Some(earlier.converted);
        } else if let Some(risk) = self.inexpressible_fields(start, new)? {
            self.destination.permit(self.start_path(), risk)?;
        }
        Ok(())
    }

    /// The fields of `start` that `new` lacks, and that the input's format has no way to bring.
    fn inexpressible_fields(&self, start: &Dataset, new: &Dataset) -> Result<Option<Risk>> {
        // An earlier output of this conversion survives the way there and back, placeholders and
        // all.
        let back = self.route.reversed(self.input.dataset.dialect);
        let there = back.run(start, &mut Ledger::new(&self.ledger.way_back, None))?;
        let again = self.route.run(&there.dataset, &mut Ledger::new(self.ledger.map, None))?;
        let mut safe = vec![HashSet::default(); start.records.len()];
        for (record, origin) in again.dataset.records.iter().zip(again.origins) {
            if let Some(origin) = origin.and_then(|index| there.origins[index]) {
                safe[origin].extend(record.fields.children());
            }
        }
        let successors = align_records(&start.records, &new.records).new_of;
        let (mut records, mut names) = (0, Vec::new());
        for ((record, mut safe), successor) in start.records.iter().zip(safe).zip(successors) {
            if record.is_document() || (successor.is_none() && self.options.update) {
                continue;
            }
            safe.extend(
                successor.into_iter().flat_map(|index| new.records[index].fields.children()),
            );
            let is_lost = |field: &&Node| !safe.contains(*field) && holds_data(field);
            let known = names.len();
            names.extend(record.fields.children().iter().filter(is_lost).map(|field| &*field.name));
            records += usize::from(names.len() > known);
        }
        names.sort_unstable();
        names.dedup();
        Ok((records > 0).then(|| Risk::Inexpressible {
            records,
            fields: names.into_iter().map(str::to_owned).collect(),
            format: self.input.dataset.format,
            residue: residue::path_for(self.context, &self.input.path),
        }))
    }
}

fn holds_data(field: &Node) -> bool {
    !field.is_placement() && (!field.text().is_empty() || !field.children().is_empty())
}
