//! Carries a rename into the language files, and into the other files of a layer.

use std::path::{Path, PathBuf};

use loreport_ir::limits::MAX_DEPTH;
use loreport_ir::{Disk, Node, Rename, Renaming};

use crate::layer::{Follower, LayerName, is_table};
use crate::neighbours::lower_case_name;
use crate::{Chummer, ROOT};

impl Renaming for Chummer {
    fn referring_files(&self, path: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
        let folder = path.parent().unwrap_or(Path::new(""));
        if table_of(path).is_none() {
            return Vec::new();
        } else if layer_name(path).is_none() {
            return [crate::language::data_files(folder, disk), layers_under(folder, 1, disk)]
                .concat();
        }
        let root = folder.ancestors().find(|folder| disk.is_file(&folder.join("manifest.xml")));
        layers_under(root.unwrap_or(folder), if root.is_some() { MAX_DEPTH } else { 1 }, disk)
    }

    fn rename_in_file(&self, root: &mut Node, file: &Path, path: &Path, renames: &[Rename]) {
        let Some(table) = table_of(path) else { return };
        match layer_name(file) {
            // An earlier step has followed the references in the files beside `path`, and a swap must not be undone.
            Some(layer) => {
                let renames: Vec<_> =
                    renames.iter().filter(|rename| !rename.is_succeeded).cloned().collect();
                Follower { table: &table, renames: &renames, has: &|_, _| false }
                    .follow(&layer, root);
            }
            None => rename_entries(root, &table, renames),
        }
    }
}

fn layer_name(path: &Path) -> Option<LayerName> {
    LayerName::parse(&lower_case_name(path))
}

/// The table that the game loads the file at `path` as, or into. A copy under another name has none.
fn table_of(path: &Path) -> Option<String> {
    match layer_name(path) {
        Some(layer) => layer.table().map(str::to_owned),
        None => lower_case_name(path)
            .strip_suffix(".xml")
            .filter(|stem| is_table(stem))
            .map(str::to_owned),
    }
}

fn layers_under(folder: &Path, levels: usize, disk: &dyn Disk) -> Vec<PathBuf> {
    let inside = |path: PathBuf| match layer_name(&path) {
        Some(_) => vec![path],
        None if levels > 1 && disk.is_folder(&path) => layers_under(&path, levels - 1, disk),
        None => Vec::new(),
    };
    disk.list(folder).into_iter().flat_map(inside).collect()
}

/// Gives each translation of a renamed record the new English name and id.
fn rename_entries(language: &mut Node, table: &str, renames: &[Rename]) {
    let file = format!("{table}.xml");
    let has_items = |node: &&mut Node| node.elements().next().is_some();
    let parts = language
        .children_mut()
        .iter_mut()
        .filter(|part| part.name == ROOT && part.text_of("@file") == Some(&file));
    let sections = parts.flat_map(Node::children_mut).filter(has_items);
    for entry in sections.flat_map(Node::children_mut).filter(has_items) {
        crate::layer::rename_keys(entry, renames);
    }
}
