//! Finds a field or a list's item that one record has twice, where no other record does.

use foldhash::HashSet;
use loreport_ir::{Diagnostic, Node, Record, Value};

use super::Judge;
use crate::{Field, Form};

/// An item with fewer values than this may well be meant twice, as two of the same die are.
const SMALLEST_COPY: usize = 3;

impl<'a> Judge<'a> {
    /// Judges the children of `node` by whether they repeat.
    pub(super) fn repeats(&mut self, record: &Record, node: &Node, field: &'a Field) {
        if let Value::List(items) = &node.value {
            let mut seen = HashSet::default();
            let is_judged = self.own == 1 && self.others(field.list) >= self.witnesses.presence;
            let mut large = items.iter().filter(|item| {
                is_judged
                    && matches!(&item.value, Value::Map(fields) if fields.len() >= SMALLEST_COPY)
            });
            if let Some(copy) = large.find(|item| !seen.insert(*item)) {
                let message = format!(
                    "`{}` has this item twice, where {} no item twice",
                    node.name,
                    self.others_have(self.others(field.list))
                );
                let finding = Diagnostic::warning("duplicate-item", message)
                    .help("remove the copy, or change it");
                self.copies.entry(field).or_default().push(finding.on(record, copy));
            }
            return;
        }
        let is_single = |child: &&Field| {
            child.repeated.count() == self.own
                && child.form() == Form::Scalar
                && child.presence() >= 0.9
                && self.others(child.records) >= self.witnesses.presence
        };
        // A parent with one kind of child is a list, however short it is elsewhere. JSON's repeated
        // keys are for its format to report.
        if field.children.len() < 2 || self.schema.model() != loreport_ir::Model::Markup {
            return;
        }
        let (mut seen, mut found) = (HashSet::default(), Vec::new());
        for second in node.elements().filter(|child| !seen.insert(&child.name)) {
            let Some(known) = field.child(&second.name).filter(is_single) else { continue };
            let others = self.others_have(self.others(known.records));
            let message = format!("`{}` is here twice, where {others} it once", second.name);
            let finding =
                Diagnostic::warning("repeated-field", message).help("keep one of the two");
            found.push(finding.on(record, second));
        }
        self.found.extend(found);
    }
}
