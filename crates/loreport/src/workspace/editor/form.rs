//! A record as a form: nested groups of inputs, with the usual fields shown even where missing.

use loreport_ir::{DOCUMENT, Node, Record, TEXT, Value};
use loreport_shape::Class;
use serde::Serialize;

use super::guide::{Guide, KEY_FIELD};
use super::{flatten, words};
use crate::workspace::RecordId;
use crate::workspace::address::{Address, Step, extended, find, steps};

/// The fields that start with `#` and are the user's data all the same.
pub(super) const DATA_FIELDS: [&str; 3] = [TEXT, KEY_FIELD, "#value"];

/// One record as a form.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Form {
    /// The record.
    pub record: RecordId,
    /// Its kind.
    pub kind: String,
    /// The group of all its fields.
    pub root: FormField,
}

/// One field of a form: an input, a group of fields, or both.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FormField {
    /// What to call it.
    pub label: String,
    /// Where it is in the record.
    pub address: Address,
    /// Whether the record has it. A usual field is shown even if it does not.
    pub is_present: bool,
    /// The field in plain words.
    pub hint: Option<String>,
    /// Its own value.
    pub input: Option<FormInput>,
    /// The fields inside it.
    pub children: Vec<FormField>,
    /// What is usually added inside, unless nothing can be.
    pub additions: Option<Vec<Addition>>,
    /// The records that it lists, if it stands for a list of those.
    pub list: Option<OwnList>,
    /// Whether `additions` is one kind of item, so that there is nothing to choose.
    pub is_list: bool,
}

/// A field that can be added.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Addition {
    /// Its name in the file.
    pub name: String,
    /// What to call it.
    pub label: String,
    /// What it does.
    pub meaning: Option<&'static str>,
}

/// Records that belong to another, as a character's weapons do.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OwnList {
    /// Their kind.
    pub kind: String,
    /// What to call one.
    pub noun: String,
    /// Each with its label.
    pub entries: Vec<(RecordId, String)>,
    /// What to ask before adding one.
    pub prompts: Vec<super::Prompt>,
    /// The entry that puts a new one into this list. There is none until the owner has been saved.
    pub placement: Option<(Address, String)>,
}

/// A value that can be typed.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FormInput {
    /// The field's own address, or that of its text if it has attributes too.
    pub address: Address,
    /// The value.
    pub text: String,
    /// The values to offer.
    pub choices: Vec<String>,
    /// Whether the text may hold several of the choices, with commas between them.
    pub takes_several: bool,
    /// A value that shows the field's notation, if it has one.
    pub example: Option<&'static str>,
}

/// Builds the form of one record.
pub(super) struct Builder<'a> {
    guide: &'a Guide<'a>,
    record: &'a Record,
    /// The record's fields as they are shown, with an expression as its text, say.
    shown: Node,
}

impl<'a> Builder<'a> {
    pub(super) fn new(guide: &'a Guide<'a>, record: &'a Record) -> Self {
        Self { guide, record, shown: flatten(guide.editor.input.format, &record.fields) }
    }

    pub(super) fn root(&self) -> FormField {
        let mut root = self.group(&[], &self.shown, title(self.record));
        if let Some(name) = self.guide.name_address() {
            root.children.sort_by_key(|field| field.address[0] != name[0]);
        }
        root
    }

    fn field(&self, address: &[Step], node: &Node, label: String) -> FormField {
        let guide = self.guide;
        let is_present = find(&self.shown, address).is_some();
        let is_blank = node.elements().next().is_none() && node.text().is_empty();
        if is_blank && guide.holds_fields(address) {
            return self.group(address, node, label);
        }
        let mut field = self.bare(address, label);
        if !is_present && guide.spelling(address).is_some() {
            field.input = Some(self.input(address, String::new()));
        } else if let Some(text) = guide.text(address, &node.value) {
            field.input = Some(self.input(address, text));
            // Nothing says whether an item that was just added holds a value or fields.
            let is_unknown = guide.shape(address).is_none_or(|shape| shape.class() == Class::Empty);
            if guide.is_markup()
                && is_blank
                && is_present
                && is_unknown
                && address.len() > 1
                && guide.bonus(address).is_none()
            {
                field.additions = Some(self.additions(address, node));
            }
        } else if guide.is_markup() && node.elements().next().is_none() {
            let text_address = extended(address, Step::first(TEXT));
            let choices = self.input(address, String::new()).choices;
            field.input =
                Some(FormInput { choices, ..self.input(&text_address, node.text().into()) });
            let attributes = node.children().iter().filter(|child| child.is_attribute());
            field.children = self.children(address, &attributes.cloned().collect::<Vec<_>>());
        } else {
            return self.group(address, node, field.label);
        }
        field.hint = self.hint(address).or_else(|| self.meaning(address));
        field
    }

    fn bare(&self, address: &[Step], label: String) -> FormField {
        FormField {
            label,
            address: address.to_vec(),
            is_present: find(&self.shown, address).is_some(),
            hint: None,
            input: None,
            children: Vec::new(),
            additions: None,
            list: None,
            is_list: false,
        }
    }

    fn input(&self, address: &[Step], text: String) -> FormInput {
        let choices = self.guide.choices(address).into_iter().map(str::to_owned).collect();
        FormInput {
            address: address.to_vec(),
            text,
            choices,
            takes_several: self.guide.is_spelled_list(address),
            example: self.guide.example(address),
        }
    }

