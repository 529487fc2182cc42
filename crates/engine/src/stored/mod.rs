//! The files that loreport stores. Each carries its format version, and every later release must
//! read it, so a change here needs a new frozen sample under `fixtures/`.

pub(crate) mod apply;
mod changes;
pub(crate) mod fields;
pub(crate) mod ir_file;
pub(crate) mod map_file;
pub(crate) mod patch_file;
pub(crate) mod pieces;
pub(crate) mod sidecar;
pub(crate) mod touch_ups;
pub(crate) mod upgrade;

use loreport_ir::{Diagnostic, Node, Result, limits};
use loreport_syntax::Source;

/// Checks the `"loreport"` key of a stored JSON file, which is described by `what`.
pub(crate) fn require_version(root: &Node, what: &str, newest: u64) -> Result<()> {
    let version = root.child("loreport").and_then(Node::as_integer);
    match version.and_then(|version| u64::try_from(version).ok()) {
        Some(version) => limits::require_version(what, version, newest),
        None => {
            Err(invalid(root, format!("this {what} lacks its version, `\"loreport\": {newest}`")))
        }
    }
}

/// The error for a part of a stored file that is not as it should be.
pub(crate) fn invalid(node: &Node, message: impl Into<String>) -> loreport_ir::Error {
    Diagnostic::error("invalid-stored-file", message).at(node.span).into()
}

/// The text under `key`, which must be there.
pub(crate) fn required_text<'a>(node: &'a Node, key: &str) -> Result<&'a str> {
    let text = node.child(key).and_then(Node::as_text);
    text.ok_or_else(|| invalid(node, format!("`{key}` must be there, and be a string")))
}

/// The items of the list under `key`, which must be there.
pub(crate) fn required_list<'a>(node: &'a Node, key: &str) -> Result<&'a [Node]> {
    match node.child(key).map(|list| &list.value) {
        Some(loreport_ir::Value::List(items)) => Ok(items),
        _ => Err(invalid(node, format!("`{key}` must be there, and be a list"))),
    }
}

/// The value of an entry of the stored file `source`, as a type of its own.
pub(crate) fn from_entry<T: serde::de::DeserializeOwned>(
    entry: &Node,
    source: &Source,
) -> Result<T> {
    let text = &source.text[entry.span.range()];
    serde_json::from_str(text.split_once(':').map_or(text, |(_, value)| value))
        .map_err(|cause| damaged(entry, &entry.name, &cause))
}

/// The error for the value of `key`. serde counts lines from that value, so its own are left out.
pub(crate) fn damaged(value: &Node, key: &str, cause: &serde_json::Error) -> loreport_ir::Error {
    let cause = cause.to_string();
    let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
    invalid(value, format!("`{key}` is damaged: {cause}"))
}

/// Gives the diagnostics about a stored file their lines.
pub(crate) fn locate(error: loreport_ir::Error, source: &Source) -> loreport_ir::Error {
    error.map(|problem| {
        if problem.span.is_known() && problem.location.is_none() {
            source.locate(problem)
        } else {
            problem
        }
    })
}
