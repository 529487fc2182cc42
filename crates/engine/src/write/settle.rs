//! Decides what a slot is to hold, given what it holds now and what comes in.

use std::path::Path;

use loreport_diff::{Diff, Op, Pairing, Side, are_versions};
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Result, Str};
use loreport_report::notes::{Migrating, Note, Risk};
use loreport_report::{Comparison, Presentation};

use super::edits::{Author, Edits};
use super::incoming::{Incoming, Manner};
use super::renamed::Renamed;
use super::render::Rendering;
use super::{Delivery, Destination, Slot, update};
use crate::check::Cells;
use crate::files::{extension, is_standard_stream};
use crate::read::Input;
use crate::{Origin, native};

impl Destination<'_> {
    /// Settles `incoming` against what `slot` holds, and renders the result. Nothing is written
    /// until the delivery is added and the plan is committed.
    pub fn prepare(&self, slot: &Slot, mut incoming: Incoming<'_>) -> Result<Delivery> {
        let (format, path) = (incoming.format, &slot.path);
        let carrier = self.carrier(format, path);
        self.require_fitting_name(format, carrier, path)?;
        if carrier.is_none() && matches!(incoming.manner, Manner::Result(_)) {
            require_own_dialect(&incoming, path)?;
        }
        let mut existing = self.occupant(slot, format, &incoming.dataset)?;
        let mut onto = incoming.onto.take();
        let is_result = matches!(incoming.manner, Manner::Result(_));
        incoming.regroup([&mut onto, &mut existing], carrier.is_none() && !is_result);
        let is_sheet = self.is_sheet(format, path);
        // A workbook or a table is made anew, unless the user asks to add to it.
        let starts_there =
            !is_result && (!is_sheet || matches!(incoming.manner, Manner::Update(_)));
        let current = onto.as_ref().or(existing.as_ref().filter(|_| starts_there));

        let mut delivery = Delivery::default();
        let mut diff = None;
        if let Some(current) = current {
            // The file named by --onto is only read, so nothing in it is at risk.
            diff =
                Some(self.settle(&mut incoming, current, onto.is_none(), &mut delivery.notes)?);
        }
        let is_in_place = is_result && self.context.is_same_file(path, &incoming.source.path);
        if let Some(existing) = existing.as_ref().filter(|_| onto.is_some() || !starts_there)
            && !is_in_place
            && !is_sheet
        {
            self.permit_replacing(existing, &incoming.dataset, true)?;
        }
        if let Some(existing) = existing.as_ref().filter(|_| carrier.is_none() && !is_result) {
            let edits = (
                incoming.renames.as_deref(),
                incoming.cells().is_some() && !incoming.is_translated(),
            );
            let versions = [&existing.dataset, &incoming.dataset];
            delivery.renamed = Renamed::between(format, path, versions, edits, || {
                self.pair_with(&existing.dataset, &incoming)
            });
        }
        if let Some(dataset) =
            delivery.renamed.as_mut().and_then(|renamed| renamed.follow_itself(self.context))
        {
            (incoming.dataset, diff) = (dataset, None);
        }
        let rendering = Rendering {
            destination: self,
            slot,
            incoming: &incoming,
            current,
            existing: existing.as_ref(),
        };
        let shown = rendering.render(carrier, &mut delivery)?;
        let before = if is_result { Some(incoming.source) } else { current };
        self.describe(
            path,
            shown.as_ref().unwrap_or(&incoming.dataset),
            diff,
            existing.as_ref().or(before),
            &incoming,
            &mut delivery,
        );
        // A sheet is where errors get corrected.
        delivery.edits = edits(incoming, before, path).filter(|_| !is_sheet);
        native::discard((existing, onto));
        Ok(delivery)
    }

    /// Which of the `existing` records each incoming one is. A map keeps the records in their places,
    /// so where it is applied to the data that is there, that is known.
    fn pair_with(&self, existing: &Dataset, incoming: &Incoming<'_>) -> Pairing {
        if matches!(incoming.author, Some(Author::Map))
            && incoming.source.dataset == *existing
            && existing.records.len() == incoming.dataset.records.len()
        {
            return Pairing::by_position(existing.records.len());
        }
        loreport_diff::align_records(&existing.records, &incoming.dataset.records)
    }

    /// Gives `delivery` its summary, and for a dry run its diff. `known` is how `written` differs
    /// from the data that it started from, if that has been worked out.
    fn describe(
        &self,
        path: &Path,
        written: &Dataset,
        known: Option<Diff>,
        earlier: Option<&Input>,
        incoming: &Incoming<'_>,
        delivery: &mut Delivery,
    ) {
        let is_result = matches!(incoming.manner, Manner::Result(_));
        if is_result && !self.settings.dry_run {
            return;
        }
        let schema = incoming.format.schema(written);
        let from = |old: &Dataset| {
            let mut diff = loreport_diff::diff(old, written, schema.as_ref());
            // Reading a table can make up a `document` around its records. No cell held that.
            diff.changes.retain(|change| change.kind != DOCUMENT || written.document().is_some());
            diff
        };
        let diff = known.or_else(|| earlier.map(|earlier| from(&earlier.dataset)));
        let summary = match &diff {
            Some(diff) => loreport_report::notes::Written::Changes(diff.summary()),
            None => loreport_report::notes::Written::Records(written.items().count()),
        };
        delivery.summary = (!is_result).then(|| (path.to_owned(), summary));
        if self.settings.dry_run {
            let diff = diff.unwrap_or_else(|| from(&written.with_records(Vec::new())));
            let comparison = Comparison { diff, presentation: Presentation::default(), schema };
            delivery.changes = Some((path.to_owned(), comparison));
        }
    }

    /// Makes the incoming data what is to become of `current`, and says how that differs.
    pub fn settle(
        &self,
        incoming: &mut Incoming<'_>,
        current: &Input,
        is_at_risk: bool,
        notes: &mut Vec<Note>,
    ) -> Result<Diff> {
        let is_alike = current.dataset.dialect == incoming.dataset.dialect;
        if is_alike {
            self.complete(incoming, current, is_at_risk, notes)?;
        }
        let mut is_related = matches!(incoming.manner, Manner::Update(_) | Manner::Edit);
        if let Some(baseline) = incoming.baseline().filter(|_| is_alike).cloned() {
            is_related = are_versions(&baseline, &current.dataset);
            if is_related {
                self.merge_since(&baseline, incoming, current, notes)?;
            } else if is_at_risk {
                self.permit(&current.path, Risk::Unrelated { input: self.input.to_owned() })?;
            }
        }
        if let Some([as_read, edited]) = incoming.later_edits {
            let sides = [as_read, &incoming.dataset, edited];
            incoming.dataset =
                loreport_diff::merge(sides, current.schema().as_ref(), Side::Theirs).dataset;
        }
        if matches!(incoming.manner, Manner::Edit) {
            incoming.dataset =
                native::following_aliases(incoming.format, &incoming.dataset, current.basis())?;
        }
        let earlier: Vec<_> = incoming
            .cells()
            .and_then(|cells| cells.imported.unedited.as_ref())
            .into_iter()
            .chain([&current.dataset])
            .collect();
        if let Some(numbered) = incoming.format.number_after(&incoming.dataset, &earlier) {
            incoming.dataset = numbered;
        }
        if is_at_risk {
            // What a map makes of a file is a version of that file, whatever it renames.
            let may_be_unrelated = !is_related && incoming.source.dataset != current.dataset;
            self.permit_version(
                current,
                &incoming.dataset,
                may_be_unrelated,
                incoming.renames.as_deref().unwrap_or_default(),
            )
        } else {
            Ok(loreport_diff::diff(&current.dataset, &incoming.dataset, current.schema().as_ref()))
        }
    }

    /// Refuses, unless forced, to put `new` in the place of `existing` if that is more often a slip
    /// than an intention. Returns how the two differ.
    pub fn permit_replacing(
        &self,
        existing: &Input,
        new: &Dataset,
        may_be_unrelated: bool,
    ) -> Result<Diff> {
        self.permit_version(existing, new, may_be_unrelated, &[])
    }

    /// As [`permit_replacing`](Self::permit_replacing). The records whose keys are `renamed` are not lost.
    fn permit_version(
        &self,
        existing: &Input,
        new: &Dataset,
        may_be_unrelated: bool,
        renamed: &[(Str, Str)],
    ) -> Result<Diff> {
        let renamed: foldhash::HashSet<_> = renamed.iter().map(|(old, _)| old.as_str()).collect();
        let (old, permit) = (&existing.dataset, |risk| self.permit(&existing.path, risk));
        if old.dialect != new.dialect {
            permit(Risk::OtherDialect {
                format: old.format,
                holds: old.dialect,
                incoming: new.dialect,
            })?;
        }
        let diff = loreport_diff::diff(old, new, existing.schema().as_ref());
        let removed = diff
            .changes
            .iter()
            .filter(|change| change.op() == Op::Removed && !renamed.contains(change.key()));
        let (lost, total) =
            (removed.filter(|change| change.kind != DOCUMENT).count(), old.items().count());
        if 2 * lost > total {
            permit(Risk::MassRemoval { lost, total, noun: "record" })?;
        } else if may_be_unrelated && total > 0 && !diff.is_empty() && !are_versions(old, new) {
            permit(Risk::Unrelated { input: self.input.to_owned() })?;
        }
        Ok(diff)
    }

    /// Adds to the data the parts of `current` that the input does not set out to remove. In an update,
    /// that is every other record too.
    fn complete(
        &self,
        incoming: &mut Incoming<'_>,
        current: &Input,
        is_at_risk: bool,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        let is_overwrite = match &incoming.manner {
            // An IR file is to give back what was put into it, and nothing of what it held before.
            Manner::Replace(_) if is_at_risk && matches!(current.origin, Origin::Ir { .. }) => {
                return Ok(());
            }
            Manner::Edit | Manner::Result(_) => return Ok(()),
            manner => {
                matches!(manner, Manner::Replace(None))
                    && is_at_risk
                    && !matches!(incoming.author, Some(Author::Map))
            }
        };
        // Of other data than the input's, which only force overwrites, nothing belongs in the result.
        if let Some((dataset, kept)) = super::keep::with_kept_parts(incoming, current)?
            && (!is_overwrite
                || are_versions(&incoming.dataset, &current.dataset)
                || are_versions(&dataset, &current.dataset))
        {
            incoming.dataset = dataset;
            notes.extend(kept);
        }
        if matches!(incoming.manner, Manner::Update(_)) {
            let prefer = self.settings.on_conflict.winner().unwrap_or(Side::Ours);
            let (updated, conflicts) =
                update(&current.dataset, &incoming.dataset, current.schema().as_ref(), prefer)?;
            notes.extend(self.settled(&conflicts, self.output, None)?);
            incoming.dataset = updated;
        }
        Ok(())
    }

    /// Makes in `current` the changes that lead from `baseline` to the incoming data.
    fn merge_since(
        &self,
        baseline: &Dataset,
        incoming: &mut Incoming<'_>,
        current: &Input,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        if *baseline == current.dataset {
            return Ok(());
        }
        let (schema, mut theirs) = (current.schema(), incoming.dataset.clone());
        // Data from another game gets its `document` records only when written, so it removes none.
        if theirs.document().is_none() {
            theirs.records.extend(baseline.of_kind(DOCUMENT).cloned());
        }
        let prefer = self.settings.on_conflict.winner().unwrap_or(Side::Ours);
        let merged =
            loreport_diff::merge([baseline, &current.dataset, &theirs], schema.as_ref(), prefer);
        notes.extend(self.settled(&merged.conflicts, &current.path, None)?);
        let kept = loreport_diff::diff(&incoming.dataset, &merged.dataset, schema.as_ref());
        // Writing a file adds to its `document` record, which is no news.
        if kept.changes.iter().any(|change| change.kind != DOCUMENT) {
            notes.push(Migrating::NewerWorkStays(current.path.clone()).into());
        }
        incoming.dataset = merged.dataset;
        Ok(())
    }
}

