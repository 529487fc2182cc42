//! What the game would reject or silently ignore.

mod constraint;
mod dict;
mod events;
mod markers;
mod names;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Checker, Dataset, Diagnostic, FindingList, Node, Record, Span, Value};

use crate::file::CONTENT;
use crate::file_name::FileRole;
use crate::schema::{dict_fields, display_names};

pub(crate) fn check(dataset: &Dataset, checker: &dyn Checker) -> Vec<Diagnostic> {
    let mut found = FindingList::default();
    for file in dataset.records.iter().filter(|record| record.is_document()) {
        if is_native(checker) {
            found.extend(unloadable(file.fields.span, checker));
        }
        found.extend(file.fields.child(CONTENT).map(|content| {
            let message = "the file must be one object with a key for each id";
            Diagnostic::error("wrong-type", message).on(file, content)
        }));
    }
    found.extend(repeated_ids(dataset, checker));
    dict::check(dataset, &mut found);
    names::check(dataset, &mut found);
    events::check(dataset, checker, &mut found);
    found.into_vec()
}

fn is_native(checker: &dyn Checker) -> bool {
    !checker.documents().is_empty()
}

/// Why the game cannot load the file that `span` is in. It opens every file as plain UTF-8.
fn unloadable(span: Span, checker: &dyn Checker) -> Option<Diagnostic> {
    if let Some(encoding) = checker.other_encoding(span) {
        let message = format!("the file is in {encoding}, and the game can only load UTF-8");
        return Some(Diagnostic::error("not-utf8", message).help("save it as UTF-8").at(span));
    }
    checker.has_bom(span).then(|| {
        Diagnostic::warning("byte-order-mark", "the game cannot load a file that starts with a BOM")
            .help("save it as UTF-8 without a byte order mark")
            .at(span)
    })
}

fn repeated_ids(dataset: &Dataset, checker: &dyn Checker) -> Vec<Diagnostic> {
    let mut first_uses = HashMap::new();
    let mut found = Vec::new();
    for record in dataset.items() {
        let in_dict = is_in_dict(record).then_some((FileRole::Dict, &record.fields));
        let names = display_names(&record.fields).iter();
        for (role, node) in
            names.map(|language| (FileRole::Names(language.name.clone()), language)).chain(in_dict)
        {
            let id = record.key();
            let Some(earlier) = first_uses.insert((role.clone(), id), node.span) else { continue };
            let line = checker.line(earlier).map(|line| format!(", on line {line}"));
            let message = format!("`{id}` is already in the {role}{}", line.unwrap_or_default());
            let help = "the game keeps only the last; remove one, or give it another id";
            found.push(about(record, node, Diagnostic::error("duplicate-id", message).help(help)));
        }
    }
    found
}

fn is_in_dict(record: &Record) -> bool {
    dict_fields(&record.fields).next().is_some()
}

fn has_dict(dataset: &Dataset) -> bool {
    let is_dict = |record: &Record| {
        record.is_document() && FileRole::stated(&record.fields) == Some(FileRole::Dict)
    };
    dataset.records.iter().any(is_dict) || dataset.items().any(is_in_dict)
}

/// The value that the game sees, which is the last where a key repeats.
fn effective<'a>(object: &'a Node, key: &str) -> Option<&'a Node> {
    object.children().iter().rfind(|child| child.name == key)
}

/// The texts in the list under `key`.
fn words<'a>(object: &'a Node, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    effective(object, key).map_or(&[][..], Node::children).iter().filter_map(Node::as_text)
}

fn is_list_of_text(node: &Node) -> bool {
    matches!(&node.value, Value::List(items) if items.iter().all(|item| item.as_text().is_some()))
}

/// Points `problem` at a node of a place, and names the place by its id: a display name need not
/// be unique, and is not in the dict.
fn about(record: &Record, node: &Node, problem: Diagnostic) -> Diagnostic {
    Diagnostic { record: Some(record.key().to_owned()), ..problem.on(record, node) }
}
