//! What a front end may offer to open and to make, and what it says of a file that it has recognised.

use std::path::{Path, PathBuf};

use loreport_engine::Input;
use loreport_engine::files::{Candidate, discover, may_be_data};
use loreport_engine::read::{Opened, open, open_any};
use loreport_ir::{Dataset, Disk, Format, wording};
use serde::Serialize;

use crate::error::public;
use crate::formats::FORMATS;
use crate::{Note, ReadOptions, Session};

const RESIDUE_ENDING: &str = ".residue.json";

/// What loreport reads and writes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct About {
    /// What data can be converted to.
    pub targets: Vec<Target>,
    /// The extensions of what is worth reading in a folder.
    pub extensions: Vec<&'static str>,
}

/// A format and dialect that data can be converted to.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Target {
    /// As in `chummer:sr5`.
    pub name: String,
    /// What the format is.
    pub format_title: &'static str,
    /// What the dialect is.
    pub title: &'static str,
    /// The usual name of the file or folder.
    pub output: String,
}

/// What a path holds.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "camelCase")]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
#[non_exhaustive]
pub enum Description {
    /// Data that can be edited in place.
    Data(Summary),
    /// A workbook that loreport exported from data of the `target` format, to be taken back into that.
    Workbook { target: String },
    /// The same, of a whole folder.
    FolderWorkbook,
    /// Any other sheet, with the `target` format that its headings suggest.
    Sheet { target: Option<String> },
}

/// A dataset in a few words.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// Its path, with `/`.
    pub path: String,
    /// The format's name.
    pub format: &'static str,
    /// The dialect's name.
    pub dialect: &'static str,
    /// What the format is.
    pub format_title: &'static str,
    /// What the dialect is.
    pub dialect_title: &'static str,
    /// Whether the file is of no game that loreport knows, and was read as plain records.
    pub is_generic: bool,
    /// How many records it has.
    pub records: usize,
    /// As in `5 mentors`.
    pub contents: String,
    /// What the user should know about how it was read.
    pub notes: Vec<String>,
    /// Whether a layer can be made for it.
    pub takes_house_rules: bool,
}

/// What loreport reads and writes.
pub fn about() -> About {
    let mut about = About { targets: Vec::new(), extensions: Vec::new() };
    for format in FORMATS.iter() {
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

/// The paths among the files of `session` that may be datasets.
pub fn list(session: &Session<'_>) -> Vec<String> {
    let context = session.context();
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
    found.map(|found| with_slashes(&found.path)).collect()
}

/// What `path` holds.
pub fn describe(session: &Session<'_>, path: &Path) -> crate::Result<Description> {
    let (context, options) = (session.context(), ReadOptions::default());
    let target = |dataset: &Dataset| format!("{}:{}", dataset.format, dataset.dialect);
    let sheet = match public(|| open_any(context, path, &options))? {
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
        path: with_slashes(&input.path),
        format: facts.name,
        dialect,
        format_title: facts.title,
        dialect_title: dialect_title.map_or(dialect, |(_, title)| title),
        is_generic: input.format.is_fallback(),
        records: input.dataset.items().count(),
        contents: contents(input),
        notes: input.notes.iter().flat_map(|note| Note::new(note.clone()).remarks()).collect(),
        takes_house_rules: loreport_layer::takes_layers(input),
    }
}

/// `path` with `/` on every platform, and without `.` and `..`.
pub fn with_slashes(path: &Path) -> String {
    loreport_engine::files::without_dots(path)
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

fn contents(input: &Input) -> String {
    let kinds: Vec<_> = input.dataset.items().map(|record| record.kind()).collect();
    match kinds.first() {
        Some(first) if kinds.iter().all(|kind| kind == first) => wording::count(kinds.len(), first),
        Some(_) => wording::count(kinds.len(), "record"),
        None => "no records".to_owned(),
    }
}
