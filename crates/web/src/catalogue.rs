//! What the page may open and make, and what it says of a dataset that it has recognised.

use std::path::{Path, PathBuf};

use loreport::{ReadOptions, Session, internal};
use loreport_engine::open::{Opened, open_any};
use loreport_engine::{Formats, Input};
use loreport_ir::{Dataset, Disk, Format, Result, wording};
use serde::Serialize;

use crate::reply::{note_lines, page_path};

/// The extensions of what is worth reading in a folder, beyond the formats' own.
const OTHER_EXTENSIONS: [&str; 2] = ["mod", "toml"];

#[derive(Serialize)]
pub(crate) struct About {
    targets: Vec<Target>,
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

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Summary {
    path: String,
    dialect: &'static str,
    format_title: &'static str,
    dialect_title: &'static str,
    /// As in `5 mentors`.
    contents: String,
    notes: Vec<String>,
    takes_house_rules: bool,
}

pub(crate) fn about(formats: Formats) -> About {
    let mut about = About { targets: Vec::new(), extensions: OTHER_EXTENSIONS.to_vec() };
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
    let found = loreport_engine::discover::discover(context, &root);
    found.iter().map(|candidate| page_path(&candidate.path)).collect()
}

/// What `path` holds. `None` for a spreadsheet, which is imported and not edited in place.
pub(crate) fn describe(session: &Session<'_>, path: &Path) -> Result<Option<Summary>> {
    let context = internal::context(session);
    let Opened::Data(input) = open_any(context, path, &ReadOptions::default())? else {
        return Ok(None);
    };
    let (facts, dialect) = (input.format.about(), input.dataset.dialect);
    let dialect_title = facts.dialects.iter().find(|(name, _)| *name == dialect);
    Ok(Some(Summary {
        path: page_path(path),
        dialect,
        format_title: facts.title,
        dialect_title: dialect_title.map_or(dialect, |(_, title)| title),
        contents: contents(&input),
        notes: input.notes.iter().flat_map(note_lines).collect(),
        takes_house_rules: internal::takes_layers(&input),
    }))
}

fn contents(input: &Input) -> String {
    let kinds: Vec<_> = input.dataset.items().map(|record| record.kind()).collect();
    match kinds.first() {
        Some(first) if kinds.iter().all(|kind| kind == first) => wording::count(kinds.len(), first),
        _ => wording::count(kinds.len(), "record"),
    }
}
