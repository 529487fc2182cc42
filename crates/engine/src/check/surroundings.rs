//! A dataset's own files, and those around it that a format's rules ask for.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashMap;
use loreport_ir::{Checker, Diagnostic, Disk, Document, Result, Span};
use loreport_syntax::Source;

use crate::native::NativeFile;
use crate::{Context, Input, native};

/// The file number of the first neighbouring file that a rule opens. No dataset has so many files,
/// and the numbers that stand for cells are higher still.
const FIRST_NEIGHBOUR: u32 = 1 << 24;

/// A neighbouring file, which is parsed by the first thread that needs it.
type Slot = Arc<OnceLock<Result<NativeFile>>>;

/// The files that rules have opened. Each is parsed once, however many datasets it lies beside.
#[derive(Default)]
pub(crate) struct Neighbours(Mutex<Opened>);

#[derive(Default)]
struct Opened {
    slots: Vec<Slot>,
    positions: HashMap<PathBuf, usize>,
}

impl Neighbours {
    fn open(&self, context: Context<'_>, path: &Path) -> Result<Document> {
        let (position, slot) = {
            let Opened { slots, positions } = &mut *self.lock();
            let position = *positions.entry(path.to_owned()).or_insert_with(|| {
                slots.push(Slot::default());
                slots.len() - 1
            });
            (position, Arc::clone(&slots[position]))
        };
        // Parsing may wait for other tasks of this thread pool, so it happens under no lock.
        let file = slot.get().unwrap_or_else(|| {
            let file = NativeFile::read(context, path, FIRST_NEIGHBOUR + position as u32);
            slot.get_or_init(|| file)
        });
        file.as_ref().map(NativeFile::document).map_err(Clone::clone)
    }

    /// What `look` makes of the neighbour that `span` is in.
    fn with_file<T>(&self, span: Span, look: impl FnOnce(&NativeFile) -> T) -> Option<T> {
        let position = span.file.checked_sub(FIRST_NEIGHBOUR)? as usize;
        let slot = Arc::clone(self.lock().slots.get(position)?);
        slot.get()?.as_ref().ok().map(look)
    }

    fn lock(&self) -> MutexGuard<'_, Opened> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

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
