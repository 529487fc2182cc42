//! `patch`: applies a JSON diff, exactly to the file that it was made from, and by record to
//! others.

use std::path::{Component, Path};

use foldhash::HashMap;
use loreport_diff::{Change, PatchedData, Side};
use loreport_ir::{
    Dataset, Diagnostic, Disk, Error, Flag, Format, Hints, Remedy, Result, Severity, all_or_errors,
};
use loreport_report::notes::{Merging, Note, Patched};
use loreport_syntax::Source;
use rayon::prelude::*;

use crate::files::{ignoring_case, is_standard_stream};
use crate::native::{Basis, NativeFile};
use crate::read::open;
use crate::stored::apply::apply_changes;
use crate::stored::patch_file::{End, Patch, PatchFile};
use crate::stored::{patch_file, touch_ups, upgrade};
use crate::write::{Author, Delivery, Incoming, Manner, same_file};
use crate::{
    Colour, Context, Destination, Input, OnConflict, Plan, ReadOptions, Settings, native, stored,
};

/// How to patch.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PatchOptions {
    /// How to read the file being patched.
    pub read: ReadOptions,
    /// Undo the patch instead.
    pub reverse: bool,
    /// What to do where the file is not as a change expects. Ours is the file, and theirs the patch.
    pub on_conflict: OnConflict,
    /// Overwrite an output that looks unrelated, or holds edits that are saved nowhere else.
    pub force: bool,
    /// Write even if the patch introduces errors.
    pub allow_errors: bool,
    /// Write nothing, and return the diff that writing would make.
    pub dry_run: bool,
    /// Whether a dry run's diff is coloured.
    pub colour: Colour,
}

/// Plans applying the JSON diff at `patch` to `file`, with the result in `output`.
pub fn patch(
    context: Context<'_>,
    file: &Path,
    patch: &Path,
    output: &Path,
    options: &PatchOptions,
) -> Result<Plan> {
    if context.is_file(patch) && context.is_same_file(patch, output) {
        return Err(same_file(output, "this command would overwrite its own input"));
    }
    let source = context.read(patch).and_then(Source::decode);
    let source = source.map_err(|error| error.in_file(patch.display()))?;
    let patcher = Patcher { context, source: &source, path: patch, options };
    let PatchFile { parts, unread } = patch_file::read(context.formats, &source, options.reverse)
        .map_err(|error| patcher.in_patch(error))?;
    let PatchOptions { force, allow_errors, dry_run, on_conflict, colour, .. } = *options;
    let read =
        if let [part] = &parts[..] { patcher.read_options(part) } else { options.read.clone() };
    let settings =
        Settings { read, force, allow_errors, dry_run, on_conflict, colour, ..Settings::default() };
    let mut destination = Destination::open(context, file, output, settings);
    for name in unread {
        destination.note(Merging::NotInPatch(name));
    }
    let deliveries = match &parts[..] {
        [part] if part.name.is_none() => {
            let input = open(context, file, &patcher.read_options(part))?;
            let path = destination.place_of(&input);
            patcher
                .deliver(&destination, part, input.format, Some(input), path)
                .map(|delivery| vec![delivery])
        }
        parts => {
            destination.copy_of(file, &[]);
            patcher.patch_folder(&destination, parts, file)
        }
    };
    destination.plan_of(deliveries.map_err(with_ways_out)?)
}

/// Says, after the last conflict, how to settle them.
fn with_ways_out(mut error: Error) -> Error {
    if let Some(last) = error
        .diagnostics
        .iter_mut()
        .rfind(|problem| problem.code == "patch-conflict" && problem.help.is_none())
    {
        last.remedies.extend([
            Flag::Ours.which("keeps what the file has"),
            Flag::Theirs.which("takes what the patch has"),
        ]);
    }
    error
}

/// A patch file that has been read.
struct Patcher<'a> {
    context: Context<'a>,
    source: &'a Source,
    path: &'a Path,
    options: &'a PatchOptions,
}

/// What a patch makes of one dataset.
struct PatchedDataset {
    dataset: Dataset,
    files: Vec<NativeFile>,
    outcome: Patched,
    /// The conflicts that the user has had settled.
    settled: Vec<Diagnostic>,
}

impl PatchedDataset {
    fn cleanly((dataset, files): (Dataset, Vec<NativeFile>), outcome: Patched) -> Self {
        Self { dataset, files, outcome, settled: Vec::new() }
    }
}

