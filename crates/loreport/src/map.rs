//! A map as a list of decisions, which a front end shows as inputs.

use loreport_ir::limits::STORED_VERSION;
use loreport_ir::{Diagnostic, Result};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

/// One line of a map. An empty value is a decision that is still to be made.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
pub struct Decision {
    table: String,
    key: String,
    #[cfg_attr(feature = "schemas", ts(type = "string | string[]"))]
    value: Value,
    /// What the built-in map makes of the key while the value is empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schemas", ts(as = "Option<String>", optional))]
    usual: Option<Value>,
}

/// The lines of a map, with the built-in map's translations that a starter map lists as comments.
pub fn read(bytes: &[u8]) -> crate::Result<Vec<Decision>> {
    let text = String::from_utf8_lossy(bytes);
    let mut decisions = entries(&text).map_err(crate::Error::new)?;
    fn uncommented(line: &str) -> &str {
        line.strip_prefix("# ").filter(|rest| rest.parse::<Table>().is_ok()).unwrap_or(line)
    }
    let with_comments = text.lines().map(uncommented).collect::<Vec<_>>().join("\n");
    for Decision { table, key, value, .. } in entries(&with_comments).unwrap_or_default() {
        if !decisions.iter().any(|made| made.table == table && made.key == key) {
            decisions.push(Decision { table, key, value: "".into(), usual: Some(value) });
        }
    }
    Ok(decisions)
}

fn entries(text: &str) -> Result<Vec<Decision>> {
    let map: Table = toml::from_str(text).map_err(|error| {
        Diagnostic::error("invalid-map", format!("this is no map: {}", error.message()))
    })?;
    let mut decisions = Vec::new();
    for (table, entries) in map {
        let Value::Table(entries) = entries else { continue };
        let decision = |(key, value)| Decision { table: table.clone(), key, value, usual: None };
        decisions.extend(entries.into_iter().map(decision));
    }
    Ok(decisions)
}

/// The text of the map that has these lines.
pub fn write(decisions: Vec<Decision>) -> String {
    let mut map = Table::new();
    for Decision { table, key, value, .. } in decisions {
        if let Value::Table(entries) = map.entry(table).or_insert(Table::new().into()) {
            entries.insert(key, value);
        }
    }
    format!("loreport = {STORED_VERSION}\n\n{map}")
}
