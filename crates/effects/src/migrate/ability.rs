//! Rules text in Fantasy Grounds, where it is the description of an ability, an Edge or the like.

use loreport_ir::entry::{Ledger, Text, put};
use loreport_ir::{Dataset, Matching, Node, Record, SECTION_FIELD, TEXT, Value};

use crate::expression::fields::EXPRESSION;
use crate::{EFFECT, bracket, label, prose};

const ABILITY: &str = "ability";
pub(super) const DESCRIPTION: &str = "description";

/// The list that new abilities go into. A Savage Worlds character has its own under this name.
const LIST: &str = "special";

/// The fields that hold a record's rules, the likeliest first.
const TEXT_FIELDS: [&str; 5] = [DESCRIPTION, "benefit", "text", "notes", "note"];

/// How Fantasy Grounds writes a line break in a string.
const LINE_BREAK: &str = "\\n";

const PARAGRAPH: &str = "p";

/// The rules text of a record, without its effects.
pub(super) fn text(record: &Node, ledger: &mut Ledger<'_>) -> Option<Text> {
    let (field, text) = text_field(record)?;
    let mut has_formatting = false;
    for child in field.elements().filter(|child| !prose::is_effect(child)) {
        has_formatting |= child.name != PARAGRAPH || !child.elements().all(prose::is_effect);
    }
    if has_formatting {
        ledger.caveat(field, "its formatting is not kept");
    }
    Some(Text::new(text, field))
}

fn text_field(record: &Node) -> Option<(&Node, String)> {
    TEXT_FIELDS.iter().filter_map(|name| record.child(name)).find_map(|field| {
        let mut text = String::new();
        gather(field, &mut text);
        let text = text.trim().replace(LINE_BREAK, "\n");
        (!text.is_empty()).then_some((field, text))
    })
}

fn gather(node: &Node, text: &mut String) {
    if prose::is_effect(node) {
        text.truncate(text.trim_end_matches(' ').len());
    } else if !node.is_attribute() {
        let separator = match node.name.as_str() {
            PARAGRAPH | "h" | "li" | "link" | "tr" => "\n",
            "td" => " ",
            _ => "",
        };
        text.extend([separator, node.as_text().unwrap_or_default()]);
        node.children().iter().for_each(|child| gather(child, text));
    }
}

/// An ability with the name of `effect`, whose description is `text` and then the expressions.
pub(super) fn new(effect: &Node, text: &str) -> Node {
    let expressions: Vec<_> = effect.all(EXPRESSION).cloned().collect();
    let brackets = (!expressions.is_empty()).then(|| Node::map(EFFECT, expressions));
    let description = Node::element(DESCRIPTION, pieces(text, brackets.into_iter().collect()));
    let fields = [description, Node::leaf(SECTION_FIELD, LIST)];
    Node::map(ABILITY, effect.child(label::NAME).cloned().into_iter().chain(fields))
}

/// `existing` with the abilities of `converted`. One that it has already keeps its id and its other
/// fields, and none is removed.
pub(super) fn adopt(converted: &Dataset, mut existing: Dataset) -> Dataset {
    let name = |record: &Record| {
        let is_listed = record.fields.text_of(SECTION_FIELD) == Some(LIST);
        (record.kind() == ABILITY && is_listed).then(|| record.identity.name.clone())
    };
    let new: Vec<_> = converted.records.iter().filter(|record| name(record).is_some()).collect();
    let mut matching = Matching::new(&new, &existing.records);
    matching.pass(|record| name(record), name);
    for (record, partner) in new.iter().zip(matching.right_of) {
        match (partner, record.fields.child(DESCRIPTION)) {
            (Some(at), Some(text)) => put(&mut existing.records[at].fields, text.clone(), &[]),
            _ => existing.records.push((*record).clone()),
        }
    }
    existing.records.sort_by_key(Record::is_document);
    existing
}

/// `record` with `text` as its rules text, before the effects that stood in the old one.
pub(super) fn with_text(record: &Node, text: &str) -> Node {
    let (old, old_text) = text_field(record).unzip();
    if old_text.unwrap_or_default() == text.trim() {
        return record.clone();
    }
    let blank = Node::leaf(DESCRIPTION, "");
    let old = old.or(record.child(DESCRIPTION)).unwrap_or(&blank);
    let mut brackets = Vec::new();
    old.walk(&mut |node| brackets.extend(prose::is_effect(node).then(|| node.clone())));
    let mut content = pieces(text, brackets);
    if old.text_of("@type") == Some("formattedtext") {
        content = vec![Node::element(PARAGRAPH, content)];
    }
    let attributes = old.children().iter().filter(|child| child.is_attribute()).cloned();
    let mut record = record.clone();
    put(&mut record, old.with_value(Value::markup(attributes.chain(content).collect())), &[]);
    record
}

fn pieces(text: &str, brackets: Vec<Node>) -> Vec<Node> {
    let mut text = text.trim().replace("\r\n", "\n").replace(['\r', '\n'], LINE_BREAK);
    // The game would apply what another game's text happens to have in square brackets.
    if bracket::effects(&text).next().is_some() {
        text = text.replace('[', "(").replace(']', ")");
    }
    if !text.is_empty() && !brackets.is_empty() {
        text.push(' ');
    }
    [Node::leaf(TEXT, text)].into_iter().chain(brackets).collect()
}
