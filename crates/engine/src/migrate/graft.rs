//! Merges the edits to a record's image into the original, around what the image never showed.

use loreport_diff::{Side, align_for_splicing};
use loreport_ir::{Dataset, Identity, Node, Record, Schema, Value};

/// `record` with the changes from `base` to `theirs`. The original has not been edited, so where
/// it differs from `base` that is only the conversion's doing, and the edit wins.
pub(super) fn merge(
    like: &Dataset,
    record: &Record,
    [base, theirs]: [&Node; 2],
    schema: &dyn Schema,
) -> Node {
    let [mut base, mut ours] = [base.clone(), record.fields.clone()];
    rename_items([&mut base, &mut ours], theirs);
    open_containers(&mut base, [&ours, theirs]);
    let theirs = with_emptied_containers([&base, &ours], theirs);
    let [base, ours, theirs] = [base, ours, theirs].map(|version| {
        let fields = record.fields.with_value(version.value);
        like.with_records(vec![Record { fields, identity: record.identity.clone() }])
    });
    let merged = loreport_diff::merge([&base, &ours, &theirs], schema, Side::Theirs).dataset;
    merged.records.into_iter().next().map_or_else(|| record.fields.clone(), |merged| merged.fields)
}

/// Gives `base` an empty version of each container that only `ours` and `theirs` have, so that a
/// first known item joins the unknown ones and does not replace them.
fn open_containers(base: &mut Node, [ours, theirs]: [&Node; 2]) {
    let is_container = |node: &&Node| matches!(node.value, Value::Map(_));
    for new in theirs.children().iter().filter(is_container) {
        let is_sole = |parent: &Node| parent.all(&new.name).nth(1).is_none();
        let Some(own) = ours.child(&new.name).filter(is_container) else { continue };
        let is_field =
            Identity::conventional(new).is_empty() && [ours, theirs].into_iter().all(is_sole);
        if !is_field {
            continue;
        }
        if base.child(&new.name).is_none() {
            base.children_mut().push(Node::map(new.name.clone(), []));
        }
        if let Some(known) = base.child_mut(&new.name).filter(|child| is_container(&&**child)) {
            open_containers(known, [own, new]);
        }
    }
}

/// Gives items the new names that they have in `theirs`. A merge would take a renamed item for a
/// new one, which has none of what only `ours` holds.
fn rename_items([base, ours]: [&mut Node; 2], theirs: &Node) {
    let to_ours = align_for_splicing(base.children(), ours.children()).new_of;
    let to_theirs = align_for_splicing(base.children(), theirs.children());
    let mut next = 0;
    for (index, ours_at) in to_ours.into_iter().enumerate() {
        let is_in_place = |&at: &usize| {
            to_theirs.old_of.get(at) == Some(&None)
                && differ_in_name_only(&base.children()[index], &theirs.children()[at])
        };
        let Some(at) = to_theirs.new_of[index].or(Some(next).filter(is_in_place)) else { continue };
        next = at + 1;
        let now = &theirs.children()[at];
        let Some(ours_at) = ours_at else { continue };
        if base.children()[index] == *now {
            continue;
        }
        let (was, own) = (&mut base.children_mut()[index], &mut ours.children_mut()[ours_at]);
        if let Some(name) = now.child("name").filter(|&name| was.child("name") != Some(name))
            && let (Some(old), Some(own)) = (was.child_mut("name"), own.child_mut("name"))
        {
            (*old, *own) = (name.clone(), name.clone());
        }
        rename_items([was, own], now);
    }
}

fn differ_in_name_only(was: &Node, now: &Node) -> bool {
    let [old, new] =
        [was, now].map(|version| version.children().iter().filter(|child| child.name != "name"));
    was.name == now.name && was.child("name").is_some() && old.eq(new)
}

/// `theirs` with an emptied copy of each container that it lost and in which `ours` holds more
/// than `base` knows of. Removing a list's last known item must not remove its unknown ones.
fn with_emptied_containers([base, ours]: [&Node; 2], theirs: &Node) -> Node {
    let mut result = theirs.clone();
    let [to_ours, to_theirs] =
        [ours, theirs].map(|side| align_for_splicing(base.children(), side.children()).new_of);
    let mut emptied = Vec::new();
    for (index, known) in base.children().iter().enumerate() {
        let Some(whole) = to_ours[index].map(|at| &ours.children()[at]) else { continue };
        if known.value.scalar().is_some() || size(whole) <= size(known) {
            continue;
        }
        match to_theirs[index] {
            Some(at) => {
                result.children_mut()[at] =
                    with_emptied_containers([known, whole], &theirs.children()[at])
            }
            None => {
                let mut container = known.clone();
                container.children_mut().retain(|child| matches!(&*child.name, "id" | "name"));
                emptied.push((index, with_emptied_containers([known, whole], &container)));
            }
        }
    }
    for (index, container) in emptied {
        let children = result.children_mut();
        children.insert(index.min(children.len()), container);
    }
    result
}

fn size(node: &Node) -> usize {
    1 + node.children().iter().map(size).sum::<usize>()
}
