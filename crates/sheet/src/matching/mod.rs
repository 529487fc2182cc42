//! Reads anyone's sheet: works out which field each column holds, and gives the sheet loreport's
//! own headings, so that it imports like any other. Cells keep their places, so findings name them.
//!
//! A sheet that already has loreport's headings is left as it is. It is *foreign* once a column is
//! known only from a guess or from the map, and then its other columns are left out and reported.

mod defaults;
mod evidence;
mod fields;
mod guess;
mod rewrite;
mod rows;
mod words;

use loreport_ir::headings::Sureness;
use loreport_ir::map::Map;
use loreport_ir::{DOCUMENT, Dataset, Document, Format, Result};

pub use self::defaults::{Supplied, supply_defaults};
use self::fields::Fields;
pub use self::rewrite::{CellValue, Rewritten};
use crate::book::Book;
use crate::columns::Address;
use crate::header::{Kinds, SEARCHED_KINDS, is_named_after, mark_of};

/// Stands between the headings of columns that hold one field together: `Skill 1 + Skill 2`.
pub const JOINER: &str = " + ";

/// What a sheet is to be read as.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// The format.
    pub format: &'static dyn Format,
    /// Data of the wanted dialect, whose records show what fields there are. It may be empty.
    pub model: &'a Dataset,
    /// The kind of record, if that is known.
    pub kind: Option<&'a str>,
    /// The user's map, or an empty one.
    pub map: &'a Map,
    /// Who chose the headings.
    pub author: Author,
}

/// Who chose a sheet's headings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// loreport did, so only the map may give a heading another meaning.
    Loreport,
    /// The user did, even where they are the same as loreport's. They are in the first row.
    User,
    /// The headings have to show it.
    Unknown,
}

/// How the columns of one sheet match the fields of a kind of record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableMatch {
    /// The sheet's name.
    pub sheet: String,
    /// The format that it is read as.
    pub format: &'static str,
    /// The kind of record.
    pub kind: String,
    /// The columns that have a heading, from left to right.
    pub columns: Vec<ColumnMatch>,
    /// The fields that a column can hold, by their keys in a map's `[fields]`.
    pub fields: Vec<String>,
    /// The fields that every record needs.
    pub required: Vec<String>,
    /// The required fields that neither a sure column nor the map's `[defaults]` supplies.
    pub wanted: Vec<String>,
    /// Whether the sheet has its author's own headings, and not loreport's.
    pub is_foreign: bool,
    /// Whether loreport wrote the sheet.
    pub is_own: bool,
    /// Whether a sure column holds the records' names or ids.
    pub has_identity: bool,
    /// Whether nothing is known of the kind's fields, so that any other column is one of its own.
    pub is_open: bool,
    /// The headings that the map names and the sheet lacks.
    pub absent: Vec<String>,
    /// Whether each heading is loreport's own for a field of this kind.
    is_exact: bool,
    /// The positions of the sheet in its book, and of the header among its rows.
    grid: usize,
    header: usize,
}

/// One column, and the field that it seems to hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ColumnMatch {
    /// The heading, as it stands in the sheet.
    pub heading: String,
    /// The first few different values under it.
    pub samples: Vec<String>,
    /// The field, and how sure that is. Only a [sure](Sureness::is_sure) one is applied.
    pub guess: Option<(String, Sureness)>,
    /// The column's number in the sheet, from 0.
    index: u32,
    /// The way to the guessed field. It is empty if there is no guess.
    address: Address,
}

impl ColumnMatch {
    /// The field that the column is read as.
    pub fn field(&self) -> Option<&str> {
        let (field, sureness) = self.guess.as_ref()?;
        sureness.is_sure().then_some(field)
    }

    /// The name of the record's field that the column is read as, or into.
    #[doc(hidden)]
    pub fn top_level_field(&self) -> Option<&str> {
        self.field().map(|_| self.address[0].name.as_str())
    }
}

impl TableMatch {
    /// The columns that are read as a field and hold something.
    pub fn matched(&self) -> impl Iterator<Item = &ColumnMatch> {
        self.columns.iter().filter(|column| column.field().is_some() && !column.samples.is_empty())
    }

    /// The columns that hold something and are no known field.
    pub fn unmatched(&self) -> impl Iterator<Item = &ColumnMatch> {
        let unmatched = self.columns.iter().filter(|column| column.field().is_none());
        unmatched.filter(|column| !self.is_open && !column.samples.is_empty())
    }
}

impl Book {
    /// The sheet of `table` as the tree that a csv of it would have.
    pub fn matched_table(&self, table: &TableMatch) -> Result<Document> {
        self.whole_table(table.grid)
    }

    /// How each sheet that seems to hold records matches `target`. If none does, this is the match
    /// of the likeliest sheet, which the user can then complete.
    pub fn match_columns(&self, target: Target<'_>) -> Result<Vec<TableMatch>> {
        let schema = target.format.schema(target.model);
        let mut matches = Vec::new();
        for (position, grid) in self.grids.iter().enumerate() {
            if grid.name == DOCUMENT && self.grids.len() > 1 {
                continue;
            }
            let mut kinds = match mark_of(grid).map(|(_, mark)| mark.kind).or(target.kind) {
                Some(kind) => vec![kind],
                None => Kinds::names(target.format, target.model),
            };
            kinds.retain(|kind| *kind != DOCUMENT);
            kinds.truncate(SEARCHED_KINDS);
            let tried = kinds.into_iter().rev().filter_map(|kind| {
                guess::table(&Fields::new(target, schema.as_ref(), kind), self, position)
                    .transpose()
            });
            // A map that suits one kind is no mistake for the others.
            let best = tried.max_by_key(|tried| {
                let table = tried.as_ref().ok()?;
                Some((table.matched().count(), table.is_exact, is_named_after(grid, &table.kind)))
            });
            matches.extend(best.transpose()?);
        }
        let is_convincing = |table: &TableMatch| {
            let count = table.matched().count();
            // A foreign sheet has more columns that are of no use to the game.
            count >= 2 && count * if table.is_foreign { 3 } else { 2 } >= table.columns.len()
        };
        if matches.iter().any(is_convincing) {
            matches.retain(is_convincing);
            return Ok(matches);
        }
        let size =
            |table: &TableMatch| (table.matched().count(), self.grids[table.grid].rows.len());
        Ok(matches.into_iter().rev().max_by_key(size).into_iter().collect())
    }
}
