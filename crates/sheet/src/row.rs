//! A record as cells, and changed cells as a changed record.

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::columns::EMPTY;
use loreport_ir::{Model, Node, Str, TEXT, Value, usual_position};

use crate::columns::{Address, Columns, NthChild, leads_through};
use crate::{cell, notation};

/// A field with more namesakes than this would make a sheet too wide to read. Real mentors have
/// up to five choices.
const MAX_NAMESAKES: usize = 12;

/// The most cells that one record gets. Real records have under 80 fields.
const MAX_CELLS: usize = 200;

/// A field that has a cell of its own.
pub(crate) struct Shown {
    pub(crate) address: Address,
    pub(crate) value: Value,
    pub(crate) text: String,
}

/// How one record is laid out. This does not depend on the other records, nor on the table.
pub(crate) struct RecordCells {
    pub(crate) shown: Vec<Shown>,
    /// The top-level fields that share the `#more` cell.
    pub(crate) more: Vec<(NthChild, Node)>,
}

/// A value that has a cell of its own, or a top-level field that shares the `#more` cell.
pub(crate) struct CellValue {
    pub(crate) address: Address,
    pub(crate) value: Value,
    pub(crate) is_in_more: bool,
}

/// The parts of the record that has these `fields`, in their order.
pub(crate) fn parts(fields: &Node, columns: &Columns<'_>) -> Vec<CellValue> {
    let (fields, mut parts) = (columns.flatten(fields), Vec::new());
    // Once a field has no cell, its later namesakes get none, so that they stay in order.
    let (mut left_over, mut shared) = (HashSet::default(), 0);
    for (step, field) in steps(fields.children()) {
        let has_cell = parts.len() - shared < MAX_CELLS
            && !left_over.contains(&field.name)
            && divide(field, vec![step.clone()], columns, &mut parts);
        if !has_cell {
            left_over.insert(&field.name);
            shared += 1;
            parts.push(CellValue {
                address: vec![step],
                value: field.value.clone(),
                is_in_more: true,
            });
        }
    }
    parts
}

/// Adds the cells of `field` to `parts`, and says whether it can have any.
fn divide(
    field: &Node,
    address: Address,
    columns: &Columns<'_>,
    parts: &mut Vec<CellValue>,
) -> bool {
    if address.iter().any(|step| step.nth >= MAX_NAMESAKES) {
        return false;
    }
    if is_divisible(field, &address, columns) {
        let before = parts.len();
        if steps(field.children())
            .all(|(step, child)| divide(child, [&address[..], &[step]].concat(), columns, parts))
        {
            return true;
        }
        parts.truncate(before);
    }
    let has_column = address.len() == 1 || columns.position(&address).is_some();
    parts.extend(has_column.then(|| CellValue {
        address,
        value: field.value.clone(),
        is_in_more: false,
    }));
    has_column
}

/// The fields that have these parts, in this order.
pub(crate) fn build(parts: Vec<(&[NthChild], Value)>, columns: &Columns<'_>) -> Node {
    fn children(parts: &[(&[NthChild], Value)], depth: usize, model: Model) -> Vec<Node> {
        let field = |parts: &[(&[NthChild], Value)]| {
            let (address, value) = &parts[0];
            let value = match (address.len() > depth + 1, model) {
                (false, _) => value.clone(),
                (true, Model::Markup) => Value::markup(children(parts, depth + 1, model)),
                (true, Model::Typed) => Value::Map(children(parts, depth + 1, model).into()),
            };
            Node::new(address[depth].name.clone(), value)
        };
        let is_same_field = |one: &(&[NthChild], _), next: &(&[NthChild], _)| {
            one.0[depth] == next.0[depth] && one.0.len().min(next.0.len()) > depth + 1
        };
        parts.chunk_by(is_same_field).map(field).collect()
    }
    columns.unflatten(Node::map(columns.kind, children(&parts, 0, columns.model())))
}

impl RecordCells {
    pub(crate) fn of(fields: &Node, columns: &Columns<'_>) -> Self {
        let mut cells = Self { shown: Vec::new(), more: Vec::new() };
        for CellValue { mut address, value, is_in_more } in parts(fields, columns) {
            if is_in_more {
                let step = address.remove(0);
                cells.more.push((step.clone(), Node::new(step.name, value)));
            } else {
                let text = cell::write(&value, columns.cell_type(&address), columns.model());
                cells.shown.push(Shown { address, value, text });
            }
        }
        cells
    }

    /// The `#more` cell. It also keeps the row of a record without fields from being blank.
    pub(crate) fn more_text(&self, model: Model) -> Option<String> {
        let text = notation::entries(self.more.iter().map(|(_, field)| field), "\n", model);
        if text.is_empty() { self.shown.is_empty().then(|| EMPTY.to_owned()) } else { Some(text) }
    }
}

/// Whether the children of `field` may go into columns, which do not keep their order.
fn is_divisible(field: &Node, address: &[NthChild], columns: &Columns<'_>) -> bool {
    let Value::Map(children) = &field.value else { return false };
    let mut deeper = columns.declared.iter().filter(|column| column.path.len() > address.len());
    let names = std::iter::once(columns.kind).chain(address.iter().map(|step| step.name.as_str()));
    !children.is_empty()
        && deeper.any(|column| leads_through(column, address))
        && (children.iter().all(|child| child.name == children[0].name)
            || columns.schema.traits(&names.collect::<Vec<_>>()).keyed)
}

