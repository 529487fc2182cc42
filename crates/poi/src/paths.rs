//! Where a dataset's files are: in the game's own folders, or side by side as `x.json` and
//! `x.en.json`.
//!
//! A dict's path and a folder lead to the whole dataset. A names file's path is that file alone.

use std::path::{Path, PathBuf};

use loreport_ir::{Diagnostic, Disk, Document, Result};

use crate::file_name::{
    DICT, DICTS, FileRole, LANG, UNUSUAL, in_resources, is_named, is_safe_language,
    is_usual_language, json_stem, language_in_name, name, parent, split_language,
};

const RESOURCES: &str = "resources";

/// The folder above `folder`, also where the path does not spell it out.
fn above(folder: &Path) -> PathBuf {
    if name(folder).is_empty() { folder.join("..") } else { parent(folder).to_owned() }
}

/// A file's path from the game's root.
pub(crate) fn usual(role: &FileRole) -> PathBuf {
    Path::new(RESOURCES).join(in_resources(role))
}

/// The game's `resources`, given that or the folder above it.
pub(crate) fn resources(folder: &Path, disk: &dyn Disk) -> PathBuf {
    let is_resources = !disk.is_folder(&folder.join(RESOURCES))
        && (is_named(folder, RESOURCES)
            || disk.is_file(&folder.join(in_resources(&FileRole::Dict))));
    if is_resources { folder.to_owned() } else { folder.join(RESOURCES) }
}

/// The `resources` of the game that the dataset at `path` lies in, if it lies in one.
pub(crate) fn game_resources(path: &Path, disk: &dyn Disk) -> Option<PathBuf> {
    let home = if disk.is_folder(path) {
        Arrangement::of_folder(path, disk)
    } else {
        Arrangement::of_dict(path, disk)
    };
    match home {
        Arrangement::Game(resources) => Some(resources),
        Arrangement::Beside(_) => None,
    }
}

/// How the files of one dataset are arranged.
enum Arrangement {
    /// In the game's folders under this `resources`.
    Game(PathBuf),
    /// Beside the dict at this path.
    Beside(PathBuf),
}

impl Arrangement {
    fn of_folder(folder: &Path, disk: &dyn Disk) -> Self {
        let dict = folder.join(DICT);
        let game = Self::Game(resources(folder, disk));
        if disk.is_file(&dict) && game.files(disk).is_empty() {
            return Self::of_dict(&dict, disk);
        }
        game
    }

    fn of_dict(dict: &Path, disk: &dyn Disk) -> Self {
        let (folder, beside) = (parent(dict), Self::Beside(dict.to_owned()));
        let is_in_dicts = is_named(folder, DICTS)
            || (name(folder).is_empty() && disk.is_file(&above(folder).join(DICTS).join(DICT)));
        if !is_named(dict, DICT) || !is_in_dicts {
            return beside;
        }
        let game = Self::Game(above(folder));
        if game.names(disk).is_empty() && !beside.names(disk).is_empty() { beside } else { game }
    }

    fn path(&self, role: &FileRole) -> PathBuf {
        match (self, role) {
            (Self::Game(resources), _) => resources.join(in_resources(role)),
            (Self::Beside(dict), FileRole::Dict) => dict.clone(),
            (Self::Beside(dict), FileRole::Names(code)) => {
                let mark = if is_usual_language(code) { "" } else { UNUSUAL };
                dict.with_extension(format!("{mark}{code}.json"))
            }
        }
    }

    /// The names files that exist.
    fn names(&self, disk: &dyn Disk) -> Vec<PathBuf> {
        let mut found: Vec<_> = match self {
            Self::Game(resources) => (disk.list(&resources.join(LANG)).iter())
                .filter(|folder| is_safe_language(name(folder)))
                .map(|folder| self.path(&FileRole::Names(name(folder).into())))
                .collect(),
            Self::Beside(dict) => {
                let Some(stem) = json_stem(dict) else { return Vec::new() };
                let mut siblings = disk.list_starting(parent(dict), &format!("{stem}."));
                siblings.retain(|path| split_language(path).is_some_and(|(own, _)| own == stem));
                siblings
            }
        };
        found.retain(|path| disk.is_file(path));
        found
    }

    fn files(&self, disk: &dyn Disk) -> Vec<PathBuf> {
        let dict = Some(self.path(&FileRole::Dict)).filter(|dict| disk.is_file(dict));
        dict.into_iter().chain(self.names(disk)).collect()
    }
}

pub(crate) fn gather(path: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
    if disk.is_folder(path) {
        return Arrangement::of_folder(path, disk).files(disk);
    }
    if json_stem(path).is_none() || language_in_name(path).is_some() {
        return Vec::new();
    }
    let mut files = Arrangement::of_dict(path, disk).names(disk);
    if !files.is_empty() && disk.is_file(path) {
        files.insert(0, path.to_owned());
    }
    files
}

pub(crate) fn place(
    documents: &[Document],
    out: &Path,
    existing: &[Document],
    disk: &dyn Disk,
) -> Result<Vec<PathBuf>> {
    let roles: Vec<_> = documents.iter().map(FileRole::of).collect();
    let refusal = |message: &str| {
        let help = "name a folder, or a dict such as `places.json`";
        Err(Diagnostic::error("several-files", message).help(help).in_file(out.display()).into())
    };
    let has_dict = roles.contains(&FileRole::Dict);
    let names_folder = is_folder(out, disk);
    let home = match documents {
        _ if names_folder => Arrangement::of_folder(out, disk),
        [only]
            if FileRole::at(out, &only.root) == roles[0]
                && existing.iter().all(|document| document.path == out) =>
        {
            return Ok(vec![out.to_owned()]);
        }
        _ if language_in_name(out).is_some() => {
            return refusal(
                "this is the name of one language's names file, and the data is not that",
            );
        }
        _ if json_stem(out).is_none() => return refusal("the data is several JSON files"),
        [_, _, ..] if !has_dict && existing.is_empty() => {
            return refusal("the data is names in several languages, with no dict");
        }
        _ => Arrangement::of_dict(out, disk),
    };
    let path =
        |role: &FileRole| match existing.iter().find(|document| FileRole::of(document) == *role) {
            Some(document) => document.path.clone(),
            None if *role == FileRole::Dict && !names_folder => out.to_owned(),
            None => home.path(role),
        };
    Ok(roles.iter().map(path).collect())
}

/// Whether `out` is a folder, or is written like one: `game`, `game/` or `game-1.2`.
fn is_folder(out: &Path, disk: &dyn Disk) -> bool {
    let is_word =
        |text: &std::ffi::OsStr| text.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic);
    let ends_in_slash = out.to_string_lossy().ends_with(std::path::is_separator);
    disk.is_folder(out)
        || (!disk.is_file(out) && (ends_in_slash || !out.extension().is_some_and(is_word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_language_in_a_name_makes_a_names_file() {
        for (path, language) in [
            ("x.en.json", Some("en")),
            ("x.pt-BR.JSON", Some("pt-BR")),
            ("x.lang-pirate.json", Some("pirate")),
            ("lang/pirate/points_of_interest.pirate.json", Some("pirate")),
            ("x.old.json", None),
            ("x.v2.json", None),
            ("x.my-copy.json", None),
            ("x.lore.json", None),
            ("en.json", None),
        ] {
            assert_eq!(language_in_name(Path::new(path)), language, "{path}");
        }
    }
}
