//! Finds a record's changed fields again, and edits them.

use std::collections::BTreeMap;

use loreport_ir::outline::AFTER;
use loreport_ir::{DOCUMENT, FILE_NAME_FIELD, Node, Schema, Value};

use super::PatchedData;
use super::parent::{Parent, shown};
use crate::Side;
use crate::change::FieldChange;
use crate::trail::{Trail, children_of};

/// The pending edits under one node, by the current positions of its children.
#[derive(Default)]
struct PendingEdits {
    /// `Some(None)` removes the node.
    becomes: Option<Option<Node>>,
    inside: BTreeMap<usize, PendingEdits>,
    inserts: Vec<(usize, Node)>,
}

impl PendingEdits {
    fn at(&mut self, place: &[usize]) -> &mut Self {
        place.iter().fold(self, |edits, &index| edits.inside.entry(index).or_default())
    }

    fn apply(mut self, node: &Node, trail: &Trail<'_>) -> Option<Node> {
        if let Some(becomes) = self.becomes {
            return becomes;
        }
        let present = children_of(node);
        let kept = present.iter().enumerate().filter_map(|(index, child)| {
            self.inside
                .remove(&index)
                .map_or(Some(child.clone()), |edits| edits.apply(child, trail))
        });
        let mut kept = kept.collect::<Vec<_>>().into_iter();
        self.inserts.sort_by_key(|(index, _)| *index);
        let mut children = Vec::new();
        for (index, node) in self.inserts {
            children.extend(kept.by_ref().take(index.saturating_sub(children.len())));
            children.push(node);
        }
        children.extend(kept);
        Some(trail.close(node, children))
    }
}

/// `fields` with `changes` made, and the reason for each conflict. Those are settled for the side
/// to `prefer`, where the change has a place to go.
pub(super) fn edit_fields(
    target: PatchedData,
    fields: &Node,
    changes: &[FieldChange],
    schema: &dyn Schema,
    prefer: Side,
) -> (Node, Vec<String>) {
    let mut edits = PendingEdits::default();
    let mut problems = Vec::new();
    // The file that a patch is applied to is named by the user.
    let is_file_name = |change: &&FieldChange| {
        fields.name == DOCUMENT
            && change.from.first().is_some_and(|field| field.name == FILE_NAME_FIELD)
    };
    for change in changes.iter().filter(|change| !is_file_name(change)) {
        // A marker that has drifted is brought up to date afterwards.
        let is_marker = change.old.iter().chain(&change.new).all(|node| node.name == AFTER);
        if let Err(problem) = plan(target, fields, change, schema, &mut edits)
            && !is_marker
        {
            problems.push(format!("{}: {problem}", change.path));
            if prefer == Side::Theirs {
                insist(target, fields, change, schema, &mut edits);
            }
        }
    }
    (edits.apply(fields, &Trail::new(schema)).unwrap_or_else(|| fields.clone()), problems)
}

/// Adds the edit that gives the field of `change` its new value, whatever it holds now.
fn insist(
    target: PatchedData,
    fields: &Node,
    change: &FieldChange,
    schema: &dyn Schema,
    edits: &mut PendingEdits,
) {
    let step = if change.old.is_some() { change.from.last() } else { change.to.last() };
    let (Some(parent), Some(step)) = (Parent::of(target, fields, change, schema), step) else {
        return;
    };
    let rival = change
        .old
        .as_ref()
        .or(change.new.as_ref())
        .and_then(|field| parent.find_rival(field, step));
    let edits = edits.at(&parent.place);
    match rival {
        Some(index) => edits.at(&[index]).becomes = Some(change.new.clone()),
        None => edits.inserts.extend(change.new.clone().map(|new| (step.index, new))),
    }
}

