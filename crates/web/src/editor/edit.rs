//! The edits that the form can make, each from a dataset to a dataset.

use loreport_ir::{Dataset, Diagnostic, Node, Record, Result, SECTION_FIELD, Value};
use serde::Deserialize;

use super::guide::{Guide, address_of};
use super::{Editor, flatten};
use crate::address::{Address, Step, extended, find};

/// A change to the record that is shown, or beside it.
#[derive(Debug, Deserialize)]
#[serde(tag = "action", rename_all = "camelCase")]
pub(crate) enum Edit {
    Set { address: Address, text: String },
    AddField { parent: Address, name: String },
    RemoveField { address: Address },
    Add { kind: String, entries: Vec<(Address, String)> },
    Copy { entries: Vec<(Address, String)> },
    Delete,
}

/// The result of an edit.
pub(crate) struct Edited {
    pub(crate) dataset: Dataset,
    /// The position of the record to show next.
    pub(crate) record: Option<usize>,
    /// The field that was added.
    pub(crate) field: Option<Address>,
}

impl Editor {
    /// The data after `edit`, which is made with the record at `index` being shown.
    pub(crate) fn apply(&self, index: Option<usize>, edit: &Edit) -> Result<Edited> {
        if let Edit::Add { kind, entries } = edit {
            return self.add(kind, index, entries);
        }
        let index = index.unwrap_or(usize::MAX);
        let record = self.record(index)?;
        let guide = Guide::new(self, record.kind());
        let mut draft = Draft { guide: &guide, fields: self.shown[index].clone() };
        let mut field = None;
        match edit {
            Edit::Set { address, text } => draft.set(address, text)?,
            Edit::AddField { parent, name } => field = Some(draft.add_field(parent, name)?),
            Edit::RemoveField { address } => draft.remove(address),
            Edit::Copy { entries } => return self.insert(draft.into_copy(), index + 1, entries),
            Edit::Delete => return Ok(self.delete(index)),
            Edit::Add { .. } => unreachable!("this was handled above"),
        }
        let mut dataset = self.input.dataset.clone();
        dataset.records[index] = draft.finish(Some(&record.fields));
        Ok(Edited { dataset, record: Some(index), field })
    }

    /// Adds a record after the last of its kind, in the same part of the file as the one shown.
    fn add(
        &self,
        kind: &str,
        shown: Option<usize>,
        entries: &[(Address, String)],
    ) -> Result<Edited> {
        let records = &self.input.dataset.records;
        let model = shown.and_then(|index| records.get(index)).filter(|model| model.kind() == kind);
        let section = model.and_then(|model| model.fields.child(SECTION_FIELD));
        let is_neighbour =
            |other: &Record| other.kind() == kind && other.fields.child(SECTION_FIELD) == section;
        let position = records.iter().rposition(is_neighbour).map_or(0, |last| last + 1);
        let guide = Guide::new(self, kind);
        let draft = Draft { guide: &guide, fields: Node::map(kind, section.cloned()) };
        self.insert(draft, position, entries)
    }

    fn insert(
        &self,
        mut draft: Draft<'_>,
        position: usize,
        entries: &[(Address, String)],
    ) -> Result<Edited> {
        for (address, text) in entries {
            draft.set(address, text)?;
        }
        draft.assign_id();
        let mut dataset = self.input.dataset.clone();
        dataset.records.insert(position, draft.finish(None));
        Ok(Edited { dataset, record: Some(position), field: None })
    }

    fn delete(&self, index: usize) -> Edited {
        let mut dataset = self.input.dataset.clone();
        let deleted = dataset.records.remove(index);
        // What belongs to the record goes with it, as a character's weapons do.
        self.input.format.tabular().cascade(&mut dataset.records, &self.input.dataset.records);
        let is_same_kind = |record: &Record| record.kind() == deleted.kind();
        let index = index.min(dataset.records.len());
        let (before, after) = dataset.records.split_at(index);
        let next = after.iter().position(is_same_kind).map(|offset| index + offset);
        let record = next.or_else(|| before.iter().rposition(is_same_kind));
        Edited { dataset, record, field: None }
    }
}

/// A record's fields, in the form in which they are shown, while they are being edited.
struct Draft<'a> {
    guide: &'a Guide<'a>,
    fields: Node,
}

