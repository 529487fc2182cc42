//! An effect's line, `Name [expressions] rest`, as fields and back.
//!
//! A line with no effect in it is all name. The blanks before the first effect are presentation.

use loreport_ir::{Diagnostic, Node, Result};

use crate::bracket::{self, excerpt};
use crate::expression::fields::{EXPRESSION, print_brackets};
use crate::prose;

pub(crate) const NAME: &str = "name";
/// Whatever follows the first effect, as prose.
pub(crate) const REST: &str = "rest";

/// The fields that a label is made of.
pub(crate) const FIELDS: [&str; 3] = [NAME, EXPRESSION, REST];

pub(crate) fn is_part(field: &Node) -> bool {
    FIELDS.contains(&field.name.as_str())
}

/// The fields for the text of `source`.
pub(crate) fn read(source: &Node) -> Vec<Node> {
    let text = source.text();
    let Some((first, parsed)) = bracket::effects(text).next() else {
        return vec![excerpt(NAME, source, 0..text.len())];
    };
    let mut fields = vec![excerpt(NAME, source, 0..name(&text[..first.start]).len())];
    fields.extend(first.fields(&parsed, source));
    let rest = first.range().end..text.len();
    fields.extend((!rest.is_empty()).then(|| prose::read(&excerpt(REST, source, rest))));
    fields
}

/// The label that the [`FIELDS`] of an effect spell.
pub(crate) fn write(fields: &Node) -> Result<String> {
    let (name, brackets) = (plain(fields, NAME)?, print_brackets(fields)?);
    let gap = if brackets.is_empty() || is_blank(&name) { "" } else { " " };
    Ok([name, gap.to_owned(), brackets, plain(fields, REST)?].concat())
}

/// `fields` with `parts` in place of its own label.
pub(crate) fn replaced(fields: &Node, parts: impl IntoIterator<Item = Node>) -> Node {
    let mut fields = fields.clone();
    let children = fields.children_mut();
    let position = children.iter().position(is_part).unwrap_or(children.len());
    children.retain(|field| !is_part(field));
    children.splice(position..position, parts);
    fields
}

/// The name: the text before the first effect, without the blanks that separate the two. Text that
/// is only blanks is kept as it is.
pub(crate) fn name(before: &str) -> &str {
    if is_blank(before) { before } else { before.trim_end_matches([' ', '\t']) }
}

fn is_blank(text: &str) -> bool {
    text.chars().all(|letter| letter == ' ' || letter == '\t')
}

fn plain(fields: &Node, name: &str) -> Result<String> {
    let mut found = fields.all(name);
    let Some(field) = found.next() else { return Ok(String::new()) };
    match prose::write(field)?.as_text() {
        Some(text) if found.next().is_none() => Ok(text.to_owned()),
        _ => {
            let message = format!("an effect's `{name}` must be one piece of text");
            Err(Diagnostic::error("unwritable", message).at(field.span).into())
        }
    }
}