/// Adds the edits for `change` to `edits`, unless the change has been made already.
fn plan(
    target: PatchedData,
    fields: &Node,
    change: &FieldChange,
    schema: &dyn Schema,
    edits: &mut PendingEdits,
) -> Result<(), String> {
    let Some(old) = &change.old else {
        return plan_addition(target, fields, change, schema, edits);
    };
    let (Some(mut parent), Some(last)) =
        (Parent::of(target, fields, change, schema), change.from.last())
    else {
        // What was to be removed is gone with its parent, unless that is only past recognition.
        let is_lost = change.from.iter().rev().skip(1).any(|step| step.landmark.is_some());
        return match change.new {
            _ if is_lost => {
                Err("the item that it is in has been edited or removed since".to_owned())
            }
            None => Ok(()),
            Some(_) => Err(format!("expected {}, found nothing", shown(old, None))),
        };
    };
    let claimed = &edits.at(&parent.place).inside;
    let is_free = |index: usize| claimed.get(&index).is_none_or(|claim| claim.becomes.is_none());
    let expected = parent.find_equal(old, last.index, is_free);
    let present = parent.find(last).map(|index| parent.children[index].clone());
    let mismatch = |parent: &Parent<'_>| {
        let found = match &present {
            // Only its position ties an item without a key to the one that is there now.
            Some(_) if last.name.is_empty() && last.key.is_empty() => "no such item".to_owned(),
            Some(found) => parent.show(found),
            None => "nothing".to_owned(),
        };
        Err(format!("expected {}, found {found}", parent.show(old)))
    };
    // A number is no identity, so in a list it is known only in its own slot.
    let is_slot = target == PatchedData::Drifted
        && old.name.is_empty()
        && matches!(old.value, Value::Number(_));
    if let Some(new) = change.new.as_ref().filter(|_| is_slot) {
        let holds = |index: usize, value: &Node| {
            parent.children.get(index).is_some_and(|item| item == value)
        };
        let is_made = change.to.last().is_some_and(|step| holds(step.index, new));
        let has_twins = parent
            .children
            .iter()
            .any(|item| parent.children.iter().filter(|other| *other == item).nth(1).is_some());
        if (change.is_move() && has_twins) || !(holds(last.index, old) || is_made) {
            return Err(
                "this list of numbers may have changed since, and its items go by position"
                    .to_owned(),
            );
        }
    }
    match (&change.new, expected) {
        (None, Some(_))
            if target == PatchedData::Drifted
                && change.twins > 0
                && parent.count_equal(old) <= change.twins => {}
        (None, None) if change.sole && present.is_some() => return mismatch(&parent),
        (None, None) => {}
        (Some(new), None) if parent.find_equal(new, last.index, |_| true).is_some() => {}
        (Some(_), None) => return mismatch(&parent),
        (_, Some(_)) if parent.has_double(old) => {
            let value = parent.show(old);
            return Err(format!("several items have {value}, and the patch does not say which"));
        }
        (new, Some(index)) => {
            let edits = edits.at(&parent.place);
            let destination = if change.is_move() { change.to.last() } else { None };
            edits.at(&[index]).becomes =
                Some(if destination.is_some() { None } else { new.clone() });
            edits.inserts.extend(destination.map(|step| (step.index, old.clone())));
        }
    }
    Ok(())
}

fn plan_addition(
    target: PatchedData,
    fields: &Node,
    change: &FieldChange,
    schema: &dyn Schema,
    edits: &mut PendingEdits,
) -> Result<(), String> {
    let (Some(new), Some(last)) = (&change.new, change.to.last()) else {
        return Err("the patch does not say what to add".to_owned());
    };
    let Some(parent) = Parent::of(target, fields, change, schema) else {
        return Err("what it belongs in is missing, or has been edited since".to_owned());
    };
    if target == PatchedData::Drifted && parent.count_equal(new) > change.twins {
        return Ok(());
    }
    if target == PatchedData::Drifted
        && change.sole
        && let Some(index) = parent.find_rival(new, last)
    {
        let found = parent.show(&parent.children[index]);
        return Err(format!("the patch adds {}, but {found} is there", parent.show(new)));
    }
    edits.at(&parent.place).inserts.push((last.index, new.clone()));
    Ok(())
}
