//! Finds the entries of a language file that translate nothing.

use loreport_ir::wording::shorten;
use loreport_ir::{Diagnostic, Node, Span};

use crate::ROOT;

use crate::language::{ItemIndex, NESTED, english};

/// A finding for each entry of `language` that translates something in `old`, a version of the
/// data file `table`, and nothing in `new`.
pub fn orphaned_translations(
    language: &Node,
    table: &str,
    old: &Node,
    new: &Node,
) -> Vec<Diagnostic> {
    let file = format!("{table}.xml");
    let mut found = Vec::new();
    for part in language.all(ROOT).filter(|part| part.text_of("@file") == Some(&file)) {
        for section in part.elements() {
            orphans(section, [old, new], None, &mut found);
        }
    }
    found
}

fn orphans(list: &Node, parents: [&Node; 2], record: Option<&str>, found: &mut Vec<Diagnostic>) {
    let [old, new] = parents.map(|parent| ItemIndex::under(parent, &list.name));
    for entry in list.elements() {
        let Some(was) = old.find(entry) else { continue };
        let name = english(entry);
        let record = record.unwrap_or(name);
        match new.find(entry) {
            Some(now) => (entry.elements().filter(|child| NESTED.contains(&&*child.name)))
                .for_each(|nested| orphans(nested, [was, now], Some(record), found)),
            None => found.push(orphan(&entry.name, name, record, entry.span)),
        }
    }
}

fn orphan(tag: &str, name: &str, record: &str, span: Span) -> Diagnostic {
    let message =
        format!("the {tag} \"{}\" is gone or renamed, so its translation is lost", shorten(name));
    let problem = Diagnostic::warning("orphaned-translation", message)
        .about([name])
        .help("give the entry the new English name, or delete it");
    Diagnostic { record: Some(record.to_owned()), ..problem.at(span) }
}
