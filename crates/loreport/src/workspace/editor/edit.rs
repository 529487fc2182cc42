//! The edits of one record, and what a new or a deleted one takes with it.

use loreport_ir::{Diagnostic, Node, Record, Result, SECTION_FIELD, Value};

use super::guide::{Guide, address_of};
use super::{Editor, flatten};
use crate::workspace::address::{Address, Step, extended, find};

impl Editor<'_> {
    /// `record` with `text` at `address`.
    pub(crate) fn set(&self, record: &Record, address: &[Step], text: &str) -> Result<Record> {
        Ok(self.edit(record, address, |draft| draft.set(address, text))?.0)
    }

    /// `record` with `text` in its cell at `address`: see [`Edit::SetCell`](crate::workspace::Edit::SetCell).
    pub(crate) fn set_cell(&self, record: &Record, address: &[Step], text: &str) -> Result<Record> {
        Ok(self.edit(record, address, |draft| draft.set_cell(address, text))?.0)
    }

    /// `record` with `fields` in the place of all those called `name` under `parent`.
    pub(crate) fn set_fields(
        &self,
        record: &Record,
        parent: &[Step],
        name: &str,
        fields: Vec<Node>,
    ) -> Result<Record> {
        let guide = Guide::new(self, record.kind());
        let mut draft = Draft { guide: &guide, fields: record.fields.clone() };
        let holder = draft.reach(parent)?;
        let first = Step::first(name)
            .index_in(holder)
            .unwrap_or_else(|| guide.position(parent, holder, name));
        holder.children_mut().retain(|field| field.name != name);
        holder.children_mut().splice(first..first, fields);
        Ok(draft.finish(Some(&record.fields)))
    }

    /// Whether the records of `kind` have ids by which their game tells them apart.
    pub(crate) fn has_ids(&self, kind: &str) -> bool {
        let guide = Guide::new(self, kind);
        self.schema.has_whole_records()
            && (guide.columns.iter().any(|column| column.id.is_some())
                || guide.shape(&[Step::first(super::guide::KEY_FIELD)]).is_some())
    }

    /// `record` with a new field under `parent` that holds `text`, and that field's address.
    pub(crate) fn add_field(
        &self,
        record: &Record,
        parent: &[Step],
        name: &str,
        text: &str,
    ) -> Result<(Record, Address)> {
        self.edit(record, parent, |draft| {
            let address = draft.add_field(parent, name)?;
            if !text.is_empty() {
                draft.set(&address, text)?;
            }
            Ok(address)
        })
    }

    pub(crate) fn remove_field(&self, record: &Record, address: &[Step]) -> Result<Record> {
        Ok(self.edit(record, address, |draft| draft.remove(address).ok_or_else(no_such_field))?.0)
    }

    /// Runs `edit` on the fields of `record` as they are shown, or as they are if only then `address` leads anywhere.
    fn edit<T>(
        &self,
        record: &Record,
        address: &[Step],
        edit: impl FnOnce(&mut Draft<'_>) -> Result<T>,
    ) -> Result<(Record, T)> {
        let (guide, shown) = (Guide::new(self, record.kind()), self.shown(record));
        let is_hidden = find(&shown, address).is_none() && find(&record.fields, address).is_some();
        let mut draft =
            Draft { guide: &guide, fields: if is_hidden { record.fields.clone() } else { shown } };
        let result = edit(&mut draft)?;
        Ok((draft.finish(Some(&record.fields)), result))
    }

    /// A new record, and its position: after the last of its kind in the part of the file where `beside` is.
    pub(crate) fn add(
        &self,
        kind: &str,
        beside: Option<&Record>,
        entries: &[(Address, String)],
    ) -> Result<(usize, Record)> {
        let records = &self.dataset().records;
        let model = beside.filter(|model| model.kind() == kind);
        let section = model.and_then(|model| model.fields.child(SECTION_FIELD));
        let is_neighbour =
            |other: &Record| other.kind() == kind && other.fields.child(SECTION_FIELD) == section;
        let last = records
            .iter()
            .rposition(is_neighbour)
            .or_else(|| records.iter().rposition(|other| !other.is_document()));
        let draft =
            Draft { guide: &Guide::new(self, kind), fields: Node::map(kind, section.cloned()) };
        Ok((last.map_or(0, |last| last + 1), draft.into_new(entries)?))
    }

    pub(crate) fn copy(&self, record: &Record, entries: &[(Address, String)]) -> Result<Record> {
        Draft { guide: &Guide::new(self, record.kind()), fields: self.shown(record) }
            .into_copy()
            .into_new(entries)
    }

    /// The records without the one at `index`, and without what belongs to it, as a character's weapons do.
    pub(crate) fn delete(&self, index: usize) -> Vec<Record> {
        let mut records = self.dataset().records.clone();
        records.remove(index);
        self.input.format.tabular().cascade(&mut records, &self.dataset().records);
        records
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
        let is_usual = || guide.usual_children(parent, &Node::default()).contains(&step.0.as_str());
        if text.is_empty()
            && !guide.is_word_list(address)
            && (is_usual() || guide.spelling(address).is_some())
        {
            self.remove(address);
            return Ok(());
        }
        self.put(address, text)
    }

    fn set_cell(&mut self, address: &[Step], text: &str) -> Result<()> {
        match text {
            "" => self.remove(address).map_or(Ok(()), Ok),
            loreport_ir::columns::EMPTY if self.guide.spelling(address).is_none() => {
                self.put(address, "")
            }
            _ => self.put(address, text),
        }
    }

    fn put(&mut self, address: &[Step], text: &str) -> Result<()> {
        let guide = self.guide;
        let field = self.reach(address)?;
        if field.elements().next().is_some()
            && guide.spelling(address).is_none()
            && !guide.is_word_list(address)
        {
            return Err(holds_fields(&field.name));
        }
        // A field that was just made may have come with attributes, which stay.
        if guide.is_markup() && guide.spelling(address).is_none() && !field.children().is_empty() {
            return self.put(&extended(address, Step::first(loreport_ir::TEXT)), text);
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

    /// `None` if there is no such field.
    fn remove(&mut self, address: &[Step]) -> Option<()> {
        let (step, parent) = find(&self.fields, address).and(address.split_last())?;
        let parent = self.reach(parent).ok()?;
        let index = step.index_in(parent)?;
        parent.children_mut().remove(index);
        Some(())
    }

    fn into_new(mut self, entries: &[(Address, String)]) -> Result<Record> {
        entries.iter().try_for_each(|(address, text)| self.set_cell(address, text))?;
        self.assign_id();
        Ok(self.finish(None))
    }

    /// The field at `address`. Whatever is missing on the way is made, in its usual place.
    fn reach(&mut self, address: &[Step]) -> Result<&mut Node> {
        let mut node = &mut self.fields;
        for (depth, step) in address.iter().enumerate() {
            if step.index_in(node).is_none() {
                // Text beside a new field would be no part of the value that the game reads.
                if !node.text().trim().is_empty() && !step.0.starts_with(['@', '#']) && depth > 0 {
                    let message = format!(
                        "`{}` holds a value, and so cannot take a field `{}`",
                        node.name, step.0
                    );
                    return Err(Diagnostic::error("unwritable", message).into());
                }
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
        if (taken.is_empty() && others().next().is_some()) || self.fields.child(field).is_some() {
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

fn holds_fields(name: &str) -> loreport_ir::Error {
    Diagnostic::error(
        "unwritable",
        format!("`{name}` holds fields, and so cannot be set to a text"),
    )
    .help("set one of those")
    .into()
}

fn no_such_field() -> loreport_ir::Error {
    Diagnostic::error("not-found", "the record has no such field").into()
}
