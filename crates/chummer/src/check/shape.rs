//! Holds a custom file against the built-in shape of its table, where the game's own is not beside it.

use loreport_ir::slips::meant;
use loreport_ir::wording::{count, series, several, shorten};
use loreport_ir::{Dataset, Diagnostic, Record};

use crate::MENTOR;
use crate::tables::{BuiltInShape, GAME};

/// The findings on the records that `dataset` adds to `file`. Mentors have rules of their own.
pub(super) fn check(dataset: &Dataset, file: &str) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for shape in GAME.shapes.iter().filter(|shape| shape.file == file && shape.kind != MENTOR) {
        let records: Vec<_> = dataset.of_kind(shape.kind).collect();
        found.extend(missing_fields(shape, &records));
        found.extend(records.iter().flat_map(|record| unusual_fields(shape, record)));
    }
    found
}

/// One finding for all, since a sheet that lacks a column lacks it in every row.
fn missing_fields(shape: &BuiltInShape, records: &[&Record]) -> Option<Diagnostic> {
    let wanted = || {
        shape
            .fields
            .iter()
            .filter(|field| field.is_always_present && field.name != "id")
            .map(|field| field.name)
    };
    let lacks = |record: &Record, name: &str| record.fields.child(name).is_none();
    let mut lacking = records.iter().filter(|record| wanted().any(|name| lacks(record, name)));
    let (first, others) = (lacking.next()?, lacking.count());
    let names: Vec<_> = wanted().filter(|name| lacks(first, name)).collect();
    let listed = series(names.iter().map(|name| format!("`{name}`")), "and");
    let also = if others == 0 {
        String::new()
    } else {
        format!("; some field is missing in {} too", count(others, "other"))
    };
    let message = format!(
        "all of the game's {} have {listed}, and this one does not{also}",
        several(shape.kind)
    );
    Some(Diagnostic::warning("missing-field", message).about(names).on(first, &first.fields))
}

/// Whether a field of this class can hold `text`. The game's formulas that have no digit are made of
/// names with capitals, such as `Rating` and `Armor Cost`.
fn suits(class: &str, text: &str) -> bool {
    match class {
        "number" => text.parse::<f64>().is_ok(),
        "formula" => !text.chars().all(|letter| letter.is_lowercase() || letter == ' '),
        _ => true,
    }
}

fn unusual_fields(shape: &BuiltInShape, record: &Record) -> Vec<Diagnostic> {
    let names = || shape.fields.iter().map(|field| field.name);
    let findings = record.fields.elements().filter_map(|node| {
        let (name, text) = (node.name.as_str(), node.text().trim());
        let finding = match shape.field(name) {
            None => {
                let near =
                    meant(name, names().filter(|known| record.fields.child(known).is_none()))?;
                Diagnostic::warning(
                    "unknown-field",
                    format!("no {} of the game has `{name}`", shape.kind),
                )
                .suggest(name, [near])
            }
            Some(field) if !text.is_empty() && !suits(field.class, text) => {
                let message = format!(
                    "`{name}` is `{}`, where the game's {} have a number{}",
                    shorten(text),
                    several(shape.kind),
                    if field.class == "formula" { " or a formula" } else { "" },
                );
                Diagnostic::warning("not-a-number", message)
            }
            Some(field) if !field.words.contains(&text) && text.len() > 3 => {
                let near = meant(text, field.words.iter().copied())?;
                Diagnostic::warning(
                    "unknown-word",
                    format!("the game has no {name} `{}`", shorten(text)),
                )
                .suggest(text, [near])
            }
            Some(_) => return None,
        };
        Some(finding.about([name]).on(record, node))
    });
    findings.collect()
}
