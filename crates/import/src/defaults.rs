//! Gives records the values in the map's `[defaults]` for the fields that they lack.

use foldhash::HashSet;
use loreport_ir::headings::Kind;
use loreport_ir::map::{DEFAULTS, MapTable};
use loreport_ir::{DOCUMENT, Diagnostic, Node, Record, Result};

use crate::Goal;
use crate::fields::Fields;

/// A value that a record got from the map.
#[derive(Debug)]
pub struct Supplied {
    /// The record's label.
    pub record: String,
    /// The field's heading.
    pub field: String,
    /// The value, as the map has it.
    pub value: String,
}

/// Gives `records` the defaults of `target`'s map, each read as a cell of its column would be. A
/// default is for each kind that is known to have the field, or else for the first kind.
pub fn supply_defaults(target: Goal<'_>, records: &mut [&mut Node]) -> Result<Vec<Supplied>> {
    let Some(defaults) = target.map.tables.get(&MapTable::Defaults) else { return Ok(Vec::new()) };
    let (schema, known) =
        (target.format.schema(target.model), target.format.migration().kinds(target.model.dialect));
    let mut seen = HashSet::default();
    let names = records
        .iter()
        .map(|record| record.name.as_str())
        .filter(|name| *name != DOCUMENT && seen.insert(*name));
    let kind = |name: &str| {
        let namesakes = known.iter().rev().filter(|kind| kind.name == name);
        namesakes
            .max_by_key(|kind| Some(kind.file) == target.file)
            .cloned()
            .unwrap_or_else(|| Kind::named(name))
    };
    let kinds: Vec<_> = names.map(kind).collect();
    let kinds: Vec<_> = kinds.iter().map(|kind| Fields::new(target, &*schema, kind)).collect();
    let Some(first_kind) = kinds.first() else { return Ok(Vec::new()) };
    let mut supplied = Vec::new();
    for (key, words) in defaults {
        let text = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(", ");
        let mistake = |problem: Diagnostic| {
            target.map.locate(Diagnostic { code: "invalid-map", ..problem }, words[0].span)
        };
        // These keys serve every format, so a map may have some that this one has no use for.
        let is_shared = DEFAULTS.iter().any(|(shared, _)| shared == key);
        let places = kinds.iter().filter_map(|fields| {
            Some((
                fields,
                fields.named(key, "defaults").ok().filter(|own| fields.get(own).is_some())?,
            ))
        });
        let mut places: Vec<_> = places.collect();
        if places.is_empty() && !is_shared && !target.takes_all_files {
            places.push((first_kind, first_kind.named(key, "defaults").map_err(mistake)?));
        }
        for (fields, field) in places {
            let value = match fields.headings.read(&field, &text) {
                Ok(value) => value,
                Err(_) if is_shared => continue,
                Err(problem) => return Err(mistake(problem).into()),
            };
            let order: Vec<_> =
                fields.all.iter().map(|field| fields.headings.top_level(&field.key)).collect();
            for record in records.iter_mut().filter(|record| record.name == fields.kind.name) {
                if fields.headings.supply(
                    record,
                    &field,
                    &value,
                    order.iter().map(String::as_str).collect(),
                ) {
                    let label = Record::new((**record).clone(), &*schema).label().to_owned();
                    supplied.push(Supplied {
                        record: label,
                        field: field.clone(),
                        value: text.clone(),
                    });
                }
            }
        }
    }
    Ok(supplied)
}
