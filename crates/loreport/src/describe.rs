//! What a front end may offer to open and to make, and what it says of a file that it has recognised.

use std::path::Path;

use loreport_engine::Input;
use loreport_engine::files::packs::discover_with_packs;
use loreport_engine::files::{Candidate, holds_data};
use loreport_engine::read::{Opened, open, open_any};
use loreport_ir::{Dataset, Disk, Format, wording};
use serde::Serialize;

use crate::error::public;
use crate::formats::FORMATS;
use crate::workspace::editor::words;
use crate::{Note, ReadOptions, Session};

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

/// A file that is no data to edit.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OtherFile {
    /// Its path, with `/`.
    pub path: String,
    /// What it is.
    #[serde(flatten)]
    pub what: Description,
}

/// What a file is, other than data to edit.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
#[non_exhaustive]
pub enum Description {
    /// A workbook or a table that loreport exported from data of the `target` format, to be taken back into that.
    Workbook { target: String },
    /// The same, of a whole folder, in which the datasets have these `paths`.
    FolderWorkbook { paths: Vec<String> },
    /// Any other sheet, with the `target` format that its headings suggest.
    Sheet { target: Option<String> },
    /// A residue, which leads back to a file of this `name` in the `target` format.
    Residue { target: String, name: String },
    /// A JSON diff.
    Patch { is_of_folder: bool },
    /// Something that cannot be read.
    Unreadable { problems: Vec<crate::workspace::PlacedFinding> },
}

/// One table of a dataset.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TableSummary {
    /// The kind of its records.
    pub kind: String,
    /// What to call the table.
    pub title: String,
    /// What to call one of them.
    pub noun: String,
    /// How many there are.
    pub rows: usize,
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
    /// Its tables, the main one first.
    pub tables: Vec<TableSummary>,
    /// Whether it differs from the version that its workspace is compared with.
    pub is_changed: bool,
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
                output: usual_name(format, &Dataset::empty(facts, Some(dialect))),
            });
        }
    }
    about
}

/// The name that a format gives the one file of `dataset`. A dataset of several files gets a folder.
fn usual_name(format: &dyn Format, dataset: &Dataset) -> String {
    match format.write(dataset).unwrap_or_default().as_slice() {
        [only] if only.path == Path::new(only.file_name()) => only.file_name().to_owned(),
        _ => dataset.format.to_owned(),
    }
}

/// The datasets under `root`, and the other files there that may matter.
pub(crate) fn survey(session: &Session<'_>, root: &Path) -> (Vec<Input>, Vec<OtherFile>) {
    let context = session.context();
    // A format may know its dataset from any folder above it, and the user's own has a name.
    let root = match context.list(root).as_slice() {
        [only] if root.as_os_str().is_empty() && context.is_folder(only) => only.clone(),
        _ => root.to_owned(),
    };
    // A module holds pictures too.
    let is_wanted =
        |found: &Candidate| found.path.iter().count() == 1 || holds_data(context, &found.files[0]);
    let (mut inputs, mut others) = (Vec::new(), Vec::new());
    let [candidates] = discover_with_packs([(context, &root)], None);
    for Candidate { path, .. } in candidates.into_iter().filter(is_wanted) {
        let what = public(|| match companion(context, &path)? {
            Some(what) => Ok(Some(what)),
            None => Ok(match open_any(context, &path, &ReadOptions::default())? {
                Opened::Sheet(sheet) => Some(of_sheet(context, &sheet)),
                Opened::Data(input) => {
                    inputs.push(input);
                    None
                }
            }),
        });
        let unreadable = |error: crate::Error| {
            Some(Description::Unreadable { problems: error.findings().map(Into::into).collect() })
        };
        others.extend(
            what.unwrap_or_else(unreadable)
                .map(|what| OtherFile { path: with_slashes(&path), what }),
        );
    }
    (inputs, others)
}

fn target_of(dataset: &Dataset) -> String {
    format!("{}:{}", dataset.format, dataset.dialect)
}

