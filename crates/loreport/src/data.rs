//! A dataset that has been read, for looking at and for writing elsewhere.

use std::fmt;
use std::path::Path;

use loreport_ir::{Diagnostic, wording};

use crate::error::public;
use crate::input::Input;
use crate::{Colour, ConvertOptions, Outcome, ReadOptions, Result};

/// Reads a native file, a dataset's folder or a carrier.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Data> {
    public(|| Input::open(path.as_ref(), options).map(Data))
}

/// A dataset, with the layout of the files that it came from.
pub struct Data(Input);

impl Data {
    /// The format's name.
    pub fn format(&self) -> &str {
        self.0.dataset.format
    }

    /// The dialect's name.
    pub fn dialect(&self) -> &str {
        self.0.dataset.dialect
    }

    /// What the user should know about how it was read.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.0.notes.iter().map(String::as_str)
    }

    /// The records in order. What lies outside them is in records of kind `document`.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.0.dataset.records.iter().map(Record)
    }

    /// Sets the text at `path` in the record whose key or label is `record`. The field must
    /// exist; a number or a boolean keeps its type if `text` can be read as one.
    pub fn set(&mut self, record: &str, path: &[&str], text: &str) -> Result<()> {
        use loreport_ir::{Number, Value};
        let schema = self.0.schema();
        let mut records = self.0.dataset.records.iter_mut();
        let found = records.find(|it| it.key() == record || it.label() == record);
        let edited = found.and_then(|record| {
            let field =
                path.iter().try_fold(&mut record.fields, |node, name| node.child_mut(name))?;
            field.value = match &field.value {
                Value::Number(_) => Number::parse(text).map(Value::Number),
                Value::Bool(_) => text.parse().ok().map(Value::Bool),
                Value::Map(_) | Value::List(_) => return None,
                _ => None,
            }
            .unwrap_or_else(|| text.into());
            record.identity = schema.identify(&record.fields);
            Some(())
        });
        let message = || format!("\"{record}\" has no plain field `{}`", path.join(" > "));
        edited.ok_or_else(|| crate::Error::new(Diagnostic::error("not-found", message())))
    }

    /// Writes the data to `output`, as [`convert`](crate::convert) would.
    pub fn write(&self, output: impl AsRef<Path>, options: &ConvertOptions) -> Result<Outcome> {
        public(|| crate::convert::write(&self.0, output.as_ref(), options))
    }

    /// The records for a person to read: all of them, or those that `name` picks. A name picks by
    /// id or by whole name, and failing that by any part of the name.
    pub fn show(&self, name: Option<&str>, colour: Colour) -> Result<String> {
        public(|| {
            let records = &self.0.dataset.records;
            let trimmed;
            let picked = match name {
                Some(name) => {
                    pick(records, name).map_err(|it| it.in_file(self.0.path.display()))?
                }
                None => {
                    trimmed = records.iter().filter_map(worth_showing).collect::<Vec<_>>();
                    trimmed.iter().collect()
                }
            };
            let schema = self.0.schema();
            let text =
                |record| loreport_report::record_text(record, schema.as_ref(), colour.paint());
            Ok(picked.into_iter().map(text).collect::<Vec<_>>().join("\n"))
        })
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let records = self.0.dataset.records.len();
        write!(out, "Data({}:{}, {records} records)", self.format(), self.dialect())
    }
}

/// A record, less the husks that its records leave in a document. `None` if that is all it has.
fn worth_showing(record: &loreport_ir::Record) -> Option<loreport_ir::Record> {
    let mut record = record.clone();
    if record.is_document() {
        record.fields.children_mut().retain(|field| field.as_text() != Some(""));
        record.fields.children().iter().find(|it| it.name != loreport_ir::FILE_NAME_FIELD)?;
    }
    Some(record)
}

/// The records that a user means by `name`. There is at least one.
pub(crate) fn pick<'a>(
    records: &'a [loreport_ir::Record],
    name: &str,
) -> loreport_ir::Result<Vec<&'a loreport_ir::Record>> {
    let wanted = name.trim().to_lowercase();
    let those = |fits: &dyn Fn(&str) -> bool| {
        let is_picked = |it: &&loreport_ir::Record| {
            it.key().to_lowercase() == wanted || fits(&it.label().trim().to_lowercase())
        };
        Some(records.iter().filter(is_picked).collect::<Vec<_>>()).filter(|it| !it.is_empty())
    };
    let picked =
        those(&|label| label == wanted).or_else(|| those(&|label| label.contains(&wanted)));
    picked.ok_or_else(|| {
        let count = wording::count(records.iter().filter(|it| !it.is_document()).count(), "record");
        Diagnostic::error("not-found", format!("none of the {count} is called \"{name}\""))
            .suggest(name, records.iter().map(loreport_ir::Record::label))
            .into()
    })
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
        self.0.fields.find(path).map(loreport_ir::Node::text)
    }
}
