//! `merge`: three-way, by record and field, in OURS's layout and with both sides' comments.

mod comments;
mod markers;
mod placer;
mod spots;

use std::path::Path;

use loreport_diff::{Conflict, Merged, Side};
use loreport_ir::{Dataset, Diagnostic, Error, Result};
use loreport_report::notes::{Merging, Note, Resolution};

use crate::carrier::Carrier;
use crate::context::Context;
use crate::deliver::deliver;
use crate::discard::discard;
use crate::input::Input;
use crate::native::{self, NativeFile};
use crate::open::open;
use crate::options::ReadOptions;
use crate::plan::Plan;
use crate::regroup::regrouped;
use crate::sheets::filled_from;

/// What a merge does where the two sides disagree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnConflict {
    /// List the conflicts and write nothing.
    #[default]
    Stop,
    /// Take our side.
    Ours,
    /// Take their side.
    Theirs,
    /// Write git-style markers around the disputed lines. No game can load such a file.
    Markers,
}

/// How to merge.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MergeOptions {
    /// How to read the three inputs.
    pub read: ReadOptions,
    /// What to do where the sides disagree.
    pub on_conflict: OnConflict,
}

/// The result of merging, before it has a place.
pub struct MergedFiles {
    /// The merged files.
    pub files: Vec<NativeFile>,
    /// What there is to say.
    pub notes: Vec<Note>,
    /// Whether they hold conflict markers.
    pub has_markers: bool,
}

/// Plans making in `ours` the changes that lead from `base` to `theirs`, with the result in `output`.
pub fn merge(
    context: Context<'_>,
    [base, ours, theirs]: [&Path; 3],
    output: &Path,
    options: &MergeOptions,
) -> Result<Plan> {
    let open = |path| open(context, path, &options.read);
    let (base, (ours, theirs)) =
        rayon::join(|| open(base), || rayon::join(|| open(ours), || open(theirs)));
    let base = base?;
    // What a table cannot hold is not thereby removed.
    let (ours, theirs) =
        (filled_from(context, ours?, &base)?, filled_from(context, theirs?, &base)?);
    let merged = merge_inputs(Some(&base), &ours, &theirs, options.on_conflict)?;
    if merged.has_markers && Carrier::for_output(ours.format, output).is_some() {
        let problem = Diagnostic::error("wrong-extension", "only a native file can hold markers");
        return Err(problem.in_file(output.display()).into());
    }
    let mut plan = deliver(context, &ours, merged.files, output)?;
    plan.notes.extend(merged.notes);
    plan.needs_attention = merged.has_markers;
    discard((base, ours, theirs));
    Ok(plan)
}

/// Merges datasets that have been read. Without a base, both sides added the dataset.
pub fn merge_inputs(
    base: Option<&Input>,
    ours: &Input,
    theirs: &Input,
    on_conflict: OnConflict,
) -> Result<MergedFiles> {
    base.into_iter().chain([theirs]).try_for_each(|other| ours.require_same_format(other))?;
    let empty = ours.dataset.with_records(Vec::new());
    let sides = [base.map_or(&empty, |base| &base.dataset), &ours.dataset, &theirs.dataset];
    let sides = regrouped(ours.format, sides);
    let sides = sides.each_ref().map(|side| side.as_ref());
    let schema = ours.format.schema(sides[1]);
    let prefer = if on_conflict == OnConflict::Theirs { Side::Theirs } else { Side::Ours };
    let Merged { dataset, conflicts, ignores_their_order, renumbered } =
        loreport_diff::merge(sides, schema.as_ref(), prefer);
    if on_conflict == OnConflict::Stop && !conflicts.is_empty() {
        return Err(refusal(&conflicts, ours));
    }
    let base_files = base.map(Input::as_native).transpose()?.flatten();
    let edited_files = ours.as_native()?.zip(theirs.as_native()?);
    let render = |dataset: &Dataset| -> Result<_> {
        let mut files = native::render(ours.format, dataset, ours.basis())?;
        if let Some((our_files, their_files)) = &edited_files {
            let sides = [base_files.as_deref().unwrap_or(&[]), our_files, their_files];
            comments::carry_over(ours.format, sides, &mut files)?;
        }
        Ok(files)
    };
    let summary = || loreport_diff::diff(sides[1], &dataset, schema.as_ref()).summary();
    let (files, summary) = rayon::join(|| render(&dataset), summary);
    let mut files = files?;
    let resolution = match on_conflict {
        OnConflict::Ours => Resolution::Ours,
        OnConflict::Theirs => Resolution::Theirs,
        OnConflict::Stop | OnConflict::Markers => Resolution::Marked,
    };
    let mut notes: Vec<_> =
        conflicts.iter().map(|conflict| Merging::Conflict(conflict.clone(), resolution)).collect();
    notes.extend(renumbered.into_iter().map(Merging::Renumbered));
    if ignores_their_order {
        notes.push(Merging::KeptOurOrder);
    }
    let has_markers = on_conflict == OnConflict::Markers && !conflicts.is_empty();
    if has_markers {
        let other = loreport_diff::merge(sides, schema.as_ref(), Side::Theirs).dataset;
        files = markers::mark(ours.format, files, render(&other)?);
        notes.push(Merging::Marked(conflicts.len()));
    } else {
        notes.push(Merging::Merged(ours.path.clone(), summary));
    }
    Ok(MergedFiles { files, notes: notes.into_iter().map(Note::from).collect(), has_markers })
}

const SIDES: [&str; 2] = ["ours", "theirs"];

fn refusal(conflicts: &[Conflict], ours: &Input) -> Error {
    let diagnostics = conflicts.iter().enumerate().map(|(index, conflict)| {
        let help = "nothing was written; settle with --ours or --theirs, or by hand with --markers";
        Diagnostic {
            record: (conflict.kind != loreport_ir::DOCUMENT).then(|| conflict.label.to_string()),
            help: (index + 1 == conflicts.len()).then(|| help.to_owned()),
            ..Diagnostic::error("merge-conflict", conflict.message(SIDES))
        }
    });
    Error::verdict(diagnostics.collect()).in_file(ours.path.display())
}
