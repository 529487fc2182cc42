//! What Fantasy Grounds would silently ignore in effects.

mod brackets;
mod expressions;
mod references;

pub(crate) use self::references::comparable;
mod values;

use loreport_ir::{Dataset, Diagnostic, FindingList, Node, Record};

use self::brackets::TextKind;
use crate::database::ids::REPEAT_FIELD;
use crate::expression::Expression;
use crate::expression::fields::EXPRESSION;
use crate::{EFFECT, ID_FIELD, LIST, label, prose};

/// The expressions of one label or one field of prose, which take effect together.
type Expressions<'a> = Vec<(&'a Node, Expression)>;

pub(crate) fn check(dataset: &Dataset) -> Vec<Diagnostic> {
    let mut found = FindingList::default();
    let mut references = references::ReferenceCheck::of(dataset);
    for (index, record) in dataset.records.iter().enumerate() {
        let mut own = check_entry(record);
        if dataset.dialect != LIST && !record.is_document() {
            own.extend(values::check(record));
        }
        for (context, fields) in places(record, dataset.dialect) {
            let mut group = Expressions::new();
            fields.iter().for_each(|field| inspect(field, context, &mut group, &mut own));
            own.extend(expressions::check(&group));
            own.extend(references.check(index, &group));
        }
        let label = || Some(record.label().to_owned());
        found.extend(own.into_iter().map(|finding| Diagnostic { record: label(), ..finding }));
    }
    found.extend(references.cycles());
    found.into_vec()
}

fn check_entry(record: &Record) -> Vec<Diagnostic> {
    let fields = &record.fields;
    let is_nameless = fields.text_of(label::NAME).is_none_or(|name| name.trim().is_empty());
    let expression = if is_nameless { fields.child(EXPRESSION) } else { None };
    let unnamed = expression.map(|expression| {
        Diagnostic::warning("missing-name", "this effect has no name")
            .help("put one before the brackets, as in `Off Balance [Parry -2]`")
            .at(expression.span)
    });
    let repeated = fields.child(REPEAT_FIELD).map(|_| {
        let id = fields.text_of(ID_FIELD).unwrap_or_default();
        Diagnostic::error("duplicate-id", format!("an earlier entry of this list is `{id}` too"))
            .help("give this one a number that the list does not use")
            .at(fields.span)
    });
    unnamed.into_iter().chain(repeated).collect()
}

/// The label of `record`, and each field of prose in it.
fn places<'a>(record: &'a Record, dialect: &str) -> Vec<(TextKind, Vec<&'a Node>)> {
    fn add_prose<'a>(node: &'a Node, places: &mut Vec<(TextKind, Vec<&'a Node>)>) {
        for child in node.elements().filter(|child| !label::is_part(child)) {
            if prose::is_prose(child) {
                places.push((TextKind::Prose, vec![child]));
            } else {
                add_prose(child, places);
            }
        }
    }
    let mut places = Vec::new();
    if record.kind() == EFFECT {
        let context = if dialect == LIST { TextKind::Line } else { TextKind::Label };
        places.push((
            context,
            record.fields.elements().filter(|field| label::is_part(field)).collect(),
        ));
    }
    add_prose(&record.fields, &mut places);
    places
}

/// Checks the plain text under `node`, and gathers its expressions.
fn inspect<'a>(
    node: &'a Node,
    context: TextKind,
    group: &mut Expressions<'a>,
    found: &mut Vec<Diagnostic>,
) {
    if let Some(expression) = Expression::of(node) {
        group.push((node, expression));
    } else if node.name == EXPRESSION {
        let printed = crate::expression::fields::print_brackets(&Node::map("", [node.clone()]));
        found.extend(printed.err().into_iter().flat_map(|error| error.diagnostics));
    } else if node.as_text().is_some() {
        found.extend(brackets::check(node, context));
    } else {
        let first = found.len();
        let content = node.children().iter().filter(|child| !child.is_attribute());
        content.for_each(|child| inspect(child, context, group, found));
        // In `[Pace <i>+1</i>]` the bracket closes in a later run of text.
        if found.len() > first && is_one_paragraph(node) && brackets::are_all_closed(node) {
            let is_unclosed = |finding: &mut Diagnostic| finding.code == "unclosed-bracket";
            found.extract_if(first.., is_unclosed).for_each(drop);
        }
    }
}

/// Whether all the markup in `node` is inline.
fn is_one_paragraph(node: &Node) -> bool {
    let is_inline = |child: &Node| matches!(child.name.as_str(), "b" | "i" | "u");
    node.elements().all(|child| is_inline(child) || prose::is_effect(child))
}
