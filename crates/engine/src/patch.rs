//! `patch`: applies a JSON diff, exactly to the file that it was made from, and by record to
//! others.

use std::path::{Component, Path};

use foldhash::HashMap;
use loreport_diff::{Change, Target};
use loreport_ir::{Dataset, Diagnostic, Disk, Error, Format, Hints, Result};
use loreport_report::notes::{Merging, Patched};
use loreport_syntax::Source;

use crate::apply_changes::apply_changes;
use crate::context::Context;
use crate::deliver::deliver;
use crate::files::{ignoring_case, is_standard_stream};
use crate::input::Input;
use crate::native::{self, Basis, NativeFile};
use crate::open::open;
use crate::options::ReadOptions;
use crate::placement;
use crate::plan::{Plan, Writes};
use crate::stored::patch_file::{self, End, Patch, PatchFile};
use crate::stored::{self, touch_ups};

/// How to patch.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PatchOptions {
    /// How to read the file being patched.
    pub read: ReadOptions,
    /// Undo the patch instead.
    pub reverse: bool,
}

/// Plans applying the JSON diff at `patch` to `file`, with the result in `output`.
pub fn patch(
    context: Context<'_>,
    file: &Path,
    patch: &Path,
    output: &Path,
    options: &PatchOptions,
) -> Result<Plan> {
    let source = context.read(patch).and_then(Source::decode);
    let source = source.map_err(|error| error.in_file(patch.display()))?;
    let patcher = Patcher { context, source: &source, path: patch, options };
    let PatchFile { parts, unread } = patch_file::read(context.formats, &source, options.reverse)
        .map_err(|error| patcher.in_patch(error))?;
    let mut plan = match &parts[..] {
        [part] if part.name.is_none() => patcher.patch_dataset(part, file, output),
        parts => patcher.patch_folder(parts, file, output),
    }?;
    for name in unread {
        plan.note(Merging::NotInPatch(name));
    }
    Ok(plan)
}

/// A patch file that has been read.
struct Patcher<'a> {
    context: Context<'a>,
    source: &'a Source,
    path: &'a Path,
    options: &'a PatchOptions,
}

/// The patched files, and how it went.
type Applied = (Vec<NativeFile>, Patched);

