//! Between the editions: a record keeps whatever the other edition's Chummer reads.

use loreport_ir::entry::{Ledger, MappedRecord, put};
use loreport_ir::{Dataset, Diagnostic, Node, Result, Value};

use super::{old_files, words};
use crate::references::is_effect_list;
use crate::schema::MENTOR_FIELDS;
use crate::{CHUMMER2, MENTOR, SR4, sr4};

pub(super) const UNCONDITIONAL: &str = "SR4 has no conditions, so the bonus always applies";

/// The fields of a mentor that came with Chummer5a.
const NOT_IN_SR4: [&str; 4] = ["hide", "ignoresourcedisabled", "required", "forbidden"];

/// Chummer2's text and bonus for each tradition, and how SR5 starts the name of such a choice.
const TRADITIONS: [(&str, &str, &str); 2] =
    [("magician", "bonusm", "Magician"), ("adept", "bonusa", "Adept")];

pub(super) fn convert(
    dataset: &Dataset,
    dialect: &'static str,
    ledger: &mut Ledger<'_>,
) -> Result<Vec<MappedRecord>> {
    if dialect == CHUMMER2 && ledger.home.is_none() {
        let message = "chummer2 can be read and edited, but nothing is migrated to it";
        return Err(Diagnostic::error("unknown-dialect", message).help("use sr5 or sr4").into());
    }
    ledger
        .notes
        .insert("the game rules are not rebalanced: numbers and texts are copied as they are");
    let records = dataset.records.iter().enumerate().map(|(index, record)| {
        if record.is_document() {
            return MappedRecord::new(index, record.fields.clone());
        }
        if let Some(source) =
            record.fields.child("source").filter(|source| !source.text().is_empty())
        {
            words::doubt_book(source.text(), source.into(), dialect, ledger);
        }
        let mut fields = portable(&record.fields, dialect, ledger);
        if dialect == SR4 {
            let is_new = |name: &str| {
                name == "id" || (record.kind() == MENTOR && NOT_IN_SR4.contains(&name))
            };
            fields.children_mut().retain(|field| !is_new(&field.name));
        }
        if dataset.dialect == SR4 && record.kind() == "weapon" {
            old_files::carry_accessories(&record.fields, &mut fields, ledger);
        }
        if record.kind() == MENTOR && dataset.dialect == CHUMMER2 {
            traditions_to_choices(&record.fields, &mut fields, ledger);
        }
        MappedRecord::new(index, fields)
    });
    Ok(records.collect())
}

/// `node` without the effects that `dialect` does not know, at any depth.
fn portable(node: &Node, dialect: &str, ledger: &mut Ledger<'_>) -> Node {
    if node.children().is_empty() {
        return node.clone();
    }
    let children = node.children().iter().filter_map(|child| {
        let is_effect = is_effect_list(&node.name) && child.is_element();
        if is_effect && !words::knows_effect(dialect, &child.name) {
            let edition = words::edition(dialect);
            ledger.excuse(child, format!("{edition} does not know the bonus `{}`", child.name));
            return None;
        }
        let mut kept = portable(child, dialect, ledger);
        if child.name == "specificskill"
            && let Some(skill) = child.child("name")
            && let Some(doubt) = words::doubt_skill(skill.text(), dialect, ledger)
        {
            ledger.caveat(skill, doubt);
        }
        if is_effect
            && dialect == SR4
            && let Some(condition) = child.child("condition")
        {
            ledger.approximate(condition, UNCONDITIONAL);
            kept.remove("condition");
        }
        if is_effect && dialect == SR4 {
            let is_lost = |part: &&Node| !sr4::allows(child, part) && part.name != "condition";
            for part in child.children().iter().filter(is_lost) {
                ledger.excuse(part, format!("SR4's `{}` has no `{}`", child.name, part.name));
                kept.remove(&part.name);
            }
        }
        let is_emptied =
            is_effect_list(&child.name) && kept.children().is_empty() && kept != *child;
        (!is_emptied).then_some(kept)
    });
    node.with_value(Value::markup(children.collect()))
}

fn traditions_to_choices(source: &Node, fields: &mut Node, ledger: &mut Ledger<'_>) {
    let mut choices = fields.child("choices").cloned().unwrap_or_else(|| Node::map("choices", []));
    for (text, bonus, prefix) in TRADITIONS {
        let (words, effects) = (fields.remove(text), fields.remove(bonus));
        let effects = effects.filter(|list| !list.children().is_empty());
        let words = words.as_ref().map_or("", Node::text);
        if words.is_empty() && effects.is_none() {
            continue;
        }
        let kept = effects.as_ref().map_or(&[][..], Node::children);
        let old_effects = source.child(bonus).map_or(&[][..], Node::children).iter();
        let arrived: foldhash::HashSet<_> = kept.iter().map(|effect| &effect.name).collect();
        for node in
            old_effects.filter(|effect| arrived.contains(&effect.name)).chain(source.child(text))
        {
            ledger.approximate(
                node,
                format!("it has become a choice whose name starts with `{prefix}:`"),
            );
        }
        let name = Node::leaf("name", format!("{prefix}: {words}").trim_end());
        let effects = effects.map(|list| Node::new("bonus", list.value));
        choices.children_mut().push(Node::map("choice", [name].into_iter().chain(effects)));
    }
    if !choices.children().is_empty() {
        put(fields, choices, &MENTOR_FIELDS);
    }
}
