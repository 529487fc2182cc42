//! Gives records the values in the map's `[defaults]` for the fields that they lack.

use foldhash::HashSet;
use loreport_ir::map::{DEFAULTS, Table};
use loreport_ir::{DOCUMENT, Diagnostic, Node, Record, Result, Value};

use super::Target;
use super::fields::Fields;
use crate::cell;
use crate::columns::Step;
use crate::row::Editor;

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
pub fn supply_defaults(target: Target<'_>, records: &mut [&mut Node]) -> Result<Vec<Supplied>> {
    let Some(defaults) = target.map.tables.get(&Table::Defaults) else { return Ok(Vec::new()) };
    let schema = target.format.schema(target.model);
    let mut seen = HashSet::default();
    let mut kinds: Vec<_> = records.iter().map(|record| record.name.clone()).collect();
    kinds.retain(|kind| kind != DOCUMENT && seen.insert(kind.clone()));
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
        let known = kinds.iter().filter_map(|fields| {
            let address = fields.named(key, "defaults").ok()?;
            (!fields.is_open || fields.at(&address).is_some()).then_some((fields, address))
        });
        let mut places: Vec<_> = known.collect();
        if places.is_empty() && !is_shared {
            places.push((first_kind, first_kind.named(key, "defaults").map_err(mistake)?));
        }
        for (fields, address) in places {
            let columns = &fields.columns;
            let value = match cell::read(&text, columns.cell_type(&address), columns.model()) {
                Ok(value) => value,
                Err(_) if is_shared => continue,
                Err(problem) => return Err(mistake(problem).into()),
            };
            let table_order = fields.all.iter().map(|field| &*field.address[0].name).collect();
            let editor = Editor { columns, table_order };
            for record in records.iter_mut().filter(|record| record.name == columns.kind) {
                if !has(&columns.flatten(record), &address) {
                    **record = editor.apply(record, &[(&address, Some(&value))], &[]);
                    let label = Record::new((**record).clone(), &*schema).label().to_owned();
                    let (field, value) = (fields.heading(&address), text.clone());
                    supplied.push(Supplied { record: label, field, value });
                }
            }
        }
    }
    Ok(supplied)
}

fn has(fields: &Node, address: &[Step]) -> bool {
    let mut steps = address.iter();
    let found = steps.try_fold(fields, |node, step| {
        node.children().iter().filter(|child| child.name == step.name).nth(step.nth)
    });
    // A new row gets an empty list for a field that is required and may be empty.
    let is_blank = |field: &Node| {
        address.len() == 1 && matches!(&field.value, Value::List(items) if items.is_empty())
    };
    found.is_some_and(|field| !is_blank(field))
}
