//! Points the nodes of a record at the cells that they came from, so that findings can name those.

use loreport_ir::{Node, Span};
use rayon::prelude::*;

use super::group::RowResult;
use super::table::{ReadRow, ReadTable};
use crate::columns::NthChild;

/// Points each outcome at its line: field by field if it was edited, or if `all` are to be.
pub(super) fn point_at_lines(table: &ReadTable<'_>, outcomes: &mut [RowResult<'_>], all: bool) {
    outcomes.par_iter_mut().for_each(|outcome| {
        if outcome.is_edited || all {
            point_at_cells(table, outcome.line, &mut outcome.fields);
        } else {
            outcome.fields.span = table.start(outcome.line);
        }
    });
}
/// Points every node of `fields` at the cell that it is in, so that findings can name it.
fn point_at_cells(table: &ReadTable<'_>, line: &ReadRow<'_>, fields: &mut Node) {
    fn point(node: &mut Node, span: Span) {
        node.span = span;
        if !node.children().is_empty() {
            node.children_mut().iter_mut().for_each(|child| point(child, span));
        }
    }
    let first = table.span(line, line.texts[0].0);
    point(fields, first);
    for &(position, _) in &line.texts {
        let span = table.span(line, position);
        let steps = table.address(position).map(|address| table.columns.steps(address));
        let Some((last, way)) = steps.as_ref().and_then(|steps| steps.split_last()) else {
            continue;
        };
        let parent = way.iter().try_fold(&mut *fields, |parent, step| {
            let group = from_step(parent, step).next()?;
            group.span = if group.span == first { span } else { group.span };
            Some(group)
        });
        // Later namesakes may share this cell. If they have their own, it comes later.
        for field in parent.into_iter().flat_map(|parent| from_step(parent, last)) {
            point(field, span);
        }
    }
}

/// The child that `step` leads to, and its later namesakes.
fn from_step<'n>(parent: &'n mut Node, step: &NthChild) -> impl Iterator<Item = &'n mut Node> {
    let children =
        if parent.children().is_empty() { &mut [] } else { &mut parent.children_mut()[..] };
    children.iter_mut().filter(|child| child.name == step.name).skip(step.nth)
}
