//! The files that loreport stores. Each carries its format version, and every later release must
//! read it, so a change here needs a new frozen sample under `fixtures/`.

pub(crate) mod fields;
pub(crate) mod ir_file;

use loreport_ir::{Diagnostic, Node, Result, limits};

/// Checks the `"loreport"` key of a stored JSON file, which is described by `what`.
pub(crate) fn require_version(root: &Node, what: &str) -> Result<()> {
    let version = root.child("loreport").and_then(Node::as_integer);
    match version.and_then(|version| u64::try_from(version).ok()) {
        Some(version) => limits::require_known_version(what, version),
        None => Err(invalid(root, format!("this {what} lacks its version, `\"loreport\": 1`"))),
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
