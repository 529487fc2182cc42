//! Runs a format's rules on one dataset, and gives the findings their files and lines.

use std::cell::RefCell;
use std::path::Path;

use loreport_ir::{Checker, Diagnostic, Disk, Document, Result, Span};
use loreport_syntax::Source;

use crate::context::Context;
use crate::input::Input;
use crate::native::{self, NativeFile};

/// The file number of the first neighbouring file that a rule opens. No dataset has so many files,
/// and the numbers that stand for cells are higher still.
const FIRST_NEIGHBOUR: u32 = 1 << 24;

/// The findings on one dataset, located and in order.
pub(crate) fn check_input(context: Context<'_>, input: &Input) -> Vec<Diagnostic> {
    let documents = native::documents(input.files());
    let checker = Surroundings { context, input, documents, neighbours: RefCell::default() };
    let found = input.format.check(&input.dataset, &checker);
    let mut found: Vec<_> = found.into_iter().map(|finding| checker.locate(finding)).collect();
    found.sort_by_key(|finding| (finding.span.file, finding.span.start));
    found
}

/// A dataset's own files, and those around it that the rules have asked for.
struct Surroundings<'a> {
    context: Context<'a>,
    input: &'a Input,
    documents: Vec<Document>,
    neighbours: RefCell<Vec<NativeFile>>,
}

impl Surroundings<'_> {
    /// The position of the neighbour that `span` is in.
    fn neighbour(&self, span: Span) -> Option<usize> {
        let index = span.file.checked_sub(FIRST_NEIGHBOUR)? as usize;
        (index < self.neighbours.borrow().len()).then_some(index)
    }

    fn with_source<T>(&self, span: Span, look: impl Fn(&Source) -> T) -> Option<T> {
        if !span.is_known() {
            return None;
        }
        match self.neighbour(span) {
            Some(index) => Some(look(&self.neighbours.borrow()[index].parsed.source)),
            None => self.input.source(span).map(look),
        }
    }

    fn locate(&self, problem: Diagnostic) -> Diagnostic {
        match self.neighbour(problem.span) {
            Some(index) if problem.file.is_none() => {
                let file = &self.neighbours.borrow()[index];
                file.parsed.source.locate(problem).in_file(file.path.display())
            }
            _ => self.input.locate(problem),
        }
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
        let number = FIRST_NEIGHBOUR + self.neighbours.borrow().len() as u32;
        let file = NativeFile::read(self.context, path, number)?;
        let document = file.document();
        self.neighbours.borrow_mut().push(file);
        Ok(document)
    }

    fn line(&self, span: Span) -> Option<usize> {
        self.with_source(span, |source| source.line(span.start))
    }

    fn has_bom(&self, span: Span) -> bool {
        self.with_source(span, |source| source.encoding.bom) == Some(true)
    }
}
