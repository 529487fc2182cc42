//! One parsed file.

use std::path::{Path, PathBuf};

use loreport_ir::{Diagnostic, Document, Result};
use loreport_syntax::{Encoding, Parsed, Source};

use crate::{Context, Formats};

/// One of a format's own files.
#[derive(Clone, Debug)]
pub struct NativeFile {
    /// Where it was read from, or its usual path within the dataset if it was rendered.
    pub path: PathBuf,
    /// Its text and its tree.
    pub parsed: Parsed,
}

impl NativeFile {
    /// Reads and parses the file at `path`, whose spans get this file `number`.
    pub fn read(context: Context<'_>, path: &Path, number: u32) -> Result<Self> {
        Self::read_as(context, path, number, None)
    }

    /// As [`read`](Self::read), in the `encoding` that the user has stated, if they have.
    pub(crate) fn read_as(
        context: Context<'_>,
        path: &Path,
        number: u32,
        encoding: Option<Encoding>,
    ) -> Result<Self> {
        let source = context.read(path).and_then(|bytes| Source::decode_as(bytes, encoding));
        let file = source.and_then(|source| Self::parse(context.formats, path, source, number));
        file.map_err(|error| error.in_file(path.display()))
    }

    pub(crate) fn parse(
        formats: Formats,
        path: &Path,
        source: Source,
        number: u32,
    ) -> Result<Self> {
        let is_binary = source.is_binary();
        let syntax =
            loreport_syntax::guess(path, &source.text).ok_or_else(|| formats.unknown_file());
        match syntax.and_then(|syntax| Parsed::new(syntax, source, number)) {
            Err(error) if is_binary => {
                Err(loreport_syntax::not_text(error.diagnostics[0].code).into())
            }
            parsed => Ok(Self { path: path.to_owned(), parsed: parsed? }),
        }
    }

    /// The file as a format sees it.
    pub fn document(&self) -> Document {
        let Parsed { syntax, root, .. } = &self.parsed;
        Document { path: self.path.clone(), syntax: *syntax, root: root.clone() }
    }
}

/// The files as a format sees them.
pub fn documents(files: &[NativeFile]) -> Vec<Document> {
    files.iter().map(NativeFile::document).collect()
}

/// Gives a diagnostic whose span is in one of `files` its file and line.
pub fn locate(files: &[NativeFile], problem: Diagnostic) -> Diagnostic {
    match files.get(problem.span.file as usize) {
        Some(file) if problem.span.is_known() && problem.file.is_none() => {
            file.parsed.source.locate(problem).in_file(file.path.display())
        }
        _ => problem,
    }
}
