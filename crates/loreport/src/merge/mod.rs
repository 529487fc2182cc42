//! `merge`: three-way, by record and field, in OURS's layout and with both sides' comments.

mod comments;
mod markers;
mod placer;
mod spots;

use std::path::Path;

use loreport_diff::{Conflict, Merged, Side};
use loreport_ir::{Dataset, Diagnostic, Error, Result, wording};

use crate::carrier::Carrier;
use crate::commit::resume;
use crate::deliver::deliver;
use crate::discard::discard;
use crate::error::public;
use crate::input::Input;
use crate::native::{self, NativeFile};
use crate::{Outcome, ReadOptions};

/// What a [`merge`] does where the two sides disagree.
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

/// How to [`merge`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MergeOptions {
    /// How to read the three inputs.
    pub read: ReadOptions,
    /// What to do where the sides disagree.
    pub on_conflict: OnConflict,
}

/// Makes in `ours` the changes that lead from `base` to `theirs`, and writes that to `output`.
pub fn merge(
    base: impl AsRef<Path>,
    ours: impl AsRef<Path>,
    theirs: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &MergeOptions,
) -> crate::Result<Outcome> {
    let (base, ours, theirs) = (base.as_ref(), ours.as_ref(), theirs.as_ref());
    public(|| {
        let resumed = resume(output.as_ref())?;
        let open = |path| Input::open(path, &options.read);
        let (base, (ours, theirs)) =
            rayon::join(|| open(base), || rayon::join(|| open(ours), || open(theirs)));
        let base = base?;
        // What a table cannot hold is not thereby removed.
        let (ours, theirs) = (ours?.filled_from(&base)?, theirs?.filled_from(&base)?);
        let (files, mut said) = merge_inputs(Some(&base), &ours, &theirs, options.on_conflict)?;
        if said.needs_attention && Carrier::for_output(ours.format, output.as_ref()).is_some() {
            let problem =
                Diagnostic::error("wrong-extension", "only a native file can hold markers");
            return Err(problem.in_file(output.as_ref().display()).into());
        }
        let delivered = deliver(&ours, files, output.as_ref())?;
        resumed.into_iter().for_each(|note| said.note(note));
        discard((base, ours, theirs));
        let notes = [delivered.notes, said.notes].concat();
        Ok(Outcome { notes, needs_attention: said.needs_attention, ..delivered })
    })
}

/// The merged files, and what there is to say. Without a base, both sides added the dataset.
pub(crate) fn merge_inputs(
    base: Option<&Input>,
    ours: &Input,
    theirs: &Input,
    on_conflict: OnConflict,
) -> Result<(Vec<NativeFile>, Outcome)> {
    base.into_iter().chain([theirs]).try_for_each(|other| ours.require_same_format(other))?;
    let nothing = ours.dataset.with_records(Vec::new());
    let sides = [base.map_or(&nothing, |base| &base.dataset), &ours.dataset, &theirs.dataset];
    let schema = ours.schema();
    let prefer = if on_conflict == OnConflict::Theirs { Side::Theirs } else { Side::Ours };
    let Merged { dataset, conflicts, ignores_their_order } =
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
    let mut files = render(&dataset)?;
    let mut outcome = Outcome::default();
    let verdict = match on_conflict {
        OnConflict::Ours => "took ours",
        OnConflict::Theirs => "took theirs",
        _ => "conflict",
    };
    conflicts.iter().for_each(|it| outcome.note(format!("{verdict}: {}", it.message(SIDES))));
    if ignores_their_order {
        outcome.note("theirs has the records in another order; the result keeps ours");
    }
    if on_conflict == OnConflict::Markers && !conflicts.is_empty() {
        let other = loreport_diff::merge(sides, schema.as_ref(), Side::Theirs).dataset;
        files = markers::mark(ours.format, files, render(&other)?);
        outcome.needs_attention = true;
        let count = wording::count(conflicts.len(), "conflict");
        outcome
            .note(format!("{count} marked; the game cannot load the file until that is settled"));
    } else {
        let summary = loreport_diff::diff(&ours.dataset, &dataset, schema.as_ref()).summary();
        outcome.note(format!("merged; compared with {}: {summary}", ours.path.display()));
    }
    Ok((files, outcome))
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
