//! Finds a record's changed fields again, and edits them.

use std::collections::BTreeMap;

use loreport_ir::{Children, DOCUMENT, FILE_NAME_FIELD, Node, Schema, Value, wording};

use super::Target;
use crate::change::{FieldChange, Step};
use crate::compare::same_data;
use crate::trail::{Trail, children_of};

/// What is to be done under one node, by the present positions of its children.
#[derive(Default)]
struct Edits {
    /// `Some(None)` removes the node.
    becomes: Option<Option<Node>>,
    inside: BTreeMap<usize, Edits>,
    inserts: Vec<(usize, Node)>,
}

impl Edits {
    fn at(&mut self, place: &[usize]) -> &mut Self {
        place.iter().fold(self, |edits, &index| edits.inside.entry(index).or_default())
    }

    fn apply(mut self, node: &Node, trail: &Trail<'_>) -> Option<Node> {
        if let Some(becomes) = self.becomes {
            return becomes;
        }
        let present = children_of(node);
        let kept = present.iter().enumerate().filter_map(|(index, child)| {
            self.inside.remove(&index).map_or(Some(child.clone()), |it| it.apply(child, trail))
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

/// `fields` with `changes` made, or what stands in the way of each that cannot be.
pub(super) fn edit_fields(
    target: Target,
    fields: &Node,
    changes: &[FieldChange],
    schema: &dyn Schema,
) -> Result<Node, Vec<String>> {
    let mut edits = Edits::default();
    let mut problems = Vec::new();
    // The file that a patch is applied to is named by the user.
    let is_file_name = |change: &&FieldChange| {
        fields.name == DOCUMENT && change.from.first().is_some_and(|it| it.name == FILE_NAME_FIELD)
    };
    for change in changes.iter().filter(|change| !is_file_name(change)) {
        if let Err(problem) = plan(target, fields, change, schema, &mut edits) {
            problems.push(format!("{}: {problem}", change.path));
        }
    }
    let edited = edits.apply(fields, &Trail::new(schema));
    edited.filter(|_| problems.is_empty()).ok_or(problems)
}

/// Adds what `change` calls for to `edits`, which is nothing if it has been made already.
fn plan(
    target: Target,
    fields: &Node,
    change: &FieldChange,
    schema: &dyn Schema,
    edits: &mut Edits,
) -> Result<(), String> {
    let Some(old) = &change.old else {
        return plan_addition(target, fields, change, schema, edits);
    };
    let found = Parent::of(fields, &change.from, schema);
    let Some((mut parent, last)) = found.or_else(|| Parent::of(fields, &change.to, schema)) else {
        return match change.new {
            None => Ok(()),
            Some(_) => Err(format!("expected {}, found nothing", shown(old, None))),
        };
    };
    let last = change.from.last().unwrap_or(last);
    let claimed = &edits.at(&parent.place).inside;
    let is_free = |index: usize| claimed.get(&index).is_none_or(|it| it.becomes.is_none());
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
    match (&change.new, expected) {
        (None, Some(_))
            if target == Target::Drifted
                && change.twins > 0
                && parent.count_equal(old) <= change.twins => {}
        (None, None) if change.sole && present.is_some() => return mismatch(&parent),
        (None, None) => {}
        (Some(new), None) if parent.find_equal(new, last.index, |_| true).is_some() => {}
        (Some(_), None) => return mismatch(&parent),
        (new, Some(index)) => {
            let edits = edits.at(&parent.place);
            let destination = change.to.last().filter(|_| change.is_move());
            edits.at(&[index]).becomes = Some(new.clone().filter(|_| destination.is_none()));
            edits.inserts.extend(destination.map(|step| (step.index, old.clone())));
        }
    }
    Ok(())
}

fn plan_addition(
    target: Target,
    fields: &Node,
    change: &FieldChange,
    schema: &dyn Schema,
    edits: &mut Edits,
) -> Result<(), String> {
    let (Some(new), Some(last)) = (&change.new, change.to.last()) else {
        return Err("the patch does not say what to add".to_owned());
    };
    let steps = [&change.from[..], std::slice::from_ref(last)].concat();
    let found = Parent::of(fields, &steps, schema);
    let Some((parent, _)) = found.or_else(|| Parent::of(fields, &change.to, schema)) else {
        return Err("the field that it belongs in is missing".to_owned());
    };
    if target == Target::Drifted && parent.count_equal(new) > change.twins {
        return Ok(());
    }
    let repeats = last.key.is_empty() && parent.trail.child_traits(new).repeats;
    let may_collide = target == Target::Drifted && change.sole && !repeats;
    if let Some(index) = may_collide.then(|| parent.find_exactly(last)).flatten() {
        let found = parent.show(&parent.children[index]);
        return Err(format!("the patch adds {}, but {found} is there", parent.show(new)));
    }
    edits.at(&parent.place).inserts.push((last.index, new.clone()));
    Ok(())
}

/// A value in quotes, or else in the format's `words`, or else as an outline.
fn shown(node: &Node, words: Option<String>) -> String {
    let outline = || {
        let part = |it: &Node| [it.name.as_str(), &shown(it, None)].join(" ").trim().to_owned();
        let parts: Vec<_> = node.children().iter().map(part).collect();
        format!("({})", wording::shorten(&parts.join(", ")))
    };
    node.value.scalar().map(|text| format!("\"{text}\"")).or(words).unwrap_or_else(outline)
}

/// The parent of the field that some steps lead to.
struct Parent<'s> {
    trail: Trail<'s>,
    place: Vec<usize>,
    children: Children,
}

impl<'s> Parent<'s> {
    fn of<'a>(
        fields: &Node,
        steps: &'a [Step],
        schema: &'s dyn Schema,
    ) -> Option<(Self, &'a Step)> {
        let (last, way) = steps.split_last()?;
        let mut this =
            Self { trail: Trail::new(schema), place: Vec::new(), children: Vec::new().into() };
        this.enter(fields);
        for step in way {
            let index = this.find(step)?;
            this.place.push(index);
            this.enter(&this.children[index].clone());
        }
        Some((this, last))
    }

    fn enter(&mut self, node: &Node) {
        self.trail.enter(node, false);
        self.children = match &node.value {
            Value::Map(children) | Value::List(children) => children.clone(),
            _ => children_of(node).into_owned().into(),
        };
    }

    fn show(&self, child: &Node) -> String {
        shown(child, self.trail.describe_child(child))
    }

    /// Every position, with `first` tried first so that an undrifted file is never searched.
    fn positions(&self, first: usize) -> impl Iterator<Item = usize> + use<> {
        let count = self.children.len();
        (first < count).then_some(first).into_iter().chain(0..count)
    }

    fn find_exactly(&self, step: &Step) -> Option<usize> {
        self.positions(step.index).find(|&index| {
            let child = &self.children[index];
            child.name == step.name && self.trail.key(child) == step.key
        })
    }

    /// A field that cannot repeat is itself whatever its key has become.
    fn find(&self, step: &Step) -> Option<usize> {
        self.find_exactly(step).or_else(|| {
            let index = self.children.iter().position(|child| child.name == step.name)?;
            let repeats = self.trail.child_traits(&self.children[index]).repeats;
            (!repeats && !step.name.is_empty()).then_some(index)
        })
    }

    fn find_equal(
        &mut self,
        node: &Node,
        first: usize,
        is_free: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let free = || self.positions(first).filter(|&index| is_free(index));
        let (mut exact, mut loose) = (free(), free());
        exact
            .find(|&index| self.children[index] == *node)
            .or_else(|| loose.find(|&i| same_data(&mut self.trail, &self.children[i], node)))
    }

    fn count_equal(&self, node: &Node) -> usize {
        self.children.iter().filter(|child| *child == node).count()
    }
}
