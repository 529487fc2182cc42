//! What marks the original Chummer's files, and the order that its schema requires in a mentor's
//! bonus.

use loreport_ir::{Document, Node};

use crate::MENTOR;
use crate::books::is_sr5_book;
use crate::file_name::{AMEND_CONTROLS, FileName, Layer};

/// The children of each effect that has several, in their order.
pub(crate) fn children(effect: &str) -> Option<&'static [&'static str]> {
    Some(match effect {
        "selectskill" => &["max", "val", "applytorating"],
        "skillattribute" | "skillcategory" => &["name", "bonus", "exclude", "applytorating"],
        "skillgroup" => &["name", "exclude", "bonus", "applytorating"],
        "specificattribute" => &["name", "aug", "max", "min", "val", "affectbase"],
        "specificskill" => &["name", "bonus", "applytorating", "max"],
        "spellcategory" => &["name", "val"],
        _ => return None,
    })
}

/// Whether `effect` may have this child or attribute, as far as is known.
pub(crate) fn allows(effect: &Node, child: &Node) -> bool {
    let attributes: &[&str] = match effect.name.as_str() {
        "selectskill" => &["@excludecategory", "@limittoskill", "@skillcategory", "@skillgroup"],
        _ => &["@precedence"],
    };
    children(&effect.name)
        .is_none_or(|known| known.iter().chain(attributes).any(|name| *name == child.name))
}

/// Puts the effects of a mentor and of its choices in the schema's order, which is alphabetical,
/// and their children in theirs. A bonus that `before` has too is left as it is.
pub(crate) fn put_in_order(mentor: &mut Node, before: Option<&Node>) {
    let mut settled = Vec::new();
    before.inspect(|old| {
        old.walk(&mut |node| settled.extend((node.name == "bonus").then_some(node)))
    });
    put_holder_in_order(mentor, &settled);
    if let Some(choices) = mentor.child_mut("choices").filter(|choices| choices.as_text().is_none())
    {
        choices.children_mut().iter_mut().for_each(|choice| put_holder_in_order(choice, &settled));
    }
}

fn put_holder_in_order(holder: &mut Node, settled: &[&Node]) {
    let is_due = |bonus: &Node| bonus.as_text().is_none() && !settled.contains(&bonus);
    let bonus = holder.child("bonus").is_some_and(is_due).then(|| holder.child_mut("bonus"));
    let Some(effects) = bonus.flatten().map(Node::children_mut) else { return };
    effects.sort_by_key(|effect| effect.is_element().then(|| effect.name.clone()));
    for effect in effects.iter_mut().filter(|effect| effect.as_text().is_none()) {
        let order = children(&effect.name).unwrap_or_default();
        let rank = |child: &Node| order.iter().position(|name| *name == child.name);
        effect
            .children_mut()
            .sort_by_key(|part| part.is_element().then(|| rank(part).unwrap_or(order.len())));
    }
}

/// Whether `document` is an old custom file. Such a file has no version, so only the missing ids
/// tell: SR5 does without them in a few small tables, and in the layers that refer to other records.
pub(crate) fn is_old_custom_file(document: &Document) -> bool {
    let records = || document.root.elements().flat_map(Node::elements);
    let layer = FileName::parse(document.file_name()).and_then(|name| name.layer);
    let is_whole = |record: &Node| {
        let has = |field| record.child(field).is_some();
        let has_game_values = has("source") && record.elements().count() > 3;
        record.name != MENTOR
            && has("name")
            && (has_game_values || (record.name == "book" && has("code")))
    };
    let is_of_sr5 = |record: &Node| {
        let mut has_controls = false;
        record.walk(&mut |node| has_controls |= AMEND_CONTROLS.contains(&&*node.name));
        has_controls
            || record.child("id").is_some()
            || record.text_of("source").is_some_and(is_sr5_book)
    };
    matches!(layer, None | Some(Layer::Custom))
        && !records().any(is_of_sr5)
        && records().any(is_whole)
}
