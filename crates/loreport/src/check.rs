//! `check`: runs each format's rules, and gives the findings their files and lines.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use loreport_ir::{Checker, Diagnostic, Disk, Document, Result, Severity, Span, wording};
use loreport_syntax::Source;
use rayon::prelude::*;

use crate::discard::discard;
use crate::discover::expand;
use crate::error::public;
use crate::input::{self, Input, UNRECOGNISED};
use crate::native::{self, NativeFile};
use crate::store::FileSystem;
use crate::{Colour, Finding, ReadOptions};

/// How to [`check`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// How to read the inputs.
    pub read: ReadOptions,
    /// Chummer's own data file or folder. The inputs are then layers, and are tried on it.
    pub base: Option<PathBuf>,
}

/// What [`check`] found.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    diagnostics: Vec<Diagnostic>,
    datasets: usize,
    /// Why each input that could not be read could not.
    unreadable: Vec<Diagnostic>,
}

impl Findings {
    /// The findings, by file and line.
    pub fn iter(&self) -> impl Iterator<Item = Finding<'_>> {
        self.diagnostics.iter().map(Finding)
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// For each input that could not be read, the first reason. These are findings too.
    pub fn unreadable(&self) -> impl Iterator<Item = Finding<'_>> {
        self.unreadable.iter().map(Finding)
    }

    /// The findings with their source snippets, and then the counts.
    pub fn to_text(&self, colour: Colour) -> String {
        let counts =
            [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")]
                .map(|(severity, noun)| (self.count(severity), noun));
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        let counts =
            wording::series(counts.map(|&(count, noun)| wording::count(count, noun)), "and");
        let checked = wording::count(self.datasets, "dataset");
        match loreport_report::findings_text(&self.diagnostics, colour.paint()) {
            text if text.is_empty() => format!("nothing found in {checked}\n"),
            text => format!("{text}\n{counts} in {checked}\n"),
        }
    }

    /// The findings in their stored JSON form.
    pub fn to_json(&self) -> String {
        loreport_report::findings_json(&self.diagnostics)
    }

    fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|it| it.severity == severity).count()
    }
}

/// Finds what the game would reject or silently ignore in files, or in all the datasets under
/// folders. A file that cannot be read does not hide the rest.
pub fn check(paths: &[impl AsRef<Path>], options: &CheckOptions) -> crate::Result<Findings> {
    public(|| {
        let mut findings = Findings::default();
        if let Some(base) = &options.base {
            let paths: Vec<_> = paths.iter().map(AsRef::as_ref).collect();
            let diagnostics = crate::layer::check(&paths, base)?;
            return Ok(Findings { diagnostics, datasets: paths.len(), ..findings });
        }
        for result in each_dataset(paths, &options.read, check_input)? {
            findings.datasets += 1;
            findings.unreadable.extend(result.as_ref().err().map(|it| it.diagnostics[0].clone()));
            findings.diagnostics.extend(result.unwrap_or_else(|error| error.diagnostics));
        }
        Ok(findings)
    })
}

/// Does `job` for each dataset that `paths` name. It is an error if there is none.
pub(crate) fn each_dataset<T: Send>(
    paths: &[impl AsRef<Path>],
    options: &ReadOptions,
    job: impl Fn(&Input) -> T + Sync,
) -> Result<Vec<Result<T>>> {
    options.from.as_deref().map(crate::formats::Choice::parse).transpose()?;
    let results =
        expand(&FileSystem, paths).into_par_iter().filter_map(
            |(path, is_named)| match Input::open(&path, options) {
                Err(error) if !is_named && error.has_code(UNRECOGNISED) => None,
                Err(error) => Some(Err(error)),
                Ok(input) => {
                    let result = job(&input);
                    discard(input);
                    Some(Ok(result))
                }
            },
        );
    let results: Vec<_> = results.collect();
    if results.is_empty() {
        let places = wording::series(paths.iter().map(|path| path.as_ref().display()), "or");
        let message = format!("there is no data that loreport knows in {places}");
        return Err(Diagnostic::error(UNRECOGNISED, message).into());
    }
    Ok(results)
}

/// The findings on one dataset, located and in order.
pub(crate) fn check_input(input: &Input) -> Vec<Diagnostic> {
    let documents = native::documents(input.files());
    let context = Context { input, documents, opened: RefCell::default() };
    let found = input.format.check(&input.dataset, &context);
    let mut found: Vec<_> = found.into_iter().map(|it| context.locate(it)).collect();
    found.sort_by_key(|it| (it.span.file, it.span.start));
    found
}

struct Context<'a> {
    input: &'a Input,
    documents: Vec<Document>,
    /// The other files that the rules asked for. Their numbers follow those of the input's.
    opened: RefCell<Vec<NativeFile>>,
}

impl Context<'_> {
    fn first_other(&self) -> usize {
        self.documents.len().max(1)
    }

    fn with_source<T>(&self, span: Span, look: impl Fn(&Source) -> T) -> Option<T> {
        match (span.file as usize).checked_sub(self.first_other()) {
            _ if !span.is_known() => None,
            Some(other) => self.opened.borrow().get(other).map(|file| look(&file.parsed.source)),
            None => self.input.source(span).map(look),
        }
    }

    fn locate(&self, problem: Diagnostic) -> Diagnostic {
        let opened = self.opened.borrow();
        let other = (problem.span.file as usize).checked_sub(self.first_other());
        match other.and_then(|other| opened.get(other)).filter(|_| problem.file.is_none()) {
            Some(file) => file.parsed.source.locate(problem).in_file(file.path.display()),
            None => self.input.locate(problem),
        }
    }
}

impl Checker for Context<'_> {
    fn path(&self) -> &Path {
        &self.input.path
    }

    fn documents(&self) -> &[Document] {
        &self.documents
    }

    fn disk(&self) -> &dyn Disk {
        &FileSystem
    }

    fn open(&self, path: &Path) -> Result<Document> {
        let number = self.first_other() + self.opened.borrow().len();
        let file = input::parse(&FileSystem, path, number as u32)?;
        let document = file.document();
        self.opened.borrow_mut().push(file);
        Ok(document)
    }

    fn line(&self, span: Span) -> Option<usize> {
        self.with_source(span, |source| source.line(span.start))
    }

    fn has_bom(&self, span: Span) -> bool {
        self.with_source(span, |source| source.encoding.bom) == Some(true)
    }
}
