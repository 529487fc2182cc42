//! Finds the datasets under a folder.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use loreport_ir::Disk;
use loreport_ir::limits::MAX_DEPTH;

use crate::files::{Carrier, extension};
use crate::{Context, Formats};

/// Something under a folder that may be a dataset.
pub struct Candidate {
    /// The path that opens it.
    pub path: PathBuf,
    /// The files that belong to it.
    pub files: Vec<PathBuf>,
}

/// Every file under `folder`, with those that form one dataset grouped. Hidden ones are skipped.
pub fn discover(context: Context<'_>, folder: &Path) -> Vec<Candidate> {
    let disk = Listings { disk: &context, known: Mutex::default() };
    let mut found = Vec::new();
    let mut claimed = HashSet::default();
    let mut pending = vec![(folder.to_owned(), 0)];
    while let Some((path, depth)) = pending.pop() {
        if claimed.contains(&path) {
            continue;
        }
        let is_folder = context.is_folder(&path);
        let is_free = |files: &Vec<PathBuf>| {
            !files.is_empty() && !files.iter().any(|file| claimed.contains(file))
        };
        let mut gathered =
            context.formats.iter().map(|format| format.file_set().gather(&path, &disk));
        if let Some(files) = gathered.find(is_free) {
            claimed.extend(files.iter().cloned());
            found.push((Candidate { path: path.clone(), files }, true));
        } else if context.is_file(&path) {
            found.push((Candidate { path: path.clone(), files: vec![path.clone()] }, false));
        }
        if is_folder && depth < MAX_DEPTH && (depth == 0 || !context.files.is_link(&path)) {
            let inside = disk.list(&path).into_iter().filter(|entry| !is_hidden(entry));
            pending.extend(inside.rev().map(|entry| (entry, depth + 1)));
        }
    }
    // A companion may have been met before the file that claims it.
    found.retain(|(candidate, is_group)| *is_group || !claimed.contains(&candidate.path));
    found.into_iter().map(|(candidate, _)| candidate).collect()
}

/// Excel keeps a hidden `~$book.xlsx` beside each workbook that is open.
fn is_hidden(path: &Path) -> bool {
    name(path).starts_with(b".") || name(path).starts_with(b"~$")
}

fn name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

/// Lists each folder once, since a format may look for the companions of every file in it.
struct Listings<'a> {
    disk: &'a dyn Disk,
    known: Mutex<HashMap<PathBuf, Vec<PathBuf>>>,
}

impl Disk for Listings<'_> {
    fn is_file(&self, path: &Path) -> bool {
        self.disk.is_file(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.disk.is_folder(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.list_starting(folder, "")
    }

    fn list_starting(&self, folder: &Path, prefix: &str) -> Vec<PathBuf> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let paths = known.entry(folder.to_owned()).or_insert_with(|| self.disk.list(folder));
        let first = paths.partition_point(|path| name(path) < prefix.as_bytes());
        paths[first..]
            .iter()
            .take_while(|path| name(path).starts_with(prefix.as_bytes()))
            .cloned()
            .collect()
    }
}

/// What `paths` name: each file, and the candidates under each folder. Beside each path is whether
/// the user named it, since a file that was merely found may well be none of ours.
pub(crate) fn expand(context: Context<'_>, paths: &[impl AsRef<Path>]) -> Vec<(PathBuf, bool)> {
    let expanded = paths.iter().map(AsRef::as_ref).flat_map(|path| {
        if !context.is_folder(path) {
            return vec![(path.to_owned(), true)];
        }
        let is_data = |found: &Candidate| {
            found.files.len() > 1 || may_be_data(context.formats, &found.files[0])
        };
        discover(context, path)
            .into_iter()
            .filter(is_data)
            .map(|found| (found.path, false))
            .collect()
    });
    expanded.collect()
}

/// Whether the name is one that a format uses, so that a failure to parse it is worth reporting.
pub fn may_be_data(formats: Formats, path: &Path) -> bool {
    let extension = extension(path);
    formats.iter().any(|format| format.about().extensions.contains(&extension.as_str()))
        || Carrier::of(path).is_some()
}

/// `path` from `folder`, with `/` on every system.
pub(crate) fn name_in(folder: &Path, path: &Path) -> String {
    let inside = path.strip_prefix(folder).unwrap_or(path);
    inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// All that a folder or an archive holds, other than git's and loreport's working files.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) files: Vec<PathBuf>,
    /// The links to folders, which are not entered.
    pub(crate) linked_folders: Vec<PathBuf>,
}

impl Listing {
    pub(crate) fn of(context: Context<'_>, folder: &Path) -> Self {
        let mut listing = Self::default();
        let mut pending = context.list(folder);
        while let Some(path) = pending.pop() {
            let own = name(&path);
            if own == b".git" || own.starts_with(b".loreport") || own.starts_with(b"~$") {
                continue;
            } else if !context.is_folder(&path) || context.is_archive(&path) {
                listing.files.push(path);
            } else if context.files.is_link(&path) {
                listing.linked_folders.push(path);
            } else {
                pending.extend(context.list(&path));
            }
        }
        listing.files.sort();
        listing
    }
}
