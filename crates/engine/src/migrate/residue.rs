//! The residue: the file beside a conversion's output that lets it be converted back.
//!
//! It holds the original and the output as two IR files, and which record became which. It names
//! no path, so it can say no more about where files go than any other IR file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use loreport_ir::map::{Map, MapTable};
use loreport_ir::{Dataset, Diagnostic, Error, Flag, Format, Record, Remedy, Result, limits};
use loreport_syntax::{Encoding, Source};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::records::as_written;
use super::route::Conversion;
use crate::native::StoredLayout;
use crate::stored::ir_file;
use crate::{Context, Formats, Input};

/// Version 2 holds IR files of version 2.
const VERSION: u64 = 2;

pub(super) fn way_out() -> Remedy {
    Flag::NoResidue.which("converts without it")
}

/// A residue that has been read.
pub(super) struct Residue {
    pub(super) path: PathBuf,
    pub(super) original: Dataset,
    pub(super) layout: Option<StoredLayout>,
    /// The output as it was written.
    pub(super) converted: Dataset,
    /// For each record of `converted`, the position of the one in `original` that it stands for.
    pub(super) origins: Vec<Option<usize>>,
    pub(super) way_back: Map,
}

#[derive(Serialize, Deserialize)]
struct StoredResidue<'a> {
    loreport: u64,
    /// The fingerprints of the original's and the output's data, which show damage.
    fingerprints: [String; 2],
    origins: Vec<Option<usize>>,
    words: BTreeMap<String, BTreeMap<String, String>>,
    #[serde(borrow)]
    original: &'a RawValue,
    #[serde(borrow)]
    converted: &'a RawValue,
}

/// The data that the residue at `path` leads back to.
pub fn original_in_residue(context: Context<'_>, path: &Path) -> Result<Dataset> {
    Ok(Residue::read(context, path)?.original)
}

/// Where the residue of the file or folder at `path` lies. A stream has none.
pub(super) fn path_for(context: Context<'_>, path: &Path) -> Option<PathBuf> {
    if context.is_stream(path) {
        return None;
    }
    // `.` and `..` have no name of their own to add to.
    let named =
        if path.file_name().is_some() { path.to_owned() } else { context.files.resolve(path) };
    // Windows allows no `*` in a name, so a pack's residue goes by the rest of its pattern.
    let pack =
        loreport_ir::pack::parts(&named).map(|(_, extension)| format!("pack.{extension}").into());
    let mut name = pack.unwrap_or(named.file_name()?.to_owned());
    name.push(".residue.json");
    Some(named.with_file_name(name))
}

/// The text of the residue for converting `input` to `conversion`, which is in `target`.
pub(super) fn write(
    input: &Input,
    target: &dyn Format,
    conversion: &Conversion,
    way_back: &Map,
) -> Result<String> {
    let files = input.as_native()?;
    let layout =
        files.map(|files| StoredLayout::of(input.format, &input.dataset, &files)).transpose()?;
    let (original, converted) = rayon::join(
        || ir_file::write(input.format, &input.dataset, layout.as_ref(), None),
        || ir_file::write(target, &conversion.dataset, None, None),
    );
    let raw = |text: String| RawValue::from_string(text).expect("an IR file is JSON");
    let words = way_back.tables.keys().map(|&table| {
        let pairs = way_back.pairs(table).map(|(key, word)| (key.to_owned(), word.text.clone()));
        (table.name().to_owned(), pairs.collect())
    });
    let stored = StoredResidue {
        loreport: VERSION,
        fingerprints: [&input.dataset, &conversion.dataset].map(Dataset::fingerprint),
        origins: conversion.origins.clone(),
        words: words.collect(),
        original: &raw(original?),
        converted: &raw(converted?),
    };
    let text = serde_json::to_string(&stored).expect("a residue always serialises") + "\n";
    if text.len() as u64 > limits::MAX_FILE_BYTES {
        let problem = Diagnostic::error("too-large", "the residue would be too large to read back");
        return Err(problem.remedy(way_out()).into());
    }
    Ok(text)
}

impl Residue {
    pub(super) fn read(context: Context<'_>, path: &Path) -> Result<Self> {
        let source = context.read(path).and_then(Source::decode);
        let residue = source.and_then(|source| Self::parse(context.formats, path, &source.text));
        residue.map_err(|error| error.in_file(path.display()))
    }

    fn parse(formats: Formats, path: &Path, text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            loreport: u64,
        }
        let version: Version = serde_json::from_str(text).map_err(damaged)?;
        limits::require_version("residue", version.loreport, VERSION)?;
        let stored: StoredResidue<'_> = serde_json::from_str(text).map_err(damaged)?;
        let open = |raw: &RawValue| {
            let input =
                ir_file::read(formats, &Source::new(raw.get().to_owned(), Encoding::default()));
            input.map_err(|error| damaged(&error.diagnostics[0].message))
        };
        let (original, converted) = (open(stored.original)?, open(stored.converted)?);
        let (target, mut converted) = (converted.format, converted.dataset);
        let (original, layout, mut origins) = (original.dataset, original.layout, stored.origins);
        if stored.fingerprints != [&original, &converted].map(Dataset::fingerprint) {
            return Err(damaged("its data has been changed"));
        }
        let is_beyond = |&origin: &usize| origin >= original.records.len();
        if origins.len() != converted.records.len() || origins.iter().flatten().any(is_beyond) {
            return Err(damaged("`origins` does not fit its records"));
        }
        // What writing added to the output must not pass for the user's edits.
        let is_in_order = |version: &Dataset| {
            version.items().map(Record::label).eq(converted.items().map(Record::label))
        };
        if let Some(written) = as_written(target, &converted).filter(is_in_order) {
            converted = written;
            origins.resize(converted.records.len(), None);
        }
        let mut way_back = Map::default();
        for (name, pairs) in &stored.words {
            let table =
                MapTable::named(name).ok_or_else(|| damaged(format!("`{name}` is no table")))?;
            pairs.iter().for_each(|(key, word)| way_back.decide(table, key, word));
        }
        Ok(Self { path: path.to_owned(), original, layout, converted, origins, way_back })
    }

    /// The refusal to use this residue on a file that it was not written for.
    pub(super) fn foreign(&self, why: &str) -> Error {
        Diagnostic::error("foreign-residue", format!("this residue belongs to other data: {why}"))
            .remedy(way_out())
            .in_file(self.path.display())
            .into()
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let message = format!("the residue is damaged: {cause}");
    Diagnostic::error("damaged-residue", message).remedy(way_out()).into()
}
