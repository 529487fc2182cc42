//! A map as a list of decisions, which the page shows as inputs.

use loreport_ir::limits::STORED_VERSION;
use loreport_ir::{Diagnostic, Result};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

/// One line of a map. An empty value is a decision that is still to be made.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Decision {
    table: String,
    key: String,
    value: Value,
}

/// The lines of a map that the engine wrote.
pub(crate) fn read(bytes: &[u8]) -> Result<Vec<Decision>> {
    let map: Table = toml::from_slice(bytes)
        .map_err(|error| Diagnostic::error("invalid-map", error.message().to_owned()))?;
    let mut decisions = Vec::new();
    for (table, entries) in map {
        let Value::Table(entries) = entries else { continue };
        let decision = |(key, value)| Decision { table: table.clone(), key, value };
        decisions.extend(entries.into_iter().map(decision));
    }
    Ok(decisions)
}

pub(crate) fn write(decisions: Vec<Decision>) -> String {
    let mut map = Table::new();
    for Decision { table, key, value } in decisions {
        if let Value::Table(entries) = map.entry(table).or_insert(Table::new().into()) {
            entries.insert(key, value);
        }
    }
    format!("loreport = {STORED_VERSION}\n\n{map}")
}
