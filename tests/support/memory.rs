//! Runs the library on files in memory.

use std::path::Path;

use loreport::{ConvertOptions, Diff, MemoryFiles, Outcome, Plan, Result, Session};
use serde_json::Value;

use super::workbook::Workbook;

/// Files in memory, with the operations that tests use most.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Memory(pub(crate) MemoryFiles);

/// The default options of any operation, after `change`.
pub(crate) fn options<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut options = T::default();
    change(&mut options);
    options
}

/// The code of the first problem that stopped an operation.
#[track_caller]
pub(crate) fn refusal(result: Result<Outcome>) -> String {
    let error = result.expect_err("the operation is refused");
    error.findings().next().unwrap().code().to_owned()
}

impl Memory {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let mut memory = Self::default();
        files.iter().for_each(|(path, text)| memory.write(path, *text));
        memory
    }

    pub(crate) fn session(&self) -> Session<'_> {
        Session::new(&self.0)
    }

    pub(crate) fn write(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.0.insert(path, bytes);
    }

    #[track_caller]
    pub(crate) fn bytes(&self, path: &str) -> Vec<u8> {
        self.0.get(path).unwrap_or_else(|| panic!("there is no {path}")).to_vec()
    }

    #[track_caller]
    pub(crate) fn read(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    #[track_caller]
    pub(crate) fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.bytes(path)).unwrap()
    }

    #[track_caller]
    pub(crate) fn copy(&mut self, from: &str, to: &str) {
        self.write(to, self.bytes(from));
    }

    /// Replaces the first `old`, which must be there, in a text file.
    #[track_caller]
    pub(crate) fn replace(&mut self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, text.replacen(old, new, 1));
    }

    #[track_caller]
    pub(crate) fn edit_workbook(&mut self, path: &str, edit: impl FnOnce(&mut Workbook)) {
        self.write(path, Workbook::edit(&self.bytes(path), edit));
    }

    /// The text of every file under `folder`, by its path from there.
    pub(crate) fn texts(&self, folder: &str) -> Vec<(String, String)> {
        let text = |(path, bytes): (&Path, &[u8])| {
            let inside = path.strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/");
            Some((inside, String::from_utf8(bytes.to_vec()).unwrap()))
        };
        self.0.iter().filter_map(text).collect()
    }

    /// Commits what `operation` plans.
    pub(crate) fn run(
        &mut self,
        operation: impl FnOnce(Session<'_>) -> Result<Plan>,
    ) -> Result<Outcome> {
        operation(self.session())?.commit_to_memory(&mut self.0)
    }

    pub(crate) fn try_convert(
        &mut self,
        input: &str,
        output: &str,
        change: impl FnOnce(&mut ConvertOptions),
    ) -> Result<Outcome> {
        self.run(|session| session.convert(input, output, &options(change)))
    }

    /// Converts with the default options, which must succeed. Returns the notes.
    #[track_caller]
    pub(crate) fn convert(&mut self, input: &str, output: &str) -> String {
        match self.try_convert(input, output, |_| {}) {
            Ok(outcome) => crate::support::said(&outcome.notes),
            Err(error) => panic!("{input} to {output}: {error}"),
        }
    }

    #[track_caller]
    pub(crate) fn diff(&self, old: &str, new: &str) -> Diff {
        self.session().diff(old, new, &Default::default()).unwrap()
    }
}
