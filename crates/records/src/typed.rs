//! Lifts records out of JSON and YAML, and puts them back.
//!
//! A record has its object's fields. An entry of an object also has `#key`, and one that is no
//! object has `#value` in place of fields. A key of the file's own that starts with `#` gets another.

use foldhash::HashSet;
use loreport_ir::entry::Ledger;
use loreport_ir::{DOCUMENT, Dataset, Node, Record, Result, Str, TAG, VALUE, Value};

use crate::sections::{KEY_FIELD, SECTIONS_FIELD, Sections};
use crate::unwritable;

/// The document's fields, in which each section is empty, and the fields of each record.
pub(crate) fn lift(root: &Node, sections: &Sections) -> (Node, Vec<Node>) {
    let mut frame = root.clone();
    let mut records = Vec::new();
    for section in sections.iter() {
        let container = section.path.iter().try_fold(&mut frame, |node, key| node.child_mut(key));
        if let Some(container) = container.filter(|node| !node.children().is_empty()) {
            records.extend(entries(container, &section.kind));
            container.children_mut().clear();
        }
    }
    (Node::map(DOCUMENT, fields(&frame)).at(root.span), records)
}

/// The fields of each record in a list or an object.
pub(crate) fn entries(container: &Node, kind: &str) -> Vec<Node> {
    let has_keys = matches!(container.value, Value::Map(_));
    let record = |entry: &Node| {
        let key = has_keys.then(|| Node::leaf(KEY_FIELD, entry.name.clone()).at(entry.span));
        Node::map(kind, key.into_iter().chain(fields(entry))).at(entry.span)
    };
    container.children().iter().map(record).collect()
}

pub(crate) fn fields(entry: &Node) -> Vec<Node> {
    let Value::Map(fields) = &entry.value else {
        return vec![Node { name: VALUE.into(), ..entry.clone() }];
    };
    let escaped = |field: &Node| {
        let escape =
            if field.name.starts_with('#') && entry.value.tag().is_none() { "#" } else { "" };
        Node { name: Str::from(escape) + &field.name, ..field.clone() }
    };
    fields.iter().map(escaped).collect()
}

/// The inverse of [`lift`].
pub(crate) fn put_back(dataset: &Dataset, sections: &Sections) -> Result<Node> {
    let mut root = Node::new("", dataset.document().map(value).transpose()?.unwrap_or_default());
    for section in sections.iter() {
        let records: Vec<_> = dataset.of_kind(&section.kind).collect();
        let Some(first) = records.first() else { continue };
        let Some(container) = make_path(&mut root, &section.path) else {
            return Err(unwritable(first, "belongs in a part of the file that is no object").into());
        };
        if container.value == Value::Null {
            let has_keys = records.iter().any(|record| record.fields.child(KEY_FIELD).is_some());
            let none = Vec::new().into();
            container.value = if has_keys { Value::Map(none) } else { Value::List(none) };
        }
        let has_keys = match container.value {
            Value::Map(_) => true,
            Value::List(_) => false,
            _ => return Err(unwritable(first, "belongs where the file has a single value").into()),
        };
        for record in records {
            container.children_mut().push(entry(record, has_keys)?);
        }
    }
    if dataset.records.is_empty() {
        root.value = Value::List(Vec::new().into());
    }
    Ok(root)
}

/// The node at `path`, made as null if it is missing. `None` if something else is in the way.
fn make_path<'a>(root: &'a mut Node, path: &[Str]) -> Option<&'a mut Node> {
    path.iter().try_fold(root, |node, key| {
        if !matches!(node.value, Value::Map(_) | Value::Null) {
            return None;
        }
        if node.child(key).is_none() {
            node.children_mut().push(Node::new(key.clone(), Value::Null));
        }
        node.child_mut(key)
    })
}

fn entry(record: &Record, has_keys: bool) -> Result<Node> {
    let name = match (record.fields.child(KEY_FIELD), has_keys) {
        (Some(key), true) if key.value.scalar().is_some() => key.text(),
        (None, false) => "",
        (_, true) => {
            let problem = unwritable(record, "needs a `#key`");
            return Err(problem.help("give it the word that the file is to list it under").into());
        }
        (Some(_), false) => return Err(unwritable(record, "is in a list, and has a `#key`").into()),
    };
    Ok(Node::new(name, value(record)?).at(record.fields.span))
}

pub(crate) fn value(record: &Record) -> Result<Value> {
    let is_own = |field: &&Node| field.name != KEY_FIELD && field.name != SECTIONS_FIELD;
    let own: Vec<_> = record.fields.children().iter().filter(is_own).collect();
    match own[..] {
        [only] if only.name == VALUE => return Ok(only.value.clone()),
        [tag, only] | [only, tag] if tag.name == TAG && only.name == VALUE => {
            return Ok(only.value.clone().tagged(tag.clone()));
        }
        _ if own.iter().any(|field| field.name == VALUE) => {
            let problem = unwritable(record, "has both a `#value` and fields");
            return Err(problem.help("keep one or the other").into());
        }
        _ => {}
    }
    let unescaped = |field: &Node| match field.name.strip_prefix("##") {
        Some(rest) => Node { name: format!("#{rest}").into(), ..field.clone() },
        None => field.clone(),
    };
    let (tags, fields): (Vec<_>, Vec<_>) = own.into_iter().partition(|field| field.name == TAG);
    Ok(Value::Map(tags.into_iter().chain(fields).map(unescaped).collect()))
}

/// `node` as JSON can hold it: without tags, and with each merge key replaced by what it brings.
pub(crate) fn for_json(node: &Node, ledger: &mut Ledger<'_>) -> Node {
    let mut plain = node.with_value(node.value.untagged());
    if plain.children().is_empty() {
        return plain;
    }
    let mut names: HashSet<_> = plain.children().iter().map(|child| child.name.clone()).collect();
    let mut children = Vec::new();
    let is_map = matches!(plain.value, Value::Map(_));
    let own = if is_map { node.children() } else { plain.children() };
    for child in own.iter().filter(|child| child.name != TAG) {
        let Some(maps) = child.merged_maps() else {
            children.push(for_json(child, ledger));
            continue;
        };
        ledger.approximate(child, "JSON has no merge keys, so the fields are written out");
        for map in maps {
            let brought = for_json(map, ledger);
            children.extend(
                brought.children().iter().filter(|field| names.insert(field.name.clone())).cloned(),
            );
        }
    }
    *plain.children_mut() = children;
    plain
}
