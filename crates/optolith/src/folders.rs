//! Finds a dataset's files in a database's folders, and decides where new files go.
//!
//! Only names that upstream would load are gathered, so no other file is ever replaced or removed.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use loreport_ir::{Diagnostic, Disk, Document, Flag, Result, Syntax, wording};

use crate::entry_files::{is_stray, kind_of};
use crate::file_name::{extension, folder_name};
use crate::kind::EntityKind;
use crate::list_files::{ListFile, half_in};
use crate::names::main_name;
use crate::{ABOUT, file_name};

/// The folder of a database's root that holds the entities.
const DATA: &str = "Data";

pub(crate) fn gather(path: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
    if let Some(named) = ListFile::at(path) {
        let mut files = lists_under(&above(&above(path)), disk);
        files.retain(|file| ListFile::at(file).is_some_and(|list| list.kind == named.kind));
        return files;
    }
    if !disk.is_folder(path) {
        return Vec::new();
    }
    let inside = disk.list(path);
    let data = inside.iter().filter(|folder| name(folder).eq_ignore_ascii_case(DATA));
    let databases = std::iter::once(path).chain(data.map(PathBuf::as_path));
    let mut found = databases.map(|database| gather_database(database, disk));
    found.find(|files| !files.is_empty()).unwrap_or_else(|| {
        let lists = || inside.iter().filter(|file| ListFile::at(file).is_some());
        if lists().next().is_some() { lists_under(&above(path), disk) } else { Vec::new() }
    })
}

/// Writes a note for each file that looks like an entry, but is skipped because of its name.
pub(crate) fn passed_over(gathered: &[PathBuf], disk: &dyn Disk) -> Vec<Diagnostic> {
    let entries =
        gathered.iter().filter_map(|file| Some((above(file), file_name::syntax(name(file))?)));
    let mut folders: Vec<_> = entries.collect();
    folders.dedup();
    let lines = folders.into_iter().flat_map(|(folder, syntax)| {
        let (extensions, pattern): (&[_], _) = match syntax {
            Syntax::Json => (&["json"], "<uuid>.json"),
            _ => (&["yml", "yaml"], "<id>_<Name>.yml"),
        };
        let others = disk.list(&folder).into_iter().filter(move |file| {
            let is_other = file_name::syntax(name(file)).is_none() && !name(file).starts_with('.');
            is_other && extensions.contains(&extension(file).as_str())
        });
        others.map(move |other| {
            let message = format!("{} is left out: an entry is named {pattern}", other.display());
            Diagnostic::note("not-read", message)
        })
    });
    lines.collect()
}

