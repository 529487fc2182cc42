//! Rewrites a foreign table in loreport's own headings and words.

use std::collections::BTreeMap;

use foldhash::HashMap;
use loreport_ir::columns::CellType;
use loreport_ir::headings::Values;
use loreport_ir::wording::fold;
use loreport_ir::{Model, Node, Value};
use loreport_sheet::{Cell, Matched, Row};

use crate::applied::{ADDED_COLUMNS, Rewritten};
use crate::fields::{Fields, WantedField};
use crate::view::{ShownRow, Spot, is_dash};
use crate::words::{CellReader, Maps};
use crate::{Goal, Remark, TableMatch, references};

/// Rewrites one foreign table, field by field.
pub(crate) struct Rewriter<'r> {
    table: &'r TableMatch,
    fields: &'r Fields<'r>,
    applied: &'r mut Rewritten,
    /// The name in each record.
    labels: Vec<String>,
    /// The fields of the records that the output has already, by their names.
    earlier: HashMap<&'r str, &'r Node>,
    outputs: Vec<FieldCells>,
    /// See [`Matched::emptied`].
    emptied: Vec<(u32, String)>,
}

/// The cells of one field.
struct FieldCells {
    key: String,
    /// The first column that they come from, and its heading.
    source: (u32, String),
    /// By the position of their record.
    spots: BTreeMap<usize, Spot>,
}

impl<'r> Rewriter<'r> {
    pub(crate) fn new(
        table: &'r TableMatch,
        fields: &'r Fields<'r>,
        applied: &'r mut Rewritten,
    ) -> Self {
        let is_name = |key: &str| {
            fields.get(key).is_some_and(|field| matches!(field.values(), Values::Names))
        };
        let names = table.columns.iter().find(|column| column.field().is_some_and(is_name));
        let label = |line: &ShownRow| {
            names
                .and_then(|names| line.spot(names.index))
                .map_or(format!("row {}", line.index + 1), |spot| spot.text().to_owned())
        };
        Self {
            table,
            fields,
            applied,
            labels: table.records.iter().map(label).collect(),
            earlier: fields
                .target
                .model
                .of_kind(&table.kind)
                .filter_map(|record| Some((record.fields.text_of("name")?, &record.fields)))
                .collect(),
            outputs: Vec::new(),
            emptied: Vec::new(),
        }
    }

    /// The header and the records, with the place that each column stands for.
    pub(crate) fn rows(mut self, maps: &mut Maps<'_, '_>) -> (Vec<Row>, Matched) {
        self.gather();
        self.read_rules();
        for position in 0..self.outputs.len() {
            self.reword(position, maps);
        }
        let Self { table, fields, mut outputs, emptied, .. } = self;
        if !fields.kind.file.is_empty() {
            outputs.sort_by_key(|output| {
                fields.all.iter().position(|field| field.key == output.key).unwrap_or(usize::MAX)
            });
        }
        let mut rows: Vec<_> = [&table.header]
            .into_iter()
            .chain(&table.records)
            .map(|line| Row { index: line.index, cells: Vec::new() })
            .collect();
        let mut places = Vec::new();
        for (column, FieldCells { key, source, spots }) in (ADDED_COLUMNS..).zip(outputs) {
            rows[0].cells.push((column, Cell::Text(fields.headings.heading(&key))));
            spots
                .into_iter()
                .for_each(|(record, spot)| rows[record + 1].cells.push((column, spot.cell)));
            places.push((column, source.0));
        }
        (rows, Matched { added_columns: places, emptied, ..Matched::default() })
    }

