//! Applies the map's translations: to entries between games, and to records within a format.

use foldhash::HashSet;
use loreport_ir::entry::{Entry, Ledger, Text};
use loreport_ir::map::Table;
use loreport_ir::{Dataset, Format, Node, Number, Value};

use super::route::identified;

pub(super) fn reword_entry(entry: &mut Entry, ledger: &mut Ledger<'_>) {
    let mut reword = |table, text: &mut Text| {
        if let Some(new) = ledger.translate(table, &text.value) {
            text.value = new;
        }
    };
    entry.category.iter_mut().for_each(|it| reword(Table::Categories, it));
    entry.book.iter_mut().for_each(|it| reword(Table::Books, it));
    entry.tags.iter_mut().for_each(|it| reword(Table::Tags, it));
    entry.modifiers.iter_mut().for_each(|it| reword(Table::Skills, &mut it.subject));
    let among = entry.availability.iter_mut().flat_map(|it| &mut it.value.among);
    among.for_each(|it| reword(Table::Availability, it));
}

/// `dataset` in the map's vocabulary, and how many values changed.
pub(super) fn reword_dataset(
    format: &dyn Format,
    dataset: &Dataset,
    ledger: &mut Ledger<'_>,
) -> (Dataset, usize) {
    let mut rewording = Rewording { format, ledger, count: 0 };
    let records = dataset.records.iter().map(|record| {
        rewording.node(&record.fields, &mut Vec::new()).unwrap_or_else(|| record.fields.clone())
    });
    (identified(format, dataset, records), rewording.count)
}

struct Rewording<'r, 'l> {
    format: &'r dyn Format,
    ledger: &'r mut Ledger<'l>,
    count: usize,
}

impl Rewording<'_, '_> {
    /// `node` reworded, or `None` if nothing in it changes.
    fn node<'n>(&mut self, node: &'n Node, path: &mut Vec<&'n str>) -> Option<Node> {
        path.push(&node.name);
        let reworded = match node.value.scalar() {
            Some(text) => self.scalar(node, text, path),
            None => self.container(node, path),
        };
        path.pop();
        reworded
    }

    fn scalar(&mut self, node: &Node, text: &str, path: &[&str]) -> Option<Node> {
        let new = self.format.reword(path, text, self.ledger).filter(|new| new != text)?;
        self.count += 1;
        let number = Number::parse(&new).filter(|_| matches!(node.value, Value::Number(_)));
        Some(node.with_value(number.map_or_else(|| new.as_str().into(), Value::Number)))
    }

    fn container<'n>(&mut self, node: &'n Node, path: &mut Vec<&'n str>) -> Option<Node> {
        let old = node.children();
        let new: Vec<_> = old.iter().map(|child| self.node(child, path)).collect();
        new.iter().flatten().next()?;
        // Two words that become one are listed once. Repeats that were there before stay.
        let kept = old.iter().zip(&new).filter(|(_, new)| new.is_none());
        let mut listed: HashSet<_> = kept.map(|(old, _)| old).collect();
        let children = old.iter().zip(&new).filter_map(|(old, new)| match new {
            Some(word) if word.value.scalar().is_some() && !listed.insert(word) => None,
            _ => Some(new.as_ref().unwrap_or(old).clone()),
        });
        let mut reworded = node.clone();
        *reworded.children_mut() = children.collect();
        Some(reworded)
    }
}
