//! Finds the datasets under a folder.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use loreport_ir::limits::MAX_DEPTH;

use crate::formats::FORMATS;
use crate::store::Store;

/// Something under a folder that may be a dataset.
pub(crate) struct Candidate {
    /// The path that opens it.
    pub(crate) path: PathBuf,
    /// The files that belong to it.
    pub(crate) files: Vec<PathBuf>,
}

/// Every file under `folder`, with those that form one dataset grouped. Hidden ones are skipped.
pub(crate) fn discover(store: &dyn Store, folder: &Path) -> Vec<Candidate> {
    let mut found = Vec::new();
    let mut claimed = HashSet::default();
    let mut pending = vec![(folder.to_owned(), 0)];
    while let Some((path, depth)) = pending.pop() {
        if claimed.contains(&path) {
            continue;
        }
        let is_folder = store.is_folder(&path);
        let gathered = FORMATS.iter().map(|format| format.gather(&path, store));
        let mut groups: Vec<_> = gathered
            .filter(|files| !files.is_empty() && !files.iter().any(|it| claimed.contains(it)))
            .take(1)
            .collect();
        if is_folder && depth < MAX_DEPTH && (depth == 0 || !path.is_symlink()) {
            let is_hidden = |it: &PathBuf| {
                it.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
            };
            let inside = store.list(&path).into_iter().filter(|it| !is_hidden(it));
            pending.extend(inside.rev().map(|it| (it, depth + 1)));
        } else if groups.is_empty() && store.is_file(&path) {
            groups.push(vec![path.clone()]);
        }
        for files in groups {
            claimed.extend(files.iter().cloned());
            found.push(Candidate { path: path.clone(), files });
        }
    }
    found
}

/// What `paths` name: each file, and the candidates under each folder. Beside each path is whether
/// the user named it, since a file that was merely found may well be none of ours.
pub(crate) fn expand(store: &dyn Store, paths: &[impl AsRef<Path>]) -> Vec<(PathBuf, bool)> {
    let expanded = paths.iter().map(AsRef::as_ref).flat_map(|path| {
        if !store.is_folder(path) {
            return vec![(path.to_owned(), true)];
        }
        let is_data = |it: &Candidate| it.files.len() > 1 || may_be_data(&it.files[0]);
        discover(store, path).into_iter().filter(is_data).map(|it| (it.path, false)).collect()
    });
    expanded.collect()
}

/// Whether the name is one that a format uses, so that a failure to parse it is worth reporting.
pub(crate) fn may_be_data(path: &Path) -> bool {
    let extension = crate::store::extension(path);
    FORMATS.iter().any(|format| format.about().extensions.contains(&extension.as_str()))
        || crate::carrier::Carrier::of(path).is_some()
}
