//! The `type` attribute, without which Fantasy Grounds does not see a value.
//!
//! A cell shows the plain value. The types of a row's values go into one more cell, `#types`, so
//! that an edit keeps them and a table stands by itself. A value that has none there is given one.

use std::collections::BTreeMap;

use foldhash::HashMap;
use loreport_ir::{DOCUMENT, Node, Number, Record, Str, TEXT, Value};

use super::entry::usual_type;
use super::formatted::{self, LineForm};
use crate::{EFFECT, ID_FIELD, TYPE, label, prose};

pub(crate) const TYPES_FIELD: &str = "#types";

pub(crate) const NUMBER: &str = "number";
pub(crate) const FORMATTED: &str = "formattedtext";
const STRING: &str = "string";

/// Stands in `#types` for formatted text that is not made of paragraphs.
const BARE_FORMATTED: &str = "formattedtext without paragraphs";

/// Stands in `#types` for a list, whose entries are rows of their own, and fills its cell.
const LIST: &str = "(list)";

/// Empty elements that are flags, and not lists.
const FLAGS: [&str; 2] = ["public", "locked"];

/// `fields` with plain values, and their types in `#types`. Its prose has been printed.
pub(crate) fn strip(fields: &Node) -> Node {
    let mut paths_by_type: BTreeMap<Str, Vec<String>> = BTreeMap::new();
    let mut row = map_values(fields, &mut |path, field| {
        let (type_name, value) = plain(field, is_implied(fields, path))?;
        paths_by_type.entry(type_name).or_default().push(path.to_owned());
        Some(field.with_value(value))
    });
    if !paths_by_type.is_empty() {
        let groups =
            paths_by_type.iter().map(|(name, paths)| format!("{name}: {}", paths.join(" ")));
        row.children_mut().push(Node::leaf(TYPES_FIELD, groups.collect::<Vec<_>>().join("; ")));
    }
    row
}

/// The inverse of [`strip`].
pub(crate) fn restore(row: &Node) -> Node {
    let mut fields = row.clone();
    let Some(cell) = fields.remove(TYPES_FIELD) else { return fields };
    let mut types = HashMap::default();
    for (type_name, paths) in cell.text().split(';').filter_map(|group| group.rsplit_once(':')) {
        types.extend(paths.split_whitespace().map(|path| (path, type_name.trim())));
    }
    map_values(&fields, &mut |path, field| typed(field, types.get(path)?))
}

/// The types that the values of a database have.
#[derive(Default)]
pub(crate) struct ValueTypes {
    /// For each kind and path, how many values have each type. `None` counts those that state none.
    counts: HashMap<(Str, String), BTreeMap<Option<Str>, usize>>,
}

impl ValueTypes {
    pub(crate) fn learn(records: &[Record]) -> Self {
        let mut habits = Self::default();
        for Record { fields, .. } in records {
            map_values(fields, &mut |path, field| {
                let counts = habits.counts.entry((fields.name.clone(), path.to_owned()));
                *counts.or_default().entry(field.text_of(TYPE).map(Str::from)).or_default() += 1;
                None
            });
        }
        habits
    }

    /// `fields` with a type for each value that lacks one: the type that it had `before`, or else
    /// the commonest in its column, or else the one that it looks like.
    pub(crate) fn supply(&self, fields: &Node, before: Option<&Node>) -> Node {
        // Such a record may be just as its file has it, and must then come back unchanged.
        let may_be_unedited = before.is_none() && fields.child(ID_FIELD).is_some();
        map_values(fields, &mut |path, field| {
            let steps: Vec<_> = path.split('/').collect();
            if let Some(old) = before.and_then(|before| before.find(&steps)) {
                let was_list = old.as_text() == Some("") && field.text() == LIST;
                return typed(field, if was_list { LIST } else { old.text_of(TYPE)? });
            }
            match self.counts.get(&(fields.name.clone(), path.to_owned())) {
                _ if fields.name == DOCUMENT => None,
                _ if field.text() == LIST => typed(field, LIST),
                Some(counts) if may_be_unedited && counts.contains_key(&None) => None,
                Some(counts) => {
                    let (commonest, _) = counts.iter().max_by_key(|(_, count)| **count)?;
                    typed(field, commonest.as_ref()?)
                }
                None if is_implied(fields, path) => None,
                None => typed(field, guess(field)?),
            }
        })
    }
}