    /// Takes each cell to its field, or leaves it out.
    fn gather(&mut self) {
        let (table, fields) = (self.table, self.fields);
        for column in &table.columns {
            let key = column.field().map(str::to_owned).or_else(|| self.new_field(&column.heading));
            let source = (column.index, column.heading.clone());
            key.iter().for_each(|key| _ = self.output(key, &source));
            for (record, spot) in table
                .records
                .iter()
                .enumerate()
                .filter_map(|(record, line)| Some((record, line.spot(column.index)?)))
            {
                let halves = column.also.as_ref().and_then(|_| references::split(spot.text()));
                match (&key, halves) {
                    (None, _) if is_dash(spot.text()) => {}
                    (None, _) => self.applied.left_out.push(self.item(
                        record,
                        &column.heading,
                        spot.text(),
                        "its column is matched to no field",
                    )),
                    (Some(key), Some((book, page)))
                        if self.is_split(key, column.also.as_deref(), spot.text()) =>
                    {
                        for key in [key].into_iter().chain(&column.also) {
                            let is_book = fields
                                .get(key)
                                .is_some_and(|field| matches!(field.values(), Values::Books));
                            self.add(
                                key,
                                &source,
                                record,
                                Spot::new(0, if is_book { book } else { page }),
                            );
                        }
                        self.applied.reworded.push(self.item(
                            record,
                            &column.heading,
                            spot.text(),
                            "it is read as a book and a page",
                        ));
                    }
                    (Some(key), _) => {
                        // Among books with pages, a cell may have only one of the two.
                        let is_page = references::page(spot.text()).is_some()
                            && fields
                                .holding(|values| matches!(values, Values::Books))
                                .is_none_or(|book| fields.own_word(book, spot.text()).is_none());
                        let is_other = |other: &&String| {
                            fields.get(other).is_some_and(|field| {
                                matches!(field.values(), Values::Pages) == is_page
                            })
                        };
                        self.add(
                            column.also.as_ref().filter(is_other).unwrap_or(key),
                            &source,
                            record,
                            spot.clone(),
                        );
                    }
                }
            }
        }
        for (record, line) in table.records.iter().enumerate() {
            for spot in line
                .spots
                .iter()
                .filter(|spot| table.columns.iter().all(|column| column.index != spot.column))
            {
                let heading =
                    table.header.spot(spot.column).map_or("cells without a heading", Spot::text);
                self.applied.left_out.push(self.item(
                    record,
                    heading,
                    spot.text(),
                    "its column is matched to no field",
                ));
            }
            if let Some((caption, field)) = line.caption.as_ref().zip(fields.category()) {
                self.add(
                    &field.key,
                    &(line.spots[0].column, "captions".to_owned()),
                    record,
                    Spot::new(0, caption),
                );
            }
        }
    }

    /// Whether `text` is a book and a page, and not the title of a book.
    fn is_split(&self, key: &str, also: Option<&str>, text: &str) -> bool {
        [key].into_iter().chain(also).filter_map(|key| self.fields.get(key)).all(|field| {
            !matches!(field.values(), Values::Books) || self.fields.own_word(field, text).is_none()
        })
    }

