//! `patch`: applies a JSON diff, exactly to the file that it was made from, and by record to
//! others.

use std::path::{Component, Path};

use loreport_diff::{Change, Op, Patched, Summary, Target};
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Error, Format, Hints, Result, wording};
use loreport_syntax::Source;

use crate::carrier;
use crate::commit::{Plan, resume};
use crate::deliver::{self, deliver};
use crate::error::public;
use crate::input::Input;
use crate::native::{self, Basis, NativeFile};
use crate::store::{FileSystem, Store, is_standard_stream};
use crate::stored::patch_file::{self, End, Patch, PatchFile};
use crate::stored::{self, touch_ups};
use crate::{Outcome, ReadOptions};

/// How to [`patch`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PatchOptions {
    /// How to read the file being patched.
    pub read: ReadOptions,
    /// Undo the patch instead.
    pub reverse: bool,
}

/// Applies the JSON diff at `patch` to `file`, and writes the result to `output`, which may be
/// `file` itself. A value that is not what the patch expects is a conflict, and nothing is written.
pub fn patch(
    file: impl AsRef<Path>,
    patch: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &PatchOptions,
) -> crate::Result<Outcome> {
    let (file, patch, output) = (file.as_ref(), patch.as_ref(), output.as_ref());
    public(|| {
        let source = FileSystem.read(patch).and_then(Source::decode);
        let source = source.map_err(|error| error.in_file(patch.display()))?;
        let job = Job { source: &source, path: patch, options };
        let PatchFile { parts, unread } =
            patch_file::read(&source, options.reverse).map_err(|it| job.in_patch(it))?;
        let resumed = resume(output)?;
        let mut outcome = match &parts[..] {
            [part] if part.name.is_none() => job.patch_dataset(part, file, output),
            parts => job.patch_folder(parts, file, output),
        }?;
        resumed.into_iter().for_each(|note| outcome.note(note));
        for name in unread {
            outcome.note(format!("{name} differed too, but is not in the patch"));
        }
        Ok(outcome)
    })
}

struct Job<'a> {
    source: &'a Source,
    path: &'a Path,
    options: &'a PatchOptions,
}

/// The patched files, and a line on how it went.
type Applied = (Vec<NativeFile>, String);

const ALREADY: &str = "the patch is already applied";

impl Job<'_> {
    fn in_patch(&self, error: Error) -> Error {
        stored::locate(error, self.source).in_file(self.path.display())
    }

    fn patch_dataset(&self, patch: &Patch, file: &Path, output: &Path) -> Result<Outcome> {
        let input = Input::open(file, &self.options.read)?;
        let (files, note) = self.apply(patch, input.format, Some(&input))?;
        let mut outcome = deliver(&input, files, output)?;
        outcome.note(format!("{}: {note}", file.display()));
        Ok(outcome)
    }

    fn patch_folder(&self, parts: &[Patch], folder: &Path, output: &Path) -> Result<Outcome> {
        if !folder.is_dir() || is_standard_stream(output) {
            let problem = Diagnostic::error("folder-patch", "this patch is for a whole folder");
            let help =
                "name a folder to patch and one to write: loreport patch FOLDER PATCH -o OUT";
            return Err(self.in_patch(problem.help(help).into()));
        }
        let (mut plan, mut notes, mut conflicts) = (Plan::default(), Vec::new(), Vec::new());
        for part in parts {
            match self.plan_part(part, folder) {
                Ok((own, note)) => {
                    plan.extend(own);
                    notes.push(note);
                }
                Err(error) if error.is_verdict => conflicts.extend(error.diagnostics),
                Err(error) => return Err(error),
            }
        }
        if !conflicts.is_empty() {
            return Err(Error::verdict(conflicts));
        }
        if folder.canonicalize().ok() != output.canonicalize().ok() {
            plan = deliver::into_copy(plan, folder, output)?;
        }
        let mut outcome = plan.commit_resumably(output)?;
        notes.iter().for_each(|note| outcome.note(note));
        Ok(outcome)
    }

    fn plan_part(&self, part: &Patch, folder: &Path) -> Result<(Plan, String)> {
        let name = part.name.as_deref().unwrap_or_default();
        let path = folder.join(name);
        let format =
            part.format.filter(|_| stays_inside(folder, Path::new(name))).ok_or_else(|| {
                let message = format!("`{name}` is not a dataset inside the folder being patched");
                self.in_patch(Diagnostic::error("invalid-stored-file", message).into())
            })?;
        let may_be_absent = part.start.is_none() || part.goal.is_none();
        let input = match Input::open(&path, &self.options.read) {
            Err(_) if may_be_absent && !path.is_file() => None,
            opened => Some(opened?),
        };
        let (files, note) = self.apply(part, format, input.as_ref())?;
        let plan = match &input {
            _ if part.goal.is_some() => deliver::plan(format, input.as_ref(), &files, &path)?,
            Some(input) => {
                let removals = input.files().iter().map(|file| file.path.clone()).collect();
                Plan { removals, ..Plan::default() }
            }
            None => Plan::default(),
        };
        Ok((plan, format!("{}: {note}", path.display())))
    }

    fn apply(&self, patch: &Patch, format: &dyn Format, input: Option<&Input>) -> Result<Applied> {
        let about = format.about();
        if let Some(other) = patch.format.map(|it| it.about().name).filter(|it| *it != about.name) {
            let message = format!("the patch is for {other} data, and this is {} data", about.name);
            let problem = Diagnostic::error("different-formats", message);
            return Err(problem.in_file(input.map_or(self.path, |it| &it.path).display()).into());
        }
        let goal_dialect = patch.goal.as_ref().and_then(|goal| about.dialect(&goal.dialect).ok());
        let empty = carrier::nothing(format, goal_dialect);
        let dataset = input.map_or(&empty, |input| &input.dataset);
        let changes =
            patch.changes(format.schema(dataset).model()).map_err(|it| self.in_patch(it))?;
        let native = input.map(Input::as_native).transpose()?.flatten();
        let files =
            touch_ups::under_usual_paths(format, dataset, native.as_deref().unwrap_or(&[]))?;
        let version = native.is_some().then(|| touch_ups::version(&files));
        let is_at = |end: &Option<End>| match end {
            Some(end) => end.checksum.is_some() && end.checksum == version,
            None => input.is_none(),
        };
        if is_at(&patch.goal) {
            return Ok((files, ALREADY.to_owned()));
        }
        let summary = changes.iter().collect::<Summary>().to_string();
        let exact = is_at(&patch.start).then(|| exactly(patch, format, dataset, &changes, &files));
        if let Some(files) = exact.flatten() {
            return Ok((files, summary));
        }
        let in_input =
            |error: Error| error.in_file(input.map_or(self.path, |it| &it.path).display());
        let patched = make_changes(Target::Drifted, format, dataset, &changes);
        let patched = patched.map_err(in_input)?;
        if patch.goal.is_none() && patch.name.is_some() {
            return remove_dataset(&patched.dataset).map_err(in_input);
        }
        let basis = input.map_or(Basis::Fresh, Input::basis);
        let files = native::render(format, &patched.dataset, basis).map_err(in_input)?;
        let mut note = match patched.already_applied {
            _ if changes.is_empty() => "the patch changes no data".to_owned(),
            count if count == changes.len() => return Ok((files, ALREADY.to_owned())),
            0 => summary,
            count => {
                format!("{summary}, of which {} already made", wording::count(count, "change"))
            }
        };
        if !patch.finish.files.is_empty() {
            note += "; its changes to comments and spacing only fit the file that it was made from";
        }
        Ok((files, note))
    }
}

