//! Reads the sheets of a translator's workbook as edits to a language file.

use foldhash::{HashMap, HashSet};
use loreport_ir::columns::{CellType, bad_cell};
use loreport_ir::headings::SEARCHED_ROWS;
use loreport_ir::translation::{Edit, Phrase, Translations};
use loreport_ir::{Dataset, Diagnostic, Model, Result, Span, Str, Value};

use super::slips::{self, Keys};
use crate::book::Book;
use crate::columns::{MARK, simplify};
use crate::grid::{Cell, Grid, Row};
use crate::place::cell_span;
use crate::{cell, notation};

pub(crate) const TRANSLATION: &str = "translation";

pub(crate) const ADDRESS: &str = "#address";
pub(crate) const HEADINGS: [&str; 7] =
    ["table", "record", "part", "original", TRANSLATION, "status", ADDRESS];

/// Where a translator's sheet has its header, and the two columns that are read.
#[derive(Clone, Copy)]
struct Header {
    row: usize,
    translation: u32,
    address: u32,
}

impl Header {
    fn of(grid: &Grid) -> Option<Self> {
        grid.rows.iter().take(SEARCHED_ROWS).enumerate().find_map(|(row, cells)| {
            let column =
                |heading| Some(cells.texts().find(|(_, text)| simplify(text) == heading)?.0);
            let address = cells.texts().find(|(_, text)| *text == ADDRESS)?.0;
            Some(Self { row, translation: column(TRANSLATION)?, address })
        })
    }
}

impl Book {
    /// Whether this is a translator's workbook or table.
    pub fn is_for_translator(&self) -> bool {
        self.grids.iter().any(|grid| Header::of(grid).is_some())
    }
}

/// What a translator's sheets say.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) edits: Vec<Edit>,
    pub(crate) unreadable: Vec<Diagnostic>,
    pub(crate) findings: Vec<Diagnostic>,
    /// The names of the other sheets that hold something.
    pub(crate) unread_sheets: Vec<String>,
    pub(crate) has_own_columns: bool,
}

impl Reading {
    /// Compares the cells with `language`. A blank cell removes a translation only if `may_remove`.
    pub(crate) fn of(
        book: &Book,
        translations: &dyn Translations,
        language: &Dataset,
        model: Model,
        may_remove: bool,
    ) -> Result<Self> {
        let phrases = translations.phrases(language, &[])?;
        let known = phrases
            .iter()
            .map(|phrase| (address(phrase, model), spell(&phrase.translation, model)));
        let known: HashMap<_, _> = known.collect();
        let mut reading = Self::default();
        let mut edited: HashMap<&str, &str> = HashMap::default();
        for (sheet, grid) in book.grids.iter().enumerate() {
            let Some(header) = Header::of(grid) else {
                reading.unread_sheets.extend((!grid.rows.is_empty()).then(|| grid.name.clone()));
                continue;
            };
            reading.has_own_columns |= has_own_columns(grid, header);
            let (mut old_rows, mut new_rows, mut spans) = (Vec::new(), Vec::new(), Vec::new());
            for row in &grid.rows[header.row + 1..] {
                let span = |column| cell_span(sheet, row.index, column);
                let [address, text] =
                    [header.address, header.translation].map(|column| text_in(row, column));
                let (Ok(address), Ok(text)) = (address, text) else {
                    let (column, what) = match text {
                        Err(what) => (header.translation, what),
                        Ok(_) => (header.address, address.err().unwrap_or_default()),
                    };
                    reading.unreadable.push(cell::unusable(what).at(span(column)));
                    continue;
                };
                let old = known.get(address).map_or("", String::as_str);
                for (rows, text) in [(&mut old_rows, old), (&mut new_rows, text)] {
                    rows.push(vec![(0, address.into()), (1, text.into())]);
                }
                spans.push(span(header.translation));
                if text == old || (text.is_empty() && !may_remove) {
                    continue;
                }
                let edit = match edited.insert(address, text) {
                    Some(other) if other != text => {
                        Err(bad_cell("another row gives this text another translation")
                            .help("keep one of the two")
                            .at(span(header.translation)))
                    }
                    _ => edit(address, text, model, [header.address, header.translation].map(span)),
                };
                match edit {
                    Ok(edit) => reading.edits.push(edit),
                    Err(problem) => reading.unreadable.push(problem),
                }
            }
            let keys = Keys { id: Some(0), name: None };
            if let Some(slip) = slips::find(&old_rows, &new_rows.iter().collect::<Vec<_>>(), keys) {
                let error = slip.error(|column| [ADDRESS, TRANSLATION][column].to_owned());
                reading.findings.push(error.at(spans[slip.rows[0]]));
            }
        }
        Ok(reading)
    }
}

/// The text of a cell, or else what the cell holds in place of text.
fn text_in(row: &Row, column: u32) -> std::result::Result<&str, &str> {
    match row.cells.iter().find(|(position, _)| *position == column) {
        Some((_, Cell::Unusable(what))) => Err(what),
        Some((_, Cell::Text(text))) if !text.trim().is_empty() => Ok(text),
        _ => Ok(""),
    }
}

fn edit(
    address: &str,
    text: &str,
    model: Model,
    [address_span, text_span]: [Span; 2],
) -> std::result::Result<Edit, Diagnostic> {
    if address.is_empty() {
        let problem = bad_cell(format!("this translation has no `{ADDRESS}`")).at(text_span);
        return Err(
            problem.help("type it in the row of its original; a new export has a row for each")
        );
    }
    let address =
        notation::parse_entries(address, model).map_err(|problem| problem.at(address_span))?;
    let text = match text {
        "" => Str::default(),
        text => match cell::read(text, &CellType::Text, model)
            .map_err(|problem| problem.at(text_span))?
        {
            Value::Text(text) => text,
            _ => return Err(bad_cell("a translation is plain text").at(text_span)),
        },
    };
    Ok(Edit { address, text, span: address_span })
}

/// Whether the user has typed anything outside the columns that were exported.
fn has_own_columns(grid: &Grid, header: Header) -> bool {
    let is_ours = |text: &str| HEADINGS.contains(&text) || text.starts_with(MARK);
    let ours = grid.rows[header.row].texts().filter(|(_, text)| is_ours(text));
    let ours: HashSet<_> = ours.map(|(column, _)| column).collect();
    grid.rows.iter().flat_map(Row::texts).any(|(column, _)| !ours.contains(&column))
}

pub(crate) fn spell(text: &str, model: Model) -> String {
    if text.trim().is_empty() {
        String::new()
    } else {
        cell::write(&text.into(), &CellType::Text, model)
    }
}

pub(crate) fn address(phrase: &Phrase, model: Model) -> String {
    notation::entries(&phrase.address, ", ", model)
}
