//! Mentors that stand where Chummer does not look: it reads only `chummer/mentors/mentor`.

use foldhash::HashSet;
use loreport_ir::{Diagnostic, SECTION_FIELD};

use super::Rules;
use crate::MENTOR;

const MENTORS: &str = "mentors";

impl Rules<'_> {
    pub(super) fn placement(&mut self) {
        let mut others = HashSet::from_iter([MENTOR]);
        for record in self.dataset.items() {
            match record.fields.text_of(SECTION_FIELD) {
                Some(MENTORS) if record.kind() != MENTOR => {
                    let message = format!("Chummer reads no `<{}>` in `<mentors>`", record.kind());
                    let finding = Diagnostic::warning("unknown-section", message);
                    self.report(record, &record.fields, finding.help("call it `<mentor>`"));
                }
                Some(section) if record.kind() == MENTOR => drop(others.insert(section)),
                _ => {}
            }
        }
        let Some(document) = self.dataset.document() else { return };
        let sections = document.fields.elements().filter(|section| section.name != MENTORS);
        for section in sections.filter(|section| others.contains(section.name.as_str())) {
            let help = match section.name.as_str() {
                MENTOR => "put it inside `<mentors>`",
                _ => "call this section `<mentors>`",
            };
            let message = "Chummer reads mentors and paragons only in `<mentors>`";
            self.report(
                document,
                section,
                Diagnostic::warning("unknown-section", message).help(help),
            );
        }
    }
}
