//! Reads the `content.xml` of an ods file as a stream.
//!
//! calamine reads ods too, but allocates the whole rectangle of every sheet, which for one stray
//! cell far down is gigabytes.

use std::io::BufRead;
use std::ops::Range;

use foldhash::HashSet;
use loreport_ir::Result;
use quick_xml::events::{BytesStart, Event};

use super::{DATE, UNCALCULATED, attribute, boolean_text, unreadable};
use crate::cell::number_text;
use crate::grid::{Cell, Collector, Grid, MAX_COLUMNS};
use crate::look::FontRun;

/// A run of spaces is stored as a count. No cell can hold more than this.
const MAX_SPACES: usize = 32_767;

pub(super) fn read(content: impl BufRead) -> Result<Vec<Grid>> {
    let mut reader = quick_xml::Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    let (mut sheets, mut buffer, mut skipped) = (Sheets::default(), Vec::new(), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            // Comments and drawings have paragraphs too, which are no part of the cell.
            Event::Start(tag) if is_decoration(tag.name().as_ref()) => {
                reader.read_to_end_into(tag.name(), &mut skipped).map_err(unreadable)?;
            }
            Event::Start(tag) => sheets.open(&tag),
            Event::End(tag) => sheets.close(tag.name().as_ref())?,
            Event::Text(text) => sheets.write(&text.xml10_content()),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                sheets.write(&quick_xml::escape::unescape(&reference).map_err(unreadable)?);
            }
            Event::Eof => return Ok(sheets.collector.grids),
            _ => {}
        }
    }
}

fn is_decoration(name: &str) -> bool {
    name == "office:annotation" || name == "table:content-validations" || name.starts_with("draw:")
}

#[derive(Default)]
struct Sheets {
    collector: Collector,
    /// The style that is being defined, and those that hide a sheet or strike out a cell.
    style: String,
    telling_styles: HashSet<String>,
    /// The styles that undo a cell's strike.
    upright_styles: HashSet<String>,
    /// The columns that have been declared so far, and the cell styles that they give their cells.
    declared_columns: u32,
    struck_columns: Vec<Range<u32>>,
    is_struck: bool,
    row: u32,
    row_repeats: u32,
    /// The first column, the number of repeats and the content of each cell of the row so far.
    cells: Vec<(u32, u32, Cell)>,
    column: u32,
    column_repeats: u32,
    /// The present cell's value, if its attributes give it and its paragraphs only show it.
    stated: Option<Cell>,
    is_error: bool,
    text: String,
    /// The same text, and for each span that is open whether it strikes out.
    runs: Vec<FontRun>,
    spans: Vec<Option<bool>>,
    paragraphs: usize,
    is_in_paragraph: bool,
}

impl Sheets {
    fn open(&mut self, tag: &BytesStart<'_>) {
        let count = |name| attribute(tag, name).and_then(|text| text.parse().ok()).unwrap_or(1_u32);
        let is = |name, value| attribute(tag, name).as_deref() == Some(value);
        let has_telling_style =
            |name| attribute(tag, name).map(|style| self.telling_styles.contains(&style));
        match tag.name().as_ref() {
            "style:style" => self.style = attribute(tag, "style:name").unwrap_or_default(),
            "style:table-properties" if is("table:display", "false") => {
                _ = self.telling_styles.insert(self.style.clone())
            }
            "style:text-properties" => {
                match attribute(tag, "style:text-line-through-style")
                    .or_else(|| attribute(tag, "style:text-line-through-type"))
                    .as_deref()
                {
                    Some("none") => _ = self.upright_styles.insert(self.style.clone()),
                    Some(_) => _ = self.telling_styles.insert(self.style.clone()),
                    None => {}
                }
            }
            "table:table" => {
                let is_hidden = has_telling_style("table:style-name") == Some(true);
                self.collector.start_sheet(&attribute(tag, "table:name").unwrap_or_default());
                self.collector.look().is_hidden = is_hidden;
                (self.row, self.declared_columns, self.struck_columns) = (0, 0, Vec::new());
            }
            _ if self.collector.grids.is_empty() => {}
            "table:table-column" => {
                let columns = self.declared_columns
                    ..self.declared_columns.saturating_add(count("table:number-columns-repeated"));
                self.declared_columns = columns.end;
                self.struck_columns.extend(
                    (has_telling_style("table:default-cell-style-name") == Some(true))
                        .then(|| columns.clone()),
                );
                self.collector
                    .look()
                    .hidden_columns
                    .extend(is("table:visibility", "collapse").then_some(columns));
            }
            "table:table-row" => {
                (self.column, self.row_repeats) = (0, count("table:number-rows-repeated"));
                let rows = self.row..self.row.saturating_add(self.row_repeats);
                self.collector
                    .look()
                    .hidden_rows
                    .extend(is("table:visibility", "collapse").then_some(rows));
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.column_repeats = count("table:number-columns-repeated");
                self.stated = stated_value(tag);
                self.is_struck = has_telling_style("table:style-name").unwrap_or_else(|| {
                    self.struck_columns.iter().any(|columns| columns.contains(&self.column))
                });
                let spans = [
                    (self.row, "table:number-rows-spanned"),
                    (self.column, "table:number-columns-spanned"),
                ];
                let merged = spans.map(|(start, name)| start..start.saturating_add(count(name)));
                self.collector
                    .look()
                    .merged
                    .extend(merged.iter().any(|range| range.len() > 1).then_some(merged));
                self.is_error = ["office:value-type", "calcext:value-type"]
                    .iter()
                    .any(|name| attribute(tag, name).as_deref() == Some("error"));
                (self.text, self.runs, self.paragraphs) = (String::new(), Vec::new(), 0);
            }
            "text:span" => {
                let style = attribute(tag, "text:style-name").unwrap_or_default();
                let is_struck = self.telling_styles.contains(&style);
                self.spans
                    .push((is_struck || self.upright_styles.contains(&style)).then_some(is_struck));
            }
            "text:p" => {
                self.is_in_paragraph = true;
                self.write(if self.paragraphs == 0 { "" } else { "\n" });
                self.paragraphs += 1;
            }
            "text:s" => {
                // A character takes up to four bytes.
                let room = (4 * MAX_SPACES).saturating_sub(self.text.len());
                self.write(&" ".repeat(room.min(count("text:c") as usize)));
            }
            "text:tab" => self.write("\t"),
            "text:line-break" => self.write("\n"),
            _ => {}
        }
    }

