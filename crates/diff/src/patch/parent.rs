//! Follows a change's steps down a record that may have drifted.

use loreport_ir::{Children, Node, Schema, Value, fingerprint, wording};

use super::PatchedData;
use crate::change::{FieldChange, Landmark, Step};
use crate::compare::same_data;
use crate::subject::{are_lone_values, is_amount, is_one_of_many, subject, subject_checksum};
use crate::trail::{Trail, children_of};

/// A value in quotes, or else in the format's `words`, or else as an outline.
pub(super) fn shown(node: &Node, words: Option<String>) -> String {
    let outline = || {
        let part =
            |node: &Node| [node.name.as_str(), &shown(node, None)].join(" ").trim().to_owned();
        let parts: Vec<_> = node.children().iter().map(part).collect();
        format!("({})", wording::shorten(&parts.join(", ")))
    };
    node.value.scalar().map(|text| format!("\"{text}\"")).or(words).unwrap_or_else(outline)
}

/// The parent of the field that some steps lead to.
pub(super) struct Parent<'s> {
    pub(super) trail: Trail<'s>,
    pub(super) place: Vec<usize>,
    pub(super) children: Children,
    /// The items that only their position ruled out on the way here, each with the steps that were
    /// left. Patches of the first release, and those written by hand, have no landmarks.
    passed_over: Vec<(Node, Vec<Step>)>,
}

impl<'s> Parent<'s> {
    /// The parent of the field that `change` is about, as it was or else as the change leaves it.
    pub(super) fn of(
        target: PatchedData,
        fields: &Node,
        change: &FieldChange,
        schema: &'s dyn Schema,
    ) -> Option<Self> {
        let ways = [(&change.from, &change.old), (&change.to, &change.new)]
            .map(|(steps, field)| &steps[..steps.len().saturating_sub(field.iter().len())]);
        let is_unmoved = |parent: &Self, way: &[Step]| {
            parent.place.iter().eq(way.iter().map(|step| &step.index))
        };
        let before = Self::at(target, fields, ways[0], schema);
        if before.as_ref().is_some_and(|parent| is_unmoved(parent, ways[0])) {
            return before;
        }
        let after = Self::at(target, fields, ways[1], schema);
        // Of two equal items, the one that was changed already must not give way to the other.
        let has_twins =
            |step: &Step| step.landmark.as_ref().is_some_and(|mark| mark.subject.is_none());
        let is_made = ways[0].iter().any(has_twins)
            && after.as_ref().is_some_and(|parent| is_unmoved(parent, ways[1]));
        if is_made { after } else { before.or(after) }
    }

    fn at(
        target: PatchedData,
        fields: &Node,
        way: &[Step],
        schema: &'s dyn Schema,
    ) -> Option<Self> {
        let mut this = Self {
            trail: Trail::new(schema),
            place: Vec::new(),
            children: Children::default(),
            passed_over: Vec::new(),
        };
        this.enter(fields);
        for (depth, step) in way.iter().enumerate() {
            let is_in_place = this.children.get(step.index).is_some_and(|child| {
                child.name == step.name
                    && (step.key.is_empty() || this.trail.key(child) == step.key)
            });
            // In the data that a diff was made from nothing has moved, so no search is needed.
            let index = if target == PatchedData::Original && is_in_place {
                step.index
            } else {
                let index = this.find_on_the_way(step)?;
                this.pass_over_namesakes(index, step, &way[depth + 1..]);
                index
            };
            this.place.push(index);
            this.enter(&this.children[index].clone());
        }
        Some(this)
    }

    fn pass_over_namesakes(&mut self, chosen: usize, step: &Step, rest: &[Step]) {
        if step.landmark.is_none() && step.key.is_empty() {
            let others: Vec<_> = self.with_key_of(step).filter(|&other| other != chosen).collect();
            for other in others {
                self.passed_over.push((self.children[other].clone(), rest.to_vec()));
            }
        }
    }

    fn enter(&mut self, node: &Node) {
        self.trail.enter(node, false);
        self.children = match &node.value {
            Value::Map(children) | Value::List(children) => children.clone(),
            _ => children_of(node).into_owned().into(),
        };
    }

    pub(super) fn show(&self, child: &Node) -> String {
        shown(child, self.trail.describe_child(child))
    }

    /// Every position, with `first` tried first so that an undrifted file is never searched.
    fn positions(&self, first: usize) -> impl Iterator<Item = usize> + use<> {
        let count = self.children.len();
        (first < count).then_some(first).into_iter().chain(0..count)
    }

    /// The positions of the children with the name and key of `step`, its own position first.
    fn with_key_of(&self, step: &Step) -> impl Iterator<Item = usize> {
        self.positions(step.index).filter(|&index| {
            let child = &self.children[index];
            child.name == step.name && self.trail.key(child) == step.key
        })
    }

    fn find_on_the_way(&self, step: &Step) -> Option<usize> {
        let Some(Landmark { checksum, subject }) = &step.landmark else {
            let is_another = |index: &usize| {
                let key = self.trail.key(&self.children[*index]);
                !key.is_empty() && !step.key.is_empty() && key != step.key
            };
            return self.find(step).filter(|index| !is_another(index));
        };
        let is_exact = |&index: &usize| fingerprint([&self.children[index]]) == *checksum;
        self.with_key_of(step).find(is_exact).or_else(|| {
            let subject = subject.as_ref()?;
            let mut on_subject = self
                .with_key_of(step)
                .filter(|&index| subject_checksum(&self.trail, &self.children[index]) == *subject);
            let first = on_subject.next()?;
            on_subject.all(|other| other == first).then_some(first)
        })
    }

    /// The child that `new`, which is to be added at `step`, would contradict: the same field, the
    /// item with its key, or another value for the same subject.
    pub(super) fn find_rival(&self, new: &Node, step: &Step) -> Option<usize> {
        if !step.key.is_empty() || !self.trail.child_traits(new).repeats {
            return self.with_key_of(step).next();
        }
        let own = subject(&self.trail, new)?;
        self.with_key_of(step).find(|&index| {
            let child = &self.children[index];
            let has_amount = is_amount(new.text()) || is_amount(child.text());
            subject(&self.trail, child).as_ref() == Some(&own)
                || (has_amount && are_lone_values(&self.trail, [new, child]))
        })
    }

    /// Whether `field` would have been found just as well under an item that was passed over.
    pub(super) fn has_double(&self, field: &Node) -> bool {
        self.passed_over.iter().any(|(item, way)| {
            let parent = way.iter().try_fold(item, |node, step| node.child(&step.name));
            parent.is_some_and(|parent| children_of(parent).contains(field))
        })
    }

    /// The child that `step` names. A field that cannot repeat is itself whatever its key has become.
    pub(super) fn find(&self, step: &Step) -> Option<usize> {
        self.with_key_of(step).next().or_else(|| {
            let index = self.children.iter().position(|child| child.name == step.name)?;
            (!self.is_in_list(&self.children[index])).then_some(index)
        })
    }

    fn is_in_list(&self, node: &Node) -> bool {
        let namesakes = self.children.iter().filter(|child| child.name == node.name);
        is_one_of_many(&self.trail, node) || namesakes.count() > 1
    }

    pub(super) fn find_equal(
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

    pub(super) fn count_equal(&self, node: &Node) -> usize {
        self.children.iter().filter(|child| *child == node).count()
    }
}
