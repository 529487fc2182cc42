//! The files that one job has read. A layered tree mixes nodes from many files, so each file gets
//! a number of its own, by which a finding is traced back to it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;
use loreport_engine::Context;
use loreport_engine::native::NativeFile;
use loreport_ir::{Diagnostic, Result, Span};

pub(crate) struct Sources<'a> {
    pub(crate) context: Context<'a>,
    numbered: RefCell<Vec<Rc<NativeFile>>>,
    numbers: RefCell<HashMap<PathBuf, usize>>,
}

impl<'a> Sources<'a> {
    pub(crate) fn new(context: Context<'a>) -> Self {
        Self { context, numbered: RefCell::default(), numbers: RefCell::default() }
    }

    /// The file at `path`, which is read only once.
    pub(crate) fn open(&self, path: &Path) -> Result<Rc<NativeFile>> {
        if let Some(&number) = self.numbers.borrow().get(path) {
            return Ok(Rc::clone(&self.numbered.borrow()[number]));
        }
        let number = self.numbered.borrow().len();
        Ok(self.keep(NativeFile::read(self.context, path, number as u32)?))
    }

    /// Gives a diagnostic its file and line, unless it has them.
    pub(crate) fn locate(&self, problem: Diagnostic) -> Diagnostic {
        match self.holding(problem.span) {
            Some(file) if problem.file.is_none() => {
                file.parsed.source.locate(problem).in_file(file.path.display())
            }
            _ => problem,
        }
    }

    /// `found` located, by file and line, with each finding once.
    pub(crate) fn sorted(&self, found: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
        let mut found: Vec<_> = found.into_iter().map(|finding| self.locate(finding)).collect();
        found.sort_by(|a, b| (&a.file, a.span.start, a.code).cmp(&(&b.file, b.span.start, b.code)));
        // Two passes word one fault differently, while one list may hold several unknown names.
        let mut seen = foldhash::HashSet::default();
        found.retain(|finding| {
            let is_about_a_name =
                finding.code.starts_with("unknown-") && finding.code != "unknown-section";
            let names = is_about_a_name.then(|| finding.arguments.clone());
            seen.insert((finding.file.clone(), finding.span, finding.code, names))
        });
        found
    }

    pub(crate) fn line(&self, span: Span) -> Option<usize> {
        Some(self.holding(span)?.parsed.source.line(span.start))
    }

    fn holding(&self, span: Span) -> Option<Rc<NativeFile>> {
        if span.is_known() { self.numbered.borrow().get(span.file as usize).cloned() } else { None }
    }

    /// Adds a file whose spans have the next number.
    pub(crate) fn keep(&self, file: NativeFile) -> Rc<NativeFile> {
        let (file, mut numbered) = (Rc::new(file), self.numbered.borrow_mut());
        self.numbers.borrow_mut().insert(file.path.clone(), numbered.len());
        numbered.push(Rc::clone(&file));
        file
    }
}

/// The last part of `path`.
pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
