//! What an operation would write and remove.
//!
//! A destination collects [`Writes`], and only [`Plan::new`] turns them into something that can be
//! committed. That is the one place that keeps outputs off inputs.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use loreport_ir::{Diagnostic, Error, Result, checksum};
use loreport_report::notes::Note;

use crate::files::{FileWrite, Writes, ignoring_case, is_standard_stream};
use crate::write::pack;
use crate::{Context, FileKind, Files};

/// The result of an operation that writes.
#[derive(Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The output that the user named. An interrupted commit is found again by this path.
    pub target: PathBuf,
    /// What to do, in order. A file that holds the right bytes already has no step.
    pub steps: Vec<FileWrite>,
    /// What belongs on standard output.
    pub output: Vec<u8>,
    /// What the user should know.
    pub notes: Vec<Note>,
    /// Whether the result still needs a person, as conflict markers do.
    pub needs_attention: bool,
    /// The files that were read for another purpose, each with its checksum.
    pub inputs: Vec<(PathBuf, Option<String>)>,
    /// Whether the steps are only to be looked at.
    pub is_dry_run: bool,
}

impl Plan {
    /// Checks `writes` against what `context` has read. It is an error to write a file twice, or to
    /// touch one that was read for another purpose.
    pub(super) fn new(context: Context<'_>, target: &Path, writes: Writes) -> Result<Self> {
        let writes = pack::pack(context, writes)?;
        let seen = context.seen();
        let removed: HashSet<_> = writes.removals().map(ignoring_case).collect();
        let inputs = seen.inputs.iter().map(|file| (file.clone(), seen.checksums[file].clone()));
        let mut plan = Self {
            target: target.to_owned(),
            inputs: inputs.collect(),
            steps: Vec::new(),
            output: Vec::new(),
            notes: Vec::new(),
            needs_attention: false,
            is_dry_run: false,
        };
        let mut written = HashSet::default();
        for mut step in in_safe_order(writes.0) {
            if is_standard_stream(&step.path) {
                plan.output.extend(step.content.unwrap_or_default());
                continue;
            }
            if context.is_stream(&step.path) {
                plan.steps.push(step);
                continue;
            }
            let file = context.files.resolve(&step.path);
            if seen.inputs.contains(&file) {
                return Err(same_file(&step.path, "this command would overwrite its own input"));
            }
            step.expected = match seen.checksums.get(&file) {
                Some(sum) => sum.clone(),
                None => checksum_of(context.files, &step.path),
            };
            // Of two new files whose names differ only in case, Windows and macOS would keep one.
            let identity = if step.expected.is_some() { file } else { ignoring_case(&file).into() };
            let is_needed = match &step.content {
                None => context.files.kind(&step.path) == Some(FileKind::File),
                Some(_) if !written.insert(identity) => {
                    return Err(same_file(&step.path, "this command would write the file twice"));
                }
                // Where case is ignored, the bytes that seem to be in place are about to go.
                Some(_) if removed.contains(&ignoring_case(&step.path)) => true,
                Some(bytes) => step.expected != Some(checksum(bytes)),
            };
            if is_needed {
                plan.steps.push(step);
            }
        }
        Ok(plan)
    }

    /// Adds a note.
    pub fn note(&mut self, note: impl Into<Note>) {
        self.notes.push(note.into());
    }

    /// Refuses if a file to be written or removed is no longer as it was when the plan was made.
    pub fn require_current(&self, files: &dyn Files) -> Result<()> {
        let is_stale = |step: &&FileWrite| checksum_of(files, &step.path) != step.expected;
        let Some(step) = self.steps.iter().find(is_stale) else { return Ok(()) };
        let message = "nothing was written: this file was changed while loreport was working";
        let problem = Diagnostic::error("changed-meanwhile", message).help("run the command again");
        Err(problem.in_file(step.path.display()).into())
    }
}

/// The checksum of the file at `path`. `None` if there is no ordinary file that can be read.
pub fn checksum_of(files: &dyn Files, path: &Path) -> Option<String> {
    if files.kind(path) != Some(FileKind::File) {
        return None;
    }
    files.read(path).ok().map(|bytes| checksum(&bytes))
}

/// Moves the removal of `Name.xml` to just before the writing of `name.xml`. In that order, one file
/// is left whether or not the disk tells the two apart.
fn in_safe_order(steps: Vec<FileWrite>) -> Vec<FileWrite> {
    let writes = steps.iter().filter(|step| step.content.is_some());
    let written: HashSet<_> = writes.map(|step| ignoring_case(&step.path)).collect();
    let mut old_names: HashMap<String, Vec<FileWrite>> = HashMap::default();
    let mut others = Vec::new();
    for step in steps {
        let name = ignoring_case(&step.path);
        if step.content.is_none() && written.contains(&name) {
            old_names.entry(name).or_default().push(step);
        } else {
            others.push(step);
        }
    }
    let mut ordered = Vec::new();
    for step in others {
        ordered.extend(old_names.remove(&ignoring_case(&step.path)).unwrap_or_default());
        ordered.push(step);
    }
    ordered
}

pub(crate) fn same_file(path: &Path, message: &str) -> Error {
    let problem = Diagnostic::error("same-file", message);
    problem.help("choose another name for the output").in_file(path.display()).into()
}
