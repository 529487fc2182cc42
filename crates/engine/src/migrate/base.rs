//! Holds migrated records against the game's own data, given with `--base`.
//!
//! No list of fields is known for most tables, so the target table's shape says what is missing
//! and what is unknown. Nothing is changed: a game value is for the user to choose.

use std::path::{Path, PathBuf};

use loreport_ir::wording::{count, several};
use loreport_ir::{Dataset, Diagnostic, Disk, Format, Record, Result};
use loreport_report::losses::{Loss, Outcome};
use loreport_shape::{Catalog, Field, Shape};

use crate::files::extension;
use crate::read::open;
use crate::{Context, ConvertOptions, Input, ReadOptions};

/// The table of `--base` that a file with one of these `names` adds to: the base itself if that is
/// a file, and else `weapons.xml` in it for `custom_weapons.xml`.
pub(crate) fn base_table(
    context: Context<'_>,
    options: &ConvertOptions,
    names: &[&Path],
) -> Result<Option<Input>> {
    let Some(base) = &options.base else { return Ok(None) };
    let in_folder = || {
        let mut paths = names.iter().map(|name| base.join(table_name(name)));
        paths.find(|path| context.is_file(path))
    };
    let path = if context.is_folder(base) { in_folder() } else { Some(base.clone()) };
    path.map(|path| open(context, &path, &ReadOptions::default())).transpose()
}

/// `weapons.xml` for `custom_fen_weapons.xml`.
fn table_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.rsplit('_').next().unwrap_or_default().to_owned()
}

/// What in `dataset`, which was made from `input`, is missing, unknown or dangling beside `table`.
pub(super) fn departures(
    context: Context<'_>,
    input: &Path,
    dataset: &Dataset,
    table: &Input,
) -> Vec<Loss> {
    let shape = Shape::of(&table.dataset);
    let mut items = Vec::new();
    for record in dataset.items() {
        match shape.kind(record.kind()) {
            Some(kind) => items.extend(unusual_fields(record, kind)),
            None => {
                let reason = format!("{} has no {}", table.path.display(), several(record.kind()));
                items.push(item(record, "", Outcome::Unknown, reason));
            }
        }
    }
    let findings = catalog(context, input, dataset, table).check(MIGRATED, Vec::new);
    items.extend(findings.iter().filter_map(|finding| from_finding(finding, dataset)));
    items
}

/// What the catalog calls the data that is being judged.
const MIGRATED: &str = "the output";

/// The game's tables, the other custom files beside `input`, and `dataset`.
fn catalog(context: Context<'_>, input: &Path, dataset: &Dataset, table: &Input) -> Catalog {
    let format: &dyn Format = table.format;
    let beside = |path: &Path| -> Vec<(PathBuf, Dataset)> {
        let others = context.list(path.parent().unwrap_or(Path::new("")));
        let others = others.into_iter().filter(|other| {
            extension(other) == extension(&table.path) && !context.is_same_file(other, path)
        });
        let opened = others.filter_map(|other| {
            // One of these may be the output, which is only looked at here.
            let input =
                context.aside(|context| open(context, &other, &ReadOptions::default())).ok()?;
            Some((other, input.dataset))
        });
        opened.filter(|(_, other)| other.format == dataset.format).collect()
    };
    let mut catalog = Catalog::default();
    for (path, data) in
        [(table.path.clone(), table.dataset.clone())].into_iter().chain(beside(&table.path))
    {
        let schema = format.schema(&data);
        catalog.add(&path.to_string_lossy(), data, schema);
    }
    for (path, data) in beside(input) {
        let schema = format.schema(&data);
        catalog.add_layer(&format!("custom {}", path.display()), &table_name(&path), data, schema);
    }
    let base = table.path.to_string_lossy();
    catalog.add_layer(MIGRATED, &base, dataset.clone(), format.schema(dataset));
    catalog
}

/// The item for a finding on a value. Those on the fields themselves are reported above.
fn from_finding(finding: &Diagnostic, dataset: &Dataset) -> Option<Loss> {
    let outcome = match finding.code {
        "missing-field" | "unknown-field" => return None,
        "unknown-word" => Outcome::Unknown,
        code if code.starts_with("unknown-") => Outcome::Dangling,
        _ => Outcome::Unknown,
    };
    let label = finding.record.clone()?;
    let records = dataset.items().filter(|record| record.label() == label);
    let found = records.flat_map(|record| record.fields.children()).find_map(|field| {
        let mut value = None;
        field.walk(&mut |node| {
            // A book and its page, or an id and the first value of its row, come from one cell.
            let is_meant = finding.arguments.first().is_none_or(|name| {
                finding.arguments.len() > 1 || node.text() == *name || field.name == **name
            });
            if finding.span.is_known() && node.span == finding.span && is_meant {
                value = Some(node.text().to_owned());
            }
        });
        Some((field.name.to_string(), value?))
    });
    let (field, value) = found.unwrap_or_default();
    let reason = finding.message.clone();
    Some(Loss { record: label, path: field.clone(), outcome, reason, value, field })
}

/// The fields that `record` lacks and all of its kind have, and those that none of them has. What
/// lies deeper, as in a bonus, varies too much for one table to show what is allowed.
fn unusual_fields(record: &Record, usual: &Field) -> Vec<Loss> {
    let others = format!("{} of the base", count(usual.count(), usual.name()));
    let missing = usual.children().iter().filter(|field| {
        field.is_always_present()
            && !field.name().starts_with('#')
            && record.fields.child(field.name()).is_none()
    });
    let missing = missing
        .map(|field| item(record, field.name(), Outcome::Missing, format!("all {others} have it")));
    let unknown = record.fields.elements().filter(|field| usual.child(&field.name).is_none());
    let unknown = unknown.map(|field| Loss {
        value: field.text().to_owned(),
        ..item(record, &field.name, Outcome::Unknown, format!("none of the {others} has it"))
    });
    missing.chain(unknown).collect()
}

/// An item without a value. An empty `path` stands for the whole record.
fn item(record: &Record, path: &str, outcome: Outcome, reason: String) -> Loss {
    let field = if path.is_empty() { format!("whole {}", record.kind()) } else { path.to_owned() };
    let (record, path) = (record.label().to_owned(), path.to_owned());
    Loss { record, path, outcome, reason, value: String::new(), field }
}
