//! Values that do not suit their `type`, or have none.

use loreport_ir::{Diagnostic, Node, Record};

use crate::TYPE;
use crate::database::types::{self, FORMATTED, NUMBER};
use crate::database::{entry, formatted};

pub(super) fn check(record: &Record) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    types::map_values(&record.fields, &mut |path, field| {
        let problem = match field.text_of(TYPE).or(entry::usual_type(path)) {
            None | Some("") => missing_type(field),
            Some(NUMBER) => not_a_number(field),
            Some(FORMATTED) => unpaired_tag(field),
            Some(_) => None,
        };
        let span = if field.span.is_known() { field.span } else { record.fields.span };
        found.extend(problem.map(|problem| problem.at(span)));
        None
    });
    found
}

fn missing_type(field: &Node) -> Option<Diagnostic> {
    if field.text().trim().is_empty() {
        return None;
    }
    let likely = if types::is_number(field.text()) { NUMBER } else { "string" };
    let message = format!("`{}` has no `type`, so the game may not see its value", field.name);
    Some(Diagnostic::warning("missing-type", message).help(format!("add `type=\"{likely}\"`")))
}

fn not_a_number(field: &Node) -> Option<Diagnostic> {
    let text = field.text();
    // The game itself saves `NaN`.
    if matches!(text.trim(), "" | "NaN") || types::is_number(text) {
        return None;
    }
    let shown = loreport_ir::wording::shorten(text);
    let message = format!("`{}` is a number, and `{shown}` is not one", field.name);
    Some(Diagnostic::warning("not-a-number", message).help("write it like `4` or `0.5`"))
}

fn unpaired_tag(field: &Node) -> Option<Diagnostic> {
    let mut has_tag = false;
    field.walk(&mut |node| has_tag |= node.as_text().is_some_and(formatted::has_tag));
    has_tag.then(|| {
        let message =
            format!("the tags in `{}` do not pair up, so they are plain text", field.name);
        Diagnostic::warning("unpaired-tag", message).help("close each one, as in `<b>bold</b>`")
    })
}
