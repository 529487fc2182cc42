//! What the columns that no format declares hold, and the signs that this makes needless.
//!
//! Brackets around a whole cell always mark it as nested, and quotes as text. They may be left out
//! where the column, or the text itself, shows that. This module takes them off on export and puts
//! them back on import, so the rest of the crate sees one spelling.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use loreport_ir::columns::CellType;
use loreport_ir::{Diagnostic, Model, Node, Str, TEXT, Value};
use serde::{Deserialize, Serialize};

use crate::notation::{first_name, is_unmistakably_nested};
use crate::prints::{Print, print_of_text};
use crate::{cell, notation};

/// What each top-level field holds in some records.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Contents(BTreeMap<String, Content>);

/// What one field holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Content {
    has_scalars: bool,
    has_groups: bool,
    has_lists: bool,
    /// Whether some scalar is no string, or the syntax has no types.
    has_other_types: bool,
    /// The names of the fields in its groups.
    parts: BTreeSet<Print>,
}

impl Contents {
    pub(crate) fn learn<'a>(records: impl IntoIterator<Item = &'a Node>, model: Model) -> Self {
        let mut contents: HashMap<Str, Content> = HashMap::default();
        for field in records.into_iter().flat_map(Node::children) {
            let content = contents.entry(field.name.clone()).or_default();
            content.has_other_types |= model == Model::Markup
                || matches!(field.value, Value::Number(_) | Value::Bool(_))
                || field.value.tag().is_some();
            match &field.value {
                Value::Null => {}
                Value::Text(text) if text.is_empty() && model == Model::Markup => {}
                Value::List(_) => content.has_lists = true,
                Value::Map(parts) if field.child(TEXT).is_none() => {
                    content.has_groups = true;
                    content.parts.extend(parts.iter().map(|part| print_of_text(&part.name)));
                }
                _ => content.has_scalars = true,
            }
        }
        contents.retain(|_, content| content.has_scalars || content.is_ever_nested());
        Self(contents.into_iter().map(|(name, content)| (name.into(), content)).collect())
    }

    /// What the field holds, unless it is always absent or empty.
    pub(crate) fn of(&self, field: &str) -> Option<&Content> {
        self.0.get(field)
    }
}

impl Content {
    /// What a column holds that no record has a value for, judging by its `cells`.
    pub(crate) fn guess<'a>(mut cells: impl Iterator<Item = &'a str>) -> Self {
        Self { has_groups: cells.any(is_unmistakably_nested), ..Self::default() }
    }

    pub(crate) fn is_ever_nested(&self) -> bool {
        self.has_groups || self.has_lists
    }

    /// Whether the type of its cells goes without saying.
    pub(crate) fn is_always_text(&self) -> bool {
        self.has_scalars && !self.has_other_types && !self.is_ever_nested()
    }

    pub(crate) fn is_always_group(&self) -> bool {
        self.has_groups && !self.has_lists && !self.has_scalars
    }

    fn is_always_list(&self) -> bool {
        self.has_lists && !self.has_groups && !self.has_scalars
    }

    /// The cell for `value` without its outer brackets or quotes, if the column makes them needless.
    pub(crate) fn without_signs(&self, value: &Value, model: Model) -> Option<String> {
        if let Value::Text(text) = value
            && self.is_always_text()
            && text.trim() == text
            && has_other_type(text, model)
        {
            return Some(text.to_string());
        }
        let parts = value.children();
        let is_needless = self.is_always_group() && !parts.is_empty();
        is_needless.then(|| notation::entries(parts, cell::separator(parts), model))
    }

    /// The usual spelling of `text`, if it stands for nested data or a string and is spelled otherwise.
    pub(crate) fn with_signs(
        &self,
        text: &str,
        model: Model,
    ) -> Result<Option<String>, Diagnostic> {
        if self.is_always_text() {
            return Ok(has_other_type(text, model)
                .then(|| cell::write(&text.into(), &CellType::Any, model)));
        }
        let trimmed = text.trim();
        let is_null = model == Model::Typed && trimmed == "null";
        let is_group = self.is_always_group()
            || (self.has_groups
                && (is_unmistakably_nested(text)
                    || first_name(text)
                        .is_some_and(|name| self.parts.contains(&print_of_text(name)))));
        if is_null || cell::is_raw(text) || !(is_group || self.is_always_list()) {
            return Ok(None);
        }
        let (cell_type, bracket) =
            if is_group { (CellType::Fields, '(') } else { (CellType::List, '[') };
        let value = if trimmed.starts_with(bracket) && !cell::is_empty_marker(text) {
            // A list of lists starts with a bracket even when the outer pair is left out.
            notation::parse_value(text, model)
                .or_else(|problem| cell::read(text, &cell_type, model).map_err(|_| problem))?
        } else {
            cell::read(text, &cell_type, model)?
        };
        Ok(Some(cell::write(&value, &CellType::Any, model)))
    }
}

fn has_other_type(text: &str, model: Model) -> bool {
    matches!(notation::bare_scalar(text, model), Value::Number(_) | Value::Bool(_))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What `typed` becomes in a column whose records hold `values`, given in the notation.
    fn completed(values: &[&str], typed: &str, model: Model) -> Result<String, &'static str> {
        let record = |value| {
            Node::map("kind", [Node::new("field", notation::parse_value(value, model).unwrap())])
        };
        let records: Vec<_> = values.iter().copied().map(record).collect();
        let (contents, guess) =
            (Contents::learn(&records, model), Content::guess([typed].into_iter()));
        let result = contents.of("field").unwrap_or(&guess).with_signs(typed, model);
        Ok(result.map_err(|problem| problem.code)?.unwrap_or(typed.to_owned()))
    }

    #[test]
    fn a_nested_column_needs_no_outer_brackets() {
        let group = ["(mod: Scope)"];
        for (values, typed, expected) in [
            (&group[..], "mod: Sling\nmod: Grip", Ok("(mod: Sling, mod: Grip)")),
            (&group, "(mod: Sling)", Ok("(mod: Sling)")),
            (&group, "(raw) Sling", Ok("(raw) Sling")),
            (&group, "Moss Sight", Err("bad-cell")),
            (&group, "(mod: Sling", Err("bad-cell")),
            (&["(mod: Scope)", "none"], "mod: Sling", Ok("(mod: Sling)")),
            (&["(mod: Scope)", "none"], "Adept: Glide", Ok("Adept: Glide")),
            (&["Scope"], "max(a: b)", Ok("max(a: b)")),
            (&[], "mod(name: Sling)", Ok("(mod(name: Sling))")),
            (&[], "mod(name: Sling", Err("bad-cell")),
            (&[], "note: ask first", Ok("note: ask first")),
            (&[], "number(Rating > 2)", Ok("number(Rating > 2)")),
        ] {
            assert_eq!(completed(values, typed, Model::Markup), expected.map(String::from));
        }
    }

    #[test]
    fn nor_does_a_column_of_lists() {
        for (typed, expected) in [("a, 2", "[a, 2]"), ("[a]", "[a]"), ("(empty)", "[]")] {
            assert_eq!(completed(&["[x]"], typed, Model::Typed).unwrap(), expected);
        }
    }
}