    /// The field that a column of no known field becomes, if the target keeps such columns.
    fn new_field(&mut self, heading: &str) -> Option<String> {
        let Goal { format, model, .. } = self.fields.target;
        let words = || {
            heading
                .split(|letter: char| !letter.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join("_")
        };
        let name = match format.schema(model).model() {
            _ if !self.table.is_open => return None,
            Model::Typed if !heading.starts_with('#') => heading.to_owned(),
            _ if format.about().is_fallback
                || self.fields.target.format.about().extensions.contains(&"csv") =>
            {
                words()
            }
            _ => fold(heading),
        };
        let name = if name.starts_with(|first: char| first.is_ascii_digit()) || name.is_empty() {
            format!("column_{name}")
        } else {
            name
        };
        let is_free = |name: &String| {
            self.fields.get(name).is_none() && self.outputs.iter().all(|output| output.key != *name)
        };
        let name = [name.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{name}_{number}")))
            .find(is_free)?;
        self.applied
            .new_fields
            .extend((!format.about().is_fallback || name != heading).then(|| heading.to_owned()));
        Some(name)
    }

    fn output(&mut self, key: &str, source: &(u32, String)) -> &mut FieldCells {
        let position =
            self.outputs.iter().position(|output| output.key == key).unwrap_or_else(|| {
                self.outputs.push(FieldCells {
                    key: key.to_owned(),
                    source: source.clone(),
                    spots: BTreeMap::new(),
                });
                self.outputs.len() - 1
            });
        &mut self.outputs[position]
    }

    /// Adds `spot` to a record's field, after what other columns have given it.
    fn add(&mut self, key: &str, source: &(u32, String), record: usize, spot: Spot) {
        let is_text = self
            .fields
            .get(key)
            .is_some_and(|field| matches!(field.values(), Values::Prose | Values::Names));
        let (is_blank, spots) = (
            |spot: &Spot| spot.text().is_empty() || is_dash(spot.text()),
            &mut self.output(key, source).spots,
        );
        let joined = match (spots.remove(&record), &spot.cell) {
            // A cell that cannot be read makes the whole unreadable, so that it is reported.
            (Some(earlier), Cell::Text(_))
                if is_blank(&spot) || matches!(earlier.cell, Cell::Unusable(_)) =>
            {
                earlier
            }
            (Some(earlier), Cell::Text(_)) if !is_blank(&earlier) => {
                Spot::new(0, [earlier.text(), spot.text()].join(if is_text { " " } else { ", " }))
            }
            _ => spot,
        };
        spots.extend((!joined.text().is_empty()).then_some((record, joined)));
    }

    /// Gives each record the rules that its sentences state. The sentences stay, if need be in its notes.
    fn read_rules(&mut self) {
        let fields = self.fields;
        let notes = fields.all.iter().rfind(|field| matches!(field.values(), Values::Prose));
        let mut stated = Vec::new();
        for output in &mut self.outputs {
            let Some(rules) = fields.get(&output.key).and_then(|field| field.clue.as_ref()?.rules)
            else {
                continue;
            };
            let is_own = rules.field == output.key;
            let is_sentence = |spot: &Spot| {
                matches!(spot.cell, Cell::Text(_))
                    && !(is_own && fields.is_notation(rules.field, spot.text()))
            };
            let sentences = output.spots.iter().filter(|(_, spot)| is_sentence(spot));
            stated.extend(sentences.map(|(record, spot)| {
                (
                    is_own,
                    rules,
                    *record,
                    spot.text().to_owned(),
                    output.source.clone(),
                    output.key.clone(),
                )
            }));
            output.spots.retain(|_, spot| !is_own || !is_sentence(spot));
        }
        // A field's own column has the first word.
        stated.sort_by_key(|(is_own, ..)| !is_own);
        for (is_own, rules, record, text, source, key) in stated {
            let says_none = is_dash(&text) || ["none", "keine"].contains(&fold(&text).as_str());
            let has_field = self
                .outputs
                .iter()
                .any(|output| output.key == rules.field && output.spots.contains_key(&record));
            let value = (rules.read)(&text).filter(|_| !has_field);
            if let Some(value) = &value {
                self.add(
                    rules.field,
                    &source,
                    record,
                    Spot::new(0, fields.headings.write(rules.field, value)),
                );
                self.applied.reworded.push(self.item(
                    record,
                    &source.1,
                    &text,
                    &format!("its words have given the record its `{}`", rules.field),
                ));
            }
            let earlier = self
                .earlier
                .get(self.labels[record].as_str())
                .filter(|_| value.is_none() && !has_field);
            if let Some((earlier, rule)) =
                earlier.and_then(|&earlier| Some((earlier, earlier.child(rules.field)?)))
            {
                // A rule that no sentence gave is somebody's own work.
                let spelt = |value: &Value| fields.headings.write(rules.field, value);
                // The words of other columns were put after them, each under its heading.
                let words = self.table.columns.iter().fold(
                    earlier.text_of(&key).unwrap_or_default(),
                    |words, column| {
                        words.split(&format!(" {}: ", column.heading)).next().unwrap_or(words)
                    },
                );
                let was_stated =
                    (rules.read)(words).is_some_and(|old| spelt(&old) == spelt(&rule.value));
                let field = rules.field;
                if (is_own && says_none) || (was_stated && !is_dash(&text)) {
                    self.output(field, &source);
                    self.emptied.push((self.table.records[record].index, field.to_owned()));
                } else if words != text && !says_none && rule.elements().next().is_some() {
                    let reason = format!(
                        "it states no certain rule, so the record keeps the `{field}` that it had"
                    );
                    self.applied.reworded.push(self.item(record, &source.1, &text, &reason));
                }
            }
            if let Some(notes) = notes.filter(|_| is_own && !says_none) {
                self.add(
                    &notes.key,
                    &source,
                    record,
                    Spot::new(0, format!("{}: {text}", source.1)),
                );
                let item = self.item(
                    record,
                    &source.1,
                    &text,
                    &format!("it states no certain rule, and is only text in `{}`", notes.key),
                );
                self.applied.reworded.extend(value.is_none().then_some(item));
            }
        }
    }

    fn reword(&mut self, position: usize, maps: &mut Maps<'_, '_>) {
        let mut spots = std::mem::take(&mut self.outputs[position].spots);
        let FieldCells { key, source: (_, heading), .. } = &self.outputs[position];
        let field = self.fields.get(key);
        let reader = field.map(|field| {
            CellReader::new(self.fields, field, heading, &spots.values().collect::<Vec<_>>())
        });
        let (headings, values) =
            (&self.fields.headings, field.map_or(Values::Any, WantedField::values));
        let is_text = matches!(values, Values::Names | Values::Prose);
        let is_scalar = field.is_none_or(|field| field.clue.is_some())
            && !matches!(values, Values::Tree | Values::List(_) | Values::Notation(_))
            && matches!(headings.cell_type(key), CellType::Any | CellType::Text);
        // A record can do without any other cell, so one that is spoilt does not hold up the table.
        let spoilt =
            spots.extract_if(.., |_, spot| spot.is_spoilt() && !matches!(values, Values::Names));
        let reason = "the spreadsheet has made a date or an error of it";
        self.applied.left_out.extend(
            spoilt.map(|(record, spot)| item(&self.labels[record], heading, spot.text(), reason)),
        );
        let is_sentence =
            |text: &str| text.split_whitespace().count() > 3 && !self.fields.accepts(key, text);
        let sentences = spots.extract_if(.., |_, spot| {
            matches!(values, Values::Notation(_)) && is_sentence(spot.text())
        });
        self.applied.left_out.extend(sentences.map(|(record, spot)| {
            item(&self.labels[record], heading, spot.text(), "it states no certain rule")
        }));
        for (record, spot) in spots.iter_mut().filter(|(_, spot)| !spot.is_spoilt()) {
            let read = reader.as_ref().map(|reader| reader.read(spot, maps));
            let (mut text, reason) =
                read.map_or((spot.text().to_owned(), None), |read| (read.text, read.reason));
            self.applied.reworded.extend(
                reason.map(|reason| item(&self.labels[*record], heading, spot.text(), reason)),
            );
            // Nobody writes loreport's notation here, so brackets and quotes are text.
            let is_misread =
                || !headings.read(key, &text).is_ok_and(|value| value.scalar().is_some());
            if is_scalar && !text.is_empty() && !text.starts_with('=') && (is_text || is_misread())
            {
                text = headings.write(key, &text.as_str().into());
            }
            spot.cell = Cell::Text(text);
        }
        self.outputs[position].spots = spots;
    }

    fn item(&self, record: usize, heading: &str, value: &str, reason: &str) -> Remark {
        item(&self.labels[record], heading, value, reason)
    }
}

fn item(record: &str, heading: &str, value: &str, reason: &str) -> Remark {
    let [record, heading, value, reason] = [record, heading, value, reason].map(str::to_owned);
    Remark { record, heading, value, reason }
}
