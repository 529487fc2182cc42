//! The operations on the disk. Each is a [`Session`]'s, and then a commit.

use std::path::Path;

use loreport_ir::checksum;
use loreport_report::notes::Converting;

use crate::error::public;
use crate::{
    CheckOptions, ConvertOptions, Data, Diff, DiffOptions, Findings, MergeOptions, Outcome,
    PatchOptions, Plan, Proof, ReadOptions, Result, Session, disk,
};

/// Reads a native file, a dataset's folder or a carrier.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Data> {
    Session::on_disk().read(path, options)
}

/// Finds what the game would reject or silently ignore: see [`Session::check`].
pub fn check(paths: &[impl AsRef<Path>], options: &CheckOptions) -> Result<Findings> {
    Session::on_disk().check(paths, options)
}

/// Proves that datasets come back whole from each carrier: see [`Session::verify`].
pub fn verify(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Vec<Result<Proof>>> {
    Session::on_disk().verify(paths, options)
}

/// Compares two versions record by record: see [`Session::diff`]. Either may be in a git revision
/// of the current repository, as in `v1.2:data/mentors.xml`.
pub fn diff(old: impl AsRef<Path>, new: impl AsRef<Path>, options: &DiffOptions) -> Result<Diff> {
    Session::on_disk().diff(old, new, options)
}

/// Converts `input` to `output`: see [`Session::convert`].
pub fn convert(
    input: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &ConvertOptions,
) -> Result<Outcome> {
    let output = output.as_ref();
    let job = format!("convert {:?} {}", input.as_ref(), describe_conversion(options));
    commit_planned(output, options.dry_run, &job, |session| session.convert(input, output, options))
}

/// Applies the JSON diff at `patch` to `file`: see [`Session::patch`].
pub fn patch(
    file: impl AsRef<Path>,
    patch: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &PatchOptions,
) -> Result<Outcome> {
    let output = output.as_ref();
    let job = format!(
        "patch {:?}",
        (file.as_ref(), patch.as_ref(), &options.read, options.reverse, options.on_conflict)
    );
    commit_planned(output, options.dry_run, &job, |session| {
        session.patch(file, patch, output, options)
    })
}

/// Makes in `ours` the changes that lead from `base` to `theirs`, and writes that to `output`.
pub fn merge(
    base: impl AsRef<Path>,
    ours: impl AsRef<Path>,
    theirs: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &MergeOptions,
) -> Result<Outcome> {
    let output = output.as_ref();
    let job = format!(
        "merge {:?}",
        (base.as_ref(), ours.as_ref(), theirs.as_ref(), &options.read, options.on_conflict)
    );
    commit_planned(output, options.dry_run, &job, |session| {
        session.merge(base, ours, theirs, output, options)
    })
}

/// How to rename.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RenameOptions {
    /// How to open the data.
    pub open: crate::workspace::OpenOptions,
    /// The record's kind, if records of several kinds have its name.
    pub kind: Option<String>,
    /// How to write. `force` also allows a name that is taken.
    pub save: crate::workspace::SaveOptions,
}

/// Changes the name or the id `old` of a record at or under `path` to `new`, and everything that is
/// sure to refer to it. What may refer to it is in the notes.
pub fn rename(
    path: impl AsRef<Path>,
    old: &str,
    new: &str,
    options: &RenameOptions,
) -> Result<Outcome> {
    let (path, kind) = (path.as_ref(), options.kind.as_deref());
    let job = format!("rename {:?}", (path, old, new, kind));
    commit_planned(
        options.open.layer.as_deref().unwrap_or(path),
        options.save.dry_run,
        &job,
        |_| {
            crate::Workspace::open(path, &options.open)?.plan_rename(
                [old, new],
                kind,
                &options.save,
            )
        },
    )
}

/// The options that have a bearing on what a conversion writes.
pub(crate) fn describe_conversion(options: &ConvertOptions) -> String {
    let mut options = options.clone();
    (options.force, options.allow_errors, options.colour) = Default::default();
    format!("{options:?}")
}

/// Finishes any interrupted commit to `output`, and then commits what `operation` plans, unless that
/// commit was of the same `job`: an output that is also the input must not be changed twice.
pub(crate) fn commit_planned(
    output: &Path,
    is_dry_run: bool,
    job: &str,
    operation: impl FnOnce(&Session<'_>) -> Result<Plan>,
) -> Result<Outcome> {
    let job = checksum(job.as_bytes());
    let resumed = if is_dry_run { None } else { public(|| disk::resume(output))? };
    let note = Converting::Resumed(output.to_owned());
    if let Some(journal) = resumed.as_ref().filter(|journal| journal.is_of(&job)) {
        let (changed, needs_attention) = (journal.files(), journal.needs_attention);
        return Ok(Outcome {
            changed,
            needs_attention,
            notes: vec![crate::Note::new(note)],
            ..Outcome::default()
        });
    }
    let mut plan = operation(&Session::on_disk())?;
    plan.0.notes.splice(..0, resumed.map(|_| note.into()));
    plan.commit_as(&job)
}
