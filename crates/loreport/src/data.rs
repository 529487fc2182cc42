//! A dataset that has been read, for looking at, editing and writing elsewhere.

use std::fmt;
use std::path::Path;

use loreport_engine::compare::Pair;
use loreport_engine::native::Basis;
use loreport_engine::{Context, Input, Origin, convert, edit};
use loreport_ir::{Dataset, Node};

use crate::error::public;
use crate::{ConvertOptions, Diff, MemoryFiles, Note, ReadOptions, Result, Session};

/// A dataset, with the layout of the files that it came from.
///
/// An edit names a record by its key or its label, and a field by a path: the name of the first
/// child to take at each level.
pub struct Data {
    pub(crate) input: Input,
    /// The data before any edit.
    as_read: Dataset,
}

impl Data {
    pub(crate) fn new(input: Input) -> Self {
        Self { as_read: input.dataset.clone(), input }
    }

    /// Reads a native file or a carrier from its bytes. Its `name` says what a file's name would:
    /// the syntax, and whether these are mentors or paragons, for example.
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: impl Into<Vec<u8>>,
        options: &ReadOptions,
    ) -> Result<Self> {
        let mut files = MemoryFiles::new();
        files.insert(&name, bytes);
        Session::new(&files).read(name, options)
    }

    /// The format's name.
    pub fn format(&self) -> &str {
        self.input.dataset.format
    }

    /// The dialect's name.
    pub fn dialect(&self) -> &str {
        self.input.dataset.dialect
    }

    /// What the user should know about how it was read.
    pub fn notes(&self) -> impl Iterator<Item = Note> {
        self.input.notes.iter().cloned().map(Note::new)
    }

    /// The records in order. What lies outside them is in records of kind `document`.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.input.dataset.records.iter().map(Record)
    }

    /// Sets the text at `path` in `record`. The field must exist; a number or a boolean keeps its
    /// type if `text` can be read as one.
    pub fn set(&mut self, record: &str, path: &[&str], text: &str) -> Result<()> {
        public(|| edit::set(&mut self.input, record, path, text))
    }

    /// Adds a field at `path` in `record`, in its usual place and with the type that it has in other
    /// records. In XML a name may repeat; elsewhere an empty last name adds an item to a list.
    pub fn add_field(&mut self, record: &str, path: &[&str], text: &str) -> Result<()> {
        public(|| edit::add_field(&mut self.input, record, path, text))
    }

    /// Removes the field at `path` in `record`, with all that it holds.
    pub fn remove_field(&mut self, record: &str, path: &[&str]) -> Result<()> {
        public(|| edit::remove_field(&mut self.input, record, path))
    }

    /// Adds a record after the last of its `kind`, with these names and texts as its fields.
    pub fn add_record(&mut self, kind: &str, fields: &[(&str, &str)]) {
        edit::add_record(&mut self.input, kind, fields);
    }

    /// Removes `record`.
    pub fn remove_record(&mut self, record: &str) -> Result<()> {
        public(|| edit::remove_record(&mut self.input, record))
    }

    /// What changes from this data to `new`.
    pub fn diff(&self, new: &Self) -> Result<Diff> {
        let versions = [self, new].map(|data| data.input.path.display().to_string());

        public(|| {
            let pair = Pair::new(None, Some(self.edited()?), Some(new.edited()?))?;
            Ok(Diff { versions, found: pair.into(), breakage: Vec::new() })
        })
    }

    /// Writes the data to `output`, as [`convert`](crate::convert) would.
    #[cfg(feature = "disk")]
    pub fn write(
        &self,
        output: impl AsRef<Path>,
        options: &ConvertOptions,
    ) -> Result<crate::Outcome> {
        let output = output.as_ref();
        let job = format!(
            "write {} {}",
            self.input.dataset.fingerprint(),
            crate::commands::describe_conversion(options)
        );
        crate::commands::commit_planned(output, options.dry_run, &job, |session| {
            session.write(self, output, options)
        })
    }

    pub(crate) fn plan(
        &self,
        context: Context<'_>,
        output: &Path,
        options: &ConvertOptions,
    ) -> loreport_ir::Result<loreport_engine::Plan> {
        convert::write(context, &self.input, &self.as_read, output, options)
    }

    /// The input as it would be if its files held the edits.
    fn edited(&self) -> loreport_ir::Result<Input> {
        let Input { path, format, dataset, .. } = &self.input;
        if *dataset == self.as_read {
            return Ok(self.input.clone());
        }
        match self.input.basis() {
            Basis::Fresh => Ok(Input { origin: Origin::Unsaved, ..self.input.clone() }),
            basis => {
                let files = self.input.render(dataset, basis)?;
                Input::from_files(path, *format, files, &format.hints_for(dataset))
            }
        }
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let records = self.input.dataset.records.len();
        write!(out, "Data({}:{}, {records} records)", self.format(), self.dialect())
    }
}

/// One mentor, patron, effect or the like.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a>(&'a loreport_ir::Record);

impl<'a> Record<'a> {
    /// The kind, such as `mentor`.
    pub fn kind(self) -> &'a str {
        self.0.kind()
    }

    /// The id, or the name if it has none.
    pub fn key(self) -> &'a str {
        self.0.key()
    }

    /// The name, or the id if it has none.
    pub fn label(self) -> &'a str {
        self.0.label()
    }

    /// The text of the field reached by taking the first child of each name in turn.
    pub fn get(self, path: &[&str]) -> Option<&'a str> {
        self.0.fields.find(path).map(Node::text)
    }

    /// The fields, in order.
    pub fn fields(self) -> impl Iterator<Item = Field<'a>> {
        Field(&self.0.fields).fields()
    }
}

/// A part of a record: a plain value, or a container of further fields.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a>(&'a Node);

impl<'a> Field<'a> {
    /// The name. An XML attribute's starts with `@`, and a list item's is empty.
    pub fn name(self) -> &'a str {
        &self.0.name
    }

    /// The text of a plain value. `None` for a container.
    pub fn text(self) -> Option<&'a str> {
        self.0.value.scalar()
    }

    /// The fields of a container, in order.
    pub fn fields(self) -> impl Iterator<Item = Field<'a>> {
        self.0.children().iter().map(Field)
    }
}
