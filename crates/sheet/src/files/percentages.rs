//! Finds the cells that Excel shows as percentages. Typing `50%` stores 0.5 and a number format.
//!
//! calamine gives the formats of xlsx only, so those of xls and xlsb are looked up here. The record
//! numbers and layouts are those of Microsoft's MS-XLS and MS-XLSB. Whether a file is sound is for
//! calamine to say: what cannot be understood here has no percentages.

use std::io::{Cursor, Read};

use foldhash::HashMap;
use quick_xml::events::Event;
use zip::ZipArchive;

use crate::cell::number_text;

/// The cells of one sheet that show a percent sign, by row and column.
pub(super) type Percentages = HashMap<(u32, u32), Percent>;

/// How a number format shows a percent sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Percent {
    /// `0%` shows 0.5 as `50%`.
    Scaled,
    /// `0"%"` shows 50 as `50%`.
    Literal,
}

impl Percent {
    pub(super) fn in_format(code: &str) -> Option<Self> {
        let before = &code[..code.find('%')?];
        let is_literal = before.ends_with('\\') || before.matches('"').count() % 2 == 1;
        Some(if is_literal { Self::Literal } else { Self::Scaled })
    }

    /// The cell's text. It is not rounded as the format would round it, since that loses digits.
    pub(super) fn text(self, number: f64) -> String {
        number_text(if self == Self::Scaled { number * 100.0 } else { number }) + "%"
    }
}

/// A workbook's number formats, and its cell styles, each of which names one.
struct NumberFormats {
    formats: HashMap<u16, Option<Percent>>,
    format_of_style: Vec<u16>,
}

impl NumberFormats {
    fn new() -> Self {
        let built_in = [9, 10].map(|format| (format, Some(Percent::Scaled)));
        Self { formats: built_in.into_iter().collect(), format_of_style: Vec::new() }
    }

    /// Only ASCII matters in a code, so leaving out zero bytes serves for UTF-16 and single bytes.
    fn define(&mut self, format: u16, code: &[u8]) {
        let code: String = code.iter().filter(|byte| **byte != 0).map(|&b| char::from(b)).collect();
        self.formats.insert(format, Percent::in_format(&code));
    }

    fn percent(&self, style: u16) -> Option<Percent> {
        *self.formats.get(self.format_of_style.get(usize::from(style))?)?
    }
}

/// The percentages of each sheet of an xls file, in the workbook's order.
pub(super) fn in_xls(mut file: cfb::CompoundFile<Cursor<&[u8]>>) -> Option<Vec<Percentages>> {
    const FORMAT: u16 = 0x041E;
    const STYLE: u16 = 0x00E0;
    const SHEET: u16 = 0x0085;

    let mut stream = Vec::new();
    let mut workbook = file.open_stream("Workbook").or_else(|_| file.open_stream("Book")).ok()?;
    workbook.read_to_end(&mut stream).ok()?;
    let (mut styles, mut sheet_offsets) = (NumberFormats::new(), Vec::new());
    for (kind, data) in xls_records(&stream) {
        match kind {
            FORMAT => styles.define(u16_at(data, 0)?, data.get(4..)?),
            STYLE => styles.format_of_style.push(u16_at(data, 2)?),
            SHEET => sheet_offsets.push(u32_at(data, 0)? as usize),
            _ => {}
        }
    }
    sheet_offsets.into_iter().map(|offset| in_xls_sheet(stream.get(offset..)?, &styles)).collect()
}

fn in_xls_sheet(sheet: &[u8], styles: &NumberFormats) -> Option<Percentages> {
    const NUMBERS: [u16; 3] = [0x0203, 0x027E, 0x0006];
    const RUN_OF_NUMBERS: u16 = 0x00BD;

    let mut percentages = Percentages::default();
    for (kind, data) in xls_records(sheet) {
        // A row and a column come first. Then each cell starts with its style.
        let cells = match kind {
            RUN_OF_NUMBERS => data.get(4..)?,
            _ if NUMBERS.contains(&kind) => data.get(4..10)?,
            _ => continue,
        };
        let (row, first_column) = (u32::from(u16_at(data, 0)?), u32::from(u16_at(data, 2)?));
        for (column, cell) in (first_column..).zip(cells.chunks_exact(6)) {
            let percent = styles.percent(u16_at(cell, 0)?);
            percentages.extend(percent.map(|percent| ((row, column), percent)));
        }
    }
    Some(percentages)
}

