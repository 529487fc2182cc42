//! Gives a matched book loreport's own headings and words, and takes out what is no data.

use foldhash::HashMap;
use loreport_ir::columns::items;
use loreport_ir::entry::{Ledger, fold};
use loreport_ir::headings::{Sureness, Values};
use loreport_ir::map::Map;
use loreport_ir::wording::series;

use super::fields::{Field, Fields, top_level};
use super::{TableMatch, Target, rows};
use crate::book::{Book, Cell, Grid, Row};
use crate::columns::Address;
use crate::notation::quoting;

/// More words than this are no help as advice.
const MOST_ADVISED: usize = 20;

/// A book under loreport's own headings.
#[derive(Debug, Default)]
pub struct Rewritten {
    /// The cells, in the places that they had.
    pub book: Book,
    /// The cells of foreign sheets that are not in it.
    pub left_out: Vec<CellValue>,
    /// The words that the built-in map has replaced, with the field as their heading.
    pub translated: Vec<CellValue>,
}

/// A value of a foreign sheet, and where it stands.
#[derive(Debug)]
pub struct CellValue {
    /// The name in its row.
    pub record: String,
    /// The column's heading.
    pub heading: String,
    /// The value.
    pub value: String,
}

impl Book {
    /// This book as `matches` say that it is to be read. Words that a field does not know go through
    /// the ledger's map and then the `built_in` one, and the rest become the ledger's questions.
    pub fn rewritten(
        &self,
        matches: &[TableMatch],
        target: Target<'_>,
        built_in: &Map,
        ledger: &mut Ledger<'_>,
    ) -> Rewritten {
        let schema = target.format.schema(target.model);
        let mut rewritten = Rewritten { book: self.clone(), ..Rewritten::default() };
        for table in matches {
            let fields = Fields::new(target, schema.as_ref(), &table.kind);
            let grid = &mut rewritten.book.grids[table.grid];
            let addresses = addresses(table, &fields);
            if table.is_foreign {
                let mut body = grid.rows.split_off(table.header + 1);
                let header = &grid.rows[table.header];
                body.retain(|row| {
                    !rows::is_new_total(row, target.model) && !rows::repeats(row, header)
                });
                grid.rows.extend(body);
                leave_out(grid, table, &addresses, &fields, &mut rewritten.left_out);
                let translated = &mut rewritten.translated;
                let mut words =
                    Words { fields: &fields, built_in, ledger, record: String::new(), translated };
                grid.rows[table.header + 1..]
                    .iter_mut()
                    .for_each(|row| words.tidy(row, &addresses));
            }
            rename(grid, table, &addresses, &fields);
        }
        rewritten
    }
}

/// The field of each column that is to get another heading, by the column's number.
fn addresses(table: &TableMatch, fields: &Fields<'_>) -> HashMap<u32, Address> {
    let mut addresses = HashMap::default();
    for column in &table.columns {
        if let Some((field, sureness)) = &column.guess
            && (*sureness == Sureness::Named || (!table.is_own && sureness.is_sure()))
        {
            addresses.insert(column.index, fields.exact(field).unwrap_or_else(|| top_level(field)));
        }
    }
    if table.is_foreign && table.is_open {
        for column in table.columns.iter().filter(|column| column.field().is_none()) {
            let name = fold(&column.heading);
            let address = top_level(&name);
            let is_free = !addresses.values().any(|taken| *taken == address);
            if is_free && name.starts_with(char::is_alphabetic) && fields.at(&address).is_none() {
                addresses.insert(column.index, address);
            }
        }
    }
    addresses
}

/// Takes the columns that hold no field out of `grid`, and lists their values.
fn leave_out(
    grid: &mut Grid,
    table: &TableMatch,
    addresses: &HashMap<u32, Address>,
    fields: &Fields<'_>,
    left_out: &mut Vec<CellValue>,
) {
    let unread = table.columns.iter().filter(|column| !addresses.contains_key(&column.index));
    let headings: HashMap<_, _> = unread.map(|column| (column.index, &column.heading)).collect();
    for row in &grid.rows[table.header + 1..] {
        let record = label(row, addresses, fields);
        for (column, Cell::Text(value) | Cell::Unusable(value)) in &row.cells {
            if let Some(heading) = headings.get(column)
                && !value.trim().is_empty()
                && !rows::is_dash(value)
            {
                let (record, heading) = (record.clone(), (*heading).clone());
                left_out.push(CellValue { record, heading, value: value.trim().to_owned() });
            }
        }
    }
    for row in &mut grid.rows[table.header..] {
        row.cells.retain(|(column, _)| !headings.contains_key(column));
    }
}