impl Patcher<'_> {
    fn in_patch(&self, error: Error) -> Error {
        stored::locate(error, self.source).in_file(self.path.display())
    }

    /// Any file can have been compared in the fallback format, so the patch must be read so too.
    fn read_options(&self, patch: &Patch) -> ReadOptions {
        match patch.format {
            Some(format) if format.about().is_fallback && self.options.read.from.is_none() => {
                self.options.read.for_other_file(Some(format.about().name))
            }
            _ => self.options.read.clone(),
        }
    }

    /// Patches `input`, or makes a dataset where there is none, and readies the result for `path`.
    fn deliver(
        &self,
        destination: &Destination<'_>,
        patch: &Patch,
        format: &'static dyn Format,
        input: Option<Input>,
        path: &Path,
    ) -> Result<Delivery> {
        let PatchedDataset { dataset, files, outcome, settled } =
            self.apply(patch, format, input.as_ref())?;
        let source = input
            .unwrap_or_else(|| Input::unsaved(path, format, Dataset::empty(format.about(), None)));
        let mut delivery = if files.is_empty() {
            destination.removal(&source)
        } else {
            // The bytes that a patch was made for are someone's release, with whatever errors that has.
            let author = if matches!(outcome, Patched::Exactly(_)) {
                Author::Version(dataset.clone())
            } else {
                Author::Patch
            };
            let incoming = Incoming {
                dataset,
                author: Some(author),
                ..Incoming::of(&source, Manner::Result(files))
            };
            destination.prepare(&destination.slot_for(path, &source), incoming)?
        };
        let settled =
            settled.into_iter().map(|conflict| Diagnostic { severity: Severity::Note, ..conflict });
        delivery.notes.extend(
            Some(settled.collect::<Vec<_>>())
                .filter(|settled| !settled.is_empty())
                .map(Note::Findings),
        );
        delivery.notes.push(Merging::Patched(source.path, outcome).into());
        Ok(delivery)
    }

    fn patch_folder(
        &self,
        destination: &Destination<'_>,
        parts: &[Patch],
        folder: &Path,
    ) -> Result<Vec<Delivery>> {
        if !self.context.is_folder(folder) || is_standard_stream(destination.output) {
            let problem = Diagnostic::error("folder-patch", "this patch is for a whole folder");
            let help = "name a folder to patch, and one to write";
            return Err(self.in_patch(problem.help(help).into()));
        }
        let name_of =
            |part: &Patch| ignoring_case(part.name.as_deref().unwrap_or_default().as_ref());
        let mut spellings: HashMap<_, usize> = HashMap::default();
        for part in parts {
            *spellings.entry(name_of(part)).or_default() += 1;
        }
        let patch_part =
            |part| self.patch_part(destination, part, folder, spellings[&name_of(part)] > 1);
        all_or_errors(parts.par_iter().map(patch_part).collect::<Vec<_>>())
    }

    /// Patches one dataset of a folder. If the patch renames it only in case, then `case_matters`:
    /// a disk that ignores case would give the one file under both names.
    fn patch_part(
        &self,
        destination: &Destination<'_>,
        part: &Patch,
        folder: &Path,
        case_matters: bool,
    ) -> Result<Delivery> {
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
        self.deliver(destination, part, format, input, &path)
    }

    fn apply(
        &self,
        patch: &Patch,
        format: &dyn Format,
        input: Option<&Input>,
    ) -> Result<PatchedDataset> {
        let path = input.map_or(self.path, |input| &input.path);
        let about = format.about();
        if let Some(other) =
            patch.format.map(|own| own.about().name).filter(|own| *own != about.name)
        {
            let message = format!("the patch is for {other} data, and this is {} data", about.name);
            let problem = Diagnostic::error("different-formats", message);
            return Err(problem.in_file(path.display()).into());
        }
        let empty = Dataset::empty(about, patch.goal_dialect(format));
        let divided = input.and_then(|input| {
            // A patch written by hand names no format, and speaks of the records as they are shown.
            patch.format?.grouping()?.divide_as(&input.dataset, patch.grouping.as_ref())
        });
        let dataset = divided.as_ref().or(input.map(|input| &input.dataset)).unwrap_or(&empty);
        let as_read = dataset;
        let untagged = if patch.has_tags { None } else { upgrade::without_tags(format, dataset)? };
        let dataset = untagged.as_ref().unwrap_or(dataset);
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
            // A checksum is of the texts alone, and a file may still be due another name.
            let renamed = is_at(&patch.start)
                .then(|| exactly(patch, format, dataset, &changes, &files))
                .flatten()
                .filter(|(result, _)| result != dataset && !patch.finish.files.is_empty());
            if let Some(result) = renamed {
                return Ok(PatchedDataset::cleanly(
                    result,
                    Patched::Exactly(changes.iter().collect()),
                ));
            }
            return Ok(PatchedDataset::cleanly((as_read.clone(), files), Patched::Already));
        }
        if is_at(&patch.start) && patch.goal.as_ref().is_some_and(|goal| goal.checksum.is_some()) {
            let result = exactly(patch, format, dataset, &changes, &files)
                .ok_or_else(|| self.misses_goal(path))?;
            return Ok(PatchedDataset::cleanly(result, Patched::Exactly(changes.iter().collect())));
        }
        let basis = input.map_or(Basis::Fresh, Input::basis);
        self.by_record(patch, format, dataset, &changes, basis)
            .map_err(|error| error.in_file(path.display()))
    }

    /// Makes `changes` in `dataset`, which is not what the patch was made from.
    fn by_record(
        &self,
        patch: &Patch,
        format: &dyn Format,
        dataset: &Dataset,
        changes: &[Change],
        basis: Basis<'_>,
    ) -> Result<PatchedDataset> {
        let winner = self.options.on_conflict.winner();
        let loreport_diff::Patched {
            dataset: mut result,
            already_applied: already_made,
            mut conflicts,
            left_out,
        } = apply_changes(
            PatchedData::Drifted,
            format,
            dataset,
            changes,
            winner.unwrap_or(Side::Ours),
        )?;
        if winner == Some(Side::Theirs) && !left_out.is_empty() {
            let help = "a patch holds too little of the record to put it there; a merge of whole versions can";
            return Err(Error::verdict(left_out).map(|conflict| conflict.help(help)));
        }
        let removes_all = patch.goal.is_none() && patch.name.is_some();
        if let Some(record) = result.records.first().filter(|_| removes_all && conflicts.is_empty())
        {
            let message =
                format!("the patch removes this dataset, but {} is new in it", record.title());
            conflicts.push(Diagnostic::error("patch-conflict", message));
        }
        if winner.is_none() && !conflicts.is_empty() {
            return Err(Error::verdict(conflicts));
        }
        if removes_all && (conflicts.is_empty() || winner == Some(Side::Theirs)) {
            return Ok(PatchedDataset {
                dataset: result,
                files: Vec::new(),
                outcome: Patched::Removed,
                settled: conflicts,
            });
        }
        if !patch.has_tags {
            result = upgrade::with_tags(format, &result, basis)?.unwrap_or(result);
        }
        let outcome = if already_made > 0 && already_made == changes.len() {
            Patched::Already
        } else {
            Patched::ByRecord {
                changes: changes.iter().collect(),
                already_made,
                skips_presentation: !patch.finish.files.is_empty(),
            }
        };
        Ok(PatchedDataset {
            files: native::render(format, &result, basis)?,
            dataset: result,
            outcome,
            settled: conflicts,
        })
    }

    /// The refusal of a patch that starts from the very `file` that it was made from, and does not
    /// lead to the bytes that it was made for.
    fn misses_goal(&self, file: &Path) -> Error {
        let message = format!(
            "the patch has been changed since it was made: it was made from {}, and does not give \
             the file that it was made for",
            file.display()
        );
        let help = "if you edited it on purpose, delete its `checksum` keys";
        let again = Remedy::Command(
            "diff OLD NEW -o PATCH.json".to_owned(),
            "makes it again, where `>` in PowerShell garbles text".to_owned(),
        );
        Diagnostic::error("damaged-patch", message)
            .help(help)
            .remedy(again)
            .in_file(self.path.display())
            .into()
    }
}

/// The very bytes that the patch was made for, if it still leads to them.
fn exactly(
    patch: &Patch,
    format: &dyn Format,
    dataset: &Dataset,
    changes: &[Change],
    files: &[NativeFile],
) -> Option<(Dataset, Vec<NativeFile>)> {
    let goal = patch.goal.as_ref()?;
    let dialect = format.about().dialect(&goal.dialect).ok()?;
    let mut files = files.to_vec();
    let mut dataset = Dataset { dialect, ..dataset.clone() };
    if !patch.finish.from_source {
        let basis = Basis::Patch { files: &files, has_tags: patch.has_tags };
        (dataset, files) = patch_file::rehearse(format, &dataset, changes, basis).ok()?;
    }
    let files = touch_ups::apply(format, files, &patch.finish.files)?;
    let hints = Hints { dialect: Some(dialect), ..format.hints_for(&dataset) };
    let result = format.read(&native::documents(&files), &hints).ok()?;
    let files = touch_ups::under_usual_paths(format, &result, &files).ok()?;
    (goal.checksum == Some(touch_ups::version(&files))).then_some((result, files))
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
