//! How the cells of xls and xlsb files are shown: hidden, struck out, or as percentages.
//!
//! calamine gives the styles of xlsx only, so the others are looked up here. The record numbers and
//! layouts are those of Microsoft's MS-XLS and MS-XLSB. Whether a file is sound is for calamine to
//! say: what cannot be understood here has no styles.

use std::io::{Cursor, Read};

use foldhash::HashMap;
use quick_xml::events::Event;
use zip::ZipArchive;

use super::number_formats::{Percent, SHOWS_NOTHING};
use crate::Look;

/// How one sheet is shown.
#[derive(Default)]
pub(super) struct SheetStyles {
    /// The cells that show a percent sign, by row and column.
    pub(super) percentages: HashMap<(u32, u32), Percent>,
    pub(super) look: Look,
}

/// A workbook's number formats and fonts, and its cell styles, each of which names one of both.
struct StyleTables {
    formats: HashMap<u16, String>,
    /// Whether each font is struck out.
    fonts: Vec<bool>,
    styles: Vec<[u16; 2]>,
}

impl StyleTables {
    fn new() -> Self {
        let built_in = [9, 10].map(|format| (format, "0%".to_owned()));
        Self { formats: built_in.into_iter().collect(), fonts: Vec::new(), styles: Vec::new() }
    }

    /// Only printable ASCII matters in a code, so this serves for UTF-16 and for single bytes.
    fn define_format(&mut self, format: u16, code: &[u8]) {
        let letters = code.iter().filter(|byte| **byte >= b' ').map(|&byte| char::from(byte));
        self.formats.insert(format, letters.collect());
    }

    fn define_font(&mut self, record: &[u8]) {
        const STRUCK: u16 = 0x08;
        self.fonts.push(u16_at(record, 2).is_some_and(|flags| flags & STRUCK != 0));
    }

    fn apply(&self, style: u16, cell: (u32, u32), sheet: &mut SheetStyles) {
        let Some([format, font]) = self.styles.get(usize::from(style)) else { return };
        let code = self.formats.get(format).map_or("", String::as_str);
        sheet.percentages.extend(Percent::in_format(code).map(|percent| (cell, percent)));
        sheet.look.hidden_cells.extend((code == SHOWS_NOTHING).then_some(cell));
        sheet
            .look
            .struck
            .extend((self.fonts.get(usize::from(*font)) == Some(&true)).then_some(cell));
    }
}

/// Each sheet of an xls file, in the workbook's order.
pub(super) fn in_xls(mut file: cfb::CompoundFile<Cursor<&[u8]>>) -> Option<Vec<SheetStyles>> {
    const FONT: u16 = 0x0031;
    const FORMAT: u16 = 0x041E;
    const STYLE: u16 = 0x00E0;
    const SHEET: u16 = 0x0085;

    let mut stream = Vec::new();
    let mut workbook = file.open_stream("Workbook").or_else(|_| file.open_stream("Book")).ok()?;
    workbook.read_to_end(&mut stream).ok()?;
    let (mut styles, mut sheet_offsets) = (StyleTables::new(), Vec::new());
    for (kind, data) in xls_records(&stream) {
        match kind {
            FONT => styles.define_font(data),
            FORMAT => styles.define_format(u16_at(data, 0)?, data.get(4..)?),
            STYLE => {
                // No font has the number 4.
                let font = u16_at(data, 0)?;
                styles.styles.push([u16_at(data, 2)?, font - u16::from(font > 4)]);
            }
            SHEET => sheet_offsets.push(u32_at(data, 0)? as usize),
            _ => {}
        }
    }
    sheet_offsets.into_iter().map(|offset| in_xls_sheet(stream.get(offset..)?, &styles)).collect()
}

