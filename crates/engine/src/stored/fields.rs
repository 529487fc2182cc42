//! A tree of fields as plain JSON, and back.
//!
//! A JSON object holds each key once. So a name that may repeat holds a list, and children that
//! still do not fit go in order into `#children`, a list of objects with one key each.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Model, Node, Number, Result, Schema, Value};

use crate::stored::invalid;

const CHILDREN: &str = "#children";

/// The key of an object that stands for a number that JSON lacks, such as YAML's `.inf`.
const NUMBER: &str = "#number";

/// The plain form of `node`'s value. `path` leads to its parent.
pub(crate) fn to_plain<'a>(node: &'a Node, path: &mut Vec<&'a str>, schema: &dyn Schema) -> Value {
    let children = match &node.value {
        Value::Map(children) | Value::List(children) => children,
        Value::Number(number) if !number.is_finite() => {
            return Node::map("", [Node::leaf(NUMBER, number.as_str())]).value;
        }
        scalar => return scalar.clone(),
    };
    path.push(&node.name);
    let plain = match node.value {
        Value::List(_) => list(children, path, schema),
        _ => object(children, path, schema),
    };
    path.pop();
    plain
}

fn list<'a>(items: &'a [Node], path: &mut Vec<&'a str>, schema: &dyn Schema) -> Value {
    Node::list("", items.iter().map(|item| to_plain(item, path, schema))).value
}

fn object<'a>(children: &'a [Node], path: &mut Vec<&'a str>, schema: &dyn Schema) -> Value {
    let runs = children.chunk_by(|a, b| a.name == b.name).map(|run| {
        path.push(&run[0].name);
        let repeats = schema.model() == Model::Markup && schema.traits(path).repeats;
        path.pop();
        (run, repeats)
    });
    let runs: Vec<_> = runs.collect();
    let mut counts = HashMap::new();
    if runs.len() > 1 {
        runs.iter().for_each(|(run, _)| *counts.entry(&run[0].name).or_insert(0) += 1);
    }
    let misfits = |&(run, repeats): &(&[Node], bool)| {
        let name = &run[0].name;
        (run.len() > 1 && !repeats)
            || counts.get(name).is_some_and(|&count| count > 1)
            || [CHILDREN, NUMBER].contains(&name.as_str())
    };
    let (first, last) = (runs.iter().position(misfits), runs.iter().rposition(misfits));
    let mut entries = Vec::with_capacity(runs.len());
    let mut ordered = Vec::new();
    for (index, &(run, repeats)) in runs.iter().enumerate() {
        let mut entry = |node: &'a Node| Node::new(node.name.clone(), to_plain(node, path, schema));
        if first.is_some_and(|first| first <= index) && Some(index) <= last {
            ordered.extend(run.iter().map(|node| Node::map("", [entry(node)]).value));
        } else if repeats {
            entries.push(Node::new(run[0].name.clone(), list(run, path, schema)));
        } else {
            entries.push(entry(&run[0]));
        }
        if Some(index) == last {
            entries.push(Node::list(CHILDREN, std::mem::take(&mut ordered)));
        }
    }
    Value::Map(entries.into())
}

/// The value that `plain` stands for.
pub(crate) fn from_plain(plain: &Node, model: Model) -> Result<Value> {
    let is_markup = model == Model::Markup;
    Ok(match &plain.value {
        Value::Map(entries) => {
            if let [only] = &entries[..]
                && only.name == NUMBER
                && let Some(number) = Number::parse(only.text())
            {
                return Ok(Value::Number(number));
            }
            let mut children = Vec::with_capacity(entries.len());
            entries.iter().try_for_each(|entry| add_entry(entry, model, &mut children))?;
            if is_markup { Value::markup(children) } else { Value::Map(children.into()) }
        }
        Value::List(_) if is_markup => {
            return Err(invalid(plain, "this format has no list directly inside a list"));
        }
        Value::List(items) => {
            let items = items.iter().map(|item| Ok(item.with_value(from_plain(item, model)?)));
            Value::List(items.collect::<Result<_>>()?)
        }
        // Markup has only text, and whoever types `14` for a page means the same.
        Value::Null if is_markup => Value::from(""),
        scalar if is_markup => Value::from(scalar.scalar().unwrap_or_default()),
        scalar => scalar.clone(),
    })
}

fn add_entry(entry: &Node, model: Model, children: &mut Vec<Node>) -> Result<()> {
    let mut add = |name: &loreport_ir::Str, plain: &Node| -> Result<()> {
        children.push(Node::new(name.clone(), from_plain(plain, model)?).at(plain.span));
        Ok(())
    };
    match &entry.value {
        Value::List(items) if entry.name == CHILDREN => {
            items.iter().try_for_each(|item| match &item.value {
                Value::Map(keys) => keys.iter().try_for_each(|key| add(&key.name, key)),
                _ => Err(invalid(item, "each item of `#children` must be an object with one key")),
            })
        }
        Value::List(items) if model == Model::Markup => {
            items.iter().try_for_each(|item| add(&entry.name, item))
        }
        _ => add(&entry.name, entry),
    }
}
