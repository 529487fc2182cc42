//! What the page may open and make, and what it says of a dataset that it has recognised.

use std::path::{Path, PathBuf};

use loreport::{ReadOptions, Session, internal};
use loreport_engine::files::{Candidate, discover, may_be_data};
use loreport_engine::read::{Opened, open, open_any};
use loreport_engine::{Formats, Input};
use loreport_ir::{Dataset, Disk, Format, Result, wording};
use serde::Serialize;

use crate::reply::{note_lines, page_path};

const RESIDUE_ENDING: &str = ".residue.json";

#[derive(Serialize)]
pub(crate) struct About {
    targets: Vec<Target>,
    /// The extensions of what is worth reading in a folder.
    extensions: Vec<&'static str>,
}

/// A format and dialect that data can be converted to.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Target {
    name: String,
    format_title: &'static str,
    title: &'static str,
    /// The usual name of the file or folder.
    output: String,
}

/// What a path holds.
#[derive(Serialize)]
#[serde(tag = "is", rename_all = "camelCase")]
pub(crate) enum Description {
    /// Data that can be edited in place.
    Data(Summary),
    /// A workbook that loreport exported, to be taken back into the data that it was made from.
    Workbook { target: String },
    /// The same, of a whole folder.
    FolderWorkbook,
    /// Any other sheet, with the format that its headings suggest.
    Sheet { target: Option<String> },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Summary {
    path: String,
    format: &'static str,
    dialect: &'static str,
    format_title: &'static str,
    dialect_title: &'static str,
    /// Whether the file is of no game that loreport knows, and was read as plain records.
    is_generic: bool,
    records: usize,
    /// As in `5 mentors`.
    contents: String,
    notes: Vec<String>,
    takes_house_rules: bool,
}

pub(crate) fn about(formats: Formats) -> About {
    let mut about = About { targets: Vec::new(), extensions: Vec::new() };
    for format in formats.iter() {
        let facts = format.about();
        about.extensions.extend(facts.extensions);
        // A format that has no kinds of its own has nothing to convert records to.
        let dialects = facts.dialects.iter();
        for &(dialect, title) in
            dialects.filter(|(name, _)| !format.tabular().kinds(name).is_empty())
        {
            about.targets.push(Target {
                name: format!("{}:{dialect}", facts.name),
                format_title: facts.title,
                title,
                output: usual_name(format, dialect),
            });
        }
    }
    about
}

/// The name that a format gives a dataset's one file. A dataset of several files gets a folder.
fn usual_name(format: &dyn Format, dialect: &'static str) -> String {
    let empty = Dataset { format: format.about().name, dialect, records: Vec::new() };
    match format.write(&empty).unwrap_or_default().as_slice() {
        [only] if only.path == Path::new(only.file_name()) => only.file_name().to_owned(),
        _ => empty.format.to_owned(),
    }
}

/// The paths that may be datasets.
pub(crate) fn list(session: &Session<'_>) -> Vec<String> {
    let context = internal::context(session);
    // A format may know its dataset from any folder above it, and the user's own has a name.
    let root = match context.list(Path::new("")).as_slice() {
        [only] if context.is_folder(only) => only.clone(),
        _ => PathBuf::new(),
    };
    // A module holds pictures too, and a residue only serves the file that it lies beside.
    let is_wanted = |found: &Candidate| {
        let was_chosen = found.path.iter().count() == 1;
        (was_chosen || may_be_data(context.formats, &found.files[0]))
            && !found.path.to_string_lossy().ends_with(RESIDUE_ENDING)
    };
    let found = discover(context, &root).into_iter().filter(is_wanted);
    found.map(|found| page_path(&found.path)).collect()
}

pub(crate) fn describe(session: &Session<'_>, path: &Path) -> Result<Description> {
    let (context, options) = (internal::context(session), ReadOptions::default());
    let target = |dataset: &Dataset| format!("{}:{}", dataset.format, dataset.dialect);
    let sheet = match open_any(context, path, &options)? {
        Opened::Data(input) => return Ok(Description::Data(summary(&input))),
        Opened::Sheet(sheet) => sheet,
    };
    Ok(match &sheet.exported {
        Some(exported) => Description::Workbook { target: target(&exported.empty) },
        None if !sheet.parts.is_empty() => Description::FolderWorkbook,
        None => {
            let read = open(context, path, &options).ok();
            Description::Sheet { target: read.map(|input| target(&input.dataset)) }
        }
    })
}

fn summary(input: &Input) -> Summary {
    let (facts, dialect) = (input.format.about(), input.dataset.dialect);
    let dialect_title = facts.dialects.iter().find(|(name, _)| *name == dialect);
    Summary {
        path: page_path(&input.path),
        format: facts.name,
        dialect,
        format_title: facts.title,
        dialect_title: dialect_title.map_or(dialect, |(_, title)| title),
        is_generic: input.format.is_fallback(),
        records: input.dataset.items().count(),
        contents: contents(input),
        notes: input.notes.iter().flat_map(note_lines).collect(),
        takes_house_rules: internal::takes_layers(input),
    }
}

fn contents(input: &Input) -> String {
    let kinds: Vec<_> = input.dataset.items().map(|record| record.kind()).collect();
    match kinds.first() {
        Some(first) if kinds.iter().all(|kind| kind == first) => wording::count(kinds.len(), first),
        Some(_) => wording::count(kinds.len(), "record"),
        None => "no records".to_owned(),
    }
}
