//! Sets and removes single translations in the tree of a language file.

use loreport_ir::columns::bad_cell;
use loreport_ir::translation::PhraseEdit;
use loreport_ir::{Node, Result, Value, usual_position};

use super::entries::{NESTED, identifying};
use super::phrases::FIELDS;
use crate::ROOT;
use crate::language::entries::is_overwriting;

/// The fields that hold the translation of an entry's name or text.
const MAIN_FIELDS: [&str; 3] = ["translate", "@translate", "text"];

pub(super) fn apply(root: &mut Node, edit: &PhraseEdit) -> Result<()> {
    let is_translation = |field: &Node| {
        MAIN_FIELDS.contains(&&*field.name) || FIELDS.iter().any(|(name, ..)| field.name == *name)
    };
    match edit.address.split_last() {
        Some((field, way)) if is_translation(field) && way.len() >= 2 => {
            set(root, way, &Node::leaf(field.name.clone(), edit.text.clone()).at(edit.span));
            Ok(())
        }
        _ => {
            let problem = bad_cell("this is not the address of a translation").at(edit.span);
            Err(problem.help("undo the edit of this cell, or export the workbook again").into())
        }
    }
}

/// Gives the entry that `way` leads to from `parent` the `field`, or removes it if it is empty.
fn set(parent: &mut Node, way: &[Node], field: &Node) {
    let is_removal = field.text().is_empty();
    match way.split_first() {
        None if is_removal => _ = parent.remove(&field.name),
        None => match parent.child_mut(&field.name) {
            Some(old) => old.value = field.value.clone(),
            None => _ = insert(parent, field.clone()),
        },
        Some((step, rest)) => {
            let position = match find(parent, step, rest) {
                Some(position) => position,
                None if is_removal => return,
                None => insert(parent, step.clone()),
            };
            let child = &mut parent.children_mut()[position];
            set(child, rest, field);
            if is_removal && is_bare(child, step) {
                parent.children_mut().remove(position);
            }
            // An entry that this one overwrote would now count in its place.
            let overwritten = |child: &Node| {
                is_named_by(child, step)
                    && is_overwriting(child)
                    && child.child(&field.name).is_some()
            };
            if is_removal && rest.is_empty() && parent.children().iter().any(overwritten) {
                parent.children_mut().retain(|child| !overwritten(child));
            }
        }
    }
    if parent.value.scalar().is_none() {
        parent.value = Value::markup(std::mem::take(parent.children_mut()));
    }
}

/// The position of the child that `step` names. A file may have several sections of one name, and
/// then it is the one that holds most of the `rest` of the way.
fn find(parent: &Node, step: &Node, rest: &[Node]) -> Option<usize> {
    fn reach(parent: &Node, way: &[Node]) -> usize {
        let Some((step, rest)) = way.split_first() else { return 0 };
        let matches = parent.children().iter().filter(|child| is_named_by(child, step));
        matches.map(|child| 1 + reach(child, rest)).max().unwrap_or(0)
    }
    let matches =
        parent.children().iter().enumerate().filter(|(_, child)| is_named_by(child, step));
    let mut matches: Vec<_> = matches.collect();
    if !is_overwriting(rest.last().unwrap_or(step)) {
        matches.reverse();
    }
    matches.into_iter().max_by_key(|(_, child)| reach(child, rest)).map(|(position, _)| position)
}

fn is_named_by(child: &Node, step: &Node) -> bool {
    let is_list = step.as_text() == Some("");
    child.name == step.name
        && if step.name == ROOT {
            child.text_of("@file") == step.text_of("@file")
        } else {
            is_list || identifying(child).eq(identifying(step))
        }
}

/// Whether `node` holds no more than the `step` that names it, and Chummer's own marks.
fn is_bare(node: &Node, step: &Node) -> bool {
    let is_mark = |child: &Node| child.is_attribute() && child.name != "@translate";
    let identifies = |child: &Node| identifying(step).any(|(name, _)| child.name == name);
    node.children().iter().all(|child| is_mark(child) || identifies(child))
}

/// Adds `child` where Chummer's own language files have it, and returns its position.
fn insert(parent: &mut Node, child: Node) -> usize {
    let fields = FIELDS.iter().map(|(name, ..)| *name);
    let order: Vec<_> = ["id", "name", "key", "text", "translate"]
        .into_iter()
        .chain(NESTED)
        .chain(fields)
        .collect();
    let children = parent.children_mut();
    let position = usual_position(&order, children, &child.name);
    children.insert(position, child);
    position
}
