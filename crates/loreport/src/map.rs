//! A map as values, which a front end shows as inputs, and the cells that its tables are about.

use std::collections::BTreeMap;

use loreport_ir::limits::STORED_VERSION;
use loreport_ir::{Diagnostic, Result};
use loreport_sheet::{Cell, Grid};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

/// The key of a map's `[[table]]` entries.
const TABLES: &str = "table";

/// All that a map says.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
pub struct Choices {
    decisions: Vec<Decision>,
    tables: Vec<TableChoice>,
}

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

/// One `[[table]]` of a map.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct TableChoice {
    sheet: Option<String>,
    range: Option<String>,
    header: Option<u32>,
    kind: Option<String>,
    skip: Vec<u32>,
    keep: Vec<u32>,
    hidden: bool,
    fields: BTreeMap<String, String>,
    rename: BTreeMap<String, String>,
}

/// One sheet of a workbook.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SheetCells {
    /// Its name.
    pub name: String,
    /// The rows that hold something, each after its number, with each text after its column's position.
    pub rows: Vec<(u32, Vec<(u32, String)>)>,
}

impl From<&Grid> for SheetCells {
    fn from(grid: &Grid) -> Self {
        let row = |row: &loreport_sheet::Row| {
            let cell = |(column, Cell::Text(text) | Cell::Unusable(text)): &(u32, Cell)| {
                (*column, text.clone())
            };
            (row.index + 1, row.cells.iter().map(cell).collect())
        };
        Self { name: grid.name.clone(), rows: grid.rows.iter().map(row).collect() }
    }
}

/// What a map says, with the built-in map's translations that a starter map lists as comments.
pub fn read(bytes: &[u8]) -> crate::Result<Choices> {
    let text = String::from_utf8_lossy(bytes);
    let mut choices = entries(&text).map_err(crate::Error::new)?;
    fn uncommented(line: &str) -> &str {
        line.strip_prefix("# ").filter(|rest| rest.parse::<Table>().is_ok()).unwrap_or(line)
    }
    let with_comments = text.lines().map(uncommented).collect::<Vec<_>>().join("\n");
    for Decision { table, key, value, .. } in entries(&with_comments).unwrap_or_default().decisions
    {
        if !choices.decisions.iter().any(|made| made.table == table && made.key == key) {
            choices.decisions.push(Decision { table, key, value: "".into(), usual: Some(value) });
        }
    }
    Ok(choices)
}

fn entries(text: &str) -> Result<Choices> {
    let invalid = |error: toml::de::Error| {
        Diagnostic::error("invalid-map", format!("this is no map: {}", error.message()))
    };
    let mut choices = Choices::default();
    for (table, entries) in toml::from_str::<Table>(text).map_err(invalid)? {
        match entries {
            _ if table == TABLES => choices.tables = entries.try_into().map_err(invalid)?,
            Value::Table(entries) => {
                let decision =
                    |(key, value)| Decision { table: table.clone(), key, value, usual: None };
                choices.decisions.extend(entries.into_iter().map(decision));
            }
            _ => {}
        }
    }
    Ok(choices)
}

/// The text of the map that says this.
pub fn write(choices: Choices) -> String {
    let mut map = Table::new();
    for Decision { table, key, value, .. } in choices.decisions {
        if let Value::Table(entries) = map.entry(table).or_insert(Table::new().into()) {
            entries.insert(key, value);
        }
    }
    if !choices.tables.is_empty() {
        map.insert(
            TABLES.to_owned(),
            Value::try_from(choices.tables).expect("a table's choices are TOML values"),
        );
    }
    format!("loreport = {STORED_VERSION}\n\n{map}")
}
