//! Carries out a plan: all of it or none.
//!
//! Every new file is first written beside its target and read back. Only when all are ready are
//! they renamed into place, so a full disk changes nothing, and a kill leaves each file whole.

use std::fs;
use std::path::{Path, PathBuf};

use loreport_engine::Plan;
use loreport_engine::files::folder_of;
use loreport_engine::write::FileWrite;
use loreport_ir::wording::count;
use loreport_ir::{Diagnostic, Result};
use rayon::prelude::*;
use tempfile::TempPath;

use super::in_use::{require_closed, with_retries};
use super::journal::Journal;
use super::lock::Locks;
use super::staging::{NewFolders, stage};
use super::{Disk, follow_links, unwritable};
use crate::{FileKind, Files};

/// Commits `plan`. Its steps are then those that changed a file.
pub(super) fn commit(plan: &mut Plan, job: &str) -> Result<()> {
    let is_stream = |step: &mut FileWrite| Disk.kind(&step.path) == Some(FileKind::Stream);
    let streams: Vec<_> = plan.steps.extract_if(.., is_stream).collect();
    let targets: Vec<_> = plan.steps.iter().map(target_of).collect();
    let mut new_folders = NewFolders::default();
    for step in &plan.steps {
        require_writable(&step.path)?;
        new_folders.make(folder_of(&step.path)).map_err(unwritable(&step.path))?;
    }
    let _locks = Locks::for_files(targets.iter().map(PathBuf::as_path))?;
    for (step, target) in plan.steps.iter().zip(&targets) {
        require_closed(target).map_err(unwritable(&step.path))?;
    }
    plan.require_current(&Disk)?;
    let staged = plan.steps.par_iter().zip(&targets).map(|(step, target)| prepare(step, target));
    let staged = staged.collect::<Result<Vec<_>>>()?;
    for FileWrite { path, content, .. } in streams {
        fs::write(&path, content.unwrap_or_default()).map_err(unwritable(&path))?;
    }
    if plan.steps.len() < 2 {
        return replace_all(&plan.steps, &targets, staged);
    }
    let journal = Journal::write(plan, job, &targets).map_err(unwritable(&plan.target))?;
    let result = replace_all(&plan.steps, &targets, staged);
    if result.is_ok() || !journal.has_begun() {
        journal.close();
    }
    result
}

/// The file that `step` acts on. Writing goes through a link, and removing takes the link itself.
fn target_of(step: &FileWrite) -> PathBuf {
    if step.content.is_some() { follow_links(&step.path) } else { step.path.clone() }
}

/// Renaming would replace a read-only file without complaint, so that is checked here.
fn require_writable(path: &Path) -> Result<()> {
    let problem = match fs::metadata(path) {
        Ok(folder) if folder.is_dir() => "this is a folder; name a file in it",
        Ok(file) if file.permissions().readonly() => "the file is read-only",
        _ => return Ok(()),
    };
    Err(Diagnostic::error("unwritable-file", problem).in_file(path.display()).into())
}

/// Does the part of `step` that can fail without harm. Returns the new file, if it writes one.
fn prepare(step: &FileWrite, target: &Path) -> Result<Option<TempPath>> {
    let like = step.predecessor.as_ref().unwrap_or(&step.path);
    let prepared = match &step.content {
        Some(bytes) => stage(target, bytes, like).map(Some),
        // A folder that takes no new file will give up no old one either.
        None => tempfile::tempfile_in(folder_of(target)).map(|_| None),
    };
    prepared.map_err(unwritable(&step.path))
}

fn replace_all(
    steps: &[FileWrite],
    targets: &[PathBuf],
    mut staged: Vec<Option<TempPath>>,
) -> Result<()> {
    for (done, (step, target)) in steps.iter().zip(targets).enumerate() {
        let replaced = with_retries(|| match &staged[done] {
            Some(file) => fs::rename(file, target),
            None => fs::remove_file(target),
        });
        if let Err(error) = replaced {
            let error = unwritable(&step.path)(error);
            if done == 0 {
                return Err(error);
            }
            let help = format!(
                "{} had been written; run the command again to finish",
                count(done, "file")
            );
            return Err(error.map(|problem| problem.help(&help)));
        }
        // Once a file has been replaced, the way out is forwards, and that needs the others.
        if done == 0 {
            staged.iter_mut().flatten().for_each(|file| file.disable_cleanup(true));
        }
    }
    Ok(())
}
