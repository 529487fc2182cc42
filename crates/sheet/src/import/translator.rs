//! Reads the sheets of a translator's workbook as edits to a language file.

use foldhash::{HashMap, HashSet};
use loreport_diff::Conflict;
use loreport_ir::columns::{CellType, bad_cell};
use loreport_ir::headings::SEARCHED_ROWS;
use loreport_ir::translation::{Phrase, PhraseEdit, Translations};
use loreport_ir::wording::shorten;
use loreport_ir::{Dataset, Diagnostic, Model, Node, Result, Span, Str, Value};

use super::{Import, Imported, Stale, slips};
use crate::book::Book;
use crate::cell::is_formula;
use crate::columns::{MARK, NthChild, is_stamp_heading, simplify};
use crate::grid::{Cell, Grid, Row};
use crate::place::cell_span;
use crate::prints::{ABSENT, Print, print_of_text};
use crate::stamps::{ADDED, Held, Known, term};
use crate::{Stamp, cell, notation, outline};

pub(crate) const TRANSLATION: &str = "translation";

pub(crate) const ADDRESS: &str = "#address";
pub(crate) const HEADINGS: [&str; 7] =
    ["table", "record", "part", "original", TRANSLATION, "status", ADDRESS];

/// Where a translator's sheet has its header, and the two columns that are read.
#[derive(Clone, Copy)]
struct PhraseHeader {
    row: usize,
    translation: u32,
    address: u32,
    stamp: Option<u32>,
}

impl PhraseHeader {
    fn of(grid: &Grid) -> Option<Self> {
        grid.rows.iter().take(SEARCHED_ROWS).enumerate().find_map(|(row, cells)| {
            let column =
                |heading| Some(cells.texts().find(|(_, text)| simplify(text) == heading)?.0);
            let address = cells.texts().find(|(_, text)| *text == ADDRESS)?.0;
            let stamp =
                cells.texts().find(|(_, text)| is_stamp_heading(text)).map(|(column, _)| column);
            Some(Self { row, translation: column(TRANSLATION)?, address, stamp })
        })
    }
}

impl Book {
    /// Whether this is a translator's workbook or table.
    pub fn is_for_translator(&self) -> bool {
        self.grids.iter().any(|grid| PhraseHeader::of(grid).is_some())
    }
}

/// Compares a translator's cells with a language file.
pub(super) struct PhraseImport<'a> {
    import: &'a Import<'a>,
    model: Model,
    /// The cell that each address has in the file now, and had in a workbook of an earlier release.
    now: HashMap<String, String>,
    earlier: HashMap<String, String>,
}

/// One row of a translator's sheet.
struct PhraseRow<'a> {
    address: &'a str,
    text: &'a str,
    /// What it held when the sheet and the file last agreed.
    was: Print,
    known: Known,
    position: u64,
    spans: [Span; 2],
}

impl<'a> PhraseImport<'a> {
    pub(super) fn new(import: &'a Import<'a>, translations: &dyn Translations) -> Result<Self> {
        let model = import.format.schema(import.base).model();
        let cells = |language: &Dataset| -> Result<HashMap<_, _>> {
            let phrases = translations.phrases(language, &[])?;
            Ok(phrases
                .iter()
                .map(|phrase| (address(phrase, model), spell(&phrase.translation, model)))
                .collect())
        };
        let earlier = if import.earlier.is_empty() {
            HashMap::default()
        } else {
            cells(&import.base.with_records(import.earlier.to_vec()))?
        };
        Ok(Self { import, model, now: cells(import.base)?, earlier })
    }

