//! The jobs that make files of files: converting, importing and patching.

use std::path::PathBuf;

use loreport::map::{self, Choices, SheetCells};
use loreport::{
    ColumnMatch, ConvertOptions, MemoryFiles, OnConflict, PatchOptions, Session, TableMatch,
    describe,
};
use serde::{Deserialize, Serialize};

use crate::reply::{Refusal, Reply};

/// The page draws no more rows of a sheet.
const MOST_ROWS: usize = 300;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "job", rename_all = "camelCase")]
pub(crate) enum FileJob {
    Convert { order: Order },
    Recipe { order: Order },
    ReadMap { path: PathBuf },
    WriteMap { path: PathBuf, choices: Choices },
    Patch { file: PathBuf, patch: PathBuf, winner: Option<Winner> },
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum Winner {
    Ours,
    Theirs,
}

/// What to convert to what. The rest are the options of their names.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Order {
    input: PathBuf,
    output: PathBuf,
    to: Option<String>,
    base: Option<PathBuf>,
    map: Option<PathBuf>,
    report: Option<PathBuf>,
    write_map: Option<PathBuf>,
    update: Option<bool>,
    force: Option<bool>,
    allow_errors: Option<bool>,
    winner: Option<Winner>,
    taken_cells: Option<Vec<String>>,
}

/// Somebody's own sheet, and how it is read.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Recipe {
    sheets: Vec<SheetCells>,
    tables: Vec<TableRecipe>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct TableRecipe {
    sheet: String,
    range: String,
    header: Option<u32>,
    kind: String,
    /// The stem of the game's file that has such records, if the game has several.
    file: &'static str,
    /// What it could be, and what a column could hold, each with its label.
    kinds: Vec<(String, String)>,
    fields: Vec<(String, String)>,
    columns: Vec<ColumnRecipe>,
    /// The number and the name of each row that is a record, and whether that name is taken.
    rows: Vec<(u32, String, bool)>,
    /// Whether a column that is matched to no field is kept under its own heading.
    keeps_others: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ColumnRecipe {
    position: u32,
    heading: String,
    /// The field that the column is read as.
    field: Option<String>,
    /// A second field that its cells hold.
    also: Option<String>,
    /// A field that it may be, on too little evidence to act on.
    suggestion: Option<String>,
}

impl FileJob {
    pub(crate) fn run(self, files: &MemoryFiles) -> Result<Reply, Refusal> {
        let session = Session::new(files);
        Ok(match self {
            Self::Convert { order } => Reply::of(()).with_plan(&session.convert(
                &order.input,
                &order.output,
                &order.options(),
            )?),
            Self::Recipe { order } => {
                let (tables, mut sheets) =
                    session.match_sheet(&order.input, &order.output, &order.options())?;
                sheets.iter_mut().for_each(|sheet| sheet.rows.truncate(MOST_ROWS));
                Reply::of(Recipe { sheets, tables: tables.into_iter().map(Into::into).collect() })
            }
            Self::ReadMap { path } => Reply::of(map::read(
                files
                    .get(&path)
                    .ok_or_else(|| Refusal::of("unreadable", "the map is not there"))?,
            )?),
            Self::WriteMap { path, choices } => {
                Reply::of(()).with_file(&path, map::write(choices).into_bytes())
            }
            Self::Patch { file, patch, winner } => {
                let mut options = PatchOptions::default();
                (options.on_conflict, options.allow_errors) = (on_conflict(winner), true);
                Reply::of(()).with_plan(&session.patch(&file, patch, &file, &options)?)
            }
        })
    }
}

fn on_conflict(winner: Option<Winner>) -> OnConflict {
    match winner {
        None => OnConflict::Stop,
        Some(Winner::Ours) => OnConflict::Ours,
        Some(Winner::Theirs) => OnConflict::Theirs,
    }
}

impl Order {
    fn options(&self) -> ConvertOptions {
        let mut options = ConvertOptions::default();
        options.to.clone_from(&self.to);
        options.base.clone_from(&self.base);
        options.read.map.clone_from(&self.map);
        options.report.clone_from(&self.report);
        options.write_map.clone_from(&self.write_map);
        [options.update, options.force, options.allow_errors] =
            [self.update, self.force, self.allow_errors].map(Option::unwrap_or_default);
        options.on_conflict = on_conflict(self.winner);
        options.taken_cells = self.taken_cells.clone().unwrap_or_default();
        options
    }
}

impl From<TableMatch> for TableRecipe {
    fn from(table: TableMatch) -> Self {
        let labelled = |names: &[String]| {
            let mut seen = std::collections::HashSet::new();
            let names = names.iter().filter(|name| seen.insert(*name));
            names.map(|name| (name.clone(), describe::label(table.format, name))).collect()
        };
        let used = table.columns.iter().filter_map(|column| Some(column.guess.as_ref()?.0.clone()));
        Self {
            kind: table.kind_in_map().to_owned(),
            file: table.file(),
            kinds: labelled(&table.kinds),
            fields: labelled(&Vec::from_iter(table.fields.iter().cloned().chain(used))),
            sheet: table.sheet,
            range: table.range,
            header: table.header_row,
            columns: table.columns.into_iter().map(Into::into).collect(),
            rows: table.rows.into_iter().map(|row| (row.number, row.name, row.is_taken)).collect(),
            keeps_others: table.is_open || !table.is_foreign,
        }
    }
}

impl From<ColumnMatch> for ColumnRecipe {
    fn from(column: ColumnMatch) -> Self {
        let (field, suggestion) = match column.guess {
            Some((field, sureness)) if sureness.is_sure() => (Some(field), None),
            guess => (None, guess.map(|(field, _)| field)),
        };
        Self {
            position: column.index,
            heading: column.heading,
            field,
            also: column.also,
            suggestion,
        }
    }
}
