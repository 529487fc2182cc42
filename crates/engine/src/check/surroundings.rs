//! A dataset's own files, and those around it that a format's rules ask for.

use std::path::Path;
use std::sync::Arc;

use loreport_ir::{Checker, Diagnostic, Disk, Document, Result, Span};
use loreport_ir::{Dataset, Neighbour};
use loreport_shape::{Catalog, Indexed};
use loreport_syntax::Source;
use rayon::prelude::*;

use super::Neighbours;
use crate::native::NativeFile;
use crate::{Context, Input, native};

/// What a format's rules see of one input.
pub(crate) struct Surroundings<'a> {
    context: Context<'a>,
    pub(crate) input: &'a Input,
    documents: Vec<Document>,
    neighbours: &'a Neighbours,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn new(context: Context<'a>, input: &'a Input, neighbours: &'a Neighbours) -> Self {
        Self { context, input, documents: native::documents(input.files()), neighbours }
    }

    /// The input with the datasets around it, as a revision of `before` if there is one.
    pub(crate) fn catalog(&self, before: Option<&Dataset>) -> Catalog {
        let Input { format, dataset, .. } = self.input;
        self.catalog_of(&format.neighbours(before.unwrap_or(dataset), self), before)
    }

    /// As [`catalog`](Self::catalog), shared with the other inputs in its folder where it can be. With
    /// one each, the work would grow with the square of their number.
    pub(crate) fn shared_catalog(&self, before: Option<&Dataset>) -> Arc<Catalog> {
        let Input { format, dataset, path, .. } = self.input;
        let is_shared = before.is_none()
            && self.neighbours.input(path, *format).is_some()
            && format.is_common_neighbour(dataset, path);
        let Some(folder) = path.parent().filter(|_| is_shared) else {
            return Arc::new(self.catalog(before));
        };
        self.neighbours.catalog(folder, *format, || {
            let mut neighbours = format.neighbours(dataset, self);
            // The order settles ties, and must not depend on which input came first.
            neighbours.sort_by(|one, other| one.path.cmp(&other.path));
            self.catalog_of(&neighbours, None)
        })
    }

    fn catalog_of(&self, neighbours: &[Neighbour], before: Option<&Dataset>) -> Catalog {
        let Input { format, dataset, path, .. } = self.input;
        let example = before.unwrap_or(dataset);
        let data_of = |neighbour: &Neighbour| {
            if neighbour.path != *path {
                return self.neighbours.indexed(self.context, &neighbour.path, *format);
            }
            let shared = self.neighbours.input(path, *format).filter(|_| before.is_none());
            shared.or_else(|| Some(Indexed::new(example.clone(), format.schema(example))))
        };
        // A thread that waits for others takes up the next input, which would make its catalog too.
        let is_read =
            |neighbour: &Neighbour| self.neighbours.input(&neighbour.path, *format).is_some();
        let batch = if neighbours.iter().all(is_read) { neighbours.len() } else { 1 };
        let data: Vec<_> = neighbours.par_iter().with_min_len(batch).map(data_of).collect();
        let mut catalog = Catalog::default();
        for (Neighbour { path, base }, data) in neighbours.iter().zip(data) {
            let Some(data) = data else { continue };
            catalog.add_indexed(&path.display().to_string(), base.as_deref(), data);
        }
        if before.is_some() {
            catalog.revise(&path.display().to_string(), dataset.clone());
        }
        catalog
    }

    /// Gives a diagnostic its file and line.
    pub(crate) fn locate(&self, problem: Diagnostic) -> Diagnostic {
        let in_neighbour = |file: &NativeFile| {
            file.parsed.source.locate(problem.clone()).in_file(file.path.display())
        };
        match self.neighbours.with_file(problem.span, in_neighbour) {
            Some(located) if problem.file.is_none() => located,
            _ => self.input.locate(problem),
        }
    }

    /// `data/gear.xml:12`, if `span` is in a file of text.
    pub(crate) fn file_and_line(&self, span: Span) -> Option<String> {
        let place = self.locate(Diagnostic::note("", "").at(span));
        Some(format!("{}:{}", place.file?, place.location?.line))
    }

    fn with_source<T>(&self, span: Span, look: impl Fn(&Source) -> T) -> Option<T> {
        if !span.is_known() {
            return None;
        }
        let in_neighbour = self.neighbours.with_file(span, |file| look(&file.parsed.source));
        in_neighbour.or_else(|| self.input.source(span).map(look))
    }
}

impl Checker for Surroundings<'_> {
    fn path(&self) -> &Path {
        &self.input.path
    }

    fn documents(&self) -> &[Document] {
        &self.documents
    }

    fn disk(&self) -> &dyn Disk {
        &self.context
    }

    fn open(&self, path: &Path) -> Result<Document> {
        self.neighbours.open(self.context, path)
    }

    fn line(&self, span: Span) -> Option<usize> {
        self.with_source(span, |source| source.line(span.start))
    }

    fn has_bom(&self, span: Span) -> bool {
        self.with_source(span, |source| source.encoding.bom) == Some(true)
    }

    fn other_encoding(&self, span: Span) -> Option<String> {
        let name = |source: &Source| {
            let encoding = source.encoding;
            (!encoding.reads_as_utf8(&source.text)).then(|| encoding.to_string())
        };
        self.with_source(span, name).flatten()
    }
}
