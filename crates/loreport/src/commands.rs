//! The operations on the disk. Each is a [`Session`]'s, and then a commit.

use std::path::{Path, PathBuf};

use loreport_ir::Disk as _;
use loreport_report::notes::{Converting, Note};

use crate::disk;
use crate::error::public;
use crate::{
    CheckOptions, ConvertOptions, Data, Diff, DiffOptions, Findings, MergeOptions, Outcome,
    PatchOptions, Plan, Proof, ReadOptions, Result, Session,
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
    commit_planned(output, options.dry_run, |session| session.convert(input, output, options))
}

/// Applies the JSON diff at `patch` to `file`: see [`Session::patch`].
pub fn patch(
    file: impl AsRef<Path>,
    patch: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &PatchOptions,
) -> Result<Outcome> {
    let output = output.as_ref();
    commit_planned(output, false, |session| session.patch(file, patch, output, options))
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
    commit_planned(output, false, |session| session.merge(base, ours, theirs, output, options))
}

/// Saves a report at `path`, atomically, keeping the permissions of a file there and any link to
/// it. It refuses to replace a file of `subjects`, the datasets that the report is about.
pub fn save_report(path: impl AsRef<Path>, text: String, subjects: &[PathBuf]) -> Result<Outcome> {
    let session = Session::on_disk();
    let context = session.context();
    for subject in subjects {
        let formats = context.formats.iter();
        let companions = formats.flat_map(|format| format.file_set().gather(subject, &context));
        for file in companions.chain([subject.clone()]).filter(|file| context.is_file(file)) {
            context.count_as_input(&file);
        }
    }
    session.save_report(path, text)?.commit_to_disk()
}

/// Finishes any interrupted commit to `output`, and then commits what `operation` plans.
pub(crate) fn commit_planned(
    output: &Path,
    is_dry_run: bool,
    operation: impl FnOnce(&Session<'_>) -> Result<Plan>,
) -> Result<Outcome> {
    let is_resumed = !is_dry_run && public(|| disk::resume(output))?;
    let mut plan = operation(&Session::on_disk())?;
    if is_resumed {
        plan.0.notes.insert(0, Note::from(Converting::Resumed(output.to_owned())));
    }
    plan.commit_to_disk()
}
