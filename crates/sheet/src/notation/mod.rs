//! The cell notation, which holds any tree: `specificskill(name: Perception, bonus: 2)`.
//!
//! ```text
//! entries = entry, separated by commas or line breaks
//! entry   = name | name ":" value | name "(" entries ")"
//! value   = bare text | quoted text | "(" entries ")" | "[" values "]"
//! ```
//!
//! In [`Model::Markup`] every scalar is text and a bare name is an empty element. In
//! [`Model::Typed`] a bare scalar may be a number, `true`, `false` or `null`.

mod parse;
pub(crate) mod quoting;

use loreport_ir::{Model, Node, Number, Value};
pub use parse::{parse_entries, parse_value};
pub(crate) use parse::{parse_name, parse_values};

/// `nodes` with their names, and `separator` between them.
pub fn entries<'a>(
    nodes: impl IntoIterator<Item = &'a Node>,
    separator: &str,
    model: Model,
) -> String {
    let mut out = String::new();
    print_all(nodes, separator, &mut out, |node, out| print_entry(node, model, out));
    out
}

/// The items of a list, without its brackets.
pub(crate) fn values(items: &[Node], separator: &str, model: Model) -> String {
    let mut out = String::new();
    print_all(items, separator, &mut out, |item, out| print_value(&item.value, model, out));
    out
}

/// What unquoted `text` stands for. `01`, `+2` and `1e3` are text, as whoever typed them meant.
pub(crate) fn bare_scalar(text: &str, model: Model) -> Value {
    let word = text.trim();
    let digits = word.strip_prefix('-').unwrap_or(word).as_bytes();
    let is_plain = matches!(digits, [b'0'] | [b'0', b'.', _, ..] | [b'1'..=b'9', ..])
        && digits.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.')
        && !word.ends_with('.');
    match word {
        _ if model == Model::Markup => text.into(),
        "null" => Value::Null,
        // A spreadsheet writes its own booleans in capitals.
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ => Number::parse(word)
            .filter(|number| is_plain || number.as_str() == word)
            .map_or_else(|| text.into(), Value::Number),
    }
}

fn print_all<'a>(
    nodes: impl IntoIterator<Item = &'a Node>,
    separator: &str,
    out: &mut String,
    print: impl Fn(&Node, &mut String),
) {
    for (index, node) in nodes.into_iter().enumerate() {
        out.push_str(if index == 0 { "" } else { separator });
        print(node, out);
    }
}

fn print_entry(node: &Node, model: Model, out: &mut String) {
    let name = node.name.as_str();
    let is_bare = !name.is_empty() && parse::name_length(name) == name.len();
    print_text(name, is_bare, out);
    match &node.value {
        Value::Text(text) if text.is_empty() && model == Model::Markup => return,
        Value::Map(_) => {}
        _ => out.push_str(": "),
    }
    print_value(&node.value, model, out);
}

fn print_value(value: &Value, model: Model, out: &mut String) {
    match value {
        Value::Map(children) => {
            out.push('(');
            print_all(children.iter(), ", ", out, |child, out| print_entry(child, model, out));
            out.push(')');
        }
        Value::List(items) => {
            out.push('[');
            print_all(items.iter(), ", ", out, |item, out| print_value(&item.value, model, out));
            out.push(']');
        }
        Value::Text(text) => {
            let is_bare = !text.is_empty()
                && text.trim() == text
                && !text.starts_with(['(', '[', '"', '“'])
                && parse::bare_length(text) == Some(text.len())
                && (model == Model::Markup || matches!(bare_scalar(text, model), Value::Text(_)));
            print_text(text, is_bare, out);
        }
        scalar => out.push_str(scalar.scalar().unwrap_or_default()),
    }
}

fn print_text(text: &str, is_bare: bool, out: &mut String) {
    if is_bare && !quoting::is_fragile(text) {
        out.push_str(text);
    } else {
        out.push_str(&quoting::quote(text));
    }
}

#[cfg(test)]
pub(crate) mod tests;

/// Whether `text` starts as `accessory(name: ...` does, or has `power: ...` on each of several
/// lines. Prose has capitals and spaces there, and a formula has no colon.
pub(crate) fn is_unmistakably_nested(text: &str) -> bool {
    let field = |line| {
        first_name(line).filter(|name| {
            !name.starts_with(|first: char| first.is_uppercase() || first.is_numeric())
        })
    };
    let Some(name) = field(text) else { return false };
    let mut inside = &text[name.len()..];
    while let Some(name) = inside.strip_prefix('(').and_then(first_name) {
        inside = &inside[1 + name.len()..];
        if inside.starts_with(':') {
            return true;
        }
    }
    text.contains('\n') && text.lines().all(|line| field(line).is_some())
}

/// The name that `text` starts with, if a colon or a bracket follows it at once.
pub(crate) fn first_name(text: &str) -> Option<&str> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "@#_-".contains(letter);
    let (name, rest) = text.split_at(text.find(|letter| !is_in_name(letter))?);
    (!name.is_empty() && rest.starts_with([':', '('])).then_some(name)
}
