//! The one pass over the records that a shape is learned in.

use std::cmp::Reverse;

use foldhash::HashMap;
use loreport_ir::{Dataset, Node, Str, TEXT, Value};

use super::{Class, Field};
use crate::Shape;

/// The most distinct values kept for a field. The largest real table has 2,600 keys.
pub(crate) const MAX_VALUES: usize = 4096;

/// A longer value is prose. It is no word of a vocabulary, and names no record.
const MAX_VALUE_BYTES: usize = 100;

/// The most distinct names kept under a field. With more, the names are themselves data.
pub(crate) const MAX_CHILDREN: usize = 1024;

/// How many parents have a vote on the usual order of their fields.
const ORDER_VOTES: usize = 1000;

impl Shape {
    /// Learns from the records of `dataset`, other than its documents.
    pub fn of(dataset: &Dataset) -> Self {
        Self::learn(dataset.items().map(|record| &record.fields))
    }

    /// Learns from the fields of some records. Each node is named after its record's kind.
    pub fn learn<'a>(records: impl IntoIterator<Item = &'a Node>) -> Self {
        Self { kinds: kinds(records) }
    }
}

impl Field {
    /// Learns from `items` as records of one kind, whatever their names are.
    pub fn learn<'a>(items: impl IntoIterator<Item = &'a Node>) -> Self {
        one_kind(items)
    }
}

/// The shape of each kind among `records`, in the order of first appearance.
fn kinds<'a>(records: impl IntoIterator<Item = &'a Node>) -> Vec<Field> {
    let mut table = Learner::default();
    for (number, record) in (1..).zip(records) {
        if let Some(position) = table.position_of(&record.name) {
            table.children[position].add_record(record, number);
        }
    }
    table.children.into_iter().map(Learner::finish_kind).collect()
}

/// The shape of `items`, taken as records of one kind.
fn one_kind<'a>(items: impl IntoIterator<Item = &'a Node>) -> Field {
    let mut kind = Learner::default();
    for (number, item) in (1..).zip(items) {
        if number == 1 {
            kind.field.name = item.name.clone();
        }
        kind.add_record(item, number);
    }
    kind.finish_kind()
}

/// A [`Field`] that is still being learned.
#[derive(Default)]
struct Learner {
    field: Field,
    /// The children in the order of first appearance, and the position of each by name.
    children: Vec<Learner>,
    positions: HashMap<Str, usize>,
    /// How many of this field's occurrences have children, and how many have elements.
    with_children: usize,
    with_elements: usize,
    /// The parent's `with_children` when this field was last seen, which shows a repeat.
    last_parent: usize,
    /// How often each order of the children was seen.
    orders: HashMap<Vec<usize>, usize>,
}

impl Learner {
    fn add_record(&mut self, record: &Node, number: u32) {
        self.field.present += 1;
        self.add(record, number, true);
    }

    fn add(&mut self, node: &Node, record: u32, is_record: bool) {
        self.field.records.add(record);
        let has_elements = node.elements().next().is_some();
        match &node.value {
            Value::List(_) if has_elements => self.field.list.add(record),
            _ if has_elements => self.field.nested.add(record),
            Value::Null => self.field.empty.add(record),
            _ => self.add_scalar(node, record),
        }
        self.with_elements += usize::from(has_elements);
        if !node.children().is_empty() {
            self.add_children(node, record, is_record);
        }
    }

    fn add_scalar(&mut self, node: &Node, record: u32) {
        let (field, text) = (&mut self.field, node.text());
        let class = Class::of(text);
        if class == Class::Empty {
            return field.empty.add(record);
        }
        field.scalar.add(record);
        field.classes[class as usize].add(record);
        if !matches!(node.value, Value::Number(_) | Value::Bool(_)) {
            field.quoted.add(record);
        }
        if text.len() > MAX_VALUE_BYTES {
            return;
        }
        if let Some(tally) = field.values.get_mut(text) {
            tally.add(record);
        } else if field.values.len() < MAX_VALUES {
            field.values.entry(text.into()).or_default().add(record);
        }
    }

    fn add_children(&mut self, node: &Node, record: u32, is_record: bool) {
        self.with_children += 1;
        let parent = self.with_children;
        let known_children = self.children.len();
        let mut order = Vec::new();
        // Text beside attributes is the field's own value. Only a record has it as a field.
        for child in node.children().iter().filter(|child| is_record || child.name != TEXT) {
            let Some(position) = self.position_of(&child.name) else { continue };
            let is_voting = parent <= ORDER_VOTES || self.children.len() > known_children;
            let learner = &mut self.children[position];
            if learner.last_parent == parent {
                learner.field.repeats = true;
                learner.field.repeated.add(record);
            } else {
                learner.last_parent = parent;
                learner.field.present += 1;
                if is_voting {
                    order.push(position);
                }
            }
            learner.add(child, record, false);
        }
        if !order.is_empty() {
            *self.orders.entry(order).or_default() += 1;
        }
    }

    /// The position of the child called `name`, which is added if it is new and there is room.
    fn position_of(&mut self, name: &str) -> Option<usize> {
        if let Some(&position) = self.positions.get(name) {
            return Some(position);
        }
        let position = self.children.len();
        if position == MAX_CHILDREN {
            return None;
        }
        self.positions.insert(name.into(), position);
        let field = Field { name: name.into(), ..Field::default() };
        self.children.push(Self { field, ..Self::default() });
        Some(position)
    }

    fn finish_kind(mut self) -> Field {
        let records = self.field.present;
        (self.with_children, self.with_elements) = (records, records);
        self.finish(records)
    }

    fn finish(self, parents: usize) -> Field {
        let order = self.usual_order();
        let mut learners: Vec<_> = self.children.into_iter().map(Some).collect();
        let finish_child = |position: usize| {
            let child = learners[position].take()?;
            let is_element = !child.field.name.starts_with(['@', '#']);
            Some(child.finish(if is_element { self.with_elements } else { self.with_children }))
        };
        let children: Vec<_> = order.into_iter().filter_map(finish_child).collect();
        let positions = children.iter().map(|child| child.name.clone()).zip(0..).collect();
        Field { children, positions, parents, ..self.field }
    }

    /// Starts from the commonest order, and puts each child that it lacks after the child that it
    /// follows in the commonest order that has it.
    fn usual_order(&self) -> Vec<usize> {
        let mut orders: Vec<_> = self.orders.iter().collect();
        orders.sort_unstable_by_key(|&(order, &votes)| (Reverse(votes), order));
        let mut usual = Vec::new();
        let mut is_placed = vec![false; self.children.len()];
        for (order, _) in orders {
            for (index, &child) in order.iter().enumerate() {
                if std::mem::replace(&mut is_placed[child], true) {
                    continue;
                }
                let place_of = |other: &usize| usual.iter().position(|placed| placed == other);
                let after_previous = order[..index].last().and_then(place_of).map(|at| at + 1);
                let before_next = || order[index + 1..].iter().find_map(place_of);
                let place = after_previous.or_else(before_next).unwrap_or(usual.len());
                usual.insert(place, child);
            }
        }
        usual
    }
}
