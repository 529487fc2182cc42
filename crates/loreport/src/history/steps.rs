//! What each commit did to a dataset: its version against the last one that can be read.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use loreport_diff::{Change, Diff};
use loreport_engine::compare::comparison;
use loreport_engine::read::open;
use loreport_engine::{Context, Input};
use loreport_ir::{Error, Result};
use loreport_report::{Commit, Comparison, Presentation};

use super::commits::Touch;
use crate::git::{Repository, Snapshot};
use crate::{ReadOptions, Session};

/// One commit's effect.
pub(super) struct Step {
    pub(super) touch: Touch,
    /// `None` if the dataset exists neither before nor after it.
    pub(super) effect: std::result::Result<Option<Effect>, Error>,
}

pub(super) struct Effect {
    pub(super) comparison: Comparison,
    /// Whether the dataset existed before the commit, and after it.
    pub(super) exists: [bool; 2],
    /// The commit compared with, if unreadable versions lie between.
    pub(super) since: Option<Commit>,
}

/// The last version that could be read, as of some commit.
#[derive(Clone, Default)]
struct Baseline {
    /// `None` while the dataset does not exist.
    input: Option<Rc<Input>>,
    commit: Commit,
    is_stale: bool,
}

/// The steps of `touches`, oldest first. A version is kept only until its last child has been seen.
pub(super) fn take(
    repository: &Arc<Repository>,
    touches: Vec<Touch>,
    options: &ReadOptions,
) -> Result<Vec<Step>> {
    let mut children: HashMap<String, usize> = HashMap::default();
    for parent in touches.iter().flat_map(|touch| &touch.parents) {
        *children.entry(parent.clone()).or_default() += 1;
    }
    let mut baselines: HashMap<String, Baseline> = HashMap::default();
    let mut steps = Vec::new();
    for touch in touches.into_iter().rev() {
        let parents = touch.parents.iter().filter_map(|parent| {
            let left = children.get_mut(parent)?;
            *left -= 1;
            if *left == 0 { baselines.remove(parent) } else { baselines.get(parent).cloned() }
        });
        let parents: Vec<_> = parents.collect();
        let snapshot = Snapshot::of(repository, &touch.hash)?;
        let session = Session::on_disk();
        let context = Context { files: &snapshot, ..session.context() };
        let opened = snapshot.has(&touch.path).then(|| open(context, &touch.path, options));
        let input = opened.transpose().map(|input| input.map(Rc::new));
        let effect = input.clone().and_then(|input| effect(&parents, input.as_deref()));
        let baseline = match input {
            Ok(input) => Baseline { input, commit: touch.commit.clone(), is_stale: false },
            Err(_) => Baseline { is_stale: true, ..parents.first().cloned().unwrap_or_default() },
        };
        baselines.insert(touch.hash.clone(), baseline);
        steps.push(Step { touch, effect });
    }
    Ok(steps)
}

fn effect(parents: &[Baseline], new: Option<&Input>) -> Result<Option<Effect>> {
    let first = parents.first().cloned().unwrap_or_default();
    let old = first.input.as_deref();
    if old.or(new).is_none() {
        return Ok(None);
    }
    let mut own = comparison(old, new)?;
    for other in parents.iter().skip(1).filter(|parent| parent.input.is_some()) {
        keep_shared(&mut own.diff, &comparison(other.input.as_deref(), new)?.diff);
        own.presentation = Presentation::default();
    }
    let since = (first.is_stale && old.is_some()).then(|| first.commit.clone());
    Ok(Some(Effect { comparison: own, exists: [old.is_some(), new.is_some()], since }))
}

/// A merge itself did only what sets it apart from every parent. The rest is in their commits.
fn keep_shared(diff: &mut Diff, other: &Diff) {
    let theirs: HashMap<_, _> =
        other.changes.iter().map(|change| ((&change.kind, change.key()), change)).collect();
    let keep = |change: &mut Change| {
        let Some(other) = theirs.get(&(&change.kind, change.key())).copied() else {
            return false;
        };
        if change.fields.is_empty() || other.fields.is_empty() {
            return true;
        }
        let paths: foldhash::HashSet<_> = other.fields.iter().map(|field| &field.path).collect();
        change.fields.retain(|field| paths.contains(&field.path));
        !change.fields.is_empty()
    };
    diff.changes.retain_mut(keep);
}