/// The name in `row`, or else its number.
fn label(row: &Row, addresses: &HashMap<u32, Address>, fields: &Fields<'_>) -> String {
    let name = row.texts().find(|(column, _)| {
        let field = addresses.get(column).and_then(|address| fields.at(address));
        field.is_some_and(|field| matches!(field.values(), Values::Names))
    });
    name.map_or(format!("row {}", row.index + 1), |(_, name)| name.trim().to_owned())
}

fn rename(
    grid: &mut Grid,
    table: &TableMatch,
    addresses: &HashMap<u32, Address>,
    fields: &Fields<'_>,
) {
    for (column, cell) in &mut grid.rows[table.header].cells {
        let (Cell::Text(old), Some(address)) = (cell, addresses.get(column)) else { continue };
        // In quotes, a field that the output's records lack is not taken for a slip.
        let heading = match (&address[..], fields.columns.position(address)) {
            ([field], None) if field.nth == 0 => quoting::quote(&field.name),
            _ => fields.columns.heading(address),
        };
        // The blanks around a heading stay, since they show that the values are padded too.
        *old = old.replacen(old.trim(), &heading, 1);
    }
    if !table.is_own {
        grid.matched = Some((table.header, table.kind.clone()));
    }
}

/// Puts the cells of a foreign sheet in the words of their fields.
struct Words<'w, 'l> {
    fields: &'w Fields<'w>,
    built_in: &'w Map,
    ledger: &'w mut Ledger<'l>,
    /// The label of the present row.
    record: String,
    translated: &'w mut Vec<CellValue>,
}

impl Words<'_, '_> {
    fn tidy(&mut self, row: &mut Row, addresses: &HashMap<u32, Address>) {
        self.record = label(row, addresses, self.fields);
        for (column, cell) in &mut row.cells {
            let (Cell::Text(text), Some(address)) = (cell, addresses.get(column)) else { continue };
            let (typed, field) = (text.trim(), self.fields.at(address));
            let lists_words = field.is_some_and(|field| field.table().is_some());
            *text = match field {
                _ if rows::is_dash(typed)
                    && (lists_words || !self.fields.accepts(address, typed)) =>
                {
                    String::new()
                }
                Some(field) if lists_words && self.fields.is_list(field) => {
                    let words: Vec<_> = items(typed).map(|word| self.word(field, word)).collect();
                    if words.is_empty() { typed.to_owned() } else { words.join(", ") }
                }
                Some(field) if !typed.is_empty() => self.word(field, typed),
                _ => typed.to_owned(),
            };
        }
    }

    fn word(&mut self, field: &Field, word: &str) -> String {
        let Some(table) = field.table() else { return word.to_owned() };
        if let Some(own) = self.fields.own_word(field, word) {
            return own.to_owned();
        }
        // Any word will do, and the map is applied to the records later, as within any format.
        if field.vocabulary.is_empty() && !self.fields.is_spelled(field) {
            return word.to_owned();
        }
        if let Some(new) = self.ledger.map.word(table, word) {
            return new.text.clone();
        }
        if let Some(new) = self.built_in.word(table, word) {
            self.ledger.built_in_uses.decide(table, word, &new.text);
            let (record, heading) = (self.record.clone(), field.heading.clone());
            self.translated.push(CellValue { record, heading, value: word.to_owned() });
            return new.text.clone();
        }
        let advice = match field.vocabulary.len() {
            1..=MOST_ADVISED => format!("use {}", series(&field.vocabulary, "or")),
            _ => format!("a value that `{}` takes", field.heading),
        };
        self.ledger.ask(table, word, &advice);
        word.to_owned()
    }
}
