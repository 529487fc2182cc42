//! The files that hold cells. Each library that reads or writes one is confined to one module.

mod binary_styles;
mod delimited;
mod excel;
pub(crate) mod help;
mod number_formats;
mod ods;
#[cfg(test)]
mod reading_tests;
mod records;
mod xlsx_guides;
mod xlsx_hidden;
mod xlsx_lists;
mod xlsx_styles;
mod xlsx_writer;

use std::fmt::Display;
use std::io;
use std::io::{BufReader, Cursor, Read};

use loreport_ir::limits::{MAX_FILE_BYTES, require_memory_for_text};
use loreport_ir::{Diagnostic, Error, Result};
use quick_xml::XmlVersion;
use quick_xml::events::BytesStart;
use rayon::prelude::*;
use zip::ZipArchive;

use crate::grid::{Grid, too_many_cells};

pub(crate) use delimited::read as read_delimited;
pub(crate) use help::{CONTENTS, SheetListing, is_help};
pub(crate) use xlsx_writer::write_workbook;
pub use xlsx_writer::{write as write_xlsx, write_report as write_report_xlsx};

pub use self::delimited::write as write_delimited;
pub use self::records::Origins;

const MAX_UNPACKED_BYTES: u64 = 1 << 30;

/// Hundreds of times what a spreadsheet allows in a cell.
const MAX_TEXT_BYTES: u64 = 16 << 20;

/// How a zip archive starts, and so an xlsx, xlsb or ods file.
const ZIP: &[u8] = b"PK\x03\x04";

/// How Excel's old binary files start, and its encrypted ones.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

const DATE: &str = "a date or a time, which may not be what was typed";
const UNCALCULATED: &str = "a formula that was never calculated";

/// Whether `bytes` are a spreadsheet's own file, and not text.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// Whether an xlsx file has notes attached to cells.
pub(crate) fn has_cell_notes(bytes: &[u8]) -> bool {
    let is_notes = |name: &[u8]| name.to_ascii_lowercase().starts_with(b"xl/comments");
    ZipArchive::new(Cursor::new(bytes)).is_ok_and(|mut archive| {
        (0..archive.len())
            .any(|at| archive.by_index_raw(at).is_ok_and(|file| is_notes(file.name_raw())))
    })
}

pub(crate) fn read_workbook(bytes: &[u8]) -> Result<Vec<Grid>> {
    if bytes.starts_with(COMPOUND_FILE) {
        return excel::read_xls(bytes);
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    require_bounded(&mut archive)?;
    if archive.by_name("xl/workbook.bin").is_ok() {
        return excel::read_xlsb(bytes);
    }
    let is_part =
        |name: &[u8]| name == b"content.xml" || name.to_ascii_lowercase().starts_with(b"xl");
    if !(0..archive.len())
        .any(|at| archive.by_index_raw(at).is_ok_and(|file| is_part(file.name_raw())))
    {
        let problem = Diagnostic::error(
            "unreadable-workbook",
            "this is a zip archive, and no workbook or module",
        );
        return Err(problem.help("unpack it, and name the files in it").into());
    }
    match archive.by_name("content.xml") {
        Ok(content) => ods::read(BufReader::new(content)),
        Err(_) => excel::read_xlsx(bytes),
    }
}

/// Refuses an archive that unpacks past the limit, or past the sizes that it states, before any
/// of it is held in memory.
fn require_bounded(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<()> {
    let too_large = || {
        let message = "the workbook unpacks to more than the limit of 1 GiB";
        Diagnostic::error("too-large", message).help("split the data into several files")
    };
    let mut total = 0_u64;
    for index in 0..archive.len() {
        total = total.saturating_add(archive.by_index_raw(index).map_err(unreadable)?.size());
    }
    if total > MAX_UNPACKED_BYTES {
        return Err(too_large().into());
    }
    let parts = (0..archive.len()).into_par_iter();
    let verdicts = parts.map_with(archive.clone(), require_bounded_part);
    verdicts.find_first(Result::is_err).unwrap_or(Ok(()))
}

fn require_bounded_part(archive: &mut ZipArchive<Cursor<&[u8]>>, index: usize) -> Result<()> {
    let entry = archive.by_index(index).map_err(unreadable)?;
    let stated = entry.size();
    // The text of an xlsx file's cells is one part, which is read whole.
    if entry.name_raw().to_ascii_lowercase().ends_with(b"sharedstrings.xml") {
        if stated > MAX_FILE_BYTES {
            return Err(too_many_cells());
        }
        require_memory_for_text(stated)?;
    }
    let mut text = LongestText::default();
    if io::copy(&mut entry.take(stated + 1), &mut text).map_err(unreadable)? > stated {
        return Err(unreadable("a part of it unpacks to more than its stated size"));
    }
    if text.longest > MAX_TEXT_BYTES { Err(too_many_cells()) } else { Ok(()) }
}

/// Measures, to within one write, the longest stretch of XML with no tag. A parser holds that
/// whole.
#[derive(Default)]
struct LongestText {
    present: u64,
    longest: u64,
}

impl io::Write for LongestText {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.present = if bytes.contains(&b'<') { 0 } else { self.present + bytes.len() as u64 };
        self.longest = self.longest.max(self.present);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn unreadable(cause: impl Display) -> Error {
    Diagnostic::error("unreadable-workbook", format!("this is not a sound workbook: {cause}"))
        .help("open it in a spreadsheet program, and save it again as .xlsx")
        .into()
}

/// The result of a formula. Its last digits are the dust of binary arithmetic, which a difference
/// such as 1.1 - 1 brings within the 15 of [`number_text`].
fn without_dust(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.11e}").parse().unwrap_or(number) }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let attribute = tag.try_get_attribute(name).ok()??;
    Some(attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn boolean_text(is_true: bool) -> String {
    if is_true { "True" } else { "False" }.to_owned()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::LongestText;

    #[test]
    fn a_tag_ends_a_stretch_of_text() {
        let mut text = LongestText::default();
        for piece in ["<t>", "abc", "de", "</t>", "f"] {
            text.write_all(piece.as_bytes()).unwrap();
        }
        assert_eq!(text.longest, 5);
    }
}
