//! `merge`: three-way, by record and field, in OURS's layout and with both sides' comments.

mod comments;
mod folders;
mod markers;
mod placer;
mod spots;

use crate::Origin;
use std::path::Path;

use loreport_diff::{Conflict, Merged, Side};
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Disk, Error, Flag, Result};
use loreport_report::notes::{Merging, Note};
use loreport_sheet::Roster;

use crate::native::{NativeFile, discard, regrouped};
use crate::read::{filled_from, open};
use crate::write::{Ancestor, Author, Delivery, Incoming, Manner};
use crate::{Colour, Context, Destination, Input, OnConflict, Plan, ReadOptions, Settings, native};

/// How to merge.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MergeOptions {
    /// How to read the three inputs.
    pub read: ReadOptions,
    /// What to do where the sides disagree.
    pub on_conflict: OnConflict,
    /// Overwrite an output that looks unrelated, or holds edits that are saved nowhere else.
    pub force: bool,
    /// Write even if the two sides together have errors that neither has alone.
    pub allow_errors: bool,
    /// Write nothing, and return the diff that writing would make.
    pub dry_run: bool,
    /// Whether a dry run's diff is coloured.
    pub colour: Colour,
}

/// The result of merging, before it has a place.
pub struct MergedFiles {
    /// The merged data.
    pub dataset: Dataset,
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
    sides: [&Path; 3],
    output: &Path,
    options: &MergeOptions,
) -> Result<Plan> {
    let [base, ours, theirs] = sides;
    let MergeOptions { force, allow_errors, dry_run, on_conflict, colour, .. } = *options;
    let settings = Settings {
        read: options.read.clone(),
        force,
        allow_errors,
        dry_run,
        on_conflict,
        colour,
        ..Settings::default()
    };
    let mut destination = Destination::open(context, ours, output, settings);
    if sides.iter().all(|side| context.is_folder(side)) && destination.is_folder() {
        destination.copy_of(ours, &[base, theirs]);
        let deliveries = folders::merge(&destination, sides)?;
        return destination.plan_of(deliveries);
    }
    let open = |path| open(context, path, &options.read);
    let (base, (ours, theirs)) =
        rayon::join(|| open(base), || rayon::join(|| open(ours), || open(theirs)));
    let base = base?;
    [&ours, &theirs]
        .into_iter()
        .flatten()
        .try_for_each(|side| require_exported_from(side, &base))?;
    // What a table cannot hold is not thereby removed.
    let (ours, theirs) = (filled_from(ours?, &base)?, filled_from(theirs?, &base)?);
    let merged = merge_inputs(Some(&base), &ours, &theirs, on_conflict, MARKER_SIZE)?;
    let path = destination.place_of(&ours);
    let delivery = merged.deliver(&destination, Some(&base), [&ours, &theirs], path)?;
    let plan = destination.plan_of([delivery]);
    discard((base, ours, theirs));
    plan
}

/// Refuses a `base` that has changed since `side` was exported, since `side` would seem to undo that.
fn require_exported_from(side: &Input, base: &Input) -> Result<()> {
    let Origin::Sheet(sheet) = &side.origin else { return Ok(()) };
    let is_newer = base.is_native()
        && sheet.export_id().is_some()
        && sheet
            .since_export(&base.dataset, &Roster::default())
            .is_ok_and(|imported| !imported.stale.is_empty());
    if !is_newer {
        return Ok(());
    }
    let message = format!(
        "this file has changed since {} was exported, so it is not the base",
        side.path.display()
    );
    let problem = Diagnostic::error("not-a-base", message).in_file(base.path.display());
    Err(problem
        .help("name the unedited export as the base, or import each copy with convert")
        .into())
}

impl MergedFiles {
    /// Readies the result of merging `theirs` into `ours` for `path`.
    pub fn deliver(
        self,
        destination: &Destination<'_>,
        base: Option<&Input>,
        [ours, theirs]: [&Input; 2],
        path: &Path,
    ) -> Result<Delivery> {
        let Self { dataset, files, notes, has_markers } = self;
        if has_markers && destination.carrier(ours.format, path).is_some() {
            let problem =
                Diagnostic::error("wrong-extension", "only a native file can hold markers");
            return Err(problem.in_file(path.display()).into());
        }
        let author = (!has_markers).then(|| Author::Version(theirs.dataset.clone()));
        let slot = destination.slot_for(path, ours);
        // Workbooks and tables bring their edits to a game's file, which may have changed since their export.
        let is_import =
            !ours.is_native() && !has_markers && slot.data().is_some_and(Input::is_native);
        let manner = match base.filter(|_| is_import) {
            Some(base) => Manner::Replace(Some(base.dataset.clone())),
            None => Manner::Result(files),
        };
        let incoming = Incoming {
            dataset,
            author,
            ancestor: base.map(Ancestor::Version),
            ..Incoming::of(ours, manner)
        };
        let mut delivery = destination.prepare(&slot, incoming)?;
        delivery.notes.extend(notes);
        delivery.needs_attention = has_markers;
        Ok(delivery)
    }
}

/// How many signs a conflict marker has, unless git is told otherwise.
pub const MARKER_SIZE: usize = 7;

/// Merges datasets that have been read. Without a base, both sides added the dataset.
pub fn merge_inputs(
    base: Option<&Input>,
    ours: &Input,
    theirs: &Input,
    on_conflict: OnConflict,
    marker_size: usize,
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
        return Err(refusal(&conflicts, &ours.path));
    }
    // An alias that one side has added means its anchor as the other side has left it.
    let dataset = native::following_aliases(ours.format, &dataset, theirs.basis())?;
    let dataset = native::following_aliases(ours.format, &dataset, ours.basis())?;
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
    let mut notes: Vec<_> = conflicts
        .iter()
        .map(|conflict| match on_conflict.winner() {
            Some(side) => Merging::Settled(conflict.clone(), side),
            None => Merging::Open(conflict.clone()),
        })
        .collect();
    notes.extend(renumbered.into_iter().map(Merging::Renumbered));
    if ignores_their_order {
        notes.push(Merging::KeptOurOrder);
    }
    let has_markers = on_conflict == OnConflict::Markers && !conflicts.is_empty();
    if has_markers {
        let other = loreport_diff::merge(sides, schema.as_ref(), Side::Theirs).dataset;
        files = markers::mark(ours.format, files, render(&other)?, marker_size);
        notes.push(Merging::Marked(conflicts.len()));
    } else {
        notes.push(Merging::Merged(ours.path.clone(), summary));
    }
    Ok(MergedFiles {
        dataset,
        files,
        notes: notes.into_iter().map(Note::from).collect(),
        has_markers,
    })
}

const SIDES: [&str; 2] = ["ours", "theirs"];

fn refusal(conflicts: &[Conflict], file: &Path) -> Error {
    let problem = |conflict: &Conflict| Diagnostic {
        record: (conflict.kind != DOCUMENT).then(|| conflict.label.to_string()),
        field: conflict.field.clone(),
        ..Diagnostic::error("merge-conflict", conflict.message(SIDES))
    };
    let mut problems: Vec<_> = conflicts.iter().map(problem).collect();
    if let Some(last) = problems.last_mut() {
        last.help = Some("nothing was written".to_owned());
        last.remedies.extend([
            Flag::Ours.which("takes our side"),
            Flag::Theirs.which("takes theirs"),
            Flag::Markers.which("leaves both, to settle by hand"),
        ]);
    }
    Error::verdict(problems).in_file(file.display())
}
