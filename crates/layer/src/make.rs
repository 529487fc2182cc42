//! `layer make`: a custom-data folder from an edited copy of the game's data.

use std::path::Path;

use loreport_engine::files::{extension, is_standard_stream};
use loreport_engine::{
    Colour, Context, Destination, Input, OnConflict, Plan, ReadOptions, Settings,
};
use loreport_ir::{Diagnostic, Disk, Result};
use loreport_report::notes::{Converting, Layering};

use crate::base::{Base, tables_in};
use crate::edited::Edited;
use crate::maker::Maker;

use loreport_engine::save::{EDITS, Revision};

/// How to make a layer.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MakeOptions {
    /// How to read the edited copy.
    pub read: ReadOptions,
    /// Give up the folder's earlier rules where the copy clashes with them or lacks them, even those
    /// written by hand, and allow a layer that removes most records.
    pub force: bool,
    /// What to do where the copy clashes with an earlier rule. Ours is the folder.
    pub on_conflict: OnConflict,
    /// Write even if the edits introduce errors.
    pub allow_errors: bool,
    /// Keep the folder's earlier rules, and remove no record that the copy lacks.
    pub update: bool,
    /// Write nothing, and return how the data that Chummer loads would change.
    pub dry_run: bool,
    /// Whether a dry run's diff is coloured.
    pub colour: Colour,
}

/// Plans writing to `folder` the layer that turns `base` into `edited`.
pub fn make(
    context: Context<'_>,
    base: &Path,
    edited: &Path,
    folder: &Path,
    options: &MakeOptions,
) -> Result<Plan> {
    let base = Base::open(context, base)?;
    if is_standard_stream(folder) || context.is_file(folder) {
        let problem = Diagnostic::error("several-files", "a layer is a folder, and this is not");
        return Err(problem.help("name a folder with -o").in_file(folder.display()).into());
    }
    let copies = if context.is_folder(edited) {
        tables_in(context, edited).into_values().collect()
    } else {
        vec![edited.to_owned()]
    };
    if copies.is_empty() {
        let problem = Diagnostic::error("not-a-base", "this folder holds no data files");
        return Err(problem.help("name the edited file").in_file(edited.display()).into());
    }
    let MakeOptions { force, allow_errors, dry_run, colour, .. } = *options;
    // To lose a rule is what force allows.
    let on_conflict = if force && options.on_conflict == OnConflict::Stop {
        OnConflict::Theirs
    } else {
        options.on_conflict
    };
    let settings = Settings {
        read: options.read.clone(),
        force,
        allow_errors,
        dry_run,
        on_conflict,
        colour,
        ..Settings::default()
    };
    let destination = Destination::open(context, edited, folder, settings);
    let keeps_rules = options.update || options.on_conflict.winner().is_some();
    let mut maker = Maker::new(&destination, &base)?;
    (maker.update, maker.keeps_rules) = (options.update, keeps_rules);
    let mut drafts = Vec::new();
    for copy in copies {
        for edited in Edited::open_each(&copy, &base, &options.read)? {
            drafts.push(maker.draft_of(&edited)?);
        }
    }
    maker.follow_renames(&mut drafts)?;
    let deliveries = maker.deliveries(drafts)?;
    let mut plan = destination.plan_of(deliveries)?;
    sum_up(&mut plan, folder);
    Ok(plan)
}

/// Each of the data files at `base` as Chummer loads it with the layer in `folder`, which need not exist yet.
pub fn open_layered(context: Context<'_>, base: &Path, folder: &Path) -> Result<Vec<Input>> {
    let (base, settings) = (Base::open(context, base)?, Settings::default());
    let destination = Destination::open(context, folder, folder, settings);
    let maker = Maker::new(&destination, &base)?;
    base.named().map(|(table, _)| maker.layered(table)).collect()
}

/// Plans saving `revisions` of what [`open_layered`] gave as the rules in `folder`.
pub fn save(
    context: Context<'_>,
    base: &Path,
    folder: &Path,
    revisions: &[Revision<'_>],
    settings: Settings,
) -> Result<Plan> {
    let base = Base::open(context, base)?;
    let destination = Destination::open(context, Path::new(EDITS), folder, settings);
    let (maker, mut drafts) = (Maker::new(&destination, &base)?, Vec::new());
    for (table, path) in base.named() {
        for revision in revisions.iter().filter(|revision| revision.as_read.path == path) {
            let mut draft = maker.draft(table, true)?;
            let edited =
                revision.onto(&maker.layered(table)?, &destination, &mut draft.delivery)?;
            draft.result.dataset.records = edited.records;
            destination.permit_replacing(&draft.layered, &draft.result.dataset, false)?;
            drafts.push(draft);
        }
    }
    let deliveries = maker.deliveries(drafts)?;
    let mut plan = destination.plan_of(deliveries)?;
    sum_up(&mut plan, folder);
    Ok(plan)
}

/// Says which files of `folder` the plan writes and removes.
fn sum_up(plan: &mut Plan, folder: &Path) {
    if plan.is_dry_run {
        return;
    }
    let paths = |is_written| -> Vec<_> {
        let steps = plan
            .steps
            .iter()
            .filter(|step| step.content.is_some() == is_written && extension(&step.path) == "xml");
        steps.map(|step| step.path.clone()).collect()
    };
    let (written, removed) = (paths(true), paths(false));
    if written.is_empty() && removed.is_empty() {
        plan.note(Converting::UpToDate(folder.to_owned()));
    }
    plan.notes
        .extend((!written.is_empty()).then(|| Layering::Wrote(written, folder.to_owned()).into()));
    plan.notes.extend(
        (!removed.is_empty()).then(|| Layering::Removed(removed, folder.to_owned()).into()),
    );
}
