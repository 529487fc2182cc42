//! `show`: records for a person to read.

use loreport_ir::{Diagnostic, FILE_NAME_FIELD, Record, Result, wording};

use crate::check::catalog;
use crate::{Colour, Context, Input};

/// All the records of `input`, or those that `name` picks. Each picked record is followed by the
/// places that use it, in the data and in the files around it.
pub fn show(
    context: Context<'_>,
    input: &Input,
    name: Option<&str>,
    colour: Colour,
) -> Result<String> {
    let records = &input.dataset.records;
    let picked: Vec<_> = match name {
        Some(name) => {
            let picked =
                pick(records, name).map_err(|error| error.in_file(input.path.display()))?;
            picked.into_iter().cloned().collect()
        }
        None => records.iter().filter_map(without_empty_sections).collect(),
    };
    let schema = input.schema();
    let uses = if name.is_some() { catalog::uses(context, input, &picked) } else { Vec::new() };
    let text = |(index, record): (usize, &Record)| {
        let uses = uses.get(index).map_or(&[][..], Vec::as_slice);
        loreport_report::record_text(record, schema.as_ref(), colour.into())
            + &loreport_report::uses_text(uses, colour.into())
    };
    Ok(picked.iter().enumerate().map(text).collect::<Vec<_>>().join("\n"))
}

/// The fields of `record` as JSON, in the form that the IR file gives them.
pub fn fields_json(record: &Record, schema: &dyn loreport_ir::Schema) -> String {
    let mut text = String::new();
    loreport_syntax::print_stored(
        &crate::stored::fields::to_plain(&record.fields, &mut Vec::new(), schema),
        "      ",
        &mut text,
    );
    text
}

/// Removes the empty section elements from a `document` record. `None` if it has nothing else.
fn without_empty_sections(record: &Record) -> Option<Record> {
    let mut record = record.clone();
    if record.is_document() {
        record.fields.children_mut().retain(|field| field.as_text() != Some(""));
        if record.fields.children().iter().all(|field| field.name == FILE_NAME_FIELD) {
            return None;
        }
    }
    Some(record)
}

/// The records with `name` as their id or name, or failing that as part of their name. There is at
/// least one.
pub fn pick<'a>(records: &'a [Record], name: &str) -> Result<Vec<&'a Record>> {
    let wanted = name.trim().to_lowercase();
    let label = |record: &Record| record.label().trim().to_lowercase();
    let is_exact =
        |record: &&Record| record.key().to_lowercase() == wanted || label(record) == wanted;
    let mut picked: Vec<_> = records.iter().filter(is_exact).collect();
    if picked.is_empty() {
        picked.extend(records.iter().filter(|record| label(record).contains(&wanted)));
    }
    if picked.is_empty() {
        let count = records.iter().filter(|record| !record.is_document()).count();
        let message =
            format!("none of the {} is called \"{name}\"", wording::count(count, "record"));
        let problem = Diagnostic::error("not-found", message);
        return Err(problem.suggest(name, records.iter().map(Record::label)).into());
    }
    Ok(picked)
}
