//! The game's files of events, patrols and thoughts, which ask the dict for places.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use loreport_ir::limits::MAX_DEPTH;
use loreport_ir::{Disk, Node};

use crate::ID;
use crate::file_name::LANG;

/// What the records of the `thoughts` folder are called.
pub(crate) const THOUGHT: &str = "thought";

/// The folders of each language that may mention places, and what their records are called.
const FOLDERS: [(&str, &str); 3] =
    [("events", "event"), ("patrols", "patrol"), ("thoughts", THOUGHT)];

/// Links that lead in a circle would otherwise multiply the folders without end.
const MAX_FOLDERS: usize = 10_000;

/// One file of events, patrols or thoughts.
pub(crate) struct EventFile {
    pub(crate) path: PathBuf,
    /// The folder of its language and sort, such as `lang/en/patrols`.
    pub(crate) group: PathBuf,
    /// What its records are called.
    pub(crate) noun: &'static str,
}

/// All such files under the game's `resources`, one group after another.
pub(crate) fn files(resources: &Path, disk: &dyn Disk) -> Vec<EventFile> {
    let mut files = Vec::new();
    for language in disk.list(&resources.join(LANG)) {
        for (folder, noun) in FOLDERS {
            let group = language.join(folder);
            let paths = json_files(&group, disk).into_iter();
            files.extend(paths.map(|path| EventFile { path, group: group.clone(), noun }));
        }
    }
    files
}

/// The id of the event, patrol or thought that `object` is. Where a key repeats, the last counts.
pub(crate) fn own_id(object: &Node) -> Option<&Node> {
    let field = |key: &&str| object.children().iter().rfind(|child| child.name == *key);
    let id = ["event_id", "patrol_id", ID].iter().find_map(field);
    id.filter(|id| id.as_text().is_some_and(|text| !text.is_empty()))
}

pub(crate) fn json_files(folder: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut pending = VecDeque::from([(folder.to_owned(), 0)]);
    for _ in 0..MAX_FOLDERS {
        let Some((folder, depth)) = pending.pop_front() else { break };
        for path in disk.list(&folder) {
            if disk.is_folder(&path) && depth < MAX_DEPTH {
                pending.push_back((path, depth + 1));
            } else if crate::file_name::json_stem(&path).is_some() {
                files.push(path);
            }
        }
    }
    files
}