fn in_xls_sheet(bytes: &[u8], styles: &StyleTables) -> Option<SheetStyles> {
    const CELLS: [u16; 7] = [0x0203, 0x027E, 0x0006, 0x00FD, 0x0204, 0x00D6, 0x0205];
    const RUN_OF_NUMBERS: u16 = 0x00BD;
    const ROW: u16 = 0x0208;
    const COLUMNS: u16 = 0x007D;
    const FILTERED: u16 = 0x009B;

    let (mut sheet, mut is_filtered) = (SheetStyles::default(), false);
    for (kind, data) in xls_records(bytes) {
        let number = |offset| u16_at(data, offset).map(u32::from);
        match kind {
            FILTERED => is_filtered = true,
            ROW if number(12)? & 0x20 != 0 => {
                sheet.look.hidden_rows.push(number(0)?..number(0)? + 1)
            }
            COLUMNS if number(8)? & 1 != 0 || number(4)? == 0 => {
                sheet.look.hidden_columns.push(number(0)?..number(2)? + 1);
            }
            // A row and a column come first. Then each cell starts with its style.
            RUN_OF_NUMBERS => {
                for (column, cell) in (number(2)?..).zip(data.get(4..)?.chunks_exact(6)) {
                    styles.apply(u16_at(cell, 0)?, (number(0)?, column), &mut sheet);
                }
            }
            _ if CELLS.contains(&kind) => {
                styles.apply(u16_at(data, 4)?, (number(0)?, number(2)?), &mut sheet);
            }
            _ => {}
        }
    }
    sheet.look.hidden_rows.retain(|_| !is_filtered);
    Some(sheet)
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

/// The sheet of an xlsb file that has this name.
pub(super) fn in_xlsb(bytes: &[u8], name: &str) -> Option<SheetStyles> {
    const FONT: usize = 0x002B;
    const FORMAT: usize = 0x002C;
    const START_OF_CELL_STYLES: usize = 0x0269;
    const STYLE: usize = 0x002F;
    const ROW: usize = 0x0000;
    const COLUMNS: usize = 0x003C;
    const FILTER: usize = 0x00A1;
    const FILTERED_COLUMN: usize = 0x00A3;

    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut styles = StyleTables::new();
    for (kind, data) in xlsb_records(&part(&mut archive, "styles.bin")?) {
        match kind {
            FONT => styles.define_font(data),
            FORMAT => styles.define_format(u16_at(data, 0)?, data.get(6..)?),
            // The styles before this record are the named ones, which no cell refers to.
            START_OF_CELL_STYLES => styles.styles.clear(),
            STYLE => styles.styles.push([u16_at(data, 2)?, u16_at(data, 4)?]),
            _ => {}
        }
    }
    let path = xlsb_sheet_path(&mut archive, name)?;
    let (mut sheet, mut filter) = (SheetStyles::default(), 0..0);
    let (mut row, mut next_column) = (0, 0);
    for (kind, data) in xlsb_records(&part(&mut archive, &path)?) {
        let range = || Some(u32_at(data, 0)?..u32_at(data, 4)?.saturating_add(1));
        match kind {
            ROW => {
                (row, next_column) = (u32_at(data, 0)?, 0);
                let is_hidden = data.get(11)? & 0x10 != 0;
                sheet.look.hidden_rows.extend(is_hidden.then(|| row..row.saturating_add(1)));
            }
            COLUMNS if u16_at(data, 16)? & 1 != 0 || u32_at(data, 8)? == 0 => {
                sheet.look.hidden_columns.push(range()?);
            }
            FILTER => filter = range()?,
            FILTERED_COLUMN => sheet.look.hidden_rows.retain(|rows| !filter.contains(&rows.start)),
            _ => {}
        }
        let (column, style) = match kind {
            0x01..=0x0B => (u32_at(data, 0)?, u16_at(data, 4)?),
            // The short form of a cell has no column, and follows the cell before.
            0x0C..=0x12 => (next_column, u16_at(data, 0)?),
            _ => continue,
        };
        next_column = column.saturating_add(1);
        styles.apply(style, (row, column), &mut sheet);
    }
    Some(sheet)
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