    /// The edits in `book`.
    pub(super) fn read(&self, book: &Book, imported: &mut Imported) -> Vec<PhraseEdit> {
        let (mut edits, mut edited, mut agreeing) = (Vec::new(), HashMap::default(), [0, 0]);
        imported.changes = self.import.imported.clone();
        for (sheet, grid) in book.grids.iter().enumerate() {
            let Some(header) = PhraseHeader::of(grid) else {
                if !grid.rows.is_empty() && !outline::is_in(grid) {
                    imported.note_unread_sheet(&grid.name, "it is not a table of translations");
                }
                continue;
            };
            imported.has_extras |= has_own_columns(grid, header);
            let lines: Vec<_> = grid.rows[header.row + 1..]
                .iter()
                .filter_map(|row| self.line(sheet, header, row, imported))
                .collect();
            for line in &lines {
                agreeing[usize::from(line.was == print_of_text(self.now(line)))] +=
                    usize::from(line.was != ABSENT);
                if !self.is_made(line, imported) {
                    continue;
                }
                let edit = match edited.insert(line.address, line.text) {
                    Some(other) if other != line.text => {
                        Err(bad_cell("another row gives this text another translation")
                            .help("keep one of the two")
                            .at(line.spans[1]))
                    }
                    _ => edit(line.address, line.text, self.model, line.spans),
                };
                match edit {
                    Ok(edit) => edits.push(edit),
                    Err(problem) => imported.unreadable.push(problem),
                }
            }
            let cell = |line: &PhraseRow<'_>| slips::KnownCell {
                key: line.position,
                was: line.was,
                is: print_of_text(line.text),
                text: "",
                span: line.spans[1],
            };
            let cells = lines
                .iter()
                .map(|line| slips::KnownCell { text: line.text, ..cell(line) })
                .collect();
            imported.findings.extend(slips::find(
                &[slips::KnownColumn { heading: TRANSLATION.to_owned(), cells, holds_ids: false }],
                false,
            ));
        }
        // The file of another language has the same addresses, and none of the texts.
        imported.is_related = 2 * agreeing[1] >= agreeing[0];
        edits
    }

    fn now(&self, line: &PhraseRow<'_>) -> &str {
        self.now.get(line.address).map_or("", String::as_str)
    }

    fn line<'r>(
        &self,
        sheet: usize,
        header: PhraseHeader,
        row: &'r Row,
        imported: &mut Imported,
    ) -> Option<PhraseRow<'r>> {
        let span = |column| cell_span(sheet, row.index, column);
        let [address, text] = [header.address, header.translation].map(|column| {
            text_in(row, column)
                .map_err(|what| imported.unreadable.push(cell::unusable(what).at(span(column))))
                .ok()
        });
        let (address, text) = address.zip(text)?;
        let stamp = header
            .stamp
            .and_then(|column| Stamp::parse(text_in(row, column).ok()?))
            .filter(|_| self.import.reads_stamps());
        let cells = if self.import.reads_stamps() && !self.earlier.is_empty() {
            &self.earlier
        } else {
            &self.now
        };
        let exported = stamp.map_or_else(
            || print_of_text(cells.get(address).map_or("", String::as_str)),
            |stamp| stamp.sum,
        );
        let held = Held::new(vec![NthChild { name: TRANSLATION.into(), nth: 0 }], exported);
        let known = self
            .import
            .imported
            .0
            .get(&key_of(address))
            .filter(|row| row.cells.len() == 1)
            .cloned();
        let known = known.unwrap_or(Known {
            table: TRANSLATION.into(),
            cells: vec![held],
            ..Known::default()
        });
        // Without a stamp, a blank cell may be older than the translation in the file.
        let may_remove = (stamp.is_some() || !self.earlier.is_empty()) && !self.import.keep_missing;
        let position = stamp.map_or(u64::from(row.index), |stamp| stamp.key);
        let spans = [header.address, header.translation].map(span);
        let was = if text.is_empty() && !may_remove { ABSENT } else { known.cells[0].value };
        Some(PhraseRow { address, text, was, known, position, spans })
    }

    /// Whether `line` has an edit that is to be made. Notes what else it has.
    fn is_made(&self, line: &PhraseRow<'_>, imported: &mut Imported) -> bool {
        let (now, is) = (self.now(line), print_of_text(line.text));
        let side = |text: &str| (!text.is_empty()).then(|| Node::leaf("", text));
        let stale = || Stale {
            span: line.spans[1],
            record: TRANSLATION.to_owned(),
            path: String::new(),
            sides: [side(line.text), side(now)],
        };
        let mut known = line.known.clone();
        if is == line.was || known.cells[0].text == Some(is) {
            imported.stale.extend((now != line.text && self.import.reads_stamps()).then(stale));
            return false;
        }
        imported.has_edits = true;
        imported.takes_back |= known.cells[0].exported == Some(is) && now != line.text;
        let is_conflict = now != line.text && print_of_text(now) != line.was;
        if is_conflict {
            let action = |text: &str| {
                if text.is_empty() {
                    "removed it".to_owned()
                } else {
                    format!("changed it to \"{}\"", shorten(text))
                }
            };
            let conflict = Conflict {
                kind: TRANSLATION.into(),
                label: shorten(line.address).as_ref().into(),
                field: None,
                path: String::new(),
                actions: [now, line.text].map(action),
            };
            imported.conflicts.push((conflict, line.spans[1]));
        } else if is_formula(line.text) && now != line.text {
            imported.unreadable.push(
                cell::unusable("a formula that was stored as text, and so never calculated")
                    .at(line.spans[1]),
            );
        }
        let (held, is_made) = (&mut known.cells[0], !is_conflict || self.import.wins(imported));
        held.text = Some(is);
        if is_made {
            held.exported.get_or_insert(held.value);
            held.value = is;
        }
        imported.changes.0.insert(key_of(line.address), known);
        is_made && now != line.text
    }
}

/// The key of the row that has this address.
fn key_of(address: &str) -> u64 {
    term(&[NthChild { name: address.into(), nth: 0 }], 1) % ADDED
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
) -> std::result::Result<PhraseEdit, Diagnostic> {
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
    Ok(PhraseEdit { address, text, span: address_span })
}

/// Whether the user has typed anything outside the columns that were exported.
fn has_own_columns(grid: &Grid, header: PhraseHeader) -> bool {
    let is_ours =
        |text: &str| HEADINGS.contains(&text) || text.starts_with(MARK) || is_stamp_heading(text);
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
