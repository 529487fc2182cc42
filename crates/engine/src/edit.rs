//! Edits that a program makes to a dataset. A record is named by its key or its label, and a field
//! by the name of the first child to take at each level.

use loreport_ir::{
    Diagnostic, Error, Model, Node, Number, Record, Result, Schema, Value, usual_position,
};

use crate::Input;

/// Sets the text of a field that exists. A number or a boolean keeps its type if it can.
pub fn set(input: &mut Input, record: &str, path: &[&str], text: &str) -> Result<()> {
    let edited = edit_fields(input, record, |fields, _| {
        let field = path.iter().try_fold(fields, |node, name| node.child_mut(name))?;
        field.value.scalar()?;
        field.value = value_like(Some(&field.value), text);
        Some(())
    });
    edited
        .ok_or_else(|| not_found(format!("\"{record}\" has no plain field `{}`", path.join(" > "))))
}

/// Adds a field in its usual place, and any container on the way to it that is missing. It gets the
/// type that the field has in other records.
pub fn add_field(input: &mut Input, record: &str, path: &[&str], text: &str) -> Result<()> {
    let index = position(input, record).ok_or_else(|| no_record(record))?;
    let value = value_like(example(input, input.dataset.records[index].kind(), path), text);
    let edited = edit_fields(input, record, |fields, schema| insert(fields, path, value, schema));
    edited.ok_or_else(|| {
        let message = format!("\"{record}\" cannot take another field `{}`", path.join(" > "));
        Diagnostic::error("unwritable", message).help("set the field that is there").into()
    })
}

/// Removes a field, with all that it holds.
pub fn remove_field(input: &mut Input, record: &str, path: &[&str]) -> Result<()> {
    let edited = edit_fields(input, record, |fields, schema| {
        let (name, parents) = path.split_last()?;
        let parent = parents.iter().try_fold(fields, |node, name| node.child_mut(name))?;
        parent.remove(name)?;
        // An element without children is empty text, and that is how it will read back.
        if !parents.is_empty() && schema.model() == Model::Markup {
            parent.value = Value::markup(parent.children().to_vec());
        }
        Some(())
    });
    edited.ok_or_else(|| not_found(format!("\"{record}\" has no field `{}`", path.join(" > "))))
}

/// Adds a record after the last of its kind, with these plain fields and any that the game requires.
pub fn add_record(input: &mut Input, kind: &str, fields: &[(&str, &str)]) {
    let field = |&(name, text): &(&str, &str)| {
        Node::new(name, value_like(example(input, kind, &[name]), text))
    };
    let fields = Node::map(kind, fields.iter().map(field));
    let schema = input.schema();
    let fields = schema.complete(&fields, None).unwrap_or(fields);
    let records = &mut input.dataset.records;
    let last = records.iter().rposition(|record| record.kind() == kind);
    let last = last.or_else(|| records.iter().rposition(|record| !record.is_document()));
    records.insert(last.map_or(0, |last| last + 1), Record::new(fields, schema.as_ref()));
}

/// Removes a record.
pub fn remove_record(input: &mut Input, record: &str) -> Result<()> {
    let index = position(input, record).ok_or_else(|| no_record(record))?;
    input.dataset.records.remove(index);
    Ok(())
}

fn position(input: &Input, name: &str) -> Option<usize> {
    input.dataset.records.iter().position(|record| record.key() == name || record.label() == name)
}

/// Runs `edit` on a copy of the record's fields, which replaces them only if the edit succeeds.
fn edit_fields(
    input: &mut Input,
    record: &str,
    edit: impl FnOnce(&mut Node, &dyn Schema) -> Option<()>,
) -> Option<()> {
    let (index, schema) = (position(input, record)?, input.schema());
    let mut fields = input.dataset.records[index].fields.clone();
    edit(&mut fields, schema.as_ref())?;
    input.dataset.records[index] = Record::new(fields, schema.as_ref());
    Some(())
}

fn insert(fields: &mut Node, path: &[&str], value: Value, schema: &dyn Schema) -> Option<()> {
    let (name, parents) = path.split_last()?;
    let kind = fields.name.clone();
    let (mut parent, mut parent_path) = (fields, vec![kind.as_str()]);
    for name in parents {
        if parent.child(name).is_none() {
            add_child(parent, &parent_path, Node::map(*name, []), schema)?;
        }
        parent = parent.child_mut(name)?;
        parent_path.push(name);
    }
    add_child(parent, &parent_path, Node::new(*name, value), schema)
}

/// Adds `child` in its usual place. `None` if `parent`, which is at `path`, cannot take it.
fn add_child(parent: &mut Node, path: &[&str], child: Node, schema: &dyn Schema) -> Option<()> {
    let is_list = matches!(parent.value, Value::List(_));
    let holds_a_value = parent.value.scalar().is_some_and(|text| !text.is_empty());
    let is_taken =
        !is_list && schema.model() == Model::Typed && parent.child(&child.name).is_some();
    // The items of a list have no names, and nothing else lacks one.
    if holds_a_value || is_taken || is_list != child.name.is_empty() {
        return None;
    }
    let position = usual_position(schema.usual_order(path), parent.children(), &child.name);
    parent.children_mut().insert(position, child);
    Some(())
}

/// The value at `path` in the first record of `kind` that has one.
fn example<'a>(input: &'a Input, kind: &'a str, path: &[&str]) -> Option<&'a Value> {
    input
        .dataset
        .of_kind(kind)
        .find_map(|record| record.fields.find(path))
        .map(|field| &field.value)
}

/// `text` with the type of `example`, if it can be read as that.
fn value_like(example: Option<&Value>, text: &str) -> Value {
    let typed = match example {
        Some(Value::Number(_)) => Number::parse(text).map(Value::Number),
        Some(Value::Bool(_)) => text.parse().ok().map(Value::Bool),
        _ => None,
    };
    typed.unwrap_or_else(|| text.into())
}

fn no_record(name: &str) -> Error {
    not_found(format!("there is no record \"{name}\""))
}

fn not_found(message: String) -> Error {
    Diagnostic::error("not-found", message).into()
}