/// Refuses to put the result of a patch or a merge under a name that promises another dialect.
fn require_own_dialect(incoming: &Incoming<'_>, path: &Path) -> Result<()> {
    let (dialect, ending) = (incoming.dataset.dialect, extension(path));
    let promised = incoming.format.dialect_for(&ending, dialect);
    if promised == dialect || ending == extension(&incoming.source.path) {
        return Ok(());
    }
    let problem = Diagnostic::error(
        "wrong-extension",
        format!("the result is {dialect}, and this name promises {promised}"),
    );
    Err(problem
        .help("keep the input's extension, and convert the result")
        .in_file(path.display())
        .into())
}

/// What is to be checked of `incoming`, which started from `before`.
fn edits(incoming: Incoming<'_>, before: Option<&Input>, path: &Path) -> Option<Edits> {
    let is_translated = incoming.is_translated() && !matches!(incoming.manner, Manner::Result(_));
    let Incoming { source, format, dataset, manner, author, .. } = incoming;
    let path = if is_standard_stream(path) { &source.path } else { path };
    let before = before.map(|input| input.dataset.clone());
    let author = match (author, &manner) {
        // What was translated may have faults of its own, and must give none to the records that it joins.
        (None | Some(Author::Map), Manner::Update(_)) if is_translated && before.is_some() => {
            let kept: foldhash::HashSet<_> =
                before.iter().flat_map(Dataset::items).map(|record| &record.fields).collect();
            let own = dataset.records.iter().filter(|record| !kept.contains(&record.fields));
            let author = Author::Version(dataset.with_records(own.cloned().collect()));
            return Some(Edits {
                format,
                path: path.to_owned(),
                before,
                after: dataset,
                author,
                assumed: None,
            });
        }
        (author, _) => author?,
    };
    let exported = |cells: &Cells| cells.imported.unedited.clone();
    let (format, before, after) = match &author {
        // Cells are judged in the format that they were typed in.
        Author::Sheet(cells) if is_translated => {
            (source.format, exported(cells), source.dataset.clone())
        }
        Author::Sheet(cells) => (
            format,
            before.filter(|_| matches!(manner, Manner::Edit)).or_else(|| exported(cells)),
            dataset,
        ),
        _ if is_translated => return None,
        Author::Map => (format, Some(source.dataset.clone()), dataset),
        _ => (format, before, dataset),
    };
    Some(Edits { format, path: path.to_owned(), before, after, author, assumed: None })
}
