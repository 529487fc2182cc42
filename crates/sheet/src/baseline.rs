//! The hidden sheet, which holds the data as it was exported, and its layout.
//!
//! Each row is a key and a value. The `data` rows are the pieces of one Base64 text, which
//! inflates to a line of JSON and then one record a line in the cell notation. Base64 is what no
//! spreadsheet changes, and the gzip inside it has a checksum in case one does.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use loreport_ir::{Diagnostic, Error, Model, Node, Result, limits};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::book::Grid;
use crate::notation;

/// The name of the sheet, and the key of its first row.
pub(crate) const NAME: &str = "loreport";

/// Well under a cell's limit of 32,767 characters.
const PIECE_LENGTH: usize = 30_000;

/// What a workbook remembers of its export.
#[derive(Debug, Serialize, Deserialize)]
pub struct Baseline {
    /// The name of the format.
    pub format: String,
    /// The name of the dialect.
    pub dialect: String,
    /// The name of each sheet, and the kind of record on it.
    pub sheets: Vec<(String, String)>,
    /// The layout of the native files, as JSON. This crate only keeps it.
    pub layout: Option<Box<serde_json::value::RawValue>>,
    /// The fields of each record.
    #[serde(skip)]
    pub records: Vec<Node>,
}

pub(crate) fn is_in(grid: &Grid) -> bool {
    let starts_with_version = || pairs(grid).next().is_some_and(|(key, _)| key == NAME);
    grid.name.eq_ignore_ascii_case(NAME)
        || (starts_with_version() && pairs(grid).any(|(key, _)| key == "data"))
}

fn pairs(grid: &Grid) -> impl Iterator<Item = (&str, &str)> {
    grid.rows.iter().filter_map(|row| {
        let mut texts = row.texts().map(|(_, text)| text);
        texts.next().zip(texts.next())
    })
}

impl Baseline {
    /// The rows of the hidden sheet.
    pub(crate) fn rows(&self) -> Vec<[String; 2]> {
        let encoded = BASE64.encode(self.deflate().expect("writing to memory does not fail"));
        let about = "The data and layout as exported. Do not edit this sheet.";
        let version = limits::STORED_VERSION.to_string();
        let starts = (0..encoded.len()).step_by(PIECE_LENGTH);
        let pieces = starts.map(|at| ["data", &encoded[at..encoded.len().min(at + PIECE_LENGTH)]]);
        let rows = [[NAME, &version], ["about", about]].into_iter().chain(pieces);
        rows.map(|row| row.map(str::to_owned)).collect()
    }

    fn deflate(&self) -> std::io::Result<Vec<u8>> {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(2));
        packed.write_all(&serde_json::to_vec(self)?)?;
        // In batches, so that the text is never held whole.
        for records in self.records.chunks(1024) {
            let line = |record| format!("\n{}", notation::entries([record], "", Model::Typed));
            packed.write_all(records.par_iter().map(line).collect::<String>().as_bytes())?;
        }
        packed.finish()
    }

    pub(crate) fn read(grid: &Grid) -> Result<Self> {
        let values = |wanted| pairs(grid).filter(move |it| it.0 == wanted).map(|it| it.1);
        let version = values(NAME).next().and_then(|version| version.trim().parse().ok());
        limits::require_known_version("workbook", version.ok_or_else(damaged)?)?;
        let packed = BASE64.decode(values("data").collect::<String>()).map_err(|_| damaged())?;
        let mut text = String::new();
        let mut limited = flate2::read::GzDecoder::new(&packed[..]).take(limits::MAX_FILE_BYTES);
        let outcome = limited.read_to_string(&mut text);
        if limited.limit() == 0 {
            return Err(limits::too_large().into());
        }
        outcome.map_err(|_| damaged())?;
        let (head, lines) = text.split_once('\n').unwrap_or((&text, ""));
        let record = |line| notation::parse_entries(line, Model::Typed).ok()?.pop();
        let records = lines.par_lines().map(record).collect::<Option<_>>().ok_or_else(damaged)?;
        Ok(Self { records, ..serde_json::from_str(head).map_err(|_| damaged())? })
    }
}

fn damaged() -> Error {
    Diagnostic::error("damaged-workbook", format!("the hidden sheet `{NAME}` is damaged"))
        .help(
            "show that sheet and delete it; the other sheets can then be imported as they stand, \
             and the layout comes from the output or from --onto FILE",
        )
        .into()
}
