//! Categories, which a file declares for its own records.

use loreport_ir::wording::closest;
use loreport_ir::{Diagnostic, Node, Record, Severity};

use super::Rules;
use crate::{MENTOR, SR4, SR5};

impl Rules<'_> {
    pub(super) fn categories(&mut self) {
        // A layer may use the categories of the file that it is applied to.
        if self.layer.is_some() {
            return;
        }
        let Some(document) = self.dataset.document() else { return };
        let sections = || document.fields.all("categories");
        let declared: foldhash::HashSet<_> =
            sections().flat_map(Node::elements).map(Node::text).collect();
        let Some(main_kind) = self.dataset.items().next().map(Record::kind) else { return };
        if sections().next().is_none() && (main_kind != MENTOR || self.dataset.dialect != SR4) {
            return;
        }
        for record in self.dataset.of_kind(main_kind) {
            let Some(category) = record.fields.child("category") else { continue };
            if declared.contains(category.text()) {
                continue;
            }
            let near = closest(category.text(), declared.iter().copied());
            let severity = match (main_kind, near) {
                // The older programs list mentors by category. Chummer5a never reads it.
                (MENTOR, _) if self.dataset.dialect != SR5 => Severity::Error,
                (MENTOR, _) | (_, Some(_)) => Severity::Warning,
                // Other tables park records in an undeclared category to keep them off the lists.
                (_, None) => continue,
            };
            let message = format!("the category `{}` is not declared", category.text());
            let finding = Diagnostic::new(severity, "undeclared-category", message);
            let finding = finding.help("add it to `<categories>`").suggest(category.text(), near);
            self.report(record, category, finding);
        }
    }
}
