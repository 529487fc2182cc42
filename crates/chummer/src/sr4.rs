//! The order of elements that the original Chummer's schema requires in a mentor's bonus.

use loreport_ir::Node;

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
