//! The data files that a file takes names from, and learns its shape from if it is a layer.

use std::path::Path;

use loreport_ir::{Checker, Dataset, Neighbour};

use crate::file_name::{FileName, Layer};
use crate::layer::{LayerName, is_table, table_of};

/// The stem of the data file that `dataset`, which was read from `path`, is or is a layer of.
pub(crate) fn table(dataset: &Dataset, path: &Path) -> String {
    if let Some(name) = FileName::of(dataset) {
        return name.table;
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let frame = dataset.document().map(|document| document.fields.clone()).unwrap_or_default();
    table_of(&stem, &frame)
}

/// `dataset` with the data files in its folder, and whatever the layer files there add to them.
pub(crate) fn around(dataset: &Dataset, checker: &dyn Checker) -> Vec<Neighbour> {
    let own_path = checker.path();
    let own_base = format!("{}.xml", table(dataset, own_path));
    let mut found = Vec::new();
    let mut has_base_beside = false;
    for path in checker.disk().list(own_path.parent().unwrap_or(Path::new(""))) {
        let name = lower_case_name(&path);
        let layer_of = LayerName::parse(&name).and_then(|layer| layer.table());
        let is_data = layer_of.is_some() || name.strip_suffix(".xml").is_some_and(is_table);
        if !is_data || path.file_name() == own_path.file_name() {
            continue;
        }
        has_base_beside |= name == own_base && checker.open(&path).is_ok();
        found.push(Neighbour { path, base: layer_of.map(|table| format!("{table}.xml")) });
    }
    // A copy under another name is judged by the real file beside it, as a layer is.
    let is_layer = has_base_beside || Layer::of(dataset).is_some();
    let (path, base) = (own_path.to_owned(), is_layer.then_some(own_base));
    found.push(Neighbour { path, base });
    found
}

/// Whether [`around`] takes `dataset` for the same sort of file as it does when that is a neighbour.
pub(crate) fn is_common(dataset: &Dataset, path: &Path) -> bool {
    let (name, table) = (lower_case_name(path), table(dataset, path));
    match LayerName::parse(&name).and_then(|layer| layer.table()) {
        Some(base) => base == table && Layer::of(dataset).is_some(),
        None => is_table(&table) && name == format!("{table}.xml") && Layer::of(dataset).is_none(),
    }
}

pub(crate) fn lower_case_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}