/// The kind and data of each record, up to the end of the part that `bytes` start with.
fn xls_records(mut bytes: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    const END: u16 = 0x000A;
    std::iter::from_fn(move || {
        let (kind, length) = (u16_at(bytes, 0)?, u16_at(bytes, 2)?);
        let (data, rest) = bytes[4..].split_at_checked(length.into())?;
        bytes = rest;
        (kind != END).then_some((kind, data))
    })
}

/// The percentages of the sheet of an xlsb file that has this name.
pub(super) fn in_xlsb(bytes: &[u8], sheet: &str) -> Option<Percentages> {
    const FORMAT: usize = 0x002C;
    const START_OF_CELL_STYLES: usize = 0x0269;
    const STYLE: usize = 0x002F;
    const ROW: usize = 0x0000;

    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut styles = NumberFormats::new();
    for (kind, data) in xlsb_records(&part(&mut archive, "styles.bin")?) {
        match kind {
            FORMAT => styles.define(u16_at(data, 0)?, data.get(6..)?),
            // The styles before this record are the named ones, which no cell refers to.
            START_OF_CELL_STYLES => styles.format_of_style.clear(),
            STYLE => styles.format_of_style.push(u16_at(data, 2)?),
            _ => {}
        }
    }
    let path = xlsb_sheet_path(&mut archive, sheet)?;
    let mut percentages = Percentages::default();
    let (mut row, mut next_column) = (0, 0);
    for (kind, data) in xlsb_records(&part(&mut archive, &path)?) {
        let (column, style) = match kind {
            ROW => {
                (row, next_column) = (u32_at(data, 0)?, 0);
                continue;
            }
            0x01..=0x0B => (u32_at(data, 0)?, u16_at(data, 4)?),
            // The short form of a cell has no column, and follows the cell before.
            0x0C..=0x12 => (next_column, u16_at(data, 0)?),
            _ => continue,
        };
        next_column = column.saturating_add(1);
        percentages.extend(styles.percent(style).map(|percent| ((row, column), percent)));
    }
    Some(percentages)
}

fn xlsb_sheet_path(archive: &mut ZipArchive<Cursor<&[u8]>>, sheet: &str) -> Option<String> {
    const SHEET: usize = 0x009C;

    let workbook = part(archive, "workbook.bin")?;
    let id = xlsb_records(&workbook).filter(|(kind, _)| *kind == SHEET).find_map(|(_, data)| {
        let (id, rest) = utf16(data.get(8..)?)?;
        (utf16(rest)?.0 == sheet).then_some(id)
    })?;
    let relationships = part(archive, "_rels/workbook.bin.rels")?;
    let mut reader = quick_xml::Reader::from_reader(relationships.as_slice());
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag)
                if super::attribute(&tag, "Id").as_ref() == Some(&id) =>
            {
                return super::attribute(&tag, "Target");
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

fn part(archive: &mut ZipArchive<Cursor<&[u8]>>, path: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    archive.by_name(&format!("xl/{path}")).ok()?.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// The kind and data of each record. Its kind and length have seven bits a byte, the lowest first.
fn xlsb_records(mut bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    fn number(bytes: &[u8]) -> Option<(usize, &[u8])> {
        let (digits, rest) = bytes.split_at(bytes.iter().take(4).position(|b| *b < 0x80)? + 1);
        Some((digits.iter().rfold(0, |number, byte| number << 7 | usize::from(byte & 0x7F)), rest))
    }
    std::iter::from_fn(move || {
        let (kind, rest) = number(bytes)?;
        let (length, rest) = number(rest)?;
        let (data, rest) = rest.split_at_checked(length)?;
        bytes = rest;
        Some((kind, data))
    })
}

/// The counted UTF-16 text that `bytes` start with, and the bytes after it.
fn utf16(bytes: &[u8]) -> Option<(String, &[u8])> {
    let length = (u32_at(bytes, 0)? as usize).checked_mul(2)?;
    let (text, rest) = bytes[4..].split_at_checked(length)?;
    let units: Vec<_> = text.chunks(2).filter_map(|unit| u16_at(unit, 0)).collect();
    Some((String::from_utf16_lossy(&units), rest))
}

fn u16_at(bytes: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

fn u32_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}
