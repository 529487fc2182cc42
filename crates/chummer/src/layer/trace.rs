//! What became of each element of an amend file, noted while the file is carried out.

use loreport_ir::Node;
use loreport_ir::wording::plural;

use crate::layer::controls::{FILTER, Operation};
use crate::layer::tree::{Id, Tree};
use crate::layer::xpath::Filter;

/// The level of a path at which the records stand, under their section.
pub(super) const RECORDS: usize = 1;

/// What became of one element of an amend file.
#[derive(Default)]
pub(super) struct Trace {
    pub(super) parents: usize,
    pub(super) targets: usize,
    /// This element selected nothing, so it or an edit inside it had no target.
    pub(super) has_missed: bool,
    /// Chummer added an empty element in place of the target that it missed.
    pub(super) added_empty_element: bool,
    /// It selected nothing and was added instead.
    pub(super) was_added: bool,
    /// This element has no key, so it changed every record or item that has its tag.
    pub(super) is_sweeping: bool,
    pub(super) has_wiped_section: bool,
    /// Its pattern changed none of its targets.
    pub(super) is_idle: bool,
}

impl Trace {
    pub(super) fn found(&mut self, parents: usize, targets: usize) {
        (self.parents, self.targets) = (parents, targets);
    }

    pub(super) fn missed(&mut self, added_empty_element: bool) {
        self.has_missed = true;
        self.added_empty_element |= added_empty_element;
    }

    pub(super) fn is_remarkable(&self) -> bool {
        self.has_missed
            || self.was_added
            || self.is_sweeping
            || self.has_wiped_section
            || self.is_idle
    }

    /// Notes that the last element of `path` is about to change `targets`, or to add something.
    pub(super) fn changing(path: &mut [AmendStep<'_>], tree: &Tree, targets: &[Id]) {
        let Some(element) = path.last().map(|last| last.element) else { return };
        let operation = Operation::of(element);
        if let [section] = path {
            let has_records = |&id: &Id| tree.elements(id).next().is_some();
            section.trace.has_wiped_section =
                operation.is_none() && targets.iter().any(has_records);
        }
        // With a filter (even an empty one) or a pattern, changing every item is deliberate.
        let is_aimed = |level: &AmendStep<'_>| {
            !level.filter.is_empty() || level.element.child(FILTER).is_some()
        };
        let first_unaimed = path.iter().rposition(is_aimed).map_or(RECORDS, |aimed| aimed + 1);
        let takes_text_for_key = operation == Some(Operation::Remove) && !element.text().is_empty();
        let sweeping = (first_unaimed..path.len()).find(|&level| {
            let AmendStep { element, trace, .. } = &path[level];
            let is_list = || path[0].element.name == plural(&element.name) && trace.targets > 0;
            match level {
                RECORDS => trace.targets > trace.parents || is_list(),
                _ => trace.targets > trace.parents && (operation.is_none() || takes_text_for_key),
            }
        });
        if let Some(level) = sweeping
            && operation != Some(Operation::RegexReplace)
        {
            path[level].trace.is_sweeping = true;
        }
    }
}

/// One step of the path to the element being carried out.
pub(super) struct AmendStep<'a> {
    pub(super) element: &'a Node,
    pub(super) filter: Filter,
    pub(super) trace: Trace,
}