impl Patcher<'_> {
    fn in_patch(&self, error: Error) -> Error {
        stored::locate(error, self.source).in_file(self.path.display())
    }

    /// Any file can have been compared in the fallback format, so the patch must be read so too.
    fn read_options(&self, patch: &Patch) -> ReadOptions {
        match patch.format {
            Some(format) if format.is_fallback() && self.options.read.from.is_none() => {
                self.options.read.for_other_file(Some(format.about().name))
            }
            _ => self.options.read.clone(),
        }
    }

    fn patch_dataset(&self, patch: &Patch, file: &Path, output: &Path) -> Result<Plan> {
        let input = open(self.context, file, &self.read_options(patch))?;
        let (files, patched) = self.apply(patch, input.format, Some(&input))?;
        let mut plan = deliver(self.context, &input, files, output)?;
        plan.note(Merging::Patched(file.to_owned(), patched));
        Ok(plan)
    }

    fn patch_folder(&self, parts: &[Patch], folder: &Path, output: &Path) -> Result<Plan> {
        if !self.context.is_folder(folder) || is_standard_stream(output) {
            let problem = Diagnostic::error("folder-patch", "this patch is for a whole folder");
            let help =
                "name a folder to patch and one to write: loreport patch FOLDER PATCH -o OUT";
            return Err(self.in_patch(problem.help(help).into()));
        }
        let name_of =
            |part: &Patch| ignoring_case(part.name.as_deref().unwrap_or_default().as_ref());
        let mut spellings: HashMap<_, usize> = HashMap::default();
        for part in parts {
            *spellings.entry(name_of(part)).or_default() += 1;
        }
        let (mut writes, mut notes, mut conflicts) = (Writes::default(), Vec::new(), Vec::new());
        for part in parts {
            match self.patch_part(part, folder, spellings[&name_of(part)] > 1) {
                Ok((own, note)) => {
                    writes.append(own);
                    notes.push(note.into());
                }
                Err(error) if error.is_verdict => conflicts.extend(error.diagnostics),
                Err(error) => return Err(error),
            }
        }
        if !conflicts.is_empty() {
            return Err(Error::verdict(conflicts));
        }
        if !self.context.is_same_file(folder, output) {
            writes = placement::into_copy(self.context, writes, folder, output)?;
        }
        let mut plan = Plan::new(self.context, output, writes)?;
        plan.notes = notes;
        Ok(plan)
    }

    /// Patches one dataset of a folder. If the patch renames it only in case, then `case_matters`:
    /// a disk that ignores case would give the one file under both names.
    fn patch_part(
        &self,
        part: &Patch,
        folder: &Path,
        case_matters: bool,
    ) -> Result<(Writes, Merging)> {
        let context = self.context;
        let name = Path::new(part.name.as_deref().unwrap_or_default());
        let path = folder.join(name);
        let (Some(format), true) = (part.format, stays_inside(context, folder, name)) else {
            let message =
                format!("`{}` is not a dataset inside the folder being patched", name.display());
            return Err(self.in_patch(Diagnostic::error("invalid-stored-file", message).into()));
        };
        let may_be_absent = part.start.is_none() || part.goal.is_none();
        let input = if may_be_absent && case_matters && !is_listed(context, folder, name) {
            None
        } else {
            match open(context, &path, &self.read_options(part)) {
                Err(_) if may_be_absent && !context.is_file(&path) => None,
                opened => Some(opened?),
            }
        };
        let (files, patched) = self.apply(part, format, input.as_ref())?;
        let mut writes = Writes::default();
        if part.goal.is_some() {
            writes = placement::writes_for(context, format, input.as_ref(), &files, &path)?;
        } else {
            for file in input.iter().flat_map(Input::files) {
                context.will_replace(&file.path);
                writes.remove(&file.path);
            }
        }
        Ok((writes, Merging::Patched(path, patched)))
    }

    fn apply(&self, patch: &Patch, format: &dyn Format, input: Option<&Input>) -> Result<Applied> {
        let path = input.map_or(self.path, |input| &input.path);
        let about = format.about();
        if let Some(other) =
            patch.format.map(|own| own.about().name).filter(|own| *own != about.name)
        {
            let message = format!("the patch is for {other} data, and this is {} data", about.name);
            let problem = Diagnostic::error("different-formats", message);
            return Err(problem.in_file(path.display()).into());
        }
        let goal_dialect = patch.goal.as_ref().and_then(|goal| about.dialect(&goal.dialect).ok());
        let empty = Dataset::empty(about, goal_dialect);
        let divided = input.and_then(|input| {
            // A patch written by hand names no format, and speaks of the records as they are shown.
            patch.format?.grouping()?.divide_as(&input.dataset, patch.grouping.as_ref())
        });
        let dataset = divided.as_ref().or(input.map(|input| &input.dataset)).unwrap_or(&empty);
        let changes =
            patch.changes(format.schema(dataset).model()).map_err(|error| self.in_patch(error))?;
        let native = input.map(Input::as_native).transpose()?.flatten();
        let files =
            touch_ups::under_usual_paths(format, dataset, native.as_deref().unwrap_or(&[]))?;
        let version = native.is_some().then(|| touch_ups::version(&files));
        let is_at = |end: &Option<End>| match end {
            Some(end) => end.checksum.is_some() && end.checksum == version,
            None => input.is_none(),
        };
        if is_at(&patch.goal) {
            return Ok((files, Patched::Already));
        }
        let summary = changes.iter().collect();
        if is_at(&patch.start) && patch.goal.as_ref().is_some_and(|goal| goal.checksum.is_some()) {
            let files = exactly(patch, format, dataset, &changes, &files);
            return Ok((files.ok_or_else(|| self.misses_goal(path))?, Patched::Exactly(summary)));
        }
        let in_input = |error: Error| error.in_file(path.display());
        let patched = apply_changes(Target::Drifted, format, dataset, &changes);
        let patched = patched.map_err(in_input)?;
        if patch.goal.is_none() && patch.name.is_some() {
            return remove_dataset(&patched.dataset).map_err(in_input);
        }
        let basis = input.map_or(Basis::Fresh, Input::basis);
        let files = native::render(format, &patched.dataset, basis).map_err(in_input)?;
        let already_made = patched.already_applied;
        if already_made > 0 && already_made == changes.len() {
            return Ok((files, Patched::Already));
        }
        let skips_presentation = !patch.finish.files.is_empty();
        Ok((files, Patched::ByRecord { changes: summary, already_made, skips_presentation }))
    }

    /// The refusal of a patch that starts from the very `file` that it was made from, and does not
    /// lead to the bytes that it was made for.
    fn misses_goal(&self, file: &Path) -> Error {
        let message = format!(
            "the patch has been changed since it was made: it was made from {}, and does not give \
             the file that it was made for",
            file.display()
        );
        let help = "make it again with `loreport diff OLD NEW -o PATCH.json`, since `>` in \
                    PowerShell garbles text; if you edited it on purpose, delete its `checksum` keys";
        Diagnostic::error("damaged-patch", message).help(help).in_file(self.path.display()).into()
    }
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
        dataset = apply_changes(Target::Original, format, &dataset, changes).ok()?.dataset;
        files = native::render(format, &dataset, Basis::Patch(&files)).ok()?;
    }
    let files = touch_ups::apply(format, files, &patch.finish.files)?;
    let hints = Hints { dialect: Some(dialect), ..format.hints_for(&dataset) };
    let result = format.read(&native::documents(&files), &hints).ok()?;
    let files = touch_ups::under_usual_paths(format, &result, &files).ok()?;
    (goal.checksum == Some(touch_ups::version(&files))).then_some(files)
}

fn remove_dataset(left: &Dataset) -> Result<Applied> {
    let Some(record) = left.records.first() else { return Ok((Vec::new(), Patched::Removed)) };
    let message = format!("the patch removes this dataset, but {} is new in it", record.title());
    Err(Error::verdict(vec![Diagnostic::error("patch-conflict", message)]))
}

/// Whether `name` leads to a place under `folder`, links included.
fn stays_inside(context: Context<'_>, folder: &Path, name: &Path) -> bool {
    let is_plain = name.components().all(|part| match part {
        Component::Normal(part) => !part.as_encoded_bytes().starts_with(b"."),
        other => other == Component::CurDir,
    });
    is_plain && context.files.resolve(&folder.join(name)).starts_with(context.files.resolve(folder))
}

/// Whether `folder` has something under `name`, spelt in just that case.
fn is_listed(context: Context<'_>, folder: &Path, name: &Path) -> bool {
    let mut path = folder.to_owned();
    name.iter().all(|part| {
        let listed = context.list(&path);
        path.push(part);
        listed.contains(&path)
    })
}