pub(crate) fn place(
    documents: &[Document],
    out: &Path,
    existing: &[Document],
    disk: &dyn Disk,
) -> Result<Vec<PathBuf>> {
    let is_file = disk.is_file(out)
        || (!disk.is_folder(out) && ABOUT.extensions.contains(&extension(out).as_str()));
    if documents.iter().any(|document| ListFile::of(document).is_some()) {
        return place_lists(documents, (out, is_file), existing, disk);
    }
    if is_file {
        return place_alone(documents, out);
    }
    let (strays, entries): (Vec<_>, Vec<_>) = existing.iter().partition(|file| is_stray(file));
    let mut vacancies = Vacancies::among(&entries, documents);
    let mut folders = HashMap::default();
    let mut paths = Vec::with_capacity(documents.len());
    for document in documents {
        let folder = folders
            .entry(kind_of(document))
            .or_insert_with(|| folder_for(document, out, &entries, disk));
        let folder = folder.as_ref().map_err(Clone::clone)?;
        paths.push(folder.join(vacancies.file_name_for(document)));
    }
    paths.extend(strays.iter().map(|stray| stray.path.clone()));
    Ok(paths)
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The folder that holds `path`.
fn above(path: &Path) -> PathBuf {
    match path.parent() {
        Some(parent) if path.file_name().is_some() => parent.to_owned(),
        _ => path.join(".."),
    }
}

/// The entries in `folder` and in its folders for each kind, or else its v1 lists.
fn gather_database(folder: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
    let inside = disk.list(folder);
    let of_kind =
        |kind| inside.iter().filter(move |folder| EntityKind::named(name(folder)) == Some(kind));
    let mut files: Vec<_> = EntityKind::ALL
        .into_iter()
        .flat_map(of_kind)
        .flat_map(|folder| by_id(disk.list(folder)))
        .collect();
    files.extend(by_id(inside.clone()));
    let has = |syntax| files.iter().any(|file| file_name::syntax(name(file)) == Some(syntax));
    let syntax = [Syntax::Yaml, Syntax::Json].into_iter().find(|&syntax| has(syntax));
    files.retain(|file| file_name::syntax(name(file)) == syntax && disk.is_file(file));
    if files.is_empty() { lists_under(folder, disk) } else { files }
}

/// Those of `files` that are named as entries, with 9 before 10.
fn by_id(mut files: Vec<PathBuf>) -> Vec<PathBuf> {
    files.retain(|file| file_name::syntax(name(file)).is_some());
    files.sort_by_cached_key(|file| file_name::id(name(file)));
    files
}

fn lists_under(database: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
    let halves = disk.list(database).into_iter().filter(|folder| half_in(folder).is_some());
    let mut files: Vec<_> = halves.flat_map(|folder| disk.list(&folder)).collect();
    files.retain(|file| ListFile::at(file).is_some() && disk.is_file(file));
    files.sort_by_cached_key(|file| ListFile::at(file));
    files
}

fn place_alone(documents: &[Document], out: &Path) -> Result<Vec<PathBuf>> {
    let refusal = |problem: Diagnostic| Err(problem.in_file(out.display()).into());
    let [document] = documents else {
        let message = format!("the data is {}, not one", wording::count(documents.len(), "file"));
        let help = format!("name a folder, such as \"{}\"", out.with_extension("").display());
        return refusal(Diagnostic::error("several-files", message).help(help));
    };
    let (usual, help, other) = match (document.syntax, extension(out).as_str()) {
        (Syntax::Yaml, "json") => ("YAML", "name a .yml or a .lore.json file", "tsondb"),
        (Syntax::Json, "yml" | "yaml") => ("JSON", "name a .json file", "v2"),
        _ => return Ok(vec![out.to_owned()]),
    };
    let message = format!("this dialect of Optolith is stored in {usual} files");
    let remedy = Flag::To.which(format!("optolith:{other} converts the data"));
    refusal(Diagnostic::error("wrong-extension", message).help(help).remedy(remedy))
}

fn place_lists(
    documents: &[Document],
    (out, is_file): (&Path, bool),
    existing: &[Document],
    disk: &dyn Disk,
) -> Result<Vec<PathBuf>> {
    let database = match existing.iter().find(|file| ListFile::at(&file.path).is_some()) {
        Some(list) => above(&above(&list.path)),
        None if ListFile::at(out).is_some() && documents.len() > 1 => above(&above(out)),
        None if is_file => return place_alone(documents, out),
        None => database_in(out, disk),
    };
    let present = lists_under(&database, disk);
    let paths = documents.iter().map(|document| {
        let file = ListFile::of(document);
        let own = present.iter().find(|path| ListFile::at(path) == file);
        // The user named the other kind's list, so this one has not been looked at.
        if let Some(own) = own.filter(|own| !existing.iter().any(|file| file.path == **own))
            && !existing.is_empty()
        {
            let message = "the data would also replace this file, which was not named";
            let help = format!("name the folder \"{}\"", database.display());
            let problem = Diagnostic::error("several-files", message).help(help);
            return Err(problem.in_file(own.display()).into());
        }
        Ok(own.cloned().unwrap_or_else(|| database.join(&document.path)))
    });
    paths.collect()
}

fn database_in(out: &Path, disk: &dyn Disk) -> PathBuf {
    Some(out.join(DATA)).filter(|data| disk.is_folder(data)).unwrap_or_else(|| out.to_owned())
}

/// The folder at or under `out` for entries of the kind of `document`.
fn folder_for(
    document: &Document,
    out: &Path,
    existing: &[&Document],
    disk: &dyn Disk,
) -> Result<PathBuf> {
    let kind = kind_of(document);
    let mut entries = existing.iter().filter(|file| file.syntax == document.syntax);
    if let Some(sibling) =
        entries.find(|file| ListFile::of(file).is_none() && kind_of(file) == kind)
    {
        return Ok(above(&sibling.path));
    }
    match folder_name(out).and_then(|name| EntityKind::named(&name)) {
        Some(named) if named == kind && name(out).starts_with(char::is_uppercase) => {
            Ok(out.to_owned())
        }
        Some(_) if existing.iter().any(|file| above(&file.path) == out) => {
            let kinds = wording::plural(kind.name()).replace('_', " ");
            let message = format!("the data has {kinds}, which do not belong in this folder");
            let help = format!("name the folder above, \"{}\"", above(out).display());
            Err(Diagnostic::error("several-files", message)
                .help(help)
                .in_file(out.display())
                .into())
        }
        _ => Ok(database_in(out, disk).join(above(&document.path))),
    }
}

/// The tsondb files whose UUID no new entry has, by kind and name.
struct Vacancies<'a>(HashMap<(EntityKind, Option<&'a str>), &'a str>);

impl<'a> Vacancies<'a> {
    fn among(existing: &[&'a Document], new: &[Document]) -> Self {
        let taken: HashSet<_> = new.iter().map(Document::file_name).collect();
        let is_vacant = |file: &&&Document| {
            file_name::uuid(file.file_name()).is_some() && !taken.contains(file.file_name())
        };
        let vacant = existing.iter().filter(is_vacant);
        Self(
            vacant.map(|name| ((kind_of(name), main_name(&name.root)), name.file_name())).collect(),
        )
    }

    /// An entry that came without a UUID gets that of the namesake it replaces, since other files
    /// may refer to it.
    fn file_name_for(&mut self, new: &'a Document) -> &'a str {
        let (kind, own) = (kind_of(new), new.file_name());
        let is_invented = !self.0.is_empty() && own == file_name::invented(kind, &new.root, 0);
        is_invented.then(|| self.0.remove(&(kind, main_name(&new.root)))).flatten().unwrap_or(own)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A disk with one folder, `Patrons`, that holds files of these names.
    struct Names(&'static [&'static str]);

    impl Disk for Names {
        fn is_file(&self, path: &Path) -> bool {
            self.0.contains(&name(path))
        }

        fn is_folder(&self, path: &Path) -> bool {
            name(path) == "Patrons"
        }

        fn list(&self, folder: &Path) -> Vec<PathBuf> {
            if !self.is_folder(folder) {
                return Vec::new();
            }
            self.0.iter().map(|path| folder.join(path)).collect()
        }
    }

    #[test]
    fn a_misnamed_entry_is_mentioned_and_not_gathered() {
        let disk = Names(&[".1_Draft.yml", "10_Elk.yml", "9_Owl.yml", "README.md", "otter.yml"]);
        let gathered = gather(Path::new("Patrons"), &disk);
        assert!(gathered.iter().map(|path| name(path)).eq(["9_Owl.yml", "10_Elk.yml"]));
        let lines = passed_over(&gathered, &disk);
        assert!(matches!(&lines[..], [line] if line.message.contains("otter.yml is left out")));
    }
}
