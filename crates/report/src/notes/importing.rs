//! The notes on reading a file that loreport did not write.

use std::path::PathBuf;

use loreport_ir::wording::{count, listed, series, shorten};
use loreport_ir::{Flag, Remedy};

/// A note about how someone's own sheet or file was read.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Importing {
    /// The file at this path does not say what its encoding is, and is not UTF-8.
    TakenForWindows1252(PathBuf),
    /// Each of these headings was read as a field of `kind`. A `table` that is one of several has its place.
    Matched { table: Option<String>, kind: String, columns: Vec<(String, String)> },
    /// The columns with these headings were not read. Some may hold the field that comes with them.
    Unmatched(Vec<(String, Option<String>)>),
    /// Every record needs these fields, and no column holds them.
    Wanted(Vec<String>),
    /// The map names these headings, and the sheet lacks them.
    Absent(Vec<String>),
    /// A `row` of a `sheet` looks like a total.
    Total { sheet: String, row: u32 },
    /// These `rows` of a `sheet` could be captions or totals.
    DoubtfulRows { sheet: String, rows: Vec<u32> },
    /// The columns with these headings have become fields, though nothing says that there are such.
    NewFields(Vec<String>),
    /// The map's defaults gave a field to this many records.
    Defaults(Vec<(String, usize)>),
    /// The conversion failed, and only the starter map was written in place of this output.
    OnlyMap(PathBuf),
}

impl Importing {
    pub(super) fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::TakenForWindows1252(_) => {
                Some(Flag::Encoding.which("windows-1250, or another, corrects wrong letters"))
            }
            Self::DoubtfulRows { .. } => {
                Some(Flag::Map.which("can leave them out, with `skip` under [[table]]"))
            }
            Self::OnlyMap(_) => Some(Flag::Map.which("FILE names it")),
            _ => None,
        }
    }
    /// The note for a person.
    pub fn line(&self) -> String {
        let quoted = |text: &String| format!("`{}`", shorten(text));
        match self {
            Self::TakenForWindows1252(path) => {
                format!("{} is not UTF-8, and was read as Windows-1252", path.display())
            }
            Self::Matched { table, kind, columns } => {
                let of = table.as_ref().map_or(String::new(), |table| format!(" of {table}"));
                let pairs =
                    columns.iter().map(|(own, field)| format!("{} as {field}", quoted(own)));
                format!("took each row{of} for one {kind}, and read {}", listed(pairs))
            }
            Self::Unmatched(columns) => {
                let columns = columns.iter().map(|(heading, guess)| match guess {
                    Some(field) => format!("{} (perhaps {field})", quoted(heading)),
                    None => quoted(heading),
                });
                format!("columns that were not matched: {}", listed(columns))
            }
            Self::Wanted(fields) => {
                format!("fields still wanted: {}", listed(fields.iter().cloned()))
            }
            Self::Absent(headings) => {
                format!(
                    "the map names {}, which no column has",
                    listed(headings.iter().map(quoted))
                )
            }
            Self::Total { sheet, row } => format!(
                "row {row} of `{sheet}` looks like a total, but is read as a record; delete it if \
                 it is none"
            ),
            Self::DoubtfulRows { sheet, rows } => format!(
                "rows of `{sheet}` that could be captions or totals, but are read as records: {}",
                listed(rows.iter().map(u32::to_string))
            ),
            Self::NewFields(headings) => format!(
                "columns that became fields of their own name: {}",
                listed(headings.iter().map(quoted))
            ),
            Self::Defaults(fields) => {
                let fields = fields.iter();
                let fields = fields.map(|(name, n)| format!("{name} to {}", count(*n, "record")));
                format!("the map's defaults gave {}", series(fields, "and"))
            }
            Self::OnlyMap(output) => {
                format!("{} was not written; complete the map, and convert again", output.display())
            }
        }
    }
}
