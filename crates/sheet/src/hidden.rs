//! The hidden sheet, which holds the fingerprints of the rows as exported, and the layout.
//!
//! Each row is a key and a value. The `data` rows are the pieces of one Base64 text, which inflates to
//! a line of JSON. Base64 is what no spreadsheet changes, and the gzip inside it has a checksum in case
//! one does. In the workbook of a folder, a `file` row starts each dataset's `data` rows.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use loreport_ir::{Dataset, Diagnostic, Error, Model, Node, Record, Result, Schema, limits};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::grid::Grid;
use crate::{Stamps, notation};

/// The name of the sheet, and the key of its first row.
pub(crate) const NAME: &str = "loreport";

/// The format version of a workbook. Versions 1 and 2 have no stamps, and follow the JSON with a copy of
/// the data, one record a line in the cell notation.
const VERSION: u64 = 3;

/// Well under a cell's limit of 32,767 characters.
const PIECE_LENGTH: usize = 30_000;

/// What a workbook remembers of its export.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hidden {
    /// The name of the format.
    pub format: String,
    /// The name of the dialect.
    pub dialect: String,
    /// The name of each sheet, and the kind of record on it.
    pub sheets: Vec<(String, String)>,
    /// The layout of the native files, as JSON. This crate only keeps it.
    pub layout: Option<Box<serde_json::value::RawValue>>,
    /// What is known of the rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stamps: Option<Stamps>,
    /// How the file was divided into records, in the cell notation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grouping: Option<String>,
    /// In version 2, what the data was derived from, as JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Box<serde_json::value::RawValue>>,
    /// The dataset's path inside its folder, if the workbook holds a whole folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// In versions 1 and 2, the fields of each record.
    #[serde(skip)]
    pub records: Vec<Node>,
}

pub(crate) fn is_in(grid: &Grid) -> bool {
    let starts_with_version = || pairs(grid).next().is_some_and(|(key, _)| key == NAME);
    grid.name.eq_ignore_ascii_case(NAME)
        || (starts_with_version() && pairs(grid).any(|(key, _)| key == "data"))
}

/// The format version that the hidden sheet states. One that is too new is an error.
pub(crate) fn version(grid: &Grid) -> Result<u64> {
    let stated = pairs(grid).find(|(key, _)| *key == NAME);
    let version = stated.and_then(|(_, text)| text.trim().parse().ok()).ok_or_else(damaged)?;
    limits::require_version("workbook", version, VERSION)?;
    Ok(version)
}

fn pairs(grid: &Grid) -> impl Iterator<Item = (&str, &str)> {
    grid.rows.iter().filter_map(|row| {
        let mut texts = row.texts().map(|(_, text)| text);
        texts.next().zip(texts.next())
    })
}

impl Hidden {
    /// The rows of a hidden sheet that holds `hidden`.
    pub(crate) fn rows(hidden: &[&Self]) -> Vec<[String; 2]> {
        let about =
            "Fingerprints of the cells as exported, and the layout. Do not edit this sheet.";
        let head =
            [[NAME, &VERSION.to_string()], ["about", about]].map(|row| row.map(str::to_owned));
        let rest: Vec<_> = hidden.par_iter().map(|hidden| hidden.own_rows()).collect();
        head.into_iter().chain(rest.into_iter().flatten()).collect()
    }

    fn own_rows(&self) -> Vec<[String; 2]> {
        let encoded = BASE64.encode(self.deflate().expect("writing to memory does not fail"));
        let starts = (0..encoded.len()).step_by(PIECE_LENGTH);
        let pieces = starts.map(|at| ["data", &encoded[at..encoded.len().min(at + PIECE_LENGTH)]]);
        let file = self.file.as_deref().map(|file| ["file", file]);
        file.into_iter().chain(pieces).map(|row| row.map(str::to_owned)).collect()
    }

    fn deflate(&self) -> std::io::Result<Vec<u8>> {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(2));
        packed.write_all(&serde_json::to_vec(self)?)?;
        packed.finish()
    }

    /// What a hidden sheet says of each dataset. There is at least one.
    pub(crate) fn read_all(grid: &Grid) -> Result<Vec<Self>> {
        let rows: Vec<_> = pairs(grid).filter(|(key, _)| matches!(*key, "file" | "data")).collect();
        let mut budget = limits::MAX_FILE_BYTES;
        let read = |rows: &[(&str, &str)]| {
            let pieces = rows.iter().filter(|(key, _)| *key == "data").map(|(_, piece)| *piece);
            Self::read(&pieces.collect::<String>(), &mut budget)
        };
        let all: Vec<_> =
            rows.chunk_by(|_, (key, _)| *key != "file").map(read).collect::<Result<_>>()?;
        let is_sound =
            all.len() == 1 || (all.len() > 1 && all.iter().all(|part| part.file.is_some()));
        if is_sound { Ok(all) } else { Err(damaged()) }
    }

    /// Reads the part of one dataset, and takes the size that it inflates to out of `budget`.
    fn read(encoded: &str, budget: &mut u64) -> Result<Self> {
        let packed = BASE64.decode(encoded).map_err(|_| damaged())?;
        let mut text = String::new();
        let mut limited = flate2::read::GzDecoder::new(&packed[..]).take(*budget);
        let outcome = limited.read_to_string(&mut text);
        *budget = limited.limit();
        if *budget == 0 {
            return Err(limits::too_large().into());
        }
        outcome.map_err(|_| damaged())?;
        let (head, lines) = text.split_once('\n').unwrap_or((&text, ""));
        let record = |line| notation::parse_entries(line, Model::Typed).ok()?.pop();
        let records = lines.par_lines().map(record).collect::<Option<_>>().ok_or_else(damaged)?;
        Ok(Self { records, ..serde_json::from_str(head).map_err(|_| damaged())? })
    }
}

/// `empty` with records that have these `fields`.
pub fn identified(format: &dyn loreport_ir::Format, empty: &Dataset, fields: &[Node]) -> Dataset {
    let with = |schema: &dyn Schema| {
        empty
            .with_records(fields.iter().map(|fields| Record::new(fields.clone(), schema)).collect())
    };
    // A schema may depend on the data, and a record's identity on the schema.
    with(format.schema(&with(format.schema(empty).as_ref())).as_ref())
}

fn damaged() -> Error {
    Diagnostic::error("damaged-workbook", format!("the hidden sheet `{NAME}` is damaged"))
        .help(
            "show that sheet and delete it; the other sheets can then be imported as they stand, \
             and the layout comes from the output",
        )
        .into()
}