impl Draft<'_> {
    /// Sets a field, which is made if it is missing. Clearing a usual field removes it, as it does
    /// in a workbook, and the form goes on showing it. Any other stays, empty.
    fn set(&mut self, address: &[Step], text: &str) -> Result<()> {
        let guide = self.guide;
        let Some((step, parent)) = address.split_last() else { return Err(no_such_field()) };
        let usual = guide.usual_children(parent, &Node::default());
        if text.is_empty()
            && (usual.contains(&step.0.as_str()) || guide.spelling(address).is_some())
        {
            self.remove(address);
            return Ok(());
        }
        let field = self.reach(address)?;
        // A field that was just made may have come with attributes, which stay.
        if guide.is_markup() && guide.spelling(address).is_none() && !field.children().is_empty() {
            return self.set(&extended(address, Step::first(loreport_ir::TEXT)), text);
        }
        field.value = guide.value(address, &field.value, text)?;
        Ok(())
    }

    fn add_field(&mut self, parent: &[Step], name: &str) -> Result<Address> {
        let count = self.reach(parent)?.all(name).count();
        let may_repeat = name.is_empty() || (self.guide.is_markup() && !name.starts_with('@'));
        if count > 0 && !may_repeat {
            let message = format!("there is a field `{name}` here already");
            return Err(Diagnostic::error("unwritable", message).into());
        }
        let address = extended(parent, Step(name.to_owned(), count));
        self.reach(&address)?;
        Ok(address)
    }

    fn remove(&mut self, address: &[Step]) {
        if let Some((step, parent)) = address.split_last()
            && find(&self.fields, address).is_some()
            && let Ok(parent) = self.reach(parent)
            && let Some(index) = step.index_in(parent)
        {
            parent.children_mut().remove(index);
        }
    }

    /// The field at `address`. Whatever is missing on the way is made, in its usual place.
    fn reach(&mut self, address: &[Step]) -> Result<&mut Node> {
        let mut node = &mut self.fields;
        for (depth, step) in address.iter().enumerate() {
            if step.index_in(node).is_none() {
                let position = self.guide.position(&address[..depth], node, &step.0);
                let child = Node::new(step.0.as_str(), self.guide.empty_value(&address[..=depth]));
                node.children_mut().insert(position, child);
            }
            let index = step.index_in(node).ok_or_else(no_such_field)?;
            node = &mut node.children_mut()[index];
        }
        Ok(node)
    }

    /// Drops what belongs to the original alone: its id, and where exactly it stands.
    fn into_copy(mut self) -> Self {
        for column in self.guide.columns.iter().filter(|column| column.id.is_some()) {
            self.remove(&address_of(column));
        }
        let tabular = self.guide.editor.input.format.tabular();
        let mut fields = tabular.unflatten(&self.fields).unwrap_or(self.fields);
        let is_placement = |name: &str| {
            name.starts_with('#')
                && name != SECTION_FIELD
                && !super::form::DATA_FIELDS.contains(&name)
        };
        fields.children_mut().retain(|field| !is_placement(&field.name));
        Self { fields: flatten(self.guide.editor.input.format, &fields), guide: self.guide }
    }

    /// Gives a new record the id that it would get as a new row of a workbook.
    fn assign_id(&mut self) {
        let Guide { editor, kind, columns, .. } = self.guide;
        let Some((field, style)) =
            columns.iter().find_map(|column| Some((column.path[0], column.id?)))
        else {
            return;
        };
        let others = || editor.input.dataset.of_kind(kind);
        let taken: Vec<_> = others().filter_map(|other| other.fields.text_of(field)).collect();
        // A table whose records have no ids does not start to have them here.
        if taken.is_empty() && others().next().is_some() {
            return;
        }
        let record = Record::new(self.fields.clone(), editor.schema.as_ref());
        if let Some(id) = loreport_sheet::new_id(style, &record, &taken) {
            let fields = self.fields.children_mut();
            let position = fields.iter().take_while(|field| field.is_attribute()).count();
            fields.insert(position, Node::new(field, id));
        }
    }

    /// The record that this stands for, with whatever its game requires and nobody need type.
    fn finish(mut self, before: Option<&Node>) -> Record {
        let editor = self.guide.editor;
        if self.guide.is_markup() {
            self.fields.children_mut().sort_by_key(|field| !field.is_attribute());
            self.fields.children_mut().iter_mut().for_each(normalise);
        }
        let fields = editor.input.format.tabular().unflatten(&self.fields).unwrap_or(self.fields);
        let fields = editor.schema.complete(&fields, before).unwrap_or(fields);
        Record::new(fields, editor.schema.as_ref())
    }
}

/// Gives each element the one form in which it will be read back.
fn normalise(element: &mut Node) {
    if let Value::Map(children) = &element.value {
        let mut children = children.to_vec();
        children.iter_mut().for_each(normalise);
        element.value = Value::markup(children);
    }
}

fn no_such_field() -> loreport_ir::Error {
    Diagnostic::error("not-found", "this field is no longer there").into()
}
