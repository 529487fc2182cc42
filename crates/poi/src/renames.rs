//! Carries a place's new id into events, patrols and thoughts.

use std::path::{Path, PathBuf};

use loreport_ir::{Disk, Node, Rename, Renaming, Value};

use crate::events::json_files;
use crate::file_name::LANG;
use crate::paths::{self};
use crate::{POI, Poi};

impl Renaming for Poi {
    fn referring_files(&self, path: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
        let Some(resources) = paths::game_resources(path, disk) else { return Vec::new() };
        json_files(&resources.join(LANG), disk)
    }

    fn rename_in_file(&self, root: &mut Node, _: &Path, _: &Path, renames: &[Rename]) {
        rename_references(root, renames);
    }
}

fn renamed<'a>(id: &'a str, renames: &'a [Rename]) -> &'a str {
    renames.iter().find(|rename| rename.old.key() == id).map_or(id, |rename| rename.new.key())
}

fn rename_references(node: &mut Node, renames: &[Rename]) {
    if let Value::Text(text) = &mut node.value {
        *text = with_renamed_markers(text, renames).into();
    }
    if node.children().is_empty() {
        return;
    }
    let is_constraint = node.name == POI;
    for child in node.children_mut() {
        if is_constraint && child.name == "name" {
            rename_ids(child, renames);
        } else {
            rename_references(child, renames);
        }
    }
}

/// Renames the id in `node`, or each one in its list.
fn rename_ids(node: &mut Node, renames: &[Rename]) {
    match &mut node.value {
        Value::Text(id) => *id = renamed(id, renames).into(),
        Value::List(ids) => ids.edit().iter_mut().for_each(|id| rename_ids(id, renames)),
        _ => {}
    }
}

/// `text` with the ids renamed in each `{POI/name/a,b}`. The game ignores the case of `name`.
fn with_renamed_markers(text: &str, renames: &[Rename]) -> String {
    const START: &str = "{POI/";
    let rename = |id| self::renamed(id, renames);
    let mut pieces = text.split(START);
    let mut renamed = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        renamed.push_str(START);
        match piece.split_once('/') {
            Some((by, rest)) if by.eq_ignore_ascii_case("name") => {
                let (ids, after) = rest.split_at(rest.find(['/', '}']).unwrap_or(0));
                let ids: Vec<_> = ids.split(',').map(rename).collect();
                renamed.extend([by, "/", &ids.join(","), after]);
            }
            _ => renamed.push_str(piece),
        }
    }
    renamed
}