/// Each of `children`, with the step that leads to it.
pub(crate) fn steps(children: &[Node]) -> impl Iterator<Item = (NthChild, &Node)> {
    /// Up to this many, counting a child's namesakes again is quicker than keeping a table.
    const FEW: usize = 16;
    let mut counts: HashMap<&str, usize> = HashMap::new();
    children.iter().enumerate().map(move |(index, child)| {
        let nth = if children.len() <= FEW {
            children[..index].iter().filter(|earlier| earlier.is_called(&child.name)).count()
        } else {
            *counts.entry(&child.name).and_modify(|count| *count += 1).or_default()
        };
        (NthChild { name: child.name.clone(), nth }, child)
    })
}

/// A field's new value, or `None` to remove it.
pub(crate) type FieldEdit<'e> = (&'e [NthChild], Option<&'e Value>);

/// Applies edits to records.
pub(crate) struct RecordEditor<'a> {
    pub(crate) columns: &'a Columns<'a>,
    /// The order of the table's columns, for a kind of record whose usual order cannot be learned.
    pub(crate) table_order: Vec<&'a str>,
}

impl RecordEditor<'_> {
    /// `fields` with `edits` made, and then put in the order of the names in `order`.
    pub(crate) fn apply(&self, fields: &Node, edits: &[FieldEdit<'_>], order: &[Str]) -> Node {
        let children =
            self.edit(self.columns.flatten(fields).children(), edits, &[self.columns.kind]);
        let mut fields = fields.with_value(self.container(arrange(children, order)));
        // A record is a map even if it holds only text.
        fields.children_mut();
        self.columns.unflatten(fields)
    }

    fn container(&self, children: Vec<Node>) -> Value {
        match self.columns.model() {
            Model::Markup => Value::markup(children),
            Model::Typed => Value::Map(children.into()),
        }
    }

    fn edit(&self, old: &[Node], edits: &[FieldEdit<'_>], path: &[&str]) -> Vec<Node> {
        let mut by_child: HashMap<&NthChild, Vec<FieldEdit<'_>>> = HashMap::new();
        let mut first_mention: HashMap<&str, usize> = HashMap::new();
        for (index, (address, value)) in edits.iter().enumerate() {
            by_child.entry(&address[0]).or_default().push((&address[1..], *value));
            first_mention.entry(&address[0].name).or_insert(index);
        }
        let kept = steps(old).filter_map(|(step, child)| match by_child.remove(&step) {
            Some(edits) => {
                Some(child.with_value(self.edit_child(&step, Some(child), &edits, path)?))
            }
            None => Some(child.clone()),
        });
        let mut children: Vec<_> = kept.collect();
        let mut added: Vec<_> = by_child.into_iter().collect();
        added.sort_by_key(|(step, _)| (first_mention[step.name.as_str()], step.nth));
        let old_names: HashSet<_> = old.iter().map(|child| child.name.as_str()).collect();
        let mut order = self.columns.schema.usual_order(path).to_vec();
        if order.is_empty()
            && path.len() == 1
            && !added.is_empty()
            && (self.columns.schema.traits(path).keyed || self.columns.are_dotted())
        {
            order.extend(self.columns.learned_order());
        }
        if order.is_empty() && path.len() == 1 && !old.is_empty() {
            let is_used =
                |name: &&&str| old_names.contains(*name) || first_mention.contains_key(*name);
            order.extend(self.table_order.iter().filter(is_used));
        }
        for run in added.chunk_by(|a, b| a.0.name == b.0.name) {
            let name = run[0].0.name.as_str();
            let namesake = || children.iter().rposition(|child| child.name == name);
            let position = match old_names.contains(name).then(namesake).flatten() {
                Some(last) => last + 1,
                None => usual_position(&order, &children, name),
            };
            let values =
                run.iter().filter_map(|(step, edits)| self.edit_child(step, None, edits, path));
            children.splice(position..position, values.map(|value| Node::new(name, value)));
        }
        children
    }

    /// The new value of one child. A child that loses its last part goes too.
    fn edit_child(
        &self,
        step: &NthChild,
        old: Option<&Node>,
        edits: &[FieldEdit<'_>],
        path: &[&str],
    ) -> Option<Value> {
        let whole = edits.iter().find(|(address, _)| address.is_empty()).map(|(_, value)| *value);
        // Typing over a tagged value changes the value, and not what sort of thing it is.
        let tag = old.and_then(|old| old.value.tag());
        if let (Some(Some(new)), Some(tag)) = (whole, tag)
            && new.tag().is_none()
        {
            return Some(new.clone().tagged(tag.clone()));
        }
        let start = whole.unwrap_or(old.map(|old| &old.value));
        // If one cell gives the whole value, blank cells for its parts remove nothing from it.
        let parts =
            edits.iter().filter(|edit| !edit.0.is_empty() && (whole.is_none() || edit.1.is_some()));
        let parts: Vec<_> = parts.copied().collect();
        if parts.is_empty() {
            return start.cloned();
        }
        let old_children = match start {
            Some(Value::Map(children)) => children.to_vec(),
            Some(Value::Text(text)) if self.columns.model() == Model::Markup => {
                vec![Node::leaf(TEXT, text.clone())]
            }
            _ => Vec::new(),
        };
        let children = self.edit(&old_children, &parts, &[path, &[&step.name]].concat());
        (!children.is_empty()).then(|| self.container(children))
    }
}

/// `children` in the order of `names`, and then those that it does not mention.
fn arrange(children: Vec<Node>, names: &[Str]) -> Vec<Node> {
    if names.is_empty() {
        return children;
    }
    let mut ranks: HashMap<&str, Vec<usize>> = HashMap::new();
    for (rank, name) in names.iter().enumerate().rev() {
        ranks.entry(name).or_default().push(rank);
    }
    let mut rank =
        |child: &Node| ranks.get_mut(&*child.name).and_then(Vec::pop).unwrap_or(usize::MAX);
    let mut ranked: Vec<_> = children.into_iter().map(|child| (rank(&child), child)).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, child)| child).collect()
}
