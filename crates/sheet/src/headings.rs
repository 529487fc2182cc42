//! The headings of one kind of record, for whoever gives someone's table loreport's own.
//!
//! A field goes by its *key*: its heading without quotes, as a map's `[fields]` has it.

use loreport_ir::columns::{CellType, Column, HOLE, IdStyle};
use loreport_ir::wording::fold;
use loreport_ir::{Dataset, Diagnostic, Format, Node, Schema, Value};

use crate::cell;
use crate::columns::{Address, ColumnRole, Columns, NthChild, address_of};
use crate::header::Kinds;
use crate::notation::quoting;
use crate::row::RecordEditor;

/// The headings of one kind of record.
pub struct Headings<'a> {
    columns: Columns<'a>,
    /// The language of a column whose heading names none.
    locale: Option<&'a str>,
}

impl<'a> Headings<'a> {
    /// The headings of `kind`, as the format declares them and the records of `model` show them.
    pub fn new(
        format: &'a dyn Format,
        model: &'a Dataset,
        schema: &'a dyn Schema,
        kind: &'a str,
        locale: Option<&'a str>,
    ) -> Self {
        Self { columns: Columns::new(format, model, schema, kind, model.of_kind(kind)), locale }
    }

    /// The kinds of a dataset and of its format, the likeliest for a new sheet first.
    pub fn kinds(format: &dyn Format, model: &'a Dataset) -> Vec<&'a str> {
        Kinds::names(format, model)
    }

    /// The key of each declared column, with the words of its drop-down list.
    pub fn declared(&self) -> impl Iterator<Item = (String, &[String])> {
        self.columns.declared.iter().filter_map(|column| {
            Some((self.key(&self.usual_address(column)?), &column.vocabulary[..]))
        })
    }

    /// The key of the field that `heading` is the own name of.
    pub fn field(&self, heading: &str) -> Option<String> {
        let ColumnRole::Field(address) = self.columns.known_role(heading)? else { return None };
        let is_alias = |column: &&Column| {
            column.heading.contains(HOLE)
                && column.aliases.iter().any(|alias| fold(alias) == fold(heading))
        };
        Some(
            self.key(
                &self
                    .columns
                    .declared
                    .iter()
                    .find(is_alias)
                    .map_or(Some(address), |column| self.usual_address(column))?,
            ),
        )
    }

    /// Whether `heading` is that of loreport's bookkeeping or of the user's remarks.
    pub fn is_reserved(&self, heading: &str) -> bool {
        !matches!(self.columns.known_role(heading), None | Some(ColumnRole::Field(_)))
    }

    /// Whether an import would take `heading` as it is, if need be for a new field.
    pub fn takes(&self, heading: &str) -> bool {
        self.columns.role(heading).is_ok()
    }

    /// The name of the record's field that is or holds the one with this key.
    pub fn top_level(&self, key: &str) -> String {
        self.address(key)[0].name.to_string()
    }

    /// How the cells of a field are spelled.
    pub fn cell_type(&self, key: &str) -> &CellType {
        self.columns.cell_type(&self.address(key))
    }

    /// How a field gets its value, if it is the id.
    pub fn id_style(&self, key: &str) -> Option<IdStyle> {
        self.columns
            .id()
            .filter(|(name, _)| self.address(key)[0].name == *name)
            .map(|(_, style)| style)
    }

    /// The heading of a field. In quotes, one that the output's records lack is not taken for a slip.
    pub fn heading(&self, key: &str) -> String {
        let address = self.address(key);
        match (&address[..], self.columns.position(&address)) {
            ([field], None) if field.nth == 0 => quoting::quote(&field.name),
            _ => self.columns.heading(&address),
        }
    }

    /// The value that `text` is in a cell of a field.
    pub fn read(&self, key: &str, text: &str) -> Result<Value, Diagnostic> {
        cell::read(text, self.cell_type(key), self.columns.model())
    }

    /// The cell of a field that holds `value`.
    pub fn write(&self, key: &str, value: &Value) -> String {
        cell::write(value, self.cell_type(key), self.columns.model())
    }

    /// Gives `record` a field, unless it has it. `order` has the names of the fields in order.
    pub fn supply(&self, record: &mut Node, key: &str, value: &Value, order: Vec<&str>) -> bool {
        let (address, flat) = (self.address(key), self.columns.flatten(record));
        let found = address.iter().try_fold(&flat, |node, step| node.all(&step.name).nth(step.nth));
        // A new row gets an empty list for a field that is required and may be empty.
        let is_lacking = found.is_none_or(|field| {
            address.len() == 1 && matches!(&field.value, Value::List(items) if items.is_empty())
        });
        if is_lacking {
            *record = RecordEditor { columns: &self.columns, table_order: order }.apply(
                record,
                &[(&address, Some(value))],
                &[],
            );
        }
        is_lacking
    }

    fn key(&self, address: &Address) -> String {
        self.columns.heading(address).trim_matches('"').to_owned()
    }

    fn address(&self, key: &str) -> Address {
        match self.columns.known_role(key) {
            Some(ColumnRole::Field(address)) => address,
            _ => vec![NthChild { name: key.into(), nth: 0 }],
        }
    }

    fn usual_address(&self, column: &Column) -> Option<Address> {
        address_of(
            column,
            &self.locale.and_then(column.key).unwrap_or_else(|| column.usual_key.to_owned()),
        )
    }
}
