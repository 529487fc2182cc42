//! The files that one job has read. A layered tree mixes nodes from many files, so each file gets
//! a number of its own, by which a finding is traced back to it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;
use loreport_ir::{Diagnostic, Result, Span};

use crate::input;
use crate::native::NativeFile;
use crate::store::FileSystem;

#[derive(Default)]
pub(super) struct Files {
    numbered: RefCell<Vec<Rc<NativeFile>>>,
    numbers: RefCell<HashMap<PathBuf, usize>>,
}

impl Files {
    /// Starts with a file that was parsed elsewhere, as number 0.
    pub(super) fn starting_with(file: NativeFile) -> Self {
        let files = Self::default();
        files.keep(file);
        files
    }

    /// The file at `path`, which is read only once.
    pub(super) fn open(&self, path: &Path) -> Result<Rc<NativeFile>> {
        if let Some(&number) = self.numbers.borrow().get(path) {
            return Ok(Rc::clone(&self.numbered.borrow()[number]));
        }
        let number = self.numbered.borrow().len();
        Ok(self.keep(input::parse(&FileSystem, path, number as u32)?))
    }

    /// Gives a diagnostic its file and line, unless it has them.
    pub(super) fn locate(&self, problem: Diagnostic) -> Diagnostic {
        match self.holding(problem.span).filter(|_| problem.file.is_none()) {
            Some(file) => file.parsed.source.locate(problem).in_file(file.path.display()),
            None => problem,
        }
    }

    /// `found` located, by file and line, with each finding once.
    pub(super) fn sorted(&self, found: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
        let mut found: Vec<_> = found.into_iter().map(|it| self.locate(it)).collect();
        found.sort_by(|a, b| (&a.file, a.span.start, a.code).cmp(&(&b.file, b.span.start, b.code)));
        // Two passes word one fault differently, while one list may hold several unknown names.
        let mut seen = foldhash::HashSet::default();
        found.retain(|it| {
            let is_about_a_name = it.code.starts_with("unknown-") && it.code != "unknown-section";
            let message = is_about_a_name.then(|| it.message.clone());
            seen.insert((it.file.clone(), it.span, it.code, message))
        });
        found
    }

    pub(super) fn line(&self, span: Span) -> Option<usize> {
        Some(self.holding(span)?.parsed.source.line(span.start))
    }

    fn holding(&self, span: Span) -> Option<Rc<NativeFile>> {
        self.numbered.borrow().get(span.file as usize).filter(|_| span.is_known()).cloned()
    }

    fn keep(&self, file: NativeFile) -> Rc<NativeFile> {
        let (file, mut numbered) = (Rc::new(file), self.numbered.borrow_mut());
        self.numbers.borrow_mut().insert(file.path.clone(), numbered.len());
        numbered.push(Rc::clone(&file));
        file
    }
}