/// `dataset` with `changes` made. A diff shows a file that only one side has as one record, so
/// the dataset is folded the same way for the purpose.
pub(crate) fn make_changes(
    target: Target,
    format: &dyn Format,
    dataset: &Dataset,
    changes: &[Change],
) -> Result<Patched> {
    let whole_files = changes.iter().filter(|it| it.kind == DOCUMENT && it.op() != Op::Changed);
    let removed = whole_files.clone().filter(|it| it.op() == Op::Removed).count();
    // A dataset that comes or goes whole has no other files to tell these from.
    let is_whole = removed == dataset.of_kind(DOCUMENT).count()
        && (removed == 0 || removed == whole_files.clone().count());
    let keys: Vec<_> = whole_files.filter(|_| !is_whole).map(Change::key).collect();
    let folded = format.fold(dataset, &keys);
    let schema = format.schema(dataset);
    let mut patched = loreport_diff::patch_as(
        target,
        folded.as_ref().unwrap_or(dataset),
        changes,
        schema.as_ref(),
    )?;
    if !keys.is_empty() && format.fold(&patched.dataset, &keys).is_some() {
        patched.dataset =
            format.read(&format.write(&patched.dataset)?, &format.hints_for(dataset))?;
    }
    Ok(patched)
}

/// The very bytes that the patch was made for, if it still leads to them.
fn exactly(
    patch: &Patch,
    format: &dyn Format,
    dataset: &Dataset,
    changes: &[Change],
    files: &[NativeFile],
) -> Option<Vec<NativeFile>> {
    let goal = patch.goal.as_ref()?;
    let dialect = format.about().dialect(&goal.dialect).ok()?;
    let mut files = files.to_vec();
    let mut dataset = Dataset { dialect, ..dataset.clone() };
    if !patch.finish.from_source {
        dataset = make_changes(Target::Original, format, &dataset, changes).ok()?.dataset;
        files = native::render(format, &dataset, Basis::Files(&files)).ok()?;
    }
    let files = touch_ups::apply(format, files, &patch.finish.files)?;
    let hints = Hints { dialect: Some(dialect), ..format.hints_for(&dataset) };
    let result = format.read(&native::documents(&files), &hints).ok()?;
    let files = touch_ups::under_usual_paths(format, &result, &files).ok()?;
    (goal.checksum == Some(touch_ups::version(&files))).then_some(files)
}

fn remove_dataset(left: &Dataset) -> Result<Applied> {
    let Some(record) = left.records.first() else { return Ok((Vec::new(), "removed".to_owned())) };
    let message = format!("the patch removes this dataset, but {} is new in it", record.title());
    Err(Error::verdict(vec![Diagnostic::error("patch-conflict", message)]))
}

/// Whether `name` leads to a place under `folder`, links included.
fn stays_inside(folder: &Path, name: &Path) -> bool {
    let is_plain = name.components().all(|part| match part {
        Component::Normal(part) => !part.as_encoded_bytes().starts_with(b"."),
        other => other == Component::CurDir,
    });
    let path = folder.join(name);
    let real = path.ancestors().find(|it| it.symlink_metadata().is_ok()).map(Path::canonicalize);
    let inside =
        |real: std::path::PathBuf| folder.canonicalize().is_ok_and(|it| real.starts_with(it));
    is_plain && real.is_some_and(|real| real.is_ok_and(inside))
}