    fn group(&self, address: &[Step], node: &Node, label: String) -> FormField {
        let guide = self.guide;
        let item = guide.item_name(address, &node.value);
        let mut filled = node.clone();
        if item.is_none() && !self.record.is_document() {
            for name in guide.usual_children(address, node) {
                if filled.child(name).is_none() {
                    let value = guide.empty_value(&extended(address, Step::first(name)));
                    let position = guide.position(address, &filled, name);
                    filled.children_mut().insert(position, Node::new(name, value));
                }
            }
        }
        let additions = match item {
            Some(item) => vec![self.addition(address, item)],
            None => self.additions(address, &filled),
        };
        // A group of declared fields that has them all needs no button to add more.
        let is_declared =
            |child: &Node| guide.column(&extended(address, Step::first(&child.name))).is_some();
        let is_complete = additions.is_empty()
            && !address.is_empty()
            && !guide.has_free_keys(address)
            && filled.children().iter().any(is_declared);
        let explain = |field| guide.editor.schema.explain(&guide.path(address), field);
        FormField {
            hint: find(&self.record.fields, address)
                .and_then(explain)
                .or_else(|| self.meaning(address)),
            children: self.children(address, filled.children()),
            additions: (!is_complete).then_some(additions),
            is_list: item.is_some(),
            ..self.bare(address, label)
        }
    }

    fn children(&self, parent: &[Step], children: &[Node]) -> Vec<FormField> {
        let mut fields = Vec::new();
        for (step, child) in steps(children) {
            let is_numbered = step.1 > 0
                || child.name.is_empty()
                || children.iter().filter(|sibling| sibling.name == child.name).count() > 1;
            let number = step.1 + 1;
            let address = extended(parent, step);
            if self.is_hidden(&address, child) {
                continue;
            }
            let name = self.name(&address);
            let label = if is_numbered {
                format!("{name} {number}")
            } else if child.child("name").is_some() {
                // An entry of a list may be called no more than `id-00002`.
                self.guide.editor.schema.caption(&self.guide.path(&address), child).unwrap_or(name)
            } else {
                name
            };
            fields.push(self.field(&address, child, label));
        }
        fields
    }

    fn is_hidden(&self, address: &[Step], field: &Node) -> bool {
        if self.record.kind() == DOCUMENT && address.len() == 1 && field.value == Value::from("") {
            // The section that the records were lifted out of.
            return true;
        }
        is_placement(self.guide, address)
    }

    fn name(&self, address: &[Step]) -> String {
        let mut names = address.iter().rev().map(|step| step.0.as_str());
        let name = names.find(|name| !name.is_empty()).unwrap_or("item");
        match self.guide.column(address) {
            Some(column) if name.starts_with('#') => {
                words::label(self.guide.format(), column.heading)
            }
            _ => words::label_in(self.guide.format(), names.next().unwrap_or_default(), name),
        }
    }

    fn meaning(&self, address: &[Step]) -> Option<String> {
        Some(self.guide.bonus(address)?.meaning.to_owned())
    }

    /// Those that are explained come first.
    fn additions(&self, address: &[Step], node: &Node) -> Vec<Addition> {
        let mut names = self.guide.known_children(address);
        names.retain(|name| node.child(name).is_none() || self.guide.repeats(address, name));
        let mut additions: Vec<_> =
            names.into_iter().map(|name| self.addition(address, name)).collect();
        additions.sort_by_key(|addition| addition.meaning.is_none());
        additions
    }

    fn addition(&self, parent: &[Step], name: &str) -> Addition {
        let address = extended(parent, Step::first(name));
        let label = if name.is_empty() { String::new() } else { self.name(&address) };
        Addition {
            name: name.to_owned(),
            label,
            meaning: self.guide.bonus(&address).map(|bonus| bonus.meaning),
        }
    }

    /// The plain words for all that the input at `address` stands for.
    pub(super) fn hint(&self, address: &[Step]) -> Option<String> {
        let (step, parent) = address.split_last()?;
        let namesakes = find(&self.record.fields, parent)?.all(&step.0);
        // One input may stand for several fields, as an effect's expressions share one.
        let nodes: Vec<_> = match find(&self.shown, parent)?.all(&step.0).count() {
            1 => namesakes.collect(),
            _ => namesakes.skip(step.1).take(1).collect(),
        };
        let mut lines = Vec::new();
        for node in nodes {
            self.explain(&mut self.guide.path(address), node, &mut lines);
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    fn explain<'n>(&self, path: &mut Vec<&'n str>, node: &'n Node, lines: &mut Vec<String>) {
        if let Some(words) = self.guide.editor.schema.explain(path, node) {
            return lines.push(words);
        }
        for child in node.children() {
            path.push(&child.name);
            self.explain(path, child, lines);
            path.pop();
        }
    }
}

/// Whether the field at `address` is loreport's own note of where something stands in its file.
pub(super) fn is_placement(guide: &Guide<'_>, address: &[Step]) -> bool {
    address
        .last()
        .is_some_and(|Step(name, _)| name.starts_with('#') && !DATA_FIELDS.contains(&name.as_str()))
        && !guide.column(address).is_some_and(|column| column.is_always_shown)
}

/// What a record is called in the table and above its form.
pub(super) fn title(record: &Record) -> String {
    match (record.identity.is_empty(), record.is_document()) {
        (true, true) => "Outside the records".to_owned(),
        (true, false) => "(no name)".to_owned(),
        (false, _) => record.label().to_owned(),
    }
}
