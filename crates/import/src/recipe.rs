//! What an import has decided, as a value.

use loreport_ir::headings::{Glossary, Kind, Sureness};
use loreport_ir::map::Map;
use loreport_ir::{Dataset, Format};

use crate::applied::Remark;
use crate::view::ShownRow;

/// Stands between the headings of columns that hold one field together: `Skill 1 + Skill 2`.
pub const JOINER: &str = " + ";

/// What a book is to be read as.
#[derive(Clone, Copy)]
pub struct Goal<'a> {
    /// The format.
    pub format: &'static dyn Format,
    /// Data of the wanted dialect, whose records show what fields there are. It may be empty.
    pub model: &'a Dataset,
    /// The user's map, or an empty one.
    pub map: &'a Map,
    /// The kind of record, if the user has named it.
    pub kind: Option<&'a str>,
    /// The [file](Kind::file) that the output is or adds to, if its name says.
    pub file: Option<&'static str>,
    /// Whether the output is a folder, which takes the tables of all the game's files.
    pub takes_all_files: bool,
    /// What else the game's words are called.
    pub glossary: Option<&'a Glossary>,
    /// Who chose the headings.
    pub author: HeadedBy,
}

impl<'a> Goal<'a> {
    /// Records like those of `model`, of which nothing else is known.
    pub fn new(format: &'static dyn Format, model: &'a Dataset, map: &'a Map) -> Self {
        Self {
            format,
            model,
            map,
            kind: None,
            file: None,
            takes_all_files: false,
            glossary: None,
            author: HeadedBy::Unknown,
        }
    }
}

/// Who chose a sheet's headings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HeadedBy {
    /// loreport did, so only the map may give a heading another meaning.
    Loreport,
    /// The user did, even where they are the same as loreport's. They are in the first row.
    User,
    /// The headings have to show it.
    Unknown,
}

/// How a book is to be read.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// The tables that are read, from the first sheet to the last.
    pub tables: Vec<TableMatch>,
    /// The tables that hold records of another of the game's files.
    pub other_tables: Vec<TableMatch>,
    /// What lies outside the tables that are read.
    pub(crate) left_out: Vec<Remark>,
}

impl Recipe {
    /// A recipe for each of the game's files that some table is for. The first has what is left out.
    pub fn by_file(mut self) -> Vec<(&'static str, Self)> {
        let mut parts: Vec<(_, Self)> = Vec::new();
        for table in self.tables {
            match parts.iter_mut().find(|(file, _)| *file == table.of.file) {
                Some((_, part)) => part.tables.push(table),
                None => parts.push((
                    table.of.file,
                    Self {
                        tables: vec![table],
                        left_out: std::mem::take(&mut self.left_out),
                        ..Self::default()
                    },
                )),
            }
        }
        parts
    }
}

/// How the columns of one table match the fields of a kind of record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableMatch {
    /// The name of its sheet.
    pub sheet: String,
    /// Its cells, as `A5:F20`.
    pub range: String,
    /// The format that it is read as.
    pub format: &'static str,
    /// The kind of record.
    pub kind: String,
    /// The kinds that a map could say it holds.
    pub kinds: Vec<String>,
    /// The number of the row that has its headings, if one has.
    pub header_row: Option<u32>,
    /// The rows that are read as records.
    pub rows: Vec<RowMatch>,
    /// The columns, from left to right.
    pub columns: Vec<ColumnMatch>,
    /// The fields that a column can hold, by their keys in a map's `[fields]`.
    pub fields: Vec<String>,
    /// The fields that every record needs.
    pub required: Vec<String>,
    /// The required fields that neither a sure column nor the map's `[defaults]` supplies.
    pub wanted: Vec<String>,
    /// Whether the table has its author's own headings, and not loreport's.
    pub is_foreign: bool,
    /// Whether loreport wrote the sheet.
    pub is_own: bool,
    /// Whether a sure column holds the records' names or ids.
    pub has_identity: bool,
    /// Whether a column that is matched to no field is kept, as a field of its own.
    pub is_open: bool,
    /// The headings that the map names and the table lacks.
    pub absent: Vec<String>,
    /// The numbers of the rows that are read as records, though each could be a caption or a total.
    pub doubtful_rows: Vec<u32>,
    pub(crate) of: Kind,
    /// What a map calls its kind.
    pub(crate) kind_in_map: String,
    /// The position of its sheet.
    pub(crate) grid: usize,
    pub(crate) header: ShownRow,
    pub(crate) records: Vec<ShownRow>,
    /// The names of the fields that its columns and captions give.
    pub(crate) given: Vec<String>,
}

/// A row that is read as a record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RowMatch {
    /// Its number in the sheet, from 1.
    pub number: u32,
    /// The name in it.
    pub name: String,
    /// Whether the output has a record of that name, which the row changes unless the map renames it.
    pub is_taken: bool,
}

/// One column, and the field that it seems to hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ColumnMatch {
    /// The heading as it stands in the sheet, or `#2` for a second column that has none.
    pub heading: String,
    /// The first few different values under it.
    pub samples: Vec<String>,
    /// The field, and how sure that is. Only a [sure](Sureness::is_sure) one is applied.
    pub guess: Option<(String, Sureness)>,
    /// A second field that its cells hold: the page beside a book.
    pub also: Option<String>,
    /// The column's number in the sheet, from 0.
    pub index: u32,
}

impl ColumnMatch {
    /// The field that the column is read as.
    pub fn field(&self) -> Option<&str> {
        let (field, sureness) = self.guess.as_ref()?;
        sureness.is_sure().then_some(field)
    }
}

impl TableMatch {
    /// The columns that are read as a field and hold something.
    pub fn matched(&self) -> impl Iterator<Item = &ColumnMatch> {
        self.columns.iter().filter(|column| column.field().is_some() && !column.samples.is_empty())
    }

    /// The columns that hold something and are no known field.
    pub fn unmatched(&self) -> impl Iterator<Item = &ColumnMatch> {
        self.columns.iter().filter(|column| {
            !self.is_open && column.field().is_none() && !column.samples.is_empty()
        })
    }

    /// Whether the table gives the field of this name, or a part of it.
    pub fn gives(&self, name: &str) -> bool {
        self.given.iter().any(|given| given == name)
    }

    /// What a map calls its kind. Where several files have a kind of this name, that is the file's.
    pub fn kind_in_map(&self) -> &str {
        &self.kind_in_map
    }

    /// The stem of the game's file that has such records. It is empty if the game has only one.
    pub fn file(&self) -> &'static str {
        self.of.file
    }
}
