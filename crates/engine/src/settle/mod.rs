//! Decides what an output that exists already is to hold. Every command that replaces data asks
//! [`settle`], and every refusal that `--force` lifts is made by [`Policy::permit`].

mod related;
mod second_copy;
mod update;

use std::path::Path;

use loreport_diff::{Conflict, Diff, Op, Side};
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Result, Schema};
use loreport_report::notes::Risk;

pub use self::related::are_versions;
pub(crate) use self::related::{Content, content};
use self::second_copy::LastImport;
pub use self::update::update;
pub use crate::baseline::Baseline;
use crate::carrier::Sidecar;

/// What the user allows, and the two files that a refusal names.
#[derive(Clone, Copy, Debug)]
pub struct Policy<'a> {
    /// Whether to write in spite of any [`Risk`].
    pub force: bool,
    /// Where the incoming data is from.
    pub input: &'a Path,
    /// What would be overwritten.
    pub output: &'a Path,
}

impl Policy<'_> {
    /// Refuses to take `risk`, unless forced.
    pub fn permit(self, risk: Risk) -> Result<()> {
        if self.force {
            return Ok(());
        }
        let (message, help) = risk.message_and_help();
        let problem = Diagnostic::error("needs-force", message).help(help);
        Err(problem.in_file(self.output.display()).into())
    }
}

/// What [`settle`] decides, short of a refusal.
#[derive(Debug)]
pub enum Settlement {
    /// The data to write.
    Write(Settled),
    /// The input and the output changed the same things in different ways. The output's side is
    /// the first of each conflict.
    Conflicts(Vec<Conflict>),
}

/// The data that an output is to hold.
#[derive(Debug)]
pub struct Settled {
    /// The data.
    pub dataset: Dataset,
    /// How it differs from what the output holds now.
    pub diff: Diff,
    /// Whether the output had changes since the baseline, which the data keeps.
    pub is_merged: bool,
    /// Whether the input takes back all of its last import.
    pub takes_back_last_import: bool,
}

/// Decides what becomes of the `current` data of an output when `incoming` is written to it.
///
/// With a `baseline`, only what `incoming` changes from that is changed in `current`. Without one,
/// `incoming` wins.
pub fn settle(
    baseline: Option<&Baseline>,
    current: &Dataset,
    incoming: Dataset,
    schema: &dyn Schema,
    policy: Policy<'_>,
) -> Result<Settlement> {
    let (mut dataset, mut is_merged, mut last_import) = (incoming, false, LastImport::Kept);
    match baseline {
        _ if current.dialect != dataset.dialect => policy.permit(Risk::OtherDialect {
            format: current.format,
            holds: current.dialect,
            incoming: dataset.dialect,
        })?,
        Some(baseline) if are_versions(&baseline.dataset, current) => {
            last_import = second_copy::judge(baseline, current, &dataset, schema);
            if last_import == LastImport::Replaced {
                let (workbook, sidecar) =
                    (policy.input.to_owned(), Sidecar::path_for(policy.input));
                policy.permit(Risk::SecondCopy { workbook, sidecar })?;
            }
            is_merged = baseline.dataset != *current;
            if is_merged {
                match merge(&baseline.dataset, current, dataset, schema) {
                    Ok(merged) => dataset = merged,
                    Err(conflicts) => return Ok(Settlement::Conflicts(conflicts)),
                }
            }
        }
        Some(_) => policy.permit(Risk::Unrelated { input: policy.input.to_owned() })?,
        None => {}
    }
    let diff = permit_replacing(current, &dataset, schema, policy)?;
    let takes_back_last_import = last_import != LastImport::Kept;
    Ok(Settlement::Write(Settled { dataset, diff, is_merged, takes_back_last_import }))
}

/// [`settle`] for data that has no baseline, and so cannot conflict. Returns how it differs.
pub fn replace(
    current: &Dataset,
    incoming: &Dataset,
    schema: &dyn Schema,
    policy: Policy<'_>,
) -> Result<Diff> {
    match settle(None, current, incoming.clone(), schema, policy)? {
        Settlement::Write(settled) => Ok(settled.diff),
        Settlement::Conflicts(_) => unreachable!("only a merge has conflicts"),
    }
}

/// Whether writing `incoming` over a carrier would lose an edit: one that leads from the carrier's
/// `baseline` to its `current` data, and that `incoming` lacks.
pub(crate) fn loses_edits(
    baseline: &Dataset,
    current: &Dataset,
    incoming: &Dataset,
    schema: &dyn Schema,
) -> bool {
    current != baseline
        && merge(baseline, incoming, current.clone(), schema).ok().as_ref() != Some(incoming)
}

/// Makes in `current` the changes that lead from `baseline` to `incoming`.
fn merge(
    baseline: &Dataset,
    current: &Dataset,
    mut incoming: Dataset,
    schema: &dyn Schema,
) -> std::result::Result<Dataset, Vec<Conflict>> {
    // Data from another game gets its `document` records only when written, so it removes none.
    if incoming.document().is_none() {
        incoming.records.extend(baseline.of_kind(DOCUMENT).cloned());
    }
    let merged = loreport_diff::merge([baseline, current, &incoming], schema, Side::Ours);
    if merged.conflicts.is_empty() { Ok(merged.dataset) } else { Err(merged.conflicts) }
}

/// How `new` differs from `current`. Removing most records is more often a slip than an intention.
fn permit_replacing(
    current: &Dataset,
    new: &Dataset,
    schema: &dyn Schema,
    policy: Policy<'_>,
) -> Result<Diff> {
    let diff = loreport_diff::diff(current, new, schema);
    let removed = diff.changes.iter().filter(|change| change.op() == Op::Removed);
    let lost = removed.filter(|change| change.kind != DOCUMENT).count();
    let total = current.items().count();
    if 2 * lost > total {
        policy.permit(Risk::MassRemoval { lost, total })?;
    }
    Ok(diff)
}