fn guess(field: &Node) -> Option<&'static str> {
    Some(match field.as_text()? {
        "" => return None,
        _ if field.name == "text" => FORMATTED,
        // CoreRPG's cost is text, such as `5 gp`.
        text if is_number(text) && field.name != "cost" => NUMBER,
        _ => STRING,
    })
}

pub(crate) fn is_number(text: &str) -> bool {
    Number::parse(text.trim()).is_some_and(|number| number.is_finite())
}

/// Whether the field at `path` gets its type when it is written, as a `name` does.
fn is_implied(fields: &Node, path: &str) -> bool {
    fields.name != DOCUMENT && usual_type(path).is_some()
}

/// `fields` with each value replaced by what `change` makes of it and its path, if anything. A
/// group of fields is no value itself, unless `change` gives it a type, as a link has.
pub(crate) fn map_values(
    fields: &Node,
    change: &mut dyn FnMut(&str, &Node) -> Option<Node>,
) -> Node {
    map_under(fields, "", change)
}

fn map_under(
    group: &Node,
    prefix: &str,
    change: &mut dyn FnMut(&str, &Node) -> Option<Node>,
) -> Node {
    let children = group.children().iter().map(|child| {
        let is_label = prefix.is_empty() && group.name == EFFECT && label::is_part(child);
        if is_label || !child.is_element() {
            return child.clone();
        }
        let path = [prefix, &child.name].concat();
        match change(&path, child) {
            Some(changed) => changed,
            None if is_group(child) => map_under(child, &format!("{path}/"), change),
            None => child.clone(),
        }
    });
    group.with_value(Value::Map(children.collect()))
}

fn is_group(node: &Node) -> bool {
    super::lists::has_fields(node) && node.child(TEXT).is_none() && !prose::is_prose(node)
}

/// The type of `field` and its value without it, if [`typed`] puts the two together again.
fn plain(field: &Node, is_implied: bool) -> Option<(Str, Value)> {
    let is_list = field.as_text() == Some("") && !is_implied && !FLAGS.contains(&&*field.name);
    if is_list {
        return Some((LIST.into(), LIST.into()));
    }
    let [attribute, content @ ..] = field.children() else { return None };
    if attribute.name != TYPE || content.iter().any(Node::is_attribute) {
        return None;
    }
    if attribute.text() != FORMATTED {
        return Some((attribute.text().into(), Value::markup(content.to_vec())));
    }
    let spellings = [(FORMATTED, LineForm::Paragraphs), (BARE_FORMATTED, LineForm::Bare)];
    spellings.into_iter().find_map(|(type_name, lines)| {
        Some((type_name.into(), formatted::to_cell(content, lines)?.as_str().into()))
    })
}

/// The plain `field` as a value of this type. `None` if it has attributes of its own.
fn typed(field: &Node, type_name: &str) -> Option<Node> {
    if field.children().iter().any(Node::is_attribute) {
        return None;
    }
    let (type_name, content) = match (type_name, field.as_text()) {
        (LIST, Some(LIST)) => return Some(field.with_value("".into())),
        (LIST, _) => return None,
        (FORMATTED, Some(cell)) => (FORMATTED, formatted::from_cell(cell, LineForm::Paragraphs)),
        (BARE_FORMATTED, Some(cell)) => (FORMATTED, formatted::from_cell(cell, LineForm::Bare)),
        (_, Some(text)) => (type_name, vec![Node::leaf(TEXT, text)]),
        (_, None) => (type_name, field.children().to_vec()),
    };
    let children = [Node::leaf(TYPE, type_name)].into_iter().chain(content);
    Some(field.with_value(Value::markup(children.collect())))
}
