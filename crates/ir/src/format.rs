//! The interface between a game's format and the rest of loreport.
//!
//! A format maps trees to records and back. It never sees bytes and never opens a file, so
//! encodings, splicing and atomic writes are written once for all formats.

use std::path::{Path, PathBuf};

use crate::about::About;
use crate::columns::{PlainColumns, Tabular};
use crate::document::Document;
use crate::entry::{Migrate, NoMigration};
use crate::file_set::{Disk, FileSet, SingleFile};
use crate::map::Map;
use crate::{Dataset, Diagnostic, Grouping, Node, Renaming, Result, Schema, Span, Use};

/// How a format's files usually look.
#[derive(Clone, Copy, Debug)]
pub struct HouseStyle {
    /// One level of indentation.
    pub indent: &'static str,
    /// Whether the last line has a line end.
    pub final_newline: bool,
    /// Whether a list of scalars stands on one line.
    pub inline_lists: bool,
    /// What separates the cells of a table's row.
    pub delimiter: char,
    /// The keys whose text is quoted even where YAML would do without.
    pub quoted_keys: &'static [&'static str],
}

impl Default for HouseStyle {
    fn default() -> Self {
        Self {
            indent: "  ",
            final_newline: true,
            inline_lists: false,
            delimiter: ',',
            quoted_keys: &[],
        }
    }
}

/// What the user said about a file that is being read.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The dialect to read it as, whatever its shape suggests.
    pub dialect: Option<&'static str>,
    /// The map given with `--map`, or an empty one.
    pub map: Map,
    /// How to divide it into records, for a format that has a [`Grouping`].
    pub grouping: Option<Node>,
    /// Whether its files are a [pack](crate::pack), however few they are.
    pub is_pack: bool,
}

/// What [`Format::check`] can ask of the files in and around a dataset.
pub trait Checker {
    /// The path that the user named. It is the carrier's, if the dataset came from one.
    fn path(&self) -> &Path;

    /// The files that the dataset was read from. None, if it came from a carrier.
    fn documents(&self) -> &[Document];

    /// The names of files.
    fn disk(&self) -> &dyn Disk;

    /// Parses another file. Findings may point at its nodes.
    fn open(&self, path: &Path) -> Result<Document>;

    /// The line that `span` starts on, for a message that mentions a second place.
    fn line(&self, span: Span) -> Option<usize>;

    /// Whether the file that `span` is in starts with a byte order mark.
    fn has_bom(&self, span: Span) -> bool;

    /// The encoding of the file that `span` is in, if a program that expects UTF-8 would misread it.
    fn other_encoding(&self, span: Span) -> Option<String>;
}

/// A file among those that name each other's records.
#[derive(Clone, Debug)]
pub struct Neighbour {
    /// Its path.
    pub path: PathBuf,
    /// The name of the file that it only adds to, if it is no whole table.
    pub base: Option<String>,
}

/// What [`Format::reconcile`] kept of an existing dataset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kept {
    /// The records of this kind, of which the input has none.
    Kind(&'static str),
    /// The ids that the file gives its entries.
    Ids,
    /// The file's names for the fields, and the fields that the input cannot express.
    NamesAndFields,
}

/// A game's own file format: its codec, which maps trees to records and back, and its rules.
///
/// A format that has several files, special columns or a mapping to other games adds those parts
/// through the methods from `file_set` on.
pub trait Format: Sync {
    /// Its name and dialects.
    fn about(&self) -> &'static About;

    /// Whether `document` is one of this format's files, judged by its content and the `hints`.
    fn recognises(&self, document: &Document, hints: &Hints) -> bool;

    /// Regroups the files' trees as records. Data that breaks the game's rules is still read.
    fn read(&self, documents: &[Document], hints: &Hints) -> Result<Dataset>;

    /// What the user should know about how `documents` were understood.
    fn notes(&self, _documents: &[Document], _hints: &Hints) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// The trees of the files that hold `dataset`: the inverse of [`read`](Self::read). Data that
    /// they cannot hold is an error.
    fn write(&self, dataset: &Dataset) -> Result<Vec<Document>>;

    /// Adapts a tree from [`write`](Self::write) to the file that it will be spliced onto, in
    /// ways that [`read`](Self::read) does not see: the spacing inside an expression, say.
    fn conform(&self, _wanted: &mut Document, _template: &Document, _hints: &Hints) {}

    /// What a reader must be told to see `dataset` again in the files that it is written to.
    fn hints_for(&self, dataset: &Dataset) -> Hints {
        Hints { dialect: Some(dataset.dialect), ..Hints::default() }
    }

    /// The dialect that a file with this extension has to be in, for data that is now in `current`.
    fn dialect_for(&self, _extension: &str, current: &'static str) -> &'static str {
        current
    }

    /// How a file of `dialect` looks when there is no layout to follow.
    fn house_style(&self, _dialect: &str) -> HouseStyle {
        HouseStyle::default()
    }

    /// What is known of the fields of `dataset`.
    fn schema(&self, dataset: &Dataset) -> Box<dyn Schema>;

    /// What the game would reject or silently ignore.
    fn check(&self, dataset: &Dataset, checker: &dyn Checker) -> Vec<Diagnostic>;

    /// The files beside `dataset` that it takes names from, and its own, last.
    fn neighbours(&self, _dataset: &Dataset, checker: &dyn Checker) -> Vec<Neighbour> {
        vec![Neighbour { path: checker.path().to_owned(), base: None }]
    }

    /// Whether `dataset` is among its own [`neighbours`](Self::neighbours) just as it is among those
    /// of the other files in its folder. All such files can then share what is learned there.
    fn is_common_neighbour(&self, _dataset: &Dataset, _path: &Path) -> bool {
        false
    }

    /// The names of records that the game mentions where no declared reference looks, such as outside its
    /// datasets, each with its place.
    fn uses_elsewhere(&self, _dataset: &Dataset, _checker: &dyn Checker) -> Vec<(String, Use)> {
        Vec::new()
    }

    /// Adds to `new` the parts of `existing` that the input's files cannot express, such as
    /// Fantasy Grounds ids. `None` if there are none.
    fn reconcile(
        &self,
        _new: &Dataset,
        _existing: &Dataset,
        _is_update: bool,
    ) -> Option<(Dataset, Kept)> {
        None
    }

    /// Gives the records of `new` that have no id yet one that no `earlier` version had, for a format that
    /// would otherwise number them as it writes. `None` if there is nothing to do.
    fn number_after(&self, _new: &Dataset, _earlier: &[&Dataset]) -> Option<Dataset> {
        None
    }

    /// How a dataset is spread over files. By default it is one file.
    fn file_set(&self) -> &dyn FileSet {
        &SingleFile
    }

    /// How the records look in a spreadsheet. By default each field has a column under its name.
    fn tabular(&self) -> &dyn Tabular {
        &PlainColumns
    }

    /// The mappings to other dialects and games. By default no record has a meaning elsewhere.
    fn migration(&self) -> &dyn Migrate {
        &NoMigration
    }

    /// How versions are divided into records alike. By default a file has only one division.
    fn grouping(&self) -> Option<&dyn Grouping> {
        None
    }

    /// How the references that the schema does not declare follow a rename. By default there are none.
    fn renaming(&self) -> Option<&dyn Renaming> {
        None
    }
}
