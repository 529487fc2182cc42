//! A folder's like files as one table, with a record for each.

use std::path::{Path, PathBuf};

use loreport_ir::pack;
use loreport_ir::{Dataset, Diagnostic, Disk, Document, FileSet, Result, Syntax};

use crate::{ABOUT, Records, dialect_of, file_names, whole_files};

impl FileSet for Records {
    fn are_pack(&self, documents: &[Document]) -> bool {
        documents.iter().all(|document| dialect_of(document).is_some())
            && whole_files::are_pack(documents)
    }

    /// The name of a lone file is the user's choice, and says nothing.
    fn roles(&self, documents: &[Document]) -> Vec<String> {
        let stem = |document: &Document| {
            document.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        };
        if let [_] = documents { vec![String::new()] } else { documents.iter().map(stem).collect() }
    }

    fn place(
        &self,
        documents: &[Document],
        out: &Path,
        _: &[Document],
        disk: &dyn Disk,
    ) -> Result<Vec<PathBuf>> {
        let refusal = |message: &str, help: &str| {
            Err(Diagnostic::error("several-files", message)
                .help(help)
                .in_file(out.display())
                .into())
        };
        let is_pack = documents.iter().all(|document| pack::is_usual_path(&document.path));
        let extension = out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_file = disk.is_file(out)
            || (!disk.is_folder(out) && ABOUT.extensions.contains(&extension.as_str()));
        let each = documents.iter().map(Document::file_name);
        match pack::parts(out).filter(|_| !disk.is_file(out)) {
            Some((folder, extension)) if is_pack => {
                Ok(each.map(|name| folder.join(name).with_extension(extension)).collect())
            }
            Some(_) => {
                refusal("this data is one file, and the output stands for many", "name a file")
            }
            None if !is_pack => Ok(vec![out.to_owned(); documents.len()]),
            None if is_file => refusal(
                "each of these records has a file of its own",
                "name a folder as the output",
            ),
            None => Ok(each.map(|name| out.join(name)).collect()),
        }
    }
}

/// The files of `dataset`, in which every record has the name of one.
pub(crate) fn put_back(dataset: &Dataset, syntax: Syntax) -> Result<Vec<Document>> {
    let (mut documents, mut holders) = (Vec::new(), foldhash::HashMap::default());
    for record in &dataset.records {
        if let Some(name) = file_names::checked(record)? {
            if let Some(other) = holders.insert(name.to_lowercase(), record) {
                let fault = format!("would have the file `{name}`, and so would {}", other.title());
                let help = format!("give one of them another `{}`", pack::FILE_FIELD);
                return Err(crate::unwritable(record, &fault).help(help).into());
            }
            let path = pack::usual_path(name);
            documents.push(Document { path, syntax, root: whole_files::put_back(record, syntax)? });
        }
    }
    Ok(documents)
}
