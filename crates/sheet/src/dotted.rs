//! Gives the values in a record's groups columns of their own, such as `system.cost`.
//!
//! A dot that is part of a field's own name has a `\` before it.

use foldhash::HashSet;
use loreport_ir::{Model, Node, Str, TEXT, Value};

/// A group that lies deeper than this stays in one cell, since its headings would be unreadable.
const MAX_DEPTH: usize = 5;

/// `fields` with each group replaced by its values, other than the groups at the paths of `whole`.
pub(crate) fn spread(fields: &Node, whole: &[Vec<Str>], model: Model) -> Node {
    let mut flat = Vec::with_capacity(fields.children().len());
    add_values(fields, &mut Vec::new(), (whole, model), &mut flat);
    fields.with_value(Value::Map(flat.into()))
}

fn add_values<'a>(
    group: &'a Node,
    path: &mut Vec<&'a str>,
    rules: (&[Vec<Str>], Model),
    flat: &mut Vec<Node>,
) {
    // Only a record's own fields can repeat a name here, and then no group is spread.
    let is_clear = std::cell::LazyCell::new(|| has_distinct_names(group));
    for child in group.children() {
        path.push(&child.name);
        if is_spread(child, path, rules) && *is_clear {
            add_values(child, path, rules, flat);
        } else {
            flat.push(Node { name: join(path), ..child.clone() });
        }
        path.pop();
    }
}

fn is_spread(field: &Node, path: &[&str], (whole, model): (&[Vec<Str>], Model)) -> bool {
    let is_plain =
        |node: &Node| is_step(&node.name) && !node.name.starts_with('#') && node.name != "<<";
    matches!(&field.value, Value::Map(children) if !children.is_empty())
        && path.len() <= MAX_DEPTH
        && is_plain(field)
        && field.children().iter().all(is_plain)
        && (model == Model::Typed || field.elements().next().is_some())
        && !whole.iter().any(|other| other == path)
        && has_distinct_names(field)
}

fn has_distinct_names(group: &Node) -> bool {
    let mut names = HashSet::default();
    group.children().iter().all(|child| names.insert(&child.name))
}

/// The inverse of [`spread`]. A group that is also given whole gets the values among its own.
pub(crate) fn gather(row: Node, model: Model) -> Node {
    if row.children().iter().all(|field| !field.name.contains('.')) {
        return row;
    }
    let paths: Vec<_> = row.children().iter().map(|field| split(&field.name)).collect();
    let entries: Vec<_> = paths.iter().map(Vec::as_slice).zip(row.children()).collect();
    row.with_value(Value::Map(children(&entries, model).into()))
}

fn children(entries: &[(&[Str], &Node)], model: Model) -> Vec<Node> {
    let groups: HashSet<_> =
        entries.iter().filter(|(path, _)| path.len() > 1).map(|(path, _)| &path[0]).collect();
    let (mut done, mut children) = (HashSet::default(), Vec::new());
    for &(path, field) in entries {
        // A value where there is also a group stays beside it, so that the clash is seen.
        let clashes = |(path, field): &(&[Str], &Node)| {
            path.len() == 1 && !can_hold_fields(&field.value, model)
        };
        if !groups.contains(&path[0]) || clashes(&(path, field)) {
            children.push(Node { name: path[0].clone(), ..field.clone() });
        } else if done.insert(&path[0]) {
            let own = || entries.iter().filter(|entry| entry.0[0] == path[0] && !clashes(entry));
            let parts: Vec<_> = own()
                .filter(|(path, _)| path.len() > 1)
                .map(|&(path, field)| (&path[1..], field))
                .collect();
            let mut inside = self::children(&parts, model);
            for (_, whole) in own().filter(|(path, _)| path.len() == 1) {
                let text = whole
                    .as_text()
                    .filter(|text| !text.is_empty())
                    .map(|text| Node::leaf(TEXT, text));
                let more = whole.children().iter().filter(|more| !inside.contains(more)).cloned();
                inside.splice(..0, more.chain(text).collect::<Vec<_>>());
            }
            let value = if model == Model::Markup {
                Value::markup(inside)
            } else {
                Value::Map(inside.into())
            };
            children.push(Node::new(path[0].clone(), value).at(field.span));
        }
    }
    children
}

fn can_hold_fields(value: &Value, model: Model) -> bool {
    model == Model::Markup || matches!(value, Value::Map(_) | Value::Null)
}

fn is_step(name: &str) -> bool {
    !name.is_empty() && name.trim() == name
}

fn join(path: &[&str]) -> Str {
    match path {
        [only] if !only.contains('.') || split(only) == [*only] => (*only).into(),
        _ => path
            .iter()
            .map(|name| name.replace('\\', "\\\\").replace('.', "\\."))
            .collect::<Vec<_>>()
            .join(".")
            .into(),
    }
}

/// The names in a heading. One such as `Wt.` or `No. of uses` is a single name.
pub(crate) fn split(heading: &str) -> Vec<Str> {
    let (mut path, mut name, mut letters) = (Vec::new(), Str::default(), heading.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '.' => path.push(std::mem::take(&mut name)),
            '\\' => name.push(letters.next().unwrap_or(letter)),
            _ => name.push(letter),
        }
    }
    path.push(name);
    let is_path =
        heading.contains('.') && (path.len() == 1 || path.iter().all(|name| is_step(name)));
    if is_path { path } else { vec![heading.into()] }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::parse_value;

    #[test]
    fn groups_are_spread_and_come_back() {
        for (text, headings) in [
            ("(a: 1, b: (c: 2, d: (e: [3])), f: ())", "a b.c b.d.e f"),
            (r#"("a.b": 1, a: (b: 2, "c.d": 3), "Wt.": 4)"#, r"a\.b a.b a.c\.d Wt."),
            ("(a: (b: 1, b: 2), kept: (c: 3))", "a kept"),
            ("(a: (b: 1), a: (b: 2))", "a a"),
        ] {
            let fields = Node::new("item", parse_value(text, Model::Typed).unwrap());
            let flat = spread(&fields, &[vec!["kept".into()]], Model::Typed);
            let names: Vec<_> = flat.children().iter().map(|field| field.name.as_str()).collect();
            assert_eq!(names.join(" "), headings);
            assert_eq!(gather(flat, Model::Typed), fields);
        }
    }
}
