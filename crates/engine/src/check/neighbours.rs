//! The files that one operation's datasets have beside them. Each is parsed once and its shape is
//! learned once, however many datasets it lies beside.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashMap;
use loreport_ir::{Document, Format, Hints, Result, Span};
use loreport_shape::{Catalog, Indexed};
use rayon::prelude::*;

use crate::native::NativeFile;
use crate::{Context, Input};

/// The file number of the first neighbouring file that a rule opens. No dataset has so many files,
/// and the numbers that stand for cells are higher still.
const FIRST_NEIGHBOUR: u32 = 1 << 24;

/// The files that rules have opened, and the inputs that are each other's neighbours.
#[derive(Default)]
pub(crate) struct Neighbours {
    inputs: HashMap<(PathBuf, &'static str), Arc<Indexed>>,
    opened: Mutex<OpenFiles>,
}

#[derive(Default)]
struct OpenFiles {
    files: Vec<Arc<LazyFile>>,
    positions: HashMap<PathBuf, usize>,
    /// What the inputs of each format in each folder share.
    catalogs: HashMap<(PathBuf, &'static str), Arc<Catalog>>,
}

/// A neighbouring file, which is parsed by the first thread that needs it.
#[derive(Default)]
struct LazyFile {
    parsed: OnceLock<Result<NativeFile>>,
    indexed: OnceLock<Option<Arc<Indexed>>>,
}

impl Neighbours {
    /// For an operation that has read `inputs`, which need not be read again as neighbours. Their
    /// spans do not tell them apart, so it can name the file of a use there, but not its line.
    pub(crate) fn among(inputs: &[&Input]) -> Self {
        let inputs = inputs.par_iter().filter(|input| input.files().len() == 1).map(|input| {
            let indexed = Indexed::new(input.dataset.clone(), input.schema());
            ((input.path.clone(), input.dataset.format), indexed)
        });
        Self { inputs: inputs.collect(), ..Self::default() }
    }

    /// The data at `path`, if it is one of the inputs that this was made [`among`](Self::among).
    pub(super) fn input(&self, path: &Path, format: &dyn Format) -> Option<Arc<Indexed>> {
        self.inputs.get(&(path.to_owned(), format.about().name)).cloned()
    }

    /// The data at `path`. One that cannot be read is reported when it is checked itself.
    pub(super) fn indexed(
        &self,
        context: Context<'_>,
        path: &Path,
        format: &dyn Format,
    ) -> Option<Arc<Indexed>> {
        self.input(path, format).or_else(|| {
            let read = || {
                let dataset = format.read(&[self.open(context, path).ok()?], &Hints::default());
                let dataset = dataset.ok()?;
                let schema = format.schema(&dataset);
                Some(Indexed::new(dataset, schema))
            };
            once(&self.file(path).1.indexed, read).clone()
        })
    }

    /// The catalog of the files of `format` in `folder`. It is made under no lock, as files are parsed.
    pub(super) fn catalog(
        &self,
        folder: &Path,
        format: &dyn Format,
        make: impl FnOnce() -> Catalog,
    ) -> Arc<Catalog> {
        let key = (folder.to_owned(), format.about().name);
        let known = self.lock().catalogs.get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = Arc::new(make());
            Arc::clone(self.lock().catalogs.entry(key).or_insert(made))
        })
    }

    pub(super) fn open(&self, context: Context<'_>, path: &Path) -> Result<Document> {
        let (number, file) = self.file(path);
        let parsed = once(&file.parsed, || NativeFile::read(context, path, number));
        parsed.as_ref().map(NativeFile::document).map_err(Clone::clone)
    }

    /// What `look` makes of the neighbour that `span` is in.
    pub(super) fn with_file<T>(
        &self,
        span: Span,
        look: impl FnOnce(&NativeFile) -> T,
    ) -> Option<T> {
        let position = span.file.checked_sub(FIRST_NEIGHBOUR)? as usize;
        let file = Arc::clone(self.lock().files.get(position)?);
        file.parsed.get()?.as_ref().ok().map(look)
    }

    /// The file at `path`, after the number that its spans have.
    fn file(&self, path: &Path) -> (u32, Arc<LazyFile>) {
        let OpenFiles { files, positions, .. } = &mut *self.lock();
        let position = *positions.entry(path.to_owned()).or_insert_with(|| {
            files.push(Arc::default());
            files.len() - 1
        });
        (FIRST_NEIGHBOUR + position as u32, Arc::clone(&files[position]))
    }

    fn lock(&self) -> MutexGuard<'_, OpenFiles> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// As `get_or_init`, but under no lock, since `make` may wait for other tasks of this thread pool.
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}
