//! A dataset that has been read, for looking at, editing and writing elsewhere.

use std::fmt;
use std::path::Path;

use loreport_engine::compare::Pair;
use loreport_engine::native::Basis;
use loreport_engine::{Context, Input, Origin, convert};
use loreport_ir::{Dataset, Node};

use crate::error::public;
use crate::{ConvertOptions, Diff, MemoryFiles, Note, ReadOptions, Result, Session};

use std::sync::{Mutex, OnceLock, PoisonError};

use loreport_engine::read::open;
use loreport_ir::Diagnostic;
use loreport_shape::Shape;

use crate::workspace::address::find;
use crate::workspace::editor::{Editor, shape_of};
use crate::workspace::{Step, position_of};

/// A dataset, with the layout of the files that it came from.
///
/// An edit names a record by its key or its label, which no other may have, and a field by a path:
/// the name of the child to take at each level, or `choice[2]` for the second of that name. For
/// undo, several files and renames that carry, see [`Workspace`](crate::Workspace).
pub struct Data {
    pub(crate) input: Input,
    /// The data before any edit.
    as_read: Dataset,
    /// What its own file is known to have held last, and what was last planned to go there.
    in_file: Mutex<[Dataset; 2]>,
    shape: OnceLock<Shape>,
}

impl Data {
    pub(crate) fn new(input: Input) -> Self {
        let as_read = input.dataset.clone();
        Self {
            in_file: Mutex::new([as_read.clone(), as_read.clone()]),
            as_read,
            input,
            shape: OnceLock::new(),
        }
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
        self.edit(record, |editor, old| {
            if find(&old.fields, &steps(path)).is_none_or(|field| field.elements().next().is_some())
            {
                let message = format!("\"{record}\" has no plain field `{}`", path.join(" > "));
                return Err(Diagnostic::error("not-found", message).into());
            }
            editor.set(old, &steps(path), text)
        })
    }

    /// Adds a field at `path` in `record`, in its usual place and with the type that it has in other
    /// records. In XML a name may repeat; elsewhere an empty last name adds an item to a list.
    pub fn add_field(&mut self, record: &str, path: &[&str], text: &str) -> Result<()> {
        let (name, parents) = path.split_last().unwrap_or((&"", &[]));
        self.edit(record, |editor, old| Ok(editor.add_field(old, &steps(parents), name, text)?.0))
    }

    /// Removes the field at `path` in `record`, with all that it holds.
    pub fn remove_field(&mut self, record: &str, path: &[&str]) -> Result<()> {
        self.edit(record, |editor, old| editor.remove_field(old, &steps(path)))
    }

    /// Adds a record after the last of its `kind`, with these names and texts as its fields, and an id
    /// if the others have one. A text that its field cannot read stays text.
    pub fn add_record(&mut self, kind: &str, fields: &[(&str, &str)]) {
        let entries: Vec<_> = fields
            .iter()
            .map(|(name, text)| (vec![Step::first(name)], (*text).to_owned()))
            .collect();
        let (index, record) = self.editor().add(kind, None, &entries).unwrap_or_else(|_| {
            let fields =
                Node::map(kind, fields.iter().map(|(name, text)| Node::leaf(*name, *text)));
            (
                self.input.dataset.items().count(),
                loreport_ir::Record::new(fields, self.input.schema().as_ref()),
            )
        });
        self.input.dataset.records.insert(index, record);
    }

    /// Removes `record`, and the records that belong to it.
    pub fn remove_record(&mut self, record: &str) -> Result<()> {
        let (_, index) = public(|| position_of(&[&self.input], record, None))?;
        self.input.dataset.records = self.editor().delete(index);
        Ok(())
    }

