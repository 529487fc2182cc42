//! The presentation of a dataset's files, in the form that a carrier stores.

use std::path::PathBuf;

use foldhash::HashMap;
use loreport_ir::{Dataset, Diagnostic, Document, Flag, Format, Result, Syntax};
use loreport_syntax::{Encoding, Layout, Style};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::file::{NativeFile, documents};
use super::pairing::{pair, roles};

/// The presentation of all of a dataset's files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredLayout {
    /// The fingerprint of the data as exported, which tells whether it has been edited since.
    pub(crate) exported: String,
    files: Vec<FileLayout>,
    /// Whether the data beside this layout has YAML's tags. 0.2.0 kept them in the layout alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_tags: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct FileLayout {
    role: String,
    #[serde(flatten)]
    layout: Layout,
}

impl StoredLayout {
    /// The layout of `files`, which hold `dataset`.
    pub(crate) fn of(format: &dyn Format, dataset: &Dataset, files: &[NativeFile]) -> Result<Self> {
        let wanted = format.write(dataset)?;
        let pairs = pair(format, &documents(files), &wanted);
        let roles = roles(format, &wanted);
        let files =
            pairs.into_par_iter().zip(&wanted).zip(roles).filter_map(|((at, wanted), role)| {
                let parsed = &files[at?].parsed;
                let style = parsed.style(format.house_style(dataset.dialect).into());
                let mut layout = Layout::of(parsed, &wanted.root, style.clone());
                if layout.fill(&wanted.root) != parsed.text() {
                    layout = Layout::whole(parsed, style);
                }
                Some(FileLayout { role, layout })
            });
        let (files, exported) = rayon::join(|| files.collect(), || dataset.fingerprint());
        Ok(Self {
            files,
            exported,
            has_tags: wanted.iter().any(|document| document.root.has_tags()),
        })
    }

    /// The encoding of the files, if it is one that a reader must be told.
    pub(crate) fn code_page(&self) -> Option<Encoding> {
        let mut encodings = self.files.iter().map(|file| file.layout.style.encoding);
        encodings.find(|encoding| !encoding.is_unicode())
    }

    pub(crate) fn has_yaml(&self) -> bool {
        self.files.iter().any(|file| file.layout.syntax == Syntax::Yaml)
    }

    /// The template of each file, filled from `wanted`. A file whose role is gone may have become
    /// one whose role is new, so those are tried together in order.
    pub(crate) fn templates(
        &self,
        format: &dyn Format,
        wanted: &[Document],
    ) -> Result<Vec<(NativeFile, Style)>> {
        let roles = roles(format, wanted);
        let mut by_role: HashMap<_, _> = roles.iter().zip(wanted).collect();
        let own: Vec<_> = self.files.iter().map(|file| by_role.remove(&file.role)).collect();
        let mut strangers = roles.iter().filter_map(|role| by_role.get(role).copied());
        let pairs = own.into_iter().zip(&self.files).filter_map(|(own, file)| {
            Some((own.or_else(|| strangers.next())?, &file.layout, own.is_some()))
        });
        let templates =
            pairs.collect::<Vec<_>>().into_par_iter().map(|(wanted, layout, is_own)| {
                let parsed = layout.template(&wanted.root).map_err(|_| damaged_layout())?;
                let path = if is_own { wanted.path.clone() } else { PathBuf::new() };
                Ok((NativeFile { path, parsed }, layout.style.clone()))
            });
        templates.collect()
    }
}

fn damaged_layout() -> loreport_ir::Error {
    Diagnostic::error("damaged-layout", "the stored layout is damaged")
        .help("no data is lost")
        .remedy(Flag::Fresh.which("does without it"))
        .remedy(Flag::Onto.which("FILE takes that file's"))
        .into()
}
