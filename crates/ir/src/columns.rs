//! What a format says about the look of its records in a spreadsheet.
//!
//! A format declares only what is special. A field that it says nothing of gets a column under its
//! own name, and a value that its column cannot spell is kept in a general notation, so nothing
//! declared here can lose data.

use crate::translation::Translations;
use crate::{Dataset, Diagnostic, Node, Record, Value};

/// What a cell holds for a value that is there but empty. A blank cell is an absent field.
pub const EMPTY: &str = "(empty)";

/// Stands for a number or a key in the heading and the path of a [`Column`].
pub const HOLE: &str = "{}";

/// A format's records as rows and cells.
pub trait Tabular: Sync {
    /// The kinds of record that a sheet typed from scratch may hold, the main one first.
    fn kinds(&self, _dialect: &str) -> &'static [&'static str] {
        &[]
    }

    /// The known columns of one kind, in order. `dataset` may be empty, so headings, paths and
    /// cell types depend on its dialect alone.
    fn columns(&self, _dataset: &Dataset, _kind: &str) -> Vec<Column> {
        Vec::new()
    }

    /// The names that the game knows for the children of the field at `path`, to be suggested.
    fn field_names(&self, _path: &crate::FieldPath<'_>) -> Vec<&'static str> {
        Vec::new()
    }

    /// A record's fields in a form that suits cells better, such as an expression as its text.
    /// This is used only if [`unflatten`](Self::unflatten) gives the fields back.
    fn flatten(&self, _fields: &Node) -> Option<Node> {
        None
    }

    /// The fields that a row stands for, if they are not the row's own.
    fn unflatten(&self, _row: &Node) -> Option<Node> {
        None
    }

    /// `dataset` with the [groups](crate::Schema::whole_groups) whole that a table with these
    /// `headings` has in one cell, and no others that it has columns for. Only its `document` differs.
    fn under_headings(&self, _dataset: &Dataset, _headings: &[&str]) -> Option<Dataset> {
        None
    }

    /// Whether the game reads a fraction in this field, though its own data may have only whole numbers.
    fn takes_fractions(&self, _field: &str) -> bool {
        false
    }

    /// The format's language files, if it has any.
    fn translations(&self) -> Option<&dyn Translations> {
        None
    }

    /// Lines for the help sheet: a column, an example of a cell, and what that means.
    fn examples(&self, _dialect: &str) -> &'static [[&'static str; 3]] {
        &[]
    }

    /// Adds to `dataset` what a csv cannot hold, such as the declaration of a category that its
    /// rows use. `before` is the data that the csv was applied to.
    fn supplement(&self, _dataset: &mut Dataset, _before: &Dataset) {}

    /// Carries the moves and deletions of rows over to the `records` that belong to those rows'
    /// records, as a character's weapons do. `before` is the data that the rows were exported from.
    fn cascade(&self, _records: &mut Vec<Record>, _before: &[Record]) {}
}

/// The columns of a format that declares none.
pub(crate) struct PlainColumns;

impl Tabular for PlainColumns {}

/// A known column, or with a [`HOLE`] a family of them.
pub struct Column {
    /// The heading: `page`, `choice {} bonus`.
    pub heading: &'static str,
    /// The names that lead to the field. `choice{}` is each child of that name, by number, and a
    /// bare `{}` is each child that [`key`](Self::key) accepts, by name.
    pub path: Vec<&'static str>,
    /// How the value is spelled.
    pub cell_type: CellType,
    /// Other headings that mean this column. One without a hole means the `usual_key`.
    pub aliases: &'static [&'static str],
    /// The proper spelling of a key typed into a heading's hole, if it is a key at all.
    pub key: fn(&str) -> Option<String>,
    /// What fills the hole when nothing else does.
    pub usual_key: &'static str,
    /// Whether the column is there even if no record has the field.
    pub is_always_shown: bool,
    /// The entries of its drop-down list.
    pub vocabulary: Vec<String>,
    /// How a new record gets a value here, if this is the id.
    pub id: Option<IdStyle>,
}

/// How a column spells its values.
pub enum CellType {
    /// Any value: a scalar as it reads, and a tree in brackets.
    Any,
    /// Text, whatever it looks like.
    Text,
    /// Text that is usually a whole number, so that `12.0` means `12`.
    Count,
    /// Named children in the general notation, one a line.
    Fields,
    /// A list, with commas between the items.
    List,
    /// The format's own spelling.
    Spelled(Box<dyn Spelling>),
}

/// A readable spelling for some values. One that does not read back as written is not used.
pub trait Spelling: Send + Sync {
    /// The cell for `value`, if this spelling has one.
    fn write(&self, value: &Value) -> Option<String>;

    /// The value of a cell that is not blank.
    fn read(&self, cell: &str) -> Result<Value, Box<Diagnostic>>;
}

/// How a format makes ids.
#[derive(Clone, Copy)]
pub enum IdStyle {
    /// A GUID, derived from the record's name.
    Guid,
    /// This many letters and digits, derived from the record's name.
    Token(usize),
    /// One more than the highest in use.
    NextInteger,
    /// A word made from the record's fields. It gets a number if it is taken.
    Derived(fn(&Node) -> Option<String>),
    /// The format gives it one when it writes the file.
    OnWriting,
}

impl Column {
    /// The column of a top-level field, headed with its name.
    pub fn field(name: &'static str, cell_type: CellType) -> Self {
        Self::at(name, &[name], cell_type)
    }

    /// The column of the field at `path`.
    pub fn at(heading: &'static str, path: &[&'static str], cell_type: CellType) -> Self {
        Self {
            heading,
            path: path.to_vec(),
            cell_type,
            aliases: &[],
            key: |_| None,
            usual_key: "1",
            is_always_shown: false,
            vocabulary: Vec::new(),
            id: None,
        }
    }

    /// Shows the column even if no record has the field.
    #[must_use]
    pub fn always(self) -> Self {
        Self { is_always_shown: true, ..self }
    }

    /// Accepts other headings too.
    #[must_use]
    pub fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Says which keys the hole stands for.
    #[must_use]
    pub fn keyed(self, usual_key: &'static str, key: fn(&str) -> Option<String>) -> Self {
        Self { usual_key, key, ..self }
    }

    /// Gives the column a drop-down list.
    #[must_use]
    pub fn one_of(self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { vocabulary: words.into_iter().map(Into::into).collect(), ..self }
    }

    /// Makes this the id, which a new record gets if its cell is blank.
    #[must_use]
    pub fn id(self, style: IdStyle) -> Self {
        Self { id: Some(style), ..self }
    }
}

/// The error for a cell that does not say what its column expects.
pub fn bad_cell(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("bad-cell", message)
}

/// The items of a cell that lists them with commas, semicolons or line breaks.
pub fn items(cell: &str) -> impl Iterator<Item = &str> {
    let items = cell.split([',', ';', '\n']).map(str::trim);
    items.filter(|item| !item.is_empty() && *item != EMPTY)
}