    fn editor(&self) -> Editor<'_> {
        Editor::new(&self.input, self.shape.get_or_init(|| shape_of(&self.input)), None)
    }

    fn edit(
        &mut self,
        name: &str,
        edit: impl FnOnce(&Editor<'_>, &loreport_ir::Record) -> loreport_ir::Result<loreport_ir::Record>,
    ) -> Result<()> {
        let (_, index) = public(|| position_of(&[&self.input], name, None))?;
        self.input.dataset.records[index] =
            public(|| edit(&self.editor(), &self.input.dataset.records[index]))?;
        Ok(())
    }

    /// What changes from this data to `new`.
    pub fn diff(&self, new: &Self) -> Result<Diff> {
        let versions = [self, new].map(|data| data.input.path.display().to_string());

        public(|| {
            let pair = Pair::new(None, Some(self.edited()?), Some(new.edited()?))?;
            Ok(Diff { versions, found: pair.into(), breakage: Vec::new() })
        })
    }

    /// Writes the data to `output`, as [`convert`](crate::convert) would. In the file that it was read
    /// from, only what was edited changes.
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
        let outcome = crate::commands::commit_planned(output, options.dry_run, &job, |session| {
            session.write(self, output, options)
        })?;
        if !options.dry_run && Session::on_disk().context().is_same_file(output, &self.input.path) {
            self.in_file.lock().unwrap_or_else(PoisonError::into_inner)[0] =
                self.input.dataset.clone();
        }
        Ok(outcome)
    }

    pub(crate) fn plan(
        &self,
        context: Context<'_>,
        output: &Path,
        options: &ConvertOptions,
    ) -> loreport_ir::Result<loreport_engine::Plan> {
        if !self.input.files().is_empty() && context.is_same_file(output, &self.input.path) {
            let [held, planned] = &mut *self.in_file.lock().unwrap_or_else(PoisonError::into_inner);
            // Whether an earlier plan was committed shows only in the file.
            if held != planned
                && context
                    .aside(|context| open(context, output, &options.read))
                    .is_ok_and(|now| now.dataset == *planned)
            {
                held.clone_from(planned);
            }
            planned.clone_from(&self.input.dataset);
            return convert::write(context, &self.input, held, output, options);
        }
        convert::write(context, &self.input, &self.as_read, output, options)
    }

    /// The input as it would be if its files held the edits.
    fn edited(&self) -> loreport_ir::Result<Input> {
        if self.input.dataset == self.as_read {
            Ok(self.input.clone())
        } else {
            as_if_saved(&self.input)
        }
    }
}

/// `input` as it would be if its files held its data. Without a layout it has no files.
pub(crate) fn as_if_saved(input: &Input) -> loreport_ir::Result<Input> {
    match input.basis() {
        Basis::Fresh => Ok(Input { origin: Origin::Unsaved, ..input.clone() }),
        _ => rendered(input),
    }
}

/// The files that hold the data of `input`, read back.
pub(crate) fn rendered(
    input @ Input { path, format, dataset, .. }: &Input,
) -> loreport_ir::Result<Input> {
    let mut files = input.render(dataset, input.basis())?;
    // A lone file is rendered under its format's usual name, and its own may say what it holds.
    if let ([file], [] | [_]) = (&mut files[..], input.files())
        && !matches!(input.origin, Origin::Ir { .. } | Origin::Sheet(_))
    {
        file.path.clone_from(input.files().first().map_or(path, |own| &own.path));
    }
    Input::from_files(path, *format, files, &format.hints_for(dataset))
}

fn steps(path: &[&str]) -> Vec<Step> {
    path.iter().map(|step| Step::parse(step)).collect()
}

impl fmt::Debug for Data {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let records = self.input.dataset.records.len();
        write!(out, "Data({}:{}, {records} records)", self.format(), self.dialect())
    }
}

/// One mentor, patron, effect or the like.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a>(pub(crate) &'a loreport_ir::Record);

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

    /// The text of the field at `path`, where `choice[2]` is the second of that name.
    pub fn get(self, path: &[&str]) -> Option<&'a str> {
        find(&self.0.fields, &steps(path)).map(Node::text)
    }

    /// The fields, in order.
    pub fn fields(self) -> impl Iterator<Item = Field<'a>> {
        Field(&self.0.fields).fields()
    }
}

/// A part of a record: a plain value, or a container of further fields.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a>(pub(crate) &'a Node);

/// The value on one line: `14`, or `name: Tracking, bonus: 2`.
impl fmt::Display for Field<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(
            &self.text().map_or_else(|| loreport_report::one_line(&self.0.value), str::to_owned),
        )
    }
}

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
