//! A module or a campaign as a folder, packed in a `.mod` or not.

use std::path::{Path, PathBuf};

use loreport_ir::{Diagnostic, Disk, Document, FileSet, Flag, Node, Result, Syntax};

use crate::Effects;

pub(crate) const EXTENSION: &str = "mod";

/// The files that may hold a module's data: the GM's, the players', and that of old versions.
const DATA_FILES: [&str; 3] = ["db.xml", "client.xml", "common.xml"];

/// Without this file, Fantasy Grounds does not list a module.
const DEFINITION: &str = "definition.xml";

impl FileSet for Effects {
    fn gather(&self, path: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
        data_files(path, disk).into_iter().take(1).collect()
    }

    fn passed_over(&self, gathered: &[PathBuf], disk: &dyn Disk) -> Vec<Diagnostic> {
        let folder = gathered.first().and_then(|file| file.parent());
        let others = folder.map(|folder| data_files(folder, disk)).into_iter().flatten().skip(1);
        let note = |path: PathBuf| {
            Diagnostic::note("not-read", format!("{} is a dataset of its own", path.display()))
                .help("name it to read it")
        };
        others.map(note).collect()
    }

    fn place(
        &self,
        documents: &[Document],
        out: &Path,
        _: &[Document],
        disk: &dyn Disk,
    ) -> Result<Vec<PathBuf>> {
        if !is_module(out, disk) {
            return Ok(vec![out.to_owned()]);
        }
        if documents.iter().any(|document| document.syntax != Syntax::Xml) {
            let problem = Diagnostic::error("wrong-extension", "a module cannot hold a text list");
            return Err(problem
                .remedy(Flag::To.which("effects:xml converts it"))
                .in_file(out.display())
                .into());
        }
        let existing = data_files(out, disk).into_iter().next();
        Ok(vec![existing.unwrap_or_else(|| out.join(DATA_FILES[0]))])
    }

    fn is_copied_whole(&self, source: &Path, out: &Path, disk: &dyn Disk) -> bool {
        // A campaign has no definition, and one of its other files may hold a password.
        is_module(out, disk) && file_named(source, DEFINITION, disk).is_some()
    }

    fn scaffolding(&self, documents: &[Document], out: &Path, disk: &dyn Disk) -> Vec<Document> {
        let [database] = documents else { return Vec::new() };
        if !is_new_module(out, disk) {
            return Vec::new();
        }
        let name = out.file_stem().map_or("Module".into(), |stem| stem.to_string_lossy());
        let versions =
            database.root.children().iter().filter(|child| child.is_attribute()).cloned();
        let fields = [Node::leaf("name", name.as_ref()), Node::leaf("ruleset", "SavageWorlds")];
        let root = Node::map("root", versions.chain(fields));
        vec![Document { path: out.join(DEFINITION), syntax: Syntax::Xml, root }]
    }
}

/// Whether `out` is a folder or a `.mod`, or is written like one.
pub(crate) fn is_module(out: &Path, disk: &dyn Disk) -> bool {
    disk.is_folder(out)
        || out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
        || out.to_string_lossy().ends_with(std::path::is_separator)
}

fn is_new_module(out: &Path, disk: &dyn Disk) -> bool {
    is_module(out, disk)
        && data_files(out, disk).is_empty()
        && file_named(out, DEFINITION, disk).is_none()
}

fn data_files(folder: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
    if !disk.is_folder(folder) {
        return Vec::new();
    }
    DATA_FILES.iter().filter_map(|name| file_named(folder, name, disk)).collect()
}

/// The file of this name in any letter case, since most modules are made on Windows.
fn file_named(folder: &Path, name: &str, disk: &dyn Disk) -> Option<PathBuf> {
    let is_named =
        |path: &PathBuf| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
    disk.list(folder).into_iter().find(|path| is_named(path) && disk.is_file(path))
}
