//! What is known of one kind of record: what its format declares, and what its table shows.

use loreport_engine::Input;
use loreport_ir::columns::{CellType, Column, HOLE, Spelling};
use loreport_ir::{Model, Node, Number, Result, Traits, Value, usual_position, wording};
use loreport_shape::{Class, Field, Form, Shape};

use super::Editor;
use crate::workspace::address::{Address, Step, extended, path_of};

/// The field that holds a record's key in a JSON or YAML mapping.
pub(super) const KEY_FIELD: &str = "#key";

/// A field that this share of its parents has gets an input even where it is missing.
const USUAL: f64 = 0.5;

/// An attribute counts as part of its field once this many agree on its value.
const MIN_CONSTANT_USES: usize = 5;

/// Answers questions about the fields of one kind of record.
pub(super) struct Guide<'a> {
    pub(super) editor: &'a Editor<'a>,
    pub(super) kind: &'a str,
    pub(super) columns: Vec<Column>,
    learned: &'a Shape,
}

impl<'a> Guide<'a> {
    pub(super) fn new(editor: &'a Editor<'a>, kind: &'a str) -> Self {
        let columns = editor.input.format.tabular().columns(&editor.input.dataset, kind);
        Self { editor, kind, columns, learned: editor.shape_for(kind) }
    }

    pub(super) fn path<'p>(&'p self, address: &'p [Step]) -> Vec<&'p str> {
        path_of(self.kind, address)
    }