/// A residue or a patch. They are known by their first keys, since browsers rename downloads.
fn companion(
    context: loreport_engine::Context<'_>,
    path: &Path,
) -> loreport_ir::Result<Option<Description>> {
    #[derive(serde::Deserialize)]
    struct Keys {
        #[serde(rename = "loreport")]
        _version: u64,
        fingerprints: Option<serde::de::IgnoredAny>,
        changes: Option<Vec<ChangeKeys>>,
    }
    #[derive(serde::Deserialize)]
    struct ChangeKeys {
        dataset: Option<serde::de::IgnoredAny>,
    }
    let bytes = path
        .extension()
        .filter(|ending| ending.eq_ignore_ascii_case("json"))
        .and_then(|_| context.files.read(path).ok());
    Ok(match bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
        Some(Keys { fingerprints: Some(_), .. }) => {
            let original = loreport_engine::original_in_residue(context, path)?;
            Some(Description::Residue {
                target: target_of(&original),
                name: usual_name(context.formats.named(original.format)?, &original),
            })
        }
        Some(Keys { changes: Some(changes), .. }) => Some(Description::Patch {
            is_of_folder: changes.iter().any(|change| change.dataset.is_some()),
        }),
        _ => None,
    })
}

fn of_sheet(
    context: loreport_engine::Context<'_>,
    sheet: &loreport_engine::read::Sheet,
) -> Description {
    if !sheet.parts.is_empty() {
        return Description::FolderWorkbook {
            paths: sheet.parts.iter().filter_map(|part| part.path_in_folder.clone()).collect(),
        };
    }
    let empty = sheet.exported.as_ref().map(|exported| exported.empty.clone());
    let dataset =
        empty.or_else(|| Some(open(context, &sheet.path, &ReadOptions::default()).ok()?.dataset));
    match dataset.as_ref().map(target_of) {
        Some(target) if sheet.export_id().is_some() => Description::Workbook { target },
        target => Description::Sheet { target },
    }
}

/// What to call the kind or the field `name` of `format`.
pub fn label(format: &str, name: &str) -> String {
    words::label(format, name)
}

/// The kinds and then the fields that `diff` has changes of, which a report can skip. Each has its label.
pub fn subjects(diff: &crate::Diff) -> [Vec<(String, String)>; 2] {
    let mut found: [std::collections::BTreeMap<String, String>; 2] = Default::default();
    for pair in &diff.found.pairs {
        let format =
            pair.new.iter().chain(&pair.old).next().map_or("", |input| input.dataset.format);
        for change in &pair.comparison.diff.changes {
            found[0]
                .entry(change.kind.to_string())
                .or_insert_with(|| table_title(format, &change.kind));
            for field in change.fields.iter().filter(|_| change.record.is_none()) {
                let name = field.path.split([' ', '[']).next().unwrap_or_default();
                found[1].entry(name.to_owned()).or_insert_with(|| words::label(format, name));
            }
        }
    }
    found.map(Vec::from_iter)
}

fn table_title(format: &str, kind: &str) -> String {
    if kind == loreport_ir::DOCUMENT {
        "Lists and settings".to_owned()
    } else {
        words::title(format, kind)
    }
}

pub(crate) fn summary(input: &Input, is_changed: bool) -> Summary {
    let table = |kind: &str| TableSummary {
        kind: kind.to_owned(),
        title: table_title(input.dataset.format, kind),
        noun: words::noun(input.dataset.format, kind),
        rows: input.dataset.of_kind(kind).count(),
    };
    let (facts, dialect) = (input.format.about(), input.dataset.dialect);
    let dialect_title = facts.dialects.iter().find(|(name, _)| *name == dialect);
    Summary {
        path: with_slashes(&input.path),
        format: facts.name,
        dialect,
        format_title: facts.title,
        dialect_title: dialect_title.map_or(dialect, |(_, title)| title),
        is_generic: input.format.about().is_fallback,
        records: input.dataset.items().count(),
        contents: contents(input),
        notes: input.notes.iter().flat_map(|note| Note::new(note.clone()).remarks()).collect(),
        takes_house_rules: loreport_layer::takes_layers(input),
        tables: crate::workspace::editor::kinds(input).into_iter().map(table).collect(),
        is_changed,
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
        Some(first) if kinds.iter().all(|kind| kind == first) => {
            wording::count(kinds.len(), &words::noun(input.dataset.format, first))
        }
        Some(_) => wording::count(kinds.len(), "record"),
        None if crate::workspace::editor::kinds(input) == [loreport_ir::DOCUMENT] => {
            "lists and settings".to_owned()
        }
        None => "no records".to_owned(),
    }
}