    /// Notes how the present cell looks, whose paragraphs show `text`.
    fn note_look(&mut self, text: &str) {
        let is_digit = |letter: char| letter.is_ascii_digit();
        let is_hidden = text.is_empty()
            && self.paragraphs > 0
            && matches!(&self.stated, Some(Cell::Text(value)) if !value.is_empty());
        let repeats =
            if text.is_empty() && !is_hidden { 0 } else { self.column_repeats.min(MAX_COLUMNS) };
        for place in
            (self.column..self.column.saturating_add(repeats)).map(|column| (self.row, column))
        {
            let look = self.collector.look();
            look.struck.extend(self.is_struck.then_some(place));
            look.hidden_cells.extend(is_hidden.then_some(place));
            look.add_runs(place, &self.runs);
            if let (Some(Cell::Text(value)), Some(first), Some(last)) =
                (&self.stated, text.find(is_digit), text.rfind(is_digit))
                && value.parse::<f64>().is_ok()
            {
                self.collector.look().add_number(
                    place,
                    value,
                    [text[..first].trim_end_matches(['-', '−']), &text[last + 1..]],
                );
            }
        }
    }

    fn write(&mut self, text: &str) {
        if self.is_in_paragraph {
            self.text.push_str(text);
            let is_struck = self.spans.iter().rev().find_map(|span| *span);
            match self.runs.last_mut().filter(|run| run.is_struck == is_struck) {
                Some(run) => run.text += text,
                None => self.runs.push(FontRun { text: text.to_owned(), is_struck }),
            }
        }
    }

    fn close(&mut self, name: &str) -> Result<()> {
        match name {
            _ if self.collector.grids.is_empty() => {}
            "text:p" => self.is_in_paragraph = false,
            "text:span" => _ = self.spans.pop(),
            "table:table-cell" | "table:covered-table-cell" => {
                let text = std::mem::take(&mut self.text);
                self.note_look(&text);
                let cell = match self.stated.take() {
                    _ if self.is_error => Cell::Unusable(format!("the spreadsheet error {text}")),
                    Some(Cell::Unusable(what)) if what == UNCALCULATED && self.paragraphs > 0 => {
                        Cell::Text(text)
                    }
                    stated => stated.unwrap_or(Cell::Text(text)),
                };
                if !matches!(&cell, Cell::Text(text) if text.is_empty()) {
                    self.cells.push((self.column, self.column_repeats.max(1), cell));
                }
                self.column = self.column.saturating_add(self.column_repeats);
            }
            "table:table-row" => {
                let (cells, end) =
                    (std::mem::take(&mut self.cells), self.row.saturating_add(self.row_repeats));
                // A blank row may be repeated a million times.
                let filled_rows = if cells.is_empty() { 0..0 } else { self.row..end };
                for row in filled_rows {
                    for (first, repeats, cell) in &cells {
                        (*first..first.saturating_add(*repeats))
                            .try_for_each(|column| self.collector.add(row, column, cell.clone()))?;
                    }
                }
                self.row = end;
            }
            _ => {}
        }
        Ok(())
    }
}

fn stated_value(tag: &BytesStart<'_>) -> Option<Cell> {
    let Some(value_type) = attribute(tag, "office:value-type") else {
        return attribute(tag, "table:formula").map(|_| Cell::Unusable(UNCALCULATED.into()));
    };
    Some(match value_type.as_str() {
        "float" => {
            let number = attribute(tag, "office:value")?.parse().ok()?;
            Cell::Text(number_text(if attribute(tag, "table:formula").is_some() {
                super::without_dust(number)
            } else {
                number
            }))
        }
        "boolean" => Cell::Text(boolean_text(attribute(tag, "office:boolean-value")? == "true")),
        "date" | "time" => Cell::Unusable(DATE.into()),
        // A percentage or a price is what it shows, as `50%` was typed.
        _ => Cell::Text(attribute(tag, "office:string-value")?),
    })
}