    pub(super) fn format(&self) -> &'static str {
        self.editor.input.dataset.format
    }

    /// What is known in plain words of the field at `address`, if it is a bonus.
    pub(super) fn bonus(&self, address: &[Step]) -> Option<loreport_chummer::bonuses::Bonus> {
        let [.., parent, own] = address else { return None };
        super::words::bonus(self.format(), &parent.0, &own.0)
    }

    pub(super) fn is_markup(&self) -> bool {
        self.editor.schema.model() == Model::Markup
    }

    fn traits_of_child(&self, parent: &[Step], name: &str) -> Traits {
        self.editor.schema.traits(&[self.path(parent), vec![name]].concat())
    }

    /// The declared columns for the field at `address` or for something inside it.
    fn columns_through(&self, address: &[Step]) -> impl Iterator<Item = &Column> {
        let fits = |(pattern, step): (&&str, &Step)| {
            *pattern == HOLE || pattern.trim_end_matches(HOLE) == step.0
        };
        self.columns.iter().filter(move |column| {
            column.path.len() >= address.len() && column.path.iter().zip(address).all(fits)
        })
    }

    pub(super) fn column(&self, address: &[Step]) -> Option<&Column> {
        self.columns_through(address).find(|column| column.path.len() == address.len())
    }

    /// The declared columns inside the field at `address`, each with the next part of its path.
    fn columns_inside(&self, address: &[Step]) -> impl Iterator<Item = (&Column, &'static str)> {
        let columns = self.columns_through(address);
        columns.filter_map(|column| Some((column, *column.path.get(address.len())?)))
    }

    pub(super) fn spelling(&self, address: &[Step]) -> Option<&dyn Spelling> {
        match &self.column(address)?.cell_type {
            CellType::Spelled(spelling) => Some(spelling.as_ref()),
            _ => None,
        }
    }

    /// The learned shapes of the field at `address`: its own, and then those of fields of the same
    /// name elsewhere. That way a mentor's `bonus` offers what only its choices have used so far.
    fn shapes(&self, address: &[Step]) -> Vec<&'a Field> {
        fn collect<'f>(fields: &'f [Field], name: &str, found: &mut Vec<&'f Field>) {
            for field in fields {
                if field.name() == name {
                    found.push(field);
                }
                collect(field.children(), name, found);
            }
        }
        let mut shapes = Vec::from_iter(self.learned.field(&self.path(address)));
        if let Some(step) = address.last().filter(|step| !step.0.is_empty()) {
            collect(self.learned.kinds(), &step.0, &mut shapes);
        }
        shapes
    }

    /// The best guide to the field at `address`: the most used among its parent's shapes.
    pub(super) fn shape(&self, address: &[Step]) -> Option<&'a Field> {
        let Some((step, parent)) = address.split_last() else {
            return self.learned.kind(self.kind);
        };
        let parents = self.shapes(parent).into_iter().rev();
        parents.filter_map(|parent| parent.child(&step.0)).max_by_key(|field| field.count())
    }

    /// The field that names a record.
    pub(super) fn name_address(&self) -> Option<Address> {
        let is_name = |column: &&Column| column.heading.trim_end_matches(HOLE).trim() == "name";
        if let Some(column) = self.columns.iter().find(is_name) {
            return Some(address_of(column));
        }
        let kind = self.shape(&[]).filter(|_| self.kind != loreport_ir::DOCUMENT)?;
        Some(vec![Step::first(kind.label().or(kind.key()).or(kind.child(KEY_FIELD))?.name())])
    }

    /// The value of the field at `address` before anything is put into it.
    pub(super) fn empty_value(&self, address: &[Step]) -> Value {
        let shape = self.shape(address);
        let is_list = shape.is_some_and(|shape| shape.child("").is_some())
            || self
                .column(address)
                .is_some_and(|column| matches!(column.cell_type, CellType::List));
        if self.is_markup() {
            let usual = shape.filter(|shape| shape.count() >= MIN_CONSTANT_USES);
            let attributes = usual.into_iter().flat_map(Field::constant_attributes);
            Value::markup(attributes.map(|(name, value)| Node::leaf(name, value)).collect())
        } else if is_list {
            Value::List(Vec::new().into())
        } else if self.is_container(address) {
            Value::Map(Vec::new().into())
        } else {
            Value::from("")
        }
    }

    /// Whether the field at `address` usually holds other fields.
    pub(super) fn is_container(&self, address: &[Step]) -> bool {
        match self.column(address).map(|column| &column.cell_type) {
            Some(CellType::Fields | CellType::List) => true,
            Some(CellType::Text | CellType::Count | CellType::Spelled(_)) => false,
            _ => {
                self.columns_inside(address).next().is_some()
                    || self.bonus(address).is_some_and(|bonus| !bonus.inputs.is_empty())
                    || self.shape(address).is_some_and(|shape| shape.form() != Form::Scalar)
            }
        }
    }

    /// Whether the field at `address` usually holds what no one text spells.
    pub(super) fn holds_fields(&self, address: &[Step]) -> bool {
        self.is_container(address) && !self.is_word_list(address)
    }

    /// Whether the format declares the field at `address` to be a list of words.
    pub(super) fn is_word_list(&self, address: &[Step]) -> bool {
        self.column(address).is_some_and(|column| matches!(column.cell_type, CellType::List))
    }

    /// The name of the items, if the field at `address` is a list of one kind of thing.
    pub(super) fn item_name(&self, address: &[Step], value: &Value) -> Option<&str> {
        if matches!(value, Value::List(_)) {
            return Some("");
        }
        let mut declared = self.columns_inside(address);
        let declared = declared.find_map(|(_, part)| part.strip_suffix(HOLE));
        let learned = self.shape(address).and_then(Field::item).map(Field::name);
        let own_name = &address.last()?.0;
        declared.or(learned).filter(|item| wording::plural(item) == *own_name)
    }

    /// Whether the children of the field at `address` are named freely, as languages are.
    pub(super) fn has_free_keys(&self, address: &[Step]) -> bool {
        self.columns_inside(address).any(|(_, part)| part == HOLE)
    }

    /// Whether the field at `parent` may have several children called `name`.
    pub(super) fn repeats(&self, parent: &[Step], name: &str) -> bool {
        let shape = self.shape(parent).and_then(|shape| shape.child(name));
        // Several fields may share one input, as an effect's expressions do.
        let column = self.column(&extended(parent, Step::first(name)));
        if column.is_some_and(|column| {
            matches!(column.cell_type, CellType::Text) && !column.heading.contains(HOLE)
        }) {
            return false;
        }
        name.is_empty()
            || self.traits_of_child(parent, name).repeats
            || shape.is_some_and(Field::repeats)
    }

    /// The names of the children that `parent`, which is at `address`, is expected to have.
    pub(super) fn usual_children(&self, address: &[Step], parent: &Node) -> Vec<&str> {
        let mut names = Vec::new();
        for (column, part) in
            self.columns_inside(address).filter(|(column, _)| column.is_always_shown)
        {
            if !part.ends_with(HOLE) {
                names.push(part);
            } else if part == HOLE && parent.children().is_empty() {
                names.push(column.usual_key);
            }
        }
        names.extend(
            self.bonus(address).into_iter().flat_map(|bonus| bonus.inputs.split_whitespace()),
        );
        let learned = self.shape(address).map_or(&[][..], Field::children);
        let learned = learned.iter().filter(|child| child.presence() >= USUAL).map(Field::name);
        names.extend(learned.filter(|name| !name.starts_with('#') && !self.repeats(address, name)));
        names
    }

    /// Every name that is known for a child of the field at `address`, the likeliest first.
    pub(super) fn known_children(&self, address: &[Step]) -> Vec<&str> {
        let shapes = match address {
            // Only a record of this kind says what such a record may have.
            [] => Vec::from_iter(self.shape(address)),
            _ => self.shapes(address),
        };
        let mut learned: Vec<_> = shapes.into_iter().flat_map(Field::children).collect();
        learned.sort_by_key(|field| std::cmp::Reverse(field.count()));
        let declared = self.columns_inside(address).map(|(_, part)| part.trim_end_matches(HOLE));
        let of_game = self.editor.input.format.tabular().field_names(&self.path(address));
        let names = learned.into_iter().map(Field::name).chain(declared).chain(of_game);
        without_repeats(names.filter(|name| !name.is_empty() && !name.starts_with('#')))
    }

    /// Where a new child called `name` belongs in `parent`, which is at `address`.
    pub(super) fn position(&self, address: &[Step], parent: &Node, name: &str) -> usize {
        let siblings = parent.children();
        if let Some(last) = siblings.iter().rposition(|sibling| sibling.name == name) {
            return last + 1;
        }
        let declared = self.editor.schema.usual_order(&self.path(address));
        // In a list, order is data, and what is new goes last.
        if !declared.is_empty() || self.traits_of_child(address, name).repeats {
            return usual_position(declared, siblings, name);
        }
        let learned = self.shape(address).map_or(&[][..], Field::children).iter().map(Field::name);
        let explained =
            self.bonus(address).into_iter().flat_map(|bonus| bonus.inputs.split_whitespace());
        usual_position(&Vec::from_iter(explained.chain(learned)), siblings, name)
    }

    /// The entries of the drop-down list for the field at `address`.
    pub(super) fn choices(&self, address: &[Step]) -> Vec<&str> {
        let owner = match address {
            [list @ .., item] if item.0.is_empty() => list,
            _ => address,
        };
        let declared = self.column(owner).map_or(&[][..], |column| &column.vocabulary);
        let mut choices: Vec<_> = declared.iter().map(String::as_str).collect();
        choices.retain(|choice| *choice != loreport_ir::columns::EMPTY);
        if self.spelling(address).is_some() || self.name_address().as_deref() == Some(address) {
            return choices;
        }
        choices.extend(self.editor.referenced_names(&self.path(address)));
        if choices.is_empty()
            && let Some(shape) = self.shape(address)
        {
            choices = shape.vocabulary();
            if shape.class() == Class::Boolean && shape.is_typed() {
                choices = vec!["true", "false"];
            }
            // What nested items name, such as the skill of a bonus, is worth offering again even
            // if the table is too small to show a vocabulary.
            let is_nested_item = address.len() > 1 && self.column(address).is_none();
            if choices.is_empty() && is_nested_item && !shape.class().is_numeric() {
                choices.extend(shape.values().into_iter().map(|(value, _)| value));
            }
        }
        without_repeats(choices.into_iter().filter(|choice| !choice.is_empty()))
    }

    /// A value that shows how the field at `address` is written, if it has a notation of its own.
    pub(super) fn example(&self, address: &[Step]) -> Option<&'static str> {
        let column = self.column(address)?;
        let Input { format, dataset, .. } = &self.editor.input;
        let mut examples = format.tabular().examples(dataset.dialect).iter();
        let is_its_own = |heading: &str| heading == column.heading || heading == column.path[0];
        examples.find(|[heading, ..]| is_its_own(heading)).map(|[_, example, _]| *example)
    }

    /// Whether one input holds several values of the field at `address`, with commas between them.
    pub(super) fn is_spelled_list(&self, address: &[Step]) -> bool {
        self.is_word_list(address)
            || (self.spelling(address).is_some()
                && self.shape(address).is_some_and(|shape| shape.child("").is_some()))
    }

    /// The text that an input shows for `value`, unless that needs more than one input.
    pub(super) fn text(&self, address: &[Step], value: &Value) -> Option<String> {
        let spelled = self.spelling(address).and_then(|spelling| {
            spelling
                .write(value)
                .filter(|text| spelling.read(text).is_ok_and(|back| back == *value))
        });
        let listed = || {
            let items: Option<Vec<_>> = value.children().iter().map(Node::as_text).collect();
            Some(items?.join(", "))
                .filter(|text| self.is_word_list(address) && word_list(text) == *value)
        };
        spelled.or_else(|| value.scalar().map(str::to_owned)).or_else(listed)
    }

    /// The value that `text` stands for in the field at `address`, which holds `old` now.
    pub(super) fn value(&self, address: &[Step], old: &Value, text: &str) -> Result<Value> {
        if let Some(spelling) = self.spelling(address) {
            return spelling.read(text).map_err(|problem| (*problem).into());
        }
        if self.is_word_list(address) {
            return Ok(word_list(text));
        }
        let is_typed = matches!(old, Value::Number(_) | Value::Bool(_))
            || self.shape(address).is_some_and(Field::is_typed)
            || self.column(address).is_some_and(|column| matches!(column.cell_type, CellType::Any));
        if self.is_markup() || !is_typed {
            return Ok(text.into());
        }
        let number = Number::parse(text.trim()).map(Value::Number);
        Ok(number.or(text.trim().parse().ok().map(Value::Bool)).unwrap_or_else(|| text.into()))
    }
}

/// The address of a declared column, with any hole filled in the usual way.
pub(super) fn address_of(column: &Column) -> Address {
    let step = |part: &&str| match *part {
        HOLE => Step::first(column.usual_key),
        name => Step::first(name.trim_end_matches(HOLE)),
    };
    column.path.iter().map(step).collect()
}

fn word_list(text: &str) -> Value {
    Value::List(loreport_ir::columns::items(text).map(|word| Node::leaf("", word)).collect())
}

fn without_repeats<'n>(names: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}
